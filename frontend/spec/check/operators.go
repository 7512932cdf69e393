package check

import (
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

var (
	arithmetic   = map[string]tree.Op{"+": tree.Add, "-": tree.Subtract, "*": tree.Multiply, "/": tree.Divide, "//": tree.Remainder}
	setOperators = map[string]tree.Op{"+": tree.Union, "-": tree.Difference, "*": tree.Intersection}
)

func not(e *tree.Expr) *tree.Expr { return tree.Formula(tree.Not, e) }

func (c *checker) binary(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	truth := func(side int) *tree.Expr { return c.exprAs(e.Args[side], in, types.BoolType) }
	switch e.Text {
	case `/\`, `\/`:
		return c.connective(e, in, hint)
	case "=>":
		return when(truth(0), c.expr(e.Args[1], in, hint))
	case "[*]":
		return c.otherwise(e, in, hint)
	case "..":
		return c.numbers(c.exprAs(e.Args[0], in, types.IntType), c.exprAs(e.Args[1], in, types.IntType))
	case "==>":
		return tree.Formula(tree.Or, not(truth(0)), truth(1))
	case "=":
		return c.equality(e, in)
	case "#":
		return not(c.equality(e, in))
	case "<", "<=", ">", ">=":
		return c.ordering(e, in)
	case "IN":
		return c.membership(e, in)
	case "!":
		f := c.narrow(c.expr(e.Args[0], in, nil), "!", types.Func, types.Seq)
		if f.Type.Kind == types.Seq {
			f = c.indices(f)
		}
		return tree.Formula(tree.Has, f, c.exprAs(e.Args[1], in, f.Type.Key))
	case "++":
		return c.appended(e, in, hint)
	case "/", "//":
		return tree.NewExpr(arithmetic[e.Text], types.IntType, c.exprAs(e.Args[0], in, types.IntType), c.exprAs(e.Args[1], in, types.IntType))
	}
	return c.combination(e, in, hint)
}

// needsContext reports whether an expression is made of braces or tuples that do not say what they are.
func needsContext(e *syntax.Expr) bool {
	if e.Kind == syntax.Binary && (setOperators[e.Text] != 0 || e.Text == "[*]") {
		return needsContext(e.Args[1]) && needsContext(e.Args[0])
	}
	if e.Kind == syntax.Binary && e.Text == "=>" {
		return needsContext(e.Args[1])
	}
	return isBareBraces(e) || e.Kind == syntax.Tuple || e.Kind == syntax.Binary && e.Text == "++" && needsContext(e.Args[0])
}

// operands checks both sides of an operator, giving each the other's type as its context.
func (c *checker) operands(e *syntax.Expr, in *env, hint *types.Type) (left, right *tree.Expr) {
	if needsContext(e.Args[0]) && !needsContext(e.Args[1]) && hint == nil {
		right = c.expr(e.Args[1], in, nil)
		return c.expr(e.Args[0], in, right.Type), right
	}
	left = c.expr(e.Args[0], in, hint)
	return left, c.expr(e.Args[1], in, left.Type)
}

// equality compares in the wider type, so that a union is unequal to a member that it is not.
func (c *checker) equality(e *syntax.Expr, in *env) *tree.Expr {
	left, right := c.operands(e, in, nil)
	if !overlap(left.Type, right.Type) {
		c.mismatch(e.Pos, []*types.Type{left.Type, right.Type}, "%v cannot be compared with %v", left.Type, right.Type)
	}
	common := wider(left.Type, right.Type)
	return tree.Formula(tree.Equal, c.convert(left, common), c.convert(right, common))
}

// alike narrows the left operand to one of some kinds, guided by the right one where a union has several.
func (c *checker) alike(e *syntax.Expr, left, right *tree.Expr, kinds ...types.Kind) *tree.Expr {
	if left.Type.Kind == types.Union && left.Type.Member(right.Type) >= 0 && membersOfKind(right.Type, kinds...) != nil {
		return c.convert(left, right.Type)
	}
	return c.narrow(left, e.Text, kinds...)
}

func (c *checker) ordering(e *syntax.Expr, in *env) *tree.Expr {
	left, right := c.operands(e, in, nil)
	left = c.alike(e, left, right, types.Int, types.Seq, types.Set)
	order := tree.Formula(tree.Less, left, c.convert(right, left.Type))
	switch left.Type.Kind {
	case types.Seq:
		order.Op = tree.IsPrefix
	case types.Set:
		order.Op = tree.IsSubset
	}
	order.OrEqual, order.Reversed = len(e.Text) == 2, e.Text[0] == '>'
	return order
}

func (c *checker) membership(e *syntax.Expr, in *env) *tree.Expr {
	if bounds := e.Args[1].AsRange(); bounds != nil {
		within := func(n *tree.Expr) *tree.Expr {
			return between(c.exprAs(bounds.Low, in, types.IntType), n, c.exprAs(bounds.High, in, types.IntType))
		}
		n := c.exprAs(e.Args[0], in, types.IntType)
		if n.Op == tree.Read {
			return within(n)
		}
		return let(n, within)
	}
	if needsContext(e.Args[1]) {
		member := c.expr(e.Args[0], in, nil)
		return tree.Formula(tree.Has, c.exprAs(e.Args[1], in, setOf(member.Type)), member)
	}
	set := c.keyed(c.collection(e.Args[1], in))
	return tree.Formula(tree.Has, set, c.exprAs(e.Args[0], in, set.Type.Key))
}

// connective checks /\ and \/, which between sets are intersection and union.
func (c *checker) connective(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	onTruths, onSets := tree.And, tree.Intersection
	if e.Text == `\/` {
		onTruths, onSets = tree.Or, tree.Union
	}
	left, right := c.operands(e, in, hint)
	if left.Type.Kind == types.Set {
		return tree.NewExpr(onSets, left.Type, left, c.convert(right, left.Type))
	}
	return tree.Formula(onTruths, c.convert(left, types.BoolType), c.convert(right, types.BoolType))
}

// otherwise checks a [*] b. Its type has the values of both, but two types with nothing in common need a context
// that wants both, or one of them must be nil.
func (c *checker) otherwise(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	var first, second *tree.Expr
	if hint == nil {
		first, second = c.operands(e, in, nil)
	} else {
		first, second = c.widened(c.expr(e.Args[0], in, hint), hint), c.widened(c.expr(e.Args[1], in, hint), hint)
	}
	if !overlap(first.Type, second.Type) && first.Type.Kind != types.Null && second.Type.Kind != types.Null {
		c.mismatch(e.Pos, []*types.Type{first.Type, second.Type}, "one side of this [*] is %v, and the other %v", first.Type, second.Type)
	}
	return c.either(first, second)
}

// either is the first of two expressions that has a value.
func (c *checker) either(first, second *tree.Expr) *tree.Expr {
	t := wider(first.Type, second.Type)
	if t.Kind == types.Int && !t.IsEnum() && first.Type != second.Type {
		t = types.IntType
	}
	return tree.NewExpr(tree.Otherwise, t, c.convert(first, t), c.convert(second, t))
}

func (c *checker) appended(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	if needsContext(e.Args[0]) && len(membersOfKind(hint, types.Seq)) != 1 {
		last := c.expr(e.Args[1], in, nil)
		return join(c.exprAs(e.Args[0], in, &types.Type{Kind: types.Seq, Elem: last.Type}), last)
	}
	seq := c.narrow(c.expr(e.Args[0], in, hint), "++", types.Seq)
	return join(seq, c.exprAs(e.Args[1], in, seq.Type.Elem))
}

func join(seq, last *tree.Expr) *tree.Expr {
	return tree.NewExpr(tree.Concat, seq.Type, seq, tree.NewExpr(tree.MakeSeq, seq.Type, last))
}

// combination checks +, - and *.
func (c *checker) combination(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	if membersOfKind(hint, types.Seq, types.Set, types.Func) == nil {
		hint = nil
	}
	left, right := c.operands(e, in, hint)
	kinds := []types.Kind{types.Int, types.Set}
	if e.Text == "+" {
		kinds = append(kinds, types.Seq, types.Func)
	}
	left = c.alike(e, left, right, kinds...)
	switch t := left.Type; {
	case t.IsEnum():
		c.fail(e.Pos, "%s does not apply to %v", e.Text, t)
	case t.Kind == types.Int:
		return tree.NewExpr(arithmetic[e.Text], types.IntType, left, c.convert(right, types.IntType))
	case t.Kind == types.Func:
		return c.overlaid(left, c.convert(right, t))
	case t.Kind == types.Set && !overlap(t, right.Type) && overlap(t.Key, right.Type):
		c.fail(right.Pos, "%s joins two sets; write this member between braces", e.Text)
	case t.Kind == types.Set:
		return tree.NewExpr(setOperators[e.Text], t, left, c.convert(right, t))
	case !overlap(t, right.Type) && overlap(t.Elem, right.Type):
		c.report(source.Warningf(e.Pos, "+ between a sequence and an element is read as ++"))
		return join(left, c.convert(right, t.Elem))
	}
	return tree.NewExpr(tree.Concat, left.Type, left, c.convert(right, left.Type))
}
