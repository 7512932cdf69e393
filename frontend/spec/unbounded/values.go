package unbounded

import (
	"fmt"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/logic"
)

// datum is a value whose type is known from elsewhere.
//
// A scalar is a term, a record is its parts, and a union has the number of its member and a part for each. A sequence
// has its length, and an element at each index. A set or a function has an entry at each key: a term that says whether
// the key is there, and for a function the result as its one part. What an index, a member or a key that is not there
// leads to means nothing.
type datum struct {
	term  *logic.Term
	parts []datum
	at    func(key []*logic.Term) datum
}

// table makes a collection that computes each of its entries once.
func table(length *logic.Term, at func(key []*logic.Term) datum) datum {
	known := map[string]datum{}
	return datum{term: length, at: func(key []*logic.Term) datum {
		entry, found := known[logic.Key(key)]
		if !found {
			entry = at(key)
			known[logic.Key(key)] = entry
		}
		return entry
	}}
}

func (d datum) index(i *logic.Term) datum { return d.at([]*logic.Term{i}) }

// zip combines two values of one type, scalar by scalar.
func zip(x, y datum, combine func(x, y *logic.Term) *logic.Term) (z datum) {
	if x.at != nil {
		z = table(nil, func(key []*logic.Term) datum { return zip(x.at(key), y.at(key), combine) })
	}
	if x.term != nil {
		z.term = combine(x.term, y.term)
	}
	for i := range x.parts {
		z.parts = append(z.parts, zip(x.parts[i], y.parts[i], combine))
	}
	return z
}

// either is x where a condition holds, and y elsewhere.
func (t *translator) either(condition *logic.Term, x, y datum) datum {
	return zip(x, y, func(x, y *logic.Term) *logic.Term { return t.If(condition, x, y) })
}

// open reports whether the scope bounds a type's outermost form though nobody said so.
func (t *translator) open(of *types.Type) bool {
	return of.Bound() != "" && t.program.Unstated(of.Bound())
}

// sort is that of a scalar. The values of a type whose size is stated are numbered, as the Machine numbers them.
func (t *translator) sort(of *types.Type) logic.Sort {
	switch {
	case of.Kind == types.Bool:
		return logic.Bool
	case of.Kind != types.Int && t.open(of):
		return logic.Sort("type " + of.Bound())
	}
	return logic.Int
}

// shape makes a symbol for each scalar of a type, and returns the value that they have at some arguments.
func (t *translator) shape(of *types.Type, name string, params []logic.Sort) func(args []*logic.Term) datum {
	var own *logic.Symbol
	var parts []func([]*logic.Term) datum
	var entry func([]*logic.Term) datum
	for i, part := range of.Parts {
		parts = append(parts, t.shape(part, name+"."+partName(of, i), params))
	}
	switch of.Kind {
	case types.Null, types.Record:
	case types.Union:
		own = t.Symbol(name+".member", logic.Int, params...)
	case types.Seq:
		own, entry = t.Symbol(name+".size", logic.Int, params...), t.shape(of.Elem, name, append(slices.Clip(params), logic.Int))
	case types.Set, types.Func:
		params = slices.Concat(params, logic.Sorts(t.key(of.Key, t.first(of.Key))))
		has := t.Symbol(name+".has", logic.Bool, params...)
		var result func([]*logic.Term) datum
		if of.Kind == types.Func {
			result = t.shape(of.Elem, name, params)
		}
		entry = func(args []*logic.Term) datum {
			if result == nil {
				return datum{term: t.Apply(has, args...)}
			}
			return datum{term: t.Apply(has, args...), parts: []datum{result(args)}}
		}
	default:
		own = t.Symbol(name, t.sort(of), params...)
	}
	return func(args []*logic.Term) (d datum) {
		if entry != nil {
			d.at = func(key []*logic.Term) datum { return entry(slices.Concat(args, key)) }
		}
		if own != nil {
			d.term = t.Apply(own, args...)
		}
		for _, part := range parts {
			d.parts = append(d.parts, part(args))
		}
		return d
	}
}

func partName(of *types.Type, i int) string {
	if of.Kind == types.Record {
		return of.Fields[i]
	}
	return of.Parts[i].String()
}

func isCollection(of *types.Type) bool { return of.Key != nil || of.Kind == types.Seq }

// variable returns a value that can be any of a type, and the variables that decide which. No variable can be a
// collection, so there one is a number, and unknown functions stand for a list of all the collections.
func (t *translator) variable(of *types.Type, name string) (d datum, variables []*logic.Term) {
	if of.Has(isCollection) {
		variables = []*logic.Term{t.Var(name, logic.Int)}
		return t.shape(of, name, []logic.Sort{logic.Int})(variables), variables
	}
	d = t.shape(of, name, nil)(nil)
	zip(d, d, func(v, _ *logic.Term) *logic.Term {
		variables = append(variables, v)
		return v
	})
	return d, variables
}

// key lists the scalars of a value, so that equal values have equal lists.
func (t *translator) key(of *types.Type, d datum) (scalars []*logic.Term) {
	if isCollection(of) {
		withdraw()
	}
	if d.term != nil {
		scalars = append(scalars, d.term)
	}
	for i, part := range d.parts {
		if of.Kind == types.Union {
			part = t.either(t.is(d, i), part, t.first(of.Parts[i]))
		}
		scalars = append(scalars, t.key(of.Parts[i], part)...)
	}
	return scalars
}

// is says that a union holds a member.
func (t *translator) is(union datum, member int) *logic.Term {
	return t.Equal(union.term, t.Number(int64(member)))
}

// entry is that of a set or a function at a key.
func (t *translator) entry(of *types.Type, collection, key datum) datum {
	return collection.at(t.key(of.Key, key))
}

