package unbounded

import (
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/logic"
)

// with is a set or a function that has another entry at one key.
func (t *translator) with(of *types.Type, collection, key, entry datum) datum {
	changed := t.key(of.Key, key)
	return table(nil, func(key []*logic.Term) datum { return t.either(t.sameKey(key, changed), entry, collection.at(key)) })
}

func (t *translator) sameKey(x, y []*logic.Term) *logic.Term {
	same := make([]*logic.Term, len(x))
	for i := range x {
		same[i] = t.Equal(x[i], y[i])
	}
	return t.And(same...)
}

func (t *translator) set(of *types.Type, members []datum) datum {
	set := t.first(of)
	for _, member := range members {
		set = t.with(of, set, member, datum{term: t.True})
	}
	return set
}

// setOperator applies one whose first operand is a set or a function. It also says where the result has a value.
func (t *translator) setOperator(e *tree.Expr, args []datum) (datum, *logic.Term) {
	of, x, y := e.Args[0].Type, args[0], args[len(args)-1]
	switch e.Op {
	case tree.Union:
		return zip(x, y, func(x, y *logic.Term) *logic.Term { return t.Or(x, y) }), t.True
	case tree.Intersection:
		return zip(x, y, func(x, y *logic.Term) *logic.Term { return t.And(x, y) }), t.True
	case tree.Difference:
		return zip(x, y, func(x, y *logic.Term) *logic.Term { return t.And(x, t.Not(y)) }), t.True
	case tree.IsSubset:
		key, variables := t.variable(of.Key, "key")
		within := t.ForAll(variables, t.Implies(t.entry(of, x, key).term, t.entry(of, y, key).term))
		return datum{term: t.ordered(e, within, x, y)}, t.True
	case tree.Has:
		return datum{term: t.entry(of, x, y).term}, t.True
	case tree.Apply:
		return t.entry(of, x, y).parts[0], t.entry(of, x, y).term
	case tree.Deref:
		return t.entry(of, x, y).parts[0], t.True
	case tree.Define:
		return t.with(of, x, args[1], datum{term: t.True, parts: args[2:]}), t.True
	case tree.Undefine:
		return t.with(of, x, y, datum{term: t.False, parts: []datum{t.first(of.Elem)}}), t.True
	case tree.Size:
		return datum{term: t.size(of, x)}, t.True
	case tree.NextCell:
		cell := t.unknown(e.Type, "cell")
		if t.program.Unstated("REF") {
			return cell, t.Not(t.entry(of, x, cell).term)
		}
		return cell, t.And(t.Not(t.entry(of, x, cell).term), t.unknown(types.BoolType, "room").term)
	}
	return withdraw(), nil
}

// ordered makes "at most" into what a comparison asks.
func (t *translator) ordered(e *tree.Expr, atMost *logic.Term, x, y datum) *logic.Term {
	if e.OrEqual {
		return atMost
	}
	return t.And(atMost, t.Not(t.equal(e.Args[0].Type, x, y)))
}

// size counts the keys of a collection if they are among a few. Otherwise it is known only whether there are any.
func (t *translator) size(of *types.Type, collection datum) *logic.Term {
	zero, one := t.Number(0), t.Number(1)
	key, variables := t.variable(of.Key, "key")
	count, listed := zero, t.False
	for _, member := range t.few(of.Key) {
		count = t.Plus(count, t.If(t.entry(of, collection, member).term, one, zero))
		listed = t.Or(listed, t.equal(of.Key, key, member))
	}
	more := t.unknown(types.IntType, "size").term
	others := t.Exists(variables, t.And(t.entry(of, collection, key).term, t.Not(listed)))
	return t.Plus(count, t.If(others, t.If(t.Less(zero, more), more, one), zero))
}

// few lists the values of a type, if they are few and the same in every scope.
func (t *translator) few(of *types.Type) (values []datum) {
	const most = 8
	if of.Has(func(part *types.Type) bool { return t.open(part) || part.Kind == types.Ref || isCollection(part) }) ||
		t.program.Scope.Count(of) > most {
		return nil
	}
	for _, v := range t.program.Domain(of) {
		values = append(values, t.literal(of, v))
	}
	return values
}

func (t *translator) sequence(of *types.Type, elements []datum) datum {
	sequence := t.first(of)
	for i, element := range elements {
		sequence = t.setAt(sequence, t.Number(int64(i)), element)
	}
	sequence.term = t.Number(int64(len(elements)))
	return sequence
}

func (t *translator) setAt(sequence datum, index *logic.Term, element datum) datum {
	return table(sequence.term, func(i []*logic.Term) datum { return t.either(t.Equal(i[0], index), element, sequence.at(i)) })
}

// indexes says that a sequence has an element at an index.
func (t *translator) indexes(sequence datum, i *logic.Term) *logic.Term {
	return t.And(t.AtMost(t.Number(0), i), t.Less(i, sequence.term))
}

func (t *translator) drop(sequence datum, count *logic.Term) datum {
	return table(t.Minus(sequence.term, count), func(i []*logic.Term) datum { return sequence.index(t.Plus(i[0], count)) })
}

func (t *translator) isPrefix(of *types.Type, prefix, whole datum) *logic.Term {
	return t.And(t.AtMost(prefix.term, whole.term), t.equal(of, prefix, datum{term: prefix.term, at: whole.at}))
}

// sequenceOperator applies one whose first operand is a sequence. It also says where the result has a value.
func (t *translator) sequenceOperator(e *tree.Expr, args []datum) (datum, *logic.Term) {
	of, x, y := e.Args[0].Type, args[0], args[len(args)-1]
	zero, one := t.Number(0), t.Number(1)
	switch filled := t.Less(zero, x.term); e.Op {
	case tree.Concat:
		return table(t.Plus(x.term, y.term), func(i []*logic.Term) datum {
			return t.either(t.Less(i[0], x.term), x.at(i), y.index(t.Minus(i[0], x.term)))
		}), t.True
	case tree.IsPrefix:
		return datum{term: t.And(t.isPrefix(of, x, y), t.Or(t.Truth(e.OrEqual), t.Less(x.term, y.term)))}, t.True
	case tree.After:
		return t.drop(x, y.term), t.isPrefix(of, y, x)
	case tree.Drop:
		return t.drop(x, y.term), t.True
	case tree.At:
		return x.index(y.term), t.indexes(x, y.term)
	case tree.Head:
		return x.index(zero), filled
	case tree.Tail:
		return t.drop(x, one), filled
	case tree.Last:
		return x.index(t.Minus(x.term, one)), filled
	case tree.WithoutLast:
		return datum{term: t.Minus(x.term, one), at: x.at}, filled
	case tree.SetAt:
		return t.setAt(x, args[1].term, y), t.indexes(x, args[1].term)
	case tree.Size:
		return datum{term: x.term}, t.True
	case tree.AsSet:
		i := t.Var("i", logic.Int)
		element := t.key(of.Elem, x.index(i))
		return table(nil, func(key []*logic.Term) datum {
			return datum{term: t.Exists([]*logic.Term{i}, t.And(t.indexes(x, i), t.sameKey(key, element)))}
		}), t.True
	}
	return withdraw(), nil
}
