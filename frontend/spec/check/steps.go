package check

import (
	"fmt"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// actions finds the calls that are steps.
func (c *checker) actions() {
	m := c.module
	for _, name := range m.Exports {
		if !c.bound(name.Text, &env{}) && c.types[name.Text] == nil {
			c.attempt(func() { c.routine(name) })
		}
	}
	steps := m.Steps
	if m.Steps == nil && m.Threads == nil {
		steps = c.impliedSteps()
	}
	for _, step := range steps {
		c.attempt(func() { c.program.Actions = append(c.program.Actions, c.action(step)) })
	}
}

// impliedSteps lists the exported routines that are atomic.
func (c *checker) impliedSteps() []syntax.Step {
	exported := map[string]bool{}
	for _, name := range c.module.Exports {
		exported[name.Text] = true
	}
	var steps []syntax.Step
	for _, r := range c.module.Routines {
		switch {
		case r.Keyword == string(tree.Func) || c.module.Exports != nil && !exported[r.Text]:
		case r.Keyword == string(tree.AtomicProc) || r.Body.Kind == syntax.Atomic:
			steps = append(steps, syntax.Step{Name: r.Name})
		}
	}
	return steps
}

func (c *checker) action(step syntax.Step) *tree.Routine {
	r := c.routine(step.Name)
	if step.Params != nil && len(step.Params) != len(r.Params) {
		c.fail(step.Pos, "%s has %s, not %d", r.Name, plural(len(r.Params), "parameter"), len(step.Params))
	}
	action := &tree.Routine{Name: r.Name, Pos: r.Pos, Kind: r.Kind, Result: r.Result}
	call := &tree.Cmd{Verb: tree.Call, Pos: r.Pos, Routine: r, Tail: true}
	in, fresh := &env{}, c.unique("name")
	for i, param := range r.Params {
		own := *param
		action.Params, call.Args = append(action.Params, &own), append(call.Args, own.Expr())
		if step.Params != nil && fresh(step.Params[i]) {
			own.Name = step.Params[i].Text
		}
		in = in.with(&own)
	}
	if action.Body = call; step.Where != nil {
		action.Body = tree.Then(tree.Guard(c.exprAs(step.Where, in, types.BoolType)), call)
	}
	for i, param := range r.Params {
		action.Params[i].Name = param.Name
	}
	return action
}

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
		c.attempt(func() { c.program.Claims = append(c.program.Claims, c.claim(question)) })
	}
}

func (c *checker) claim(question syntax.Question) *tree.Claim {
	claim := &tree.Claim{Name: question.Declared(), Text: question.Text, Pos: question.Pos, Possible: question.Possible}
	in := &env{}
	question.Claim.FreeNames(func(name syntax.Name) {
		if !question.Possible && !c.bound(name.Text, in) && c.types[name.Text] == nil && c.namesake(name) != nil {
			if len(claim.Binders) == syntax.MaxNesting {
				c.fail(name.Pos, "this is past the limit on nesting, %d levels", syntax.MaxNesting)
			}
			free := c.variable(syntax.Decl{Name: name})
			claim.Binders, in = append(claim.Binders, tree.Binder{Var: free}), in.with(free)
		}
	})
	claim.Body = &tree.Cmd{Verb: tree.Return, Pos: question.Pos, Expr: c.exprAs(question.Claim, in, types.BoolType)}
	return claim
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
