package solver_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/internal/cores"
	"bmc/solver"
	"bmc/system/term"
)

func open(ctx context.Context, t *testing.T, command string) solver.Solver {
	pool := solver.NewPool(command)
	t.Cleanup(pool.Close)
	return pool.Open(ctx, solver.Config{Logic: solver.BitVectors, Cores: true})
}

func TestAConversationIsIncremental(t *testing.T) {
	s := open(t.Context(), t, "")
	x, spare := s.Terms().Var(term.Bits(3), 5), s.Terms().BoolVar()
	above := func(value uint64) *term.Term { return s.Terms().Binary(term.OpLess, s.Terms().Const(x.Sort, value), x) }
	found, err := s.Check(above(3))
	require.NoError(t, err)
	require.True(t, found)
	values, err := s.Values(x)
	require.NoError(t, err)
	assert.Equal(t, []uint64{4}, values, "a variable keeps to its range")

	s.Assert(s.Terms().Not(s.Terms().Is(x, 4)))
	found, err = s.Check(spare, above(3))
	require.NoError(t, err)
	require.False(t, found)
	core, err := s.Core()
	require.NoError(t, err)
	assert.True(t, core[above(3)])
}

func TestOnlySatAndUnsatAreAnswers(t *testing.T) {
	for script, complaint := range map[string]string{
		`echo '(error "line 1: (unbalanced")'; echo unsat; cat >/dev/null`: "line 1: (unbalanced",
		`echo unknown; cat >/dev/null`:                                     "answered unknown",
		`echo unsatisfied; cat >/dev/null`:                                 "unexpected reply",
		`echo 'out of memory' >&2; exit 3`:                                 "out of memory",
	} {
		path := filepath.Join(t.TempDir(), "stand in")
		require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700))
		_, err := open(t.Context(), t, path).Check()
		assert.ErrorContains(t, err, complaint)
	}
}

func TestASolversOwnTimeLimitIsUnknown(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stand in")
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\necho timeout"), 0o700))
	_, err := open(t.Context(), t, path).Check()
	assert.ErrorIs(t, err, solver.ErrUnknown)
}

func TestASolverMayComeAfterAWrapper(t *testing.T) {
	found, err := open(t.Context(), t, "nice z3").Check()
	require.NoError(t, err)
	assert.True(t, found)
}

func TestAMissingSolverSaysHowToInstallOne(t *testing.T) {
	_, err := open(t.Context(), t, "no-such-solver").Check()
	assert.ErrorContains(t, err, "apt-get install z3")
}

// If hard queries kept their cores, the easy one would never be answered.
func TestHardQueriesStarveNoEasyOne(t *testing.T) {
	const holes = 20
	root := cores.New(2, cores.WallClock{})
	ctx, stop := context.WithCancel(t.Context())
	var hard sync.WaitGroup
	for range 3 {
		s := open(cores.With(ctx, root.Open(1, 0)), t, "")
		var pigeons []*term.Term
		for range holes + 1 {
			pigeon := s.Terms().Var(term.Bits(5), holes)
			for _, other := range pigeons {
				s.Assert(s.Terms().Not(s.Terms().Eq(pigeon, other)))
			}
			pigeons = append(pigeons, pigeon)
		}
		hard.Go(func() {
			_, err := s.Check()
			assert.ErrorIs(t, err, context.Canceled)
		})
	}
	easy := open(cores.With(t.Context(), root.Open(1, 0)), t, "")
	for range 50 {
		found, err := easy.Check(easy.Terms().BoolVar())
		require.NoError(t, err)
		require.True(t, found)
	}
	stop()
	hard.Wait()
}
