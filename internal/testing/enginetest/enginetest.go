// Package enginetest runs one Engine alone, and holds all that it says against a naive search of the Machine.
package enginetest

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/certify"
	"bmc/engine"
	"bmc/internal/testing/randspec"
	"bmc/internal/testing/systemtest"
	"bmc/system/model"
)

// Trial is a Problem with a Sink that replays each witness and rechecks each proof.
type Trial struct {
	engine.Problem
	Model *model.Model
	// Yields is how often the Engine may yield before it is stopped.
	Yields int
	// MayPassBound lets it hand in witnesses past the bound.
	MayPassBound bool
	// Outcomes are by the name of the question, and Shared has the lemmas.
	Outcomes map[string]*Outcome
	Shared   []*certify.Invariant

	t testing.TB
}

// Outcome is what is known of one question.
type Outcome struct {
	*engine.Goal
	engine.Standing
	engine.Finding
	// Nearest is the length of a shortest witness, or -1 for none, if Searched.
	Nearest  int
	Searched bool
	// Beyond counts the witnesses past the bound.
	Beyond int
}

// New prepares a Trial of the named questions of a model, or of all.
func New(t testing.TB, m *model.Model, only ...string) *Trial {
	t.Helper()
	s := systemtest.Of(t, m)
	subject := engine.NewSubject(t.Context(), s.System, &engine.Config{Solvers: systemtest.Pool(t)})
	trial := &Trial{Problem: engine.Problem{Subject: subject, Machine: m.Machine, Bound: model.Unbounded}, Model: m, Outcomes: map[string]*Outcome{}, t: t}
	for i, q := range m.Questions {
		if q.Goal != nil && (only == nil || slices.Contains(only, q.Name)) {
			g := &engine.Goal{Modality: q.Modality, Formula: s.Goal(t, i), Fair: q.Fair, Question: q}
			trial.Goals = append(trial.Goals, g)
			trial.Outcomes[q.Name] = &Outcome{Goal: g, Standing: engine.Standing{Open: true, Clear: -1, Best: -1}, Nearest: -1}
		}
	}
	return trial
}

// Spec loads a Spec module from text.
func Spec(t testing.TB, text string) *model.Model {
	t.Helper()
	m, err := randspec.Load(t.TempDir(), text)
	require.NoError(t, err)
	return m
}

// Random tests on so many random models of each language, less those that have too many states to search.
func Random(t *testing.T, count uint64, test func(*testing.T, *Trial)) {
	try := func(t *testing.T, m *model.Model) {
		if trial := New(t, m); trial.Search() {
			test(t, trial)
		}
	}
	for seed, s := range systemtest.Random(t, count) {
		t.Run(fmt.Sprint("Writ ", seed), func(t *testing.T) { try(t, s.Model) })
		t.Run(fmt.Sprint("Spec ", 100+seed), func(t *testing.T) { try(t, Spec(t, randspec.Text(100+seed))) })
	}
}

// Search finds the nearest witness of each safety question, and reports whether the states were few enough.
func (r *Trial) Search() bool {
	const mostStates = 1500
	var states []model.State
	var depths []int
	seen := map[string]bool{}
	visit := func(s model.State, depth int) bool {
		if key := fmt.Sprint(s); !seen[key] {
			seen[key], states, depths = true, append(states, slices.Clone(s)), append(depths, depth)
		}
		return len(states) <= mostStates
	}
	require.NoError(r.t, r.Machine.Initial(r.t.Context(), func(s model.State) bool { return visit(s, 0) }))
	for i := 0; i < len(states) && len(states) <= mostStates; i++ {
		var edges model.Edges
		require.NoError(r.t, r.Machine.Next(r.t.Context(), states[i], &edges))
		for j := range edges.Moves {
			visit(edges.At(j).To, depths[i]+1)
		}
	}
	for _, o := range r.Outcomes {
		o.Searched = len(states) <= mostStates && r.Question(o.Goal).Safety()
		for i := 0; o.Searched && o.Nearest < 0 && i < len(states); i++ {
			met, err := o.Question.Test(r.t.Context(), states[i])
			if require.NoError(r.t, err); met {
				o.Nearest = depths[i]
			}
		}
	}
	return len(states) <= mostStates
}

var errStopped = errors.New("the trial is over")

// Run runs an Engine.
func (r *Trial) Run(run engine.Func) {
	r.t.Helper()
	var withdrawal engine.Withdrawal
	if err := run(r.t.Context(), &r.Problem, r); !errors.Is(err, errStopped) && !errors.As(err, &withdrawal) {
		require.NoError(r.t, err)
	}
}

// Standing is what the Engine has found so far.
func (r *Trial) Standing(g *engine.Goal) engine.Standing { return r.Outcomes[g.Question.Name].Standing }

// Cleared fails the test if there is so short a witness.
func (r *Trial) Cleared(g *engine.Goal, depth int) {
	o := r.Outcomes[g.Question.Name]
	require.False(r.t, o.Nearest >= 0 && o.Nearest <= depth, "%s is cleared past its witness", g.Question.Name)
	o.Clear = depth
}

// Found fails the test unless a finding passes the gate and agrees with the search.
func (r *Trial) Found(f engine.Finding, goals ...*engine.Goal) {
	for _, g := range goals {
		o, name := r.Outcomes[g.Question.Name], g.Question.Name
		if o.Finding = f; f.Proof != nil {
			require.Equal(r.t, -1, o.Nearest, "%s is proved, and has a witness", name)
			require.NoError(r.t, certify.Recheck(r.t.Context(), r.Solvers, r.Question(g), f.Proof), name)
			o.Open = false
			continue
		}
		_, err := certify.Replay(r.t.Context(), r.Solvers, r.Machine, g.Question, r.Question(g), f.Witness)
		require.NoError(r.t, err, name)
		if r.Bound == model.Unbounded || f.Length() <= r.Bound {
			o.Best = f.Length()
		} else {
			require.True(r.t, r.MayPassBound, "%s has a witness past the bound", name)
			o.Beyond++
		}
	}
}

// Lemmas fails the test unless they pass their recheck.
func (r *Trial) Lemmas(inv *certify.Invariant) {
	require.NoError(r.t, inv.Recheck(r.t.Context(), r.Solvers, r.System))
	r.Shared = append(r.Shared, inv)
}

// Release leaves a goal unsettled.
func (r *Trial) Release(g *engine.Goal) { r.Outcomes[g.Question.Name].Open = false }

// Counted is ignored.
func (r *Trial) Counted(engine.Census) {}

// Progress is ignored.
func (r *Trial) Progress(int, string) {}

// Yield stops the Engine once its Yields are used up.
func (r *Trial) Yield() error {
	if r.Yields--; r.Yields < 0 {
		return errStopped
	}
	return nil
}
