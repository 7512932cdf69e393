package flat_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/internal/testing/systemtest"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

func TestEveryStateOfARegressedCubeLeadsIntoTheTarget(t *testing.T) {
	random, others := rand.New(rand.NewPCG(5, 6)), 0
	for seed, s := range systemtest.Random(t, 90) {
		states, walker := s.Reachable(), s.NewWalker()
		for range 30 {
			from, firing := states[random.IntN(len(states))].Values, model.Firing{Move: random.IntN(len(s.Moves))}
			if walker.Load(from); !walker.Fire(firing) {
				continue
			}
			var literals []flat.Literal
			for range 3 {
				slot := random.IntN(len(s.Slots))
				value := random.Uint64N(s.Slots[slot].Var.Value)
				literals = append(literals, flat.Literal{Slot: slot, Value: value, Equal: value == walker.State[slot]})
			}
			target := s.Cube(literals)
			walker.Load(from)
			cube := walker.Regress(firing, target)
			require.True(t, cube.Contains(from), "seed %d", seed)
			for _, state := range states {
				if cube.Contains(state.Values) {
					walker.Load(state.Values)
					require.True(t, walker.Fire(firing) && target.Contains(walker.State), "seed %d", seed)
					others++
				}
			}
		}
	}
	assert.Greater(t, others, 5000)
}

func TestEffectsAgreeWithFiring(t *testing.T) {
	for seed, s := range systemtest.Random(t, 60) {
		goal, walker, states := s.Goal(t, 0), s.NewWalker(), s.Reachable()
		effects := s.EffectsOn(goal)
		for move := range s.Moves {
			affected, after := effects.Of(move)
			for _, state := range states[:min(len(states), 50)] {
				walker.Load(state.Values)
				before, foreseen := walker.Holds(goal), walker.Holds(after(goal))
				if walker.Fire(model.Firing{Move: move}) {
					require.Equal(t, walker.Holds(goal), foreseen, "seed %d", seed)
					require.True(t, before == foreseen || slices.Contains(affected, goal), "seed %d", seed)
				}
			}
		}
	}
}

func TestTrimDropsWhatTheGoalDoesNotNeed(t *testing.T) {
	s := systemtest.Of(t, systemtest.Writ(t, `(schema s (type bit (off on)) (type lamp (arrow is (to bit))))
		(instance i s (lamp a (is off)) (lamp b (is off))) (use s) (initial i) (toggle a.is off on) (toggle b.is off on)`,
		"(property p (possible (is b.is on)))"))
	run := &flat.Run{Start: s.Start(), Firings: []model.Firing{{Move: 0}, {Move: 2}, {Move: 3}, {Move: 1}, {Move: 2}}}
	assert.Equal(t, []model.Firing{{Move: 2}}, s.NewWalker().Trim(t.Context(), run, s.Goal(t, 0)).Firings)
	assert.Equal(t, []bool{false, false, true, true}, s.Cone(s.Goal(t, 0)))
}

func TestAnArrayBecomesOneSlotACell(t *testing.T) {
	b, index := term.NewBuilder(), term.Bits(2)
	marks, at := b.Var(term.NewArray(index, term.Bool, 3), 2), b.Var(index, 3)
	s := flat.New(&model.System{Terms: b, Init: b.True, Slots: []model.Slot{{Name: "marks", Var: marks, Cells: []string{"x", "y", "z"}}},
		Moves: []model.Move{{Inputs: []*term.Term{at}, Guard: b.Not(b.Select(marks, at)), Updates: []model.Update{{Value: b.Store(marks, at, b.True)}}}}})
	walker := s.NewWalker()
	assert.True(t, walker.Fire(model.Firing{Inputs: []uint64{2}}))
	assert.False(t, walker.Fire(model.Firing{Inputs: []uint64{2}}))
	assert.Equal(t, model.Values{0, 0, 1}, walker.State)
	assert.Equal(t, "marks[z]", s.Slots[2].Name)
}
