package spec

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
)

var livenessSeeds = flag.Uint64("liveness-seeds", 1, "multiplies the number of random liveness claims")

// A toy is a module over x and y, both in 0 .. 2, that the test both writes out and runs by itself.
type (
	toy struct {
		text   string
		movers []toyMover
		// trigger is nil without ~>, and cases has the values of the free name id.
		trigger, goal *toyFormula
		live          bool
		cases         []int
		starts        []toyState
	}
	toyState [2]int
	// toyMover is a thread, or an action with its argument.
	toyMover struct {
		fairness tree.Fairness
		id       int
		branches []toyBranch
	}
	toyFormula struct {
		text  string
		holds func(s toyState, id int) bool
	}
	toyBranch struct {
		guard  *toyFormula
		target int
		value  toyNumber
	}
	toyNumber struct {
		text string
		of   func(s toyState, id int) int
	}
)

func randomNumber(random *rand.Rand, hasID bool) toyNumber {
	v, n := random.IntN(2), random.IntN(3)
	switch name, kind := "xy"[v:v+1], random.IntN(8); {
	case kind < 2 && hasID:
		return toyNumber{"id", func(_ toyState, id int) int { return id }}
	case kind == 2:
		return toyNumber{name + " + 1", func(s toyState, _ int) int { return s[v] + 1 }}
	case kind == 3:
		return toyNumber{name, func(s toyState, _ int) int { return s[v] }}
	case kind == 4:
		return toyNumber{"(" + name + " + 1) // 3", func(s toyState, _ int) int { return (s[v] + 1) % 3 }}
	}
	return toyNumber{fmt.Sprint(n), func(toyState, int) int { return n }}
}

func randomFormula(random *rand.Rand, hasID bool) *toyFormula {
	v, n, equal := random.IntN(2), randomNumber(random, hasID), random.IntN(2) == 0
	text := "xy"[v:v+1] + map[bool]string{true: " = ", false: " # "}[equal] + n.text
	return &toyFormula{text, func(s toyState, id int) bool { return s[v] == n.of(s, id) == equal }}
}

func randomToy(seed uint64) *toy {
	random := rand.New(rand.NewPCG(seed, 2))
	m := &toy{text: "TYPE Id = 1 .. 2\nVAR x: 0 .. 2 := 0, y: 0 .. 2 := 0\n", cases: []int{0}, live: random.IntN(4) == 0}
	last := random.IntN(2)
	m.text, m.starts = m.text+fmt.Sprintln("INIT SKIP [] y :=", last), []toyState{{0, 0}, {0, last}}
	for i := range 2 + random.IntN(3) {
		ids, params := []int{0}, ""
		if random.IntN(3) == 0 {
			ids, params = []int{1, 2}, "id"
		}
		var branches []toyBranch
		var texts []string
		for range 1 + random.IntN(2) {
			b := toyBranch{randomFormula(random, params != ""), random.IntN(2), randomNumber(random, params != "")}
			branches, texts = append(branches, b), append(texts, fmt.Sprintf("%s => %c := %s", b.guard.text, "xy"[b.target], b.value.text))
		}
		fairness, body := tree.Fairness(random.IntN(3)), strings.Join(texts, " [] ")
		if fairness != tree.Unfair && random.IntN(2) == 0 {
			m.text += strings.Replace(fmt.Sprintf("THREAD M%d(%s) = DO true => << %s >> OD\n", i, params, body), "()", "", 1)
		} else {
			m.text += fmt.Sprintf("APROC M%[1]d(%s) = << %s >> STEPS M%[1]d\n", i, params, body)
		}
		if fairness != tree.Unfair {
			m.text += fmt.Sprintf("FAIR %sM%d\n", map[tree.Fairness]string{tree.Strong: "STRONG "}[fairness], i)
		}
		for _, id := range ids {
			m.movers = append(m.movers, toyMover{fairness, id, branches})
		}
	}
	m.goal = randomFormula(random, true)
	claim := "EVENTUALLY q: " + m.goal.text
	if m.live {
		claim = "LIVE q: " + m.goal.text
	} else if random.IntN(2) == 0 {
		m.trigger = randomFormula(random, true)
		claim = "EVENTUALLY q: " + m.trigger.text + " ~> " + m.goal.text
	}
	if m.text += claim; strings.Contains(claim, "id") {
		m.cases = []int{1, 2}
	}
	return m
}

// from lists where a mover leads, and reports whether a branch of it leaves the range.
func (m toyMover) from(s toyState) (next []toyState, cut bool) {
	for _, b := range m.branches {
		if to := s; b.guard.holds(s, m.id) {
			if to[b.target] = b.value.of(s, m.id); to[b.target] > 2 {
				cut = true
			} else {
				next = append(next, to)
			}
		}
	}
	return next, cut
}

