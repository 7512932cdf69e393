package syntax

import (
	"slices"

	"bmc/system/source"
)

var sections = []string{
	"TYPE", "CONST", "VAR", "FUNC", "APROC", "PROC", "INIT", "STEPS", "THREAD", "INVARIANT", "POSSIBLE", "SCOPE",
	"EVENTUALLY", "LIVE", "FAIR", "NEVER", "ABSTRACTION",
}

func (p *parser) topLevel(file *File) {
	for p.peek().kind != endToken {
		first := p.at
		p.sectionStart = first
		ok := p.attempt(func() {
			if !p.accept("INCLUDE") {
				p.module(file)
				return
			}
			if p.peek().kind != stringToken {
				p.expected("a path in double quotes")
			}
			pos := p.pos()
			file.Includes = append(file.Includes, Name{p.next().text, pos})
		})
		for !ok && p.peek().kind != endToken && (p.at == first || !p.peek().is("MODULE", "INCLUDE")) {
			p.next()
		}
	}
	p.skipConjuncts(len(p.file.Text))
}

// skipConjuncts passes over the "% INVARIANT" comments before an offset, which are in no module.
func (p *parser) skipConjuncts(end int) {
	for ; len(p.conjuncts) > 0 && p.conjuncts[0][0].start < end; p.conjuncts = p.conjuncts[1:] {
		if p.warnings == nil {
			p.warnings = source.Diagnostics{source.Warningf(source.Pos{File: p.file, Offset: p.conjuncts[0][0].start},
				"this %% INVARIANT comment is outside every module, so it is not checked")}
		}
	}
}

// module adds a module to a file as soon as it has a name, and gives it the errors in its text.
func (p *parser) module(file *File) {
	start, first := p.peek().start, p.at
	if !p.accept("MODULE") {
		p.expected("MODULE or INCLUDE")
	}
	m, outside := &Module{Name: p.name()}, p.errors
	file.Modules, p.errors = append(file.Modules, m), nil
	defer func() { m.Errors, p.errors = p.errors, outside }()
	if !p.accept("[]") && p.accept("[") {
		m.Params = until(p, "]", p.name)
	}
	for !p.accept("=") {
		switch {
		case m.Extends.Text == "" && p.accept("EXTENDS"):
			m.Extends = p.name()
		case m.Implements.Text == "" && p.accept("IMPLEMENTS"):
			m.Implements = p.name()
		case m.Exports == nil && p.accept("EXPORT"):
			m.Exports = commas(p, p.name)
		default:
			p.expected("`=`")
		}
	}
	for !p.peek().is("END") {
		if !p.attempt(func() { p.section(m) }) && !p.resume(m) {
			return
		}
	}
	p.next()
	if p.peek().text != m.Name.Text {
		p.expected("`" + m.Name.Text + "` after the END of that module")
	}
	m.Tokens = p.at - first
	p.commentInvariants(m, start, p.next().start)
}

// resume skips, after an error, to the module's end or the next line that opens a section, and reports whether
// there is one. It passes over VAR, which is more often a command.
func (p *parser) resume(m *Module) bool {
	for ; p.peek().kind != endToken && !p.peek().is("MODULE"); p.next() {
		if p.peek().is(sections...) && !p.peek().is("VAR") && p.startsLine(p.at) || p.peek().is("END") && p.ahead(1).text == m.Name.Text {
			return true
		}
	}
	return false
}

// commentInvariants gives a module the conjuncts of the "% INVARIANT" comments between two offsets.
func (p *parser) commentInvariants(m *Module, start, end int) {
	outer := p.cursor
	for p.skipConjuncts(start); len(p.conjuncts) > 0 && p.conjuncts[0][0].start < end; p.conjuncts = p.conjuncts[1:] {
		p.read(p.conjuncts[0])
		m.Tokens += len(p.tokens)
		errors := len(p.errors)
		p.attempt(func() {
			m.Questions = append(m.Questions, p.question("INVARIANT"))
			p.expectEnd()
		})
		if len(p.errors) > errors {
			p.errors[errors].Message += " (a % INVARIANT comment is read as a formula, up to the first line that is no comment)"
		}
	}
	p.cursor = outer
	slices.SortStableFunc(m.Questions, func(a, b Question) int { return a.Pos.Offset - b.Pos.Offset })
}

