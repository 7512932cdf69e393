package portfolio_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/internal/testing/systemtest"
	"bmc/system/model"
	"bmc/system/term"
)

var symbolic = portfolio.Options{Engine: portfolio.Symbolic, Bound: model.Unbounded}

// runners is a model of some runners, each with the given moves, in which # stands for the runner's name.
func runners(t *testing.T, count int, moves, claims string) *model.Model {
	var entities, transitions strings.Builder
	for i := range count {
		name := fmt.Sprint("r", i)
		fmt.Fprintf(&entities, "(runner %s (at home))", name)
		transitions.WriteString(strings.ReplaceAll(moves, "#", name))
	}
	return systemtest.Writ(t, `(schema s (type place (home out far)) (type runner (arrow at (to place)))) (instance i s `+entities.String()+`)
		(use s) (initial i) (form (go N R A B) (transition N (when (is R.at A)) (do (set R.at B))))`+transitions.String(), claims)
}

const oneWay, roundTrip = "(go #-out # home out) (go #-far # out far)", "(go #-out # home out) (go #-far # out far) (go #-back # far home)"

func first(t *testing.T, m *model.Model, options portfolio.Options) model.Answer {
	t.Helper()
	return check(t, m, m.Questions[:1], options)[0]
}

func TestALongWitnessInAWideModelIsFoundAndShownShortest(t *testing.T) {
	answer := first(t, runners(t, 150, roundTrip, "(property p (possible (all (r runner) (is r.at far))))"), symbolic)
	assert.Equal(t, model.Holds, answer.Verdict)
	assert.Equal(t, 300, answer.Depth)
	assert.True(t, answer.Shortest)
}

func TestALoopTakesEveryOneOfManyFairMoves(t *testing.T) {
	var fair []string
	for i := range 20 {
		fair = append(fair, fmt.Sprintf("r%d-out r%[1]d-far r%[1]d-back", i))
	}
	claim := "(property p (inevitable (all (r runner) (is r.at far)) (fair " + strings.Join(fair, " ") + ")))"
	answer := first(t, runners(t, 20, roundTrip, claim), symbolic)
	require.Equal(t, model.Fails, answer.Verdict)
	assert.GreaterOrEqual(t, answer.Depth-answer.Witness.Loop, 60)
}

func TestLivenessIsProvedFarPastExplicitSearch(t *testing.T) {
	for moves, claim := range map[string]string{
		oneWay:    "(property p (inevitable (all (r runner) (is r.at far))))",
		roundTrip: "(property p (live (all (r runner) (is r.at home))))",
	} {
		options := symbolic
		options.Explain, options.Certify = true, true
		answer := first(t, runners(t, 40, moves, claim), options)
		assert.Equal(t, model.Holds, answer.Verdict, claim)
		assert.Contains(t, strings.Join(answer.Proof, "\n"), "r39.at only falls")
		assert.Contains(t, string(answer.Certificate), "(check-sat)")
	}
}

// counter is a binary counter, whose only run is too long for the solver.
func counter(t *testing.T, digits int) *model.Model {
	var entities, moves, carried, cleared strings.Builder
	for i := range digits {
		fmt.Fprintf(&entities, "(digit d%d (shows zero))", i)
		fmt.Fprintf(&moves, "(transition (when (and (is d%d.shows zero) %s)) (do (set d%[1]d.shows one) %[3]s))", i, &carried, &cleared)
		fmt.Fprintf(&carried, "(is d%d.shows one)", i)
		fmt.Fprintf(&cleared, "(set d%d.shows zero)", i)
	}
	return systemtest.Writ(t, "(schema s (type bit (zero one)) (type digit (arrow shows (to bit)))) (instance i s "+entities.String()+
		") (use s) (initial i)"+moves.String(), "(property full (possible (all (d digit) (is d.shows one))))")
}

func TestExplicitSearchJoinsForWhatStaysOpen(t *testing.T) {
	answer := first(t, counter(t, 14), portfolio.Options{Bound: model.Unbounded, Without: []string{"diagrams", "walks"}})
	assert.Equal(t, "explicit", answer.Method)
	assert.Equal(t, 1<<14-1, answer.Depth)
}

func TestAQuestionThatIsSlowToTestHoldsUpNoOther(t *testing.T) {
	m := runners(t, 3, oneWay, "(property slow (never (is r0.at far))) (property quick (possible (is r1.at far)))")
	slow, answered := m.Questions[0], make(chan struct{})
	test := slow.Test
	slow.Test = func(ctx context.Context, s model.State) (bool, error) {
		select {
		case <-answered:
			return test(ctx, s)
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
	options := portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded, Cores: 2, OnAnswer: func(a model.Answer) {
		if a.Question != slow {
			close(answered)
		}
	}}
	answers := check(t, m, m.Questions[:2], options)
	assert.Equal(t, []model.Verdict{model.Fails, model.Holds}, []model.Verdict{answers[0].Verdict, answers[1].Verdict})
	assert.True(t, answers[0].Shortest)
}

func TestAStoppedCheckKeepsTheDepthThatItCleared(t *testing.T) {
	m := counter(t, 40)
	ctx, stop := context.WithCancelCause(t.Context())
	options := symbolic
	options.OnProgress = func(p portfolio.Progress) {
		if p.Method == "bmc" && p.Count > 10 {
			stop(errors.New("enough"))
		}
	}
	result, err := portfolio.Check(ctx, m, m.Questions[:1], options)
	require.NoError(t, err)
	assert.Equal(t, model.Unknown, result.Answers[0].Verdict)
	assert.Equal(t, "enough", result.Answers[0].Reason)
	assert.GreaterOrEqual(t, result.Answers[0].Depth, 10)
}

func TestTheMemoryLimitEndsACheck(t *testing.T) {
	options := symbolic
	options.Memory = 1 << 20
	answer := first(t, counter(t, 40), options)
	assert.Equal(t, model.Unknown, answer.Verdict)
	assert.Contains(t, answer.Reason, "memory limit")
}

// spoilt returns a model whose System lets the runner go far at once, which its Machine does not.
func spoilt(t *testing.T) *model.Model {
	m := runners(t, 1, oneWay, "(property p (never (is r0.at far)))")
	build := m.System
	m.System = func(ctx context.Context) (*model.System, error) {
		system, err := build(ctx)
		system.Moves[1].Guard = system.Terms.True
		return system, err
	}
	return m
}

func TestAWitnessThatDoesNotReplayIsAnError(t *testing.T) {
	m := spoilt(t)
	options := symbolic
	// Another method may find a longer witness, which does replay.
	options.Methods = slices.DeleteFunc(portfolio.Table(), func(m portfolio.Method) bool { return m.Name != "bmc" })
	result, err := portfolio.Check(t.Context(), m, m.Questions[:1], options)
	assert.ErrorContains(t, err, "does not replay")
	assert.Equal(t, model.Unknown, result.Answers[0].Verdict)
}

func TestACoarseEncodingIsRefined(t *testing.T) {
	m := spoilt(t)
	m.Refine = func() (*model.Model, error) { return runners(t, 1, oneWay, "(property p (never (is r0.at far)))"), nil }
	assert.Equal(t, 2, first(t, m, symbolic).Depth)
}

func TestAPanicIsAnError(t *testing.T) {
	m := runners(t, 1, oneWay, "(property p (never (is r0.at far)))")
	m.Questions[0].Goal = func(context.Context) (*term.Term, error) { panic("a bug") }
	_, err := portfolio.Check(t.Context(), m, m.Questions, symbolic)
	assert.ErrorContains(t, err, "internal error: a bug")
}
