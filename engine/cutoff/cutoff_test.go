package cutoff_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/certify"
	"bmc/engine/cutoff"
	"bmc/engine/portfolio"
	"bmc/frontend/writ"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/source"
)

// load makes a model of two members. Each move, a guard and effects, is written with P for the member that it is for.
// Sizes above the largest are past a limit.
func load(t *testing.T, memberSlots string, moves []string, modality, goal string, largest int) *model.Model {
	t.Helper()
	text := `(load "stdlib.writ") (schema s (type v (a b c)) (type n (n0 n1 n2 n3 n4 n5 n6 n7 n8 n9))
		(type t (arrow x (to v)) (arrow self (to t) fixed) ` + memberSlots + `)
		(type hub (arrow y (to v)) (arrow count (to n)) (maybe one t) (maybe two t)))
		(instance i s (hub h (y a) (count n0)) (t p1 (x a) (self p1)) (t p2 (x a) (self p2))) (use s) (initial i)`
	for _, move := range moves {
		guard, effects, _ := strings.Cut(move, "=>")
		move = "(transition (when (and " + guard + ")) (do " + effects + "))"
		text += strings.ReplaceAll(move, "P", "p1") + strings.ReplaceAll(move, "P", "p2")
	}
	m, err := writ.Load("m.writ", writ.Options{Grow: []string{"t=any"}, Files: &source.Files{FS: fstest.MapFS{
		"m.writ":   {Data: []byte(text)},
		"m.claims": {Data: []byte(`(load "stdlib.writ") (property p (` + modality + " " + goal + "))")},
	}}})
	require.NoError(t, err, text)
	at := m.Sizes.At
	m.Sizes.At = func(members int) (*model.Model, error) {
		if members > largest {
			return nil, source.Diagnostics{{Message: "too large"}}
		}
		return at(members)
	}
	return m
}

func check(t *testing.T, m *model.Model, engine portfolio.Kind) model.Answer {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour) // which takes the place of the usual effort
	defer cancel()
	result, err := cutoff.Check(ctx, m, m.Questions[:1], portfolio.Options{Engine: engine, Bound: model.Unbounded, Explain: true, Certify: true})
	require.NoError(t, err)
	require.Same(t, m.Questions[0], result.Answers[0].Question)
	return result.Answers[0]
}

const twoAtC = "(some (u t) (some (w t) (and (differ u.self w.self) (is u.x c) (is w.x c))))"

var lock = []string{"(is P.x a) (is h.y a) => (set P.x c) (set h.y b)", "(is P.x c) => (set P.x a) (set h.y a)"}

func TestAProofForAllSizes(t *testing.T) {
	for modality, want := range map[string]model.Verdict{"never": model.Holds, "possible": model.Fails} {
		answer := check(t, load(t, "", lock, modality, twoAtC, 9), portfolio.Auto)
		assert.Equal(t, want, answer.Verdict)
		assert.Equal(t, &model.Extent{Type: "t", Members: 2}, answer.Extent)
		assert.Contains(t, strings.Join(answer.Proof, "\n"), "p1.x = c and p2.x = c")
		assert.NotEmpty(t, answer.Certificate)
	}
}

func TestWhatBreaksOnlyAmongManyIsFoundAtItsLeastSize(t *testing.T) {
	var counting []string
	for i := range 9 {
		counting = append(counting, fmt.Sprintf("(is P.x a) (is h.count n%d) => (set P.x b) (set h.count n%d)", i, i+1))
	}
	const alarm = "(is h.y c)"
	others := "(differ u.self P) (differ w.self P) (differ u.self w.self)"
	for name, c := range map[string]struct {
		moves []string
		goal  string
		least int
	}{
		"counting":  {counting, "(is h.count n9)", 9},
		"witnesses": {[]string{"(some (u t) (some (w t) (and " + others + "))) => (set h.y c)"}, alarm, 3},
		"pointers": {[]string{"=> (set h.one P)", "=> (set h.two P)",
			"(defined h.one) (defined h.two) (differ h.one h.two) (differ h.one P) (differ h.two P) => (set h.y c)"}, alarm, 3},
		"a wide goal": {[]string{"=> (set h.one P)", "=> (set h.two P)"}, "(and (defined h.one) (defined h.two) (differ h.one h.two) " +
			"(some (u t) (some (w t) (and (differ u.self w.self) (differ u h.one) (differ u h.two) (differ w h.one) (differ w h.two)))))", 4},
		"a witness for each value": {[]string{"=> (set P.x b)", "=> (set P.x c)", "(all (k v) (some (u t) (is k u.x))) => (set h.y c)"}, alarm, 3},
		"witnesses add up": {[]string{"=> (set P.x b)", "=> (set P.x c)", "=> (set h.one P)", "(is P.x a) (defined h.one) (differ h.one P) " +
			"(is h.one.x a) (some (u t) (is u.x b)) (not (all (u t) (differ u.x c))) => (set h.y c)"}, alarm, 4},
		"just one size": {counting, "(and (is h.count n5) (all (u t) (is u.x b)))", 5},
	} {
		answer := check(t, load(t, "", c.moves, "never", c.goal, 20), portfolio.Auto)
		assert.Equal(t, model.Fails, answer.Verdict, name)
		assert.Equal(t, &model.Extent{Type: "t", Members: c.least}, answer.Extent, name)
	}
}

