package tree

import (
	"slices"

	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/source"
)

// Op is the operator at the root of an expression.
type Op uint8

// The operators. An expression has no value where an operand that it looks at has none.
const (
	Literal Op = iota // Value
	First             // the least value of its type
	Read              // Var

	Not
	And // like Or, it looks at its second operand only if need be
	Or
	Equal
	All    // over Binder. A body without a value counts as false.
	Exists // likewise
	// Collect is the union of the sets or of the functions with different keys, or the sequences joined, that its
	// body gives for each value of Binder in order. In the core it stands only in a Quantify.
	Collect

	Add
	Subtract
	Multiply
	Divide    // rounds down
	Remainder // has the sign of the divisor
	Less      // like IsPrefix and IsSubset, it is strict unless OrEqual, and Reversed swaps its operands

	MakeSeq
	Concat
	IsPrefix
	After // what follows the second operand in the first, if that starts with it
	Drop  // the first operand without as many elements as the second, one of its prefixes, has
	At
	Head
	Tail
	Last
	WithoutLast
	SetAt // sequence, index, element
	AsSet
	Size // of a sequence, a set or a function

	MakeSet
	Union
	Intersection
	Difference
	IsSubset
	Has // a set has a member, or a function a key

	Apply
	Deref // Apply of a heap to a REF, which always has a value
	Define
	Undefine
	NextCell // the first REF that a heap lacks, if any

	MakeRecord
	Field    // Index
	SetField // Index

	Convert  // between a union and a member or another union
	IsMember // the value's member is one of Members, and keeps to the ranges of its like in Within, if any
	InScope  // a value is in the scope of the type Within
	InRange  // likewise, but only the bounds of ranges count
	Keeps    // likewise, but only Limits count

	// Lowering removes these.
	Invoke    // Routine
	New       // allocates a cell. If Var is not nil, it gets the REF before the content is evaluated.
	Let       // the second operand, once Var has the value of the first
	When      // the second operand, if the first is true
	Otherwise // the first operand if that has a value, and if not the second
	Some      // any member of a set
)

// Expr is an expression.
type Expr struct {
	Op   Op
	Pos  source.Pos
	Type *types.Type
	Args []*Expr

	Value   *value.Value
	Var     *Var
	Binder  Binder
	Index   int
	Members []int
	Within  *types.Type
	Limits  types.Limits
	Routine *Routine

	OrEqual, Reversed bool
}

// NewExpr applies an operator to at least one operand.
func NewExpr(op Op, t *types.Type, args ...*Expr) *Expr {
	return &Expr{Op: op, Pos: args[0].Pos, Type: t, Args: args}
}

// Formula applies an operator whose result is a truth value.
func Formula(op Op, args ...*Expr) *Expr { return NewExpr(op, types.BoolType, args...) }

// Expr reads a variable.
func (v *Var) Expr() *Expr { return &Expr{Op: Read, Pos: v.Pos, Type: v.Type, Var: v} }

// With is a copy of the expression with other operands.
func (e *Expr) With(args ...*Expr) *Expr {
	changed := *e
	changed.Args = args
	return &changed
}

// Any reports whether the expression, which may be nil, or a part of it passes a test.
func (e *Expr) Any(test func(*Expr) bool) bool {
	return e != nil && (test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Any(test) }) ||
		e.Binder.Drawn && e.Binder.Among.Any(test))
}

// Pure reports whether an expression needs no command to evaluate it, as a call and an allocation do.
func (e *Expr) Pure() bool {
	return !e.Any(func(part *Expr) bool { return part.Op >= Invoke || part.Op == Collect })
}

// Total reports whether an expression is pure and is sure to have a value.
func (e *Expr) Total() bool {
	switch e.Op {
	case All, Exists:
		return e.Pure()
	case Divide, Remainder:
		return e.Args[1].Op == Literal && e.Args[1].Value.Number != 0 && e.Args[0].Total()
	case After, At, Head, Tail, Last, WithoutLast, SetAt, Apply, NextCell, Collect, Invoke, New, Let, When, Otherwise, Some:
		return false
	case Convert:
		if slices.Contains(e.Conversion(), -1) {
			return false
		}
	}
	return !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !arg.Total() })
}

// Conversion gives, for each member of the operand of a Convert, its place among the members of the result, or
// -1. A type that is no union is its own one member.
func (e *Expr) Conversion() []int {
	from, to := Members(e.Args[0].Type), types.Type{Parts: Members(e.Type)}
	places := make([]int, len(from))
	for i, member := range from {
		places[i] = to.Member(member)
	}
	return places
}

// Members lists the members of a union, or else the type itself.
func Members(t *types.Type) []*types.Type {
	if t.Kind == types.Union {
		return t.Parts
	}
	return []*types.Type{t}
}

// Bounded is the member of Within that a member of the operand of an IsMember is tested against.
func (e *Expr) Bounded(member int) *types.Type {
	within := types.Type{Parts: Members(e.Within)}
	return within.Parts[within.Member(Members(e.Args[0].Type)[member])]
}

// MaxLength is the most elements of a sequence that is computed on the way.
const MaxLength = 4096
