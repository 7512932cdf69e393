package diagrams_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/engine/diagrams"
	"bmc/internal/testing/systemtest"
	"bmc/system/model"
	"bmc/system/term"
)

func TestProjectionAgreesWithEnumeration(t *testing.T) {
	for seed, subject := range systemtest.Random(t, 60) {
		slots := []int{len(subject.Slots) - 1, 0}
		name := func(state model.Values) string { return fmt.Sprint([]uint64{state[slots[0]], state[slots[1]]}) }
		// The last question is the dead end.
		goal, dead := subject.Moves[0].Offered, subject.Goal(t, len(subject.Model.Questions)-1)
		want, walker := map[string]int{name(subject.Start()) + " initial": 1}, subject.NewWalker()
		for _, state := range subject.Reachable() {
			from := name(state.Values)
			want[from]++
			walker.Load(state.Values)
			if walker.Holds(goal) {
				want[from+" goal"] = 1
			}
			if walker.Holds(dead) {
				want[from+" dead"] = 1
			}
			for move := range subject.Moves {
				if walker.Load(state.Values); walker.Fire(model.Firing{Move: move}) && name(walker.State) != from {
					want[fmt.Sprint(from, move, name(walker.State))] = 1
				}
			}
		}

		p, err := diagrams.Project(t.Context(), subject.System, slots, []*term.Term{goal}, 1000, 1<<28)
		require.NoError(t, err)
		got := map[string]int{}
		for _, node := range p.Nodes {
			got[fmt.Sprint(node.Values)] = int(node.States.Int64())
			for mark, has := range map[string]bool{" initial": node.Initial, " dead": node.DeadEnd, " goal": len(node.Goals) > 0} {
				if has {
					got[fmt.Sprint(node.Values)+mark] = 1
				}
			}
		}
		for _, edge := range p.Edges {
			for _, move := range edge.Moves {
				got[fmt.Sprint(fmt.Sprint(p.Nodes[edge.From].Values), move, fmt.Sprint(p.Nodes[edge.To].Values))]++
			}
		}
		require.Equal(t, want, got, "seed %d", seed)
	}
}

func TestProjectionHasALimit(t *testing.T) {
	system := lamps(t, 70).System
	p, err := diagrams.Project(t.Context(), system, []int{3, 40}, nil, 9, 1<<28)
	require.NoError(t, err)
	require.Len(t, p.Edges, 12)
	_, err = diagrams.Project(t.Context(), system, []int{3, 40}, nil, 8, 1<<28)
	require.ErrorIs(t, err, diagrams.ErrTooMany)
}
