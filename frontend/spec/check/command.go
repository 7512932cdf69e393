package check

import (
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
	case syntax.Label:
		return compound(tree.Label)
	case syntax.Assert:
		return unit(written.Pos, c.assertion(written, in))
	case syntax.Loop:
		return compound(tree.Loop)
	case syntax.Except:
		return compound(tree.Except)
	case syntax.Guard:
		guard := tree.Then()
		c.attempt(func() { guard = guardUnit(written.Pos, tree.Guard(c.exprAs(written.Expr, in, types.BoolType))) })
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

func guardUnit(pos source.Pos, c *tree.Cmd) *tree.Cmd {
	guard := unit(pos, c)
	guard.Guards = true
	return guard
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
	decl := decls[0]
	rest := func() *tree.Cmd { return c.locals(decls[1:], body, c.bind(decl, local.Expr(), in)) }
	switch {
	case decl.Init == nil && c.isDrawn(decl, in):
		whole := c.keyed(c.collection(decl.Among, in))
		local = c.member(decl.Name, whole)
		return guardedBy(&tree.Cmd{Verb: tree.Pick, Pos: decl.Pos, Var: local, Expr: whole}, rest())
	case decl.Init == nil:
		local = c.variable(decl)
		return &tree.Cmd{Verb: tree.Choose, Pos: decl.Pos, Vars: []*tree.Var{local}, Parts: []*tree.Cmd{rest()}}
	case isKnot(decl) && !c.bound(decl.Text, in):
		local = c.variable(decl)
		initial = c.tie(local, decl, in)
	case decl.Type != nil || decl.Among != nil:
		local = c.variable(decl)
		initial = c.exprAs(decl.Init, in, local.Type)
	default:
		local, initial = c.inferred(decl, in)
		if local.Type.Ranged && !local.Type.IsEnum() && body.Assigns(decl.Text) {
			local.Type = types.IntType // nobody has said that it keeps to the range of its first value
		}
	}
	return tree.Then(unit(local.Pos, tree.Assignment(local, initial)), rest())
}

// guardedBy puts the choice of VAR x :IN s before a command. It is one with the guard or the brackets that come
// next, so that a thread does not settle on a member which those rule out.
func guardedBy(pick, c *tree.Cmd) *tree.Cmd {
	within := func(part *tree.Cmd) *tree.Cmd { return guardedBy(pick, part) }
	switch {
	case c.Verb == tree.Sequence && len(c.Parts) > 0:
		return tree.Then(within(c.Parts[0]), tree.Then(c.Parts[1:]...))
	case c.Verb == tree.Either || c.Verb == tree.Atomic:
		return c.Map(within)
	case c.Guards:
		return guardUnit(pick.Pos, tree.Then(pick, c.Parts[0]))
	}
	return tree.Then(guardUnit(pick.Pos, pick), c)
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
