package portfolio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"bmc/certify"
	"bmc/engine/symbolic"
	"bmc/internal/panics"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/source"
	"bmc/system/term"
)

// solving is the symbolic engine's work on one encoding of a model.
type solving struct {
	*check
	// encoded is the model or a refinement of it.
	encoded *model.Model
	// closer returns the work on a closer encoding, or nil if this one is exact.
	closer          func() (*solving, error)
	system          *flat.System
	checker         *symbolic.Checker
	goals, sketches map[*model.Question]formula
}

// solve puts the open questions to the solver. They start in order, as many at a time as there are cores; one
// that is not settled quickly goes on, but lets the next one start beside it.
func (c *check) solve(ctx context.Context) error {
	const headStart = 150 * time.Millisecond
	// A solver starts up while the System is built.
	c.start(ctx, func() error { return unlessUnknown(c.pool.Greet(ctx)) })
	s, err := c.encode(ctx, c.model)
	if err != nil {
		return err
	}
	var running sync.WaitGroup
	defer running.Wait()
	seats := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, q := range c.board.openQuestions() {
		select {
		case seats <- struct{}{}:
		case <-ctx.Done():
			return nil
		}
		leave := sync.OnceFunc(func() { <-seats })
		time.AfterFunc(headStart, leave)
		running.Go(func() {
			defer leave()
			own := c.board.entryOf[q].ctx
			err := panics.Catch(func() error { return s.settle(own, q) })
			if errors.Is(err, solver.ErrUnknown) {
				c.board.giveUp(q, err)
			} else if limit := limitIn(err); limit != nil {
				c.board.giveUp(q, limit)
			} else if err != nil && own.Err() == nil {
				c.fail(err)
			}
		})
	}
	return nil
}

// encode builds the symbolic face of the model, or of a refinement of it.
func (c *check) encode(ctx context.Context, m *model.Model) (*solving, error) {
	system, err := m.System(ctx)
	if err != nil {
		return nil, err
	}
	s := &solving{check: c, encoded: m, system: flat.New(system), goals: map[*model.Question]formula{}, sketches: map[*model.Question]formula{}}
	for i, q := range c.model.Questions {
		s.goals[q], s.sketches[q] = s.flattened(ctx, m.Questions[i].Goal), s.flattened(ctx, m.Questions[i].Sketch)
	}
	s.checker = symbolic.New(ctx, s.system, &symbolic.Config{Pool: c.pool, Textbook: c.Textbook, Native: c.NativeArrays, Without: c.Without})
	s.checker.Suggest(s.invariants)
	s.closer = sync.OnceValues(func() (*solving, error) {
		if m.Refine == nil {
			return nil, nil
		}
		refined, err := m.Refine()
		if refined == nil || err != nil {
			return nil, err
		}
		return c.encode(ctx, refined)
	})
	return s, nil
}

// formula builds a formula over the flat System when it is first needed.
type formula func() (*term.Term, error)

func (s *solving) flattened(ctx context.Context, build func(context.Context) (*term.Term, error)) formula {
	return sync.OnceValues(func() (*term.Term, error) {
		if build == nil {
			return nil, nil
		}
		built, err := build(ctx)
		if built == nil || err != nil {
			return nil, err
		}
		return s.system.Flatten(built), nil
	})
}

// settle answers a question, on ever closer encodings for as long as their witnesses do not replay.
func (s *solving) settle(ctx context.Context, q *model.Question) error {
	err := s.answer(ctx, q, false)
	if !errors.Is(err, errReplay) || ctx.Err() != nil {
		return err
	}
	if q.Role.Informative() && s.model == s.encoded && s.system.Source.IsGuess != nil {
		// Any witness will do, and a longer one that needs no guess is often much the cheaper to find.
		s.start(ctx, func() error { return unlessUnknown(s.answer(ctx, q, true)) })
	}
	closer, refusal := s.closer()
	if closer == nil {
		return cmp.Or(refusal, err)
	}
	return closer.settle(ctx, q)
}

