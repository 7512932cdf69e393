package check

import (
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// command checks a command. After an error it returns SKIP, so that what follows is checked too.
func (c *checker) command(written *syntax.Cmd, in *env) *tree.Cmd {
	checked := tree.Then()
	c.attempt(func() { checked = c.tryCommand(written, in) })
	return checked
}

func (c *checker) tryCommand(written *syntax.Cmd, in *env) *tree.Cmd {
	compound := func(verb tree.Verb) *tree.Cmd {
		cmd := &tree.Cmd{Verb: verb, Pos: written.Pos}
		for _, part := range written.Parts {
			cmd.Parts = append(cmd.Parts, c.command(part, in))
		}
		for _, name := range written.Names {
			cmd.Names = append(cmd.Names, name.Text)
		}
		return cmd
	}
	switch written.Kind {
	case syntax.Return:
		return unit(written.Pos, c.ret(written, in))
	case syntax.Raise:
		return compound(tree.Raise)
	case syntax.Assign:
		return unit(written.Pos, c.assignment(written, in))
	case syntax.Bare:
		return unit(written.Pos, c.callCommand(written.Expr, in))
	case syntax.Atomic:
		return compound(tree.Atomic)
	case syntax.Loop:
		return compound(tree.Loop)
	case syntax.Except:
		return compound(tree.Except)
	case syntax.Guard:
		guard := tree.Then()
		c.attempt(func() { guard = unit(written.Pos, tree.Guard(c.exprAs(written.Expr, in, types.BoolType))) })
		return tree.Then(guard, c.command(written.Parts[0], in))
	case syntax.Var:
		return c.locals(written.Decls, written.Parts[0], in)
	case syntax.Choice:
		return c.choice(written, in)
	}
	return tree.Then(compound(tree.Sequence).Parts...)
}

func unit(pos source.Pos, c *tree.Cmd) *tree.Cmd {
	return &tree.Cmd{Verb: tree.Unit, Pos: pos, Parts: []*tree.Cmd{c}}
}

func (c *checker) choice(written *syntax.Cmd, in *env) *tree.Cmd {
	written = syntax.Stretch(written, func(name string) bool { return c.bound(name, in) })
	if written.Kind != syntax.Choice {
		return c.command(written, in)
	}
	choice := c.command(written.Parts[0], in)
	for i, part := range written.Parts[1:] {
		verb := tree.Either
		if written.Else[i+1] {
			verb = tree.Else
		}
		choice = tree.NewCmd(verb, choice, c.command(part, in))
	}
	return choice
}

func (c *checker) locals(decls []syntax.Decl, body *syntax.Cmd, in *env) *tree.Cmd {
	if len(decls) == 0 {
		return c.command(body, in)
	}
	var local *tree.Var
	var initial *tree.Expr
	switch decl := decls[0]; {
	case decl.Init == nil:
		local = c.variable(decl)
		rest := c.locals(decls[1:], body, in.with(local))
		return &tree.Cmd{Verb: tree.Choose, Pos: decl.Pos, Vars: []*tree.Var{local}, Parts: []*tree.Cmd{rest}}
	case isKnot(decl) && !c.bound(decl.Text, in):
		local = c.variable(decl)
		initial = c.tie(local, decl, in)
	case decl.Type != nil:
		local = c.variable(decl)
		initial = c.exprAs(decl.Init, in, local.Type)
	default:
		local, initial = c.inferred(decl, in)
	}
	return tree.Then(unit(local.Pos, tree.Assignment(local, initial)), c.locals(decls[1:], body, in.with(local)))
}

func (c *checker) ret(written *syntax.Cmd, in *env) *tree.Cmd {
	r, cmd := in.routine, &tree.Cmd{Verb: tree.Return, Pos: written.Pos}
	switch {
	case written.Expr == nil && r != nil && (r.Result != nil || in.infer):
		c.fail(written.Pos, "%s returns a value, so RET needs one", r.Name)
	case written.Expr == nil:
	case r == nil:
		c.fail(written.Expr.Pos, "only a routine can return a value")
	case r.Result != nil:
		cmd.Expr = c.exprAs(written.Expr, in, r.Result)
	default:
		cmd.Expr = c.expr(written.Expr, in, nil)
		r.Result = cmd.Expr.Type
	}
	return cmd
}

func (c *checker) callCommand(e *syntax.Expr, in *env) *tree.Cmd {
	switch {
	case e.Kind == syntax.Apply && e.Args[0].Kind == syntax.Ident && !c.bound(e.Args[0].Text, in):
		c.unknown(e.Args[0], in)
	case e.Kind == syntax.Ident && syntax.Unsupported(e.Text) != "":
		c.unknown(e, in)
	case e.Kind == syntax.Ident && c.routines[e.Text] != nil:
		c.fail(e.Pos, "a call needs parentheses; did you mean %s()?", e.Text)
	case e.Kind == syntax.Binary && e.Text == "=":
		c.fail(e.Pos, "expected a command, found a comparison; did you mean :=?")
	case !c.isCall(e, in):
		c.fail(e.Pos, "expected a command, found an expression with no `:=` or `=>` after it%s",
			source.DidYouMean(e.Text, []string{"SKIP", "RET"}))
	}
	call := c.call(e, in)
	return &tree.Cmd{Verb: tree.Call, Pos: e.Pos, Routine: call.Routine, Args: call.Args}
}

// assignment makes a change to a part of a variable into an assignment to the whole.
func (c *checker) assignment(written *syntax.Cmd, in *env) *tree.Cmd {
	var setup []*tree.Cmd
	place := c.settled(c.expr(written.Place, in, nil), &setup)
	changed := c.once(c.exprAs(written.Expr, in, place.Type), &setup)
	for depth := 0; place.Op != tree.Read; place = place.Args[0] {
		if depth++; depth > MaxPlace {
			c.fail(written.Place.Pos, "this is past the limit on a place's selectors, %d", MaxPlace)
		}
		if !slices.Contains([]tree.Op{tree.Apply, tree.Deref, tree.At, tree.Field, tree.Convert}, place.Op) {
			c.fail(written.Place.Pos, "this cannot be assigned to; a place is a variable, f(x), r.field or r^")
		}
		whole := place.Args[0]
		switch place.Op {
		case tree.Apply, tree.Deref:
			changed = tree.NewExpr(tree.Define, whole.Type, whole, place.Args[1], changed)
		case tree.At:
			changed = tree.NewExpr(tree.SetAt, whole.Type, whole, place.Args[1], changed)
		case tree.Field:
			changed = tree.NewExpr(tree.SetField, whole.Type, whole, changed)
			changed.Index = place.Index
		default:
			changed = c.convert(changed, whole.Type)
		}
	}
	if place.Var.Const {
		c.fail(written.Place.Pos, "%s is a CONST, and cannot be assigned to", place.Var.Name)
	}
	assign := &tree.Cmd{Verb: tree.Assign, Pos: written.Pos, Var: place.Var, Expr: changed}
	return tree.Then(append(setup, assign)...)
}

// settled returns a place whose calls have been made, as they must happen once though the place is used twice.
func (c *checker) settled(place *tree.Expr, setup *[]*tree.Cmd) *tree.Expr {
	switch place.Op {
	case tree.Apply, tree.Deref, tree.At:
		return place.With(c.settled(place.Args[0], setup), c.once(place.Args[1], setup))
	case tree.Field, tree.Convert:
		return place.With(c.settled(place.Args[0], setup))
	}
	return place
}

// once evaluates an expression ahead if it calls or allocates.
func (c *checker) once(e *tree.Expr, setup *[]*tree.Cmd) *tree.Expr {
	if e.Pure() {
		return e
	}
	temporary := &tree.Var{Pos: e.Pos, Type: e.Type}
	*setup = append(*setup, tree.Assignment(temporary, e))
	return temporary.Expr()
}
