package net

import (
	"math"
	"slices"
)

// Refinement is something that is true of every run, and that the state equation alone does not say. Any value of
// each kind is true, so none has to be trusted.
type Refinement interface{ write(*Equation) }

// Trap is some places. Once one is marked, one stays marked until a transition fires that may take the last token
// (Esparza and Melzer; Blondin, Finkel, Haase and Haddad for transitions that do not fire).
type Trap []Place

// Siphon is some places. If none is marked at the start, a transition that needs one fires only after one that marks
// one and needs none. It rules out a cycle that feeds itself, and a test of a value that nothing has written.
type Siphon []Place

// Whole says that one of the Unknowns is no more than Below, or at least 1 more.
type Whole struct {
	Unknown int
	Below   uint32
}

// Refine writes some refinements.
func (e *Equation) Refine(refinements ...Refinement) {
	for _, r := range refinements {
		r.write(e)
	}
}

func (w Whole) write(e *Equation) {
	e.state("(or (<= %[1]s %[2]d) (>= %[1]s %[3]d))", e.Unknowns[w.Unknown], w.Below, uint64(w.Below)+1)
}

// set is some places that can be marked.
type set struct {
	*Equation
	has   map[Place]bool
	slots map[int]int
}

func (e *Equation) setOf(places []Place) *set {
	s := &set{e, map[Place]bool{}, map[int]int{}}
	for _, p := range places {
		s.add(p)
	}
	return s
}

func (s *set) add(p Place) {
	if !s.lacks(p) && !s.has[p] {
		s.has[p] = true
		s.slots[p.Slot]++
	}
}

func (s *set) remove(p Place) {
	if s.has[p] {
		delete(s.has, p)
		s.slots[p.Slot]--
	}
}

// may reports whether the end of an arc may be in the set.
func (s *set) may(slot int, end uint64) bool {
	return s.has[Place{slot, end}] || end == Any && s.slots[slot] > 0
}

// around lists the transitions that touch the set's slots.
func (s *set) around() (transitions []int) {
	for slot := range s.slots {
		transitions = append(transitions, s.touching[slot]...)
	}
	slices.Sort(transitions)
	return slices.Compact(transitions)
}

// needs returns places of the set that a transition needs, and leaves some of which it surely leaves one marked.
func (s *set) needs(t Transition) []Place {
	if i := slices.IndexFunc(t.Needs, func(p Place) bool { return s.has[p] }); i >= 0 {
		return t.Needs[i : i+1]
	}
	return nil
}

func (s *set) leaves(t Transition) (places []Place) {
	for _, flow := range t.Flows {
		if !slices.ContainsFunc(flow.Arcs, func(a Arc) bool { return !s.has[Place{flow.Slot, a.To}] }) {
			for _, arc := range flow.Arcs {
				places = append(places, Place{flow.Slot, arc.To})
			}
			return places
		}
	}
	for _, p := range t.Needs {
		if s.has[p] && !t.changes(p.Slot) {
			return []Place{p}
		}
	}
	return nil
}

// leaks lists the ends of arcs by which a transition may take the set's last token.
func (s *set) leaks(t Transition) (ends []Place) {
	for _, flow := range t.Flows {
		for _, arc := range flow.Arcs {
			if s.may(flow.Slot, arc.From) && !s.has[Place{flow.Slot, arc.To}] {
				ends = append(ends, Place{flow.Slot, arc.From})
			}
		}
	}
	if ends != nil && s.leaves(t) != nil {
		return nil
	}
	return ends
}

// enters lists the ends of arcs by which a transition may give the set its first token.
func (s *set) enters(t Transition) (ends []Place) {
	if s.needs(t) != nil {
		return nil
	}
	for _, flow := range t.Flows {
		for _, arc := range flow.Arcs {
			if s.may(flow.Slot, arc.To) && !s.has[Place{flow.Slot, arc.From}] {
				ends = append(ends, Place{flow.Slot, arc.To})
			}
		}
	}
	return ends
}

// firings is how often the transitions have fired for which a function lists places.
func (s *set) firings(which func(Transition) []Place) string {
	var counts []string
	for _, t := range s.around() {
		if which(s.Transitions[t]) != nil {
			counts = append(counts, s.Unknowns[len(s.Places)+t])
		}
	}
	return sum(counts...)
}

func (trap Trap) write(e *Equation) {
	s, entered := e.setOf(trap), "1"
	if !slices.ContainsFunc(trap, e.starts) {
		entered = s.firings(s.leaves)
	}
	var tokens []string
	for _, p := range trap {
		if s.has[p] {
			tokens = append(tokens, e.Unknowns[e.index[p]])
		}
	}
	e.state("(or (<= %s 0) (>= %s 1) (>= %s 1))", entered, s.firings(s.leaks), sum(tokens...))
}

func (siphon Siphon) write(e *Equation) {
	if s := e.setOf(siphon); !slices.ContainsFunc(siphon, e.mayStart) {
		e.state("(or (<= %s 0) (>= %s 1))", s.firings(s.needs), s.firings(s.enters))
	}
}

// Tested has a Siphon for each place that a transition needs and leaves alone. The equation itself is blind to those.
func (e *Equation) Tested() (siphons []Refinement) {
	seen := map[Place]bool{}
	for _, t := range e.Transitions {
		for _, p := range t.Needs {
			if len(t.Flows) > 0 && !t.changes(p.Slot) && !e.mayStart(p) && !seen[p] {
				seen[p], siphons = true, append(siphons, Siphon{p})
			}
		}
	}
	return siphons
}

// AlwaysMarked reports whether a trap is marked at the start and no transition can empty it.
func (e *Equation) AlwaysMarked(trap Trap) bool {
	s := e.setOf(trap)
	return slices.ContainsFunc(trap, e.starts) && s.firings(s.leaks) == "0"
}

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
	// An arc that stays within the largest trap is mended by its own end.
	mend := func(t Transition) []Place {
		places := largest.leaves(t)
		for i := 0; largest.leaves(t) == nil && i < len(t.Flows); i++ {
			for _, arc := range t.Flows[i].Arcs {
				if to := (Place{t.Flows[i].Slot, arc.To}); largest.has[to] {
					places = append(places, to)
				}
			}
		}
		return places
	}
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
	mend := func(t Transition) []Place {
		places := largest.needs(t)
		for i := 0; largest.needs(t) == nil && i < len(t.Flows); i++ {
			for _, arc := range t.Flows[i].Arcs {
				if from := (Place{t.Flows[i].Slot, arc.From}); largest.has[from] {
					places = append(places, from)
				}
			}
		}
		return places
	}
	for _, places := range e.smallSets(seeds, fired, (*set).enters, mend) {
		siphons = append(siphons, Siphon(places))
	}
	return siphons
}