// unlessUnknown drops an error that says only that the solver gave up.
func unlessUnknown(err error) error {
	if errors.Is(err, solver.ErrUnknown) {
		return nil
	}
	return err
}

// limitIn returns the message of an error that is about a limit on encoded size, and otherwise nil.
func limitIn(err error) error {
	if limit, is := errors.AsType[source.Diagnostics](err); is {
		return errors.New(limit[0].Message)
	}
	return nil
}

// invariants lists what the language and the model's own claims, asked or not, expect of every reachable state.
func (s *solving) invariants(context.Context) ([]certify.Lemma, error) {
	var lemmas []certify.Lemma
	for _, expected := range s.system.Source.Expected {
		lemmas = append(lemmas, certify.Lemma{Excluded: s.system.Flatten(s.system.Terms.Not(expected.Holds)), Name: expected.Text})
	}
	for _, q := range s.model.Questions {
		if q.Modality != model.Never || q.Role.Informative() || q.NotApplicable != "" {
			continue
		}
		goal, err := s.goals[q]()
		if limitIn(err) != nil {
			continue
		} else if err != nil {
			return nil, err
		}
		if len(s.system.Free(goal)) == 0 && !goal.IsFalse() {
			lemmas = append(lemmas, certify.Lemma{Excluded: goal, Name: q.Name + " holds"})
		}
	}
	return lemmas, nil
}

// answer settles a question, or with sketchOnly tries to by a search of its sketch.
func (s *solving) answer(ctx context.Context, q *model.Question, sketchOnly bool) error {
	goal, err := s.goals[q]()
	if err != nil {
		return err
	}
	sketch, err := s.sketches[q]()
	if err != nil {
		return err
	}
	query := symbolic.Query{Modality: q.Modality, Goal: goal, Sketch: sketch, SketchOnly: sketchOnly, Bound: s.Bound,
		Cleared: func(depth int) { s.board.clearTo(q, depth) },
		Progress: func(method string, count int, unit string) {
			s.board.progress(Progress{Question: q, Method: method, Count: count, Unit: unit})
		}}
	for _, fair := range q.Fair {
		query.Fair = append(query.Fair, fair.Moves...)
	}
	if q.Role.Informative() {
		query.Share = solver.Background
	}
	found, err := s.checker.Answer(ctx, query)
	if err != nil {
		return err
	}
	answer := model.Answer{Question: q, Verdict: model.Bounded, Depth: s.Bound, Method: found.Method}
	switch {
	case found.Witness != nil:
		return s.settleWitness(ctx, answer, found.Shortest, func(ctx context.Context) (*model.Path, error) { return s.follow(ctx, found) })
	case found.Proof != nil:
		answer.Verdict = q.Verdict(false)
		if s.Explain {
			answer.Proof = found.Proof.Describe()
		}
		if s.Certify {
			answer.Certificate = found.Proof.Certificate(fmt.Sprintf("%s %s", q.Name, answer.Verdict))
		}
	}
	s.board.settle(answer)
	return nil
}

// follow has the Machine take the steps of a run of the System.
func (s *solving) follow(ctx context.Context, found *symbolic.Finding) (*model.Path, error) {
	states, bridge := s.system.States(found.Witness), s.system.Source.Bridge
	if states == nil {
		return nil, errors.New("it is no run of the system")
	}
	start, err := bridge.Start(ctx, states[0])
	if err != nil {
		return nil, err
	}
	path := &model.Path{Start: start, Loop: found.Loop}
	for i, firing := range found.Witness.Firings {
		edge, err := bridge.Follow(ctx, path.StateAt(i), firing, states[i+1])
		if err != nil {
			return nil, fmt.Errorf("at move %d: %w", i+1, err)
		}
		path.Edges = append(path.Edges, edge)
	}
	return path, nil
}
