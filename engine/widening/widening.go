// Package widening keeps the bounds that a model's author did not state from deciding a verdict.
//
// A model cuts whatever such a bound would decide (see model.Widening), so a witness stands in every wider scope. The
// lack of one stands if no cut that bears on the question can be reached. So each question is asked together with
// those about its cuts, and where one is reached it is asked again with more room, for a few seconds. This is the
// unwinding assertion of bounded model checking (Clarke, Kroening and Lerda), for every kind of bound. Meanwhile
// package allscopes tries to prove the open questions with no bound at all.
package widening

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"bmc/engine/portfolio"
	"bmc/system/model"
	"bmc/system/source"
)

// patience is how long wider scopes are tried for a finding. Information and a shorter witness get half of it.
var patience = 4 * time.Second

// Check answers the given questions of a model as portfolio.Check does, in as wide a scope as they need.
func Check(ctx context.Context, m *model.Model, questions []*model.Question, options portfolio.Options) (*portfolio.Result, error) {
	if m.Widening == nil && !slices.ContainsFunc(questions, hasSubject) && !slices.ContainsFunc(questions, hasCaveats) {
		return portfolio.Check(ctx, m, questions, options)
	}
	c := &check{Options: options, began: time.Now(), result: &portfolio.Result{}}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var subjects sync.WaitGroup
	var own []*inquiry
	all, failures := make([]*inquiry, len(questions)), make([]error, len(questions)+1)
	for i, q := range questions {
		all[i] = &inquiry{Answer: model.Answer{Question: q, Depth: -1, Reason: "no method settled it"}}
		if !hasSubject(q) {
			own = append(own, all[i])
			continue
		}
		subjects.Go(func() {
			if failures[i] = c.subject(ctx, m, all[i]); failures[i] != nil {
				stop()
			}
		})
	}
	if len(own) > 0 || len(questions) == 0 {
		if failures[len(questions)] = c.widen(ctx, m, own); failures[len(questions)] != nil {
			stop()
		}
	}
	subjects.Wait()
	for _, in := range all {
		c.conclude(ctx, in)
		c.result.Answers = append(c.result.Answers, in.Answer)
	}
	c.result.Elapsed = time.Since(c.began)
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return c.result, failures[i]
	}
	return c.result, nil
}

// Wider returns the model with more room in every unstated bound, or nil if none can grow.
func Wider(m *model.Model) (*model.Model, error) {
	if m.Widening == nil || m.Widening.Wider == nil {
		return nil, nil
	}
	var bounds []string
	for _, setting := range m.Scope {
		if !setting.Stated {
			bounds = append(bounds, setting.Name)
		}
	}
	return m.Widening.Wider(bounds)
}

// check is the work on one model, in all of its scopes.
type check struct {
	portfolio.Options
	began time.Time
	// mu guards the result, and has the listeners called one at a time.
	mu     sync.Mutex
	result *portfolio.Result
	prover prover
}

// conclude makes the best answer so far the last, and tells it.
func (c *check) conclude(ctx context.Context, in *inquiry) {
	if in.concluded {
		return
	}
	q := in.Question
	if q.Why != nil && in.Witness == nil && in.Verdict == model.Fails {
		in.Reason, _ = q.Why(ctx) // the verdict stands without its explanation
	}
	in.concluded, in.Elapsed = true, time.Since(c.began)
	c.qualify(ctx, &in.Answer)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.OnAnswer != nil {
		c.OnAnswer(in.Answer)
	}
}

func (c *check) progress(p portfolio.Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.OnProgress != nil {
		c.OnProgress(p)
	}
}

// widen asks in the model's own scope, and then in wider ones while some answer depends on an unstated bound.
func (c *check) widen(ctx context.Context, m *model.Model, all []*inquiry) (err error) {
	c.prover = prover{model: m, inquiries: all}
	defer func() { err = cmp.Or(err, c.stopProver(ctx)) }()
	if _, err := c.ask(ctx, m, all, time.Time{}); err != nil {
		return err
	}
	began := time.Now()
	c.startProver(ctx)
	c.takeProofs(ctx, false)
	for m != nil {
		bounds, urgent := wanted(all)
		deadline := due(began, urgent)
		// Where all the bounds together are past a limit, one of them may not be.
		attempts, from := [][]string{bounds}, m
		if m = nil; len(bounds) > 1 {
			attempts = slices.AppendSeq(attempts, slices.Chunk(bounds, 1))
		}
		for i := 0; i < len(attempts) && m == nil && len(bounds) > 0 && ctx.Err() == nil && time.Now().Before(deadline); i++ {
			wider, err := from.Widening.Wider(attempts[i])
			learnt := false
			if wider != nil {
				learnt, err = c.ask(ctx, wider, all, deadline)
			}
			if _, limit := errors.AsType[source.Diagnostics](err); err != nil && !limit {
				return err
			} else if learnt {
				m = wider
			}
		}
	}
	c.awaitProofs(ctx, began)
	return nil
}

// due is when the work that follows the first scope must end.
func due(began time.Time, urgent bool) time.Time {
	if urgent {
		return began.Add(patience)
	}
	return began.Add(patience / 2)
}

// wanted lists the bounds that keep questions open, and reports whether a finding may depend on them.
func wanted(all []*inquiry) (bounds []string, urgent bool) {
	for _, in := range all {
		if !in.concluded && len(in.wants) > 0 {
			bounds, urgent = append(bounds, in.wants...), urgent || in.Witness == nil && !in.Question.Role.Incidental()
		}
	}
	slices.Sort(bounds)
	return slices.Compact(bounds), urgent
}

func named(m *model.Model, name string) *model.Question {
	for _, q := range slices.Concat(m.Questions, m.OnRequest) {
		if q.Name == name {
			return q
		}
	}
	return nil
}
