package syntax

func (p *parser) question(keyword string) Question {
	q := Question{Name: Name{Pos: p.pos()}, Keyword: keyword}
	if keyword != "INVARIANT" && !p.ahead(1).is(":") {
		p.failAt(p.pos(), "%s needs a name, as in %s full: …", keyword, keyword)
	}
	if p.ahead(1).is(":") {
		q.Name = p.name()
		p.expect(":")
	}
	first := p.at
	if q.Claim = p.expr(); keyword == "EVENTUALLY" && p.accept("~>") {
		q.Trigger, q.Claim = q.Claim, p.expr()
	}
	q.Text = p.textFrom(first)
	return q
}

// fairness parses the entries of FAIR. STRONG holds for all the names after it.
func (p *parser) fairness() []Fairness {
	strong := false
	return commas(p, func() Fairness {
		if p.peek().text == "STRONG" && isName(p.ahead(1)) {
			p.next()
			strong = true
		}
		return Fairness{p.name(), strong}
	})
}

// abstractions parses what follows ABSTRACTION: one definition or more.
func (p *parser) abstractions() []Abstraction {
	if p.peek().text != "FUNCTION" {
		p.expected("`FUNCTION`")
	}
	p.next()
	var list []Abstraction
	for list == nil || p.accept(",", ";") && isName(p.peek()) || isName(p.peek()) {
		a := Abstraction{Module: p.name()}
		if !p.accept(".") {
			p.expected("`.` and a variable of the abstract module, as in ABSTRACTION FUNCTION Memory.m = …")
		}
		a.Name = p.name()
		p.expect("=")
		first := p.at
		a.Value = p.expr()
		a.Text = p.textFrom(first)
		list = append(list, a)
	}
	return list
}
