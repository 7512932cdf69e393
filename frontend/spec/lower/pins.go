package lower

import (
	"slices"

	"bmc/frontend/spec/tree"
)

// pins replaces each VAR by picks. They are moved into the guard that follows, where a conjunct can pin a
// variable: rather than try all values against pn = pn1 + pn2, the core picks a prefix of pn. That is quicker,
// and it lets a piece of a sequence or key be longer than the scope allows a free choice to be.
func (l *lowering) pins(c *tree.Cmd, atomic bool) *tree.Cmd {
	if c.Verb == tree.Choose {
		return l.bind(nil, c, atomic)
	}
	atomic = atomic || c.Verb == tree.Atomic
	return c.Map(func(part *tree.Cmd) *tree.Cmd { return l.pins(part, atomic) })
}

// bind lowers a command so that it starts by giving values to some variables.
func (l *lowering) bind(vars []*tree.Var, c *tree.Cmd, atomic bool) *tree.Cmd {
	if c.Verb == tree.Choose {
		return l.bind(slices.Concat(vars, c.Vars), c.Parts[0], atomic)
	}
	if len(vars) == 0 {
		return l.pins(c, atomic)
	}
	atomic = atomic || c.Verb == tree.Atomic
	within := func(part *tree.Cmd) *tree.Cmd { return l.bind(vars, part, atomic) }
	switch {
	case c.Verb == tree.Either || c.Verb == tree.Atomic:
		return c.Map(within)
	case c.Verb == tree.Else:
		return tree.Then(l.candidates(vars, c), l.pins(c, atomic))
	case c.Verb == tree.Sequence && len(c.Parts) > 0 && c.Parts[0].Verb != tree.Unit:
		return tree.Then(within(c.Parts[0]), l.pins(tree.Then(c.Parts[1:]...), atomic))
	case len(c.Steps()) > 0 && c.Steps()[0].Verb == tree.Unit:
		return l.bindFrom(vars, c.Steps()[0], tree.Then(c.Steps()[1:]...), atomic)
	}
	return tree.Then(picks(vars), l.pins(c, atomic))
}

// bindFrom gives values to the variables that a guard or assignment mentions. The others wait for the rest, if
// no thread can rest between the two and nothing but the rest can come of it.
func (l *lowering) bindFrom(vars []*tree.Var, first, rest *tree.Cmd, atomic bool) *tree.Cmd {
	m := &matcher{lowering: l, unbound: slices.Clone(vars)}
	inner := first.Parts[0]
	if inner.Verb == tree.Test {
		m.solve(conjuncts(inner.Expr))
	} else {
		m.pickFor(inner.Operands()...)
	}
	simple := inner.Verb == tree.Test || inner.Verb == tree.Assign && !inner.Var.Global && !slices.Contains(vars, inner.Var)
	if !simple || !inner.Expr.Pure() || !atomic && inner.Expr.Any(func(e *tree.Expr) bool { return e.Op == tree.Read && e.Var.Global }) {
		m.commands, m.unbound = append([]*tree.Cmd{picks(m.unbound)}, m.commands...), nil
	}
	if inner.Verb != tree.Test {
		m.add(inner)
	}
	solved := first.Map(func(*tree.Cmd) *tree.Cmd { return tree.Then(m.commands...) })
	return tree.Then(solved, l.bind(m.unbound, rest, atomic))
}

// candidates gives values to variables whose VAR reaches over a [*], which looks at one value at a time: any in
// scope, or the pieces that an alternative's guard pins.
func (l *lowering) candidates(vars []*tree.Var, c *tree.Cmd) *tree.Cmd {
	ways := picks(vars)
	var visit func(*tree.Cmd)
	visit = func(c *tree.Cmd) {
		switch {
		case c.Verb == tree.Else || c.Verb == tree.Either:
			visit(c.Parts[0])
			visit(c.Parts[1])
		case c.Verb == tree.Test:
			m := &matcher{lowering: l, unbound: slices.Clone(vars)}
			pinning := slices.DeleteFunc(conjuncts(c.Expr), func(e *tree.Expr) bool { return !e.Pure() || !m.hasPin(e, true) })
			if m.solve(pinning); len(pinning) > 0 {
				ways = tree.NewCmd(tree.Either, ways, tree.Then(append(m.commands, picks(m.unbound))...))
			}
		case len(c.Parts) > 0 && (c.Verb == tree.Sequence || c.Verb == tree.Unit || c.Verb == tree.Atomic):
			visit(c.Parts[0])
		}
	}
	visit(c)
	return ways
}

func picks(vars []*tree.Var) *tree.Cmd {
	commands := make([]*tree.Cmd, len(vars))
	for i, v := range vars {
		commands[i] = &tree.Cmd{Verb: tree.Pick, Pos: v.Pos, Var: v}
	}
	return tree.Then(commands...)
}

// among finds a collection that has every value of a quantifier's variable for which the body can be decisive.
// It returns nil if there is none. The inner variables are bound between the quantifier and the body.
func among(quantifier tree.Op, v *tree.Var, inner []*tree.Var, body *tree.Expr) *tree.Expr {
	if quantifier == tree.All {
		if body.Op != tree.Or || body.Args[0].Op != tree.Not {
			return nil
		}
		body = body.Args[0].Args[0]
	}
	m := &matcher{unbound: append(slices.Clone(inner), v)}
	for _, conjunct := range conjuncts(body) {
		pattern, collection := collectionPin(conjunct)
		if pattern != nil && pattern.Op == tree.Read && pattern.Var == v && collection.Total() && m.known(collection) {
			return collection
		}
		if !conjunct.Total() {
			break
		}
	}
	return nil
}
