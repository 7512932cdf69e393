package explicit

import (
	"cmp"
	"context"
	"sort"

	"bmc/system/model"
)

// Options says how far to search and whom to tell. The functions may be nil, and are called one at a time.
type Options struct {
	// Bound is the most moves in a witness, or model.Unbounded.
	Bound int
	// Memory is the most bytes for the search's tables, or 0 for no limit. Past it Search returns ErrMemory.
	Memory uint64
	// Count runs to the end, even when every question is settled or past the bound, for exact totals.
	Count bool
	// Counted hears the totals once every state has been seen. It is told which of the first Moves are idle.
	Counted func(Totals)
	Moves   int
	// Open is polled now and then, and returns false once another engine has settled a question.
	Open func(*model.Question) bool
	// Dear hears of a question that is so slow to test that it holds up the others. The search goes on without it.
	// Yield comes with it, and is called during the tests of a question that is alone.
	Dear  func(*model.Question)
	Yield func() error
	// Settle hears each question's finding once, as soon as it is known.
	Settle func(*model.Question, Finding)
	// Progress hears that every state within depth moves has been tested against the Never and Possible
	// questions, and how many states have been found. Its error ends the search.
	Progress func(depth, states int) error
}

// Finding is the answer to one question.
type Finding struct {
	Witness *model.Path
	// Shortest says that no witness has fewer moves.
	Shortest bool
	// Complete says, without a Witness, that none exists at all. Otherwise there is none within the bound.
	Complete bool
}

// Search explores a machine until every question is settled. It passes over those that are not applicable.
// With an error, the findings reported so far stand.
func Search(ctx context.Context, machine model.Machine, questions []*model.Question, options Options) (Totals, error) {
	s := &search{machine: machine, options: options, budget: &budget{limit: options.Memory}, graph: &graph{}}
	for _, q := range questions {
		if q.NotApplicable == "" {
			s.open = append(s.open, &inquiry{Question: q})
			s.graph.labelled = s.graph.labelled || len(q.Fair) > 0
		}
	}
	var err error
	if s.states, err = newStore(s.budget, machine.Words()); err != nil {
		return Totals{}, err
	}
	for part := range s.expansions {
		s.expansions[part].tally.offered = make([]bool, options.Moves)
	}
	err = s.run(ctx)
	totals := s.totals()
	totals.Complete = totals.Complete && err == nil
	return totals, err
}

type search struct {
	machine model.Machine
	options Options
	budget  *budget
	open    []*inquiry

	states *store
	graph  *graph // nil once no open question needs it
	layers []int  // the first state of each depth
	tally  tally
	// So many states have been tested and expanded, and had been expanded when the graph was last judged.
	tested, expanded, judged int

	testing, expanding pacer
	expansions         [maxParts]expansion
}

func (s *search) run(ctx context.Context) error {
	s.prune()
	if err := s.start(ctx); err != nil {
		return err
	}
	for depth := 0; s.isWanted(); depth++ {
		s.layers = append(s.layers, s.states.count())
		if err := s.expandLayer(ctx, depth); err != nil {
			return err
		}
		if s.exhausted() && s.options.Counted != nil {
			if err := s.count(ctx); err != nil {
				return err
			}
		}
		if err := s.judge(ctx, depth); err != nil || s.exhausted() {
			return err
		}
	}
	return nil
}

func (s *search) start(ctx context.Context) error {
	s.layers = []int{0}
	var failure error
	err := s.machine.Initial(ctx, func(state model.State) bool {
		if _, failure = s.states.add(state, hashOf(state), none); failure == nil {
			failure = ctx.Err()
		}
		return failure == nil
	})
	if err := cmp.Or(failure, err); err != nil {
		return err
	}
	return s.testNewStates(ctx, 0)
}

// expandLayer expands the states of one depth and tests their successors. It leaves off early only when no
// open question could gain from the rest.
func (s *search) expandLayer(ctx context.Context, depth int) error {
	end := s.layers[depth+1]
	for s.expanded < end && s.isWanted() {
		if s.options.Progress != nil {
			if err := s.options.Progress(s.clearDepth(depth), s.states.count()); err != nil {
				return err
			}
		}
		if depth == s.options.Bound && s.graph == nil && !s.options.Count && s.states.count() > end {
			return nil // the last layer was expanded only to see whether the states end with it
		}
		if err := s.expand(ctx, min(end, s.expanded+s.expanding.batch())); err != nil {
			return err
		}
		if err := s.testNewStates(ctx, depth+1); err != nil {
			return err
		}
		s.prune()
	}
	return nil
}

func (s *search) expand(ctx context.Context, end int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	parts, err := s.expanding.share(ctx, s.expanded, end, func(part, from, to int) error {
		return s.expansions[part].fill(ctx, s.machine, s.states, s.graph, from, to)
	})
	if err != nil {
		return err
	}
	for part := range parts {
		if err := s.expansions[part].commit(s.states, s.graph); err != nil {
			return err
		}
		s.tally.take(&s.expansions[part].tally)
	}
	s.expanded = end
	return nil
}

// isWanted reports whether there is a reason to expand more states. Only a live question stays open past the bound.
func (s *search) isWanted() bool { return len(s.open) > 0 || s.options.Count }

func (s *search) isPastBound(depth int) bool {
	return s.options.Bound != model.Unbounded && depth > s.options.Bound
}

// clearDepth is how deep the Never and Possible questions have been tested once a layer is reached.
func (s *search) clearDepth(layer int) int {
	if s.isPastBound(layer) {
		return s.options.Bound
	}
	return layer
}

// exhausted reports whether every reachable state has been expanded.
func (s *search) exhausted() bool { return s.expanded == s.states.count() }

// depthOf is the length of the shortest route to a state.
func (s *search) depthOf(state id) int { return sort.SearchInts(s.layers, int(state)+1) - 1 }
