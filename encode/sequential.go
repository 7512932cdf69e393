package encode

import "bmc/system/term"

// chooseByNumber fills in a textbook step.
func (u *Unrolling) chooseByNumber(step *Step) {
	count := len(step.Fires)
	number := u.Terms.Var(term.Bits(term.WidthFor(uint64(count+1))), count+1)
	happens := make([]*term.Term, count)
	for move := range count {
		step.Fires[move] = u.Terms.Is(number, uint64(move))
		happens[move] = u.Terms.And(step.Fires[move], u.guard(step, move))
	}
	step.Moved = u.Terms.Or(happens...)
}

// chooseOne fills in a sequential step.
func (u *Unrolling) chooseOne(step *Step) {
	ordered := make([]*term.Term, len(step.Fires))
	for place := range ordered {
		move := u.inOrder(place)
		condition := u.turnHasCome(move)
		if !condition.IsFalse() {
			condition = u.Terms.And(condition, u.guard(step, move))
		}
		u.offer(step, move, condition)
		ordered[place] = step.Fires[move]
	}
	step.Moved, step.later = u.Terms.Or(ordered...), make([]*term.Term, len(ordered))
	for place, later := range u.atMostOne(ordered) {
		step.later[u.inOrder(place)] = later
	}
	u.noteInvolved(step)
	if u.options.Ordered && len(u.Steps) > 0 {
		u.forbidFallingOrder(u.Steps[len(u.Steps)-1], step)
	}
}

func (u *Unrolling) inOrder(place int) int {
	if u.options.Breaking == nil {
		return place
	}
	return u.options.Breaking.Order[place]
}

// turnHasCome is true where the members that must be involved before a move fires have been.
func (u *Unrolling) turnHasCome(move int) *term.Term {
	if u.options.Breaking == nil {
		return u.Terms.True
	}
	var conditions []*term.Term
	for _, member := range u.options.Breaking.After[move] {
		if u.involved[member] == nil {
			return u.Terms.False
		}
		conditions = append(conditions, u.involved[member])
	}
	return u.Terms.And(conditions...)
}

func (u *Unrolling) noteInvolved(step *Step) {
	if u.options.Breaking == nil {
		return
	}
	var members []int
	ways := map[int][]*term.Term{}
	for move, fires := range step.Fires {
		for _, member := range u.options.Breaking.Involves[move] {
			if fires.IsFalse() {
				break
			}
			if ways[member] == nil {
				members = append(members, member)
			}
			ways[member] = append(ways[member], fires)
		}
	}
	for _, member := range members {
		if earlier := u.involved[member]; earlier != nil {
			ways[member] = append(ways[member], earlier)
		}
		// Only "involved implies that a move did it" matters, and half a definition is half the clauses.
		u.involved[member] = u.Terms.BoolVar()
		u.sink.Assert(u.Terms.Or(append(ways[member], u.Terms.Not(u.involved[member]))...))
	}
}

// forbidFallingOrder lets a move follow a later one in the order only if one of the two writes a slot that
// the other touches. Otherwise they can change places, which gives a run of the same length to the same
// state, and one that is less when runs are compared move by move. So the least witness is never lost.
func (u *Unrolling) forbidFallingOrder(first, second *Step) {
	writers, readers := make([][]*term.Term, len(u.system.Slots)), make([][]*term.Term, len(u.system.Slots))
	for move, fires := range first.Fires {
		if fires.IsFalse() {
			continue
		}
		for _, update := range u.system.Moves[move].Updates {
			writers[update.Slot] = append(writers[update.Slot], fires)
		}
		for _, slot := range u.system.Moves[move].Reads {
			readers[slot] = append(readers[slot], fires)
		}
	}
	written, read := u.someOf(writers), u.someOf(readers)
	for move, fires := range second.Fires {
		if fires.IsFalse() || first.later[move].IsFalse() {
			continue
		}
		excuses := []*term.Term{u.Terms.Not(fires), u.Terms.Not(first.later[move])}
		for _, update := range u.system.Moves[move].Updates {
			excuses = append(excuses, written(update.Slot), read(update.Slot))
		}
		for _, slot := range u.system.Moves[move].Reads {
			excuses = append(excuses, written(slot))
		}
		u.sink.Assert(u.Terms.Or(excuses...))
	}
}

// someOf returns a function that gives the disjunction of each list, built once.
func (u *Unrolling) someOf(lists [][]*term.Term) func(int) *term.Term {
	built := make([]*term.Term, len(lists))
	return func(i int) *term.Term {
		if built[i] == nil {
			built[i] = u.Terms.Or(lists[i]...)
		}
		return built[i]
	}
}
