package interp

import (
	"math/bits"
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
)

// operand is a compiled expression. It returns nil where that has no value.
type operand func(*run) *value.Value

type operands []operand

func (c *compiler) exprs(list []*tree.Expr) operands {
	compiled := make(operands, len(list))
	for i, e := range list {
		compiled[i] = c.expr(e)
	}
	return compiled
}

// values appends the operands' values, up to the first that has none.
func (list operands) values(r *run, buffer []*value.Value) []*value.Value {
	for _, o := range list {
		v := o(r)
		if v == nil {
			break
		}
		buffer = append(buffer, v)
	}
	return buffer
}

func (c *compiler) expr(e *tree.Expr) operand {
	switch e.Op {
	case tree.Literal:
		return func(*run) *value.Value { return e.Value }
	case tree.First:
		least := c.program.First(e.Type)
		return func(*run) *value.Value { return least }
	case tree.Read:
		if e.Var.Global {
			global := e.Var.Index
			return func(r *run) *value.Value {
				r.read(reading{global: global})
				return r.globals[global]
			}
		}
		slot := c.slot(e.Var)
		return func(r *run) *value.Value { return r.frame[slot] }
	case tree.All, tree.Exists:
		return c.quantifier(e)
	case tree.And, tree.Or:
		left, right, open := c.expr(e.Args[0]), c.expr(e.Args[1]), c.program.Truth(e.Op == tree.And)
		return func(r *run) *value.Value {
			if v := left(r); v != open {
				return v
			}
			return right(r)
		}
	}
	if startsWithGlobal(e, tree.Has, tree.Apply, tree.Deref) {
		return c.operation(e, c.keyed(e))
	}
	return c.operation(e, c.exprs(e.Args))
}

// operation compiles an operator that needs the values of all its operands.
func (c *compiler) operation(e *tree.Expr, list operands) operand {
	switch e.Op {
	case tree.MakeSeq, tree.MakeSet, tree.MakeRecord, tree.Define, tree.SetAt:
		return c.strict(e, list)
	}
	first := list[0]
	if len(e.Args) == 1 {
		apply := c.unary(e)
		return func(r *run) *value.Value {
			if x := first(r); x != nil {
				return apply(x)
			}
			return nil
		}
	}
	second, apply := list[1], c.binary(e)
	if e.Reversed {
		first, second = second, first
	}
	return func(r *run) *value.Value {
		if x := first(r); x != nil {
			if y := second(r); y != nil {
				return apply(r, x, y)
			}
		}
		return nil
	}
}

// strict compiles the operators that take any number of operands, or three.
func (c *compiler) strict(e *tree.Expr, list operands) operand {
	table := c.program.Table
	return func(r *run) *value.Value {
		var small [8]*value.Value
		args := list.values(r, small[:0])
		switch {
		case len(args) < len(list):
			return nil
		case e.Op == tree.MakeSet:
			return r.limited(e, makeSet(table, args))
		case e.Op == tree.Define:
			return r.limited(e, define(table, args[0], args[1], args[2]))
		case e.Op == tree.SetAt:
			return replace(table, args[0], args[1].Number, args[2])
		}
		return r.limited(e, table.List(args))
	}
}

// limited returns a value that an expression has made, unless that is too large.
func (r *run) limited(e *tree.Expr, v *value.Value) *value.Value {
	if v.Parts > value.MaxParts {
		r.refuse(e.Pos, "this is past the limit on a value's parts, %d", value.MaxParts)
	}
	return v
}

