package mdd

import (
	"slices"

	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Firings gives firings that lead through some states, each of which is a step from the last.
func (s *Space) Firings(states []State) []model.Firing {
	// Each event is filed under one thing that it needs, so that a long run among many moves costs no more than its length.
	needing, always := map[flat.Literal][]int{}, []int{}
	for i, event := range s.Events {
		needs := s.System.Moves[event.Move].Needs
		if at := slices.IndexFunc(needs, func(l flat.Literal) bool { return l.Equal }); at >= 0 {
			needing[needs[at]] = append(needing[needs[at]], i)
		} else {
			always = append(always, i)
		}
	}
	var firings []model.Firing
	for i, to := range states[1:] {
		from, events := states[i], slices.Clone(always)
		for slot, value := range s.Values(from) {
			events = append(events, needing[flat.Literal{Slot: slot, Value: value, Equal: true}]...)
		}
		s.Meter.Spend(1 + len(to)/4)
		changed := s.Height()
		for changed > 0 && from[changed] == to[changed] {
			changed--
		}
		at := slices.IndexFunc(events, func(event int) bool {
			return s.Top(s.Relations[event]) >= changed && s.relates(s.Relations[event], from, to)
		})
		firings = append(firings, s.Firing(events[at], from, to))
	}
	return firings
}

// relates reports whether a relation has a pair of states that agree above its top.
func (s *Space) relates(r Relation, from, to State) bool {
	for level := s.Top(r); level > 0 && r != zero; level-- {
		if s.Top(r) == level {
			r = s.relations.child(s.relations.child(r, int(from[level])), int(to[level]))
		} else if from[level] != to[level] {
			return false
		}
	}
	return r != zero
}

// Firing finds the inputs with which an event leads from one state to another, as it must be able to.
func (s *Space) Firing(event int, from, to State) model.Firing {
	return s.firing(&s.Events[event], s.Values(from), s.Values(to))
}

func (r *Rules) firing(event *Event, from, to model.Values) model.Firing {
	firing := model.Firing{Move: event.Move}
	inputs := r.System.Moves[event.Move].Inputs
	if len(inputs) == 0 {
		return firing
	}
	rest := term.NewRewriter(r.terms, func(t *term.Term) *term.Term {
		role, isSlot := r.roles[t]
		switch {
		case !isSlot:
			return nil
		case role.after:
			return r.terms.Const(t.Sort, to[role.slot])
		}
		return r.terms.Const(t.Sort, from[role.slot])
	}).Rewrite(event.open)
	for _, input := range inputs {
		input = r.importer.Rewrite(input)
		value, isBound := event.bound[input]
		for ; !isBound; value++ {
			if narrower := r.assign(input, value).Rewrite(rest); r.exists(narrower).IsTrue() {
				rest = narrower
				break
			}
		}
		firing.Inputs = append(firing.Inputs, value)
	}
	return firing
}
