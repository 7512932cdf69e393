package world

import (
	"slices"
	"strconv"

	"bmc/frontend/writ/sexpr"
)

// Spell writes a guard of a move, property or query back as text.
func (g *Guard) Spell() *sexpr.Datum { return new(spell(g, nil)) }

// spell is given the names of the variables that are bound.
func spell(g *Guard, bound map[int]string) sexpr.Datum {
	switch g.Op {
	case Is:
		return sexpr.List("is", g.Left.spell(bound), g.Right.spell(bound))
	case Defined:
		return sexpr.List("defined", g.Left.spell(bound))
	case Some:
		inner := map[int]string{g.Variable: g.Name}
		for variable, name := range bound {
			if variable != g.Variable {
				if inner[variable] = name; name == g.Name {
					inner[g.Variable] += "-" + strconv.Itoa(g.Variable)
				}
			}
		}
		return sexpr.List("some", sexpr.List(inner[g.Variable], sexpr.Atom(g.Range.Name)), spell(g.Parts[0], inner))
	}
	var parts []sexpr.Datum
	for _, part := range g.Parts {
		parts = append(parts, spell(part, bound))
	}
	return sexpr.List([...]string{And: "and", Or: "or", Not: "not"}[g.Op], parts...)
}

func (c *Chain) spell(bound map[int]string) sexpr.Datum {
	text := bound[c.Variable]
	if c.Variable == NoVariable {
		text = c.Root.ValueName(c.Member)
	}
	for _, arrow := range c.Arrows {
		text += "." + arrow.Name
	}
	return sexpr.Atom(text)
}

// InSchema reports whether a type or an arrow has a name.
func (w *World) InSchema(name string) bool {
	return slices.ContainsFunc(w.Types, func(t *Type) bool { return t.Name == name || t.arrows[name] != nil })
}
