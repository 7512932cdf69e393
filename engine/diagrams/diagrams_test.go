package diagrams_test

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/analysis/mdd"
	"bmc/certify"
	"bmc/engine"
	"bmc/engine/diagrams"
	"bmc/engine/explicit"
	"bmc/internal/testing/randspec"
	"bmc/internal/testing/systemtest"
	"bmc/solver"
	"bmc/system/model"
	"bmc/system/term"
)

// gate is a Sink that replays and rechecks all that it is given.
type gate struct {
	t         *testing.T
	problem   *engine.Problem
	solvers   solver.Solvers
	standings map[*engine.Goal]*engine.Standing
	proved    map[*engine.Goal]bool
	census    *engine.Census
}

func newGate(t *testing.T, subject systemtest.Subject, bound int) *gate {
	g := &gate{t: t, solvers: systemtest.Pool(t), standings: map[*engine.Goal]*engine.Standing{}, proved: map[*engine.Goal]bool{}}
	g.problem = &engine.Problem{Subject: engine.NewSubject(t.Context(), subject.System, &engine.Config{}),
		Machine: subject.Model.Machine, Bound: bound, Count: true, Memory: 1 << 28}
	for i, q := range subject.Model.Questions {
		if q.Goal != nil {
			goal := &engine.Goal{Modality: q.Modality, Formula: subject.Goal(t, i), Fair: q.Fair, Question: q}
			g.problem.Goals, g.standings[goal] = append(g.problem.Goals, goal), &engine.Standing{Open: true, Clear: -1, Best: -1}
		}
	}
	return g
}

func (g *gate) run() error { return diagrams.Run(g.t.Context(), g.problem, g) }

func (g *gate) Standing(goal *engine.Goal) engine.Standing { return *g.standings[goal] }
func (g *gate) Cleared(goal *engine.Goal, depth int)       { g.standings[goal].Clear = depth }
func (g *gate) Lemmas(*certify.Invariant)                  {}
func (g *gate) Progress(int, string)                       {}
func (g *gate) Release(*engine.Goal)                       {}
func (g *gate) Yield() error                               { return g.t.Context().Err() }

func (g *gate) Found(f engine.Finding, goals ...*engine.Goal) {
	for _, goal := range goals {
		put := g.problem.Question(goal)
		if f.Proof != nil {
			require.NoError(g.t, certify.Recheck(g.t.Context(), g.solvers, put, f.Proof))
			g.standings[goal].Open, g.proved[goal] = false, true
			continue
		}
		_, err := certify.Replay(g.t.Context(), g.solvers, g.problem.Machine, goal.Question, put, f.Witness)
		require.NoError(g.t, err, goal.Question.Name)
		g.standings[goal].Best = f.Length()
	}
}

func (g *gate) Counted(census engine.Census) {
	g.census = &census
	for _, end := range census.Ends {
		_, err := certify.ReplayDeadEnd(g.t.Context(), g.problem.Machine, g.problem.System, end)
		require.NoError(g.t, err)
	}
}