func TestNothingOutsideTheFragmentHolds(t *testing.T) {
	const nested = "(all (u t) (some (w t) (and (differ u.self w.self) (is u.x w.x))))"
	for want, m := range map[string]*model.Model{
		"can point at another":       load(t, "(maybe peer t)", lock, "never", twoAtC, 4),
		"has a some under an all":    load(t, "", append([]string{"(is P.x b) " + nested + " => "}, lock...), "never", twoAtC, 4),
		"goal has a some under":      load(t, "", lock, "never", "(and (is h.y c) "+nested+")", 4),
		"whether a guard is reached": load(t, "", lock, "live", "(is h.y a)", 4),
	} {
		answer := check(t, m, portfolio.Auto)
		assert.Equal(t, model.Bounded, answer.Verdict, want)
		assert.Contains(t, answer.Remark, want)
	}
}

func TestACorruptedProofIsRejected(t *testing.T) {
	m := load(t, "", lock, "never", twoAtC, 9)
	pool := solver.NewPool("")
	defer pool.Close()
	// The slots are h's four and then each member's x.
	is := func(slot int, value uint64) flat.Literal { return flat.Literal{Slot: slot, Value: value, Equal: true} }
	right := []flat.Cube{{is(4, 2), is(5, 2)}, {is(0, 0), is(4, 2)}}
	recheck := func(members int, never []flat.Cube) error {
		tagged, err := m.Sizes.Tagged(members)
		require.NoError(t, err)
		system, err := tagged.System(t.Context())
		require.NoError(t, err)
		goal, err := tagged.Questions[0].Goal(t.Context())
		require.NoError(t, err)
		size := &certify.Size{Question: certify.Question{System: flat.New(system), Goal: goal}, Members: members, Never: never}
		_, err = certify.AllSizes(t.Context(), pool, m.Sizes.Dependence(m.Questions[0]), []*certify.Size{size})
		return err
	}
	require.NoError(t, recheck(5, right))
	assert.ErrorIs(t, recheck(4, right), certify.ErrWrong, "below the cut-off")
	assert.ErrorIs(t, recheck(5, right[:1]), certify.ErrWrong, "not inductive")
	assert.ErrorIs(t, recheck(5, right[1:]), certify.ErrWrong, "allows the goal")
}

func TestProofsAgreeWithExplicitSearchPastTheCutoff(t *testing.T) {
	const models = 20
	proofs := 0
	for seed := range uint64(models) {
		r := rand.New(rand.NewPCG(seed, 13))
		pick := func(choices ...string) string {
			text := choices[r.IntN(len(choices))]
			for strings.Contains(text, "V") {
				text = strings.Replace(text, "V", string("abc"[r.IntN(3)]), 1)
			}
			return text
		}
		var moves []string
		for i := range 5 {
			moves = append(moves, fmt.Sprintf("(is P.x %c) %s => (set P.x %c) %s", "aabbc"[i],
				pick("(is h.y V)", "(is h.one P)", "(not (defined h.one))", "(is h.one.x V)", "(all (u t) (differ u.x V))",
					"(some (u t) (and (differ u.self P) (is u.x V)))", "(all (u t) (or (is u P) (is u.x V)))"), "bbcca"[i],
				pick("", "(set h.y V)", "(set h.one P)", "(vacate h.one)", "(set h.one.x V)", "(set h.y P.x)")))
		}
		goal := pick(twoAtC, "(and (is h.y V) "+twoAtC+")", "(and (is h.one.x V) (some (u t) (is u.x c)))", "(and (is p1.x c) (is p2.x b))")
		m := load(t, "", moves, "never", goal, 9)
		// No move writes h.two, so the cut-off may leave it out, and the search below then passes it.
		d := m.Sizes.Dependence(m.Questions[0])
		d.Pointers--
		m.Sizes.Dependence = func(*model.Question) model.Dependence { return d }
		answer, last := check(t, m, portfolio.Auto), 8
		if answer.Verdict == model.Holds {
			proofs++
		} else {
			last = min(last, answer.Extent.Members)
		}
		for size := 2; size <= last; size++ {
			larger, err := m.Sizes.At(size)
			require.NoError(t, err)
			broken := answer.Verdict == model.Fails && size == answer.Extent.Members
			assert.Equal(t, broken, check(t, larger, portfolio.Explicit).Verdict == model.Fails, "seed %d, size %d", seed, size)
		}
	}
	assert.Greater(t, proofs, models/5)
	assert.Less(t, proofs, models)
}
