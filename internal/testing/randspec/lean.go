package randspec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// In a full module most values are lost: they are out of scope, or nothing stores them, and one cut hides another.
// A lean module starts in many states and has one action or thread, which leaves a digest of its work in `seen`.

const digests = 7

func (g *generator) declareLean() {
	g.line("VAR seen: 0 .. %d := 0", digests-1)
	r := g.signature("APROC")
	r.result = nil
	switch g.IntN(10) {
	case 0:
		g.declareSome("FUNC", 1, 2)
		g.define(r, g.inside(r).command(3))
	case 1, 2:
		g.define(r, g.inside(r).edits())
	case 3, 4:
		g.define(r, cmp.Or(g.inside(r).split(site.measure), g.inside(r).edits()))
	case 5, 6, 7:
		g.declareFold(pick(g, "FUNC", "FUNC", "FUNC", "APROC"))
		r.params = slices.Clone(g.routines[0].params)
		g.define(r, g.inside(r).uses(g.routines[0]))
	case 8:
		g.routines = append(g.routines, g.declareRoutine("FUNC"))
		r.params = slices.Clone(g.routines[0].params)
		g.define(r, g.inside(r).uses(g.routines[0]))
	default:
		g.declareCounter()
		r = nil
	}
	if r != nil {
		g.line("STEPS %s", r.name)
	}
	for i := range 4 {
		g.line("%s q%d: %s", []string{"INVARIANT", "POSSIBLE"}[i%2], i, g.site(g.IntN(2)).formula())
	}
}

func bit(formula string) string { return "(SET[Bool]{false, " + formula + "}.size)" }

// digest is a number that depends on much of a variable, in scope or not.
func (s site) digest(v variable) string {
	s.depth = 0
	switch t := v.typ; t.kind {
	case integer:
		return v.name
	case seq:
		ends := infix(v.name+".size > 0", `/\`, infix(v.name+pick(s.generator, ".last", ".head"), "=", s.expr(t.elem)))
		return infix(v.name+".size", "+", "3 * "+bit(ends))
	case set:
		return infix(v.name+".size", "+", "3 * "+bit(infix(s.value(t.key), "IN", v.name)))
	case function:
		key := s.expr(t.key)
		result := infix(infix(v.name, "!", key), `/\`, infix(v.name+"("+key+")", "=", s.expr(t.elem)))
		return infix(bit(result), "+", "2 * "+bit(infix(v.name, "!", s.expr(t.key)))+" + 4 * "+bit(infix(v.name, "=", s.expr(t))))
	}
	return bit(infix(v.name, "=", s.expr(v.typ)))
}

// show is a command that adds a variable's digest to what has been seen.
func (s site) show(v variable) string {
	return block("seen := (2 * seen + %s) // %d", s.digest(v), digests)
}

// edits changes a local a few times over, in ways that may leave the scope, and shows or stores it.
func (s site) edits() string {
	global := pick(s.generator, s.globals...)
	v := s.variable(global.typ)
	inner := s.with(v)
	edit := func() string { return block("%s := %s", v.name, inner.operationOrRead(v.typ)) }
	var steps []string
	for range 1 + s.IntN(3) {
		inner.depth = 1 + s.IntN(2)
		steps = append(steps, pick(s.generator, edit(), block("%s => %s [*] %s", inner.formula(), edit(), edit()), block("%s [] %s", edit(), edit())))
	}
	end := pick(s.generator, inner.show(v), inner.show(v), block("%s [] %s := %s", inner.show(v), global.name, v.name))
	return block("VAR %v := %s | %s; %s", v, s.value(v.typ), strings.Join(steps, "; "), end)
}

// declareFold declares a recursion that carries a value down, and may build on it on the way back.
func (g *generator) declareFold(keyword string) {
	const few = 7
	carried := g.where(func(t *typ) bool { return t.count <= few && (t.kind == integer || t.kind == seq || t.kind == set) })
	count := g.variable(g.integer)
	r := &routine{keyword: keyword, name: g.name(keyword[:1]), params: []variable{count, g.variable(carried)}, result: carried}
	s := g.inside(r)
	s.depth = 1
	grown := func(from string) string {
		if carried.kind == seq {
			return pick(g, from, infix(from, "++", g.literal(carried.elem)), infix(from, "+", s.expr(carried)), from+".tail")
		}
		return pick(g, from, infix(from, pick(g, "+", "-", "*"), s.expr(carried)), infix(from, "+", g.literal(carried)))
	}
	step := func() string {
		next := pick(g, infix(count.name, "-", "1"), infix(count.name, "-", "1"), infix(count.name, "-", "1"), count.name)
		call := fmt.Sprintf("%s(%s, %s)", r.name, next, grown(r.params[1].name))
		tail := "RET " + pick(g, call, grown(call))
		if s.writes {
			return block("%s; %s", s.effect(0), tail)
		}
		return tail
	}
	base := func() string { return "RET " + grown(r.params[1].name) }
	done := infix(count.name, "<=", fmt.Sprint(g.integer.low+g.IntN(2)))
	if s.writes && g.oneIn(2) {
		done = s.formula()
	}
	g.define(r, block("%s => %s [*] %s", done,
		pick(g, base(), base(), block("%s => %s", s.formula(), base()), block("%s => RAISE e [*] %s", s.formula(), base())),
		pick(g, step(), step(), block("%s [*] %s", step(), base()), block("%s => %s [*] %s", s.formula(), step(), step()), block("%s [] %s", base(), step()))))
	g.routines = append(g.routines, r)
}

// uses calls a routine with the parameters in reach, once or on both sides of a change, and shows the results.
func (s site) uses(callee *routine) string {
	s.depth, *s.calls = 1, 0
	call := callee.name + "(" + joined(callee.params, func(v variable) string { return v.name }) + ")"
	use := func() string {
		v := s.variable(callee.result)
		return block("VAR %v := %s | %s", v, call, s.with(v).show(v))
	}
	body := use()
	switch first := callee.params; {
	case s.oneIn(3):
		body = block("%s; %s; %s", body, s.assignment(), use())
	case s.oneIn(3) && callee.keyword == "FUNC" && len(first) > 0:
		v := s.variable(first[0].typ)
		s.writes = false
		test := infix(strings.Replace(call, first[0].name, v.name, 1), pick(s.generator, "=", "#"), s.expr(callee.result))
		body = block("(%s %v | %s) => seen := 1 [*] seen := 2", pick(s.generator, "ALL", "EXISTS"), v, test)
	}
	return pick(s.generator, body, body+" [*] seen := 5", body+" EXCEPT e => seen := 6")
}

// declareCounter declares a thread that keeps a local from one round to the next.
func (g *generator) declareCounter() {
	v := g.variable(g.small(8))
	s := g.site(0, v)
	s.writes, s.interleaved, s.depth = true, true, 1
	g.line("THREAD %s = VAR %v := %s | DO %s; %s := %s OD", g.name("t"), v, g.literal(v.typ),
		pick(g, s.show(v), block("%s; %s", s.show(v), s.command(1))), v.name, pick(g, g.literal(v.typ), s.value(v.typ)))
}
