package randspec

import (
	"fmt"
	"slices"
)

func block(format string, args ...any) string {
	return "BEGIN " + fmt.Sprintf(format, args...) + " END"
}

// command is one whose parts nest so deeply.
func (s site) command(depth int) string {
	var m menu
	if s.depth = pick(s.generator, 1, 1, 2); s.writes {
		m.add(5, s.assignment)
	}
	if depth == 0 {
		if s.oneIn(8) {
			return "RAISE " + s.exception()
		}
		if s.within != nil && s.within.result != nil {
			m.add(8, s.ret)
		} else {
			m.add(1, func() string { return pick(s.generator, "SKIP", s.ret()) })
		}
		m.add(1, s.assignment)
		m.add(2, func() string { return s.call(func(r *routine) bool { return r.keyword != "FUNC" || s.oneIn(4) }) })
		return s.choose(m)
	}
	part := func() string { return s.command(s.IntN(depth)) }
	m.add(2, func() string { return s.guarded(depth - 1) })
	m.add(3, func() string { return block("%s; %s", s.effect(depth-1), part()) })
	m.add(3, func() string { return block("%s [] %s", s.guarded(depth-1), part()) })
	m.add(5, func() string { return block("%s [*] %s", s.guarded(depth-1), part()) })
	m.add(1, func() string { return block("%s %s %s", part(), pick(s.generator, "[]", "[*]"), part()) })
	m.add(2, func() string { return s.choice(depth - 1) })
	m.add(2, func() string {
		v := s.variable(s.subject())
		return block("VAR %v := %s | %s", v, s.value(v.typ), s.with(v).command(depth-1))
	})
	m.add(2, func() string {
		risky := s.command(depth - 1)
		if s.oneIn(2) {
			risky = block("%s; %s", s.effect(0), block("%s => RAISE %s %s %s", s.formula(), s.exception(), pick(s.generator, "[]", "[*]"), risky))
		}
		return block("%s EXCEPT %s => %s", block("%s", risky), pick(s.generator, "e", "e", "f", "{e, f}"), part())
	})
	m.add(2, func() string { return s.loop(depth - 1) })
	m.add(6, func() string { return s.split(site.measure) })
	if s.interleaved {
		m.add(3, func() string {
			atomic := s
			atomic.interleaved = false
			return block("<< %s >>", atomic.command(depth))
		})
	}
	return s.choose(m)
}

func (s site) exception() string { return pick(s.generator, "e", "e", "f") }

func (s site) ret() string {
	if s.within == nil || s.within.result == nil {
		return "RET"
	}
	return "RET " + s.value(s.within.result)
}

// effect is a command that is likely to end normally.
func (s site) effect(depth int) string {
	if depth == 0 || !s.writes {
		if assignment := s.assignment(); assignment != "" {
			return assignment
		}
	}
	return s.command(depth)
}

func (s site) guarded(depth int) string {
	if s.oneIn(3) {
		return s.choice(depth)
	}
	return block("%s => %s", s.formula(), s.command(depth))
}

// assignment changes a variable or a part of one, or returns "".
func (s site) assignment() string {
	if s.lean && s.writes && len(s.locals) > 0 && s.oneIn(3) {
		return s.show(s.locals[len(s.locals)-1])
	}
	targets := s.locals
	if s.writes && (len(targets) == 0 || !s.oneIn(6)) {
		targets = s.globals
	}
	if len(targets) == 0 {
		return ""
	}
	place := pick(s.generator, targets...)
	for t := place.typ; s.oneIn(2); t = place.typ {
		switch field := s.IntN(2); {
		case t.kind == seq:
			place = variable{place.name + "(" + s.index() + ")", t.elem}
		case t.kind == function:
			place = variable{place.name + "(" + s.value(t.key) + ")", t.elem}
		case t.kind == record:
			place = variable{fmt.Sprintf("%s.f%d", place.name, field), t.parts[field]}
		case t.kind == ref && s.writes:
			place = variable{place.name + "^", t.elem}
		case t.kind == union && t.plain() && t.parts[field].kind == record:
			place = variable{place.name + ".f0", t.parts[field].parts[0]}
		}
	}
	t, value := place.typ, s.value(place.typ)
	if t.kind == integer && s.oneIn(2) {
		value = fmt.Sprintf("(%s // %d + %d)", value, t.high-t.low+1, t.low)
	}
	return block("%s := %s", place.name, value)
}

