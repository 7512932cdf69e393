package explicit

import (
	"context"
	"errors"
	"math"

	"bmc/system/model"
)

const (
	// shorteningEffort is how many edges may be tried to show that no lasso is shorter than the route to a stop.
	shorteningEffort = 1 << 22
	// While there are fewStates, a lasso waits for the layers that could show it to be a shortest witness.
	fewStates = 1 << 12
)

// judgeStops settles an inevitable question if a run stops without its goal in the layer just expanded.
func (s *search) judgeStops(ctx context.Context, q *inquiry, depth int) error {
	for state := s.layers[depth]; state < s.layers[depth+1]; state++ {
		if *q.goal.at(state) || !s.graph.stops(id(state)) {
			continue
		}
		l, err := findLoops(ctx, s.graph, s.budget.scratch(), q)
		if err != nil {
			return err
		}
		shorter, err := s.lassoWithin(ctx, l, depth-1, shorteningEffort)
		if shorter != nil {
			return s.settleWithLasso(ctx, q, shorter, false)
		}
		if err != nil && !errors.Is(err, errEffort) && !errors.Is(err, ErrMemory) {
			return err
		}
		return s.settleAt(ctx, q, id(state), err == nil)
	}
	return nil
}

// judgeLoops settles an inevitable question that has no stop so far if a fair loop avoids its goal, or if
// this is the last look because the states or the bound have run out.
func (s *search) judgeLoops(ctx context.Context, q *inquiry, depth int, isLast bool) error {
	l, err := findLoops(ctx, s.graph, s.budget.scratch(), q)
	if err != nil {
		return err
	}
	limit, effort := s.options.Bound, int64(0)
	if limit == model.Unbounded {
		limit = math.MaxInt
	}
	if isLast {
		effort = math.MaxInt64
	}
	found, err := s.lassoWithin(ctx, l, limit, effort)
	switch {
	case found != nil && !isLast && s.length(found)-1 > depth && s.states.count() < fewStates:
		s.judged = 0
	case found != nil:
		found, least := s.shorten(ctx, l, found)
		return s.settleWithLasso(ctx, q, found, least && (s.exhausted() || s.length(found)-1 <= depth))
	case errors.Is(err, errEffort):
		return nil
	case err == nil && isLast:
		s.settle(q, Finding{Complete: s.exhausted() && l.homes == 0})
	}
	return err
}

func (s *search) length(l *lasso) int { return s.depthOf(l.entry) + len(l.loop) }

// shorten betters a lasso with a little effort, and reports whether the expanded states have no shorter one.
func (s *search) shorten(ctx context.Context, l *loops, found *lasso) (*lasso, bool) {
	for s.expanded < fewStates {
		shorter, err := s.lassoWithin(ctx, l, s.length(found)-1, shorteningEffort>>6)
		if shorter == nil {
			return found, err == nil
		}
		found = shorter
	}
	return found, false
}

// lassoWithin finds a lasso of at most limit moves among the expanded states, or nil if there is none. Where
// the first that comes to hand is too long it tries them all, and gives up with errEffort after that many edges.
func (s *search) lassoWithin(ctx context.Context, l *loops, limit int, effort int64) (*lasso, error) {
	if l.homes == 0 {
		return nil, nil
	}
	first, err := l.tour(ctx)
	if err != nil || s.length(first) <= limit {
		return first, err
	}
	isEntry, err := l.entries()
	if err != nil {
		return nil, err
	}
	for entry := first.entry; entry < id(len(l.home)) && s.depthOf(entry) < limit; entry++ {
		if !isEntry[entry] {
			continue
		}
		loop, err := l.shortLoop(ctx, entry, limit-s.depthOf(entry), &effort)
		if err != nil {
			return nil, err
		}
		if loop != nil {
			return &lasso{entry, loop}, nil
		}
	}
	return nil, nil
}
