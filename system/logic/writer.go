package logic

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Logic is the SMT-LIB logic of what a Writer writes.
const Logic = "ALL"

// Patience is the most time for a query, since Z3 does not count all its work on quantifiers towards a Limit.
const Patience = 10 * time.Second

// Limit is the command that bounds a solver's effort on each query, in its own units and whatever the machine's speed.
// Z3 spends a few million in a second.
func Limit(effort int) string {
	return fmt.Sprintf("(set-option :reproducible-resource-limit %d)", effort)
}

// Writer spells terms as SMT-LIB. It declares what they use, and defines their long parts, as it meets them.
type Writer struct {
	command func(string)
	texts   map[*Term]string
	symbols map[*Symbol]bool
	sorts   map[Sort]string
}

// NewWriter returns a Writer that hands its declarations and definitions to a function.
func NewWriter(command func(string)) *Writer {
	return &Writer{command, map[*Term]string{}, map[*Symbol]bool{}, map[Sort]string{Bool: "Bool", Int: "Int"}}
}

// symbolText keeps the letters and digits of a name, so that no text of a user's can become syntax.
func symbolText(name string, number int) string {
	plain := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	return fmt.Sprintf("$%s!%d", plain, number)
}

func (w *Writer) sort(s Sort) string {
	if w.sorts[s] == "" {
		w.sorts[s] = "$" + symbolText(string(s), len(w.sorts))
		w.command("(declare-sort " + w.sorts[s] + " 0)")
	}
	return w.sorts[s]
}

func (w *Writer) symbol(f *Symbol) string {
	name := symbolText(f.Name, f.id)
	if !f.bound && !w.symbols[f] {
		params := make([]string, len(f.Params))
		for i, param := range f.Params {
			params[i] = w.sort(param)
		}
		w.symbols[f] = true
		w.command(fmt.Sprintf("(declare-fun %s (%s) %s)", name, strings.Join(params, " "), w.sort(f.Sort)))
	}
	return name
}

func (w *Writer) binders(variables []*Term) string {
	texts := make([]string, len(variables))
	for i, v := range variables {
		texts[i] = "(" + w.Text(v) + " " + w.sort(v.Sort) + ")"
	}
	return "(" + strings.Join(texts, " ") + ")"
}

func (w *Writer) call(head string, args []*Term) string {
	if len(args) == 0 {
		return head
	}
	texts := []string{head}
	for _, arg := range args {
		texts = append(texts, w.Text(arg))
	}
	return "(" + strings.Join(texts, " ") + ")"
}

// Text is the way to refer to a term.
func (w *Writer) Text(t *Term) string {
	const long = 160
	text, known := w.texts[t]
	switch last := len(t.args) - 1; {
	case known:
		return text
	case t.op == constant && t.Sort == Bool:
		text = strconv.FormatBool(t.number == 1)
	case t.op == constant && t.number < 0:
		text = fmt.Sprintf("(- %d)", -t.number)
	case t.op == constant:
		text = fmt.Sprint(t.number)
	case t.op == applied:
		text = w.call(w.symbol(t.symbol), t.args)
	case t.op == forAll:
		text = w.call("forall "+w.binders(t.args[:last]), t.args[last:])
	default:
		text = w.call(string(t.op), t.args)
	}
	if len(text) > long && len(t.args) > 0 {
		name := fmt.Sprint("t", t.id)
		w.command(fmt.Sprintf("(define-fun %s %s %s %s)", name, w.binders(t.loose), w.sort(t.Sort), text))
		text = w.call(name, t.loose)
	}
	w.texts[t] = text
	return text
}
