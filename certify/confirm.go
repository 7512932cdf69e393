package certify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bmc/system/model"
)

// retrace checks that a path starts in an initial state and follows the Machine's edges.
func retrace(ctx context.Context, machine model.Machine, path *model.Path) error {
	initial := false
	if err := machine.Initial(ctx, func(s model.State) bool {
		initial = slices.Equal(s, path.Start)
		return !initial
	}); err != nil {
		return err
	}
	if !initial {
		return errors.New("it does not start in an initial state")
	}
	var edges model.Edges
	for i, edge := range path.Edges {
		edges.Reset()
		if err := machine.Next(ctx, path.StateAt(i), &edges); err != nil {
			return err
		}
		found := false
		for j, move := range edges.Moves {
			found = found || move == edge.Move && slices.Equal(edges.At(j).To, edge.To)
		}
		if !found {
			return fmt.Errorf("move %d cannot happen", i+1)
		}
	}
	return nil
}

// Confirm checks that a path of the Machine is a witness for a question, but not that a Live one is stuck.
func Confirm(ctx context.Context, machine model.Machine, q *model.Question, path *model.Path) error {
	last := path.StateAt(len(path.Edges))
	if inGoal, err := q.Test(ctx, last); err != nil {
		return err
	} else if inGoal != (q.Modality == model.Never || q.Modality == model.Possible) {
		return errors.New("its last state shows nothing")
	}
	switch {
	case q.Modality == model.Inevitable && path.Loop != model.NoLoop:
		return confirmLoop(ctx, machine, q, path)
	case q.Modality == model.Inevitable:
		var edges model.Edges
		if err := machine.Next(ctx, last, &edges); err != nil || len(edges.Moves) == 0 {
			return err
		}
		return errors.New("it neither stops nor loops")
	}
	return nil
}

// confirmStuck looks for the goal in the first states that follow one. It reports whether those are all;
// otherwise it is for a proof to show that no later one has it.
func confirmStuck(ctx context.Context, machine model.Machine, q *model.Question, start model.State) (whole bool, err error) {
	const mostStates = 200
	states := []model.State{start}
	var edges model.Edges
	for i := 0; i < len(states); i++ {
		if inGoal, err := q.Test(ctx, states[i]); err != nil {
			return false, err
		} else if inGoal {
			return false, errors.New("its last state can reach the goal")
		}
		edges.Reset()
		if err := machine.Next(ctx, states[i], &edges); err != nil {
			return false, err
		}
		for j := 0; j < len(edges.Moves) && len(states) < mostStates; j++ {
			if next := edges.At(j).To; !slices.ContainsFunc(states, func(s model.State) bool { return slices.Equal(s, next) }) {
				states = append(states, slices.Clone(next))
			}
		}
	}
	return len(states) < mostStates, nil
}

// confirmLoop checks that a path's loop closes, avoids the goal and is fair.
func confirmLoop(ctx context.Context, machine model.Machine, q *model.Question, path *model.Path) error {
	if path.Loop >= len(path.Edges) || !slices.Equal(path.StateAt(path.Loop), path.StateAt(len(path.Edges))) {
		return errors.New("its loop does not close")
	}
	var edges model.Edges
	taken, offering := make([]bool, len(q.Fair)), make([]int, len(q.Fair))
	for i := path.Loop; i < len(path.Edges); i++ {
		if inGoal, err := q.Test(ctx, path.StateAt(i)); err != nil {
			return err
		} else if inGoal {
			return errors.New("its loop meets the goal")
		}
		edges.Reset()
		if err := machine.Next(ctx, path.StateAt(i), &edges); err != nil {
			return err
		}
		offered := slices.Concat(edges.Moves, edges.Gaps)
		for j, fair := range q.Fair {
			taken[j] = taken[j] || slices.Contains(fair.Edges, path.Edges[i].Move)
			if slices.ContainsFunc(fair.Edges, func(move int) bool { return slices.Contains(offered, move) }) {
				offering[j]++
			}
		}
	}
	for j, fair := range q.Fair {
		if !taken[j] && (offering[j] == len(path.Edges)-path.Loop || offering[j] > 0 && !fair.Weak) {
			return errors.New("its loop is not fair")
		}
	}
	return nil
}
