package randspec

import (
	"fmt"
	"strings"
)

// Sequences that are split and joined again, and functions whose keys are sequences, have machinery of their own in
// the encoding, and are too rare among wholly random commands.

// declarePaths declares a type of sequences, and a set or function with those as keys.
func (g *generator) declarePaths() {
	elem := g.where(func(t *typ) bool { return t.count == 2 || t.count == 1 && g.seq > 2 })
	g.path = g.declareSeq(elem)
	if g.oneIn(3) {
		g.table = g.declareSet(g.path)
	} else {
		g.table = g.declareFunction(g.path, pick(g, g.path, g.small(3)))
	}
}

// split cuts a sequence in two, may change the pieces under a condition, and goes on with them joined.
func (s site) split(next func(site) string) string {
	if s.path == nil || s.interleaved {
		return ""
	}
	s.depth = 1
	front, back, whole := s.variable(s.path), s.variable(s.path), s.variable(s.path)
	inner := s.with(front, back)
	guard := infix(s.expr(s.path), "=", infix(front.name, "+", back.name))
	if s.oneIn(3) {
		guard = infix(guard, `/\`, s.contains(s.table, front.name))
	}
	change := func() string {
		order := s.Perm(2)
		names := []string{front.name, back.name}
		return strings.NewReplacer("$a", names[order[0]], "$b", names[order[1]]).Replace(block("%s", pick(s.generator,
			"$a := $a.tail", "$a := $a.reml; $b := $b ++ "+s.literal(s.path.elem), "$a := $a ++ $b.head; $b := $b.tail",
			"$a := $a + $b; $b := {}", "$a := $b.tail; $b := $b.reml", "$a := "+inner.expr(s.path), "$b := $b + $a; $a := "+s.literal(s.path))))
	}
	changes := "SKIP"
	for range s.IntN(3) {
		changes += "; " + block("%s => %s %s %s", inner.formula(), change(), pick(s.generator, "[]", "[*]"), pick(s.generator, "SKIP", change()))
	}
	// A loop or a recursion could make the sequence grow without measure.
	short := infix(whole.name+".size", "<=", fmt.Sprint(2*s.seq+2))
	rejoined := infix(front.name, "+", pick(s.generator, back.name, back.name, back.name+".tail", front.name))
	return block("VAR %v, %v | %s => %s; VAR %v := %s | %s => %s", front, back, guard, changes, whole, rejoined, short, next(inner.with(whole)))
}

// measure is a command whose effect depends on the end of the innermost variable, which is a sequence.
func (s site) measure() string {
	innermost := s.locals[len(s.locals)-1]
	if s.lean && s.writes && s.oneIn(2) {
		return pick(s.generator, s.show(innermost), block("%s => %s", s.contains(s.table, innermost.name), s.show(innermost)))
	}
	last := innermost.name
	test := pick(s.generator, infix(last+".size", pick(s.generator, "=", ">"), fmt.Sprint(s.IntN(2*s.seq+1))),
		infix(last+".last", "=", s.literal(s.path.elem)), s.contains(s.table, last))
	return block("%s => %s [*] %s", test, s.command(0), s.command(0))
}
