package sexpr

import (
	"slices"
	"strings"
)

// maxExpansion is the most atoms and lists that forms may paste and revisit.
const maxExpansion = 5_000_000

// bytesPerDatum is the length of text that counts as one more datum, since every later stage reads each
// copy of a long atom.
const bytesPerDatum = 32

// spend counts a datum that expansion handles and some more besides, and reports whether the limit allows them.
func (l *Loader) spend(d *Datum, more int) bool {
	if l.expanded += 1 + len(d.Text)/bytesPerDatum + more; l.expanded > maxExpansion && !l.halted {
		l.report.Errorf(d, "forms expand past the limit on form expansion, %d atoms and lists", maxExpansion)
		l.halted = true
	}
	return !l.halted
}

// calledForm is the form that a datum calls, if any.
func (l *Loader) calledForm(d *Datum) *form {
	if d.IsList {
		if len(d.Items) == 0 || d.Items[0].IsList {
			return nil
		}
		return l.forms[d.Head()]
	}
	if f := l.forms[d.Text]; f != nil && f.standsAlone() {
		return f
	}
	return nil
}

// expandTop appends what a top-level datum expands to.
func (l *Loader) expandTop(out []Entry, d *Datum, depth int) []Entry {
	f := l.calledForm(d)
	if f == nil {
		expanded, _ := l.expand(d, depth, depth > 0)
		return append(out, Entry{Datum: expanded})
	}
	start, made := len(out), *d
	for _, pasted := range l.apply(f, d, depth) {
		out = l.expandTop(out, &pasted, depth+1)
	}
	for i := start; i < len(out); i++ {
		// The outermost call that makes the entry alone is nearest to the author's words.
		if len(out) == start+1 || out[i].Call == nil {
			out[i].Call = &made
		}
	}
	return out
}

// expand expands a datum that must stay one datum. It shares all that has no form in it.
func (l *Loader) expand(d *Datum, depth int, withinCall bool) (result Datum, changed bool) {
	if withinCall && !l.spend(d, 0) || !l.shallow(d, depth) {
		return Datum{}, false
	}
	if f := l.calledForm(d); f != nil {
		pasted := l.apply(f, d, depth)
		if len(pasted) == 1 {
			result, _ = l.expand(&pasted[0], depth+1, true)
			return result, true
		}
		if pasted != nil && !l.halted {
			l.report.Errorf(d, "form %s yields %d datums, but inside a list it must yield one", f.name, len(pasted))
		}
		return Datum{}, false
	}
	result = *d
	for i := range d.Items {
		if item, differs := l.expand(&d.Items[i], depth+1, withinCall); differs {
			if !changed {
				result.Items, changed = slices.Clone(d.Items), true
			}
			result.Items[i] = item
		}
	}
	return result, changed
}

func (l *Loader) shallow(d *Datum, depth int) bool {
	if depth > MaxNesting && !l.halted {
		l.report.Errorf(d, "forms expand deeper than the limit on nesting, %d", MaxNesting)
		l.halted = true
	}
	return !l.halted
}

// apply pastes a call's arguments into its form's templates. It returns nil after an error.
func (l *Loader) apply(f *form, d *Datum, depth int) []Datum {
	if !l.spend(d, len(f.blanks)) || !l.shallow(d, depth) {
		return nil
	}
	b, matches := f.bind(d.Items[min(1, len(d.Items)):])
	if !matches {
		l.report.Errorf(d, "this call does not match its form, %s", f.header)
		return nil
	}
	if b.call = d.call; b.call == nil {
		b.call = &call{f.name.Text, d.Pos}
	}
	return l.paste(f.templates, &b)
}

func (l *Loader) paste(templates []Datum, b *bindings) []Datum {
	out := make([]Datum, 0, len(templates))
	for _, t := range templates {
		t.call = b.call
		if !l.spend(&t, 0) {
			return nil
		}
		root, _, isChain := strings.Cut(t.Text, ".")
		switch bound := b.blanks[root]; {
		case t.IsList:
			t.Items = l.paste(t.Items, b)
		case b.splice != "" && t.Text == b.splice:
			if l.spend(&t, len(b.rest)) {
				out = append(out, b.rest...)
			}
			continue
		case bound == nil:
		case !isChain:
			t = *bound
		case bound.IsList:
			l.report.Errorf(&t, "%s heads the chain %s, so it cannot stand for a list", root, t.Text)
		case l.spend(&t, len(bound.Text)/bytesPerDatum):
			t.Text = bound.Text + t.Text[len(root):]
		}
		out = append(out, t)
	}
	return out
}
