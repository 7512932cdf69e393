// Package cutoff answers questions about every size of a model (after Pnueli, Ruah and Zuck's invisible invariants).
//
// It checks one size after another. Where a goal is out of reach, it also looks for an invariant that says the same of
// all members. A step that breaks such an invariant involves only a few of them, and is still such a step once the
// others are left out. So an invariant that is inductive at a size with room for those few, the cut-off, is inductive
// at all larger sizes.
package cutoff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bmc/certify"
	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/system/model"
	"bmc/system/source"
)

const (
	// mostMembers is the largest size that is tried, unless the declared one is larger.
	mostMembers = 1024
	// Where the context has no deadline, these are the times for searching larger sizes: in all, and once only live
	// and inevitable questions are left.
	searchEffort, livenessEffort = 20 * time.Second, 4 * time.Second
)

// inquiry is one question on its way through the sizes.
type inquiry struct {
	question *model.Question
	model.Dependence
	// No size up to clear has a witness. cleared is the answer at that size.
	clear   int
	cleared model.Answer
	// shallow says that some size is clear only up to the bound on moves.
	shallow bool
	// found is the answer with a witness at the least size so far, if any.
	found *model.Answer
	// proofs has invariants for some of the sizes that are clear. tried is the last size at which one was looked for.
	proofs []*certify.Size
	tried  int
	// answer is set once the inquiry is closed.
	answer *model.Answer
}

type check struct {
	portfolio.Options
	model     *model.Model
	start     time.Time
	inquiries []*inquiry
	result    portfolio.Result
	// searched is the time spent past the declared size, and forProofs the time that is left for finding invariants.
	searched, forProofs time.Duration
}

// Check answers the given questions of a model as portfolio.Check does, and for all its Sizes if it has those.
func Check(ctx context.Context, m *model.Model, questions []*model.Question, options portfolio.Options) (*portfolio.Result, error) {
	if m.Sizes == nil {
		return widening.Check(ctx, m, questions, options)
	}
	c := &check{Options: options, model: m, start: time.Now(), forProofs: proofEffort}
	if deadline, limited := ctx.Deadline(); limited {
		c.forProofs = time.Until(deadline) / 2
	}
	for _, q := range questions {
		c.inquiries = append(c.inquiries, &inquiry{question: q, Dependence: m.Sizes.Dependence(q), clear: m.Sizes.Least - 1,
			cleared: model.Answer{Depth: -1}})
	}
	var err error
	for open := c.open(); len(open) > 0 && err == nil; open = c.open() {
		size := c.next(slices.MinFunc(open, func(a, b *inquiry) int { return c.next(a) - c.next(b) }))
		err = c.visit(ctx, size, slices.DeleteFunc(open, func(in *inquiry) bool { return c.next(in) != size }))
	}
	for _, in := range c.inquiries {
		if in.answer == nil {
			c.giveUp(in, "the check ended early")
		}
		c.result.Answers = append(c.result.Answers, *in.answer)
	}
	c.result.Elapsed = time.Since(c.start)
	return &c.result, err
}

// open lists the inquiries that go on. Information goes on only as long as other questions do, if there are any.
func (c *check) open() []*inquiry {
	counts := func(in *inquiry) bool { return !in.question.Role.Informative() }
	open := slices.DeleteFunc(slices.Clone(c.inquiries), func(in *inquiry) bool { return in.answer != nil })
	if slices.ContainsFunc(open, counts) || !slices.ContainsFunc(c.inquiries, counts) {
		return open
	}
	for _, in := range open {
		c.giveUp(in, "")
	}
	return nil
}

// next is the size to try next. Where a witness stays one at all larger sizes, sizes are skipped and then bisected.
func (c *check) next(in *inquiry) int {
	switch {
	case in.found != nil:
		return (in.clear + 1 + in.found.Extent.Members) / 2
	case in.Monotone && in.clear >= c.model.Sizes.Least && !c.mayProve(in, in.clear+1):
		return min(in.clear+(in.clear+1)/2, max(mostMembers, in.clear+1))
	}
	return in.clear + 1
}

