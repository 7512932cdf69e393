package syntax

import "slices"

// Stretch settles the reach of the VARs in the alternatives of a Choice. Each takes in the later alternatives
// through the last that uses one of its names which would otherwise be unbound. The result may be a single
// alternative.
func Stretch(choice *Cmd, bound func(name string) bool) *Cmd {
	parts, isElse := slices.Clone(choice.Parts), slices.Clone(choice.Else)
	needs := needs{}
	for i := len(parts) - 2; i >= 0; i-- {
		var taken int
		parts[i], taken = needs.stretchInto(parts[i], parts[i+1:], isElse[i+1:], bound)
		parts, isElse = slices.Delete(parts, i+1, i+1+taken), slices.Delete(isElse, i+1, i+1+taken)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &Cmd{Kind: Choice, Pos: choice.Pos, Parts: parts, Else: isElse}
}

// stretchInto stretches the VARs that run to the end of an alternative, and counts the alternatives they take.
func (n needs) stretchInto(c *Cmd, later []*Cmd, isElse []bool, bound func(string) bool) (*Cmd, int) {
	if !c.isOpen() {
		return c, 0
	}
	inner, taken := n.stretchInto(c.Parts[len(c.Parts)-1], later, isElse, func(name string) bool {
		return declares(c.Decls, name) || bound(name)
	})
	reach := taken
	for _, name := range Names(c.Decls...) {
		if bound(name.Text) {
			continue
		}
		for j := len(later); j > reach; j-- {
			if n.of(later[j-1])[name.Text] {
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
	return slices.ContainsFunc(decls, func(d Decl) bool { return d.Text == name || declares(d.Parts, name) })
}

// isOpen reports whether a command ends with its last part, so that a VAR there can stretch past it.
func (c *Cmd) isOpen() bool {
	return c.Kind == Var || c.Kind == Guard || c.Kind == Sequence || c.Kind == Except || c.Kind == Label
}

// needs remembers, for some commands, the names that must be bound around them.
type needs map[*Cmd]map[string]bool

func (n needs) of(c *Cmd) map[string]bool {
	if n[c] == nil {
		n[c] = map[string]bool{}
		c.gatherNeeds(n[c], map[string]int{})
	}
	return n[c]
}

// gatherNeeds adds a command's free names to a set. Declared counts the VARs of each name that reach it.
func (c *Cmd) gatherNeeds(free map[string]bool, declared map[string]int) {
	use := func(name Name) { free[name.Text] = free[name.Text] || declared[name.Text] == 0 }
	var own []string
	declare := func(decl Decl) {
		for _, name := range Names(decl) {
			declared[name.Text], own = declared[name.Text]+1, append(own, name.Text)
		}
	}
	c.Place.FreeNames(use)
	c.Expr.FreeNames(use)
	for _, decl := range c.Decls {
		if decl.Init != nil && decl.Init.IsNew() {
			declare(decl) // it may tie a knot
		}
		decl.Among.FreeNames(use)
		decl.Init.FreeNames(use)
		declare(decl)
	}
	for _, part := range c.Parts {
		part.gatherNeeds(free, declared)
		for ; c.Kind == Choice && part.isOpen(); part = part.Parts[len(part.Parts)-1] {
			for _, decl := range part.Decls {
				declare(decl)
			}
		}
	}
	for _, name := range own {
		declared[name]--
	}
}

// IsNew reports whether an expression has the form x.new.
func (e *Expr) IsNew() bool { return e.Kind == Select && e.Text == "new" }

// Uses reports whether a name is free in an expression, which may be nil.
func (e *Expr) Uses(name string) bool {
	used := false
	e.FreeNames(func(free Name) { used = used || free.Text == name })
	return used
}

// FreeNames visits each use of a name that nothing in the expression binds, in order.
func (e *Expr) FreeNames(visit func(Name)) {
	if e == nil {
		return
	}
	args := e.Args
	switch e.Kind {
	case Ident:
		visit(Name{e.Text, e.Pos})
	case At: // the name of a thread is no value
		if args = args[0].Args; args != nil {
			args = args[1:]
		}
	}
	for i, decl := range e.Decls {
		decl.Among.FreeNames(outsideOf(e.Decls[:i], visit))
	}
	if e.Decls != nil {
		visit = outsideOf(e.Decls, visit)
	}
	for _, arg := range args {
		arg.FreeNames(visit)
	}
	for _, item := range e.Items {
		item.Key.FreeNames(visit)
		item.Value.FreeNames(visit)
	}
}

// outsideOf visits only the names that some declarations do not bind.
func outsideOf(decls []Decl, visit func(Name)) func(Name) {
	return func(free Name) {
		if !declares(decls, free.Text) {
			visit(free)
		}
	}
}
