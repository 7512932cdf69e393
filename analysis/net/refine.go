package net

import "slices"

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

// needs returns a place of the set that a transition needs, or nil.
func (s *set) needs(t Transition) []Place {
	if i := slices.IndexFunc(t.Needs, func(p Place) bool { return s.has[p] }); i >= 0 {
		return t.Needs[i : i+1]
	}
	return nil
}

// leaves returns places of the set of which a transition surely leaves one marked, or nil.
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
