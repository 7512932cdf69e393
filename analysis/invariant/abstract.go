package invariant

import (
	"slices"

	"bmc/system/flat"
	"bmc/system/term"
)

// set is some values in order, or nil for any value. Sets are shared and never changed in place.
type set = []uint64

// largestSet is the most values that are told apart in one slot.
const largestSet = 4096

var onlyFalse, onlyTrue = set{0}, set{1}

// abstraction works out which values terms may have, given those that each slot may have. It errs only by
// allowing too much.
type abstraction struct {
	system *flat.System
	// valuesOf gives a slot's values. After its answers change, forget must be called.
	valuesOf func(slot int) set
	known    []remembered // by term ID
	epoch    int
	// work counts what has been computed, so that callers can give up.
	work int
}

type remembered struct {
	values set
	epoch  int
}

func (a *abstraction) forget() { a.epoch++ }

// assume takes the slots' values from ranges, less what a move's guard rules out, and reports whether the
// move may then fire.
func (a *abstraction) assume(move *flat.Move, ranges func(int) set) bool {
	a.forget()
	a.valuesOf = func(slot int) set { return admitted(ranges(slot), move.Needs.On(slot)) }
	for _, l := range move.Needs {
		if values := a.valuesOf(l.Slot); values != nil && len(values) == 0 {
			return false
		}
	}
	return !slices.Equal(a.may(move.Guard), onlyFalse)
}

// admitted returns those of a slot's values that some literals about it allow.
func admitted(values set, literals flat.Cube) set {
	if len(literals) == 0 {
		return values
	}
	if pin, pinned := literals.Pin(literals[0].Slot); pinned && values == nil {
		return set{pin}
	}
	return slices.DeleteFunc(slices.Clone(values), func(value uint64) bool { return !literals.Admits(literals[0].Slot, value) })
}

func (a *abstraction) may(t *term.Term) set {
	if missing := t.ID + 1 - len(a.known); missing > 0 {
		a.known = append(a.known, make([]remembered, missing)...)
	}
	if a.known[t.ID].epoch != a.epoch+1 {
		a.work++
		a.known[t.ID] = remembered{a.compute(t), a.epoch + 1}
	}
	return a.known[t.ID].values
}

func (a *abstraction) compute(t *term.Term) set {
	switch t.Op {
	case term.OpConst:
		return set{t.Value}
	case term.OpVar:
		if slot, isSlot := a.system.SlotOf(t); isSlot {
			return a.valuesOf(slot)
		}
		return nil
	case term.OpNot:
		if operand := a.may(t.Args[0]); len(operand) == 1 {
			return truth(operand[0] == 0)
		}
		return nil
	case term.OpAnd, term.OpOr:
		return a.junction(t)
	case term.OpEq:
		return equality(a.may(t.Args[0]), a.may(t.Args[1]))
	case term.OpIte, term.OpCase:
		return a.branches(t)
	}
	return a.arithmetic(t)
}

func truth(value bool) set {
	if value {
		return onlyTrue
	}
	return onlyFalse
}

func (a *abstraction) junction(t *term.Term) set {
	decisive, result := truth(t.Op == term.OpOr), truth(t.Op == term.OpAnd)
	for _, arg := range t.Args {
		if operand := a.may(arg); len(operand) != 1 {
			result = nil
		} else if operand[0] == decisive[0] {
			return decisive
		}
	}
	return result
}

func equality(left, right set) set {
	switch {
	case left == nil || right == nil:
		return nil
	case !slices.ContainsFunc(right, func(value uint64) bool { return contains(left, value) }):
		return onlyFalse
	case len(left) == 1 && len(right) == 1:
		return onlyTrue
	}
	return nil
}

func contains(values set, value uint64) bool {
	_, found := slices.BinarySearch(values, value)
	return found
}

func (a *abstraction) branches(t *term.Term) set {
	selectors := a.may(t.Args[0])
	if len(selectors) == 1 {
		return a.may(t.Branch(selectors[0]))
	}
	if selectors == nil {
		selectors = upTo(len(t.Args) - 1)
	}
	var all set
	for _, selector := range selectors {
		values := a.may(t.Branch(selector))
		if values == nil {
			return nil
		}
		all = append(all, values...)
	}
	return a.ordered(all)
}

func (a *abstraction) arithmetic(t *term.Term) set {
	const mostCases = 64
	left, right := a.may(t.Args[0]), a.may(t.Args[len(t.Args)-1])
	if left == nil || right == nil || len(left)*len(right) > mostCases {
		return nil
	}
	var all set
	for _, x := range left {
		for _, y := range right {
			all = append(all, t.Apply(x, y))
		}
	}
	return a.ordered(all)
}

func (a *abstraction) ordered(values set) set {
	a.work += len(values)
	slices.Sort(values)
	return slices.Compact(values)
}

// written returns the values that an update may give a slot.
func (a *abstraction) written(slot int, value *term.Term) set {
	if values := a.may(value); values != nil {
		return values
	}
	return upTo(a.system.Slots[slot].Var.Size())
}

// upTo lists the values below a size, unless they are too many.
func upTo(size int) set {
	if size > largestSet {
		return nil
	}
	values := make(set, size)
	for i := range values {
		values[i] = uint64(i)
	}
	return values
}
