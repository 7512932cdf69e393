package certify

import (
	"slices"

	"bmc/analysis/mdd"
	"bmc/system/model"
)

// Returning is the Proof for a Live question that each state of a Diagram's set has a way to the goal.
type Returning struct{ Diagram *Diagram }

func (r Returning) claims(q Question) ([]claim, error) {
	d, s := r.Diagram, r.Diagram.Space
	if q.Modality != model.Live || !d.exactly(q) {
		return nil, errBeside
	}
	return d.and("each state in the set has a way to the goal", func() error {
		if spread(s, s.Steps(s.Relations).Reversed(), s.Where(d.Set, q.Goal), d.Set) != d.Set {
			return wrongSince("a state has no way to the goal")
		}
		return nil
	}), nil
}

// exactly reports whether the Diagram is about a question whose encoding allows no more than the model does.
func (d *Diagram) exactly(q Question) bool {
	return d.about(q.System) && !d.Space.Coarse && !d.Space.Guesses(q.Goal)
}

// Draining is the Proof for an Inevitable question. Of the states in a Diagram's set that lack the goal, none stops,
// and the Drains take all away without ever taking one that is on a fair loop.
type Draining struct {
	Diagram *Diagram
	Drains  []Drain
}

// Drain is a part of the states that are left, from which no move leads to the others. A loop that enters it stays.
type Drain struct {
	Set mdd.Set
	// Fair is the place of an assumption none of whose moves stays inside, so that the states which offer one can go.
	// If that is weak, they all must. With Sink no move at all stays inside.
	Fair int
}

// Sink is the Fair of a Drain that has no loop.
const Sink = -1

func (p Draining) claims(q Question) ([]claim, error) {
	d, s := p.Diagram, p.Diagram.Space
	if q.Modality != model.Inevitable || !d.exactly(q) ||
		slices.ContainsFunc(p.Drains, func(drain Drain) bool { return drain.Fair < Sink || drain.Fair >= len(q.Fair) }) {
		return nil, errBeside
	}
	return d.and("in the set no run stops without the goal, and no fair loop avoids it", func() error {
		left, steps := s.Minus(d.Set, s.Where(d.Set, q.Goal)), s.Steps(s.Relations)
		if s.Stopped(left) != mdd.Empty {
			return wrongSince("a run stops without the goal")
		}
		for _, drain := range p.Drains {
			next, gone := steps.Next(drain.Set, left), drain.Set
			sound := next == mdd.Empty
			if drain.Fair != Sink {
				fair := q.Fair[drain.Fair]
				gone = s.Where(drain.Set, s.Offered(fair.Moves...))
				sound = s.Minus(next, drain.Set) == mdd.Empty && (!fair.Weak || gone == drain.Set) &&
					!slices.ContainsFunc(s.EventsOf(fair.Moves), func(event int) bool {
						return s.Image(drain.Set, s.Relations[event], left) != mdd.Empty
					})
			}
			if !sound {
				return wrongSince("it takes away a state that may be on a fair loop")
			}
			left = s.Minus(left, gone)
		}
		if left != mdd.Empty {
			return wrongSince("a fair loop may avoid the goal")
		}
		return nil
	}), nil
}
