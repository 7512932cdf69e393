package portfolio_test

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/certify"
	"bmc/engine"
	"bmc/engine/portfolio"
	"bmc/system/flat"
	"bmc/system/model"
)

// clock moves only when a test moves it.
type clock struct {
	mu     sync.Mutex
	now    time.Time
	alarms map[chan time.Time]time.Time
}

func (c *clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *clock) After(d time.Duration) <-chan time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	alarm := make(chan time.Time, 1)
	c.alarms[alarm] = c.now.Add(d)
	return alarm
}

func (c *clock) advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(d)
	for alarm, due := range c.alarms {
		if !due.After(c.now) {
			alarm <- c.now
			delete(c.alarms, alarm)
		}
	}
}

const tick = 10 * time.Millisecond

// stage is a check of one runner who may go far, by fake engines on a fake clock.
type stage struct {
	*clock
	start time.Time
	model *model.Model
}

type fake = func(context.Context, *engine.Problem, engine.Sink) error

func onStage(t *testing.T, claims string, test func(*testing.T, *stage)) {
	m := runners(t, 1, roundTrip, claims)
	synctest.Test(t, func(t *testing.T) {
		start := time.Unix(1000, 0)
		test(t, &stage{&clock{now: start, alarms: map[chan time.Time]time.Time{}}, start, m})
	})
}

const goesFar = "(property p (never (is r0.at far)))"

func (s *stage) elapsed() time.Duration { return s.Now().Sub(s.start) }

// run checks the first questions, and moves the clock whenever nothing else can happen.
func (s *stage) run(ctx context.Context, questions int, options portfolio.Options, methods ...portfolio.Method) (result *portfolio.Result, err error) {
	options.Methods, options.Clock, options.Cores = methods, s.clock, 2
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = portfolio.Check(ctx, s.model, s.model.Questions[:questions], options)
	}()
	for ended := false; ; s.advance(tick) {
		synctest.Wait()
		if ended {
			return result, err
		}
		select {
		case <-done:
			ended = true
		default:
		}
	}
}

var unbounded = portfolio.Options{Bound: model.Unbounded}

func method(name string, traits portfolio.Traits, joins time.Duration, run fake) portfolio.Method {
	return portfolio.Method{Name: name, Engine: engine.Func(run), Traits: portfolio.Safety | traits, Share: 1,
		Joins: portfolio.Joins{Unbounded: joins, Bounded: joins}}
}

func idles(ctx context.Context, _ *engine.Problem, _ engine.Sink) error {
	<-ctx.Done()
	return ctx.Err()
}

// finds hands in the run that goes round some times before it goes far.
func finds(rounds int) fake {
	return func(_ context.Context, p *engine.Problem, sink engine.Sink) error {
		run := &flat.Run{Start: p.System.Start()}
		for i := range 3*rounds + 2 {
			run.Firings = append(run.Firings, model.Firing{Move: i % 3})
		}
		sink.Found(engine.Run(run), p.Goals[0])
		return nil
	}
}

func clears(depth int) fake {
	return func(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
		sink.Cleared(p.Goals[0], depth)
		return idles(ctx, p, sink)
	}
}

func exhausts(_ context.Context, p *engine.Problem, sink engine.Sink) error {
	sink.Found(engine.Finding{Proof: certify.Exhaustion{}}, p.Goals[0])
	return nil
}

func TestAMethodJoinsAtItsTimeAndTheLosersAreStopped(t *testing.T) {
	onStage(t, goesFar, func(t *testing.T, s *stage) {
		result, err := s.run(t.Context(), 1, unbounded, method("slow", 0, 0, clears(1)), method("late", 0, time.Second, finds(0)))
		require.NoError(t, err)
		answer := result.Answers[0]
		assert.Equal(t, []any{model.Fails, "late", true, time.Second}, []any{answer.Verdict, answer.Method, answer.Shortest, answer.Elapsed})
	})
}

