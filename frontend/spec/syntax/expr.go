package syntax

import "strconv"

// MaxInteger is the largest number that may be written or computed, and its negation the smallest.
const MaxInteger = 1<<60 - 1

// node finishes an expression. A chain of operators nests as deeply as brackets do, so it is limited too.
func (p *parser) node(e Expr) *Expr {
	for _, arg := range e.Args {
		e.height = max(e.height, arg.height+1)
	}
	for _, decl := range e.Decls {
		if decl.Among != nil {
			e.height = max(e.height, decl.Among.height+1)
		}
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
	for p.peek().is(operators...) && !p.ahead(1).is(":=") {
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
	left := p.interval()
	if pos := p.pos(); p.accept("IS") {
		return p.node(Expr{Kind: Is, Pos: pos, Args: []*Expr{left}, Type: p.simpleType()})
	} else if p.accept("AT") {
		return p.node(Expr{Kind: At, Pos: p.pos(), Args: []*Expr{left}, Text: p.name().Text})
	}
	if p.peek().is(comparisons...) {
		left = p.binary(left, p.interval)
	}
	if p.peek().is(comparisons...) {
		p.failAt(p.pos(), `comparisons do not chain; join them with /\`)
	}
	return left
}

func (p *parser) interval() *Expr {
	low := p.sum()
	if p.peek().is("..") {
		return p.binary(low, p.sum)
	}
	return low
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
			next.Kind, next.Pos, next.Args = Apply, e.Pos, append(next.Args, commas(p, p.expr)...)
			p.expect("]")
		case p.accept("^"):
			next.Kind = Deref
		case p.peek().is("{") && e.Kind == Ident && p.groups[p.at].hasBar:
			next = Expr{Pos: next.Pos, Type: &Type{Pos: e.Pos, Name: e.Text}}
			p.braces(&next)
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
	case first.is("(") && p.ahead(1).is("ALL", "EXISTS", `\`):
		p.next()
		if e.Kind, e.Text, e.Decls = Quantifier, p.next().text, p.binders(); e.Text == `\` {
			e.Kind = Lambda
		}
		p.expect("|")
		e.Args = []*Expr{p.conditional()}
		p.expect(")")
	case p.peek().isConstructor() || p.atBracketedType():
		e.Type = p.simpleType()
		fallthrough
	case first.is("{"):
		p.braces(&e)
	case p.accept("("):
		e.Kind, e.Args = Tuple, commas(p, p.conditional)
		if p.expect(")"); len(e.Args) == 1 {
			return e.Args[0]
		}
	case first.is("ALL", "EXISTS"):
		p.failAt(e.Pos, "a quantifier is written in parentheses: (%s x | …)", first.text)
	case first.is(`\`):
		p.failAt(e.Pos, `a function's value is written in parentheses: (\ x | …)`)
	case first.is("IF"):
		p.failAt(e.Pos, "IF … FI is a command; a conditional expression is (p => a [*] b)")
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
	return p.ahead(inside.length).is("{") && (inside.isType || p.ahead(1).is("[") || p.ahead(1).isConstructor() && !p.ahead(inside.length-2).is("}"))
}

// conditional parses what parentheses may hold: an expression, or p => a [*] b and so on.
func (p *parser) conditional() *Expr {
	e := p.expr()
	if p.peek().is("=>") {
		if e = p.binary(e, p.expr); !p.peek().is("[*]") {
			p.failAt(e.Pos, "implication is ==>, and a conditional has a [*], as in (p => a [*] b)")
		}
	}
	if p.peek().is("[*]") {
		defer p.nest()()
		return p.binary(e, p.conditional)
	}
	return e
}

func (p *parser) binders() []Decl {
	decls := commas(p, p.decl)
	p.checkNesting(p.depth + len(decls))
	return decls
}

// braces parses a list of items or a comprehension.
func (p *parser) braces(e *Expr) {
	comprehends := p.groups[p.at].hasBar
	if p.expect("{"); !comprehends {
		e.Kind, e.Items = Braces, until(p, "}", p.item)
		return
	}
	if !p.peek().is("(") && !p.ahead(1).is(":", ",", "|") && !p.ahead(1).isDoubleBar() {
		p.failAt(p.pos(), "a comprehension is written {x :IN s | condition} or {x :IN s | condition | value}")
	}
	e.Kind, e.Decls = Comprehension, p.binders()
	e.Args = []*Expr{{Kind: Ident, Pos: p.pos(), Text: "true"}}
	if !p.peek().isDoubleBar() {
		if p.expect("|"); !p.peek().is("|") {
			e.Args[0] = p.expr()
		}
	}
	if p.peek().is("|") || p.peek().isDoubleBar() {
		p.next()
		e.Args = append(e.Args, p.conditional())
	}
	p.expect("}")
}

func (p *parser) item() Item {
	var item Item
	switch pos := p.pos(); {
	case p.accept("*"):
		p.expect("->")
		return Item{Key: &Expr{Kind: Ident, Pos: pos, Text: "*"}, Value: p.expr()}
	case p.ahead(1).is(":="):
		item.Field = p.name()
		p.next()
	}
	item.Value = p.expr()
	switch {
	case p.peek().is(":"):
		p.failAt(p.pos(), "a comprehension is written {x: T | condition}, and a record {field := value}")
	case item.Field.Text == "" && p.accept("->"):
		item.Key, item.Value = item.Value, nil
		if !p.peek().is("}", ",") {
			item.Value = p.expr()
		}
	}
	return item
}
