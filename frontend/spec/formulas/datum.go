package formulas

import (
	"slices"

	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/term"
)

// datum is a value of some type as terms. It never changes once made. A part that is not in use, such as an
// element past a sequence's end, may hold anything, and no formula depends on it.
type datum struct {
	typ *types.Type
	// term is a truth value, an enumerated one, a union's member, or an integer less low.
	term      *term.Term
	low, high int64
	// items are a sequence's elements, a record's fields, or a union's members, nil for one that it cannot be.
	items []*datum
	// has says for each element of a sequence whether it is there. For a sequence's size it is kept too.
	has []*term.Term
	table
}

func (x *executor) boolean(t *term.Term) *datum { return &datum{typ: types.BoolType, term: t} }

// choices is the number of values of an enumerated type, or of members of a union.
func (x *executor) choices(t *types.Type) int {
	if t.Kind == types.Union {
		return len(t.Parts)
	}
	return x.program.Scope.Count(t)
}

func (x *executor) enumerated(t *types.Type, n int64) *term.Term {
	if t.Kind == types.Bool {
		return x.Truth(n == 1)
	}
	return x.Const(x.enum(x.choices(t)), uint64(n))
}

type typedValue struct {
	typ   *types.Type
	value *value.Value
}

// lift is a concrete value as a datum.
func (x *executor) lift(t *types.Type, v *value.Value) *datum {
	if known := x.lifted[typedValue{t, v}]; known != nil {
		return known
	}
	x.spend(1 + len(v.Items))
	d := &datum{typ: t}
	switch t.Kind {
	case types.Int:
		d = x.number(v.Number)
	case types.Seq, types.Record:
		for i, item := range v.Items {
			if d.items = append(d.items, x.lift(value.ItemType(t, v, i), item)); t.Kind == types.Seq {
				d.has = append(d.has, x.True)
			}
		}
	case types.Set:
		for _, member := range v.Items {
			d.cells = append(d.cells, cell{member, x.lift(t.Key, member), x.True, nil})
		}
	case types.Func:
		for pair := range slices.Chunk(v.Items, 2) {
			d.cells = append(d.cells, cell{pair[0], x.lift(t.Key, pair[0]), x.True, x.lift(t.Elem, pair[1])})
		}
	case types.Union:
		d = x.tagged(t, int(v.Number), x.lift(t.Parts[v.Number], v.Items[0]))
	default:
		d.term = x.enumerated(t, v.Number)
	}
	x.lifted[typedValue{t, v}] = d
	return d
}

func (x *executor) least(t *types.Type) *datum { return x.lift(t, x.program.First(t)) }

func (x *executor) tagged(union *types.Type, member int, inner *datum) *datum {
	d := &datum{typ: union, term: x.enumerated(union, int64(member)), items: make([]*datum, len(union.Parts))}
	d.items[member] = inner
	return d
}

// is says whether a union is one of its members.
func (x *executor) is(union *datum, member int) *term.Term {
	if union.items[member] == nil {
		return x.False
	}
	return x.Is(union.term, uint64(member))
}

// constant is the value of a datum that can have only one, or else nil.
func (x *executor) constant(d *datum) *value.Value {
	if d == nil || d.term != nil && !d.term.IsConst() || len(d.extras) > 0 {
		return nil
	}
	var parts []*datum
	switch d.typ.Kind {
	case types.Union:
		if inner := x.constant(d.items[d.term.Value]); inner != nil {
			return x.program.Tagged(int(d.term.Value), inner)
		}
		return nil
	case types.Seq, types.Record:
		if parts = d.items; len(d.has) > 0 && !d.has[len(d.has)-1].IsTrue() {
			return nil
		}
	case types.Set, types.Func:
		for _, c := range d.cells {
			if !c.present.IsConst() {
				return nil
			}
			if c.present.IsTrue() {
				if parts = append(parts, c.key); d.typ.Kind == types.Func {
					parts = append(parts, c.result)
				}
			}
		}
	default:
		return x.program.Number(d.low + int64(d.term.Value))
	}
	items := make([]*value.Value, len(parts))
	for i, part := range parts {
		if items[i] = x.constant(part); items[i] == nil {
			return nil
		}
	}
	return x.program.List(items)
}

