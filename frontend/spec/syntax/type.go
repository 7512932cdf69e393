package syntax

var constructors = map[string]TypeKind{
	"SEQ": SeqType, "SET": SetType, "REF": RefType, "UNION": UnionType, "RECORD": RecordType, "ENUM": EnumType,
}

func (p *parser) typ() *Type {
	defer p.nest()()
	return p.arrow(p.summands(p.simpleType()))
}

// summands parses the rest of A + B + …, if there is any.
func (p *parser) summands(first *Type) *Type {
	if !p.peek().is("+") {
		return first
	}
	union := &Type{Kind: UnionType, Pos: first.Pos, Args: []*Type{first}}
	for p.accept("+") {
		union.Args = append(union.Args, p.simpleType())
		p.checkNesting(p.depth + len(union.Args))
	}
	return union
}

// arrow parses the rest of a function's type, if there is any.
func (p *parser) arrow(domain *Type) *Type {
	if p.peek().is("*") {
		p.failAt(p.pos(), "the type of a tuple is written (A, B)")
	}
	if !p.accept("->") {
		return domain
	}
	return &Type{Kind: FuncType, Pos: domain.Pos, Args: []*Type{domain, p.typ()}}
}

// simpleType parses a type that has no arrow or + outside brackets.
func (p *parser) simpleType() *Type {
	t := &Type{Pos: p.pos()}
	switch {
	case p.accept("IN") || p.atRange():
		t.Kind, t.Low = RangeType, p.sum()
		p.expect("..")
		t.High = p.sum()
	case p.accept("("):
		t.Kind, t.Args = TupleType, commas(p, p.typ)
		if p.expect(")"); len(t.Args) == 1 {
			return t.Args[0]
		}
	case p.accept("["):
		t.Kind, t.Fields = RecordType, commas(p, p.named)
		p.expect("]")
	case p.peek().isConstructor():
		p.constructed(t)
	case p.peek().kind == nameToken:
		t.Name = p.next().text
	case p.peek().is("{"):
		p.failAt(t.Pos, "a type that lists its values is written ENUM[a, b]")
	case p.peek().is("FUNC", "APROC", "PROC") && !p.startsLine(p.at):
		p.failOutside("the type of a routine", "call the routines by name")
	default:
		p.expected("a type")
	}
	return t
}

// constructed parses a type that starts with a keyword.
func (p *parser) constructed(t *Type) {
	defer p.nest()()
	keyword := p.next().text
	t.Kind = constructors[keyword]
	ofOne := t.Kind == SeqType || t.Kind == SetType || t.Kind == RefType
	if ofOne && (!p.peek().is("[") || p.ahead(2).is(":", ",")) {
		t.Args = []*Type{p.simpleType()}
		return
	}
	if !p.accept("[") {
		p.expected("`[`, as in " + keyword + "[…]")
	}
	switch t.Kind {
	case RecordType:
		t.Fields = commas(p, p.named)
	case EnumType:
		t.Fields = commas(p, func() Decl { return Decl{Name: p.name()} })
	case UnionType:
		t.Args = commas(p, p.typ)
	default:
		t.Args = []*Type{p.typ()}
	}
	p.expect("]")
}

func (t token) isConstructor() bool {
	_, found := constructors[t.text]
	return found && t.kind == symbolToken
}

// atRange reports whether arithmetic and then ".." come next, or at least a number.
func (p *parser) atRange() bool {
	for i := 0; i < 2*MaxNesting; i++ {
		switch operand := p.ahead(i); {
		case i == 0 && (operand.kind == numberToken || operand.is("-")):
			return true
		case operand.is("("):
			i += p.groups[p.at+i].length
		case operand.kind == nameToken || operand.kind == numberToken:
			i++
		default:
			return false
		}
		if !p.ahead(i).is("+", "-", "*", "/", "//") {
			return p.ahead(i).is("..")
		}
	}
	return false
}

// AsRange is the type of the numbers in an expression lo .. hi, or nil for any other expression.
func (e *Expr) AsRange() *Type {
	if e == nil || e.Kind != Binary || e.Text != ".." {
		return nil
	}
	return &Type{Kind: RangeType, Pos: e.Pos, Low: e.Args[0], High: e.Args[1]}
}
