package bmc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"bmc/engine/inductive"
	"bmc/report"
	"bmc/system/model"
)

// Induction says whether the invariants of one module are inductive together: they hold at the start, and no step from
// a state that has them all, reachable or not, breaks one. That proves them.
type Induction struct {
	Invariants []Question
	// Verdict is Bounded where it may depend on a bound that the module does not state. Reason says why it is Unknown.
	Verdict Verdict
	Reason  string
	// Breaks has one for each invariant that is not kept.
	Breaks []Break

	report report.Induction
}

// Break is a Trace of one step that breaks an invariant, from a state that need not be reachable. If it has no step,
// an initial state does.
type Break struct {
	Invariant Question
	Trace     *Trace
}

// Text is the command's report, with a terminal's colours or without.
func (in *Induction) Text(colour bool) string {
	return report.Text{Colour: colour}.Induction(&in.report)
}

// WriteJSON writes the command's line of JSON.
func (in *Induction) WriteJSON(w io.Writer) error { return in.report.WriteJSON(w) }

// Status is the command's exit status.
func (in *Induction) Status() int { return int(in.report.Status()) }

// Induct has an [Induction] for each module with invariants: Spec's INVARIANT and ASSERT, or Writ's never, always and
// laws. Of the options it heeds Only, Solver, Memory and Without. Its errors are those of [Model.Check].
func (m *Model) Induct(ctx context.Context, options Options) ([]*Induction, error) {
	job, err := Plan(options, m)
	if err != nil {
		return nil, err
	}
	var all []*Induction
	for _, check := range job.Checks {
		other := func(q *model.Question) bool { return !inductive.IsInvariant(q) }
		if i := slices.IndexFunc(check.Questions, other); i >= 0 && check.Narrowed {
			return nil, fmt.Errorf("%s is no invariant", check.Questions[i].Name)
		} else if check.Model.Sizes != nil {
			return nil, fmt.Errorf("this takes one size; give --grow %s a number", check.Model.Sizes.Type)
		}
		if check.Questions = slices.DeleteFunc(check.Questions, other); len(check.Questions) > 0 || check.Unread != "" {
			all = append(all, &Induction{report: report.Induction{Check: *check, Outcome: inductive.Result{Reason: check.Unread}}})
		}
	}
	if all == nil {
		return nil, fmt.Errorf("%s has no invariant", m.path)
	}
	var failures []error
	for _, in := range all {
		failures = append(failures, in.decide(ctx))
	}
	return all, errors.Join(failures...)
}

func (in *Induction) decide(ctx context.Context) error {
	r := &in.report
	if r.Unread == "" {
		r.Err = guarded(func() (err error) {
			r.Outcome, err = inductive.Check(ctx, r.Model, r.Questions, r.Options)
			return err
		})
	}
	in.Verdict, in.Reason = r.Outcome.Verdict, r.Outcome.Reason
	for _, q := range r.Questions {
		in.Invariants = append(in.Invariants, newQuestion(r.Model, q))
	}
	for _, b := range r.Outcome.Breaks {
		in.Breaks = append(in.Breaks, Break{newQuestion(r.Model, b.Invariant), newTrace(r.Model, b.Trace)})
	}
	return r.Err
}
