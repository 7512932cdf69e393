// Package report turns answers into what people and programs read: text, JSON, a page and ITF traces.
// It also says which exit status they add up to.
package report

import (
	"errors"
	"slices"

	"bmc/engine/portfolio"
	"bmc/system/model"
	"bmc/system/source"
)

// Check is what was asked of one model and, once the engine is done, what came of it.
type Check struct {
	Model *model.Model
	// Questions are those asked: all of the model's, unless Narrowed.
	Questions []*model.Question
	Narrowed  bool
	Options   portfolio.Options

	Result portfolio.Result
	// Err is what the engine failed with, if it did.
	Err error
	// Unread says why the run ended before the model was loaded, if it did. Model then only names the file.
	Unread string
}

// Status is an exit status.
type Status int

// The exit statuses.
const (
	Clean    Status = iota // all that was asked holds, or holds up to the bound
	Finding                // something fails, or is n/a, unadmitted, stale or lost
	BadInput               // the input or the usage is at fault
	Open                   // no finding, but something is undecided
	Broken                 // the solver is missing or broke, or a self-check failed
)

// Worst returns the status that matters more.
func Worst(a, b Status) Status {
	rising := []Status{Clean, Open, Finding, BadInput, Broken}
	return rising[max(slices.Index(rising, a), slices.Index(rising, b))]
}

// StatusOfError is the status that an engine's error stands for.
func StatusOfError(err error) Status {
	switch {
	case err == nil:
		return Clean
	case errors.As(err, new(source.Diagnostics)):
		return BadInput
	}
	return Broken
}

// Status is the exit status that a finished check calls for.
func (c *Check) Status() Status {
	status := StatusOfError(c.Err)
	if c.Unread != "" {
		status = Worst(status, Open)
	}
	if len(c.unadmitted())+len(c.stale()) > 0 {
		status = Worst(status, Finding)
	}
	if c.uncounted() {
		status = Worst(status, Open)
	}
	for _, answer := range c.Result.Answers {
		status = Worst(status, c.StatusOf(answer))
	}
	return status
}

// StatusOf is what one answer adds to the exit status.
func (c *Check) StatusOf(answer model.Answer) Status {
	if !c.counts(answer) {
		return Clean
	}
	return statusOfAnswer(answer)
}

// counts reports whether an answer has a say in the exit status. An incidental question that stays open has one only
// where nothing else was asked.
func (c *Check) counts(answer model.Answer) bool {
	switch role := answer.Question.Role; {
	case role.Informative():
		return (answer.Verdict == model.Unknown || partial(answer)) && c.onlyInformation()
	case role == model.Vacuity && statusOfAnswer(answer) == Open:
		return c.Narrowed && !c.asks(model.Property, model.Law, model.Sanity)
	}
	return true
}

func statusOfAnswer(answer model.Answer) Status {
	switch {
	case answer.Verdict == model.Fails || answer.Verdict == model.NotApplicable:
		return Finding
	case answer.Verdict == model.Holds:
		return Clean
	case answer.Verdict == model.Bounded && answer.Question.Modality != model.Possible && !partial(answer):
		return Clean
	}
	return Open
}

// partial reports whether an answer stops at a bound that the user did not choose: of a scope, or on the members.
func partial(answer model.Answer) bool {
	return answer.Verdict == model.Bounded && (len(answer.Narrow) > 0 || answer.Extent != nil)
}

// uncounted reports whether the states were to be counted, and were not.
func (c *Check) uncounted() bool { return c.Options.Count && c.Result.Census == nil }

// onlyInformation reports whether nothing was asked that could be a finding.
func (c *Check) onlyInformation() bool {
	return !c.asks(model.Property, model.Law, model.Sanity, model.Vacuity)
}

// asks reports whether some question has one of the roles.
func (c *Check) asks(roles ...model.Role) bool {
	return slices.ContainsFunc(c.Questions, func(q *model.Question) bool { return slices.Contains(roles, q.Role) })
}

// automatic reports whether a question is one that is asked unbidden, and can be a finding.
func automatic(q *model.Question) bool { return q.Role == model.Sanity || q.Role == model.Vacuity }

func (c *Check) unadmitted() []model.Admission { return c.aboutAskedLaws(c.Model.Unadmitted) }
func (c *Check) stale() []model.Admission      { return c.aboutAskedLaws(c.Model.Stale) }

func (c *Check) aboutAskedLaws(admissions []model.Admission) []model.Admission {
	if !c.Narrowed {
		return admissions
	}
	return slices.DeleteFunc(slices.Clone(admissions), func(admission model.Admission) bool {
		return !slices.ContainsFunc(c.Questions, func(q *model.Question) bool {
			return q.Role == model.Law && q.Name == admission.Law
		})
	})
}

func (c *Check) queries() []model.Table {
	if c.Narrowed {
		return nil
	}
	return c.Model.Queries
}
