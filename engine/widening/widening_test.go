package widening_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/internal/testing/randspec"
	"bmc/system/model"
)

func load(t *testing.T, sections string) *model.Model {
	t.Helper()
	m, err := randspec.Load(t.TempDir(), "MODULE M =\n"+sections+"\nEND M\n")
	require.NoError(t, err)
	return limited(m, 3, func(*model.Model) bool { return true })
}

// answer asks a model's first question, and sums up the answer, which must be the one that was streamed.
func answer(t *testing.T, m *model.Model, options portfolio.Options) string {
	t.Helper()
	var streamed []model.Answer
	options.Solver, options.OnAnswer = "z3", func(a model.Answer) { streamed = append(streamed, a) }
	result, err := widening.Check(t.Context(), m, m.Questions[:1], options)
	require.NoError(t, err)
	require.Equal(t, result.Answers, streamed)
	a := result.Answers[0]
	text := a.Verdict.String()
	if a.Witness != nil {
		text += fmt.Sprint(" in ", a.Depth)
	}
	for _, setting := range a.Narrow {
		text += " for want of " + setting.Name
	}
	for _, setting := range a.Reached {
		text += " up to " + setting.Name
	}
	return text
}

const counter = "VAR n := 0 APROC Tick() = n := n + 1 "

func TestOnlyStatedBoundsDecide(t *testing.T) {
	widening.BePatient(t)
	const flag, sum = "VAR b := false INVARIANT q: ~b ", "FUNC Sum(i: 0 .. 20) -> Int = i = 0 => RET 0 [*] RET i + Sum(i - 1) "
	const filled = "VAR f: Int -> Bool := {* -> false} APROC P() = f(9) := true "
	for sections, want := range map[string]string{
		counter + "INVARIANT q: n <= 9":                                                                                    "fails in 10",
		counter + "POSSIBLE q: n = 9":                                                                                      "holds in 9",
		counter + "INVARIANT q: n <= 9 SCOPE Int = 0 .. 7":                                                                 "holds up to Int",
		"VAR n := 0 APROC Turn() = n := (n + 1) // 30 INVARIANT q: n < 30":                                                 "holds",
		"VAR n := 0 APROC Turn() = n := (n + 1) // 30 POSSIBLE q: n = 30":                                                  "fails",
		flag + "APROC P(i: Int) = i * 2 = 600 => b := true":                                                                "fails in 1",
		flag + "APROC P(s: SEQ[Bool]) = s.size = 4 => b := true":                                                           "fails in 1",
		flag + "APROC P(x: Key, y: Key) = x # y => b := true":                                                              "fails in 1",
		flag + "APROC P() = VAR i := 0 | DO i < 12 => i := i + 1 OD; b := true":                                            "fails in 1",
		flag + "VAR p: REF[Bool] := true.new, n := 0 APROC P() = p := true.new; n := n + 1; b := n = 5":                    "fails in 5",
		flag + "VAR n := 0 APROC P() = n := (n + 1) // 4; b := n = 3 APROC Q(i: Int) = i > 100 => b := true":               "fails in 1",
		"VAR names := SET[STRING]{} APROC P(x: STRING) = names := {x} INVARIANT q: names.size * names.size < 2":            "bounded for want of STRING",
		sum + "INVARIANT q: Sum(10) = 0":                                                                                   "fails in 0",
		sum + "INVARIANT q: Sum(10) = 0 SCOPE DEPTH = 4":                                                                   "unknown",
		"VAR f := (Key -> Bool){* -> false} APROC P(k: Key) = f(k) := true INVARIANT q: ~f(k) \\/ ~f!k TYPE K = Key":       "fails in 1",
		"VAR f: Key -> Bool := {} APROC P() = f := {* -> true} INVARIANT q: f.size < 1":                                    "fails in 1",
		"VAR f := (Key -> Bool){* -> false} INVARIANT q: f.size > 100":                                                     "bounded for want of Key",
		"VAR f := (Key -> Bool){* -> false}, s := SET[Key]{} APROC P(k: Key) = s + := {k} INVARIANT q: s.size * 100 < 200": "fails in 2",
		filled + "INVARIANT q: f(9) = f(-9)":                                                                               "fails in 1",
		filled + "INVARIANT q: f.size > 1000":                                                                              "bounded for want of Int",
		filled + "INVARIANT q: (EXISTS i :IN f.dom | i * i = 998001)":                                                      "bounded for want of Int",
		"CONST Double := (\\ i: Int | 2 * i) VAR n := 1 APROC P() = n := Double(n) INVARIANT q: n < 16":                    "fails in 4",
	} {
		for _, engine := range []portfolio.Kind{portfolio.Explicit, portfolio.Symbolic} {
			assert.Equal(t, want, answer(t, load(t, sections), portfolio.Options{Engine: engine, Bound: model.Unbounded}), "%v: %s", engine, sections)
		}
	}
}

func TestABoundOnMovesLeavesOutTheCutsBeyondIt(t *testing.T) {
	widening.BePatient(t)
	for bound, want := range map[int]string{7: "bounded", 9: "bounded", 10: "fails in 10"} {
		assert.Equal(t, want, answer(t, load(t, counter+"INVARIANT q: n <= 9"), portfolio.Options{Engine: portfolio.Explicit, Bound: bound}), bound)
	}
}

func TestASubjectIsWidenedThroughItsOuterModel(t *testing.T) {
	widening.BePatient(t)
	var outer func(*model.Model) *model.Model
	outer = func(m *model.Model) *model.Model {
		inner, own := *m, *m.Widening
		inner.Widening, own.Wider = &own, nil
		q := &model.Question{Name: "outer", Subject: func(context.Context) (*model.Model, error) { return &inner, nil }}
		return &model.Model{Questions: []*model.Question{q}, Widening: &model.Widening{Wider: func(bounds []string) (*model.Model, error) {
			wider, err := m.Widening.Wider(bounds)
			return outer(wider), err
		}}}
	}
	m := outer(load(t, counter+"INVARIANT q: n <= 9"))
	assert.Equal(t, "fails in 10", answer(t, m, portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded}))
}
