package randspec

import (
	"fmt"
	"slices"
	"strings"
)

type routine struct {
	keyword, name string
	params        []variable
	result        *typ
}

func (g *generator) declareGlobals() {
	g.anchors = map[kind]string{opaque: "item", ref: "root"}
	if t := g.ofKind(opaque); t != nil {
		g.constants = append(g.constants, variable{"item", t})
		g.line("VAR item: Item")
	}
	if t := g.ofKind(ref); t != nil {
		g.globals = append(g.globals, variable{"root", t})
		g.line("VAR root: Cell := %s.new", g.literal(t.elem))
	}
	types := []*typ{g.small(5000), g.small(5000), g.small(5000)}[g.IntN(2):]
	if g.path != nil {
		types = []*typ{g.path, g.table, types[0]}
	}
	const mostInitial = 300
	initial := 1.0
	for _, t := range types {
		v := variable{g.name("g"), t}
		if g.globals = append(g.globals, v); g.lean && initial*t.count <= mostInitial || t.count <= 5 && g.oneIn(4) {
			initial *= t.count
			g.line("VAR %v", v)
		} else {
			g.line("VAR %v := %s", v, g.literal(t))
		}
	}
	if t := g.where(func(t *typ) bool { return !t.has(ref) && !t.has(opaque) }); g.oneIn(3) {
		v := variable{g.name("c"), t}
		value := g.literal(t)
		if t == g.integer || t.kind == seq { // the scope does not bound a constant
			value = infix(value, "+", g.literal(t))
		}
		g.line("CONST %v := %s", v, value)
		g.constants = append(g.constants, v)
	}
}

func (g *generator) signature(keyword string) *routine {
	r := &routine{keyword: keyword, name: g.name(keyword[:1])}
	for range pick(g, 0, 1, 1, 1, 2) {
		r.params = append(r.params, g.variable(g.small(15/float64(1+2*len(r.params)))))
	}
	if keyword == "FUNC" || g.oneIn(3) {
		r.result = pick(g, g.boolean, g.integer, pick(g, g.globals...).typ, pick(g, g.globals...).typ)
	}
	return r
}

// inside is the start of a routine's body.
func (g *generator) inside(r *routine) site {
	s := g.site(2, r.params...)
	s.within, s.writes, s.interleaved = r, r.keyword != "FUNC", r.keyword == "PROC"
	return s
}

func (g *generator) define(r *routine, body string) {
	result := ""
	if r.result != nil {
		result = " -> " + r.result.name
	}
	if r.keyword == "APROC" {
		body = "<< " + body + " >>"
	}
	g.line("%s %s(%s)%s RAISES {e, f} = %s", r.keyword, r.name, joined(r.params, variable.String), result, body)
}

// declareRoutine declares a routine that is not recursive.
func (g *generator) declareRoutine(keyword string) *routine {
	r := g.signature(keyword)
	s := g.inside(r)
	body := s.command(1 + g.IntN(2))
	if r.result != nil && !g.oneIn(4) {
		body = block("%s; %s", body, s.ret())
	}
	g.define(r, body)
	return r
}

// declareRecursion declares a routine that calls itself, or two that call each other.
func (g *generator) declareRecursion(keyword string) {
	first := g.signature(keyword)
	measure := g.where(func(t *typ) bool { return (t.kind == integer || t.kind == seq) && t.count <= 15 })
	if g.path != nil {
		measure = g.path
	}
	first.params = append([]variable{g.variable(measure)}, first.params[:min(1, len(first.params))]...)
	group := []*routine{first}
	if g.oneIn(4) {
		group = append(group, &routine{keyword, g.name(keyword[:1]), first.params, first.result})
	}
	for i, r := range group {
		g.define(r, g.inside(r).recursion(group[(i+1)%len(group)]))
	}
	g.routines = append(g.routines, group...)
}

// recursion is a body that calls a routine with the same parameters, mostly on a smaller first argument.
func (s site) recursion(callee *routine) string {
	s.depth, *s.calls = 1, 1
	measure := s.locals[0]
	done, smaller := infix(measure.name, "<=", fmt.Sprint(measure.typ.low)), infix(measure.name, "-", "1")
	if measure.typ.kind == seq {
		done, smaller = infix(measure.name+".size", "=", "0"), measure.name+pick(s.generator, ".tail", ".reml")
	}
	if s.oneIn(3) {
		done = s.formula()
	}
	step := func() string {
		args := []string{smaller}
		for _, param := range callee.params[1:] {
			args = append(args, s.value(param.typ))
		}
		if s.oneIn(3) {
			args[0] = s.value(measure.typ)
		}
		return s.recur(callee.name + "(" + strings.Join(args, ", ") + ")")
	}
	base, body := s.command(s.IntN(2)), step()
	switch s.IntN(8) {
	case 0:
		body = block("%s => %s %s %s", s.formula(), body, pick(s.generator, "[]", "[*]"), step())
	case 1:
		body = block("%s [*] %s", body, s.ret())
	case 2:
		vars, guard := s.pin()
		s = s.with(vars...)
		body = block("VAR %s | %s => %s [*] %s", joined(vars, variable.String), guard, step(), s.ret())
	case 3, 4, 5:
		if measure.typ == s.path && !s.interleaved {
			body = s.split(func(inner site) string {
				s, smaller = inner, inner.locals[len(inner.locals)-1].name
				return step()
			})
		}
	}
	return block("%s => %s %s %s", done, base, pick(s.generator, "[*]", "[*]", "[*]", "[]"), body)
}

