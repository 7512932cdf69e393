package encode_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/analysis/symmetry"
	"bmc/encode"
	"bmc/internal/testing/systemtest"
	"bmc/solver"
)

const (
	deepest    = 6
	mostStates = 16
)

// losesAState reports whether an unrolling misses some reachable state, and all its renamings, at the depth
// where explicit search finds it. Any goal that the group keeps is a union of such orbits, so this is sharper
// than any question. Each run that the solver finds must be a real one.
func losesAState(t *testing.T, pool *solver.Pool, s systemtest.Subject, group *symmetry.Group, options encode.Options) bool {
	session := pool.Open(t.Context(), solver.Config{Logic: solver.BitVectors})
	defer session.Close()
	u, walker := encode.New(s.System, session.Terms(), session, options), s.NewWalker()
	states := slices.DeleteFunc(s.Reachable(), func(state systemtest.State) bool { return state.Depth > deepest })
	for i := 0; i < len(states); i += 1 + len(states)/mostStates {
		for len(u.Steps) < states[i].Depth {
			session.Assert(u.Extend().Moved)
		}
		cube, _ := s.Demands(s.Is(states[i].Values))
		goal := group.Orbit(s.System, cube)
		found, err := session.Check(u.At(len(u.Steps), goal))
		require.NoError(t, err)
		if !found {
			return true
		}
		run, err := u.ReadRun(session, len(u.Steps))
		require.NoError(t, err)
		visited := s.States(run)
		require.NotNil(t, visited, "the solver's run is a run of the system")
		walker.Load(visited[len(visited)-1])
		require.True(t, walker.Holds(goal), "and it ends in the goal")
	}
	return false
}

func TestNoEncodingLosesAState(t *testing.T) {
	pool, symmetric := systemtest.Pool(t), 0
	for seed, s := range systemtest.Random(t, 90) {
		group, none := symmetry.Find(t.Context(), s.System), &symmetry.Group{}
		if breaking := group.Breaking(len(s.Moves)); !group.Trivial() {
			symmetric++
			assert.False(t, losesAState(t, pool, s, group, encode.Options{Breaking: breaking, Ordered: true}), "seed %d, both", seed)
			assert.False(t, losesAState(t, pool, s, group, encode.Options{Breaking: breaking}), "seed %d, symmetry", seed)
		}
		options := []encode.Options{{Ordered: true}, {Style: encode.Parallel}, {Binary: true}, {Style: encode.Textbook}, {Style: encode.Plain}}[seed%5]
		assert.False(t, losesAState(t, pool, s, none, options), "seed %d, %+v", seed, options)
	}
	assert.Greater(t, symmetric, 30)
}

func TestABrokenReductionLosesAState(t *testing.T) {
	for name, spoil := range map[string]func(*symmetry.Breaking){
		"the order is against the symmetry": func(b *symmetry.Breaking) { slices.Reverse(b.Order) },
		"a move involves only one member": func(b *symmetry.Breaking) {
			for move, members := range b.Involves {
				b.Involves[move] = members[:min(1, len(members))]
			}
		},
		"a pair must wait for its own first member": func(b *symmetry.Breaking) {
			for move, members := range b.Involves {
				if len(members) == 2 {
					b.After[move] = append(b.After[move], members[0])
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			pool := systemtest.Pool(t)
			for _, s := range systemtest.Random(t, 90) {
				group := symmetry.Find(t.Context(), s.System)
				breaking := group.Breaking(len(s.Moves))
				if spoil(breaking); !group.Trivial() && losesAState(t, pool, s, group, encode.Options{Breaking: breaking, Ordered: true}) {
					return
				}
			}
			t.Fatal("no model showed the fault")
		})
	}
}
