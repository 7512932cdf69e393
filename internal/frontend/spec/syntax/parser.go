package syntax

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bmc/internal/source"
)

// Limits on one input.
const (
	MaxFileSize = 4 << 20 // bytes
	MaxNesting  = 500     // types, expressions and commands within one another
	MaxErrors   = 20      // reported in one run
)

// Parse reads a file: the modules in its verbatim blocks if it is named *.tex, and otherwise all of it.
func Parse(file *source.File) (*File, source.Diagnostics) {
	if len(file.Text) > MaxFileSize {
		return nil, source.Diagnostics{source.Errorf(source.Pos{File: file},
			"the file is larger than the limit for Spec, %d MiB", MaxFileSize>>20)}
	}
	stretches := []stretch{{0, len(file.Text)}}
	if strings.EqualFold(filepath.Ext(file.Name), ".tex") {
		stretches = texModules(file)
	}
	p, parsed := &parser{file: file}, &File{}
	for _, part := range stretches {
		l := lexer{text: file.Text[:part.end], at: part.start}
		p.tokens, p.at = l.all(), 0
		p.conjuncts = l.conjuncts
		p.topLevel(parsed)
	}
	return parsed, p.errors
}

// ParseSettings reads a file that holds only the body of a SCOPE section.
func ParseSettings(file *source.File) ([]Setting, source.Diagnostics) {
	l := lexer{text: file.Text}
	p := &parser{file: file, tokens: l.all()}
	var settings []Setting
	p.attempt(func() {
		settings = p.settings()
		p.expectEnd()
	})
	return settings, p.errors
}

type parser struct {
	file      *source.File
	tokens    []token
	at        int
	conjuncts [][]token
	depth     int
	errors    source.Diagnostics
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

// expected fails at the current token, or at a word of the full language that led there.
func (p *parser) expected(what string) {
	found := p.peek()
	if found.kind == badToken {
		p.failAt(p.pos(), "%s", found.text)
	}
	for _, near := range p.tokens[max(p.at-1, 0) : p.at+1] {
		if message := Unsupported(near.text); near.kind == nameToken && message != "" {
			p.failAt(source.Pos{File: p.file, Offset: near.start}, "%s", message)
		}
	}
	text, hint := "`"+p.file.Text[found.start:found.end]+"`", ""
	switch upper := strings.ToUpper(found.text); {
	case found.kind == endToken:
		text = "the end of the text"
	case found.kind == nameToken && keywords[upper]:
		hint = "; did you mean " + upper + "?"
	}
	p.failAt(p.pos(), "expected %s, found %s%s", what, text, hint)
}

// outside has advice for the words of the full language that this subset lacks.
var outside = map[string]string{
	"IF": "write BEGIN … END around the choice", "FI": "write BEGIN … END around the choice",
	"WHILE": "write DO guard => … OD", "LOOP": "write DO … OD", "LAMBDA": "declare a FUNC",
	"CLASS": "use a RECORD and routines", "WITH": "call the routines by name", "FORK": "declare a THREAD",
	"HAVOC": "choose values with VAR", "CRASH": "model it as a step", "ENUM": "use strings or a range",
	"SUCHTHAT": "use a guard", "AS": "a union narrows by itself", "EXCEPTION": "exceptions need no declaration",
}

// Unsupported returns the error for a word of the full language that this subset lacks, or "".
func Unsupported(word string) string {
	if advice, known := outside[word]; known {
		return Outside(word, advice)
	}
	return ""
}

// Outside is the error for a construct that this subset lacks.
func Outside(construct, advice string) string {
	return fmt.Sprintf("%s is outside the supported subset of Spec; %s", construct, advice)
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
		p.failAt(p.pos(), "this is past the limit on nesting, %d levels", MaxNesting)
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
