package invariant_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/analysis/invariant"
	"bmc/internal/testing/systemtest"
	"bmc/system/model"
)

func TestFactsAndChangesCoverEveryReachableStep(t *testing.T) {
	pairs := 0
	for seed, s := range systemtest.Random(t, 150) {
		facts, walker := invariant.Find(t.Context(), s.System), s.NewWalker()
		changesOf, states := facts.Changes(s.System), s.Reachable()
		for _, cube := range facts.Never {
			pairs += len(cube) / 2
			require.False(t, slices.ContainsFunc(states, func(state systemtest.State) bool { return cube.Contains(state.Values) }),
				"seed %d reaches %s", seed, s.Describe(cube))
		}
		for move := range s.Moves {
			changes, fires := changesOf(move)
			for _, state := range states[:min(len(states), 200)] {
				if walker.Load(state.Values); !walker.Fire(model.Firing{Move: move}) {
					continue
				}
				require.True(t, fires, "seed %d", seed)
				for i, update := range s.Moves[move].Updates {
					change := invariant.Change{From: state.Values[update.Slot], To: walker.State[update.Slot]}
					require.True(t, slices.Contains(changes[i], change), "seed %d", seed)
				}
			}
		}
	}
	assert.Greater(t, pairs, 300)
}

func TestNoStateIsNearerThanItsLandmarksSay(t *testing.T) {
	exact := 0
	for seed, s := range systemtest.Random(t, 150) {
		states := s.Reachable()
		for i := 0; i < len(states); i += 1 + len(states)/50 {
			fewest := invariant.FewestMoves(s.System, s.Is(states[i].Values))
			if require.LessOrEqual(t, fewest, states[i].Depth, "seed %d", seed); fewest == states[i].Depth && fewest > 2 {
				exact++
			}
		}
	}
	assert.Greater(t, exact, 50)
}
