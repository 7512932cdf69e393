package net

import (
	"math"
	"slices"
)

// Against returns refinements that some values of the Unknowns break, or none if it finds none.
func (e *Equation) Against(values []float64) (refinements []Refinement) {
	const mostWholes = 16
	fired := func(t int) bool { return values[len(e.Places)+t] > 0 }
	var empty, unstarted []Place
	for i, p := range e.Places {
		if values[i] == 0 {
			empty = append(empty, p)
		}
		if !e.mayStart(p) {
			unstarted = append(unstarted, p)
		}
	}
	if refinements = e.traps(empty, func(int) bool { return true }, false); refinements == nil {
		refinements = e.traps(empty, fired, true)
	}
	if refinements = append(refinements, e.siphons(unstarted, fired)...); refinements != nil {
		return refinements
	}
	for i, value := range values {
		if value != math.Floor(value) && value < math.MaxUint32 && len(refinements) < mostWholes {
			refinements = append(refinements, Whole{i, uint32(value)})
		}
	}
	return refinements
}

// largest returns the most places, of some, for which a function finds no fault with any of some transitions.
func (e *Equation) largest(places []Place, among func(int) bool, faults func(*set, Transition) []Place) *set {
	s := e.setOf(places)
	work, queued := s.around(), make([]bool, len(e.Transitions))
	for _, t := range work {
		queued[t] = true
	}
	for ; len(work) > 0; work = work[1:] {
		if queued[work[0]] = false; !among(work[0]) {
			continue
		}
		for _, end := range faults(s, e.Transitions[work[0]]) {
			if s.remove(end); end.Value == Any {
				for _, p := range e.placesOf(end.Slot) {
					s.remove(p)
				}
			}
			for _, t := range e.touching[end.Slot] {
				if !queued[t] {
					queued[t], work = true, append(work, t)
				}
			}
		}
	}
	return s
}

// smallSets grows sets from seeds that no earlier one holds. Wherever a transition is at fault, it adds the places
// that mend that. Small sets say more than the largest does.
func (e *Equation) smallSets(seeds [][]Place, among func(int) bool, faults func(*set, Transition) []Place, mend func(Transition) []Place) (sets [][]Place) {
	const mostWork, mostPlaces = 1 << 17, 1000
	covered, work := map[Place]bool{}, 0
	for _, seed := range seeds {
		if len(seed) == 0 || covered[seed[0]] || work > mostWork {
			continue
		}
		s, places := e.setOf(seed), slices.Clone(seed)
		for i := 0; i < len(places); i++ {
			covered[places[i]], work = true, work+len(e.touching[places[i].Slot])
			for _, t := range e.touching[places[i].Slot] {
				if among(t) && faults(s, e.Transitions[t]) != nil {
					for _, p := range mend(e.Transitions[t]) {
						if !s.has[p] {
							s.add(p)
							places = append(places, p)
						}
					}
				}
			}
		}
		sets = append(sets, places)
	}
	// Each set adds a row to the solver's tableau, and long rows slow it down far more than further rounds do.
	slices.SortStableFunc(sets, func(a, b []Place) int { return len(a) - len(b) })
	for i, room := 0, mostPlaces; i < len(sets); i++ {
		if room -= len(sets[i]) * len(sets[i]); room < 0 && i > 0 {
			return sets[:i]
		}
	}
	return sets
}

// mending returns the places of the set by which a transition is not at fault: those that serve for the whole of it,
// or else an end of each arc.
func (s *set) mending(whole func(*set, Transition) []Place, end func(Arc) uint64) func(Transition) []Place {
	return func(t Transition) (places []Place) {
		if places = whole(s, t); places != nil {
			return places
		}
		for _, flow := range t.Flows {
			for _, arc := range flow.Arcs {
				if p := (Place{flow.Slot, end(arc)}); s.has[p] {
					places = append(places, p)
				}
			}
		}
		return places
	}
}

// traps finds traps of empty places that none of some transitions empties, and that were marked at the start or, if
// those have fired, by one of them.
func (e *Equation) traps(empty []Place, among func(int) bool, fired bool) (traps []Refinement) {
	largest := e.largest(empty, among, (*set).leaks)
	var seeds [][]Place
	for _, p := range empty {
		if largest.has[p] && e.starts(p) {
			seeds = append(seeds, []Place{p})
		}
	}
	for t, transition := range e.Transitions {
		if fired && among(t) {
			seeds = append(seeds, largest.leaves(transition))
		}
	}
	mend := largest.mending((*set).leaves, func(a Arc) uint64 { return a.To })
	for _, places := range e.smallSets(seeds, among, (*set).leaks, mend) {
		traps = append(traps, Trap(places))
	}
	return traps
}

// siphons finds places that the fired transitions need, and that they cannot have been the first to mark.
func (e *Equation) siphons(unstarted []Place, fired func(int) bool) (siphons []Refinement) {
	largest := e.largest(unstarted, fired, (*set).enters)
	var seeds [][]Place
	for t, transition := range e.Transitions {
		for _, p := range transition.Needs {
			if fired(t) && largest.has[p] {
				seeds = append(seeds, []Place{p})
			}
		}
	}
	mend := largest.mending((*set).needs, func(a Arc) uint64 { return a.From })
	for _, places := range e.smallSets(seeds, fired, (*set).enters, mend) {
		siphons = append(siphons, Siphon(places))
	}
	return siphons
}
