package widening

import (
	"cmp"
	"context"
	"errors"

	"bmc/engine/portfolio"
	"bmc/system/model"
	"bmc/system/source"
)

func hasSubject(q *model.Question) bool { return q.Subject != nil }

// subject answers a question by the first one of the model that it builds.
func (c *check) subject(ctx context.Context, outer *model.Model, in *inquiry) error {
	q := in.Question
	m, err := subjectOf(ctx, outer, q)
	if limit, is := errors.AsType[source.Diagnostics](err); is {
		in.Reason = limit[0].Message
		return err
	} else if ctx.Err() != nil {
		in.Reason = context.Cause(ctx).Error()
		return nil
	} else if err != nil {
		return err
	}
	options := c.Options
	options.Count = false
	options.OnProgress = func(p portfolio.Progress) {
		p.Question = q
		c.progress(p)
	}
	options.OnAnswer = func(answer model.Answer) {
		answer.Question = q
		in.Answer = answer
		c.conclude(ctx, in)
	}
	result, err := Check(ctx, m, m.Questions[:1], options)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.result.Solver = cmp.Or(c.result.Solver, result.Solver)
	return err
}

// subjectOf builds a question's Subject. One that cannot widen itself is built again from a wider outer model.
func subjectOf(ctx context.Context, outer *model.Model, q *model.Question) (*model.Model, error) {
	m, err := q.Subject(ctx)
	if err != nil || m.Widening == nil || m.Widening.Wider != nil {
		return m, err
	}
	own, widening := *m, *m.Widening
	own.Widening, widening.Wider = &widening, func(bounds []string) (*model.Model, error) {
		if outer.Widening == nil {
			return nil, nil
		}
		wider, err := outer.Widening.Wider(bounds)
		if wider == nil {
			return nil, err
		}
		if m, err := subjectOf(ctx, wider, named(wider, q.Name)); ctx.Err() == nil {
			return m, err
		}
		return nil, nil
	}
	return &own, nil
}