// first is the least value of a type. Where that depends on the scope it is a constant of which nothing is known.
func (t *translator) first(of *types.Type) (d datum) {
	switch of.Kind {
	case types.Bool:
		d.term = t.False
	case types.Null, types.Record:
	case types.Union:
		d.term = t.Number(0)
	case types.Seq:
		return table(t.Number(0), func([]*logic.Term) datum { return t.first(of.Elem) })
	case types.Set:
		return table(nil, func([]*logic.Term) datum { return datum{term: t.False} })
	case types.Func:
		return table(nil, func([]*logic.Term) datum { return datum{term: t.False, parts: []datum{t.first(of.Elem)}} })
	default:
		low, _ := t.program.Scope.Bounds(of)
		if d.term = t.Number(low); t.open(of) && !of.Natural {
			d.term = t.constant(of, 0)
		}
	}
	for _, part := range of.Parts {
		d.parts = append(d.parts, t.first(part))
	}
	return d
}

// constant is a value, by its number, of a type whose size is open.
func (t *translator) constant(of *types.Type, number int64) *logic.Term {
	name := fmt.Sprint(of.Bound(), " ", number)
	if t.constants[name] == nil {
		t.constants[name] = t.Var(name, t.sort(of))
	}
	return t.constants[name]
}

// literal translates a value that the Machine can hold.
func (t *translator) literal(of *types.Type, v *value.Value) datum {
	d := t.first(of)
	items := make([]datum, len(v.Items))
	for i, item := range v.Items {
		items[i] = t.literal(value.ItemType(of, v, i), item)
	}
	switch of.Kind {
	case types.Null:
	case types.Bool:
		d.term = t.Truth(v.Number != 0)
	case types.Record:
		d.parts = items
	case types.Union:
		d.term, d.parts[v.Number] = t.Number(v.Number), items[0]
	case types.Seq:
		return t.sequence(of, items)
	case types.Set:
		return t.set(of, items)
	case types.Func:
		for pair := range slices.Chunk(items, 2) {
			d = t.with(of, d, pair[0], datum{term: t.True, parts: pair[1:]})
		}
	default:
		if d.term = t.Number(v.Number); t.sort(of) != logic.Int {
			d.term = t.constant(of, v.Number)
		}
	}
	return d
}

// equal compares two values of one type.
func (t *translator) equal(of *types.Type, x, y datum) *logic.Term {
	same := t.True
	if x.term != nil {
		same = t.Equal(x.term, y.term)
	}
	return t.And(same, t.throughout(of, x, func(part *types.Type, within func(datum) datum) *logic.Term {
		return t.equal(part, within(x), within(y))
	}), t.sameKeys(of, x, y))
}

func (t *translator) sameKeys(of *types.Type, x, y datum) *logic.Term {
	if of.Key == nil {
		return t.True
	}
	key, variables := t.variable(of.Key, "key")
	return t.ForAll(variables, t.Equal(t.entry(of, x, key).term, t.entry(of, y, key).term))
}

// throughout says that a condition holds of each field, member, element and result that a value has. The condition is
// given the way from a value to that part of it.
func (t *translator) throughout(of *types.Type, d datum, holds func(part *types.Type, within func(datum) datum) *logic.Term) *logic.Term {
	switch of.Kind {
	case types.Seq:
		i := t.Var("i", logic.Int)
		return t.ForAll([]*logic.Term{i}, t.Implies(t.indexes(d, i), holds(of.Elem, func(d datum) datum { return d.index(i) })))
	case types.Func:
		key, variables := t.variable(of.Key, "key")
		result := func(d datum) datum { return t.entry(of, d, key).parts[0] }
		return t.ForAll(variables, t.Implies(t.entry(of, d, key).term, holds(of.Elem, result)))
	}
	all := make([]*logic.Term, len(of.Parts))
	for i, part := range of.Parts {
		if all[i] = holds(part, func(d datum) datum { return d.parts[i] }); of.Kind == types.Union {
			all[i] = t.Implies(t.is(d, i), all[i])
		}
	}
	return t.And(all...)
}

// fits says that a value is one of its type, and keeps to some limits. Given a state, its REFs are allocated there.
func (t *translator) fits(of *types.Type, d datum, limits types.Limits, in state) *logic.Term {
	const far = 1 << 61
	scope, own := &t.program.Scope, t.True
	low, high := int64(-far), int64(far)
	switch of.Kind {
	case types.Int:
		low, high = scope.Interval(of, limits)
		if of.IsEnum() {
			low, high = of.Low, of.High
		}
	case types.String, types.Opaque:
		if !t.open(of) {
			low, high = scope.Bounds(of)
		}
	case types.Union:
		low, high = 0, int64(len(of.Parts)-1)
	case types.Seq:
		if low = 0; limits&types.Lengths != 0 {
			high = int64(scope.Seq)
		}
	case types.Ref:
		if heap := t.program.HeapOf(of); in != nil {
			own = t.entry(heap.Type, *in[heap], d).term
		}
	case types.Set, types.Func:
		key, variables := t.variable(of.Key, "key")
		own = t.ForAll(variables, t.Implies(t.entry(of, d, key).term, t.fits(of.Key, key, limits, in)))
	}
	if low > -far {
		own = t.AtMost(t.Number(low), d.term)
	}
	if high < far {
		own = t.And(own, t.AtMost(d.term, t.Number(high)))
	}
	return t.And(own, t.throughout(of, d, func(part *types.Type, within func(datum) datum) *logic.Term {
		return t.fits(part, within(d), limits, in)
	}))
}

// state has the values of the globals, and of the locals of one routine.
type state map[*tree.Var]*datum
