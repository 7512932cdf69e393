package widening_test

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/engine/allscopes"
	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/frontend/spec/interp"
	"bmc/internal/testing/randspec"
	"bmc/system/model"
)

var seeds = flag.Uint64("seeds", 1, "multiplies the number of random modules")

// survey is what a plain breadth-first search has seen.
type survey struct {
	// witnessed has the length of each question's shortest witness, and depth the moves up to which all was seen.
	witnessed map[string]int
	depth     int
	whole     bool
}

func search(t *testing.T, m *model.Model, tries int) survey {
	const mostStates = 400
	ctx, found := interp.WithAllowance(t.Context(), tries), survey{witnessed: map[string]int{}, depth: -1}
	var next []model.State
	seen := map[string]bool{}
	meet := func(s model.State) bool {
		if key := fmt.Sprint(s); !seen[key] {
			seen[key], next = true, append(next, slices.Clone(s))
		}
		return len(seen) <= mostStates
	}
	for err := m.Machine.Initial(ctx, meet); len(next) > 0; found.depth++ {
		layer := next
		next = nil
		for _, s := range layer {
			for _, q := range m.Questions {
				if _, known := found.witnessed[q.Name]; !known && err == nil && q.Role != model.Cut {
					var met bool
					if met, err = q.Test(ctx, s); met {
						found.witnessed[q.Name] = found.depth + 1
					}
				}
			}
			var edges model.Edges
			if err != nil || len(seen) > mostStates || m.Machine.Next(ctx, s, &edges) != nil {
				return found
			}
			for i := range edges.Moves {
				meet(edges.At(i).To)
			}
		}
	}
	found.whole = len(seen) > 0
	return found
}

// limited is a model that widens only so many times, and only to scopes that pass a test.
func limited(m *model.Model, times int, test func(*model.Model) bool) *model.Model {
	wider := m.Widening.Wider
	m.Widening.Wider = func(bounds []string) (*model.Model, error) {
		if times == 0 {
			return nil, nil
		}
		next, err := wider(bounds)
		if next == nil || !test(next) {
			return nil, err
		}
		return limited(next, times-1, test), nil
	}
	return m
}

// randomModule is one that states no scope. Widely is the same in a wide scope, or nil if that is past a limit.
func randomModule(t *testing.T, seed uint64) (text string, m *model.Model, widely func() *model.Model) {
	const wide = `SCOPE Int = -30 .. 30, STRING = {"a", "b", "c", "d", "e", "f"}, SEQ = 5, Item = 5, REF = 8, DEPTH = 40` + "\nEND "
	if text = randspec.Open(seed); seed%4 == 0 {
		text = regexp.MustCompile(`(?m)^SCOPE .*\n`).ReplaceAllString(randspec.Text(seed), "")
	}
	m, err := randspec.Load(t.TempDir(), text)
	require.True(t, err == nil || seed%4 == 0, "%v\n%s", err, text)
	return text, m, func() *model.Model {
		stated, _ := randspec.Load(t.TempDir(), regexp.MustCompile(`(?m)^END `).ReplaceAllString(text, wide))
		return stated
	}
}

func TestNoProofForEveryScopeIsContradictedByASearch(t *testing.T) {
	proofs := 0
	for seed := range 24 * *seeds {
		text, m, widely := randomModule(t, seed)
		if m == nil {
			continue
		}
		theory := m.Widening.Theory()
		if theory == nil {
			continue
		}
		// It is the translation that is on trial, and the later guesses take most of the time.
		guesses := theory.Guesses
		theory.Guesses = func(round int) []model.Statement {
			if round > 1 || round == 1 && seed%4 != 1 {
				return nil
			}
			return guesses(round)
		}
		witnessed := search(t, m, 20_000).witnessed
		if stated := widely(); stated != nil {
			maps.Copy(witnessed, search(t, stated, 100_000).witnessed)
		}
		require.NoError(t, allscopes.Prove(t.Context(), theory, m.Questions, portfolio.Options{OnAnswer: func(proof model.Answer) {
			require.NotContains(t, witnessed, proof.Question.Name, "seed %d\n%s", seed, text)
			proofs++
		}}), "seed %d\n%s", seed, text)
	}
	t.Log(proofs)
	require.Greater(t, proofs, 40)
}

func TestNoVerdictIsContradictedInAMuchWiderScope(t *testing.T) {
	widening.BePatient(t)
	small := func(m *model.Model) bool { return search(t, m, 20_000).whole }
	verdicts := map[model.Verdict]int{}
	for seed := range 120 * *seeds {
		text, m, widely := randomModule(t, seed)
		if m == nil || !small(m) {
			continue
		}
		stated := widely()
		if stated == nil {
			continue
		}
		truth := search(t, stated, 300_000)
		result, err := widening.Check(t.Context(), limited(m, 1, small), m.Questions, portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded})
		require.NoError(t, err, text)
		for _, answer := range result.Answers {
			q := answer.Question
			if q.Role == model.Property {
				verdicts[answer.Verdict]++
			}
			if q.Role == model.Cut || answer.Verdict != model.Holds && answer.Verdict != model.Fails {
				continue
			}
			shortest, witnessed := truth.witnessed[q.Name]
			length := answer.Depth
			if q.Finish != nil {
				length--
			}
			if answer.Witness == nil {
				require.False(t, witnessed, "seed %d: %s has a witness\n%s", seed, q.Name, text)
			} else if truth.whole || length <= truth.depth {
				require.True(t, witnessed && shortest <= answer.Depth, "seed %d: %s has no such witness\n%s", seed, q.Name, text)
			}
		}
	}
	t.Log(verdicts)
	require.Greater(t, min(verdicts[model.Holds], verdicts[model.Fails]), 40)
	require.Greater(t, verdicts[model.Bounded], 10)
}
