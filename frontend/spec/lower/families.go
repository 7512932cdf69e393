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
		all = longer
	}
	return all
}

// title is a name with the values of an instance after it, as in Client(2).
func (l *lowering) title(name string, in instance) string {
	if in.values == nil {
		return name
	}
	texts := make([]string, len(in.values))
	for i, value := range in.values {
		texts[i] = l.Printer().Text(value.Type, value.Value)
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

// families writes out each family of threads.
func (l *lowering) families() {
	threads := l.Threads
	l.Threads, l.arguments = nil, map[*tree.Thread][]*tree.Expr{}
	for _, family := range threads {
		for _, in := range l.instances(family.Params, family.Pos, "the threads of a family") {
			thread := *family
			thread.Name, thread.Params, thread.Body = l.title(family.Name, in), nil, in.command(family.Body)
			l.Threads, l.arguments[&thread] = append(l.Threads, &thread), in.values
		}
		l.list(family.Params)
	}
}

// list notes that the values of some variables have been written out.
func (l *lowering) list(vars []*tree.Var) {
	for _, v := range vars {
		l.Listed = append(l.Listed, v.Type)
	}
}
