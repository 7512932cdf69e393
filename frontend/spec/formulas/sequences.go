package formulas

import (
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/term"
)

// A sequence has its length in unary: for each element, whether it is there. Where one is, so are those before.

func (x *executor) hasAt(seq *datum, index int) *term.Term {
	switch {
	case index < 0:
		return x.True
	case index >= len(seq.has):
		return x.False
	}
	return seq.has[index]
}

func itemAt(d *datum, index int) *datum {
	if index >= len(d.items) {
		return nil
	}
	return d.items[index]
}

func (x *executor) sizeIs(seq *datum, size int) *term.Term {
	return x.And(x.hasAt(seq, size-1), x.Not(x.hasAt(seq, size)))
}

// sequence makes one, without the elements that are never there.
func sequence(t *types.Type, items []*datum, has []*term.Term) *datum {
	length := 0
	for length < len(has) && !has[length].IsFalse() {
		length++
	}
	return &datum{typ: t, items: items[:length:length], has: has[:length:length]}
}

func truncated(seq *datum, length int) *datum {
	if len(seq.items) <= length {
		return seq
	}
	return sequence(seq.typ, seq.items, seq.has[:length])
}

// bySize is whatever a function makes of the size that a sequence has. That may be nil where it does not matter.
func (x *executor) bySize(seq *datum, build func(size int) *datum) *datum {
	var conds []*term.Term
	var ways []*datum
	for size := range len(seq.items) + 1 {
		if cond := x.sizeIs(seq, size); !cond.IsFalse() {
			if way := build(size); way != nil {
				conds, ways = append(conds, cond), append(ways, way)
			}
		}
	}
	return x.merge(x.firstOf(conds), ways)
}

func (x *executor) size(seq *datum) *datum {
	size := *x.bySize(seq, func(size int) *datum { return x.number(int64(size)) })
	if size.low < size.high {
		size.has = seq.has
	}
	return &size
}

func (x *executor) concat(a, b *datum) *datum {
	if len(a.items)+len(b.items) > tree.MaxLength {
		x.refuse("a sequence here could pass the limit on length, %d", tree.MaxLength)
	}
	// Shift b to start where a ends, and then lay a over the gap.
	shifted := x.bySize(a, func(size int) *datum {
		has := make([]*term.Term, size, size+len(b.has))
		for i := range has {
			has[i] = x.True
		}
		x.spend(cap(has))
		return &datum{typ: a.typ, items: append(make([]*datum, size), b.items...), has: append(has, b.has...)}
	})
	items := make([]*datum, len(shifted.items))
	for i, item := range shifted.items {
		items[i] = x.ite(x.hasAt(a, i), itemAt(a, i), item)
	}
	return sequence(a.typ, items, shifted.has)
}

// isPrefix says that a sequence agrees with another on each element that it has, or if whole on all.
func (x *executor) isPrefix(a, b *datum, whole bool) *term.Term {
	var parts []*term.Term
	for i := range len(a.items) + 1 {
		part := x.Not(x.hasAt(a, i))
		if whole {
			part = x.And(part, x.Not(x.hasAt(b, i)))
		}
		if both := x.And(x.hasAt(a, i), x.hasAt(b, i)); !both.IsFalse() {
			part = x.Or(part, x.And(both, x.equal(a.items[i], b.items[i])))
		}
		if parts = append(parts, part); part.IsFalse() || i >= len(b.items) {
			break
		}
	}
	x.spend(len(parts))
	return x.And(parts...)
}

func from(seq *datum, start int) *datum {
	start = min(start, len(seq.items))
	return &datum{typ: seq.typ, items: seq.items[start:], has: seq.has[start:]}
}

// drop is what follows a prefix in a sequence.
func (x *executor) drop(seq, prefix *datum) *datum {
	return x.bySize(prefix, func(size int) *datum { return from(seq, size) })
}

// end applies .head, .tail, .last or .reml to a sequence that can have an element.
func (x *executor) end(op tree.Op, seq *datum) *datum {
	switch op {
	case tree.Head:
		return seq.items[0]
	case tree.Tail:
		return from(seq, 1)
	case tree.WithoutLast:
		return sequence(seq.typ, seq.items, seq.has[1:])
	}
	return x.bySize(seq, func(size int) *datum {
		if size == 0 {
			return nil
		}
		return seq.items[size-1]
	})
}

// positions says for each element whether an index names it, and whether the sequence has the one named.
func (x *executor) positions(seq, index *datum) (named []*term.Term, inRange *term.Term) {
	var found []*term.Term
	for i, has := range seq.has {
		named = append(named, x.equal(index, x.number(int64(i))))
		found = append(found, x.And(named[i], has))
	}
	return named, x.Or(found...)
}

// prefixOf is a sequence cut to the length that a variable with one value for each length gives.
func (x *executor) prefixOf(seq *datum, length *term.Term) *datum {
	has := make([]*term.Term, len(seq.has))
	longer := x.False
	for i := len(has) - 1; i >= 0; i-- {
		longer = x.Or(longer, x.Is(length, uint64(i+1)))
		has[i] = longer
	}
	x.spend(len(has))
	return sequence(seq.typ, seq.items, has)
}
