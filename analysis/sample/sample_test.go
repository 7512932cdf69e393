package sample_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/analysis/sample"
	"bmc/analysis/symmetry"
	"bmc/internal/testing/systemtest"
	"bmc/system/flat"
)

func TestSamplesAreReachable(t *testing.T) {
	random, met, missed := rand.New(rand.NewPCG(7, 8)), 0, 0
	for seed, s := range systemtest.Random(t, 90) {
		samples, states, walker := sample.Collect(t.Context(), s.System, symmetry.Find(t.Context(), s.System)), s.Reachable(), s.NewWalker()
		for range 30 {
			var literals []flat.Literal
			for _, slot := range random.Perm(len(s.Slots))[:min(len(s.Slots), 3)] {
				literals = append(literals, flat.Literal{Slot: slot, Value: random.Uint64N(s.Slots[slot].Var.Value), Equal: random.IntN(3) > 0})
			}
			cube := s.Cube(literals)
			if samples.Meets(cube) {
				met++
				require.True(t, slices.ContainsFunc(states, func(state systemtest.State) bool { return cube.Contains(state.Values) }), "seed %d", seed)
			} else {
				missed++
			}
		}
		for i := range s.Model.Questions {
			if goal := s.Goal(t, i); samples.Satisfies(goal) {
				passed := s.States(samples.RunTo(goal))
				require.Equal(t, s.Start(), passed[0], "seed %d, question %d", seed, i)
				walker.Load(passed[len(passed)-1])
				require.True(t, walker.Holds(goal), "seed %d, question %d", seed, i)
			}
		}
	}
	assert.Greater(t, met, 300)
	assert.Greater(t, missed, 300)
}
