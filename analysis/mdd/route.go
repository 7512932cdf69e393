package mdd

import "slices"

// growth is one addition to a row: an image that came to one value from the set below another. It is local if a
// relation with its top at the row's level made it.
type growth struct {
	from, to      int
	source, image Set
	rest          Relation
	local         bool
}

// Route lists the states of a run from a set to a state of Reach(from, within). It need not be a shortest one.
//
// Saturation keeps no layers, but it can be asked why a state is in its result: saturate the root again, which the
// cache makes cheap, and see which addition first brought the state. That came from a smaller set, or a lower level.
func (t *Steps) Route(from, within Set, to State) []State {
	if t.logs == nil {
		t.logs = map[[3]uint32][]growth{}
	}
	r := &retreat{Steps: t, state: slices.Clone(to), seen: map[string]int{}}
	r.note()
	r.undo(from, zero, within)
	slices.Reverse(r.states)
	return r.states
}

// retreat is a run that is being found from its end.
type retreat struct {
	*Steps
	state  State
	states []State
	seen   map[string]int
}

// note adds the current state to the run, or cuts the loop that it closes.
func (r *retreat) note() {
	r.space.Meter.Spend(1)
	if at, ok := r.seen[string(r.state)]; ok && at < len(r.states) && slices.Equal(r.states[at], r.state) {
		r.states = r.states[:at+1]
		return
	}
	r.space.passing.take(2*len(r.state) + 64)
	r.seen[string(r.state)], r.states = len(r.states), append(r.states, slices.Clone(r.state))
}

// undo takes the state, which is in what fire returns, back to one in the set that fire was given.
func (r *retreat) undo(set Set, relation Relation, within Set) {
	s := r.space
	if relation == Identity {
		relation = zero
	}
	if relation == zero && s.Contains(set, r.state) {
		return
	}
	level, log := s.Level(set), r.log(set, relation, within)
	for local := true; local; {
		g := log[slices.IndexFunc(log, func(g growth) bool { return g.to == int(r.state[level]) && s.Contains(g.image, r.state) })]
		r.undo(g.source, g.rest, s.Child(within, g.to))
		if r.state[level], local = uint8(g.from), g.local; local {
			r.note()
		}
	}
}

func (t *Steps) log(set Set, r Relation, within Set) []growth {
	key := [3]uint32{uint32(set), uint32(r), uint32(within)}
	log, known := t.logs[key]
	if !known {
		t.saturate(set, r, within, &log)
		t.space.passing.take(32*cap(log) + 64)
		t.logs[key] = log
	}
	return log
}
