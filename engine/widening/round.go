package widening

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bmc/engine/portfolio"
	"bmc/system/model"
)

var errEnough = errors.New("not settled in the time given to information; ask for it alone with --only")

// round is the work in one scope.
type round struct {
	*check
	model *model.Model
	first bool
	began time.Time
	// open has the inquiries that it is for, and own each one's question in this scope.
	open []*inquiry
	own  map[*inquiry]*model.Question
	// heard has the portfolio's answers so far. Once over, it has them all.
	heard map[*model.Question]model.Answer
	asked int
	over  bool
	// answered is when the findings had their answers within this scope.
	answered time.Time
}

// ask puts the open questions, and those about their limits, to the portfolio. Only the first scope has no deadline.
// It reports whether one of those that called for this scope got an answer.
func (c *check) ask(ctx context.Context, m *model.Model, all []*inquiry, deadline time.Time) (learnt bool, err error) {
	r := &round{
		check: c, model: m, first: deadline.IsZero(), began: time.Now(),
		own: map[*inquiry]*model.Question{}, heard: map[*model.Question]model.Answer{},
	}
	var questions []*model.Question
	for _, in := range all {
		if r.own[in] = in.Question; !r.first {
			r.own[in] = named(m, in.Question.Name)
		}
		if !in.concluded && r.own[in] != nil {
			r.open, questions = append(r.open, in), append(questions, r.own[in])
		}
	}
	view, limits := withLimits(m, questions)
	result, err := r.run(ctx, view, append(questions, limits...), deadline)
	r.over = true
	r.review(ctx)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.result.Solver = cmp.Or(c.result.Solver, result.Solver)
	switch {
	case c.result.Census != nil:
	case r.whole():
		c.result.Census, c.result.Idle, c.result.Uncounted = result.Census, result.Idle, result.Uncounted
	case c.Count && r.partial():
		c.result.Uncounted = "the count would depend on bounds that are not stated"
	case c.Count && c.result.Uncounted == "":
		c.result.Uncounted = cmp.Or(result.Uncounted, "it is not known whether the count depends on bounds that are not stated")
	}
	return slices.ContainsFunc(r.open, func(in *inquiry) bool {
		return in.Question.Role != model.Cut && r.heard[r.own[in]].Verdict != model.Unknown
	}), err
}

// withLimits returns a model that also has the questions about the limits on some of its own, and those questions.
func withLimits(m *model.Model, questions []*model.Question) (view *model.Model, added []*model.Question) {
	own := *m
	own.Questions = slices.DeleteFunc(slices.Clone(m.Questions), hasSubject)
	if m.Widening != nil {
		limits := slices.DeleteFunc(slices.Clone(m.Widening.Runs), func(limit model.Limit) bool { return stated(m, limit) })
		for _, q := range questions {
			limits = append(limits, m.Widening.LimitsOn(q)...)
		}
		for _, limit := range limits {
			if limit.Reached != nil && !slices.Contains(added, limit.Reached) {
				added = append(added, limit.Reached)
			}
		}
	}
	if own.Questions = append(own.Questions, added...); m.Refine != nil {
		own.Refine = func() (*model.Model, error) {
			closer, err := m.Refine()
			if closer != nil {
				closer, _ = withLimits(closer, questions)
			}
			return closer, err
		}
	}
	return &own, added
}

// run has the portfolio work for as long as that is of use.
func (r *round) run(ctx context.Context, m *model.Model, questions []*model.Question, deadline time.Time) (result *portfolio.Result, err error) {
	own, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r.asked = len(questions)
	answers := make(chan model.Answer, r.asked)
	options := r.Options
	options.OnAnswer = func(answer model.Answer) { answers <- answer }
	outer := map[*model.Question]*model.Question{nil: nil}
	for _, in := range r.open {
		outer[r.own[in]] = in.Question
	}
	options.OnProgress = func(p portfolio.Progress) {
		var asked bool
		if p.Question, asked = outer[p.Question]; asked {
			r.progress(p)
		}
	}
	go func() {
		defer close(answers)
		result, err = portfolio.Check(own, m, questions, options)
	}()
	slow := time.After(patience / 4)
	for {
		end, wake := r.end(deadline), r.release(ctx)
		if !end.IsZero() && !time.Now().Before(end) {
			stop(errEnough)
		} else {
			wake = earlier(wake, end)
		}
		var alarm <-chan time.Time
		if !wake.IsZero() {
			alarm = time.After(time.Until(wake))
		}
		select {
		case <-alarm:
		case <-slow:
			r.startProver(ctx)
		case proof, more := <-r.prover.proofs:
			r.prover.hear(proof, more)
			r.takeProofs(ctx, r.first)
		case answer, more := <-answers:
			if !more {
				return result, err
			}
			if answer.Verdict == model.Unknown && !r.first && own.Err() != nil {
				answer.Reason = errEnough.Error()
			}
			r.heard[answer.Question] = answer
			r.review(ctx)
		}
	}
}

// earlier takes the zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// end is when to stop the portfolio, as things stand, or zero for when it stops by itself.
func (r *round) end(deadline time.Time) time.Time {
	var findings, unstated, undecided, unconcluded, widens bool
	for _, in := range r.open {
		if !in.concluded {
			v := r.assess(in)
			findings = findings || v.awaitsItself && !in.Question.Role.Incidental()
			unstated, widens = unstated || len(v.awaits) > 0, widens || len(v.narrow) > 0
			undecided = undecided || len(v.awaits) > 0 || v.awaitsItself && in.Question.Role != model.Cut
			unconcluded = unconcluded || v.awaitsItself || v.awaitsStated || len(v.awaits) > 0
		}
	}
	if findings {
		return deadline
	}
	if r.answered.IsZero() {
		r.answered = time.Now()
	}
	counts := r.Count || r.Engine == portfolio.Explicit && r.Bound == model.Unbounded
	switch {
	case widens && undecided:
		return earlier(deadline, r.answered.Add(patience/8))
	case widens, !unconcluded && (r.partial() || !r.first && !r.Count):
		return r.answered
	case !unconcluded && !counts && len(r.heard) < r.asked:
		return earlier(deadline, r.answered.Add(patience/20)) // the states of a small model are counted by then
	case !r.first:
		return deadline
	case unstated, unconcluded && !r.whole() && !counts:
		return r.answered.Add(max(patience, r.answered.Sub(r.began)))
	}
	return time.Time{}
}

// whole reports whether this scope is known to have every state, and partial whether it is known to lack some.
func (r *round) whole() bool {
	return !r.someRun(func(reached model.Answer) bool { return reached.Verdict != model.Holds })
}

func (r *round) partial() bool {
	return r.someRun(func(reached model.Answer) bool { return reached.Verdict == model.Fails })
}

func (r *round) someRun(test func(reached model.Answer) bool) bool {
	return r.model.Widening != nil && slices.ContainsFunc(r.model.Widening.Runs, func(limit model.Limit) bool {
		reached, _ := r.reached(limit)
		return !stated(r.model, limit) && test(reached)
	})
}

// release tells the witnesses that have waited long enough for a shorter one, and returns when the next will have.
func (r *round) release(ctx context.Context) (next time.Time) {
	for _, in := range r.open {
		if in.concluded || in.Witness == nil {
			continue
		}
		if due := in.found.Add(patience / 2); time.Now().Before(due) {
			next = earlier(next, due)
		} else {
			in.Shortest = in.Shortest && in.Question.Role == model.Cut && r.whole()
			r.conclude(ctx, in)
		}
	}
	return next
}
