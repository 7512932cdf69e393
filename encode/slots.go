package encode

import (
	"bmc/system/term"
)

// write is a value that a slot gets if a move fires.
type write struct {
	move  int
	fires *term.Term
	value *term.Term // a term of the System, about the state before the step
}

// variable translates a slot, an array or an input whose sort is not one-hot.
func (f *frame) variable(t *term.Term) *term.Term {
	slot, isSlot := f.system.SlotOf(t)
	array, isArray := f.system.ArrayOf(t)
	switch {
	case !isSlot && !isArray:
		return f.input(t)
	case f != f.state:
		return f.state.rewriter.Rewrite(t)
	case isArray && f.arrival == nil:
		return f.firstArray(t)
	case isArray:
		return f.next(t, f.arrayWrites(array))
	}
	if f.options.Native {
		if owner, index, isCell := f.system.Cell(slot); isCell {
			return f.selected(owner, f.Terms.Const(owner.Sort.Index, index))
		}
	}
	if f.arrival != nil {
		return f.next(t, f.writes(slot))
	}
	values := f.firstValues(slot)
	if len(values) == 1 {
		return f.Terms.Const(t.Sort, values[0])
	}
	variable := f.Terms.Var(t.Sort, t.Size())
	if values != nil {
		allowed := make([]*term.Term, len(values))
		for i, value := range values {
			allowed[i] = f.Terms.Is(variable, value)
		}
		f.sink.Assert(f.Terms.Or(allowed...))
	}
	return variable
}

// input translates a variable that is no part of the state.
func (f *frame) input(t *term.Term) *term.Term {
	isGuess := f.system.Source.IsGuess
	if isGuess == nil || !isGuess(t) {
		return f.Terms.Var(t.Sort, t.Size())
	}
	if f.options.Sure {
		return f.Terms.False
	}
	f.Guesses = append(f.Guesses, f.Terms.BoolVar())
	return f.Guesses[len(f.Guesses)-1]
}

// firstValues lists the values that a slot can have at time 0, or returns nil for all.
func (f *frame) firstValues(slot int) []uint64 {
	if value, pinned := f.system.Pinned[slot]; pinned && !f.options.Anywhere {
		return []uint64{value}
	}
	if f.options.Ranges == nil {
		return nil
	}
	return f.options.Ranges[slot]
}

func (f *frame) writes(slot int) []write {
	var writes []write
	for _, move := range f.system.Writers[slot] {
		if fires := f.arrival.Fires[move]; !fires.IsFalse() {
			writes = append(writes, write{move, fires, f.system.Moves[move].Written(slot)})
		}
	}
	return writes
}

func (f *frame) arrayWrites(array int) []write {
	var writes []write
	for move, fires := range f.arrival.Fires {
		for _, update := range f.system.Source.Moves[move].Updates {
			if update.Slot == array && !fires.IsFalse() {
				writes = append(writes, write{move, fires, update.Value})
			}
		}
	}
	return writes
}

// next is a variable after the step that leads to this frame. The tuned styles explain it: it changes only
// if a move that writes it fires. That takes one constraint a write, and not one for each move and slot.
func (f *frame) next(t *term.Term, writes []write) *term.Term {
	terms, before := f.Terms, f.arrival.from
	value := before.formula(t)
	if len(writes) == 0 {
		return value
	}
	if f.options.Style >= Textbook || t.Sort.Kind == term.KindArray || t.Sort == term.Bool {
		for _, w := range writes {
			value = terms.Ite(w.fires, before.formula(w.value), value)
		}
		if f.options.Style != Textbook {
			return value
		}
		writes = nil
	}
	variable := terms.Var(value.Sort, t.Size())
	reasons := []*term.Term{terms.Same(variable, value)}
	for _, w := range writes {
		f.sink.Assert(terms.Implies(w.fires, terms.Eq(variable, before.formula(w.value))))
		reasons = append(reasons, w.fires)
	}
	f.sink.Assert(terms.Or(reasons...))
	return variable
}

// variableChoice translates a slot or an input of a one-hot sort.
func (f *frame) variableChoice(t *term.Term) choice {
	slot, isSlot := f.system.SlotOf(t)
	switch {
	case !isSlot:
		return f.anyChoice(t, nil)
	case f != f.state:
		return f.state.choice(t)
	case f.arrival == nil:
		return f.anyChoice(t, f.firstValues(slot))
	}
	return f.nextChoice(slot)
}

// anyChoice is a free choice among some values of a variable, or among all if none are listed.
func (f *frame) anyChoice(t *term.Term, values []uint64) choice {
	if values == nil {
		for value := range t.Size() {
			values = append(values, uint64(value))
		}
	}
	switch len(values) {
	case 1:
		return choice{{values[0], f.Terms.True}}
	case 2:
		second := f.Terms.BoolVar()
		return choice{{values[0], f.Terms.Not(second)}, {values[1], second}}
	}
	c, conditions := make(choice, len(values)), make([]*term.Term, len(values))
	for i, value := range values {
		conditions[i] = f.Terms.BoolVar()
		c[i] = option{value, conditions[i]}
	}
	f.sink.Assert(f.Terms.Or(conditions...))
	f.atMostOne(conditions)
	return c
}

// nextChoice explains each value of a slot: it has it if a move wrote it, or if it had it and no move that
// could fire from it wrote the slot. Values that no run can have reached yet vanish from the formula.
func (f *frame) nextChoice(slot int) choice {
	terms, before := f.Terms, f.arrival.from
	old, writes := before.choice(f.system.Slots[slot].Var), f.writes(slot)
	if len(writes) == 0 {
		return old
	}
	ways, leaving := map[uint64][]*term.Term{}, map[uint64][]*term.Term{}
	var leavingAny []*term.Term
	for _, w := range writes {
		for _, o := range before.choice(w.value) {
			ways[o.value] = append(ways[o.value], terms.And(w.fires, o.when))
		}
		if from, pinned := f.system.Moves[w.move].Needs.Pin(slot); pinned {
			leaving[from] = append(leaving[from], w.fires)
		} else {
			leavingAny = append(leavingAny, w.fires)
		}
	}
	overwritten := terms.Or(leavingAny...)
	for _, o := range old {
		ways[o.value] = append(ways[o.value], terms.And(o.when, terms.Not(overwritten), terms.Not(terms.Or(leaving[o.value]...))))
	}
	return f.gather(ways)
}
