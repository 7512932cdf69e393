package source

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Severity says how much a Diagnostic matters.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
	Note
)

// Diagnostic is one message about a place in the input.
type Diagnostic struct {
	Pos      Pos
	Severity Severity
	Message  string
	// Notes point at related places, such as the form that the faulty text came from.
	Notes []Diagnostic
}

// Errorf makes an error at a place.
func Errorf(pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Warningf makes a warning at a place.
func Warningf(pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Pos: pos, Severity: Warning, Message: fmt.Sprintf(format, args...)}
}

// Notef makes a note at a place.
func Notef(pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Pos: pos, Severity: Note, Message: fmt.Sprintf(format, args...)}
}

// String gives "file:line:col: message", the source line and a caret, then the notes likewise.
func (d Diagnostic) String() string {
	text := [...]string{Error: "", Warning: "warning: ", Note: "note: "}[d.Severity] + Printable(d.Message)
	if d.Pos.File != nil {
		text = d.Pos.String() + ": " + text + "\n" + excerpt(d.Pos)
	}
	for _, note := range d.Notes {
		text += "\n" + note.String()
	}
	return text
}

// excerpt shows the line of a place, cut to a readable length, with a caret under the place.
func excerpt(pos Pos) string {
	const reach = 100
	left, right := pos.around()
	before, after := []rune(left), []rune(right)
	if len(before) > reach {
		before = append([]rune("…"), before[len(before)-reach:]...)
	}
	if len(after) > reach {
		after = append(after[:reach], '…')
	}
	shown := func(text []rune) string { return Printable(strings.ReplaceAll(string(text), "\t", "    ")) }
	indent := strings.Repeat(" ", len([]rune(shown(before))))
	return "    " + shown(before) + shown(after) + "\n    " + indent + "^"
}

// Diagnostics is all that is wrong with an input. As an error it means that the input is at fault.
type Diagnostics []Diagnostic

func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// Printable escapes the characters of a user's text that a terminal would act on or hide.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// DidYouMean returns "; did you mean X?" for the candidate nearest to a misspelt name, or "" if none is near.
func DidYouMean(name string, candidates []string) string {
	const longest = 200 // the distance takes quadratic time, and no typed name is longer
	best, least := "", max(len(name), 6)/3+1
	for _, candidate := range candidates {
		if candidate == name || len(name) > longest || len(candidate) > len(name)+least {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < least && distance < len(name) {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}
