package lower

import (
	"slices"
	"strings"

	"bmc/frontend/spec/tree"
	"bmc/system/source"
)

// MaxInstances is the most threads of a family, choices of a fair step or cases of a liveness claim.
const MaxInstances = 1024

// instance gives each of some variables a value.
type instance struct {
	vars   []*tree.Var
	values []*tree.Expr
}

// instances lists every way to give some variables values in scope.
func (l *lowering) instances(vars []*tree.Var, pos source.Pos, what string) []instance {
	all := []instance{{vars: vars}}
	for _, v := range vars {
		if len(all)*l.Scope.Count(v.Type) > MaxInstances {
			l.errorf(pos, "this is past the limit on %s, %d; narrow the type of %s", what, MaxInstances, v.Name)
			return nil
		}
		var longer []instance
		for _, start := range all {
			for _, value := range l.Domain(v.Type) {
				literal := &tree.Expr{Op: tree.Literal, Pos: v.Pos, Type: v.Type, Value: value}
				longer = append(longer, instance{vars, append(slices.Clone(start.values), literal)})
			}
		}
		all, l.Listed = longer, append(l.Listed, v.Type)
	}
	return all
}

// title is a name with the values of an instance after it, as in Client(2), or if labelled Put(item = 2).
func (l *lowering) title(name string, in instance, labelled bool) string {
	if in.values == nil {
		return name
	}
	texts := make([]string, len(in.values))
	for i, value := range in.values {
		if texts[i] = l.Printer().Text(value.Type, value.Value); labelled {
			texts[i] = in.vars[i].Name + " = " + texts[i]
		}
	}
	return name + "(" + strings.Join(texts, ", ") + ")"
}

// command is a copy of a command with the values in place of the variables.
func (in instance) command(c *tree.Cmd) *tree.Cmd {
	if len(c.Parts) > 0 && c.Expr == nil {
		return c.Map(in.command)
	}
	changed := c.Map(in.command)
	if c.Expr != nil {
		changed.Expr = in.expr(c.Expr)
	}
	changed.Args = in.exprs(c.Args)
	return changed
}

func (in instance) expr(e *tree.Expr) *tree.Expr {
	if i := slices.Index(in.vars, e.Var); i >= 0 && e.Op == tree.Read {
		return in.values[i]
	}
	changed := e.With(in.exprs(e.Args)...)
	if e.Binder.Among != nil {
		changed.Binder.Among = in.expr(e.Binder.Among)
	}
	return changed
}

func (in instance) exprs(list []*tree.Expr) []*tree.Expr {
	changed := slices.Clone(list)
	for i, e := range list {
		changed[i] = in.expr(e)
	}
	return changed
}

// families writes out each family of threads, and each liveness claim that has free names.
func (l *lowering) families() {
	threads, claims := l.Threads, l.Claims
	l.Threads, l.Claims, l.arguments = nil, nil, map[*tree.Thread][]*tree.Expr{}
	for _, family := range threads {
		for _, in := range l.instances(family.Params, family.Pos, "the threads of a family") {
			thread := *family
			thread.Name, thread.Params, thread.Body = l.title(family.Name, in, false), nil, in.command(family.Body)
			l.Threads, l.arguments[&thread] = append(l.Threads, &thread), in.values
		}
	}
	for _, claim := range claims {
		switch claim.Kind {
		case tree.Eventually, tree.Live:
			l.cases(claim)
		case tree.Trigger:
		default:
			l.Claims = append(l.Claims, claim)
		}
	}
}

// cases adds a liveness claim, with its trigger, for each value of its free names.
func (l *lowering) cases(general *tree.Claim) {
	var vars []*tree.Var
	for _, binder := range general.Binders {
		if vars = append(vars, binder.Var); binder.Var.Type.HasRef() {
			l.errorf(binder.Var.Pos, "%s is asked for each value of %s, so that cannot hold a REF", general.Name, binder.Var.Name)
		}
	}
	for _, in := range l.instances(vars, general.Pos, "the cases of a question") {
		add := func(claim tree.Claim, trigger *tree.Claim) *tree.Claim {
			claim.Name, claim.Binders, claim.Body, claim.Trigger = l.title(claim.Name, in, false), nil, in.command(claim.Body), trigger
			claim.Description = strings.TrimSpace(l.title(claim.Description+" ", in, true))
			l.Claims = append(l.Claims, &claim)
			return &claim
		}
		var trigger *tree.Claim
		if general.Trigger != nil {
			trigger = add(*general.Trigger, nil)
		}
		add(*general, trigger)
	}
}

// choices writes out each fair action for each list of arguments, if some claim depends on fairness.
func (l *lowering) choices() {
	if !slices.ContainsFunc(l.Claims, func(claim *tree.Claim) bool { return claim.Kind == tree.Eventually }) {
		return
	}
	for _, action := range l.Actions {
		if action.Fairness == tree.Unfair {
			continue
		}
		var choices []*tree.Routine
		for _, in := range l.instances(action.Params, action.Pos, "the choices of a FAIR step") {
			choice := *action
			choice.Name, choice.Params, choice.Body = l.title(action.Name, in, true), nil, in.command(action.Body)
			for i, param := range action.Params {
				if param.Type.HasRef() { // it must be allocated
					allocated := tree.Guard(tree.Formula(tree.Equal, param.Expr(), in.values[i]))
					choice.Body = tree.Then(picks([]*tree.Var{param}), allocated, choice.Body)
				}
			}
			choices = append(choices, &choice)
		}
		action.Choices = choices
	}
}
