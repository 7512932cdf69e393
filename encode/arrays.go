package encode

import "bmc/system/term"

// The logic QF_ABV has only arrays from bit-vectors to bit-vectors, so a native array has a bit for a truth value.

func bitsFor(sort *term.Sort) *term.Sort {
	if sort == term.Bool {
		return term.Bits(1)
	}
	return sort
}

func (u *Unrolling) asBits(t *term.Term) *term.Term {
	if t.Sort != term.Bool {
		return t
	}
	return u.Terms.Ite(t, u.Terms.Const(term.Bits(1), 1), u.Terms.Const(term.Bits(1), 0))
}

// cell reads a native array, whose cells have a sort in the System.
func (u *Unrolling) cell(array, index *term.Term, sort *term.Sort) *term.Term {
	held := u.Terms.Select(array, u.asBits(index))
	if sort == term.Bool {
		return u.Terms.Is(held, 1)
	}
	return held
}

// start is a native array at time 0, with the variable of the System that it stands for.
type start struct{ array, variable *term.Term }

// firstArray is an array at time 0. Nothing is said of a cell until some formula reads one at its place.
func (u *Unrolling) firstArray(t *term.Term) *term.Term {
	first := start{u.Terms.Var(term.NewArray(bitsFor(t.Sort.Index), bitsFor(t.Sort.Elem), t.Sort.Size), t.Size()), t}
	u.firstArrays = append(u.firstArrays, first)
	u.describe(first, u.Terms.Const(t.Sort.Index, 0)) // so that the solver knows the array
	return first.array
}

// selected translates the reading of a cell. Whatever has been stored since, that depends on no other place at time 0.
func (f *frame) selected(array, index *term.Term) *term.Term {
	held := f.rewriter.Rewrite(array)
	if f.pinned() && f.state.arrival == nil && array.Op == term.OpVar {
		return f.firstCell(array, index)
	}
	for _, first := range f.firstArrays {
		if first.variable.Sort.Index == index.Sort {
			f.describe(first, index)
		}
	}
	return f.cell(held, index, array.Sort.Elem)
}

// pinned reports whether the state at time 0 is a known one.
func (u *Unrolling) pinned() bool { return !u.options.Anywhere && u.system.Unique }

// firstCell is what an array of the System holds at an index in the initial state.
func (u *Unrolling) firstCell(array, index *term.Term) *term.Term {
	first := u.system.FirstCell(array)
	value := func(i int) *term.Term {
		return u.Terms.Const(array.Sort.Elem, u.system.Pinned[first+min(i, array.Sort.Size-1)])
	}
	if index.IsConst() {
		return value(int(index.Value))
	}
	cells := make([]*term.Term, max(array.Sort.Size, index.Sort.Size))
	for i := range cells {
		cells[i] = value(i)
	}
	return u.Terms.Case(index, cells...)
}

// describe asserts that a cell at time 0 has its initial value, or else one in range.
func (u *Unrolling) describe(first start, index *term.Term) {
	t := first.variable
	cell := u.cell(first.array, index, t.Sort.Elem)
	if u.described[cell] {
		return
	}
	if u.described[cell] = true; u.pinned() {
		u.sink.Assert(u.Terms.Eq(cell, u.firstCell(t, index)))
	} else {
		u.sink.Assert(u.Terms.Eq(cell, u.Terms.Var(t.Sort.Elem, t.Size())))
	}
}
