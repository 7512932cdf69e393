package sexpr

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bmc/system/source"
)

// Limits on text. Every later stage recurses over datums, and relies on MaxNesting for its stack.
const (
	MaxNesting = 2000
	maxDatums  = 5_000_000
)

const (
	spaces     = " \t\n\r\f\v"
	delimiters = spaces + `();"`
)

var isDelimiter = func() (table [256]bool) {
	for _, c := range []byte(delimiters) {
		table[c] = true
	}
	return table
}()

// isUnseen reports whether a character looks like a space or like nothing, as text from a web page may have.
func isUnseen(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// read returns the datums of a file, or none if they cannot be told apart.
func (l *Loader) read(file *source.File) []Datum {
	type opening struct{ offset, firstItem int }
	var (
		text    = file.Text
		open    []opening
		pending []Datum // the items of all open lists, and before them the finished top-level datums
	)
	at := func(offset int) source.Pos { return source.Pos{File: file, Offset: offset} }
	fail := func(offset int, format string, args ...any) []Datum {
		l.report.Errorf(&Datum{Pos: at(offset)}, format, args...)
		return nil
	}
	returnsOnly := strings.Contains(strings.TrimSpace(text), "\r") && !strings.Contains(strings.TrimSpace(text), "\n")
	for next := 0; next < len(text); {
		start := next
		next++
		switch c := text[start]; {
		case c == ';':
			if returnsOnly {
				return fail(start, "the lines of this file end in a lone carriage return, which does not end a comment; save it with line feeds")
			}
			for next < len(text) && text[next] != '\n' {
				next++
			}
			continue
		case c == '(':
			if len(open) == MaxNesting {
				return fail(start, "lists nest deeper than the limit on nesting, %d", MaxNesting)
			}
			open = append(open, opening{start, len(pending)})
			continue
		case c == ')':
			if len(open) == 0 {
				return fail(start, "this ) closes nothing")
			}
			last := open[len(open)-1]
			list := Datum{Items: slices.Clone(pending[last.firstItem:]), IsList: true, Pos: at(last.offset)}
			open, pending = open[:len(open)-1], append(pending[:last.firstItem], list)
		case c == '"':
			content, length, closed := unquote(text[next:])
			if !closed {
				return fail(start, `this " is never closed`)
			}
			next += length
			pending = append(pending, Datum{Text: content, Pos: at(start)})
		case isDelimiter[c]:
			continue
		default:
			for next < len(text) && !isDelimiter[text[next]] {
				next++
			}
			pending = append(pending, Datum{Text: text[start:next], Pos: at(start)})
			if i := strings.IndexFunc(text[start:next], isUnseen); i >= 0 {
				r, _ := utf8.DecodeRuneInString(text[start+i:])
				l.report.Warnf(&Datum{Pos: at(start + i)}, "%U is no white space in Writ, and is read as part of an atom; delete it or type a space", r)
			}
		}
		if l.datums++; l.datums > maxDatums {
			return fail(start, "the text has more atoms and lists than the limit on text size, %d", maxDatums)
		}
	}
	if len(open) > 0 {
		return fail(open[len(open)-1].offset, "this ( is never closed")
	}
	return pending
}

// unquote reads a quoted atom from after its opening quote, and gives its length with the closing one.
func unquote(text string) (content string, length int, closed bool) {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '"' {
			return out.String(), i + 1, true
		}
		if c == '\\' && i+1 < len(text) {
			i++
			c = text[i]
			if escape := strings.IndexByte("ntr", c); escape >= 0 {
				c = "\n\t\r"[escape]
			}
		}
		out.WriteByte(c)
	}
	return "", 0, false
}
