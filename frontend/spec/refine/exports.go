package refine

import (
	"fmt"
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// export is a routine whose calls are visible, as each module declares it.
type export struct {
	own, abstract *tree.Routine
	// ways are the abstract module's actions that call it.
	ways []*tree.Routine
}

// exportNamed is the place of a routine among the exports, or -1.
func (p *Pair) exportNamed(name string) int {
	return slices.IndexFunc(p.exports, func(e *export) bool { return e.own.Name == name })
}

// matchExports pairs the exported routines by name. A module without EXPORT has the other's.
func (p *Pair) matchExports(module, abstractModule *syntax.Module) (errors source.Diagnostics) {
	own, abstract := exportedRoutines(p.Own, module), exportedRoutines(p.Abstract, abstractModule)
	if own == nil && abstract == nil {
		return source.Diagnostics{source.Errorf(module.Implements.Pos,
			"neither %s nor %s exports a routine, so there are no calls to compare; name them after EXPORT", p.Own.Name, p.Abstract.Name)}
	}
	var seen []string
	for _, name := range slices.Concat(own, abstract) {
		if slices.Contains(seen, name.Text) {
			continue
		}
		seen = append(seen, name.Text)
		omits := func(list []syntax.Name) bool {
			return list != nil && !slices.ContainsFunc(list, func(other syntax.Name) bool { return other.Text == name.Text })
		}
		switch e := (&export{own: routineNamed(p.Own, name.Text), abstract: routineNamed(p.Abstract, name.Text)}); {
		case e.abstract == nil || omits(abstract):
			errors = append(errors, source.Errorf(name.Pos,
				"%s exports %s, but %s does not; to make it an invisible step, name it in STEPS and not in EXPORT",
				p.Own.Name, name.Text, p.Abstract.Name))
		case e.own == nil || omits(own):
			d := source.Errorf(module.Implements.Pos, "%s exports %s, so %s must too", p.Abstract.Name, name.Text, p.Own.Name)
			d.Notes = []source.Diagnostic{source.Notef(name.Pos, "it is exported here")}
			errors = append(errors, d)
		case p.difference(e) != "":
			d := source.Errorf(e.own.Pos, "%s", p.difference(e))
			d.Notes = []source.Diagnostic{source.Notef(e.abstract.Pos, "%s declares it here", p.Abstract.Name)}
			errors = append(errors, d)
		default:
			p.exports = append(p.exports, e)
		}
	}
	return errors
}

func exportedRoutines(p *tree.Program, module *syntax.Module) (names []syntax.Name) {
	for _, name := range module.Exports {
		if routineNamed(p, name.Text) != nil {
			names = append(names, name)
		}
	}
	return names
}

// difference says why the calls of a routine's two declarations cannot be compared, or is "".
func (p *Pair) difference(e *export) string {
	name, other := e.own.Name, p.Abstract.Name
	if len(e.own.Params) != len(e.abstract.Params) {
		return fmt.Sprintf("the parameters of %s number %d here, but %d in %s", name, len(e.own.Params), len(e.abstract.Params), other)
	}
	hasRef := e.own.Result.HasRef()
	for i, param := range e.own.Params {
		if want := e.abstract.Params[i].Type; !types.Same(param.Type, want) {
			return fmt.Sprintf("the parameter %s of %s is %s", param.Name, name, contrast(param.Type, want, other))
		}
		hasRef = hasRef || param.Type.HasRef()
	}
	switch {
	case !types.Same(e.own.Result, e.abstract.Result):
		return fmt.Sprintf("%s returns %s", name, contrast(e.own.Result, e.abstract.Result, other))
	case hasRef:
		return fmt.Sprintf("%s passes a REF, which means nothing outside its module; pass what it stands for", name)
	}
	return ""
}

// contrast names two types that differ. Either may be nil, and they may have one name.
func contrast(own, abstract *types.Type, module string) string {
	text := func(t *types.Type) string {
		if t == nil {
			return "nothing"
		}
		return t.String()
	}
	if text(own) == text(abstract) {
		return fmt.Sprintf("%v, which %s declares differently", own, module)
	}
	return fmt.Sprintf("%s here, but %s in %s", text(own), text(abstract), module)
}

// offerAbstract gives the abstract module an action for each export. Its threads that call exports are no part of
// it, but clients that it has for its own questions.
func (p *Pair) offerAbstract() {
	a := p.Abstract
	a.Threads = slices.DeleteFunc(a.Threads, func(t *tree.Thread) bool { return len(p.calledBy(t.Body)) > 0 })
	for _, e := range p.exports {
		if actionsNamed(a, e.abstract.Name) == nil {
			a.Actions = append(a.Actions, actionFor(e.abstract))
		}
	}
}

// offerOwn has the exports called that no step or thread of the implementation calls, for they would pass unchecked.
func (p *Pair) offerOwn() {
	if idle := p.offerAtomically(); idle != nil {
		p.Own.Threads = append(p.Own.Threads, p.caller(idle))
	}
}

// Offer gives a checked implementation the steps that it has in a Pair, so that its own questions are about the same runs.
func Offer(own *tree.Program, exports []syntax.Name) {
	p := &Pair{Own: own}
	for _, name := range exports {
		if r := routineNamed(own, name.Text); r != nil && p.exportNamed(r.Name) < 0 {
			p.exports = append(p.exports, &export{own: r})
		}
	}
	p.offerAtomically()
}

// offerAtomically makes a step of each export that nothing calls. If one could be interrupted, it returns them instead.
func (p *Pair) offerAtomically() (idle []*tree.Routine) {
	own := p.Own
	var called []*tree.Routine
	for _, thread := range own.Threads {
		called = append(called, p.calledBy(thread.Body)...)
	}
	for _, e := range p.exports {
		if actionsNamed(own, e.own.Name) == nil && !slices.Contains(called, e.own) {
			idle = append(idle, e.own)
		}
	}
	interrupts := own.Threads != nil || p.invisible(own) != nil
	if interrupts && slices.ContainsFunc(idle, func(r *tree.Routine) bool { return r.Kind == tree.Proc && r.Body.Verb != tree.Atomic }) {
		return idle
	}
	for _, r := range idle {
		own.Actions = append(own.Actions, actionFor(r))
	}
	return nil
}

func actionsNamed(p *tree.Program, name string) (actions []*tree.Routine) {
	for _, action := range p.Actions {
		if action.Name == name {
			actions = append(actions, action)
		}
	}
	return actions
}

// invisible lists a module's actions that are not exported.
func (p *Pair) invisible(module *tree.Program) (actions []*tree.Routine) {
	for _, action := range module.Actions {
		if p.exportNamed(action.Name) < 0 {
			actions = append(actions, action)
		}
	}
	return actions
}

// like makes a routine with the signature of another and no body, and returns what reads its parameters.
func like(r *tree.Routine) (*tree.Routine, []*tree.Expr) {
	twin := &tree.Routine{Name: r.Name, Pos: r.Pos, Kind: r.Kind, Result: r.Result}
	for _, param := range r.Params {
		own := *param
		twin.Params = append(twin.Params, &own)
	}
	return twin, reads(twin.Params)
}

func reads(vars []*tree.Var) []*tree.Expr {
	exprs := make([]*tree.Expr, len(vars))
	for i, v := range vars {
		exprs[i] = v.Expr()
	}
	return exprs
}

// callOf calls a routine, and gives its result to a variable, if any.
func callOf(r *tree.Routine, result *tree.Var, args ...*tree.Expr) *tree.Cmd {
	return &tree.Cmd{Verb: tree.Call, Pos: r.Pos, Routine: r, Var: result, Args: args}
}

func actionFor(r *tree.Routine) *tree.Routine {
	action, args := like(r)
	action.Body = callOf(r, nil, args...)
	action.Body.Tail = true
	return action
}

// caller is a thread that calls some routines for ever, one at a time and with any arguments.
func (p *Pair) caller(routines []*tree.Routine) *tree.Thread {
	choice := tree.NewCmd(tree.Fail)
	for _, r := range routines {
		twin, args := like(r)
		call := handling(tree.NewCmd(tree.Unit, callOf(r, nil, args...)), tree.Then(), p.exceptions...)
		choice = tree.NewCmd(tree.Either, &tree.Cmd{Verb: tree.Choose, Pos: r.Pos, Vars: twin.Params, Parts: []*tree.Cmd{call}}, choice)
	}
	always := tree.NewCmd(tree.Unit, tree.Guard(p.literal(types.BoolType, 1)))
	always.Guards = true
	return &tree.Thread{Name: "(caller)", Family: "(caller)", Pos: p.Own.Pos, Body: tree.NewCmd(tree.Loop, tree.Then(always, choice))}
}

func handling(c, handler *tree.Cmd, exceptions ...string) *tree.Cmd {
	return &tree.Cmd{Verb: tree.Except, Pos: c.Pos, Names: exceptions, Parts: []*tree.Cmd{c, handler}}
}

func (p *Pair) literal(t *types.Type, n int) *tree.Expr {
	return &tree.Expr{Op: tree.Literal, Pos: p.Own.Pos, Type: t, Value: p.Own.Number(int64(n))}
}
