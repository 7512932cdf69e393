package syntax

import "slices"

// Stretch settles the reach of the VARs in the alternatives of a Choice. Each takes in the later alternatives
// through the last that uses one of its names which would otherwise be unbound. The result may be a single
// alternative.
func Stretch(choice *Cmd, bound func(name string) bool) *Cmd {
	parts, isElse := slices.Clone(choice.Parts), slices.Clone(choice.Else)
	for i := len(parts) - 2; i >= 0; i-- {
		var taken int
		parts[i], taken = stretchInto(parts[i], parts[i+1:], isElse[i+1:], bound)
		parts, isElse = slices.Delete(parts, i+1, i+1+taken), slices.Delete(isElse, i+1, i+1+taken)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &Cmd{Kind: Choice, Pos: choice.Pos, Parts: parts, Else: isElse}
}

// stretchInto stretches the VARs that run to the end of an alternative, and counts the alternatives they take.
func stretchInto(c *Cmd, later []*Cmd, isElse []bool, bound func(string) bool) (*Cmd, int) {
	if c.Kind != Var && c.Kind != Guard && c.Kind != Sequence && c.Kind != Except {
		return c, 0
	}
	inner, taken := stretchInto(c.Parts[len(c.Parts)-1], later, isElse, func(name string) bool {
		return declares(c.Decls, name) || bound(name)
	})
	reach := taken
	for _, decl := range c.Decls {
		for j := len(later); j > reach && !bound(decl.Text); j-- {
			if later[j-1].uses(decl.Text) {
				reach = j
			}
		}
	}
	if reach > taken {
		inner = &Cmd{
			Kind: Choice, Pos: inner.Pos,
			Parts: append([]*Cmd{inner}, later[taken:reach]...), Else: append([]bool{false}, isElse[taken:reach]...),
		}
	}
	stretched := *c
	stretched.Parts = append(slices.Clone(c.Parts[:len(c.Parts)-1]), inner)
	return &stretched, reach
}

func declares(decls []Decl, name string) bool {
	return slices.ContainsFunc(decls, func(d Decl) bool { return d.Text == name })
}

// uses reports whether a command needs a name to be bound around it.
func (c *Cmd) uses(name string) bool {
	for _, decl := range c.Decls {
		if decl.Init.Uses(name) && (decl.Text != name || !decl.Init.IsNew()) {
			return true
		}
		if decl.Text == name {
			return false
		}
	}
	for _, part := range c.Parts {
		if part.uses(name) {
			return true
		}
		if c.Kind == Choice && part.leavesOpen(name) {
			return false
		}
	}
	return c.Place.Uses(name) || c.Expr.Uses(name)
}

// leavesOpen reports whether a VAR of a name runs to the end of a command, and so can stretch past it.
func (c *Cmd) leavesOpen(name string) bool {
	open := c.Kind == Var || c.Kind == Guard || c.Kind == Sequence || c.Kind == Except
	return open && (declares(c.Decls, name) || c.Parts[len(c.Parts)-1].leavesOpen(name))
}

// IsNew reports whether an expression has the form x.new.
func (e *Expr) IsNew() bool { return e.Kind == Select && e.Text == "new" }

// Uses reports whether a name is free in an expression, which may be nil.
func (e *Expr) Uses(name string) bool {
	used := false
	e.FreeNames(func(free Name) { used = used || free.Text == name })
	return used
}

// FreeNames visits each use of a name that no quantifier in the expression binds, in order.
func (e *Expr) FreeNames(visit func(Name)) {
	if e == nil {
		return
	}
	switch e.Kind {
	case Ident:
		visit(Name{e.Text, e.Pos})
	case Quantifier:
		e.Args[0].FreeNames(func(free Name) {
			if !declares(e.Decls, free.Text) {
				visit(free)
			}
		})
	default:
		for _, arg := range e.Args {
			arg.FreeNames(visit)
		}
		for _, item := range e.Items {
			item.Key.FreeNames(visit)
			item.Value.FreeNames(visit)
		}
	}
}