func (c *compiler) unary(e *tree.Expr) func(*value.Value) *value.Value {
	table := c.program.Table
	switch e.Op {
	case tree.Not:
		return func(x *value.Value) *value.Value { return table.Truth(x == table.Zero) }
	case tree.Field:
		return func(x *value.Value) *value.Value { return x.Items[e.Index] }
	case tree.Size:
		return func(x *value.Value) *value.Value { return table.Number(int64(len(x.Items))) }
	case tree.AsSet:
		return func(x *value.Value) *value.Value {
			var small [16]*value.Value
			return makeSet(table, append(small[:0], x.Items...))
		}
	case tree.NextCell:
		return func(heap *value.Value) *value.Value {
			if used := len(heap.Items) / 2; used < c.program.Scope.Refs {
				return table.Number(int64(used))
			}
			return nil
		}
	case tree.InScope, tree.InRange, tree.Keeps:
		limits := c.program.LimitsIn(e)
		return func(x *value.Value) *value.Value { return table.Truth(c.fits(e.Within, x, limits)) }
	case tree.Convert:
		return c.conversion(e)
	case tree.IsMember:
		return c.isMember(e)
	}
	return func(x *value.Value) *value.Value { return end(table, e.Op, x.Items) }
}

// untag takes a value apart into its member's place and the member. A type that is no union has one member.
func untag(t *types.Type, x *value.Value) (int, *value.Value) {
	if t.Kind == types.Union {
		return int(x.Number), x.Items[0]
	}
	return 0, x
}

func (c *compiler) conversion(e *tree.Expr) func(*value.Value) *value.Value {
	places, from := e.Conversion(), e.Args[0].Type
	return func(x *value.Value) *value.Value {
		switch member, inner := untag(from, x); {
		case places[member] < 0:
			return nil
		case e.Type.Kind == types.Union:
			return c.program.Tagged(places[member], inner)
		default:
			return inner
		}
	}
}

func (c *compiler) isMember(e *tree.Expr) func(*value.Value) *value.Value {
	from := e.Args[0].Type
	return func(x *value.Value) *value.Value {
		member, inner := untag(from, x)
		is := slices.Contains(e.Members, member)
		if is && e.Within != nil {
			is = c.fits(e.Bounded(member), inner, types.Ranges)
		}
		return c.program.Truth(is)
	}
}

func (c *compiler) binary(e *tree.Expr) func(r *run, x, y *value.Value) *value.Value {
	table := c.program.Table
	switch e.Op {
	case tree.Equal:
		return func(_ *run, x, y *value.Value) *value.Value { return table.Truth(x == y) }
	case tree.Less:
		return func(_ *run, x, y *value.Value) *value.Value {
			return table.Truth(x.Number < y.Number || e.OrEqual && x == y)
		}
	case tree.Add, tree.Subtract, tree.Multiply, tree.Divide, tree.Remainder:
		return func(r *run, x, y *value.Value) *value.Value { return r.arithmetic(e, x.Number, y.Number) }
	case tree.SetField:
		return func(_ *run, x, y *value.Value) *value.Value { return replace(table, x, int64(e.Index), y) }
	case tree.Concat, tree.IsPrefix, tree.After, tree.Drop, tree.At:
		return sequenceOperator(table, e)
	case tree.Union, tree.Intersection, tree.Difference, tree.IsSubset:
		return setOperator(table, e)
	}
	return lookupOperator(table, e)
}

func (r *run) arithmetic(e *tree.Expr, x, y int64) *value.Value {
	var n int64
	switch e.Op {
	case tree.Add:
		n = x + y
	case tree.Subtract:
		n = x - y
	case tree.Multiply:
		if high, low := bits.Mul64(uint64(max(x, -x)), uint64(max(y, -y))); high > 0 || low > syntax.MaxInteger {
			n = syntax.MaxInteger + 1
		} else {
			n = x * y
		}
	default:
		if y == 0 {
			return nil
		}
		if n = x / y; x%y != 0 && (x < 0) != (y < 0) {
			n--
		}
		if e.Op == tree.Remainder {
			n = x - n*y
		}
	}
	if max(n, -n) > syntax.MaxInteger {
		r.refuse(e.Pos, "this is past the limit on integers, %d", syntax.MaxInteger)
	}
	return r.program.Number(n)
}
