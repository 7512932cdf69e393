package symmetry_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/analysis/symmetry"
	"bmc/internal/testing/systemtest"
	"bmc/system/flat"
)

// workers is a model in which each of some workers can take a lock, with further moves.
func workers(t *testing.T, count int, further, claims string) systemtest.Subject {
	var entities, moves strings.Builder
	for i := range count {
		fmt.Fprintf(&entities, "(worker w%d (at idle))", i)
		fmt.Fprintf(&moves, "(transition (when (is w%d.at idle)) (do (set w%[1]d.at busy) (set l.holder w%[1]d)))", i)
		fmt.Fprintf(&moves, "(transition (when (is l.holder w%d)) (do (set w%[1]d.at done)))", i)
	}
	return systemtest.Of(t, systemtest.Writ(t, `(schema s (type stage (idle busy done)) (type worker (arrow at (to stage)))
		(type lock (maybe holder worker))) (instance i s (lock l) `+entities.String()+`) (use s) (initial i)`+moves.String()+further, claims))
}

func TestAMemberThatDiffersIsLeftOut(t *testing.T) {
	s := workers(t, 5, "(transition (when (is w2.at idle)) (do (set w2.at done)))", "(property p (never (is w4.at done)))")
	group := symmetry.Find(t.Context(), s.System)
	assert.Equal(t, []int{4}, group.MoveOrbit(4))
	assert.ElementsMatch(t, []int{0, 2, 6, 8}, group.MoveOrbit(0))
	assert.ElementsMatch(t, []int{0, 2, 6}, group.Keeping(t.Context(), s.Goal(t, 0)).MoveOrbit(0))
}

func TestAMoveInvolvesOnlyThoseThatItSinglesOut(t *testing.T) {
	further := "(transition (when (all (w worker) (is w.at done))) (do (vacate l.holder)))"
	for i := range 4 {
		further += fmt.Sprintf("(transition (when (all (w worker) (is w.at busy))) (do (set w%d.at idle)))", i)
	}
	s := workers(t, 4, further, "")
	breaking := symmetry.Find(t.Context(), s.System).Breaking(len(s.Moves))
	assert.Empty(t, breaking.Involves[8])
	for i := range 4 {
		require.Len(t, breaking.Involves[2*i], 1)
		assert.Equal(t, breaking.Involves[2*i], breaking.Involves[9+i])
	}
}

func TestRenamingsKeepTheDistanceOfEveryState(t *testing.T) {
	renamed := 0
	for seed, s := range systemtest.Random(t, 240) {
		depths, cubes := map[string]int{}, []flat.Cube{}
		for _, state := range s.Reachable() {
			cube, _ := s.Demands(s.Is(state.Values))
			depths[cube.Key()], cubes = state.Depth+1, append(cubes, cube)
		}
		for _, renaming := range symmetry.Find(t.Context(), s.System).Generators() {
			for _, cube := range cubes {
				renamed++
				require.Equal(t, depths[cube.Key()], depths[s.Cube(renaming.Cube(cube)).Key()], "seed %d", seed)
			}
		}
	}
	assert.Greater(t, renamed, 1000)
}

func TestALongOrbitIsTrueExactlyInItsCubes(t *testing.T) {
	s, random := workers(t, 9, "", ""), rand.New(rand.NewPCG(3, 4))
	group, walker, inside := symmetry.Find(t.Context(), s.System), s.NewWalker(), 0
	for range 60 {
		var literals []flat.Literal
		for _, slot := range random.Perm(len(s.Slots))[:2+random.IntN(3)] {
			literals = append(literals, flat.Literal{Slot: slot, Value: random.Uint64N(s.Slots[slot].Var.Value), Equal: random.IntN(4) > 0})
		}
		cube := s.Cube(literals)
		images, all := group.Images(cube, len(s.Slots), 10_000)
		require.True(t, all)
		orbit := group.Orbit(s.System, cube)
		for range 40 {
			usual := random.Uint64N(3)
			for i, slot := range s.Slots {
				if walker.Put(i, usual); random.IntN(4) == 0 {
					walker.Put(i, random.Uint64N(slot.Var.Value))
				}
			}
			want := false
			for _, image := range images {
				want = want || image.Contains(walker.State)
			}
			if require.Equal(t, want, walker.Holds(orbit), s.Describe(cube)); want {
				inside++
			}
		}
	}
	assert.Greater(t, inside, 200)
	assert.Less(t, inside, 2200)
}
