package syntax

import "slices"

// EachType visits every type that is written in a module, and every part of each.
func (m *Module) EachType(visit func(*Type)) {
	w := typeWalk(visit)
	w.decls(m.Types)
	for _, global := range m.Globals {
		w.decls([]Decl{global.Decl})
	}
	for _, routine := range m.Routines {
		w.decls(routine.Params)
		w.typ(routine.Result)
		w.cmd(routine.Body)
	}
	w.cmd(m.Init)
	for _, thread := range m.Threads {
		w.decls(thread.Params)
		w.cmd(thread.Body)
	}
	for _, step := range m.Steps {
		w.expr(step.Where)
	}
	for _, question := range m.Questions {
		w.expr(question.Trigger)
		w.expr(question.Claim)
	}
	for _, abstraction := range m.Abstractions {
		w.expr(abstraction.Value)
	}
}

type typeWalk func(*Type)

func (w typeWalk) decls(decls []Decl) {
	for _, decl := range decls {
		w.typ(decl.Type)
		w.expr(decl.Among)
		w.expr(decl.Init)
		w.decls(decl.Parts)
	}
}

func (w typeWalk) typ(t *Type) {
	if t == nil {
		return
	}
	w(t)
	w.decls(t.Fields)
	for _, arg := range t.Args {
		w.typ(arg)
	}
}

func (w typeWalk) expr(e *Expr) {
	if e == nil {
		return
	}
	w.typ(e.Type)
	w.decls(e.Decls)
	for _, arg := range e.Args {
		w.expr(arg)
	}
	for _, item := range e.Items {
		w.expr(item.Key)
		w.expr(item.Value)
	}
}

func (w typeWalk) cmd(c *Cmd) {
	if c == nil {
		return
	}
	w.decls(c.Decls)
	w.expr(c.Place)
	w.expr(c.Expr)
	for _, part := range c.Parts {
		w.cmd(part)
	}
}

// ReturnsValue reports whether a routine's body is an expression or has a RET with one.
func (c *Cmd) ReturnsValue() bool { return c.Kind == Bare || c.hasResult() }

func (c *Cmd) hasResult() bool {
	found := c.Kind == Return && c.Expr != nil
	for _, part := range c.Parts {
		found = found || part.hasResult()
	}
	return found
}

// Assigns reports whether a command has an assignment whose place mentions a name.
func (c *Cmd) Assigns(name string) bool {
	return c.Place.Uses(name) || slices.ContainsFunc(c.Parts, func(part *Cmd) bool { return part.Assigns(name) })
}
