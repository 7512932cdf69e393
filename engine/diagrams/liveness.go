package diagrams

import (
	"slices"

	"bmc/analysis/mdd"
	"bmc/certify"
	"bmc/engine"
	"bmc/system/flat"
	"bmc/system/model"
)

// without has the reachable states that lack a goal.
func (r *reachable) without(goal *engine.Goal) mdd.Set {
	return r.Minus(r.states, r.Where(r.states, goal.Formula))
}

// stops has the states in which a run stops without a goal.
func (r *reachable) stops(goal *engine.Goal) mdd.Set {
	stopped := r.Stopped(r.states)
	return r.Minus(stopped, r.Where(stopped, goal.Formula))
}

// stuck has the reachable states that have no way to a goal.
func (r *reachable) stuck(goal *engine.Goal) mdd.Set {
	return r.Minus(r.states, r.back().Reach(r.Where(r.states, goal.Formula), r.states))
}

// stranded is the witness for a run that ends among stuck states, which no move leaves.
func (r *reachable) stranded(run *flat.Run, stuck mdd.Set) engine.Finding {
	onward := r.System.From(r.last(run))
	proof := &certify.Diagram{System: onward, Space: r.Space, Set: stuck}
	return engine.Finding{Witness: certify.Witness{Run: run, Stuck: &certify.Stuck{System: onward, Proof: proof}}}
}

// relief has the states of a set in which a loop within it can meet an assumption: by taking one of its moves or, if
// it is weak, by offering none.
func (r *reachable) relief(set mdd.Set, f model.Fairness) (states mdd.Set) {
	if f.Weak {
		states = r.Minus(set, r.Where(set, r.Offered(f.Moves...)))
	}
	for _, event := range r.EventsOf(f.Moves) {
		states = r.Union(states, r.Image(set, r.Reverse(r.Relations[event]), set))
	}
	return states
}

// drain takes states that are on no fair loop within a set out of it, as Emerson and Lei do: those with no next state,
// and those that offer a fair move and have no way to take it, or under weak fairness to be rid of it. In what is
// left, each component that no move leaves is a fair loop.
func (r *reachable) drain(set mdd.Set, fair []model.Fairness) (_ mdd.Set, drains []certify.Drain) {
	for before := mdd.Empty; set != before && set != mdd.Empty; {
		before = set
		for i, f := range fair {
			unfair := r.Minus(set, r.back().Reach(r.relief(set, f), set))
			if gone := r.Where(unfair, r.Offered(f.Moves...)); gone != mdd.Empty {
				set, drains = r.Minus(set, gone), append(drains, certify.Drain{Set: unfair, Fair: i})
			}
		}
		for going := r.back().Next(set, set); going != set; going = r.back().Next(set, set) {
			set, drains = going, append(drains, certify.Drain{Set: r.Minus(set, going), Fair: certify.Sink})
		}
	}
	return set, drains
}

// entered takes the states that no loop within a set leads to out of it.
func (r *reachable) entered(set mdd.Set) mdd.Set {
	for next := r.forward.Next(set, set); next != set; next = r.forward.Next(set, set) {
		set = next
	}
	return set
}

// lasso is a run to a fair loop among some drained states, and once round it.
func (r *reachable) lasso(loops mdd.Set, fair []model.Fairness) engine.Finding {
	for {
		loops = r.entered(loops)
		stem, _ := r.outward().route(loops)
		entry := stem[len(stem)-1]
		onward := r.forward.Reach(r.Single(entry), loops)
		component := r.back().Reach(r.Single(entry), onward)
		switch core, _ := r.drain(component, fair); core {
		case component:
			run, loop := r.run(stem), r.tour(entry, component, fair)
			run.Firings = append(run.Firings, loop...)
			return engine.Finding{Witness: certify.Witness{Run: run, Loop: len(loop)}}
		case mdd.Empty:
			loops = r.Minus(onward, component)
		default:
			loops = core
		}
	}
}

// tour goes from a state of a fair component back to it, and on the way does what fairness asks.
func (r *reachable) tour(entry mdd.State, component mdd.Set, fair []model.Fairness) (firings []model.Firing) {
	states := []mdd.State{entry}
	here := func() mdd.State { return states[len(states)-1] }
	goTo := func(to mdd.Set) {
		route, _ := r.newSearch(r.Single(here()), component).route(to)
		states, firings = append(states, route[1:]...), append(firings, r.Firings(route)...)
	}
	offering := make([]mdd.Set, len(fair))
	for i, f := range fair {
		offering[i] = r.Where(component, r.Offered(f.Moves...))
	}
	owed := func(i int) bool {
		offers := func(state mdd.State) bool { return r.Contains(offering[i], state) }
		return slices.ContainsFunc(states, offers) &&
			!(fair[i].Weak && slices.ContainsFunc(states, func(state mdd.State) bool { return !offers(state) })) &&
			!slices.ContainsFunc(firings, func(f model.Firing) bool { return slices.Contains(fair[i].Moves, f.Move) })
	}
	for before := -1; before != len(firings); {
		before = len(firings)
		for i, f := range fair {
			if !owed(i) {
				continue
			}
			goTo(r.relief(component, f))
			for _, event := range r.EventsOf(f.Moves) {
				if next := r.Image(r.Single(here()), r.Relations[event], component); next != mdd.Empty && owed(i) {
					firings = append(firings, r.Firing(event, here(), r.First(next)))
					states = append(states, r.First(next))
				}
			}
		}
		if len(firings) == 0 {
			goTo(r.back().Next(r.Single(entry), component))
			states, firings = append(states, entry), append(firings, r.Firings([]mdd.State{here(), entry})...)
		}
		goTo(r.Single(entry))
	}
	return firings
}
