package randspec

import (
	"cmp"
	"fmt"
	"slices"
)

// site is a place in a module, and what may be written there.
type site struct {
	*generator
	locals []variable
	// depth is how much further expressions may nest, and calls how many more calls the whole section may make.
	depth int
	calls *int
	// callees are the routines in reach, and writes says that the state may change.
	callees []*routine
	writes  bool
	// within is the routine around, if any. Interleaved says that a thread can rest here.
	within      *routine
	interleaved bool
}

func (g *generator) site(calls int, locals ...variable) site {
	return site{generator: g, locals: locals, depth: 2, calls: &calls, callees: g.routines}
}

func (s site) with(locals ...variable) site {
	s.locals = slices.Concat(s.locals, locals)
	return s
}

// literal is a value in scope.
func (g *generator) literal(t *typ) string {
	switch t.kind {
	case boolean:
		return pick(g, "true", "false")
	case integer:
		return fmt.Sprintf("(%d)", t.low+g.IntN(t.high-t.low+1))
	case str:
		return pick(g, `"a"`, `"b"`)
	case null:
		return "nil"
	case opaque, ref:
		return g.anchors[t.kind]
	case union:
		return g.literal(pick(g, t.parts...))
	}
	return g.braces(t, g.IntN(min(g.seq, 2)+1), g.literal)
}

// braces constructs a record, or a collection with so many items.
func (g *generator) braces(t *typ, items int, part func(*typ) string) string {
	if t.kind == record {
		return fmt.Sprintf("(%s{f0 := %s, f1 := %s})", t.name, part(t.parts[0]), part(t.parts[1]))
	}
	return fmt.Sprintf("(%s{%s})", t.name, several(items, func() string {
		switch t.kind {
		case seq:
			return part(t.elem)
		case set:
			return part(t.key)
		}
		return part(t.key) + " -> " + part(t.elem)
	}))
}

// value is an expression for a context that converts it to a type.
func (s site) value(t *typ) string {
	if t.kind == union && !s.oneIn(3) {
		return s.value(pick(s.generator, t.parts...))
	}
	wider := s.where(func(u *typ) bool {
		return u.hasMember(t) || t.kind == union && slices.ContainsFunc(t.parts, u.hasMember)
	})
	if wider != nil && s.oneIn(6) {
		if read := s.read(wider); read != "" {
			return read
		}
	}
	return s.expr(t)
}

// operand is an expression for an operator that narrows a union to a type.
func (s site) operand(t *typ) string {
	if wider := s.where(func(u *typ) bool { return u.hasMember(t) && u.plain() }); wider != nil && s.oneIn(4) {
		if read := s.read(wider); read != "" {
			return read
		}
	}
	return s.expr(t)
}

// read names a variable of a type, or returns "". It favours the innermost.
func (s site) read(t *typ) string {
	fitting := slices.DeleteFunc(slices.Concat(s.constants, s.globals, s.locals), func(v variable) bool { return !same(v.typ, t) })
	if len(fitting) == 0 {
		return ""
	}
	return fitting[max(s.IntN(len(fitting)), s.IntN(len(fitting)))].name
}

// expr is an expression of just one type.
func (s site) expr(t *typ) string {
	var m menu
	m.add(5, func() string { return s.read(t) })
	m.add(1, func() string {
		switch {
		case t.kind == union:
			return fmt.Sprintf("(SEQ[%s]{%s}.head)", t.name, s.literal(t))
		case t.kind == integer && s.oneIn(3):
			return fmt.Sprintf("(%d)", s.IntN(9)-3)
		}
		return s.literal(t)
	})
	if s.depth > 0 {
		s.depth--
		m.add(4, func() string { return s.part(t) })
		m.add(5, func() string { return s.call(func(r *routine) bool { return same(r.result, t) }) })
		m.add(10, func() string { return s.operation(t) })
	}
	return s.choose(m)
}

// part takes a value of a type out of a larger one.
func (s site) part(t *typ) string {
	field := func(part *typ) bool { return same(part, t) }
	whole := s.where(func(w *typ) bool { return same(w.elem, t) || w.kind == record && slices.ContainsFunc(w.parts, field) })
	if whole == nil {
		return ""
	}
	from := s.operand(whole)
	switch whole.kind {
	case ref:
		return "(" + from + "^)"
	case function:
		return fmt.Sprintf("(%s(%s))", from, s.value(whole.key))
	case record:
		return fmt.Sprintf("(%s.f%d)", from, slices.IndexFunc(whole.parts, field))
	}
	return "(" + from + pick(s.generator, ".head", ".last", "("+s.index()+")") + ")"
}

func (s site) index() string {
	if s.oneIn(3) {
		return fmt.Sprint(s.IntN(s.seq + 1))
	}
	return s.value(s.integer)
}

// call calls a routine that passes a test, or returns "".
func (s site) call(test func(*routine) bool) string {
	fitting := slices.DeleteFunc(slices.Clone(s.callees), func(r *routine) bool {
		return !test(r) || r.keyword == "APROC" && !s.writes || r.keyword == "PROC" && !s.interleaved
	})
	if len(fitting) == 0 || *s.calls <= 0 {
		return ""
	}
	*s.calls--
	r := pick(s.generator, fitting...)
	return fmt.Sprintf("%s(%s)", r.name, joined(r.params, func(param variable) string { return s.value(param.typ) }))
}

func infix(left, operator, right string) string {
	return "(" + left + " " + operator + " " + right + ")"
}

func (s site) operationOrRead(t *typ) string { return cmp.Or(s.operation(t), s.expr(t)) }

