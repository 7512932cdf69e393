package syntax

func (p *parser) command() *Cmd {
	first := p.sequence()
	if !p.peek().is("[]", "[*]") {
		return first
	}
	choice := &Cmd{Kind: Choice, Pos: first.Pos, Parts: []*Cmd{first}, Else: []bool{false}}
	for p.peek().is("[]", "[*]") {
		choice.Else = append(choice.Else, p.next().text == "[*]")
		choice.Parts = append(choice.Parts, p.sequence())
		p.checkNesting(p.depth + len(choice.Parts))
	}
	return choice
}

// sequence parses one alternative. A guard or a VAR in it takes in all the rest of it.
func (p *parser) sequence() *Cmd {
	defer p.nest()()
	parts := []*Cmd{p.handled()}
	for p.accept(";") && !p.atCommandEnd() {
		parts = append(parts, p.handled())
		p.checkNesting(p.depth + len(parts))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &Cmd{Kind: Sequence, Pos: parts[0].Pos, Parts: parts}
}

// atCommandEnd reports whether no command can start here, so that a ";" before it is spare.
func (p *parser) atCommandEnd() bool {
	return p.peek().is("END", "OD", "FI", ">>", "[]", "[*]") || p.peek().is(sections...) && !p.peek().is("VAR")
}

func (p *parser) handled() *Cmd {
	c := p.simpleCommand()
	for p.accept("EXCEPT") {
		defer p.nest()()
		names := p.exceptions()
		p.expect("=>")
		c = &Cmd{Kind: Except, Pos: c.Pos, Names: names, Parts: []*Cmd{c, p.simpleCommand()}}
	}
	return c
}

func (p *parser) simpleCommand() *Cmd {
	c := &Cmd{Pos: p.pos()}
	enclose := func(kind CmdKind, closing string) {
		c.Kind, c.Parts = kind, []*Cmd{p.command()}
		if !p.accept(closing) {
			p.expected("`;` or `" + closing + "`")
		}
	}
	switch {
	case p.accept("SKIP"):
		c.Kind = Skip
	case p.accept("RET"):
		if c.Kind = Return; startsExpr(p.peek()) {
			c.Expr = p.expr()
		}
	case p.accept("RAISE"):
		c.Kind, c.Names = Raise, []Name{p.name()}
	case p.accept("<<"):
		enclose(Atomic, ">>")
	case p.accept("BEGIN"):
		enclose(Block, "END")
	case p.accept("IF"):
		enclose(Block, "FI")
	case p.accept("ASSERT"):
		claim := p.question("INVARIANT")
		c.Kind, c.Names, c.Expr, c.Text = Assert, []Name{claim.Name}, claim.Claim, claim.Text
	case isName(p.peek()) && p.ahead(1).is(":"):
		defer p.nest()()
		c.Kind, c.Names = Label, []Name{p.name()}
		p.next()
		c.Parts = []*Cmd{p.simpleCommand()}
	case p.accept("DO"):
		enclose(Loop, "OD")
	case p.accept("VAR"):
		c.Kind, c.Decls = Var, commas(p, func() Decl { return p.initialised(p.decl()) })
		p.checkNesting(p.depth + len(c.Decls))
		p.expect("|")
		c.Parts = []*Cmd{p.sequence()}
	case startsExpr(p.peek()):
		p.afterExpr(c)
	default:
		p.expected("a command")
	}
	return c
}

// afterExpr parses the commands that start with an expression.
func (p *parser) afterExpr(c *Cmd) {
	c.Kind, c.Expr = Bare, p.expr()
	switch {
	case p.peek().is(":=") && c.Expr.Kind == Binary && c.Expr.Text == "==>":
		p.failAt(c.Expr.Pos, "==> is implication; did you mean the guard =>?")
	case p.accept(":="):
		c.Kind, c.Place, c.Expr = Assign, c.Expr, p.expr()
	case p.peek().is("+", "-", "*", "/", "//", "++", `/\`, `\/`) && p.ahead(1).is(":="):
		c.Kind, c.Place, c.Text = Assign, c.Expr, p.next().text
		p.next()
		c.Expr = p.expr()
	case p.peek().is(","):
		p.failAt(p.pos(), "several places are assigned as a tuple: (a, b) := (x, y)")
	case p.accept("=>"):
		c.Kind, c.Parts = Guard, []*Cmd{p.sequence()}
	}
}
