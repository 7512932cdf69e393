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

// firstArray is an array at time 0, whose cells are in range.
func (u *Unrolling) firstArray(t *term.Term) *term.Term {
	array := u.Terms.Var(term.NewArray(bitsFor(t.Sort.Index), bitsFor(t.Sort.Elem), t.Sort.Size), t.Size())
	for index := range t.Sort.Size {
		cell := u.cell(array, u.Terms.Const(t.Sort.Index, uint64(index)), t.Sort.Elem)
		u.sink.Assert(u.Terms.Eq(cell, u.Terms.Var(t.Sort.Elem, t.Size())))
	}
	return array
}
