package sexpr

import (
	"fmt"

	"bmc/system/source"
)

const (
	// mostShown is the number of errors, and of warnings, past which more would only bury the first.
	mostShown = 25
	// mostSuggestions bounds the searches for a near name, each of which looks at every name.
	mostSuggestions = 100
)

// Report collects what is wrong with an input. Its zero value is ready to use.
type Report struct {
	Errors, Warnings source.Diagnostics

	seen        map[complaint]bool
	suggestions int
}

type complaint struct {
	pos     source.Pos
	message string
}

// Errorf records an error at a datum.
func (r *Report) Errorf(at *Datum, format string, args ...any) {
	r.add(&r.Errors, source.Error, at, fmt.Sprintf(format, args...))
}

// Warnf records a warning at a datum.
func (r *Report) Warnf(at *Datum, format string, args ...any) {
	r.add(&r.Warnings, source.Warning, at, fmt.Sprintf(format, args...))
}

// Redeclared records that a name, at again, was declared before.
func (r *Report) Redeclared(again, first *Datum, what string) {
	message := fmt.Sprintf("%s is already the name of %s", again, what)
	if inStdlib(first) != inStdlib(again) {
		message += "; " + stdlibName + " declares that name, so rename yours"
	}
	r.add(&r.Errors, source.Error, again, message, source.Notef(first.Site(), "%s is first declared here", first))
}

func inStdlib(d *Datum) bool {
	file := d.Site().File
	return file != nil && file.Name == stdlibName
}

// Failed reports whether there is any error.
func (r *Report) Failed() bool { return len(r.Errors) > 0 }

// Full reports whether further errors go unrecorded.
func (r *Report) Full() bool { return len(r.Errors) > mostShown }

// Suggest is source.DidYouMean, except that it lists the candidates only while hints are worth their cost.
func (r *Report) Suggest(name string, candidates func() []string) string {
	if r.suggestions++; r.suggestions > mostSuggestions {
		return ""
	}
	return source.DidYouMean(name, candidates())
}

func (r *Report) add(to *source.Diagnostics, severity source.Severity, at *Datum, message string, notes ...source.Diagnostic) {
	// A mistake in a template is told once, however often the form is called.
	key := complaint{at.Pos, message}
	if len(*to) > mostShown || r.seen[key] {
		return
	}
	if len(*to) == mostShown {
		*to = append(*to, source.Diagnostic{Severity: source.Note, Message: "there are more, which are not shown"})
		return
	}
	if r.seen == nil {
		r.seen = map[complaint]bool{}
	}
	r.seen[key] = true
	if at.call != nil {
		notes = append([]source.Diagnostic{source.Notef(at.Pos, "in the expansion of form %s", at.call.form)}, notes...)
	}
	*to = append(*to, source.Diagnostic{Pos: at.Site(), Severity: severity, Message: message, Notes: notes})
}
