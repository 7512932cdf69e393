package writ_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/internal/testing/randwrit"
	"bmc/system/model"
	"bmc/system/term"
)

// requireFacesAgree walks a model at random, and compares the System with the Machine on every move and
// every goal in each state on the way.
func requireFacesAgree(t testing.TB, m *model.Model, steps int) {
	t.Helper()
	ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
	system, err := m.System(ctx)
	require.NoError(t, err)
	goals := map[*model.Question]*term.Term{}
	for _, q := range m.Questions {
		if q.NotApplicable == "" {
			goals[q], err = q.Goal(ctx)
			require.NoError(t, err)
		}
	}
	var evaluator term.Evaluator
	state := initial(t, m)
	for step := range steps {
		var values model.Values
		for i, binding := range m.Machine.Describe(state) {
			slot := system.Slots[i]
			require.Equal(t, slot.Name, binding.Name)
			values = append(values, uint64(slices.Index(slot.Values, binding.Value.Text)))
			evaluator.Set(slot.Var, values[i])
		}
		_, err := system.Bridge.Start(ctx, values)
		require.Equal(t, slices.Equal(state, initial(t, m)), err == nil)
		require.Equal(t, err == nil, evaluator.Holds(system.Init))
		for q, goal := range goals {
			holds, err := q.Test(ctx, state)
			require.NoError(t, err)
			require.Equal(t, holds, evaluator.Holds(goal), "%s at step %d", q.Name, step)
		}
		edges := next(t, m, state)
		var enabled, gaps []int
		for i, move := range system.Moves {
			if evaluator.Holds(move.Guard) {
				enabled = append(enabled, i)
				after := slices.Clone(values)
				for _, update := range move.Updates {
					after[update.Slot] = evaluator.Value(update.Value)
				}
				_, err := system.Bridge.Follow(ctx, state, model.Firing{Move: i}, after)
				require.NoError(t, err)
			} else if evaluator.Holds(move.Offered) {
				gaps = append(gaps, i)
			}
		}
		require.True(t, slices.Equal(enabled, edges.Moves) && slices.Equal(gaps, edges.Gaps), "moves at step %d", step)
		if state = initial(t, m); len(enabled) > 0 {
			state = edges.At(random.IntN(len(enabled))).To
		}
	}
}

func TestFacesAgreeOnRandomModels(t *testing.T) {
	for _, shape := range randwrit.Shapes {
		for seed := range uint64(100) {
			t.Run(fmt.Sprint(shape, seed), func(t *testing.T) { requireFacesAgree(t, randwrit.Load(t, seed, shape), 40) })
		}
	}
}

// Random models fit one word and one block of moves. This one has many of each, slots too wide for a
// look-up, slots of no width, and guards that read more windows than a block has sieves.
func TestFacesAgreeOnAWideModel(t *testing.T) {
	const size = 260
	var text strings.Builder
	text.WriteString(`(load "stdlib.writ") (use s) (initial i)
		(schema s (type unit (only)) (type colour (red green blue))
		  (type cell (arrow hue (to colour)) (arrow u (to unit)) (maybe peer cell) (arrow next (to cell) fixed))
		  (equation calm (or (differ cell.peer.hue blue) (is cell.u only))))
		(transition any-blue (when (some (x cell) (is x.hue blue))) (do (set c0.peer c259) (set c259.hue c0.hue)))
		(transition no-blue (when (all (x cell) (differ x.hue blue))) (do (set c0.peer.hue blue) (set c259.hue green)))`)
	instance := "(instance i s"
	for i := range size {
		instance += fmt.Sprintf("(cell c%d (hue red) (u only) (next c%d))", i, (i+1)%size)
		if i%8 == 0 {
			fmt.Fprintf(&text, `
				(transition (when (not (defined c%[1]d.peer))) (do (set c%[1]d.peer c%[2]d) (set c%[2]d.hue green) (set c%[1]d.u only)))
				(transition (when (is c%[1]d.peer.hue green)) (do (set c%[1]d.peer.next.hue blue) (set c%[1]d.peer c%[1]d.peer.next)))
				(transition (when (and (is c%[1]d.u only) (is c%[1]d.peer.hue blue))) (do (vacate c%[1]d.peer)))`, i, (i*7+3)%size)
		}
	}
	m := load(t, text.String()+instance+")", `(property p (never (is c8.peer c59)))`)
	require.Greater(t, m.Machine.Words(), 10)
	requireFacesAgree(t, m, 120)
}

func TestBridgeRefusesWhatTheMachineWouldNotDo(t *testing.T) {
	m := load(t, cells+"(latch a.hue red blue) (latch a.hue blue red)", "")
	system, err := m.System(t.Context())
	require.NoError(t, err)
	const red, green, blue, noColour, noCell = 0, 1, 2, 3, 2
	follow := func(move int, hue uint64) error {
		after := model.Values{hue, noColour, noCell, green, noColour, noCell}
		_, err := system.Bridge.Follow(t.Context(), initial(t, m), model.Firing{Move: move}, after)
		return err
	}
	require.NoError(t, follow(0, blue))
	require.ErrorContains(t, follow(0, green), "a.hue is blue")
	require.ErrorContains(t, follow(1, red), "move #1 has no next state")
}

func BenchmarkNext(b *testing.B) {
	m := randwrit.Load(b, 3, randwrit.Symmetric)
	state, edges := initial(b, m), &model.Edges{}
	for b.Loop() {
		edges.Reset()
		if err := m.Machine.Next(b.Context(), state, edges); err != nil {
			b.Fatal(err)
		}
	}
}