// wide computes with large numbers, and comes back to a small one.
func (s site) wide() string {
	large := func() string {
		n := pick(s.generator, 1<<s.IntN(18)+s.IntN(3)-1, s.IntN(1<<17))
		return infix(infix(s.expr(s.integer), "*", fmt.Sprintf("(%d)", pick(s.generator, n, -n))), "+", fmt.Sprint(s.IntN(300)))
	}
	return infix(infix(large(), pick(s.generator, "+", "-", "*", "/", "//"), large()), "//", fmt.Sprintf("(%d)", pick(s.generator, 2, 3, 3, -3)))
}

// operation applies an operator whose result has a type, or returns "".
func (s site) operation(t *typ) string {
	var m menu
	binary := func(weight int, operators ...string) {
		m.add(weight, func() string { return infix(s.operand(t), pick(s.generator, operators...), s.expr(t)) })
	}
	if t.kind >= seq && t.kind <= record {
		m.add(2, func() string { return s.braces(t, 1+s.IntN(2), s.value) })
	}
	switch t.kind {
	case boolean:
		return s.formula()
	case integer:
		binary(6, "+", "+", "-", "-", "*", "/", "//")
		m.add(1, s.wide)
		m.add(1, func() string { return "(-" + s.expr(t) + ")" })
		if whole := s.ofKind(seq, set); whole != nil {
			m.add(3, func() string { return "(" + s.operand(whole) + ".size)" })
		}
	case seq:
		binary(2, "+")
		m.add(2, func() string { return infix(s.operand(t), "++", s.value(t.elem)) })
		m.add(2, func() string { return "(" + s.operand(t) + pick(s.generator, ".tail", ".reml") + ")" })
	case set:
		binary(5, "+", "+", "-", "*")
		m.add(2, func() string {
			if list := s.where(func(l *typ) bool { return l.kind == seq && same(l.elem, t.key) }); list != nil {
				return "(" + s.operand(list) + ".asSet)"
			}
			return fmt.Sprintf("(SEQ[%s]{%s, %s}.asSet)", t.key.name, s.value(t.key), s.value(t.key))
		})
	case function:
		m.add(4, func() string { return fmt.Sprintf("(%s{%s -> %s})", s.operand(t), s.value(t.key), s.value(t.elem)) })
		m.add(2, func() string { return fmt.Sprintf("(%s{%s -> })", s.operand(t), s.value(t.key)) })
	case ref:
		if s.writes {
			return "(" + s.expr(t.elem) + ".new)"
		}
	}
	if m == nil {
		return ""
	}
	return s.choose(m)
}

// subject is the type of a variable in reach, mostly.
func (s site) subject() *typ {
	if len(s.locals) > 0 && s.oneIn(2) {
		return s.locals[len(s.locals)-1-s.IntN(min(2, len(s.locals)))].typ
	}
	if s.oneIn(5) {
		return pick(s.generator, s.types...)
	}
	return pick(s.generator, s.globals...).typ
}

// formula is a truth value that is made by an operator.
func (s site) formula() string {
	var m menu
	t := s.subject()
	m.add(3, func() string { return infix(s.expr(t), pick(s.generator, "=", "#", "#"), s.expr(t)) })
	m.add(3, func() string {
		return infix(s.expr(s.boolean), pick(s.generator, `/\`, `\/`, "==>"), s.expr(s.boolean))
	})
	m.add(1, func() string { return "(~" + s.expr(s.boolean) + ")" })
	m.add(1, s.quantifier)
	if t.kind == integer || t.kind == seq || t.kind == set {
		m.add(4, func() string { return infix(s.operand(t), pick(s.generator, "<", "<=", ">", ">="), s.expr(t)) })
	}
	switch t.kind {
	case seq:
		m.add(3, func() string {
			return infix(s.operand(t)+".size", pick(s.generator, "<", "<=", ">", ">=", "="), fmt.Sprint(s.IntN(s.seq+2)))
		})
	case set:
		m.add(4, func() string { return infix(s.value(t.key), "IN", s.operand(t)) })
	case function:
		m.add(4, func() string { return infix(s.operand(t), "!", s.value(t.key)) })
	case union:
		m.add(2, func() string { return infix(s.expr(t), "=", s.expr(pick(s.generator, t.parts...))) })
	}
	if t.kind == union || t.has(integer) {
		m.add(2, func() string {
			other := s.where(func(o *typ) bool {
				return same(o, t) || t.hasMember(o) || o.hasMember(t) || t.kind == union && slices.ContainsFunc(t.parts, o.hasMember)
			})
			return infix(s.expr(t), "IS", other.name)
		})
	}
	return s.choose(m)
}

func (s site) quantifier() string {
	v, all := s.variable(s.small(8)), s.oneIn(2)
	among := ""
	if whole := s.ofKind(set, function); whole != nil && s.oneIn(2) {
		v.typ, s.writes = whole.key, false
		among = s.contains(whole, v.name) + map[bool]string{true: " ==> ", false: ` /\ `}[all]
	}
	inner := s.with(v)
	inner.writes, inner.interleaved = false, false
	body := ""
	if s.oneIn(2) {
		body = inner.call(func(r *routine) bool { return r.result == s.boolean })
	}
	if body == "" {
		body = inner.formula()
	}
	return fmt.Sprintf("(%s %v | %s%s)", map[bool]string{true: "ALL", false: "EXISTS"}[all], v, among, body)
}

// contains says that some set has a member, or some function a key.
func (s site) contains(whole *typ, key string) string {
	s.interleaved = false
	if whole.kind == set {
		return infix(key, "IN", s.expr(whole))
	}
	return infix(s.expr(whole), "!", key)
}