// visit puts some questions to the model at one size.
func (c *check) visit(ctx context.Context, size int, inquiries []*inquiry) error {
	// Where a smaller size had an invariant, this one is likely to, and that spares the search.
	for _, in := range inquiries {
		if in.proofs != nil && in.found == nil && in.clear == size-1 && c.mayProve(in, size) {
			if err := c.prove(ctx, in, size); err != nil {
				return err
			}
		}
	}
	if inquiries = slices.DeleteFunc(c.open(), func(in *inquiry) bool { return !slices.Contains(inquiries, in) }); len(inquiries) == 0 {
		return nil
	}
	answers, err := c.search(ctx, size, inquiries)
	for i, answer := range answers {
		switch in := inquiries[i]; {
		case answer.Witness != nil:
			answer.Extent = c.extent(size)
			in.found = &answer
		case answer.Verdict == model.NotApplicable:
			c.settle(in, answer)
		case answer.Verdict == model.Unknown:
			if size == c.model.Sizes.Least {
				in.cleared = answer
			}
			c.giveUp(in, answer.Reason)
		default:
			in.clear, in.cleared, in.shallow = size, answer, in.shallow || answer.Verdict != in.question.Verdict(false)
		}
	}
	for _, in := range inquiries {
		if in.answer == nil && in.found == nil && in.clear == size && c.mayProve(in, size) && err == nil {
			err = c.prove(ctx, in, size)
		}
		switch {
		case in.answer != nil:
		case in.found != nil && in.found.Extent.Members == in.clear+1, in.found == nil && in.clear >= mostMembers,
			in.question.Role == model.DeadEnd && len(c.inquiries) > 1:
			c.giveUp(in, "")
		}
	}
	return err
}

// search has the portfolio answer for one size. A size that is past a limit, or past the effort, has unknown answers.
func (c *check) search(ctx context.Context, size int, inquiries []*inquiry) ([]model.Answer, error) {
	answers := slices.Repeat([]model.Answer{{Depth: -1}}, len(inquiries))
	m, isLarger := c.model, size > c.model.Sizes.Least
	if isLarger {
		defer func(start time.Time) { c.searched += time.Since(start) }(time.Now())
		effort := livenessEffort
		if slices.ContainsFunc(inquiries, func(in *inquiry) bool { return in.question.Modality.Safety() }) {
			effort = searchEffort
		}
		// A witness in hand is worth whatever it takes to find the least size.
		if _, limited := ctx.Deadline(); !limited && !slices.ContainsFunc(inquiries, func(in *inquiry) bool { return in.found != nil }) {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, effort-c.searched)
			defer cancel()
		}
		if ctx.Err() != nil {
			return answers, nil
		}
		var err error
		if m, err = c.model.Sizes.At(size); err != nil {
			return answers, unlessLimit(err)
		}
	}
	var questions []*model.Question
	var places []int
	originals := map[*model.Question]*model.Question{}
	for i, in := range inquiries {
		if q := c.counterpart(in.question, m); q != nil {
			questions, places, originals[q] = append(questions, q), append(places, i), in.question
		}
	}
	options := c.Options
	options.OnAnswer, options.Count = nil, false
	if c.OnProgress != nil {
		options.OnProgress = func(p portfolio.Progress) {
			c.OnProgress(portfolio.Progress{Question: originals[p.Question], Method: p.Method, Count: size, Unit: "members"})
		}
	}
	result, err := widening.Check(ctx, m, questions, options)
	c.result.Solver = cmp.Or(c.result.Solver, result.Solver)
	for i, answer := range result.Answers {
		answers[places[i]] = answer
	}
	if isLarger {
		err = unlessLimit(err)
	}
	return answers, err
}

func unlessLimit(err error) error {
	if errors.As(err, new(source.Diagnostics)) {
		return nil
	}
	return err
}

// counterpart finds a question of the declared model in that of another size, or returns nil.
func (c *check) counterpart(q *model.Question, m *model.Model) *model.Question {
	namesakes := func(m *model.Model) []*model.Question {
		return slices.DeleteFunc(slices.Concat(m.Questions, m.OnRequest), func(other *model.Question) bool {
			return other.Name != q.Name || other.Role != q.Role
		})
	}
	if at, others := slices.Index(namesakes(c.model), q), namesakes(m); at >= 0 && at < len(others) {
		return others[at]
	}
	return nil
}

func (c *check) extent(members int) *model.Extent {
	return &model.Extent{Type: c.model.Sizes.Type, Members: members}
}

// giveUp closes an inquiry with what the sizes so far have shown.
func (c *check) giveUp(in *inquiry, reason string) {
	switch {
	case in.found != nil:
		in.found.Extent.Loose = in.found.Extent.Members > in.clear+1
		c.settle(in, *in.found)
	case in.clear < c.model.Sizes.Least:
		c.settle(in, model.Answer{Depth: in.cleared.Depth, Reason: reason})
	default:
		answer := model.Answer{Verdict: model.Bounded, Depth: in.cleared.Depth, Method: in.cleared.Method, Extent: c.extent(in.clear)}
		if in.Outside != "" && !in.question.Role.Informative() {
			answer.Remark = "no proof for all sizes is tried, since " + in.Outside
		}
		c.settle(in, answer)
	}
}

func (c *check) settle(in *inquiry, answer model.Answer) {
	answer.Question, answer.Elapsed = in.question, time.Since(c.start)
	if in.answer = &answer; c.OnAnswer != nil {
		c.OnAnswer(answer)
	}
}
