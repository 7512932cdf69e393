package diagrams

import (
	"context"
	"slices"

	"bmc/analysis/mdd"
	"bmc/system/flat"
	"bmc/system/model"
)

// longestTrimmed is the longest run that is searched for needless moves, which takes the square of its length.
const longestTrimmed = 2000

// search is a breadth-first search within a set. Its layers give shortest runs, but can cost far more than saturation.
type search struct {
	*reachable
	layers       []mdd.Set
	seen, within mdd.Set
	// spent is the steps that have gone into it unasked.
	spent int64
}

func (r *reachable) newSearch(from, within mdd.Set) *search {
	return &search{reachable: r, layers: []mdd.Set{from}, seen: from, within: within}
}

// outward is the search from the initial states, which all goals share.
func (r *reachable) outward() *search {
	if r.search == nil {
		r.search = r.newSearch(r.initial, mdd.Full)
	}
	return r.search
}

// layer has the states whose shortest run has so many moves.
func (s *search) layer(depth int) mdd.Set {
	for len(s.layers) <= depth {
		next := s.Minus(s.forward.Next(s.layers[len(s.layers)-1], s.within), s.seen)
		s.seen, s.layers = s.Union(s.seen, next), append(s.layers, next)
	}
	return s.layers[depth]
}

// shortest lists the states of a shortest run to a state that has been seen, and is at least so deep.
func (s *search) shortest(to mdd.State, depth int) []mdd.State {
	for !s.Contains(s.layers[depth], to) {
		depth++
	}
	states := make([]mdd.State, depth+1)
	for states[depth] = to; depth > 0; depth-- {
		states[depth-1] = s.First(s.back().Next(s.Single(states[depth]), s.layers[depth-1]))
	}
	return states
}

// route lists the states of a run to one of some states, which must be within reach. It is a shortest one if the
// layers get there cheaply. Otherwise its start is, and saturation gives the rest.
func (s *search) route(to mdd.Set) (states []mdd.State, isShortest bool) {
	const cheap = 2 * firstEffort
	before := s.Meter.Steps()
	s.Meter.Within(cheap-s.spent, func() {
		for s.Intersect(s.seen, to) == mdd.Empty {
			s.layer(len(s.layers))
		}
	})
	s.spent += s.Meter.Steps() - before
	if s.Intersect(s.seen, to) != mdd.Empty {
		for depth, layer := range s.layers {
			if ends := s.Intersect(layer, to); ends != mdd.Empty {
				return s.shortest(s.First(ends), depth), true
			}
		}
	}
	from := s.layers[0]
	states = s.forward.Route(from, s.within, s.Nearest(to, s.First(from)))
	states = states[:1+slices.IndexFunc(states, func(state mdd.State) bool { return s.Contains(to, state) })]
	join := len(states) - 1
	for !s.Contains(s.seen, states[join]) {
		join--
	}
	return append(s.shortest(states[join], 0), states[join+1:]...), false
}

func (r *reachable) run(states []mdd.State) *flat.Run {
	return &flat.Run{Start: r.Values(states[0]), Firings: r.Firings(states)}
}

// runTo is a run from an initial state to one of some reachable states, without needless moves.
func (r *reachable) runTo(to mdd.Set) *flat.Run {
	states, isShortest := r.outward().route(to)
	run := r.run(states)
	if isShortest || len(states) > longestTrimmed {
		return run
	}
	walker := r.System.NewWalker()
	return walker.TrimWhile(context.Background(), run, func(kept []model.Firing) bool {
		r.Meter.Spend(1 + len(kept)/4)
		return r.Contains(to, r.State(walker.State))
	})
}

// last is the state in which a run ends.
func (r *reachable) last(run *flat.Run) model.Values {
	walker := r.System.NewWalker()
	walker.Load(run.Start)
	for _, firing := range run.Firings {
		walker.Fire(firing)
	}
	return walker.State
}
