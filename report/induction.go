package report

import (
	"io"
	"slices"

	"github.com/dustin/go-humanize/english"

	"bmc/engine/inductive"
	"bmc/system/model"
)

// Induction is the answer to whether the Questions of a Check are inductive together.
type Induction struct {
	Check
	Outcome inductive.Result
}

// Status is the exit status that it calls for.
func (in *Induction) Status() Status {
	byVerdict := map[model.Verdict]Status{model.Unknown: Open, model.Bounded: Open, model.Fails: Finding}
	return Worst(StatusOfError(in.Err), byVerdict[in.Outcome.Verdict])
}

func (in *Induction) names() []string {
	return each(in.Questions, func(q *model.Question) string { return q.Name })
}

func (in *Induction) acceptingScope() string {
	return in.Check.acceptingScope(model.Answer{Narrow: in.Outcome.Narrow})
}

// Induction is the whole report on one: each step that breaks an invariant, and then the verdict.
func (t Text) Induction(in *Induction) string {
	p := t.printer()
	p.WriteString(t.Heading(&in.Check, false))
	tone := map[Status]tone{Clean: good, Finding: bad, BadInput: undecided, Open: undecided, Broken: undecided}[in.Status()]
	for _, b := range in.Outcome.Breaks {
		how := "is broken by a step from a state that has every invariant"
		if len(b.Trace.Steps) == 0 {
			how = "is false in the initial state"
		}
		p.line()
		p.line(tone.ink().of(tone.mark()+" "), bold.of(subject(b.Invariant)), tone.ink().of("  "+how))
		p.indented("  ", func() {
			if text := claim(b.Invariant); text != "" {
				p.line(faint.of(text))
			}
			p.brokenStep(in.Model, b.Trace)
		})
	}
	p.line()
	p.line(tone.ink().of(tone.mark()+" "), bold.of(Abridged(in.names(), 8)), tone.ink().of("  "+in.verdict()), bracketed(seconds(in.Outcome.Elapsed)))
	p.indented("  ", func() {
		if line := in.acceptingScope(); line != "" {
			p.line(plain.of(acceptBounds), bold.of(line))
		} else if slices.ContainsFunc(in.Outcome.Breaks, func(b inductive.Break) bool { return len(b.Trace.Steps) > 0 }) {
			p.line(faint.of("if no run reaches the state before a step, add an invariant that says why"))
		}
	})
	return p.String()
}

func (p *printer) brokenStep(m *model.Model, trace *model.Trace) {
	if len(trace.Steps) == 0 {
		p.trace(m, trace, "")
		return
	}
	p.line()
	p.line(faint.of("from the state"))
	p.indented("  ", func() { p.state(m.Structured, trace.Initial, len(trace.Initial)) })
	p.line()
	p.steps(m.Structured, trace, 0)
	p.line()
	p.evidence(trace.Evidence)
}

func (in *Induction) verdict() string {
	outcome, inductive := &in.Outcome, english.PluralWord(len(in.Questions), "inductive", "inductive together")
	switch {
	case outcome.Verdict == model.Holds:
		return inductive + in.withinScope()
	case outcome.Verdict == model.Fails:
		return "not " + inductive
	case outcome.Verdict == model.Bounded && outcome.Breaks != nil:
		return "bounded: not " + inductive + " with " + settingsText(outcome.Narrow) + ", which the module does not state"
	case outcome.Verdict == model.Bounded:
		return "bounded: " + inductive + " as far as " + settingsText(outcome.Narrow) + ", which the module does not state"
	}
	return unknownVerdict(model.Answer{Reason: outcome.Reason, Depth: -1}, false)
}

// WriteJSON writes it as one line of JSON.
func (in *Induction) WriteJSON(w io.Writer) error {
	breaks := each(in.Outcome.Breaks, func(b inductive.Break) object {
		var step any
		if len(b.Trace.Steps) > 0 {
			step = in.stepJSON(b.Trace.Steps[0])
		}
		return object{{"name", b.Invariant.Name}, {"state", bindingsJSON(b.Trace.Initial)}, {"step", step}, {"because", list(b.Trace.Evidence.Because)}}
	})
	return writeLine(w, object{
		{"format", jsonFormat}, {"file", in.Model.File}, {"module", textOrNull(in.Model.Module)},
		{"invariants", in.names()},
		{"verdict", in.Outcome.Verdict.String()},
		{"reason", textOrNull(in.Outcome.Reason)},
		{"breaks", breaks},
		{"accepting_scope", textOrNull(in.acceptingScope())},
		{"seconds", secondsJSON(in.Outcome.Elapsed)},
		{"warnings", warningsJSON(in.Model)},
		{"error", textOrNull(in.trouble())},
		{"exit", in.Status()},
	})
}

// inductionHint points from an invariant that is left open to the command that helps to prove it.
func (p *printer) inductionHint(answer model.Answer) {
	if answer.Verdict == model.Unknown && inductive.IsInvariant(answer.Question) {
		p.line(plain.of("to see what a proof of it lacks, run: "), bold.of("bmc induct"))
	}
}
