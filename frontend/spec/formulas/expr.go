package formulas

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/term"
)

// evaluate returns an expression's value and where it has one. The value is nil if it never does.
func (x *executor) evaluate(e *tree.Expr, s state) (*datum, *term.Term) {
	x.spend(1)
	switch e.Op {
	case tree.Literal:
		return x.lift(e.Type, e.Value), x.True
	case tree.First:
		return x.least(e.Type), x.True
	case tree.Read:
		return s.get(e.Var), x.True
	case tree.All, tree.Exists:
		return x.boolean(x.quantifier(e, s)), x.True
	case tree.And, tree.Or:
		return x.connective(e, s)
	}
	args, defined := x.evaluateAll(e.Args, s)
	if defined.IsFalse() {
		return nil, defined
	}
	if e.Reversed {
		args[0], args[1] = args[1], args[0]
	}
	result, exists := x.operate(e, args)
	if defined = x.And(defined, exists); result == nil || defined.IsFalse() {
		return nil, x.False
	}
	return result, defined
}

func (x *executor) evaluateAll(list []*tree.Expr, s state) ([]*datum, *term.Term) {
	values, all := make([]*datum, len(list)), x.True
	for i := 0; i < len(list) && !all.IsFalse(); i++ {
		var defined *term.Term
		values[i], defined = x.evaluate(list[i], s)
		all = x.And(all, defined)
	}
	return values, all
}

// holds says that a formula has the value true.
func (x *executor) holds(e *tree.Expr, s state) *term.Term {
	truth, defined := x.evaluate(e, s)
	if truth == nil {
		return x.False
	}
	return x.And(defined, truth.term)
}

func (x *executor) connective(e *tree.Expr, s state) (*datum, *term.Term) {
	left, defined := x.evaluate(e.Args[0], s)
	if left == nil {
		return nil, defined
	}
	decided, join := left.term, x.Or
	if e.Op == tree.And {
		decided, join = x.Not(decided), x.And
	}
	if decided.IsTrue() {
		return left, defined
	}
	right, rightDefined := x.evaluate(e.Args[1], s)
	if defined = x.And(defined, x.Or(decided, rightDefined)); defined.IsFalse() {
		return nil, defined
	}
	if right == nil {
		return left, defined
	}
	return x.boolean(join(left.term, right.term)), defined
}

// operate applies an operator to values, and says where the result exists.
func (x *executor) operate(e *tree.Expr, args []*datum) (*datum, *term.Term) {
	switch e.Op {
	case tree.Divide, tree.Remainder:
		return x.divide(args[0], args[1], e.Op == tree.Remainder), x.Not(x.equal(args[1], x.number(0)))
	case tree.After:
		return x.drop(args[0], args[1]), x.isPrefix(args[1], args[0], false)
	case tree.Head, tree.Tail, tree.Last, tree.WithoutLast:
		if len(args[0].items) == 0 {
			return nil, x.False
		}
		return x.end(e.Op, args[0]), args[0].has[0]
	case tree.At:
		named, inRange := x.positions(args[0], args[1])
		return x.merge(x.firstOf(named), args[0].items), inRange
	case tree.SetAt:
		named, inRange := x.positions(args[0], args[1])
		items := make([]*datum, len(named))
		for i, hit := range named {
			items[i] = x.ite(hit, args[2], args[0].items[i])
		}
		return sequence(e.Type, items, args[0].has), inRange
	case tree.Apply:
		return x.apply(args[0], args[1]), x.has(args[0], args[1])
	case tree.NextCell:
		return x.nextCell(e.Type, args[0])
	case tree.Convert:
		return x.convert(e, args[0])
	}
	if e.Type.Kind == types.Bool {
		if truth := x.predicate(e, args); truth != nil {
			return x.boolean(truth), x.True
		}
	}
	return x.total(e, args), x.True
}

