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

func (c *checker) threads() {
	fresh := c.unique("thread")
	for _, written := range c.module.Threads {
		fresh(written.Name)
		c.attempt(func() {
			thread := &tree.Thread{Name: written.Text, Family: written.Text, Pos: written.Pos, Conduct: tree.Conduct{Fairness: tree.Weak}}
			thread.Params = c.threadParams(written)
			in, _ := c.parameters(written.Params, thread.Params, &env{})
			thread.Body = c.command(written.Body, in)
			c.program.Threads = append(c.program.Threads, thread)
		})
	}
}

func (c *checker) threadParams(thread syntax.Thread) []*tree.Var {
	var params []*tree.Var
	binders, _ := c.binders(thread.Params, &env{})
	for _, binder := range binders {
		if binder.Drawn || binder.Var.Type.HasRef() {
			c.fail(binder.Var.Pos, "there is a thread for each value of %s, so it needs a type, and one without REFs", binder.Var.Name)
		}
		binder.Var.Const, params = true, append(params, binder.Var)
	}
	return params
}

// whereabouts checks T AT label and T(x) AT label.
func (c *checker) whereabouts(e *syntax.Expr, in *env) *tree.Expr {
	name, args := e.Args[0], []*syntax.Expr(nil)
	if name.Kind == syntax.Apply {
		name, args = name.Args[0], name.Args[1:]
	}
	threads := map[string]syntax.Thread{}
	for _, thread := range c.module.Threads {
		threads[thread.Text] = thread
	}
	thread, found := threads[name.Text]
	if !found || name.Kind != syntax.Ident {
		c.fail(name.Pos, "expected a thread before AT%s", source.DidYouMean(name.Text, namesIn(threads)))
	}
	f := &tree.Routine{Name: name.Text, Pos: e.Pos, Kind: tree.Func, Params: c.threadParams(thread), Result: types.BoolType, Body: tree.NewCmd(tree.Fail)}
	c.program.Whereabouts = append(c.program.Whereabouts, tree.Whereabouts{Routine: f, Family: name.Text, Label: e.Text})
	return c.invocation(name.Pos, f, args, in)
}

// conduct applies FAIR and NEVER.
func (c *checker) conduct() {
	named := map[string][]*tree.Conduct{}
	for _, action := range c.program.Actions {
		named[action.Name] = append(named[action.Name], &action.Conduct)
	}
	for _, thread := range c.program.Threads {
		named[thread.Name] = append(named[thread.Name], &thread.Conduct)
	}
	find := func(name syntax.Name) []*tree.Conduct {
		switch {
		case named[name.Text] != nil || c.errors > 0:
		case c.routines[name.Text] != nil:
			c.report(source.Errorf(name.Pos, "%s is no step; name it in STEPS, or name the thread that calls it here", name.Text))
		default:
			c.report(source.Errorf(name.Pos, "there is no step or thread %s%s", name.Text, source.DidYouMean(name.Text, namesIn(named))))
		}
		return named[name.Text]
	}
	for _, fair := range c.module.Fair {
		for _, conduct := range find(fair.Name) {
			if conduct.Fairness = max(conduct.Fairness, tree.Weak); fair.Strong {
				conduct.Fairness = tree.Strong
			}
		}
	}
	for _, name := range c.module.Never {
		for _, conduct := range find(name) {
			conduct.Never = true
		}
	}
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
