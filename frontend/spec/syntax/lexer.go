package syntax

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	stringToken
	symbolToken // keywords too
	badToken    // its text says what is wrong
)

type token struct {
	kind       tokenKind
	text       string
	start, end int
}

var keywords = setOf(`ALL APROC BEGIN CONST DO END EXCEPT EXISTS EXPORT EXTENDS FUNC IN INCLUDE INIT INVARIANT IS MODULE
	OD POSSIBLE PROC RAISE RAISES RECORD REF RET SCOPE SEQ SET SKIP STEPS THREAD TYPE UNION VAR WHERE`)

var symbols = setOf(`==> ~> [*] [] << >> := => -> <= >= ++ // /\ \/ .. = # < > + - * / ! ~ ^ . , ; : | \ ( ) [ ] { }`)

// longestSymbol is in bytes, and counts the foreign ones too.
const longestSymbol = 4

var invariantComment = regexp.MustCompile(`^%+[ \t]*INVARIANT\b:?`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// lexer splits a stretch of a file into tokens.
type lexer struct {
	text string // the file up to the end of the stretch
	at   int
	// conjuncts has the tokens of each conjunct of the "% INVARIANT" comments.
	conjuncts [][]token
	// count is the number of tokens so far. Once it passes room, at the offset overflow, the rest is skipped.
	count, room, overflow int
}

func (l *lexer) all() []token {
	var tokens []token
	for l.at < len(l.text) {
		tokens = append(tokens, l.line()...)
		if marker := invariantComment.FindString(l.restOfLine()); marker != "" {
			l.at += len(marker)
			l.invariant()
		} else {
			l.nextLine()
		}
	}
	return append(tokens, token{start: len(l.text), end: len(l.text)})
}

func (l *lexer) restOfLine() string {
	line, _, _ := strings.Cut(l.text[l.at:], "\n")
	return line
}

func (l *lexer) nextLine() { l.at = min(l.at+len(l.restOfLine())+1, len(l.text)) }

// invariant reads the rest of a "% INVARIANT" comment, and stops at the start of a line. A /\ that opens a line
// starts a conjunct, unless it is within parentheses.
func (l *lexer) invariant() {
	var conjunct []token
	open := 0
	finish := func() {
		if len(conjunct) > 0 {
			last := conjunct[len(conjunct)-1].end
			l.conjuncts = append(l.conjuncts, append(conjunct, token{start: last, end: last}))
		}
		conjunct = nil
	}
	defer finish()
	for {
		tokens := l.line()
		if len(tokens) > 0 && tokens[0].is(`/\`) && open <= 0 {
			finish()
			tokens, open = tokens[1:], 0
		}
		for _, t := range tokens {
			if t.is("(") {
				open++
			} else if t.is(")") {
				open--
			}
		}
		conjunct = append(conjunct, tokens...)
		l.nextLine()
		line := l.restOfLine()
		comment := strings.TrimLeftFunc(line, unicode.IsSpace)
		if !strings.HasPrefix(comment, "%") || invariantComment.MatchString(comment) {
			return
		}
		l.at += len(line) - len(strings.TrimLeft(comment, "%"))
	}
}

// line reads tokens up to a comment or the end of the line.
func (l *lexer) line() []token {
	var tokens []token
	for l.at < len(l.text) && l.text[l.at] != '\n' && l.text[l.at] != '%' {
		r, size := utf8.DecodeRuneInString(l.text[l.at:])
		if unicode.IsSpace(r) {
			l.at += size
			continue
		}
		start := l.at
		kind, text := l.token(r, size)
		tokens = append(tokens, token{kind, text, start, l.at})
		if l.count++; l.count > l.room {
			l.overflow, l.at = start, len(l.text)
		}
	}
	return tokens
}

func (l *lexer) token(first rune, size int) (tokenKind, string) {
	switch {
	case unicode.IsLetter(first) || first == '_':
		name := l.span(func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r == '_' })
		name += strings.ReplaceAll(l.span(func(r rune) bool { return r == '\'' || r == '’' }), "’", "'")
		if keywords[name] {
			return symbolToken, name
		}
		return nameToken, name
	case isDigit(first):
		return numberToken, l.span(isDigit)
	case first == '"':
		l.at++
		content := l.span(func(r rune) bool { return r != '"' && r != '\n' })
		if !strings.HasPrefix(l.text[l.at:], `"`) {
			return badToken, "this string is not closed on its line"
		}
		l.at++
		return stringToken, content
	}
	for end := min(l.at+longestSymbol, len(l.text)); end > l.at; end-- {
		if symbol := l.text[l.at:end]; symbols[symbol] {
			l.at = end
			return symbolToken, symbol
		} else if wanted := foreignSymbols[symbol]; wanted != "" {
			l.at = end
			return badToken, respelt(symbol, wanted)
		}
	}
	l.at += size
	switch first {
	case '“', '”', '\'', '‘', '’':
		return badToken, `a string is written between plain double quotes, as in "a"`
	}
	return badToken, "the character " + string(first) + " is no part of Spec"
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func (l *lexer) span(accept func(rune) bool) string {
	rest := l.text[l.at:]
	length := len(rest) - len(strings.TrimLeftFunc(rest, accept))
	l.at += length
	return rest[:length]
}