// selector picks one of several terms of one sort.
type selector func(ways []*term.Term) *term.Term

func (x *executor) ite(cond *term.Term, then, otherwise *datum) *datum {
	switch {
	case cond.IsTrue() && then != nil:
		return then
	case cond.IsFalse() && otherwise != nil:
		return otherwise
	}
	return x.merge(func(ways []*term.Term) *term.Term { return x.Ite(cond, ways[0], ways[1]) }, []*datum{then, otherwise})
}

// firstOf selects by conditions of which at most one is true. Where none is, it may select anything.
func (x *executor) firstOf(conds []*term.Term) selector {
	return func(ways []*term.Term) *term.Term {
		last := ways[len(ways)-1]
		if last.Sort == term.Bool && slices.ContainsFunc(ways, func(way *term.Term) bool { return way != last }) {
			either := make([]*term.Term, len(ways))
			for i, way := range ways {
				either[i] = x.And(conds[i], way)
			}
			return x.Or(either...)
		}
		for i := len(ways) - 2; i >= 0; i-- {
			last = x.Ite(conds[i], ways[i], last)
		}
		return last
	}
}

// gather makes a list with one part of each datum. For a nil datum it has the zero value.
func gather[T any](ways []*datum, part func(*datum) T) []T {
	parts := make([]T, len(ways))
	for i, way := range ways {
		if way != nil {
			parts[i] = part(way)
		}
	}
	return parts
}

// pick selects among terms, any of which may be nil where it does not matter.
func (x *executor) pick(choose selector, ways []*term.Term) *term.Term {
	x.spend(len(ways))
	filler := ways[slices.IndexFunc(ways, func(way *term.Term) bool { return way != nil })]
	for i, way := range ways {
		if way == nil {
			ways[i] = filler
		}
		filler = ways[i]
	}
	if sort := filler.Sort; x.exploring && sort.Kind != term.KindBits && len(ways) > 2 &&
		slices.ContainsFunc(ways, func(way *term.Term) bool { return way != filler }) {
		return x.Var(sort, sort.Size)
	}
	return choose(ways)
}

// merge selects among data of one type, any of which may be nil where it does not matter.
func (x *executor) merge(choose selector, ways []*datum) *datum {
	var first *datum
	differ, longest := false, 0
	for _, way := range ways {
		if way != nil {
			differ, longest = differ || first != nil && way != first, max(longest, len(way.items))
			first = way
		}
	}
	if !differ {
		return first
	}
	switch first.typ.Kind {
	case types.Int:
		return x.mergeNumbers(choose, ways)
	case types.Set, types.Func:
		return x.mergeTables(choose, ways, first.typ)
	}
	d := &datum{typ: first.typ}
	if first.term != nil {
		d.term = x.pick(choose, gather(ways, func(way *datum) *term.Term { return way.term }))
	}
	for i := range longest {
		if d.typ.Kind == types.Seq {
			has := x.pick(choose, gather(ways, func(way *datum) *term.Term { return x.hasAt(way, i) }))
			if has.IsFalse() {
				break
			}
			d.has = append(d.has, has)
		}
		d.items = append(d.items, x.merge(choose, gather(ways, func(way *datum) *datum { return itemAt(way, i) })))
	}
	return d
}

