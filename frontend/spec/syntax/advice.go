package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bmc/system/source"
)

// outside has advice for the words of the full language that this subset lacks. They are not reserved, so they
// are blamed only once something else is wrong.
var outside = map[string]string{
	"WHILE": "write DO guard => … OD", "LOOP": "write DO … OD", "FOR": "write DO guard => … OD", "LAMBDA": `write (\ x: T | …), or declare a FUNC`,
	"CLASS": "use a RECORD and routines", "WITH": "call the routines by name", "FORK": "declare a THREAD",
	"HAVOC": "choose values with VAR", "CRASH": "model it as a step",
	"SUCHTHAT": "use a guard", "AS": "a union narrows by itself", "EXCEPTION": "exceptions need no declaration",
	"IMPORT": "use INCLUDE and EXTENDS", "ARRAY": "use SEQ[T] or a function",
}

// foreignSymbols and foreignWords give Spec's spelling for those of other languages and of print.
var (
	foreignSymbols = map[string]string{
		"==": "=", "!=": "#", "<>": "#", "/=": "#", "~=": "#", "&&": `/\`, "&": `/\`, "||": `\/`, "<=>": "=", "<==>": "=",
		"+=": "x + := …", "-=": "x - := …", "/*": "% before a comment",
		"∧": `/\`, "∨": `\/`, "¬": "~", "≠": "#", "≤": "<=", "≥": ">=", "⇒": "==> or =>", "→": "->", "∈": "IN",
		"∀": "(ALL x | …)", "∃": "(EXISTS x | …)", "∪": "+", "∩": "*", "⊆": "<=", "«": "<<", "»": ">>", "□": "[]",
	}
	foreignWords = map[string]string{
		"AND": `/\`, "OR": `\/`, "NOT": "~", "IMPLIES": "==>", "MOD": "//", "DIV": "/", "FORALL": "ALL", "RETURN": "RET",
		"THEN": "=>", "ELSE": "[*]",
	}
)

// misplaced has advice for the symbols that users put where nothing of the kind can stand.
var misplaced = map[string]string{
	"=>": "; within an expression, implication is ==>, and a conditional is (p => a [*] b) with its parentheses",
	"->": "; a guard is followed by =>",
	"~>": "; only an EVENTUALLY can have ~>, once, between its two conditions",
	"!":  "; negation is ~",
	"=":  "; a value is given with :=",
}

func respelt(found, wanted string) string {
	return fmt.Sprintf("%s is no part of Spec; write %s", found, wanted)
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

func (p *parser) failOutside(construct, advice string) {
	p.failAt(p.pos(), "%s", Outside(construct, advice))
}

// expected fails at the current token, or at an earlier one that is more likely to be the cause.
func (p *parser) expected(what string) {
	p.blameWord()
	found := p.peek()
	text, hint := "`"+p.file.Text[found.start:found.end]+"`", ""
	switch upper := strings.ToUpper(found.text); {
	case found.kind == badToken:
		p.failAt(p.pos(), "%s", found.text)
	case found.kind == endToken:
		text = "the end of the text"
	case found.kind == nameToken && keywords[upper]:
		hint = "; did you mean " + upper + "?"
	case found.kind == symbolToken && keywords[upper] && what == "a name":
		hint = ", which is a keyword"
	case found.kind == symbolToken && what != "`(`" && !strings.Contains(what, ":="):
		hint = misplaced[found.text]
	}
	p.failAt(p.pos(), "expected %s, found %s%s", what, text, hint)
}

// blameWord fails at a word of this section that only looks like a name: one of the full language, one of
// another language, or a misspelt keyword at the start of the line.
func (p *parser) blameWord() {
	for i := min(p.sectionStart, p.at); i <= p.at; i++ {
		word := p.tokens[i]
		if word.kind != nameToken || p.tokens[i+1].is(":", ":=", "=") {
			continue
		}
		pos := source.Pos{File: p.file, Offset: word.start}
		if message := Unsupported(word.text); message != "" {
			p.failAt(pos, "%s", message)
		}
		if wanted := foreignWords[strings.ToUpper(word.text)]; wanted != "" && i >= p.at-1 {
			p.failAt(pos, "%s", respelt(word.text, wanted))
		}
		if guess := MisspeltSection(word.text); guess != "" && i >= p.at-2 && p.startsLine(i) {
			p.failAt(pos, "%s is no keyword%s", word.text, guess)
		}
	}
}

// MisspeltSection returns "; did you mean X?" if a name is nearly the keyword of a section, or else "".
func MisspeltSection(word string) string {
	if upper := strings.ToUpper(word); slices.Contains(sections, upper) || word == upper && len(word) > 3 {
		return source.DidYouMean(word, sections)
	}
	return ""
}

func (p *parser) startsLine(i int) bool {
	return i == 0 || strings.Contains(p.file.Text[p.tokens[i-1].end:p.tokens[i].start], "\n")
}

// remainder matches a line in which an operand is followed by a comment that reads like the rest of an expression.
var remainder = regexp.MustCompile(`^[^%]*[\pL\d_')\]][ \t]*(%)[ \t]*(\d+\s*$|\(|[\pL\d_]+[ \t]*([=#<>)+*;]|/\\|\\/))`)

// RemainderNotes has a note if an error may come from a % that was meant as an operator: one on the error's line, or
// on the line before where the error is at a line's first token.
func RemainderNotes(at source.Pos) []source.Diagnostic {
	if at.File == nil {
		return nil
	}
	text := at.File.Text
	for _, offset := range []int{at.Offset, len(strings.TrimRight(text[:at.Offset], " \t\n"))} {
		start := strings.LastIndexByte(text[:offset], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		if match := remainder.FindStringSubmatchIndex(line); match != nil {
			return []source.Diagnostic{source.Notef(source.Pos{File: at.File, Offset: start + match[2]}, "%% starts a comment; the remainder is //")}
		}
	}
	return nil
}