func (p *parser) section(m *Module) {
	if !p.peek().is(sections...) {
		p.expected("a section such as VAR or APROC, or `END " + m.Name.Text + "`")
	}
	pos := p.pos()
	p.sectionStart = p.at
	switch keyword := p.next().text; keyword {
	case "TYPE":
		p.entries(func() {
			name := p.name()
			p.expect("=")
			m.Types = append(m.Types, Decl{Name: name, Type: p.typ()})
		})
	case "CONST", "VAR":
		p.entries(func() {
			global := Global{p.initialised(p.named()), keyword == "CONST"}
			if global.Const && global.Init == nil {
				if !p.accept("=") {
					p.expected("`=` and the constant's value")
				}
				global.Init = p.expr()
			}
			m.Globals = append(m.Globals, global)
		})
	case "FUNC", "APROC", "PROC":
		m.Routines = append(m.Routines, p.routine(keyword))
	case "INIT":
		if m.Init != nil {
			p.failAt(pos, "a module has at most one INIT")
		}
		m.Init = p.command()
	case "STEPS":
		m.Steps = append(m.Steps, commas(p, p.step)...)
	case "THREAD":
		thread := Thread{Name: p.name()}
		if p.accept("(") {
			thread.Params = until(p, ")", p.decl)
		}
		p.expect("=")
		thread.Body = p.command()
		m.Threads = append(m.Threads, thread)
	case "INVARIANT", "POSSIBLE", "EVENTUALLY", "LIVE":
		m.Questions = append(m.Questions, p.question(keyword))
	case "FAIR":
		m.Fair = append(m.Fair, p.fairness()...)
	case "NEVER":
		m.Never = append(m.Never, commas(p, p.name)...)
	case "ABSTRACTION":
		m.Abstractions = append(m.Abstractions, p.abstractions()...)
	case "SCOPE":
		m.Scope = append(m.Scope, p.settings()...)
	}
}

// entries parses the declarations of a section, which may have commas between them.
func (p *parser) entries(parse func()) {
	for p.peek().kind == nameToken {
		if message := Unsupported(p.peek().text); message != "" && !p.ahead(1).is(":", ":=", "=") {
			p.failAt(p.pos(), "%s", message)
		}
		parse()
		p.accept(",", ";")
	}
}

// decl parses the declaration of a name or of a pattern.
func (p *parser) decl() Decl {
	if !p.peek().is("(") {
		return p.named()
	}
	defer p.nest()()
	pos, first := p.pos(), p.at
	p.next()
	parts := commas(p, p.decl)
	if len(parts) == 1 {
		p.expected("`,`, as in (a, b)")
	}
	p.expect(")")
	return p.typed(Decl{Name: Name{p.textFrom(first), pos}, Parts: parts})
}

func (p *parser) named() Decl { return p.typed(Decl{Name: p.name()}) }

// typed parses the ": T" or ":IN s" of a declaration, if it has one.
func (p *parser) typed(decl Decl) Decl {
	switch colon := p.accept(":"); {
	case p.accept("IN"):
		defer p.nest()()
		if decl.Among = p.interval(); decl.Among.AsRange() != nil && p.peek().is("->") {
			decl.Among, decl.Type = nil, p.arrow(decl.Among.AsRange())
		}
	case colon:
		decl.Type = p.typ()
	}
	return decl
}

func (p *parser) initialised(decl Decl) Decl {
	if p.accept(":=") {
		decl.Init = p.expr()
	}
	return decl
}

func (p *parser) routine(keyword string) *Routine {
	r := &Routine{Name: p.name(), Keyword: keyword}
	p.expect("(")
	r.Params = until(p, ")", p.decl)
	if p.accept("->") {
		r.Result = p.typ()
	}
	if p.accept("RAISES") {
		r.Raises = p.exceptions()
	}
	p.expect("=")
	r.Body = p.command()
	return r
}

func (p *parser) exceptions() []Name {
	if p.accept("{") {
		return until(p, "}", p.name)
	}
	return commas(p, p.name)
}

func (p *parser) step() Step {
	step := Step{Name: p.name()}
	if p.accept("(") {
		step.Params = until(p, ")", p.name)
	}
	if p.accept("WHERE") {
		step.Where = p.expr()
	}
	return step
}

func (p *parser) settings() []Setting {
	var settings []Setting
	for len(settings) == 0 || p.accept(",") || p.peek().kind == nameToken || p.peek().is("SEQ", "REF") {
		if p.peek().kind != nameToken && !p.peek().is("SEQ", "REF") {
			p.expected("a setting such as SEQ = 3")
		}
		name := p.next()
		p.expect("=")
		setting := Setting{Name: Name{name.text, source.Pos{File: p.file, Offset: name.start}}, Value: p.sum()}
		if p.accept("..") {
			setting.Upper = p.sum()
		}
		settings = append(settings, setting)
	}
	return settings
}
