package check

import (
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// numbers is the set low .. high. Its candidates come from the length of a sequence or from the types of the
// bounds, where those tell, and otherwise from Int.
func (c *checker) numbers(low, high *tree.Expr) *tree.Expr {
	least, _, hasLeast := c.extent(low)
	_, most, hasMost := c.extent(high)
	seq, offset := c.lengthPlus(high)
	return let(low, func(low *tree.Expr) *tree.Expr {
		if seq != nil && hasLeast && least >= offset {
			prefix := over(seq)
			n := tree.NewExpr(tree.Add, types.IntType, size(prefix.Var.Expr()), c.literal(low.Pos, types.IntType, offset))
			return collect(when(atMost(low, n), singleton(n)), prefix)
		}
		return let(high, func(high *tree.Expr) *tree.Expr {
			n := &tree.Var{Name: "..", Pos: low.Pos, Type: types.IntType}
			if hasLeast && hasMost {
				n.Type = &types.Type{Kind: types.Int, Ranged: true, Low: least, High: max(least, most)}
			}
			return collect(when(between(low, n.Expr(), high), singleton(n.Expr())), tree.Binder{Var: n})
		})
	})
}

// lengthPlus reads a number as the length of a sequence plus a fixed offset. The sequence is nil if it has no such form.
func (c *checker) lengthPlus(e *tree.Expr) (seq *tree.Expr, offset int64) {
	if e.Op == tree.Size && e.Args[0].Type.Kind == types.Seq {
		return e.Args[0], 0
	}
	if e.Op != tree.Add && e.Op != tree.Subtract || e.Args[1].Op != tree.Literal {
		return nil, 0
	}
	if seq, offset = c.lengthPlus(e.Args[0]); e.Op == tree.Add {
		return seq, offset + e.Args[1].Value.Number
	}
	return seq, offset - e.Args[1].Value.Number
}

// extent bounds a number by its form and by the ranges of its variables, if it can.
func (c *checker) extent(e *tree.Expr) (low, high int64, known bool) {
	switch {
	case e.Op == tree.Literal:
		return e.Value.Number, e.Value.Number, true
	case e.Op == tree.Read && e.Var.Global && c.isFixed(&syntax.Expr{Text: e.Var.Name}, &env{}):
		n := c.constant(&syntax.Expr{Text: e.Var.Name, Pos: e.Pos})
		return n, n, true
	case e.Op != tree.Add && e.Op != tree.Subtract:
		return e.Type.Low, e.Type.High, e.Type.Ranged && c.keepsRanges(e)
	}
	low, high, known = c.extent(e.Args[0])
	otherLow, otherHigh, otherKnown := c.extent(e.Args[1])
	if e.Op == tree.Subtract {
		otherLow, otherHigh = -otherHigh, -otherLow
	}
	low, high = low+otherLow, high+otherHigh
	return low, high, known && otherKnown && max(-low, high) <= syntax.MaxInteger
}

// keepsRanges reports whether a value is sure to keep to the ranges in its type, being made of parts of variables that do.
func (c *checker) keepsRanges(e *tree.Expr) bool {
	switch e.Op {
	case tree.Field, tree.Apply, tree.Deref, tree.At, tree.Head, tree.Last, tree.Tail, tree.AsSet, tree.Convert,
		tree.Difference, tree.Intersection, tree.Collect:
		return c.keepsRanges(e.Args[0])
	case tree.When:
		return c.keepsRanges(e.Args[1])
	case tree.Let:
		c.loose[e.Var] = !c.keepsRanges(e.Args[0])
		return c.keepsRanges(e.Args[1])
	case tree.MakeSet:
		return !slices.ContainsFunc(e.Args, func(member *tree.Expr) bool { return member.Type != e.Type.Key || !c.keepsRanges(member) })
	}
	return e.Op == tree.Read && !c.loose[e.Var]
}
