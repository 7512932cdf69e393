package randspec

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Open is a module for a seed that states no scope. Its choices and quantifiers range over Int, STRING, sequences and
// an opaque type, under guards that often keep them to a few values, and its numbers lie near the first scope's edges.
func Open(seed uint64) string {
	g := open{generator: &generator{Rand: rand.New(rand.NewPCG(seed, 1))}, fills: seed%3 == 2}
	g.line("MODULE Open[Item] =")
	if g.fills {
		g.line("VAR m: %s -> Int := {* -> 1}", pick(g.generator, "Int", "Int", "Nat"))
	}
	g.line(`VAR n := %d, b := false, r: 0 .. 11 := %d, s: SEQ[Bool] := {}, names := {"a"}, items: SET[Item] := {}`, g.IntN(4), g.IntN(12))
	g.line("FUNC Near(i: Int) -> Bool = %s", g.with("Int", "i").formula(1, false))
	g.line("FUNC Down(i: 0 .. 11) -> Int = i = 0 => RET 0 [*] RET 1 + Down(i - 1)")
	if g.oneIn(4) {
		g.line("THREAD T = << %s >>; << %s >>", g.command(2), g.command(1))
		g.line("THREAD U = << %s >>", g.command(2))
	} else {
		inner, declared := g.bind()
		g.line("APROC P(%s) = << %s => %s%s >>", declared, inner.confining(), inner.command(1), pick(g.generator, "", " [*] SKIP"))
		g.line("APROC Q() = << %s >>", g.command(2))
	}
	g.line("INVARIANT calm: ~b")
	g.line("INVARIANT always: %s", g.formula(2, true))
	g.line("POSSIBLE once: %s", g.formula(2, true))
	g.line("END Open")
	return g.text.String()
}

// open writes the parts of such a module, with some locals in reach. The last is the one to speak of most.
type open struct {
	*generator
	locals []openLocal
	// fills says that the module has m, a function on all the integers.
	fills bool
}

type openLocal struct{ typ, name string }

func (g open) with(typ, name string) open {
	return open{g.generator, append(slices.Clone(g.locals), openLocal{typ, name}), g.fills}
}

func (g open) bind() (inner open, declaration string) {
	typ, name := pick(g.generator, "Int", "Int", "Int", "Nat", "STRING", "Item", "SEQ[Bool]"), g.name("v")
	return g.with(typ, name), name + ": " + typ
}

func (g open) number() string {
	options := []string{"n", "r", "s.size", "names.size", fmt.Sprint(g.IntN(10)), fmt.Sprint(g.IntN(4)), "(-1)"}
	for _, local := range g.locals {
		switch local.typ {
		case "Int", "Nat":
			options = append(options, local.name, local.name, "("+local.name+pick(g.generator, " + 2", " - 3", " * 2", " / 2", " // 3")+")")
		case "SEQ[Bool]":
			options = append(options, local.name+".size")
		}
	}
	if g.fills && g.oneIn(3) {
		return "m(" + pick(g.generator, options...) + ")"
	}
	return pick(g.generator, options...)
}

func (g open) comparison() string {
	return pick(g.generator, " < ", " <= ", " > ", " >= ", " = ", " # ")
}

// confining is a formula that is likely to leave the last local few values.
func (g open) confining() string {
	local := g.locals[len(g.locals)-1]
	v, others := local.name, open{g.generator, g.locals[:len(g.locals)-1], g.fills}
	switch {
	case g.oneIn(8):
		return g.formula(0, false)
	case local.typ == "STRING":
		return pick(g.generator, v+" IN names", v+` = "b"`, "~("+v+" IN names)", "{"+v+"} <= names")
	case local.typ == "Item":
		return pick(g.generator, v+" IN items", "~("+v+" IN items) /\\ items = {}")
	case local.typ == "SEQ[Bool]":
		return pick(g.generator, v+" <= s", v+" = s ++ b", v+".size < "+others.number())
	}
	low, high := others.number(), others.number()
	return pick(g.generator, fmt.Sprintf("%s <= %s /\\ %[2]s < %s", low, v, high), fmt.Sprintf("~(%s < 0 \\/ %[1]s + 1 > %s)", v, high),
		v+" * 2 = "+high, "s("+v+")", fmt.Sprintf("%s IN {%s, %s}", v, low, high))
}

func (g open) formula(depth int, calls bool) string {
	var m menu
	m.add(4, func() string { return g.number() + g.comparison() + g.number() })
	m.add(1, func() string { return pick(g.generator, "b", "~b", "s("+g.number()+")") })
	if g.fills {
		m.add(2, func() string { return pick(g.generator, "m!", "~m!") + "(" + g.number() + ")" })
	}
	if calls {
		m.add(1, func() string { return pick(g.generator, "Near("+g.number()+")", "Down(r)"+g.comparison()+g.number()) })
	}
	if depth > 0 {
		m.add(3, func() string {
			return "(" + g.formula(depth-1, calls) + pick(g.generator, ` /\ `, ` \/ `, " ==> ") + g.formula(depth-1, calls) + ")"
		})
		m.add(1, func() string { return "~(" + g.formula(depth-1, calls) + ")" })
	}
	if depth > 0 && len(g.locals) < 2 {
		m.add(6, func() string {
			inner, declared := g.bind()
			return fmt.Sprintf(pick(g.generator, "(ALL %s | %s ==> (%s))", `(EXISTS %s | %s /\ (%s))`), declared, inner.confining(), inner.formula(depth-1, calls))
		})
	}
	return g.choose(m)
}

func (g open) command(depth int) string {
	var m menu
	m.add(2, func() string { return pick(g.generator, "n", "n", "r") + " := " + g.number() })
	m.add(2, func() string {
		return pick(g.generator, "b := true", "n := (n + 1) // 5", "s := {b}", "BEGIN s.size < 3 => s := s ++ b END")
	})
	if g.fills {
		m.add(2, func() string { return "m(" + g.number() + ") := 2" })
	}
	for _, local := range g.locals {
		if store := map[string]string{"STRING": "names := {%s}", "Item": "items := {%s}", "SEQ[Bool]": "s := %s"}[local.typ]; store != "" {
			m.add(2, func() string { return fmt.Sprintf(store, local.name) })
		}
	}
	if depth > 0 {
		m.add(3, func() string { return block("%s => %s", g.formula(depth, true), g.command(depth-1)) })
		m.add(4, func() string {
			return block("%s %s %s", g.command(depth), pick(g.generator, "[]", "[*]", "[*]", ";"), g.command(0))
		})
	}
	if depth > 0 && len(g.locals) < 2 {
		m.add(5, func() string {
			inner, declared := g.bind()
			return block("VAR %s | %s => %s", declared, inner.confining(), inner.command(depth-1))
		})
	}
	return g.choose(m)
}
