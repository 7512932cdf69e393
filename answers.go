package bmc

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math/big"
	"slices"
	"strings"
	"time"

	"bmc/report"
	"bmc/system/model"
	"bmc/system/source"
)

// Verdict is what is known about a question. It prints as the command spells it.
type Verdict = model.Verdict

// The verdicts.
const (
	Unknown       = model.Unknown       // a limit or the context ended the work
	Holds         = model.Holds         // proved or, for a question whether something is possible, shown by a run
	Fails         = model.Fails         // shown by a run or, for such a question, proved
	Bounded       = model.Bounded       // known only within a bound
	NotApplicable = model.NotApplicable // the question names something that the model lacks
)

// Kind says who asks a question.
type Kind string

// The kinds of question.
const (
	Property    Kind = "property"    // the model's author, in the claims or the module
	Law         Kind = "law"         // the author, in a Writ schema
	Automatic   Kind = "automatic"   // the checker, as whether threads deadlock
	Information Kind = "information" // the checker, as whether there is a dead end; it is never a finding
)

// Question is one thing to decide about a model.
type Question struct {
	// Module is "" for Writ.
	Module, Name, Description string
	Kind                      Kind
}

// String is the question's name, after its module's and a dot.
func (q Question) String() string {
	if q.Module == "" {
		return q.Name
	}
	return q.Module + "." + q.Name
}

// Is reports whether the question has a name, which may start with its module's and a dot.
func (q Question) Is(name string) bool { return name == q.Name || name == q.String() }

// Questions lists those that a check asks by default.
func (m *Model) Questions() []Question {
	var questions []Question
	for _, module := range m.modules {
		for _, q := range module.Questions {
			questions = append(questions, newQuestion(module, q))
		}
	}
	return questions
}

func newQuestion(module *model.Model, q *model.Question) Question {
	kind := Property
	switch {
	case q.Role.Informative():
		kind = Information
	case q.Role == model.Law:
		kind = Law
	case q.Role != model.Property || q.Keyword == "deadlock":
		kind = Automatic
	}
	return Question{module.Module, q.Name, q.Description, kind}
}

// Answer is a question's verdict and what backs it.
type Answer struct {
	Question
	Verdict Verdict
	// OK is false for a finding and for a question left open: for what keeps the command from exiting with 0.
	OK bool
	// Reason says why the verdict is Unknown or NotApplicable.
	Reason string
	// Trace is the run that shows the verdict, if one does. Shortest says that no shorter one does.
	Trace    *Trace
	Shortest bool
	// Members is 0 unless the question is about every size. It is then the size of the Trace, which is the least with
	// one unless Loose; or the least size that a proof is about; or the largest that is clear.
	Members int
	Loose   bool
	// Method names what settled the question, and Elapsed says when.
	Method  string
	Elapsed time.Duration
	// Proof has a proof's invariant and ranking, and Certificate its check as SMT-LIB, if [Options] asked for them.
	Proof       []string
	Certificate []byte

	check  *report.Check
	answer model.Answer
}

func newAnswer(check *report.Check, a model.Answer) Answer {
	extent := cmp.Or(a.Extent, &model.Extent{})
	return Answer{
		Question: newQuestion(check.Model, a.Question),
		Verdict:  a.Verdict, OK: check.StatusOf(a) == report.Clean, Reason: a.Reason,
		Trace: newTrace(check.Model, a.Witness), Shortest: a.Shortest, Method: a.Method, Elapsed: a.Elapsed,
		Proof: a.Proof, Certificate: a.Certificate, Members: extent.Members, Loose: extent.Loose, check: check, answer: a,
	}
}

// String is the verdict with its trace, as the command prints it.
func (a Answer) String() string {
	if a.check == nil {
		return "no answer"
	}
	line := source.Printable(a.Name + "  " + a.check.Verdict(a.answer))
	return cmp.Or(strings.TrimSpace(report.Text{}.Answer(a.check, a.answer)), line)
}

