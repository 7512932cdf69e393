package unbounded

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/logic"
)

// expr returns the value of an expression, and where it has one.
func (t *translator) expr(e *tree.Expr, in state) (d datum, defined *logic.Term) {
	t.spend()
	switch e.Op {
	case tree.Literal:
		return t.literal(e.Type, e.Value), t.True
	case tree.First:
		return t.first(e.Type), t.True
	case tree.Read:
		if in[e.Var] == nil {
			withdraw()
		}
		return *in[e.Var], t.True
	case tree.All, tree.Exists:
		seeks := t.Truth(e.Op == tree.Exists)
		found := t.some([]tree.Binder{e.Binder}, in, func(in state) *logic.Term { return t.Equal(t.holds(e.Args[0], in), seeks) })
		return datum{term: t.Equal(found, seeks)}, t.True
	case tree.And, tree.Or:
		x, xDefined := t.expr(e.Args[0], in)
		y, yDefined := t.expr(e.Args[1], in)
		if e.Op == tree.And {
			return datum{term: t.And(x.term, y.term)}, t.And(xDefined, t.Implies(x.term, yDefined))
		}
		return datum{term: t.Or(x.term, y.term)}, t.And(xDefined, t.Or(x.term, yDefined))
	}
	args, defined := t.exprs(e.Args, in)
	if e.Reversed {
		slices.Reverse(args)
	}
	d, own := t.operator(e, args)
	return d, t.And(defined, own)
}

func (t *translator) exprs(list []*tree.Expr, in state) (values []datum, defined *logic.Term) {
	values, each := make([]datum, len(list)), make([]*logic.Term, len(list))
	for i, e := range list {
		values[i], each[i] = t.expr(e, in)
	}
	return values, t.And(each...)
}

// holds says that an expression has a value, which is true.
func (t *translator) holds(e *tree.Expr, in state) *logic.Term {
	d, defined := t.expr(e, in)
	return t.And(defined, d.term)
}

func (t *translator) operator(e *tree.Expr, args []datum) (datum, *logic.Term) {
	switch e.Op {
	case tree.Not:
		return datum{term: t.Not(args[0].term)}, t.True
	case tree.Equal:
		return datum{term: t.equal(e.Args[0].Type, args[0], args[1])}, t.True
	case tree.Less:
		if e.OrEqual {
			return datum{term: t.AtMost(args[0].term, args[1].term)}, t.True
		}
		return datum{term: t.Less(args[0].term, args[1].term)}, t.True
	case tree.Add, tree.Subtract, tree.Multiply:
		return datum{term: t.arithmetic(e.Op, args[0].term, args[1].term)}, t.True
	case tree.Divide, tree.Remainder:
		return datum{term: t.arithmetic(e.Op, args[0].term, args[1].term)}, t.Not(t.Equal(args[1].term, t.Number(0)))
	case tree.MakeSeq:
		return t.sequence(e.Type, args), t.True
	case tree.MakeSet:
		return t.set(e.Type, args), t.True
	case tree.MakeRecord:
		return datum{parts: args}, t.True
	case tree.Field:
		return args[0].parts[e.Index], t.True
	case tree.SetField:
		fields := slices.Clone(args[0].parts)
		fields[e.Index] = args[1]
		return datum{parts: fields}, t.True
	case tree.Convert:
		return t.convert(e, args[0])
	case tree.IsMember:
		return datum{term: t.isMember(e, args[0])}, t.True
	case tree.InScope:
		return datum{term: t.fits(e.Within, args[0], t.stated, nil)}, t.True
	case tree.InRange:
		return datum{term: t.fits(e.Within, args[0], types.Ranges, nil)}, t.True
	}
	if len(args) > 0 && e.Args[0].Type.Kind == types.Seq {
		return t.sequenceOperator(e, args)
	} else if len(args) > 0 && e.Args[0].Type.Key != nil {
		return t.setOperator(e, args)
	}
	return withdraw(), nil
}

// arithmetic is exact where it is linear. Any other product or quotient is an unknown function of its operands.
func (t *translator) arithmetic(op tree.Op, x, y *logic.Term) *logic.Term {
	if _, isNumber := x.Number(); isNumber && op == tree.Multiply {
		x, y = y, x
	}
	switch n, isNumber := y.Number(); {
	case op == tree.Add:
		return t.Plus(x, y)
	case op == tree.Subtract:
		return t.Minus(x, y)
	case op == tree.Multiply && isNumber:
		return t.Times(n, x)
	case op == tree.Divide && isNumber && n != 0:
		return t.Quotient(x, n)
	case op == tree.Remainder && isNumber && n != 0:
		return t.Minus(x, t.Times(n, t.Quotient(x, n)))
	}
	if t.nonlinear[op] == nil {
		t.nonlinear[op] = t.Symbol("nonlinear", logic.Int, logic.Int, logic.Int)
	}
	return t.Apply(t.nonlinear[op], x, y)
}