// recur makes a recursive call, which in a PROC is in tail position.
func (s site) recur(call string) string {
	result, tail := s.within.result, call
	if result != nil {
		tail = "RET " + call
	}
	switch {
	case s.interleaved || s.oneIn(2):
	case s.oneIn(4):
		tail = block("%s EXCEPT e => %s", block("%s", tail), s.command(0))
	case result == nil:
		tail = block("%s; %s", call, s.effect(0))
	case result == s.boolean && s.oneIn(2):
		tail = block("%s => %s [*] %s", call, s.ret(), s.ret())
	default:
		v := s.variable(result)
		tail = block("VAR %v := %s | RET %s", v, call, s.with(v).operationOrRead(result))
	}
	if s.writes {
		return block("%s; %s", s.effect(0), tail)
	}
	return tail
}

func (g *generator) declareSome(keyword string, most, oneRecursionIn int) {
	for range g.IntN(most + 1) {
		if g.oneIn(oneRecursionIn) {
			g.declareRecursion(keyword)
		} else {
			g.routines = append(g.routines, g.declareRoutine(keyword))
		}
	}
}

// declareSteps declares the STEPS: setters, which lead to many states, and actions that do anything.
func (g *generator) declareSteps(setters, actions int) {
	var steps []*routine
	for _, i := range g.Perm(len(g.globals))[:setters] {
		steps = append(steps, g.declareSetter(g.globals[i]))
	}
	for range actions {
		steps = append(steps, g.declareRoutine("APROC"))
	}
	for _, callee := range g.routines {
		if callee.keyword == "APROC" && g.oneIn(2) {
			steps = append(steps, callee)
		}
		if callee.keyword == "FUNC" && actions > 0 {
			steps = append(steps, g.declareUse(callee))
		}
	}
	for _, r := range steps {
		if len(r.params) == 0 || !g.oneIn(5) {
			g.line("STEPS %s", r.name)
			continue
		}
		g.line("STEPS %s(%s) WHERE %s", r.name, joined(r.params, func(v variable) string { return v.name }), g.site(1, r.params...).formula())
	}
}

func (g *generator) declareSetter(v variable) *routine {
	r, t := &routine{keyword: "APROC", name: g.name("Set")}, v.typ
	param := func(t *typ) string {
		r.params = append(r.params, g.variable(t))
		return r.params[len(r.params)-1].name
	}
	var body string
	switch {
	case t.kind == ref:
		body = fmt.Sprintf("root := %[1]s.new [] root^ := %[1]s [] VAR cell | root := cell", param(t.elem))
	case t.kind == seq && (t.count > 8 || g.oneIn(2)):
		body = fmt.Sprintf("%[1]s := %[1]s ++ %s [] %[1]s := %[1]s.tail", v.name, param(t.elem))
	case t.kind == set:
		body = fmt.Sprintf("%[1]s := %[1]s + {%[2]s} [] %[1]s := %[1]s - {%[2]s}", v.name, param(t.key))
	case t.kind == function:
		body = fmt.Sprintf("%[1]s(%[2]s) := %[3]s [] %[1]s := %[1]s{%[2]s -> }", v.name, param(t.key), param(t.elem))
	default:
		body = v.name + " := " + param(t)
	}
	g.define(r, body)
	return r
}

// declareUse declares an action whose effect depends on a call of a function.
func (g *generator) declareUse(f *routine) *routine {
	r := &routine{keyword: "APROC", name: g.name("Use"), params: f.params}
	s, v := g.inside(r), g.variable(f.result)
	s.depth, *s.calls = 1, 0
	call := f.name + "(" + joined(f.params, func(v variable) string { return v.name }) + ")"
	effect := block("%s => %s", infix(v.name, pick(g, "=", "#"), s.expr(v.typ)), s.assignment())
	if i := slices.IndexFunc(g.globals, func(global variable) bool { return same(global.typ, v.typ) }); i >= 0 {
		effect = g.globals[i].name + " := " + v.name
	}
	body := block("VAR %v := %s | %s", v, call, effect)
	g.define(r, pick(g, body, body+" [*] "+s.assignment(), body+" EXCEPT e => "+s.assignment()))
	return r
}

func (g *generator) declareThreads() {
	g.declareSome("PROC", 2, 3)
	for range pick(g, 1, 2, 2) {
		s := g.site(3)
		s.writes, s.interleaved = true, true
		body := block("%s; %s", s.effect(g.IntN(2)), s.command(2))
		if call := s.call(func(r *routine) bool { return r.keyword == "PROC" }); call != "" {
			body = block("%s %s %s", call, pick(g, ";", "[]"), body)
		}
		if g.oneIn(2) {
			body = block("DO %s [] %s OD", body, s.effect(0))
		}
		g.line("THREAD %s = %s", g.name("t"), body)
	}
}

// declareInit may declare an INIT, which can always leave things as they are.
func (g *generator) declareInit() {
	if s := g.site(1); g.oneIn(3) {
		s.writes = true
		g.line("INIT %s [] SKIP", s.command(2))
	}
}

func (g *generator) declareClaims() {
	for i := range 4 {
		s := g.site(2)
		s.depth = 1 + g.IntN(2)
		claim := pick(g, s.formula, s.formula, s.quantifier)()
		// Left alone, nearly every claim would be settled in the initial state.
		for range g.IntN(3) {
			v := pick(g, g.globals...)
			if i%2 == 0 {
				claim = infix(infix(v.name, "=", g.literal(v.typ)), "==>", claim)
			} else {
				claim = infix(claim, `/\`, infix(v.name, "=", g.literal(v.typ)))
			}
		}
		g.line("%s q%d: %s", []string{"INVARIANT", "POSSIBLE"}[i%2], i, claim)
	}
}