func TestAMethodJoinsAtOnceWhenTheOthersHaveWithdrawn(t *testing.T) {
	onStage(t, goesFar, func(t *testing.T, s *stage) {
		withdraws := func(context.Context, *engine.Problem, engine.Sink) error { return engine.Withdrawal("not for me") }
		result, err := s.run(t.Context(), 1, unbounded, method("first", 0, 0, withdraws), method("late", 0, time.Hour, finds(0)))
		require.NoError(t, err)
		assert.Equal(t, []any{model.Fails, time.Duration(0)}, []any{result.Answers[0].Verdict, result.Answers[0].Elapsed})

		result, err = s.run(t.Context(), 1, unbounded, method("only", 0, 0, withdraws))
		require.NoError(t, err)
		assert.Equal(t, []any{model.Unknown, "not for me"}, []any{result.Answers[0].Verdict, result.Answers[0].Reason})
	})
}

func TestAWitnessWaitsAWhileForAShorterOne(t *testing.T) {
	onStage(t, goesFar, func(t *testing.T, s *stage) {
		betters := func(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
			<-s.After(time.Second)
			return finds(1)(ctx, p, sink)
		}
		var proverStopped time.Duration
		prover := func(ctx context.Context, _ *engine.Problem, _ engine.Sink) error {
			<-ctx.Done()
			proverStopped = s.elapsed()
			return nil
		}
		result, err := s.run(t.Context(), 1, unbounded, method("prover", portfolio.Proves, 0, prover), method("long", 0, tick, finds(2)),
			method("better", portfolio.Shortens, 0, betters), method("stuck", portfolio.Shortens, 0, idles))
		require.NoError(t, err)
		answer := result.Answers[0]
		assert.Equal(t, []any{5, false, "better"}, []any{answer.Depth, answer.Shortest, answer.Method})
		assert.Equal(t, []time.Duration{tick, tick, tick + 5*time.Second}, []time.Duration{proverStopped, answer.FirstWitness, answer.Elapsed})
	})
}

func TestAWitnessPastTheBoundLeavesTheAnswerBounded(t *testing.T) {
	onStage(t, goesFar, func(t *testing.T, s *stage) {
		result, err := s.run(t.Context(), 1, portfolio.Options{Bound: 1}, method("long", 0, 0, finds(0)), method("bounded", 0, 0, clears(1)))
		require.NoError(t, err)
		assert.Equal(t, []any{model.Bounded, "bounded", 1}, []any{result.Answers[0].Verdict, result.Answers[0].Method, result.Answers[0].Depth})
	})
}

func TestMethodsThatDisagreeFailTheCheckWhicheverCameFirst(t *testing.T) {
	// A second question keeps the check going after the first is settled.
	const two = goesFar + "(property q (never (is r0.at out)))"
	for name, pair := range map[string][2]portfolio.Method{
		"a witness after a proof":        {method("a", portfolio.OnMachine, 0, exhausts), method("b", 0, 0, finds(0))},
		"a proof after a witness":        {method("a", 0, 0, finds(0)), method("b", portfolio.OnMachine, 0, exhausts)},
		"a witness at a cleared depth":   {method("a", 0, 0, clears(2)), method("b", 0, 0, finds(0))},
		"a cleared depth with a witness": {method("a", 0, 0, finds(0)), method("b", 0, 0, clears(2))},
	} {
		onStage(t, two, func(t *testing.T, s *stage) {
			for i := range pair {
				run := pair[i].Engine.Run
				pair[i].Engine = engine.Func(func(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
					if p.Goals[0].Question.Name != "p" {
						return idles(ctx, p, sink)
					}
					<-s.After(time.Duration(1+i) * time.Second)
					return run(ctx, p, sink)
				})
			}
			result, err := s.run(t.Context(), 2, unbounded, pair[:]...)
			assert.ErrorContains(t, err, "self-check failed", name)
			assert.Equal(t, model.Unknown, result.Answers[0].Verdict, name)
		})
	}
}

