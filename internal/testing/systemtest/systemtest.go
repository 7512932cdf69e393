// Package systemtest gives tests flat Systems to work on, and all their reachable states to compare with.
package systemtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/frontend/writ"
	"bmc/internal/testing/randwrit"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Subject is a model with its flat System.
type Subject struct {
	*flat.System
	Model *model.Model
}

// Of builds a model's System.
func Of(t testing.TB, m *model.Model) Subject {
	t.Helper()
	system, err := m.System(t.Context())
	require.NoError(t, err)
	return Subject{flat.New(system), m}
}

// Writ loads a Writ model and its claims from text.
func Writ(t testing.TB, text, claims string) *model.Model {
	t.Helper()
	stem := filepath.Join(t.TempDir(), "model")
	require.NoError(t, os.WriteFile(stem+".writ", []byte(`(load "stdlib.writ")`+text), 0o600))
	require.NoError(t, os.WriteFile(stem+".claims", []byte(`(load "stdlib.writ")`+claims), 0o600))
	m, err := writ.Load(stem+".writ", writ.Options{})
	require.NoError(t, err)
	return m
}

// Random yields the random models with the first seeds, of each shape in turn.
func Random(t testing.TB, count uint64) func(func(uint64, Subject) bool) {
	return func(yield func(uint64, Subject) bool) {
		for seed := range count {
			if !yield(seed, Of(t, randwrit.Load(t, seed, randwrit.Shapes[seed%uint64(len(randwrit.Shapes))]))) {
				return
			}
		}
	}
}

// Goal builds the goal of the i-th question.
func (s Subject) Goal(t testing.TB, i int) *term.Term {
	t.Helper()
	goal, err := s.Model.Questions[i].Goal(t.Context())
	require.NoError(t, err)
	return s.Flatten(goal)
}

// State is a reachable state with the length of a shortest run to it.
type State struct {
	Values model.Values
	Depth  int
}

// Reachable lists the states of a System that has one initial state and no inputs, nearest first.
func (s Subject) Reachable() []State {
	states, walker := []State{{s.Start(), 0}}, s.NewWalker()
	seen := map[string]bool{fmt.Sprint(s.Start()): true}
	for i := 0; i < len(states); i++ {
		for move := range s.Moves {
			walker.Load(states[i].Values)
			if walker.Fire(model.Firing{Move: move}) && !seen[fmt.Sprint(walker.State)] {
				seen[fmt.Sprint(walker.State)], states = true, append(states, State{slices.Clone(walker.State), states[i].Depth + 1})
			}
		}
	}
	return states
}

// Pool returns solvers that last as long as a test.
func Pool(t testing.TB) *solver.Pool {
	pool := solver.NewPool("")
	t.Cleanup(pool.Close)
	return pool
}
