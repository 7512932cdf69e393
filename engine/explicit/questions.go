package explicit

import (
	"context"
	"slices"
	"time"

	"bmc/system/model"
)

// inquiry is a question that the search has taken on.
type inquiry struct {
	*model.Question
	settled bool
	// goal says which states have the goal, for a question that needs the graph.
	goal column[bool]
	// hits has, for any other question, the first state with the goal in each part of a batch, or none.
	hits [maxParts]id
	cost
}

func (q *inquiry) needsGraph() bool {
	return q.Modality == model.Live || q.Modality == model.Inevitable
}

func (s *search) settle(q *inquiry, finding Finding) {
	q.settled = true
	if s.options.Settle != nil {
		s.options.Settle(q.Question, finding)
	}
}

// prune forgets the questions that are settled, here or elsewhere, and the graph once none needs it.
func (s *search) prune() {
	s.open = slices.DeleteFunc(s.open, func(q *inquiry) bool {
		if !q.settled && (s.options.Open == nil || s.options.Open(q.Question)) {
			return false
		}
		q.goal.free(s.budget)
		return true
	})
	if s.graph != nil && !slices.ContainsFunc(s.open, (*inquiry).needsGraph) {
		s.graph.free(s.budget)
		s.graph = nil
	}
}

// testNewStates puts the open questions' goals to the states found since the last call, all of one depth.
func (s *search) testNewStates(ctx context.Context, depth int) error {
	for s.tested < s.states.count() {
		var asked []*inquiry
		end := min(s.states.count(), s.tested+s.testing.batch())
		for _, q := range s.open {
			if q.needsGraph() {
				if err := q.goal.extend(s.budget, end); err != nil {
					return err
				}
			}
			if q.Modality == model.Live || !s.isPastBound(depth) {
				asked = append(asked, q)
			}
		}
		if err := s.testCheaply(ctx, asked, end); err != nil {
			return err
		}
		s.tested = end
		s.prune()
	}
	return nil
}

// test puts questions to a batch of states, for as long as brief lasts.
func (s *search) test(ctx, brief context.Context, asked []*inquiry, end int) error {
	if err := ctx.Err(); err != nil || len(asked) == 0 {
		return err
	}
	parts, err := s.testing.share(ctx, s.tested, end, func(part, from, to int) error {
		return s.testPart(brief, asked, part, from, to)
	})
	if err != nil {
		return err
	} else if brief.Err() != nil { // what a test says once its context has ended is not to be trusted
		return s.test(ctx, ctx, asked, end)
	}
	for _, q := range asked {
		if first := slices.Min(q.hits[:parts]); first != none {
			if err := s.settleAt(ctx, q, first, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// testPart finds, for each question, the first state in [from, to) that ends a witness. It puts all of them to one state
// before the next, so that a Machine can share work among them.
func (s *search) testPart(ctx context.Context, asked []*inquiry, part, from, to int) error {
	for _, q := range asked {
		q.hits[part] = none
	}
	for state := from; state < to; state++ {
		words := s.states.state(id(state))
		for _, q := range asked {
			if q.hits[part] != none {
				continue
			}
			var began time.Time
			if state == s.tested {
				began = time.Now()
			}
			hasGoal, err := q.Test(ctx, words)
			if state == s.tested {
				q.cost = cost{q.sum + time.Since(began), q.tests + 1}
			}
			switch {
			case err != nil:
				return untested{q, err}
			case q.needsGraph():
				*q.goal.at(state) = hasGoal
			case hasGoal:
				q.hits[part] = id(state)
			}
		}
	}
	return nil
}

// judgementGrowth is how many times over the graph grows between two judgements of it.
const judgementGrowth = 4

// judge settles what can be settled once the states of a depth have been expanded.
func (s *search) judge(ctx context.Context, depth int) error {
	isLast := s.exhausted() || depth == s.options.Bound
	isDue := isLast || s.expanded >= judgementGrowth*s.judged
	if isDue {
		s.judged = s.expanded
	}
	// The cheap answers go first, so that they wait for no graph algorithm and outlive its failure.
	for _, q := range s.open {
		if isLast && !q.needsGraph() {
			s.settle(q, Finding{Complete: s.exhausted()})
		}
	}
	for _, q := range s.open {
		var err error
		switch {
		case q.Modality == model.Live && isDue:
			err = s.judgeLive(ctx, q)
		case q.Modality == model.Inevitable:
			if err = s.judgeStops(ctx, q, depth); err == nil && !q.settled && isDue {
				err = s.judgeLoops(ctx, q, depth, isLast)
			}
		}
		if err != nil {
			return err
		}
	}
	s.prune()
	return nil
}