func TestCountsThatDisagreeFailTheCheck(t *testing.T) {
	onStage(t, goesFar, func(t *testing.T, s *stage) {
		counts := func(states int64) portfolio.Method {
			return method(fmt.Sprint(states), portfolio.Counts|portfolio.Together|portfolio.OnMachine, 0, func(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
				sink.Counted(engine.Census{States: big.NewInt(states), Edges: big.NewInt(3), DeadEnds: new(big.Int)})
				return idles(ctx, p, sink)
			})
		}
		result, err := s.run(t.Context(), 1, unbounded, counts(3), counts(4))
		assert.ErrorContains(t, err, "count the states differently")
		assert.Nil(t, result.Census)
	})
}

func TestInformationGetsLittleTimeButTheDeadEndAllOfALimit(t *testing.T) {
	onStage(t, goesFar, func(t *testing.T, s *stage) {
		table := []portfolio.Method{method("stuck", 0, 0, idles), method("finder", 0, 0, func(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
			if p.Goals[0].Question.Role == model.DeadEnd {
				<-s.After(3 * time.Second)
				return nil
			}
			return finds(0)(ctx, p, sink)
		})}
		result, err := s.run(t.Context(), 2, unbounded, table...)
		require.NoError(t, err)
		assert.Equal(t, 2*time.Second, result.Answers[1].Elapsed)
		assert.Contains(t, result.Answers[1].Reason, "--only")

		limited, stop := context.WithTimeout(t.Context(), time.Hour)
		defer stop()
		result, err = s.run(limited, 2, unbounded, table[1])
		require.NoError(t, err)
		assert.Equal(t, 3*time.Second, result.Answers[1].Elapsed)
	})
}

func TestHardQuestionsLetOthersBeginBesideThem(t *testing.T) {
	onStage(t, goesFar+goesFar+goesFar+goesFar, func(t *testing.T, s *stage) {
		var mu sync.Mutex
		var began []time.Duration
		ctx, stop := context.WithCancel(t.Context())
		_, err := s.run(ctx, 4, unbounded, method("stuck", 0, 0, func(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
			mu.Lock()
			if began = append(began, s.elapsed()); len(began) == 4 {
				stop()
			}
			mu.Unlock()
			return idles(ctx, p, sink)
		}))
		require.NoError(t, err)
		assert.Equal(t, []time.Duration{0, 0, 150 * time.Millisecond, 450 * time.Millisecond}, began)
	})
}

// greedy is a toy method: it takes the first move on offer until it meets the goal.
func greedy(_ context.Context, p *engine.Problem, sink engine.Sink) error {
	walker, run := p.System.NewWalker(), &flat.Run{Start: p.System.Start()}
	for walker.Load(run.Start); !walker.Holds(p.Goals[0].Formula); {
		move := slices.IndexFunc(p.System.Moves, func(m flat.Move) bool { return walker.Holds(m.Guard) })
		if err := sink.Yield(); err != nil || move < 0 {
			return err
		}
		run.Firings = append(run.Firings, model.Firing{Move: move})
		walker.Fire(model.Firing{Move: move})
	}
	sink.Found(engine.Run(run), p.Goals[0])
	return nil
}

func TestAMethodIsOneLineOfTheTable(t *testing.T) {
	options := portfolio.Options{Bound: model.Unbounded, Without: portfolio.Techniques}
	options.Methods = append(portfolio.Table(), portfolio.Method{Name: "greedy", Engine: engine.Func(greedy), Traits: portfolio.Safety, Share: 1})
	answer := first(t, runners(t, 2, oneWay, "(property p (never (is r1.at far)))"), options)
	assert.Equal(t, []any{model.Fails, "greedy", 4}, []any{answer.Verdict, answer.Method, answer.Depth})
}

func TestASampledWitnessIsHandedIn(t *testing.T) {
	options := symbolic
	options.Without = []string{"bmc", "parallel-bmc", "ic3", "k-induction"}
	answer := first(t, runners(t, 2, oneWay, "(property p (never (is r1.at out)))"), options)
	assert.Equal(t, []any{model.Fails, "lemmas"}, []any{answer.Verdict, answer.Method})
}
