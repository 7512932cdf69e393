package check

import (
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// Pair checks a module together with the abstract one that it implements. Their programs have one Universe, so that
// values can pass between them. Both are nil if there is an error among the diagnostics.
func Pair(m, abstract *syntax.Module, overrides []syntax.Setting) (own, theirs *tree.Program, diagnostics source.Diagnostics) {
	scoped := *m
	c, a := newChecker(&scoped), newChecker(abstract)
	c.attempt(func() {
		a.limitDeclarations(abstract.Name.Pos)
		a.declare()
		c.declare()
		c.bindTypes(a)
		a.program.Universe, a.strings = c.program.Universe, c.strings
		scoped.Scope = slices.Concat(m.Scope, c.borrowedScope(a))
		c.scope(overrides)
		seq := c.program.Scope.Seq
		if a.define(); a.errors > 0 {
			return
		}
		c.program.Scope.Seq, c.longest = seq, a.longest // a default waits for the literals of both
		fresh := c.unique("abstraction of")
		for _, written := range m.Abstractions {
			if fresh(written.Name) {
				c.attempt(func() { c.abstraction(written, a) })
			}
		}
		c.define()
	})
	if diagnostics = slices.Concat(a.diagnostics, c.diagnostics); a.errors+c.errors > 0 {
		return nil, nil, diagnostics
	}
	return c.program, a.program, diagnostics
}

// bindTypes makes each opaque type of the abstract module the implementation's type of that name. Failing that, a
// parameter is the implementation's in the same place, unless the abstract module has that name too.
func (c *checker) bindTypes(a *checker) {
	for name, count := range a.program.Scope.Opaque {
		bound := c.types[name]
		place := slices.IndexFunc(a.module.Params, func(param syntax.Name) bool { return param.Text == name })
		if params := c.module.Params; bound == nil && place >= 0 && place < len(params) && a.program.Scope.Opaque[params[place].Text] == 0 {
			bound = c.types[params[place].Text]
		}
		if bound == nil {
			c.program.Scope.Opaque[name] = count
			continue
		}
		a.types[name].make = func() *types.Type {
			t := c.typeOf(&syntax.Type{Name: bound.name.Text, Pos: bound.name.Pos})
			if t.HasRef() {
				c.fail(bound.name.Pos, "%s stands for a type of %s, so it cannot hold a REF", name, a.module.Name.Text)
			}
			return t
		}
	}
}

// borrowedScope lists the abstract module's settings that the implementation leaves open, with their bounds worked out.
func (c *checker) borrowedScope(a *checker) []syntax.Setting {
	number := func(e *syntax.Expr) *syntax.Expr {
		if e == nil || isBareBraces(e) {
			return e
		}
		return &syntax.Expr{Kind: syntax.Number, Pos: e.Pos, Value: a.constant(e)}
	}
	var borrowed []syntax.Setting
	for _, setting := range without(a.module.Scope, c.module.Scope) {
		if slices.Contains(Settings(&c.program.Scope), setting.Text) {
			setting.Value, setting.Upper = number(setting.Value), number(setting.Upper)
			borrowed = append(borrowed, setting)
		}
	}
	return borrowed
}

// abstraction makes a FUNC of one definition of the abstraction function.
func (c *checker) abstraction(written syntax.Abstraction, a *checker) {
	name := a.module.Name.Text
	if written.Module.Text != name {
		c.fail(written.Module.Pos, "%s implements %s, not %s", c.module.Name.Text, name, written.Module.Text)
	}
	if a.globals[written.Declared()] == nil {
		c.fail(written.Pos, "%s has no variable %s%s", name, written.Declared(), source.DidYouMean(written.Declared(), namesIn(a.globals)))
	}
	v := a.global(written.Declared(), written.Pos)
	switch {
	case v.Const:
		c.fail(written.Pos, "%s is a CONST of %s, and has its value already", v.Name, name)
	case v.Type.HasRef():
		c.fail(written.Pos, "%s can hold a REF, which means nothing outside %s; leave it out, and it is worked out", v.Name, name)
	}
	c.function(name+"."+v.Name, written.Value, v.Type).Pos = written.Pos
}
