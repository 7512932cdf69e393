package syntax

import "strconv"

// MaxInteger is the largest number that may be written or computed, and its negation the smallest.
const MaxInteger = 1<<60 - 1

// node finishes an expression. A chain of operators nests as deeply as brackets do, so it is limited too.
func (p *parser) node(e Expr) *Expr {
	for _, arg := range e.Args {
		e.height = max(e.height, arg.height+1)
	}
	for _, item := range e.Items {
		for _, part := range []*Expr{item.Key, item.Value} {
			if part != nil {
				e.height = max(e.height, part.height+1)
			}
		}
	}
	p.checkNesting(e.height)
	return &e
}

func (p *parser) expr() *Expr {
	defer p.nest()()
	left := p.chain(func() *Expr { return p.chain(p.negation, `/\`) }, `\/`)
	if p.peek().is("==>") {
		return p.binary(left, p.expr)
	}
	return left
}

func (p *parser) binary(left *Expr, right func() *Expr) *Expr {
	pos, operator := p.pos(), p.next().text
	return p.node(Expr{Kind: Binary, Pos: pos, Text: operator, Args: []*Expr{left, right()}})
}

// chain parses operands joined by operators that group to the left.
func (p *parser) chain(operand func() *Expr, operators ...string) *Expr {
	left := operand()
	for p.peek().is(operators...) {
		left = p.binary(left, operand)
	}
	return left
}

func (p *parser) prefix(operand func() *Expr) *Expr {
	defer p.nest()()
	pos, operator := p.pos(), p.next().text
	return p.node(Expr{Kind: Unary, Pos: pos, Text: operator, Args: []*Expr{operand()}})
}

var comparisons = []string{"=", "#", "<", "<=", ">", ">=", "IN"}

func (p *parser) negation() *Expr {
	if p.peek().is("~") {
		return p.prefix(p.negation)
	}
	left := p.sum()
	if pos := p.pos(); p.accept("IS") {
		return p.node(Expr{Kind: Is, Pos: pos, Args: []*Expr{left}, Type: p.simpleType()})
	}
	if p.peek().is(comparisons...) {
		left = p.binary(left, p.sum)
	}
	if p.peek().is(comparisons...) {
		p.failAt(p.pos(), `comparisons do not chain; join them with /\`)
	}
	return left
}

func (p *parser) sum() *Expr {
	product := func() *Expr { return p.chain(p.signed, "*", "/", "//") }
	return p.chain(func() *Expr { return p.chain(product, "!") }, "+", "-", "++")
}

func (p *parser) signed() *Expr {
	if p.peek().is("-", "~") {
		return p.prefix(p.signed)
	}
	return p.postfix()
}

func (p *parser) postfix() *Expr {
	for e := p.primary(); ; {
		next := Expr{Pos: p.pos(), Args: []*Expr{e}}
		switch {
		case p.accept("."):
			next.Kind, next.Pos, next.Text = Select, p.pos(), p.name().Text
		case p.accept("("):
			next.Kind, next.Pos, next.Args = Apply, e.Pos, append(next.Args, until(p, ")", p.expr)...)
		case p.accept("["):
			next.Kind, next.Pos, next.Args = Apply, e.Pos, append(next.Args, p.expr())
			p.expect("]")
		case p.accept("^"):
			next.Kind = Deref
		case p.accept("{"):
			next.Kind, next.Items = Braces, until(p, "}", p.item)
		default:
			return e
		}
		e = p.node(next)
	}
}

func (p *parser) primary() *Expr {
	e := Expr{Pos: p.pos()}
	switch first := p.peek(); {
	case first.kind == nameToken:
		e.Kind, e.Text = Ident, p.next().text
	case first.kind == stringToken:
		e.Kind, e.Text = String, p.next().text
	case first.kind == numberToken:
		number, err := strconv.ParseInt(p.next().text, 10, 64)
		if err != nil || number > MaxInteger {
			p.failAt(e.Pos, "this number is past the limit on integers, %d", MaxInteger)
		}
		e.Kind, e.Value = Number, number
	case first.is("(") && p.ahead(1).is("ALL", "EXISTS"):
		p.next()
		e.Kind, e.Text, e.Decls = Quantifier, p.next().text, commas(p, p.decl)
		p.checkNesting(p.depth + len(e.Decls))
		p.expect("|")
		e.Args = []*Expr{p.expr()}
		p.expect(")")
	case p.peek().isConstructor() || p.atBracketedType():
		e.Type = p.simpleType()
		fallthrough
	case first.is("{"):
		p.expect("{")
		e.Kind, e.Items = Braces, until(p, "}", p.item)
	case p.accept("("):
		inner := p.expr()
		if p.peek().is(",") {
			p.failOutside("a tuple", "use a RECORD")
		}
		p.expect(")")
		return inner
	case first.is("ALL", "EXISTS"):
		p.failAt(e.Pos, "a quantifier is written in parentheses: (%s x | …)", first.text)
	default:
		p.expected("an expression")
	}
	return p.node(e)
}

func (p *parser) atBracketedType() bool {
	if !p.peek().is("(") {
		return false
	}
	inside := p.groups[p.at]
	return p.ahead(inside.length).is("{") && (inside.isType || p.ahead(inside.length-2).is("]") && p.ahead(1).kind == symbolToken)
}

func (p *parser) item() Item {
	var item Item
	switch {
	case p.peek().is("*"):
		p.failOutside("a default value, `* ->`,", "give each key, or fill the function in INIT")
	case p.ahead(1).is(":="):
		item.Field = p.name()
		p.next()
	}
	item.Value = p.expr()
	switch {
	case p.peek().is("|", ":"):
		p.failOutside("a comprehension", "use a quantifier or a loop")
	case item.Field.Text == "" && p.accept("->"):
		item.Key, item.Value = item.Value, nil
		if !p.peek().is("}", ",") {
			item.Value = p.expr()
		}
	}
	return item
}
