package check

import (
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// Every form that builds a collection from a rule is a Collect: the union of a small piece for each value of a
// variable. A value whose piece has no value adds nothing, which is how a condition filters.

func collect(piece *tree.Expr, binders ...tree.Binder) *tree.Expr {
	return quantified(tree.Collect, piece, binders...)
}

func setOf(member *types.Type) *types.Type { return &types.Type{Kind: types.Set, Key: member} }

func singleton(member *tree.Expr) *tree.Expr {
	return tree.NewExpr(tree.MakeSet, setOf(member.Type), member)
}

// entry is the function of a type that has one key.
func entry(t *types.Type, key, result *tree.Expr) *tree.Expr {
	return tree.NewExpr(tree.Define, t, &tree.Expr{Op: tree.First, Pos: key.Pos, Type: t}, key, result)
}

func when(condition, value *tree.Expr) *tree.Expr {
	return tree.NewExpr(tree.When, value.Type, condition, value)
}

func some(set *tree.Expr) *tree.Expr { return tree.NewExpr(tree.Some, set.Type.Key, set) }

// let evaluates an expression once, for another that may use it often or never.
func let(value *tree.Expr, use func(*tree.Expr) *tree.Expr) *tree.Expr {
	v := &tree.Var{Pos: value.Pos, Type: value.Type}
	body := use(v.Expr())
	return &tree.Expr{Op: tree.Let, Pos: value.Pos, Type: body.Type, Var: v, Args: []*tree.Expr{value, body}}
}

func atMost(low, high *tree.Expr) *tree.Expr {
	order := tree.Formula(tree.Less, low, high)
	order.OrEqual = true
	return order
}

func between(low, n, high *tree.Expr) *tree.Expr {
	return tree.Formula(tree.And, atMost(low, n), atMost(n, high))
}

func size(e *tree.Expr) *tree.Expr { return tree.NewExpr(tree.Size, types.IntType, e) }

// together is the value of some binders: that of the only one, or else a tuple.
func together(binders []tree.Binder) *tree.Expr {
	if len(binders) == 1 {
		return binders[0].Var.Expr()
	}
	parts := make([]*tree.Expr, len(binders))
	for i, binder := range binders {
		parts[i] = binder.Var.Expr()
	}
	return tupleOf(parts)
}

// lambda checks (\ x | e). A parameter with no type of its own has that of the keys which the context wants.
func (c *checker) lambda(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	wanted := soleMember(hint, types.Func)
	var binders []tree.Binder
	if whole := (syntax.Decl{Name: e.Decls[0].Name, Parts: e.Decls}); wanted.Key != nil && slices.ContainsFunc(e.Decls, c.isUntyped) {
		if len(e.Decls) == 1 {
			whole = e.Decls[0]
		}
		if i := slices.IndexFunc(e.Decls, func(decl syntax.Decl) bool { return decl.Type != nil || decl.Among != nil }); i >= 0 {
			c.fail(e.Decls[i].Pos, "give every parameter of this function a type, or none")
		}
		binders = []tree.Binder{{Var: c.newVar(whole.Name, wanted.Key)}}
		in = c.bind(whole, binders[0].Var.Expr(), in)
	} else {
		binders, in = c.binders(e.Decls, in)
	}
	key, result := c.widened(together(binders), wanted.Key), c.fitted(c.expr(e.Args[0], in, wanted.Elem), wanted.Elem)
	t := &types.Type{Kind: types.Func, Key: key.Type, Elem: result.Type}
	c.limitParts(t, e.Pos)
	return collect(entry(t, key, result), binders...)
}

func (c *checker) isUntyped(decl syntax.Decl) bool {
	if decl.Type != nil || decl.Among != nil {
		return false
	}
	return slices.ContainsFunc(decl.Parts, c.isUntyped) || decl.Parts == nil && c.namesake(decl.Name) == nil
}

// everywhere is the function of a type that has one result for all keys.
func everywhere(t *types.Type, result *tree.Expr) *tree.Expr {
	return let(result, func(result *tree.Expr) *tree.Expr {
		key := &tree.Var{Name: "*", Pos: result.Pos, Type: t.Key}
		return collect(entry(t, key.Expr(), result), tree.Binder{Var: key})
	})
}

// comprehension checks {x :IN s | p | e}. It is a sequence if the context wants one, or if s is one and the context
// does not want a set.
func (c *checker) comprehension(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	if e.Type != nil {
		hint = c.typeOf(e.Type)
	}
	binders, inner := c.binders(e.Decls, in)
	wanted, element := soleMember(hint, types.Set, types.Seq), together(binders)
	seq := c.elementsOf(e.Decls, binders)
	ordered := wanted.Kind == types.Seq || seq != nil && wanted.Kind != types.Set
	switch first := e.Decls[0]; {
	case ordered && seq != nil:
		binders[0] = over(seq)
		c.loose[binders[0].Var] = !c.keepsRanges(seq)
		element = tree.NewExpr(tree.Last, seq.Type.Elem, binders[0].Var.Expr())
		inner = c.bind(first, element, in)
	case ordered && (len(binders) > 1 || element.Type.Kind != types.Int || first.Among != nil && first.Among.AsRange() == nil):
		c.fail(e.Pos, "a comprehension that makes a sequence has one variable, which ranges over a sequence or lo .. hi")
	}
	condition, want := c.exprAs(e.Args[0], inner, types.BoolType), wanted.Key
	if wanted.Kind == types.Seq {
		want = wanted.Elem
	}
	if ordered && seq != nil {
		condition = tree.Formula(tree.And, tree.Formula(tree.Equal, element, element), condition) // the empty prefix has no element
	}
	if len(e.Args) == 2 {
		element = c.expr(e.Args[1], inner, want)
	}
	piece := singleton(c.fitted(element, want))
	if ordered {
		piece.Op, piece.Type = tree.MakeSeq, &types.Type{Kind: types.Seq, Elem: piece.Type.Key}
	}
	c.limitParts(piece.Type, e.Pos)
	made := collect(when(condition, piece), binders...)
	if e.Type != nil {
		made = c.convert(made, hint)
		made.Type = hint
	}
	return made
}

// elementsOf is the sequence from which the only variable of a comprehension is drawn, if there is one.
func (c *checker) elementsOf(decls []syntax.Decl, binders []tree.Binder) *tree.Expr {
	whole := binders[0].Among
	if len(binders) > 1 || whole == nil || decls[0].Among.Kind == syntax.Select && (decls[0].Among.Text == "asSet" || decls[0].Among.Text == "rng") {
		return nil
	}
	if whole.Op == tree.Let && whole.Args[1].Op == tree.Read {
		whole = whole.Args[0]
	}
	if whole.Op != tree.AsSet {
		return nil
	}
	return whole.Args[0]
}
