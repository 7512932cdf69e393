package explicit

import (
	"context"
	"errors"
	"slices"

	"bmc/system/model"
)

var errUnsteady = errors.New("a state's edges changed between two visits of explicit search")

// settleAt settles a question with the route to a state.
func (s *search) settleAt(ctx context.Context, q *inquiry, state id, shortest bool) error {
	path, err := s.pathTo(ctx, state)
	if err == nil {
		s.settle(q, Finding{Witness: path, Shortest: shortest})
	}
	return err
}

func (s *search) settleWithLasso(ctx context.Context, q *inquiry, found *lasso, shortest bool) error {
	path, err := s.pathTo(ctx, found.entry)
	if err != nil {
		return err
	}
	path.Loop = len(path.Edges)
	at := found.entry
	for _, edge := range found.loop {
		// Two moves may join the same states, and fairness cares which is taken.
		isTaken := func(move int) bool { return !s.graph.labelled || int32(move) == *s.graph.moves.at(edge) }
		if err := s.appendEdge(ctx, path, at, s.graph.target(edge), isTaken); err != nil {
			return err
		}
		at = s.graph.target(edge)
	}
	s.settle(q, Finding{Witness: path, Shortest: shortest})
	return nil
}

func (s *search) pathTo(ctx context.Context, state id) (*model.Path, error) {
	route := s.states.route(state)
	path := &model.Path{Start: slices.Clone(s.states.state(route[0])), Loop: model.NoLoop}
	for i, to := range route[1:] {
		if err := s.appendEdge(ctx, path, route[i], to, func(int) bool { return true }); err != nil {
			return nil, err
		}
	}
	return path, nil
}

// appendEdge asks the machine again for a move between two states, which saves storing one with each state.
func (s *search) appendEdge(ctx context.Context, path *model.Path, from, to id, accept func(move int) bool) error {
	edges := &s.expansions[0].edges
	edges.Reset()
	if err := s.machine.Next(ctx, s.states.state(from), edges); err != nil {
		return err
	}
	for i := range edges.Moves {
		if edge := edges.At(i); accept(edge.Move) && slices.Equal(edge.To, s.states.state(to)) {
			path.Edges = append(path.Edges, model.Edge{Move: edge.Move, To: slices.Clone(edge.To)})
			return nil
		}
	}
	return errUnsteady
}
