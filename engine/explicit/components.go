package explicit

import "context"

// pollEvery is how many steps of a graph algorithm pass between two looks at the context.
const pollEvery = 1 << 12

// splitter finds strongly connected components by Tarjan's algorithm, with its own stack.
//
// It works on the states that were admitted. A state is closed again once its component has been visited,
// so parts of a component can be admitted and split anew.
type splitter struct {
	graph  *graph
	budget *budget
	// low is closed, admitted, or else the least height on the stack that the state is known to reach.
	low   []uint32
	stack []id
	calls column[call]
	steps int
}

const (
	closed   = 0
	admitted = none
)

// call is a state on the search path, with its height on the stack and its next edge.
type call struct {
	state  id
	height uint32
	edge   int
}

func newSplitter(g *graph, b *budget) (*splitter, error) {
	low, err := allocate[uint32](b, g.expanded())
	if err != nil {
		return nil, err
	}
	stack, err := allocate[id](b, g.expanded())
	return &splitter{graph: g, budget: b, low: low, stack: stack[:0]}, err
}

func (s *splitter) admit(state id) { s.low[state] = admitted }

// isOpen reports whether a state is admitted and its component unfinished. During a visit, an edge stays
// inside the component exactly when its target is open.
func (s *splitter) isOpen(state id) bool { return state < id(len(s.low)) && s.low[state] != closed }

// split visits the components that an admitted root reaches, each after all those that it leads to.
func (s *splitter) split(ctx context.Context, root id, visit func(members []id)) error {
	if s.low[root] != admitted {
		return nil
	}
	err := s.enter(root)
	for err == nil && s.calls.length > 0 {
		if next := s.advance(s.calls.at(s.calls.length - 1)); next != none {
			err = s.enter(next)
		} else {
			s.leave(visit)
		}
		if s.steps++; err == nil && s.steps%pollEvery == 0 {
			err = ctx.Err()
		}
	}
	return err
}

func (s *splitter) enter(state id) error {
	s.stack = append(s.stack, state)
	s.low[state] = uint32(len(s.stack))
	first, _ := s.graph.edges(state)
	return s.calls.push(s.budget, call{state, s.low[state], first})
}

// advance passes over a call's edges until one leads to a state that is yet to be entered, or returns none.
// It takes up that edge again afterwards.
func (s *splitter) advance(c *call) id {
	for _, end := s.graph.edges(c.state); c.edge < end; c.edge++ {
		target := s.graph.target(c.edge)
		if !s.isOpen(target) {
			continue
		}
		if s.low[target] == admitted {
			return target
		}
		s.low[c.state] = min(s.low[c.state], s.low[target])
	}
	return none
}

func (s *splitter) leave(visit func(members []id)) {
	s.calls.length--
	c := s.calls.at(s.calls.length)
	if s.low[c.state] < c.height {
		return
	}
	members := s.stack[c.height-1:]
	visit(members)
	for _, state := range members {
		s.low[state] = closed
	}
	s.stack = s.stack[:c.height-1]
}
