package explicit

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// All questions are put to each state, so one that is very slow to test would hold up the others.
const (
	// dearBatch is many times what a batch is meant to take.
	dearBatch = 250 * time.Millisecond
	// A question is also dear once its timed tests add up to dearSum, at dearFactor times what the search would cost
	// with the cheapest question alone.
	dearSum, dearFactor = 20 * time.Millisecond, 8
)

// cost is the time of some tests of one question: the first in each batch.
type cost struct {
	sum   time.Duration
	tests int
}

func (c cost) mean() time.Duration { return c.sum / time.Duration(max(c.tests, 1)) }

// untested is the error of a question's test.
type untested struct {
	*inquiry
	error
}

func (u untested) Unwrap() error { return u.error }

// yielding lets other work have the core during one long test, which asks now and then whether it is still wanted.
type yielding struct {
	context.Context
	yield func() error
	polls atomic.Int32
	mu    sync.Mutex
}

func (y *yielding) Err() error {
	if y.polls.Add(1)%16 == 0 {
		y.mu.Lock()
		defer y.mu.Unlock()
		_ = y.yield() // it fails only once the context has ended
	}
	return y.Context.Err()
}

// testCheaply is test, but it lets go of the questions that turn out dear.
func (s *search) testCheaply(ctx context.Context, asked []*inquiry, end int) error {
	if s.options.Dear == nil {
		return s.test(ctx, ctx, asked, end)
	} else if len(asked) < 2 {
		return s.test(ctx, &yielding{Context: ctx, yield: s.options.Yield}, asked, end)
	}
	brief, stop := context.WithTimeout(ctx, dearBatch)
	defer stop()
	err := s.test(ctx, brief, asked, end)
	if cut, is := errors.AsType[untested](err); is && ctx.Err() == nil && brief.Err() != nil {
		s.release(cut.inquiry)
		s.testing = pacer{}
		return s.testCheaply(ctx, slices.DeleteFunc(asked, func(q *inquiry) bool { return q.settled }), end)
	}
	cheapest := slices.MinFunc(asked, func(a, b *inquiry) int { return int(a.mean() - b.mean()) })
	for _, q := range asked {
		if err == nil && !q.settled && q.tests > 1 && q.sum > dearSum && q.mean() > dearFactor*(s.expanding.perState+cheapest.mean()) {
			s.release(q)
		}
	}
	return err
}

func (s *search) release(q *inquiry) {
	q.settled = true
	s.options.Dear(q.Question)
}
