package explicit

import (
	"context"
	"errors"
	"slices"

	"bmc/system/model"
)

// Quotient is a Machine with each state replaced by its representative. It answers the Never and Possible questions
// that its Symmetry was made for, at the same depths. It is no use for counting, nor for loops.
type Quotient struct {
	model.Machine
	model.Symmetry
}

// Initial calls yield for the representative of each initial state.
func (q Quotient) Initial(ctx context.Context, yield func(model.State) bool) error {
	return q.Machine.Initial(ctx, func(s model.State) bool { return yield(q.representative(s)) })
}

func (q Quotient) representative(s model.State) model.State {
	s = slices.Clone(s)
	q.Reduce(s)
	return s
}

// Next appends the edges out of a state, but for those that change nothing.
func (q Quotient) Next(ctx context.Context, from model.State, edges *model.Edges) error {
	first, words := len(edges.Moves), len(from)
	if err := q.Machine.Next(ctx, from, edges); err != nil {
		return err
	}
	kept := first
	for i := first; i < len(edges.Moves); i++ {
		if to := edges.Words[i*words : (i+1)*words]; !slices.Equal(to, from) {
			copy(edges.Words[kept*words:], to)
			edges.Moves[kept] = edges.Moves[i]
			kept++
		}
	}
	edges.Moves, edges.Words = edges.Moves[:kept], edges.Words[:kept*words]
	q.Reduce(edges.Words[first*words:])
	return nil
}

var errAsymmetric = errors.New("self-check failed: a run of representatives is no run of the model")

// Lift makes a path of the quotient into one of the Machine that is as long, and ends in a renaming of its last state.
func (q Quotient) Lift(ctx context.Context, path *model.Path) (*model.Path, error) {
	var run []model.State
	err := q.Machine.Initial(ctx, func(s model.State) bool {
		if slices.Equal(q.representative(s), path.Start) {
			run = append(run, slices.Clone(s))
		}
		return run == nil
	})
	if err != nil {
		return nil, err
	} else if run == nil {
		return nil, errAsymmetric
	}
	for i, step := range path.Edges {
		edge, err := q.edge(ctx, path.StateAt(i), func(to model.State) bool { return slices.Equal(q.representative(to), step.To) })
		if err != nil {
			return nil, err
		}
		run = append(run, edge.To)
	}
	q.Unfold(run)
	lifted := &model.Path{Start: run[0], Loop: model.NoLoop}
	for i, state := range run[1:] {
		edge, err := q.edge(ctx, run[i], func(to model.State) bool { return slices.Equal(to, state) })
		if err != nil {
			return nil, err
		}
		lifted.Edges = append(lifted.Edges, edge)
	}
	return lifted, nil
}

// edge returns the Machine's first edge from a state to one that is sought.
func (q Quotient) edge(ctx context.Context, from model.State, sought func(model.State) bool) (model.Edge, error) {
	var edges model.Edges
	if err := q.Machine.Next(ctx, from, &edges); err != nil {
		return model.Edge{}, err
	}
	for i := range edges.Moves {
		if edge := edges.At(i); sought(edge.To) {
			return model.Edge{Move: edge.Move, To: slices.Clone(edge.To)}, nil
		}
	}
	return model.Edge{}, errAsymmetric
}
