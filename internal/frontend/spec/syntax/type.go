package syntax

var constructors = map[string]TypeKind{"SEQ": SeqType, "SET": SetType, "REF": RefType, "UNION": UnionType, "RECORD": RecordType}

func (p *parser) typ() *Type {
	defer p.nest()()
	domain := p.simpleType()
	if !p.accept("->") {
		return domain
	}
	return &Type{Kind: FuncType, Pos: domain.Pos, Args: []*Type{domain, p.typ()}}
}

// simpleType parses a type that has no arrow outside brackets.
func (p *parser) simpleType() *Type {
	t := &Type{Pos: p.pos()}
	switch {
	case p.atRange():
		t.Kind, t.Low = RangeType, p.sum()
		p.expect("..")
		t.High = p.sum()
	case p.accept("("):
		t = p.typ()
		if p.peek().is(",") {
			p.failAt(p.pos(), "%s", Outside("a tuple", "use a RECORD"))
		}
		p.expect(")")
	case p.atConstructor():
		t.Kind = constructors[p.next().text]
		p.expect("[")
		switch t.Kind {
		case RecordType:
			t.Fields = commas(p, p.decl)
		case UnionType:
			t.Args = commas(p, p.typ)
		default:
			t.Args = []*Type{p.typ()}
		}
		p.expect("]")
	case p.peek().kind == nameToken:
		t.Name = p.next().text
	default:
		p.expected("a type")
	}
	return t
}

func (p *parser) atConstructor() bool {
	_, found := constructors[p.peek().text]
	return found && p.peek().kind == symbolToken
}

func (p *parser) atRange() bool {
	switch first := p.peek(); {
	case first.kind == numberToken || first.is("-"):
		return true
	case first.kind == nameToken:
		return p.ahead(1).is("..", "+", "-", "*", "/", "//")
	case first.is("("):
		length, _ := p.parenthesis()
		return p.ahead(length).is("..", "+", "-", "*", "/", "//")
	}
	return false
}

// parenthesis counts the tokens through the bracket that closes the current one, and reports whether they
// have an arrow or a range outside braces, as only a type can.
func (p *parser) parenthesis() (length int, isType bool) {
	for open, braces := 0, 0; ; {
		t := p.ahead(length)
		length++
		switch {
		case t.is("("):
			open++
		case t.is(")"):
			open--
		case t.is("{"):
			braces++
		case t.is("}"):
			braces--
		case t.is("->", "..") && braces == 0:
			isType = true
		case t.is("ALL", "EXISTS", "IS"):
			braces = len(p.tokens) // the types from here on are parts of an expression
		}
		if open == 0 || t.kind == endToken {
			return length, isType
		}
	}
}
