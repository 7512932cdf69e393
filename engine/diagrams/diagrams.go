// Package diagrams answers questions from the set of all reachable states, which it builds as a decision diagram by
// saturation (Ciardo, Marmorstein and Siminiceanu).
//
// A goal is reachable if it meets the set. Live and Inevitable are fixpoints within it, and counts are sums over its
// nodes. It does well where each move touches a few slots and some order keeps those together, however many states
// there are. It has nothing to say until the set is whole.
package diagrams

import (
	"context"
	"errors"

	"bmc/analysis/mdd"
	"bmc/certify"
	"bmc/engine"
	"bmc/system/model"
)

// firstEffort is the steps that a piece of work gets before the others have had theirs: some tens of milliseconds.
const firstEffort = 1 << 16

// Run answers what it can of a problem, in no more memory than that allows.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	meter := &mdd.Meter{Memory: int64(p.Memory), Poll: sink.Yield}
	r, err := explore(p.System, meter, p.Seed)
	if err != nil {
		return err
	}
	return (&inquiry{reachable: r, ctx: ctx, problem: p, sink: sink}).work()
}

// inquiry is the work on one problem once its reachable states are known.
type inquiry struct {
	*reachable
	ctx     context.Context
	problem *engine.Problem
	sink    engine.Sink

	proof *certify.Diagram
	// unreachable has the goals that the set does not meet, until they are handed in together.
	unreachable []*engine.Goal
	// setback is why some piece of work was given up.
	setback error
}

// task is a piece of work, which is begun again with more steps if it runs out. It returns what to hand in, or nil.
type task func() (deliver func() error)

func (s *inquiry) work() error {
	s.proof = &certify.Diagram{System: s.System, Space: s.Space, Set: s.states}
	var tasks []task
	for _, goal := range s.problem.Goals {
		tasks = append(tasks, func() func() error { return s.decide(goal) })
	}
	if s.problem.Count {
		tasks = append(tasks, s.count)
	}
	if err := s.share(tasks, mdd.Unlimited); err != nil {
		return err
	}
	if !s.problem.Count {
		if err := s.share([]task{s.count}, 4*firstEffort); err != nil {
			return err
		}
	}
	if err := s.share([]task{s.shorten}, mdd.Unlimited); err != nil {
		return err
	}
	return s.setback
}

// share gives tasks more and more steps in turn, so that a hard one does not hold up the rest. The caches keep most
// of what an attempt has done.
func (s *inquiry) share(tasks []task, most int64) error {
	for effort := int64(firstEffort); len(tasks) > 0 && effort <= most; effort *= 4 {
		var later []task
		for _, t := range tasks {
			err := s.attempt(t, effort)
			if errors.Is(err, mdd.ErrMemory) {
				err = s.attempt(t, effort) // with all the memory to itself
			}
			switch {
			case errors.Is(err, mdd.ErrEffort):
				later = append(later, t)
			case engine.GaveUp(err):
				s.setback = err
			case err != nil:
				return err
			}
		}
		if len(s.unreachable) > 0 {
			s.sink.Found(engine.Finding{Proof: s.proof}, s.unreachable...)
		}
		tasks, s.unreachable = later, nil
	}
	return nil
}

// attempt does a task, and frees the memory if that ran out.
func (s *inquiry) attempt(t task, effort int64) error {
	var deliver func() error
	err := s.Meter.Try(effort, func() { deliver = t() })
	if err == nil && deliver != nil {
		err = deliver()
	}
	if errors.Is(err, mdd.ErrMemory) {
		s.collect()
		s.proof = &certify.Diagram{System: s.System, Space: s.Space, Set: s.states}
	}
	return err
}

func (s *inquiry) found(goal *engine.Goal, finding engine.Finding) func() error {
	if finding.Proof == nil && !s.improves(goal, len(finding.Run.Firings)) {
		return nil
	}
	return func() error {
		s.sink.Found(finding, goal)
		return nil
	}
}

// improves reports whether a witness of some length is wanted.
func (s *inquiry) improves(goal *engine.Goal, moves int) bool {
	best, bound := s.sink.Standing(goal).Best, s.problem.Bound
	return (best < 0 || moves < best) && (bound == model.Unbounded || moves <= bound)
}

// wanted reports whether a goal is open, and its encoding exact enough to say anything.
func (s *inquiry) wanted(goal *engine.Goal) bool {
	return s.sink.Standing(goal).Open && (goal.Modality.Safety() || !s.Coarse && !s.Guesses(goal.Formula))
}

// decide finds a proof for a goal, or the first witness that comes to hand.
func (s *inquiry) decide(goal *engine.Goal) func() error {
	if !s.wanted(goal) || s.sink.Standing(goal).Best >= 0 {
		return nil
	}
	if goal.Modality.Safety() {
		ends := s.Some(s.states, goal.Formula)
		if ends == mdd.Empty {
			s.unreachable = append(s.unreachable, goal)
			return nil
		}
		return s.found(goal, engine.Run(s.runTo(ends)))
	}
	if stops := s.stops(goal); stops != mdd.Empty {
		return s.found(goal, engine.Run(s.runTo(stops)))
	}
	if goal.Modality == model.Live {
		stuck := s.stuck(goal)
		if stuck == mdd.Empty {
			return s.found(goal, engine.Finding{Proof: certify.Returning{Diagram: s.proof}})
		}
		return s.found(goal, s.stranded(s.runTo(stuck), stuck))
	}
	loops, drains := s.drain(s.without(goal), goal.Fair)
	if loops == mdd.Empty {
		return s.found(goal, engine.Finding{Proof: certify.Draining{Diagram: s.proof, Drains: drains}})
	}
	return s.found(goal, s.lasso(loops, goal.Fair))
}