// predicate applies an operator that compares or tests. It returns nil for any other.
func (x *executor) predicate(e *tree.Expr, args []*datum) *term.Term {
	strictly := func(orEqual *term.Term) *term.Term {
		if e.OrEqual || orEqual.IsFalse() {
			return orEqual
		}
		return x.And(orEqual, x.Not(x.equal(args[0], args[1])))
	}
	switch e.Op {
	case tree.Not:
		return x.Not(args[0].term)
	case tree.Equal:
		return x.equal(args[0], args[1])
	case tree.Less:
		if e.OrEqual {
			return x.Not(x.less(args[1], args[0]))
		}
		return x.less(args[0], args[1])
	case tree.IsPrefix:
		return strictly(x.isPrefix(args[0], args[1], false))
	case tree.IsSubset:
		return strictly(x.within(args[0], args[1]))
	case tree.Has:
		return x.has(args[0], args[1])
	case tree.InScope, tree.InRange, tree.Keeps:
		return x.fits(args[0], e.Within, x.program.LimitsIn(e))
	case tree.IsMember:
		var ways []*term.Term
		for _, member := range e.Members {
			is, inner := x.member(args[0], member)
			if e.Within != nil && inner != nil {
				is = x.And(is, x.fits(inner, e.Bounded(member), types.Ranges))
			}
			ways = append(ways, is)
		}
		return x.Or(ways...)
	}
	return nil
}

// total applies one of the other operators, which always have a value.
func (x *executor) total(e *tree.Expr, args []*datum) *datum {
	switch e.Op {
	case tree.Add:
		return x.add(args[0], args[1])
	case tree.Subtract:
		return x.subtract(args[0], args[1])
	case tree.Multiply:
		return x.multiply(args[0], args[1])
	case tree.MakeSeq:
		return sequence(e.Type, args, slices.Repeat([]*term.Term{x.True}, len(args)))
	case tree.Concat:
		return x.concat(args[0], args[1])
	case tree.Drop:
		return x.drop(args[0], args[1])
	case tree.MakeRecord:
		return &datum{typ: e.Type, items: args}
	case tree.Field:
		return args[0].items[e.Index]
	case tree.SetField:
		fields := slices.Clone(args[0].items)
		fields[e.Index] = args[1]
		return &datum{typ: e.Type, items: fields}
	case tree.Size:
		if args[0].typ.Kind == types.Seq {
			return x.size(args[0])
		}
		var present []*term.Term
		for _, c := range args[0].entries() {
			present = append(present, c.present)
		}
		return x.count(present)
	case tree.Deref:
		if content := x.apply(args[0], args[1]); content != nil {
			return content
		}
		return x.least(e.Type)
	}
	return x.collection(e, args)
}

// collection applies an operator that makes a set or a function.
func (x *executor) collection(e *tree.Expr, args []*datum) *datum {
	made := &datum{typ: e.Type}
	switch e.Op {
	case tree.Intersection:
		return x.filtered(args[0], func(key *datum) *term.Term { return x.has(args[1], key) })
	case tree.Difference:
		return x.without(args[0], args[1])
	case tree.Undefine:
		x.put(made, x.True, args[1], nil)
		return x.without(args[0], made)
	case tree.Define:
		made = editable(args[0])
		x.put(made, x.True, args[1], args[2])
	case tree.Union:
		if len(args[1].cells) > len(args[0].cells) {
			args[0], args[1] = args[1], args[0]
		}
		made = editable(args[0])
		for _, c := range args[1].entries() {
			x.put(made, c.present, c.key, nil)
		}
	case tree.AsSet:
		for i, item := range args[0].items {
			x.put(made, args[0].has[i], item, nil)
		}
	default:
		for _, member := range args {
			x.put(made, x.True, member, nil)
		}
	}
	return made
}

// member says whether a value is one of the members of its type, and gives it as that. A type that is no union
// has one member.
func (x *executor) member(d *datum, member int) (*term.Term, *datum) {
	if d.typ.Kind != types.Union {
		return x.True, d
	}
	return x.is(d, member), d.items[member]
}

func (x *executor) convert(e *tree.Expr, d *datum) (*datum, *term.Term) {
	var conds []*term.Term
	var ways []*datum
	places := e.Conversion()
	for member, place := range places {
		if is, inner := x.member(d, member); place >= 0 && !is.IsFalse() {
			if e.Type.Kind == types.Union {
				inner = x.tagged(e.Type, place, inner)
			}
			conds, ways = append(conds, is), append(ways, inner)
		}
	}
	if !slices.Contains(places, -1) {
		return x.merge(x.firstOf(conds), ways), x.True
	}
	return x.merge(x.firstOf(conds), ways), x.Or(conds...)
}

func (x *executor) nextCell(ref *types.Type, heap *datum) (*datum, *term.Term) {
	var next *datum
	room := x.False
	for _, v := range slices.Backward(x.domain(ref)) {
		candidate := x.lift(ref, v)
		if free := x.Not(x.has(heap, candidate)); !free.IsFalse() {
			next, room = x.ite(free, candidate, next), x.Or(free, room)
		}
	}
	return next, room
}
