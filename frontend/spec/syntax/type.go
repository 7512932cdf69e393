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
		if t.Low.Kind == Binary && t.Low.Args[1].Kind == Ident && !p.peek().is("..") {
			p.failAt(t.Low.Pos, "%s", Outside("a type made with "+t.Low.Text, "write UNION[A, B], RECORD[a: A, b: B] or lo .. hi"))
		}
		p.expect("..")
		t.High = p.sum()
	case p.accept("("):
		t = p.typ()
		if p.peek().is(",") {
			p.failOutside("a tuple", "use a RECORD")
		}
		p.expect(")")
	case p.peek().isConstructor():
		keyword := p.next().text
		if t.Kind = constructors[keyword]; !p.accept("[") {
			p.expected("`[`, as in " + keyword + "[…]")
		}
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
	case p.peek().is("{"):
		p.failOutside("a type that lists its values", outside["ENUM"])
	case p.peek().is("["):
		p.failAt(t.Pos, "expected a type, found `[`; did you mean RECORD[…]?")
	case p.peek().is("FUNC", "APROC", "PROC") && !p.startsLine(p.at):
		p.failOutside("the type of a routine", "call the routines by name")
	default:
		p.expected("a type")
	}
	return t
}

func (t token) isConstructor() bool {
	_, found := constructors[t.text]
	return found && t.kind == symbolToken
}

func (p *parser) atRange() bool {
	switch first := p.peek(); {
	case first.kind == numberToken || first.is("-"):
		return true
	case first.kind == nameToken:
		return p.ahead(1).is("..", "+", "-", "*", "/", "//")
	case first.is("("):
		return p.ahead(p.groups[p.at].length).is("..", "+", "-", "*", "/", "//")
	}
	return false
}
