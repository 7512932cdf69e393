package sexpr

import (
	"cmp"
	"slices"
	"strings"
)

// reserved has the words of the grammar, which no form may be named after.
var reserved = strings.Fields(`load form schema instance use initial transition type equation arrow to fixed
	vacatable vacant when do and or not is defined some set vacate gap property query accept never possible live
	inevitable where &rest`)

// form is a declared form.
type form struct {
	header    *Datum // NAME or (NAME PATTERN...)
	name      *Datum
	pattern   []Datum
	blanks    map[string]bool
	rest      string // the blank after &rest, if any
	templates []Datum
}

// standsAlone reports whether the form's name is a call even as a bare atom.
func (f *form) standsAlone() bool { return len(f.pattern) == 0 && f.rest == "" }

func isBlank(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return 'A' <= r && r <= 'Z' }) &&
		!strings.ContainsFunc(text, func(r rune) bool { return 'a' <= r && r <= 'z' })
}

// declare adds the form that a (form ...) datum declares.
func (l *Loader) declare(d *Datum) {
	if len(d.Items) < 3 || d.Items[1].IsList && (len(d.Items[1].Items) == 0 || d.Items[1].Items[0].IsList) {
		l.report.Errorf(d, "expected (form NAME TEMPLATE...) or (form (NAME PATTERN...) TEMPLATE...)")
		return
	}
	f := &form{header: &d.Items[1], name: &d.Items[1], blanks: map[string]bool{}, templates: d.Items[2:]}
	if f.header.IsList {
		f.name, f.pattern = &f.header.Items[0], f.header.Items[1:]
	}
	if n := len(f.pattern); n >= 2 && f.pattern[n-2].Text == "&rest" && !f.pattern[n-1].IsList {
		f.pattern, f.rest = f.pattern[:n-2], f.pattern[n-1].Text
	}
	l.checkPattern(f.pattern, f.blanks)
	l.noteHeads(f.templates, f.blanks)

	name := f.name.Text
	switch use := l.heads[name]; {
	case slices.Contains(reserved, name):
		l.report.Errorf(f.name, "a form cannot be named %s, which is a word of the language", f.name)
	case l.forms[name] != nil:
		l.report.Redeclared(f.name, l.forms[name].name, "a form")
	case use != nil:
		l.report.Errorf(use, "a template may use only earlier forms, never itself; %s is declared at %s", use, f.name.Pos)
	default:
		l.forms[name] = f
	}
}

func (l *Loader) checkPattern(pattern []Datum, blanks map[string]bool) {
	for i := range pattern {
		switch p := &pattern[i]; {
		case p.IsList:
			l.checkPattern(p.Items, blanks)
		case p.Text == "&rest":
			l.report.Errorf(p, "&rest and one blank come last, at the pattern's top level")
		case blanks[p.Text]:
			l.report.Warnf(p, "the blank %s appears twice in this pattern; the first argument stands", p)
		case isBlank(p.Text):
			blanks[p.Text] = true
		}
	}
}

// noteHeads remembers the atoms that open lists in templates, so that a form declared too late is caught.
func (l *Loader) noteHeads(templates []Datum, blanks map[string]bool) {
	for i := range templates {
		t := &templates[i]
		if head := t.Head(); head != "" && !blanks[head] && l.heads[head] == nil {
			l.heads[head] = &t.Items[0]
		}
		l.noteHeads(t.Items, blanks)
	}
}

// bindings is what the blanks of one call stand for.
type bindings struct {
	blanks map[string]*Datum
	splice string // "@" and the &rest blank
	rest   []Datum
	call   *call
}

// bind matches a call's arguments with the form's pattern.
func (f *form) bind(args []Datum) (bindings, bool) {
	b := bindings{blanks: make(map[string]*Datum, len(f.blanks))}
	if f.rest != "" && len(args) >= len(f.pattern) {
		b.splice, b.rest, args = "@"+f.rest, args[len(f.pattern):], args[:len(f.pattern)]
	}
	return b, b.match(f.pattern, args)
}

func (b *bindings) match(pattern, args []Datum) bool {
	if len(pattern) != len(args) {
		return false
	}
	for i := range pattern {
		switch p, arg := &pattern[i], &args[i]; {
		case isBlank(p.Text):
			b.blanks[p.Text] = cmp.Or(b.blanks[p.Text], arg)
		case p.IsList != arg.IsList || p.Text != arg.Text || !b.match(p.Items, arg.Items):
			return false
		}
	}
	return true
}