// member returns one of a union's, and says whether the union holds it. A type that is no union is its one member.
func (t *translator) member(of *types.Type, d datum, place int) (datum, *logic.Term) {
	if of.Kind != types.Union {
		return d, t.True
	}
	return d.parts[place], t.is(d, place)
}

func (t *translator) convert(e *tree.Expr, d datum) (converted datum, defined *logic.Term) {
	converted, defined = t.first(e.Type), t.False
	for from, to := range e.Conversion() {
		if to < 0 {
			continue
		}
		member, held := t.member(e.Args[0].Type, d, from)
		if e.Type.Kind == types.Union {
			converted.term, converted.parts[to] = t.If(held, t.Number(int64(to)), converted.term), t.either(t.Or(held, t.Not(defined)), member, converted.parts[to])
		} else {
			converted = t.either(t.Or(held, t.Not(defined)), member, converted)
		}
		defined = t.Or(defined, held)
	}
	return converted, defined
}

func (t *translator) isMember(e *tree.Expr, d datum) *logic.Term {
	var ways []*logic.Term
	for _, place := range e.Members {
		member, held := t.member(e.Args[0].Type, d, place)
		if e.Within != nil {
			held = t.And(held, t.fits(e.Bounded(place), member, types.Ranges, nil))
		}
		ways = append(ways, held)
	}
	return t.Or(ways...)
}

// choose gives a binder's variable a value that new choices decide, and says where that is one which it ranges over.
func (t *translator) choose(b tree.Binder, in state) (state, *logic.Term) {
	if b.Among == nil || b.Among.Type.Kind != types.Seq {
		d, variables := t.variable(b.Var.Type, b.Var.Name)
		t.choices = append(t.choices, variables...)
		return in.with(b.Var, d), t.ranges(b, d, in)
	}
	whole, _ := t.expr(b.Among, in)
	prefix := datum{term: t.choice("length", logic.Int), at: whole.at}
	return in.with(b.Var, prefix), t.And(t.AtMost(t.Number(0), prefix.term), t.ranges(b, prefix, in))
}

// ranges says that a binder ranges over a value.
func (t *translator) ranges(b tree.Binder, d datum, in state) *logic.Term {
	if b.Among == nil {
		return t.fits(b.Var.Type, d, t.stated, in)
	}
	whole, within := t.expr(b.Among, in)
	if b.Among.Type.Kind == types.Seq {
		within = t.And(within, t.isPrefix(b.Among.Type, d, whole))
	} else {
		within = t.And(within, t.entry(b.Among.Type, whole, d).term)
	}
	if b.Drawn {
		return within
	}
	return t.And(within, t.fits(b.Var.Type, d, t.stated, nil))
}

// some says that a formula is true for some values of some binders, and some choices that it makes itself.
func (t *translator) some(binders []tree.Binder, in state, body func(state) *logic.Term) *logic.Term {
	const mostWritten = 64
	if len(binders) == 0 {
		return t.possibly(func() *logic.Term { return body(in) })
	}
	b := binders[0]
	values := t.few(b.Var.Type)
	if b.Drawn || values == nil || t.written*len(values) > mostWritten {
		return t.possibly(func() *logic.Term {
			in, ranges := t.choose(b, in)
			return t.And(ranges, t.someFrom(binders[1:], in, body))
		})
	}
	defer func(before int) { t.written = before }(t.written)
	t.written *= len(values)
	cases := make([]*logic.Term, len(values))
	for i, d := range values {
		cases[i] = t.possibly(func() *logic.Term { return t.And(t.ranges(b, d, in), t.some(binders[1:], in.with(b.Var, d), body)) })
	}
	return t.Or(cases...)
}

// someFrom is some, but leaves the choices for its caller to bind, so that one quantifier has them all.
func (t *translator) someFrom(binders []tree.Binder, in state, body func(state) *logic.Term) *logic.Term {
	in, ranges := t.chooseAll(binders, in)
	return t.And(ranges, body(in))
}

func (t *translator) chooseAll(binders []tree.Binder, in state) (state, *logic.Term) {
	each := make([]*logic.Term, len(binders))
	for i, b := range binders {
		in, each[i] = t.choose(b, in)
	}
	return in, t.And(each...)
}

// possibly says that a formula is true for some of the choices that are made while it is built.
func (t *translator) possibly(build func() *logic.Term) *logic.Term {
	before := len(t.choices)
	formula := build()
	defer func() { t.choices = t.choices[:before] }()
	return t.Exists(t.choices[before:], formula)
}

func (t *translator) choice(name string, sort logic.Sort) *logic.Term {
	t.choices = append(t.choices, t.Var(name, sort))
	return t.choices[len(t.choices)-1]
}

// unknown stands for a value that is not translated. The state and the choices so far decide it, so in any one state
// it is some function of those choices.
func (t *translator) unknown(of *types.Type, name string) datum {
	d := t.shape(of, name, logic.Sorts(t.choices))(slices.Clone(t.choices))
	t.scalars(of, d, d, func(own, _ *logic.Term, _ []*logic.Term) { t.unknowns = append(t.unknowns, own.Symbol()) })
	return d
}
