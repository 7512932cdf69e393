package syntax

import (
	"regexp"
	"slices"
	"strings"

	"bmc/system/source"
)

// Limits on one input.
const (
	MaxFileSize = 4 << 20 // bytes
	MaxTokens   = 500_000 // names, numbers, strings and symbols
	MaxNesting  = 500     // types, expressions and commands within one another
	MaxErrors   = 20      // reported in one run
)

// loneReturn is a line end that an editor may show, but that would not end a comment.
var loneReturn = regexp.MustCompile(`\r[^\r\n]`)

// Parse reads a file: the modules in its verbatim blocks if it is named *.tex, and otherwise all of it. The errors
// within a module are in that module.
func Parse(file *source.File) (*File, source.Diagnostics) {
	if len(file.Text) > MaxFileSize {
		return nil, source.Diagnostics{source.Errorf(source.Pos{File: file},
			"the file is larger than the limit for Spec, %d MiB", MaxFileSize>>20)}
	}
	if at := loneReturn.FindStringIndex(file.Text); at != nil {
		return nil, source.Diagnostics{source.Errorf(source.Pos{File: file, Offset: at[0]},
			"this line ends in CR alone; save the file with LF or CRLF line ends")}
	}
	stretches := []stretch{{0, len(file.Text)}}
	if IsTex(file) {
		stretches = texModules(file)
	}
	p, parsed := &parser{file: file}, &File{}
	for _, part := range stretches {
		l := lexer{text: file.Text[:part.end], at: part.start, room: MaxTokens - parsed.Tokens}
		if p.read(l.all()); l.count > l.room {
			return nil, source.Diagnostics{source.Errorf(source.Pos{File: file, Offset: l.overflow},
				"this is past the limit on text, %d tokens", MaxTokens)}
		}
		p.conjuncts, parsed.Tokens = l.conjuncts, parsed.Tokens+l.count
		p.topLevel(parsed)
	}
	return parsed, append(p.errors, p.warnings...)
}

// ParseSettings reads a file that holds only the body of a SCOPE section.
func ParseSettings(file *source.File) ([]Setting, source.Diagnostics) {
	return parseAll(file, (*parser).settings)
}

// ParseExpr reads a file that holds only an expression.
func ParseExpr(file *source.File) (*Expr, source.Diagnostics) { return parseAll(file, (*parser).expr) }

// ParseConstant reads a file that holds only NAME = EXP.
func ParseConstant(file *source.File) (Decl, source.Diagnostics) {
	return parseAll(file, func(p *parser) Decl {
		name := p.name()
		if !p.accept("=", ":=") {
			p.expected("`=` and the constant's value")
		}
		return Decl{Name: name, Init: p.expr()}
	})
}

func parseAll[T any](file *source.File, parse func(*parser) T) (parsed T, errors source.Diagnostics) {
	l, p := lexer{text: file.Text, room: len(file.Text)}, &parser{file: file}
	p.read(l.all())
	p.attempt(func() {
		parsed = parse(p)
		p.expectEnd()
	})
	return parsed, p.errors
}

type parser struct {
	file *source.File
	cursor
	conjuncts        [][]token
	depth            int
	errors, warnings source.Diagnostics
}

// cursor is a place in a list of tokens, whose last is an endToken.
type cursor struct {
	tokens           []token
	groups           map[int]group
	at, sectionStart int
}

func (p *parser) read(tokens []token) {
	promote(tokens)
	p.cursor = cursor{tokens: tokens, groups: groups(tokens)}
}

// abandoned is the panic that gives up on a construct once its error is recorded.
type abandoned struct{}

// attempt runs a parsing function and reports whether it got through.
func (p *parser) attempt(parse func()) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (abandoned{}) {
			panic(cause)
		}
		p.depth = 0
	}()
	parse()
	return true
}

func (p *parser) failAt(pos source.Pos, format string, args ...any) {
	if len(p.errors) < MaxErrors {
		p.errors = append(p.errors, source.Errorf(pos, format, args...))
	}
	panic(abandoned{})
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) ahead(distance int) token { return p.tokens[min(p.at+distance, len(p.tokens)-1)] }

func (p *parser) pos() source.Pos { return source.Pos{File: p.file, Offset: p.peek().start} }

func (p *parser) next() token {
	current := p.peek()
	p.at = min(p.at+1, len(p.tokens)-1)
	return current
}

func (t token) is(symbols ...string) bool {
	return t.kind == symbolToken && slices.Contains(symbols, t.text)
}

func (p *parser) accept(symbols ...string) bool {
	if !p.peek().is(symbols...) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.expected("`" + symbol + "`")
	}
}

func (p *parser) expectEnd() {
	if p.peek().kind != endToken {
		p.expected("nothing more")
	}
}

func (p *parser) name() Name {
	if p.peek().kind != nameToken {
		p.expected("a name")
	}
	pos := p.pos()
	return Name{p.next().text, pos}
}

// commas parses one or more things with commas between them.
func commas[T any](p *parser, parse func() T) []T {
	list := []T{parse()}
	for p.accept(",") {
		list = append(list, parse())
	}
	return list
}

// until parses any number of things with commas between them, and then a closing symbol.
func until[T any](p *parser, closing string, parse func() T) []T {
	if p.accept(closing) {
		return nil
	}
	list := commas(p, parse)
	p.expect(closing)
	return list
}

// nest counts one level of nesting until the function that it returns is called.
func (p *parser) nest() func() {
	p.depth++
	p.checkNesting(p.depth)
	return func() { p.depth-- }
}

func (p *parser) checkNesting(depth int) {
	if depth > MaxNesting {
		p.failAt(p.pos(), "this is past the limit on nesting, %d levels, where a list of operands or commands counts one for each", MaxNesting)
	}
}

// textFrom is the source of the tokens from one on, without comments and on one line.
func (p *parser) textFrom(first int) string {
	var text strings.Builder
	for i := first; i < p.at; i++ {
		if i > first && p.tokens[i].start > p.tokens[i-1].end {
			text.WriteByte(' ')
		}
		text.WriteString(p.file.Text[p.tokens[i].start:p.tokens[i].end])
	}
	return text.String()
}
