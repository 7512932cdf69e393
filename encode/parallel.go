package encode

import "bmc/system/term"

// atom is a slot having one value, or with anyValue the slot as a whole.
type atom struct {
	slot  int
	value uint64
}

const anyValue = ^uint64(0)

// chooseMany fills in a parallel step (Rintanen's ∃-step). Any moves may fire if none writes a slot that an
// earlier one writes, or looks at anything that an earlier one changes. Each then sees what it would see if
// they happened one by one in order, so the step is a run. A single move is such a step, so no run is lost.
func (u *Unrolling) chooseMany(step *Step) {
	terms := u.Terms
	// changed has whether an earlier move wrote a slot, or made an atom true or false. blurred has whether one
	// wrote a slot in a way that may have changed any of its atoms.
	changed, blurred := map[atom]*term.Term{}, map[atom]*term.Term{}
	note := func(chains map[atom]*term.Term, a atom, fires *term.Term) {
		earlier := chains[a]
		if chains[a] = fires; earlier != nil {
			chains[a] = terms.BoolVar()
			u.sink.Assert(terms.Implies(earlier, chains[a]), terms.Implies(fires, chains[a]))
		}
	}
	for i := range u.system.Moves {
		if !u.offer(step, i, u.guard(step, i)) {
			continue
		}
		move, fires := &u.system.Moves[i], step.Fires[i]
		for _, a := range u.watched(i) {
			for _, conflict := range [...]*term.Term{changed[a], blurred[atom{a.slot, anyValue}]} {
				if conflict != nil {
					u.sink.Assert(terms.Implies(fires, terms.Not(conflict)))
				}
			}
		}
		for _, update := range move.Updates {
			note(changed, atom{update.Slot, anyValue}, fires)
			if from, pinned := move.Needs.Pin(update.Slot); pinned && update.Value.IsConst() {
				note(changed, atom{update.Slot, from}, fires)
				note(changed, atom{update.Slot, update.Value.Value}, fires)
			} else {
				note(blurred, atom{update.Slot, anyValue}, fires)
			}
		}
	}
	step.Moved = terms.Or(step.Fires...)
}

// watched lists what must not have changed for a move to fire: the atoms that it reads and the slots that
// it writes.
func (u *Unrolling) watched(i int) []atom {
	if u.watches == nil {
		u.watches = make([][]atom, len(u.system.Moves))
	}
	if u.watches[i] != nil {
		return u.watches[i]
	}
	move := &u.system.Moves[i]
	roots := []*term.Term{move.Guard}
	for _, update := range move.Updates {
		u.watches[i], roots = append(u.watches[i], atom{update.Slot, anyValue}), append(roots, update.Value)
	}
	term.Walk(func(t *term.Term) bool {
		value := anyValue
		if t.Op == term.OpEq && t.Args[1].IsConst() {
			t, value = t.Args[0], t.Args[1].Value
		}
		slot, isSlot := u.system.SlotOf(t)
		if isSlot && move.Written(slot) == nil {
			u.watches[i] = append(u.watches[i], atom{slot, value})
		}
		return !isSlot
	}, roots...)
	return u.watches[i]
}