// agree holds the engine's answers and counts against explicit search, and tallies what kinds there were.
func agree(t *testing.T, subject systemtest.Subject, bound int, seen map[string]int) {
	g := newGate(t, subject, bound)
	var questions []*model.Question
	for _, goal := range g.problem.Goals {
		questions = append(questions, goal.Question)
	}
	findings := map[*model.Question]explicit.Finding{}
	totals, err := explicit.Search(t.Context(), subject.Model.Machine, questions, explicit.Options{Bound: model.Unbounded, Count: true,
		Settle: func(q *model.Question, f explicit.Finding) { findings[q] = f }})
	require.NoError(t, err)
	require.NoError(t, g.run())
	for _, goal := range g.problem.Goals {
		name, want, got := goal.Question.Name, findings[goal.Question].Witness, g.standings[goal]
		require.Equal(t, want == nil, g.proved[goal], name)
		seen[fmt.Sprint(goal.Modality, len(goal.Fair) > 0, want == nil)]++
		switch {
		case want == nil:
		case goal.Modality == model.Inevitable:
			require.Less(t, got.Clear, len(want.Edges), name)
			require.True(t, got.Best > got.Clear || bound != model.Unbounded, name)
		case bound != model.Unbounded && len(want.Edges) > bound:
			require.Equal(t, engine.Standing{Open: true, Clear: bound, Best: -1}, *got, name)
		default:
			require.Equal(t, engine.Standing{Open: true, Clear: len(want.Edges) - 1, Best: len(want.Edges)}, *got, name)
		}
		require.True(t, bound == model.Unbounded || got.Best <= bound, name)
	}
	if g.census != nil {
		seen["census"]++
		require.Equal(t, fmt.Sprint(totals.States, totals.Edges), fmt.Sprint(g.census.States, g.census.Edges))
	}
}

func TestRandomWritModelsAgreeWithExplicitSearch(t *testing.T) {
	const count = 150
	seen, bounds := map[string]int{}, []int{model.Unbounded, model.Unbounded, model.Unbounded, 1, 3}
	for seed, subject := range systemtest.Random(t, count) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { agree(t, subject, bounds[seed%5], seen) })
	}
	require.Equal(t, count, seen["census"])
	require.Len(t, seen, 11, "each modality, with and without fairness, has proofs and witnesses: %v", seen)
}

// A witness is replayed and a proof rechecked, so it is enough that each question gets one or the other.
func TestWeakFairnessExcusesFewerLoops(t *testing.T) {
	weaker := 0
	for seed, subject := range systemtest.Random(t, 150) {
		g := newGate(t, subject, model.Unbounded)
		g.problem.Count = false
		g.problem.Goals = slices.DeleteFunc(g.problem.Goals, func(goal *engine.Goal) bool { return len(goal.Fair) == 0 })
		require.NoError(t, g.run())
		strong := g.proved
		g.proved = map[*engine.Goal]bool{}
		for _, goal := range g.problem.Goals {
			g.standings[goal] = &engine.Standing{Open: true, Clear: -1, Best: -1}
			for i := range goal.Fair {
				goal.Fair[i].Weak = (int(seed)+i)%4 > 0
			}
		}
		require.NoError(t, g.run())
		for _, goal := range g.problem.Goals {
			require.NotEqual(t, g.proved[goal], g.standings[goal].Best >= 0, "seed %d", seed)
			require.True(t, strong[goal] || !g.proved[goal], "seed %d", seed)
			if strong[goal] && !g.proved[goal] {
				weaker++
			}
		}
	}
	require.Positive(t, weaker)
}

func TestRandomSpecModulesAgreeWithExplicitSearch(t *testing.T) {
	const mostText, mostStates, mostTerms = 2500, 5000, 2000
	seen, modules := map[string]int{}, 0
	for seed := uint64(0); modules < 50; seed++ {
		text := randspec.Text(seed)
		if len(text) > mostText {
			continue
		}
		m, err := randspec.Load(t.TempDir(), text)
		require.NoError(t, err)
		m.Questions = slices.DeleteFunc(m.Questions, func(q *model.Question) bool { return q.Role != model.Property })
		subject := systemtest.Of(t, m)
		states := 1
		for _, slot := range subject.Slots {
			states = min(states*slot.Var.Size(), mostStates)
		}
		if states == mostStates || len(subject.Slots) == 0 {
			continue
		}
		for i := 0; i < len(m.Questions) && subject.Terms.Len() < mostTerms; i++ {
			subject.Goal(t, i)
		}
		if closer, err := m.Refine(); closer == nil && err == nil && subject.Terms.Len() < mostTerms {
			modules++
			t.Run(fmt.Sprint(seed), func(t *testing.T) { agree(t, subject, model.Unbounded, seen) })
		}
	}
	require.Len(t, seen, 4, "both modalities have proofs and witnesses, and there is no census: %v", seen)
}

