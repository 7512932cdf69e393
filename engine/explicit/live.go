package explicit

import "context"

// prospect is what the graph so far says about a state's way to a goal. A state has the best prospect of
// those that it leads to.
type prospect uint8

const (
	stuck     prospect = iota // all that it reaches is expanded, and lacks the goal
	undecided                 // it reaches a state that is not expanded yet
	reaches
)

// judgeLive settles a live question if the graph so far is enough. A stuck state is reported only once every
// shallower state is known to reach the goal, which makes its route a shortest witness.
func (s *search) judgeLive(ctx context.Context, q *inquiry) error {
	prospects, err := s.prospects(ctx, q)
	if err != nil {
		return err
	}
	first := 0
	for first < len(prospects) && prospects[first] == reaches {
		first++
	}
	if first == len(prospects) && s.exhausted() {
		s.settle(q, Finding{Complete: true})
		return nil
	}
	depth := s.depthOf(id(first))
	if s.isPastBound(depth) {
		s.settle(q, Finding{})
		return nil
	}
	for state := first; state < len(prospects) && s.depthOf(id(state)) == depth; state++ {
		if prospects[state] == stuck {
			return s.settleAt(ctx, q, id(state), true)
		}
	}
	return nil
}

func (s *search) prospects(ctx context.Context, q *inquiry) ([]prospect, error) {
	scratch := s.budget.scratch()
	prospects, err := allocate[prospect](scratch, s.states.count())
	if err != nil {
		return nil, err
	}
	components, err := newSplitter(s.graph, scratch)
	if err != nil {
		return nil, err
	}
	for state := range prospects {
		switch {
		case *q.goal.at(state):
			prospects[state] = reaches
		case state >= s.graph.expanded():
			prospects[state] = undecided
		default:
			components.admit(id(state))
		}
	}
	visit := func(members []id) {
		best := stuck
		for _, state := range members {
			for edge, end := s.graph.edges(state); edge < end && best != reaches; edge++ {
				if target := s.graph.target(edge); target != none {
					best = max(best, prospects[target])
				}
			}
		}
		for _, state := range members {
			prospects[state] = best
		}
	}
	for root := range id(s.graph.expanded()) {
		if err := components.split(ctx, root, visit); err != nil {
			return nil, err
		}
	}
	return prospects, nil
}
