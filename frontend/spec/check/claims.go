package check

import (
	"fmt"
	"strings"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

func (c *checker) claims() {
	fresh, unnamed := c.unique("question"), 0
	for _, question := range c.module.Questions {
		if question.Declared() == "" {
			unnamed++
			question.Name.Text = fmt.Sprint("invariant.", unnamed)
		}
		if question.Declared() == "deadlock" && c.module.Threads != nil {
			c.report(source.Errorf(question.Pos, "deadlock is asked of every module with threads; give this question another name"))
		}
		fresh(question.Name)
		c.attempt(func() { c.question(question) })
	}
	for _, claim := range c.asserts {
		fresh(syntax.Name{Text: claim.Name, Pos: claim.Pos})
	}
	c.program.Claims = append(c.program.Claims, c.asserts...)
}

func (c *checker) question(question syntax.Question) {
	in, kind := &env{}, tree.ClaimKind(strings.ToLower(question.Keyword))
	var binders []tree.Binder
	bind := func(name syntax.Name) {
		if kind != tree.Possible && kind != tree.Never && !c.bound(name.Text, in) && c.types[name.Text] == nil && c.namesake(name) != nil {
			if len(binders) == syntax.MaxNesting {
				c.fail(name.Pos, "this is past the limit on nesting, %d levels", syntax.MaxNesting)
			}
			free := c.variable(syntax.Decl{Name: name})
			binders, in = append(binders, tree.Binder{Var: free}), in.with(free)
		}
	}
	question.Trigger.FreeNames(bind)
	question.Claim.FreeNames(bind)
	add := func(kind tree.ClaimKind, condition *syntax.Expr) *tree.Claim {
		claim := &tree.Claim{
			Kind: kind, Name: question.Declared(), Text: question.Text, Description: question.Text, Pos: question.Pos,
			Possible: kind != tree.Invariant, Binders: binders,
			Body: &tree.Cmd{Verb: tree.Return, Pos: question.Pos, Expr: c.exprAs(condition, in, types.BoolType)},
		}
		c.program.Claims = append(c.program.Claims, claim)
		return claim
	}
	var trigger *tree.Claim
	if question.Trigger != nil {
		trigger = add(tree.Trigger, question.Trigger)
	}
	add(kind, question.Claim).Trigger = trigger
}

// assertion checks an ASSERT. It raises an exception that only lowering can handle, unless its condition is true.
func (c *checker) assertion(written *syntax.Cmd, in *env) *tree.Cmd {
	claim := &tree.Claim{Kind: tree.Assert, Name: written.Names[0].Text, Text: written.Text, Description: written.Text, Pos: written.Pos}
	claim.Body = &tree.Cmd{Verb: tree.Return, Pos: written.Pos, Expr: c.literal(written.Pos, types.BoolType, 1)}
	if claim.Name == "" {
		claim.Name = fmt.Sprint("assert.", len(c.asserts)+1)
	}
	c.asserts = append(c.asserts, claim)
	failure := &tree.Cmd{Verb: tree.Raise, Pos: written.Pos, Names: []string{claim.Exception()}}
	return tree.NewCmd(tree.Else, tree.Guard(c.exprAs(written.Expr, in, types.BoolType)), failure)
}