// lamps is a model of lamps that can each be lit or broken once, and one move that never fires.
func lamps(t *testing.T, count int) systemtest.Subject {
	var names, moves strings.Builder
	for i := range count {
		fmt.Fprintf(&names, " l%d", i)
		for _, end := range []string{"lit", "broken"} {
			fmt.Fprintf(&moves, "(transition l%d-%s (when (not (defined l%[1]d.is))) (do (set l%[1]d.is %[2]s)))", i, end)
		}
	}
	return systemtest.Of(t, systemtest.Writ(t, `(schema w (type end (lit broken spare)) (type lamp (maybe is end)))
		(instance i w (lamp`+names.String()+`)) (use w) (initial i)`+moves.String()+
		`(transition swap (when (some (x lamp) (is x.is spare))) (do))`,
		`(property all-lit "" (possible (all (x lamp) (is x.is lit))))`))
}

func TestCountsPastAWord(t *testing.T) {
	const count = 70
	g := newGate(t, lamps(t, count), model.Unbounded)
	require.NoError(t, g.run())
	power := func(base, exponent int64) *big.Int {
		return new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil)
	}
	require.Equal(t, power(3, count), g.census.States)
	require.Equal(t, new(big.Int).Mul(power(3, count-1), big.NewInt(2*count)), g.census.Edges)
	require.Equal(t, power(2, count), g.census.DeadEnds)
	require.Equal(t, []int{2 * count}, g.census.Idle)
	require.Equal(t, count, g.standings[g.problem.Goals[0]].Best)

	lit := map[int]bool{}
	for _, end := range g.census.Ends {
		sum := 0
		for _, firing := range end.Run.Firings {
			sum += 1 - firing.Move%2
		}
		lit[sum] = true
	}
	require.Greater(t, len(lit), 1)
	require.Len(t, g.census.Ends, len(lit), "dead ends with as many lamps lit are renamings")
}

func TestFewDeadEndsAreAllListed(t *testing.T) {
	g := newGate(t, lamps(t, 4), model.Unbounded)
	require.NoError(t, g.run())
	require.Len(t, g.census.Ends, 16)
}

func TestWithdrawsWithoutMemory(t *testing.T) {
	g := newGate(t, lamps(t, 70), model.Unbounded)
	g.problem.Memory = 1 << 12
	err := g.run()
	require.ErrorIs(t, err, mdd.ErrMemory)
	require.True(t, engine.GaveUp(err))
}

// Whatever runs out, and wherever, what is handed in is right.
func TestAnyMemoryGivesRightAnswersOrNone(t *testing.T) {
	subject, counted := lamps(t, 40), 0
	for memory := uint64(1 << 17); memory < 1<<22; memory += memory / 4 {
		g := newGate(t, subject, model.Unbounded)
		g.problem.Memory = memory
		if err := g.run(); err != nil {
			require.ErrorIs(t, err, mdd.ErrMemory)
		}
		if g.census != nil {
			counted++
			require.EqualValues(t, 1<<40, g.census.DeadEnds.Int64())
		}
	}
	require.Positive(t, counted)
}

func TestCoarseEncodingGivesOnlySafety(t *testing.T) {
	subject := lamps(t, 2)
	guess := subject.Terms.BoolVar()
	subject.Moves[0].Inputs, subject.Source.IsGuess = []*term.Term{guess}, func(t *term.Term) bool { return t == guess }
	g := newGate(t, subject, model.Unbounded)
	g.problem.Goals = g.problem.Goals[:2]
	safe, live := g.problem.Goals[0], g.problem.Goals[1]
	safe.Formula, live.Formula, live.Modality = subject.Moves[4].Guard, subject.Terms.True, model.Live
	require.NoError(t, g.run())
	require.Equal(t, map[*engine.Goal]bool{safe: true}, g.proved)
	require.Nil(t, g.census)
}
