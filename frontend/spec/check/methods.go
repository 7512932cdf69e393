package check

import (
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// derivedMethods are those that the core lacks.
var derivedMethods = []string{"dom", "rng", "max", "min", "choose", "isEmpty"}

func (c *checker) derived(method string, operand *tree.Expr) *tree.Expr {
	if method == "isEmpty" {
		whole := c.narrow(operand, ".isEmpty", types.Seq, types.Set, types.Func)
		return tree.Formula(tree.Equal, whole, &tree.Expr{Op: tree.First, Pos: whole.Pos, Type: whole.Type})
	}
	if method == "dom" || method == "rng" {
		whole := c.narrow(operand, "."+method, types.Func, types.Seq)
		switch isSeq := whole.Type.Kind == types.Seq; {
		case isSeq && method == "dom":
			return c.indices(whole)
		case isSeq || method == "dom":
			return c.asSet(whole)
		}
		return let(whole, func(f *tree.Expr) *tree.Expr {
			key := over(f)
			return collect(singleton(tree.NewExpr(tree.Apply, f.Type.Elem, f, key.Var.Expr())), key)
		})
	}
	set := c.asSet(c.narrow(operand, "."+method, types.Set, types.Seq))
	if method == "choose" {
		return some(set)
	}
	if set.Type.Key.Kind != types.Int {
		c.fail(set.Pos, ".%s needs numbers, and these are values of %v", method, set.Type.Key)
	}
	return let(set, func(set *tree.Expr) *tree.Expr {
		best, other := over(set), over(set)
		beats := atMost(other.Var.Expr(), best.Var.Expr())
		beats.Reversed = method == "min"
		return some(collect(when(quantified(tree.All, beats, other), singleton(best.Var.Expr())), best))
	})
}

// indices is the set of a sequence's.
func (c *checker) indices(seq *tree.Expr) *tree.Expr {
	last := tree.NewExpr(tree.Subtract, types.IntType, size(seq), c.literal(seq.Pos, types.IntType, 1))
	return c.numbers(c.literal(seq.Pos, types.IntType, 0), last)
}

// subsequence checks s.sub(i, j), which has the elements whose indices are from i to j.
func (c *checker) subsequence(e *syntax.Expr, seq *tree.Expr, in *env) *tree.Expr {
	if len(e.Args) != 3 {
		c.fail(e.Pos, ".sub takes 2 arguments, the first index and the last")
	}
	return let(c.exprAs(e.Args[1], in, types.IntType), func(first *tree.Expr) *tree.Expr {
		return let(c.exprAs(e.Args[2], in, types.IntType), func(last *tree.Expr) *tree.Expr {
			prefix := over(seq)
			index := tree.NewExpr(tree.Subtract, types.IntType, size(prefix.Var.Expr()), c.literal(e.Pos, types.IntType, 1))
			piece := tree.NewExpr(tree.MakeSeq, seq.Type, tree.NewExpr(tree.Last, seq.Type.Elem, prefix.Var.Expr()))
			return collect(when(between(first, index, last), piece), prefix)
		})
	})
}

// overlaid is f + g for functions: g where that is defined, and elsewhere f.
func (c *checker) overlaid(f, g *tree.Expr) *tree.Expr {
	return let(f, func(f *tree.Expr) *tree.Expr {
		return let(g, func(g *tree.Expr) *tree.Expr {
			key := over(tree.NewExpr(tree.Union, setOf(f.Type.Key), c.asSet(f), c.asSet(g)))
			at := func(h *tree.Expr) *tree.Expr { return tree.NewExpr(tree.Apply, h.Type.Elem, h, key.Var.Expr()) }
			return collect(entry(f.Type, key.Var.Expr(), tree.NewExpr(tree.Otherwise, f.Type.Elem, at(g), at(f))), key)
		})
	})
}