// choice is a VAR without an initialiser. Its guard may pin the variables, and it may reach over an alternative.
func (s site) choice(depth int) string {
	vars, guard := s.pin()
	inner := s.with(vars...)
	switch s.IntN(8) {
	case 0, 1:
		guard = infix(guard, `/\`, inner.formula())
	case 2:
		guard = infix(inner.formula(), pick(s.generator, `/\`, `\/`), guard)
	}
	body := inner.command(depth)
	if s.oneIn(5) {
		body += pick(s.generator, " [] ", " [*] ") + inner.command(depth)
	}
	return block("VAR %s | %s => %s", joined(vars, variable.String), guard, body)
}

// pin is some variables and a guard that constrains them.
func (s site) pin() (vars []variable, guard string) {
	const few = 24
	pattern := func(t *typ) string {
		v := s.variable(t)
		if vars = append(vars, v); t.kind != seq {
			return v.name
		}
		switch other := s.variable(t); s.IntN(6) {
		case 0:
			return infix(s.expr(t), "+", v.name)
		case 1:
			return infix(v.name, "+", s.expr(t))
		case 2:
			vars = append(vars, variable{other.name, t.elem})
			return infix(v.name, "++", other.name)
		case 3:
			vars = append(vars, other)
			return infix(v.name, "+", other.name)
		}
		return v.name
	}
	s.interleaved = false
	switch whole := s.subject(); {
	case s.oneIn(4):
	case whole.kind == set || whole.kind == function:
		guard = s.contains(whole, pattern(whole.key))
	case whole.count > few:
	case whole.kind == seq:
		guard = infix(s.expr(whole), pick(s.generator, "=", "=", ">=", ">"), pattern(whole))
	case whole.kind == union:
		guard = infix(s.expr(whole), "=", pattern(pick(s.generator, whole.parts...)))
	case s.oneIn(2):
		guard = infix(pattern(whole), "=", s.expr(whole))
	}
	if guard == "" {
		vars = []variable{s.variable(s.small(8))}
		guard = pick(s.generator, "true", s.with(vars...).formula(), s.with(vars...).formula())
	}
	return vars, guard
}

// loop counts, uses up a collection, or goes on while some guard is true.
func (s site) loop(depth int) string {
	whole := s.subject()
	if !slices.Contains([]kind{seq, set, function}, whole.kind) {
		whole = s.integer
	}
	rest := s.variable(whole)
	var body string
	switch {
	case s.oneIn(4):
		return block("DO %s OD", s.guarded(depth))
	case whole.kind == integer:
		body = fmt.Sprintf("%[1]s > 0 => %[1]s := %[1]s - 1; %s", rest.name, s.with(rest).effect(depth))
	case whole.kind == seq:
		body = fmt.Sprintf("%[1]s := %[1]s.tail; %s", rest.name, s.with(rest).effect(depth))
	default:
		key, format := s.variable(whole.key), "VAR %v | %[2]s IN %[3]s => %[3]s := %[3]s - {%[2]s}; %[4]s"
		if whole.kind == function {
			format = "VAR %v | %[3]s!%[2]s => %[3]s := %[3]s{%[2]s -> }; %[4]s"
		}
		body = fmt.Sprintf(format, key, key.name, rest.name, s.with(key).effect(depth))
	}
	return block("VAR %v := %s | DO %s OD", rest, s.value(whole), body)
}