func (m toyMover) offered(s toyState) bool {
	next, cut := m.from(s)
	return cut || next != nil
}

// reach lists the states on the runs from some that keep within a set.
func (m *toy) reach(within func(toyState) bool, from ...toyState) (seen []toyState) {
	for work := slices.Clone(from); len(work) > 0; work = work[1:] {
		if s := work[0]; within(s) && !slices.Contains(seen, s) {
			seen = append(seen, s)
			for _, mover := range m.movers {
				next, _ := mover.from(s)
				work = append(work, next...)
			}
		}
	}
	return seen
}

// dwells reports whether a fair run can visit just the states of a set for ever, by moving or by stopping in its only one.
func (m *toy) dwells(set []toyState) bool {
	inside := func(s toyState) bool { return slices.Contains(set, s) }
	moves := func(mover toyMover) bool { next, _ := mover.from(set[0]); return slices.ContainsFunc(next, inside) }
	if !slices.ContainsFunc(m.movers, moves) {
		return len(set) == 1 && !slices.ContainsFunc(m.movers, func(mover toyMover) bool { return mover.offered(set[0]) })
	}
	return !slices.ContainsFunc(set, func(s toyState) bool { return len(m.reach(inside, s)) < len(set) }) &&
		!slices.ContainsFunc(m.movers, func(mover toyMover) bool {
			offers, taken := 0, false
			for _, s := range set {
				next, _ := mover.from(s)
				if taken = taken || slices.ContainsFunc(next, inside); mover.offered(s) {
					offers++
				}
			}
			return !taken && (mover.fairness == tree.Strong && offers > 0 || mover.fairness == tree.Weak && offers == len(set))
		})
}

// fails decides the claim from its definition, by trying every set of states as the end of a run.
func (m *toy) fails(id int) bool {
	anywhere, lacking := func(toyState) bool { return true }, func(s toyState) bool { return !m.goal.holds(s, id) }
	starts := m.starts
	if m.live {
		return slices.ContainsFunc(m.reach(anywhere, starts...), func(s toyState) bool {
			return !slices.ContainsFunc(m.reach(anywhere, s), func(s toyState) bool {
				return !lacking(s) || slices.ContainsFunc(m.movers, func(mover toyMover) bool { _, cut := mover.from(s); return cut })
			})
		})
	}
	if m.trigger != nil {
		starts = slices.DeleteFunc(m.reach(anywhere, starts...), func(s toyState) bool { return !m.trigger.holds(s, id) })
	}
	waiting := m.reach(lacking, starts...)
	for members := 1; members < 1<<len(waiting); members++ {
		var set []toyState
		for i, s := range waiting {
			if members>>i&1 == 1 {
				set = append(set, s)
			}
		}
		if m.dwells(set) {
			return true
		}
	}
	return false
}

// ask answers the question q as the command does, or gives up after a time.
func ask(t *testing.T, m *model.Model, options portfolio.Options) model.Answer {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	at := slices.IndexFunc(m.Questions, func(q *model.Question) bool { return q.Name == "q" })
	options.Solver = "z3"
	result, err := widening.Check(ctx, m, m.Questions[at:at+1], options)
	require.NoError(t, err)
	return result.Answers[0]
}

func TestLivenessAgreesWithItsDefinition(t *testing.T) {
	t.Parallel()
	met := map[string]int{}
	for seed := range 300 * *livenessSeeds {
		toy := randomToy(seed)
		models, err := loadSections(toy.text)
		require.NoError(t, err, toy.text)
		want, kinds := model.Holds, []portfolio.Kind{portfolio.Explicit, portfolio.Diagrams}
		if slices.ContainsFunc(toy.cases, toy.fails) {
			want = model.Fails
		}
		if seed%15 == 0 {
			kinds = append(kinds, portfolio.Symbolic)
		}
		for _, q := range models[0].Questions {
			q.Caveats = nil
		}
		for _, kind := range kinds {
			answer := ask(t, models[0], portfolio.Options{Engine: kind, Bound: model.Unbounded})
			require.Equal(t, want, answer.Verdict, "seed %d, engine %v: %s\n%s", seed, kind, answer.Reason, toy.text)
			met[fmt.Sprint(toy.live, want, answer.Witness != nil && answer.Witness.Loop != model.NoLoop)]++
		}
	}
	require.Len(t, met, 5, "each claim must be seen to hold and to fail, and EVENTUALLY by a loop too")
}
