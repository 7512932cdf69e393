package check

import (
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// binders checks some declarations, each within the reach of those before it, and returns what follows them.
func (c *checker) binders(decls []syntax.Decl, in *env) ([]tree.Binder, *env) {
	fresh := c.unique("name")
	for _, name := range syntax.Names(decls...) {
		fresh(name)
	}
	binders := make([]tree.Binder, len(decls))
	for i, decl := range decls {
		if c.isDrawn(decl, in) {
			binders[i] = c.drawn(decl.Name, c.collection(decl.Among, in))
		} else {
			binders[i].Var = c.variable(decl)
		}
		in = c.bind(decl, binders[i].Var.Expr(), in)
	}
	return binders, in
}

// isDrawn reports whether a declaration has :IN before anything but a range with fixed bounds, which is a type.
func (c *checker) isDrawn(decl syntax.Decl, in *env) bool {
	bounds := decl.Among.AsRange()
	return decl.Among != nil && (bounds == nil || !c.isFixed(bounds.Low, in) || !c.isFixed(bounds.High, in) ||
		c.constant(bounds.Low) > c.constant(bounds.High))
}

// isFixed reports whether an expression is made of numbers, CONSTs and arithmetic.
func (c *checker) isFixed(e *syntax.Expr, in *env) bool {
	fixed := func(part *syntax.Expr) bool { return c.isFixed(part, in) }
	switch e.Kind {
	case syntax.Ident:
		if in.find(e.Text) != nil || c.constants[e.Text] == nil {
			return false
		}
		if _, known := c.fixed[e.Text]; !known {
			c.fixed[e.Text] = false // while it is worked out
			i := slices.IndexFunc(c.module.Globals, func(global syntax.Global) bool { return global.Text == e.Text })
			c.fixed[e.Text] = c.isFixed(c.module.Globals[i].Init, &env{})
		}
		return c.fixed[e.Text]
	case syntax.Unary, syntax.Binary:
		return arithmetic[e.Text] != 0 && fixed(e.Args[0]) && fixed(e.Args[len(e.Args)-1])
	}
	return e.Kind == syntax.Number
}

// collection checks what follows IN. For f.dom it may return the function itself, whose keys the core can test and list.
func (c *checker) collection(e *syntax.Expr, in *env) *tree.Expr {
	if e.Kind != syntax.Select || e.Text != "dom" || c.namesType(e.Args[0], in) {
		return c.narrow(c.expr(e, in, nil), "IN", types.Set, types.Seq)
	}
	operand := c.selected(e, in)
	if operand.Type.Kind == types.Func {
		return operand
	}
	return c.narrow(c.selection(e, operand), "IN", types.Set, types.Seq)
}

// asSet is the set of a sequence's elements or of a function's keys.
func (c *checker) asSet(whole *tree.Expr) *tree.Expr {
	switch whole.Type.Kind {
	case types.Seq:
		return tree.NewExpr(tree.AsSet, setOf(whole.Type.Elem), whole)
	case types.Func:
		key := over(whole)
		c.loose[key.Var] = !c.keepsRanges(whole)
		return collect(singleton(key.Var.Expr()), key)
	}
	return whole
}

// keyed is a set or function with the members or keys that IN finds in a collection.
func (c *checker) keyed(whole *tree.Expr) *tree.Expr {
	if whole.Type.Kind == types.Seq {
		return c.asSet(whole)
	}
	return whole
}

func (c *checker) drawn(name syntax.Name, whole *tree.Expr) tree.Binder {
	binder := over(c.keyed(whole))
	binder.Var = c.member(name, binder.Among)
	return binder
}

// member makes a variable for the members of a set or the keys of a function. It has their range only if they keep to it.
func (c *checker) member(name syntax.Name, whole *tree.Expr) *tree.Var {
	v := c.taking(name, whole.Type.Key, whole)
	if c.loose[v] && v.Type.Kind == types.Int && !v.Type.IsEnum() {
		v.Type = types.IntType
	}
	return v
}

// taking makes a variable whose values come from an expression, and whose type nobody has declared.
func (c *checker) taking(name syntax.Name, t *types.Type, from *tree.Expr) *tree.Var {
	v := c.newVar(name, t)
	c.loose[v] = !c.keepsRanges(from)
	return v
}

// over ranges over the members of a set, the keys of a function or the prefixes of a sequence.
func over(whole *tree.Expr) tree.Binder {
	v := &tree.Var{Pos: whole.Pos, Type: whole.Type.Key}
	if whole.Type.Kind == types.Seq {
		v.Type = whole.Type
	}
	if !whole.Total() { // so that it is evaluated ahead, where having no value is not taken for being empty
		whole = let(whole, func(same *tree.Expr) *tree.Expr { return same })
	}
	return tree.Binder{Var: v, Among: whole, Drawn: true}
}

// bind gives the names of a declaration their meaning: a value, or for a pattern its parts.
func (c *checker) bind(decl syntax.Decl, value *tree.Expr, in *env) *env {
	if decl.Parts == nil {
		c.newVar(decl.Name, value.Type) // which refuses a built-in name
		return in.naming(decl.Text, value)
	}
	for i, part := range c.parts(value, len(decl.Parts), decl.Pos) {
		in = c.bind(decl.Parts[i], part, in)
	}
	return in
}

// parameters brings a routine's parameters into reach. It returns too the guard that those declared with :IN ask
// for, if there are any.
func (c *checker) parameters(decls []syntax.Decl, params []*tree.Var, in *env) (*env, *tree.Cmd) {
	var tests []*tree.Cmd
	for i, decl := range decls {
		if c.isDrawn(decl, in) {
			tests = append(tests, tree.Guard(tree.Formula(tree.Has, c.keyed(c.collection(decl.Among, in)), params[i].Expr())))
		}
		in = c.bind(decl, params[i].Expr(), in)
	}
	if tests == nil {
		return in, nil
	}
	return in, guardUnit(tests[0].Pos, tree.Then(tests...))
}

func (c *checker) quantifier(e *syntax.Expr, in *env) *tree.Expr {
	binders, in := c.binders(e.Decls, in)
	op := tree.All
	if e.Text == "EXISTS" {
		op = tree.Exists
	}
	return quantified(op, c.exprAs(e.Args[0], in, types.BoolType), binders...)
}

func quantified(op tree.Op, body *tree.Expr, binders ...tree.Binder) *tree.Expr {
	for _, binder := range slices.Backward(binders) {
		body = tree.NewExpr(op, body.Type, body)
		body.Binder = binder
	}
	return body
}