func (x *executor) equal(a, b *datum) *term.Term {
	if a == b {
		return x.True
	}
	x.spend(1)
	var parts []*term.Term
	switch a.typ.Kind {
	case types.Int:
		return x.equalNumbers(a, b)
	case types.Set, types.Func:
		return x.And(x.within(a, b), x.within(b, a))
	case types.Seq:
		return x.isPrefix(a, b, true)
	case types.Record:
		for i, field := range a.items {
			parts = append(parts, x.equal(field, b.items[i]))
		}
		return x.And(parts...)
	case types.Union:
		for i, member := range a.items {
			if both := x.And(x.is(a, i), x.is(b, i)); !both.IsFalse() {
				parts = append(parts, x.And(both, x.equal(member, b.items[i])))
			}
		}
		return x.Or(parts...)
	}
	return x.Eq(a.term, b.term)
}

// everyPart says that each part of a compound datum that is in use passes a test.
func (x *executor) everyPart(d *datum, t *types.Type, test func(*datum, *types.Type) *term.Term) *term.Term {
	var all []*term.Term
	x.spend(1 + len(d.items) + len(d.cells))
	require := func(inUse *term.Term, part *datum, t *types.Type) {
		if part != nil && !inUse.IsFalse() {
			all = append(all, x.Implies(inUse, test(part, t)))
		}
	}
	for i, item := range d.items {
		switch t.Kind {
		case types.Seq:
			require(d.has[i], item, t.Elem)
		case types.Union:
			require(x.is(d, i), item, t.Parts[i])
		default:
			require(x.True, item, t.Parts[i])
		}
	}
	for _, c := range d.entries() {
		require(c.present, c.key, t.Key)
		require(c.present, c.result, t.Elem)
	}
	return x.And(all...)
}

// fits says that a datum keeps to some limits.
func (x *executor) fits(d *datum, t *types.Type, limits types.Limits) *term.Term {
	scope := &x.program.Scope
	if t.Kind == types.Int {
		low, high := scope.Interval(t, limits)
		return x.Not(x.Or(x.less(d, x.number(low)), x.less(x.number(high), d)))
	}
	if d.journal != nil && d.journal.layout == t { // what the arrays hold is in scope
		return x.everyEdited(func(key *datum) *term.Term {
			present, result := x.lookUp(d.journal, key)
			if result == nil {
				return x.Implies(present, x.fits(key, t.Key, limits))
			}
			return x.Implies(present, x.And(x.fits(key, t.Key, limits), x.fits(result, t.Elem, limits)))
		}, d.journal)
	}
	fits := x.everyPart(d, t, func(part *datum, t *types.Type) *term.Term { return x.fits(part, t, limits) })
	if t.Kind == types.Seq && limits&types.Lengths != 0 {
		return x.And(fits, x.Not(x.hasAt(d, scope.Seq)))
	}
	return fits
}

// allocated says that every REF in a datum is.
func (x *executor) allocated(d *datum, t *types.Type, s state) *term.Term {
	switch {
	case t.Kind == types.Ref:
		return x.has(s.globals[x.program.HeapOf(t).Index], d)
	case !t.HasRef():
		return x.True
	}
	return x.everyPart(d, t, func(part *datum, t *types.Type) *term.Term { return x.allocated(part, t, s) })
}

// confined is a datum where it is known to be in scope, with no room for what is not.
func (x *executor) confined(d *datum, t *types.Type) *datum {
	switch {
	case d == nil:
		return nil
	case t.Kind == types.Int:
		low, high := x.program.Scope.Bounds(t)
		return x.clamp(d, low, high)
	case t.Kind == types.Set || t.Kind == types.Func:
		return x.confinedTable(d, t)
	case t.Kind == types.Seq:
		d = truncated(d, x.program.Scope.Seq)
	}
	items := make([]*datum, len(d.items))
	for i, item := range d.items {
		if t.Kind == types.Seq {
			items[i] = x.confined(item, t.Elem)
		} else {
			items[i] = x.confined(item, t.Parts[i])
		}
	}
	if slices.Equal(items, d.items) {
		return d
	}
	return &datum{typ: t, term: d.term, has: d.has, items: items}
}
