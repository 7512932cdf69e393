package inductive_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/inductive"
	"bmc/engine/portfolio"
	"bmc/frontend/spec/interp"
	"bmc/internal/testing/randspec"
	"bmc/system/model"
)

func check(t *testing.T, text string) (*model.Model, []*model.Question, inductive.Result) {
	t.Helper()
	m, err := randspec.Load(t.TempDir(), text)
	require.NoError(t, err, text)
	invariants := slices.DeleteFunc(slices.Clone(m.Questions), func(q *model.Question) bool { return !inductive.IsInvariant(q) })
	if len(invariants) == 0 {
		return m, nil, inductive.Result{}
	}
	result, err := inductive.Check(t.Context(), m, invariants, portfolio.Options{Solver: "z3"})
	require.NoError(t, err, text)
	return m, invariants, result
}

func TestTwins(t *testing.T) {
	const (
		wide   = "TYPE Wide = 0 .. 99999 VAR n: 0 .. 9 := 0 APROC P() = n < 5 => n := n + 1 "
		summed = "VAR n: 0 .. 9 := 0 APROC P() = n < 4 => n := n + 1 FUNC Sum(i: 0 .. 9) -> Int = i = 0 => RET 0 [*] RET i + Sum(i - 1) "
	)
	for sections, want := range map[string]model.Verdict{
		"VAR p := true.new, q := true.new APROC P() = p := p^.new INVARIANT p^ SCOPE REF = 4":            model.Holds,
		"VAR p := true.new, q := true.new APROC P() = p := q^.new INVARIANT p^ SCOPE REF = 4":            model.Fails,
		wide + "INVARIANT wide # 7 * n + 3 \\/ wide < 40":                                                model.Holds,
		wide + "INVARIANT wide # 7 * n + 3 \\/ wide < 38":                                                model.Fails,
		summed + "INVARIANT Sum(n) <= 10 SCOPE DEPTH = 10":                                               model.Holds,
		summed + "INVARIANT Sum(n) <= 9 SCOPE DEPTH = 10":                                                model.Fails,
		summed + "INVARIANT Sum(n) <= 10 SCOPE DEPTH = 3":                                                model.Unknown,
		"VAR n := 0 APROC P() = n := n + 1 INVARIANT n >= 0":                                             model.Holds,
		"VAR n := 0 APROC P() = n := n + 1 INVARIANT n # 12":                                             model.Fails,
		"VAR n := 0 APROC P() = n := n + 1 INVARIANT n # 300 * 300":                                      model.Bounded,
		"VAR n := 0 APROC P() = ASSERT n >= 0; n := n + 1 INVARIANT n >= 0":                              model.Holds,
		"VAR n := 0 APROC P() = ASSERT n >= 0; n := n + 1":                                               model.Fails,
		"VAR n := 0 THREAD T = VAR i := 2 | n := n + i; n := n + i INVARIANT n >= 0 SCOPE Int = -4 .. 4": model.Holds,
	} {
		_, _, result := check(t, "MODULE M =\n"+sections+"\nEND M\n")
		assert.Equal(t, want, result.Verdict, "%s: %s", sections, result.Reason)
	}
}

// A break is replayed, so it is the verdict Holds that needs a second opinion.
func TestWhatIsInductiveHoldsInTheStatesThatASearchReaches(t *testing.T) {
	verdicts := map[model.Verdict]int{}
	for seed := range uint64(16) {
		text := randspec.Text(seed)
		m, invariants, result := check(t, text)
		if verdicts[result.Verdict]++; result.Verdict != model.Holds {
			continue
		}
		ctx := interp.WithAllowance(t.Context(), 50_000)
		var states []model.State
		meet := func(s model.State) bool {
			if len(states) < 200 && !slices.ContainsFunc(states, func(old model.State) bool { return slices.Equal(old, s) }) {
				states = append(states, slices.Clone(s))
			}
			return len(states) < 200
		}
		for i, err := 0, m.Machine.Initial(ctx, meet); i < len(states) && err == nil; i++ {
			for _, q := range invariants {
				broken, _ := q.Test(ctx, states[i])
				require.False(t, broken, "seed %d: %s\n%s", seed, q.Name, text)
			}
			var edges model.Edges
			err = m.Machine.Next(ctx, states[i], &edges)
			for j := range edges.Moves {
				meet(edges.At(j).To)
			}
		}
	}
	t.Log(verdicts)
	require.Positive(t, min(verdicts[model.Holds], verdicts[model.Fails]))
}