// Result is all that a check found.
type Result struct {
	// Answers are in the order of the file.
	Answers []Answer
	// OK says that the command would exit with 0.
	OK bool
	// Unadmitted has the moves that can break a law though no claim accepts that, and Stale the claims that accept
	// what cannot happen. Both are findings.
	Unadmitted, Stale []Admission
	// Counts has the size of each state space that came to be known whole, by module, and under "" for Writ.
	Counts map[string]Count

	checks []*report.Check
}

// Admission is a move paired with a law.
type Admission struct{ Move, Law string }

// Count is the exact size of a state space.
type Count struct{ States, Edges, DeadEnds *big.Int }

// Answer returns the first answer that [Question.Is] of a name. Without one the verdict is Unknown, and OK is false.
func (r *Result) Answer(name string) Answer {
	if i := slices.IndexFunc(r.Answers, func(a Answer) bool { return a.Is(name) }); i >= 0 {
		return r.Answers[i]
	}
	return Answer{Question: Question{Name: name}, Reason: "it was not asked"}
}

// String is the command's report.
func (r *Result) String() string {
	var reports []string
	for _, check := range r.checks {
		var text report.Text
		out := text.Heading(check, false)
		for _, answer := range check.Result.Answers {
			out += text.Answer(check, answer)
		}
		reports = append(reports, out+text.Closing(check))
	}
	return strings.Join(reports, "\n\n")
}

// Check decides the model's questions. If the context ends or the memory runs out first, it returns promptly with
// the open ones Unknown, and that is no error. An error means bad options, a model past a limit on size, a solver
// that is missing or broke, or a failed self-check. The Result is never nil, and no solver outlives the call.
func (m *Model) Check(ctx context.Context, options Options) (*Result, error) {
	return m.check(ctx, options, nil)
}

// Answers is [Model.Check] with each answer yielded as soon as it is settled. An error comes last. Leaving the loop
// stops the check.
func (m *Model) Answers(ctx context.Context, options Options) iter.Seq2[Answer, error] {
	return func(yield func(Answer, error) bool) {
		wanted := true
		_, err := m.check(ctx, options, func(answer Answer) bool { wanted = yield(answer, nil); return wanted })
		if wanted && err != nil {
			yield(Answer{}, err)
		}
	}
}

// check passes each answer to hear, which may be nil, for as long as that returns true.
func (m *Model) check(ctx context.Context, options Options, hear func(Answer) bool) (*Result, error) {
	job, err := Plan(options, m)
	if err = cmp.Or(m.err, err); err != nil {
		return &Result{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	events := job.Start(ctx)
	defer func() {
		cancel()
		Drain(events)
	}()
	for e := range events {
		if hear != nil && e.Answer != nil && !hear(newAnswer(e.Check, *e.Answer)) {
			return &Result{}, nil
		}
	}
	return newResult(job.Checks)
}

func newResult(checks []*report.Check) (*Result, error) {
	r := &Result{OK: true, Counts: map[string]Count{}, checks: checks}
	var failures []error
	for _, check := range checks {
		r.OK = r.OK && check.Status() == report.Clean
		laws := map[string]bool{}
		for _, answer := range check.Result.Answers {
			r.Answers = append(r.Answers, newAnswer(check, answer))
			if answer.Question.Role == model.Law {
				laws[answer.Question.Name] = true
			}
		}
		asked := func(all []model.Admission) (kept []Admission) {
			for _, admission := range all {
				if !check.Narrowed || laws[admission.Law] {
					kept = append(kept, Admission(admission))
				}
			}
			return kept
		}
		r.Unadmitted, r.Stale = append(r.Unadmitted, asked(check.Model.Unadmitted)...), append(r.Stale, asked(check.Model.Stale)...)
		if census := check.Result.Census; census != nil {
			r.Counts[check.Model.Module] = Count{census.States, census.Edges, census.DeadEnds}
		}
		// A missing solver is missing for every module.
		if check.Err != nil && !slices.ContainsFunc(failures, func(e error) bool { return e.Error() == check.Err.Error() }) {
			failures = append(failures, check.Err)
		}
	}
	return r, errors.Join(failures...)
}
