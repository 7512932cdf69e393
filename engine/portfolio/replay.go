package portfolio

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bmc/system/model"
)

var errReplay = errors.New("self-check failed: a witness does not replay")

// settleWitness replays a witness on the Machine and, if it shows what it should, settles its question.
func (c *check) settleWitness(ctx context.Context, answer model.Answer, shortest bool, replay func(context.Context) (*model.Path, error)) error {
	// A witness that is in hand when the check is stopped still gets a moment to be told.
	const moment = 200 * time.Millisecond
	own, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(moment, stop) })()

	q, machine := answer.Question, c.model.Machine
	path, err := replay(own)
	if err == nil {
		err = confirm(own, machine, q, path)
	}
	if err == nil && c.Bound != model.Unbounded && len(path.Edges) > c.Bound {
		err = errors.New("it is longer than the bound")
	}
	if err != nil {
		return fmt.Errorf("%w for %q: %w", errReplay, q.Name, err)
	}
	if cleared := c.board.cleared(q); len(path.Edges) <= cleared {
		return fmt.Errorf("self-check failed: %q has a witness of %d moves, though it was clear up to %d", q.Name, len(path.Edges), cleared)
	}
	if answer.Witness, err = tell(own, machine, q, path); err != nil {
		return err
	}
	answer.Verdict, answer.Depth, answer.Shortest = q.Verdict(true), len(path.Edges), shortest
	c.board.settle(answer)
	return nil
}

// confirm checks that a path of the Machine is a witness for a question.
func confirm(ctx context.Context, machine model.Machine, q *model.Question, path *model.Path) error {
	last := path.StateAt(len(path.Edges))
	if inGoal, err := q.Test(ctx, last); err != nil {
		return err
	} else if inGoal != (q.Modality == model.Never || q.Modality == model.Possible) {
		return errors.New("its last state shows nothing")
	}
	switch {
	case q.Modality == model.Live:
		return confirmStuck(ctx, machine, q, last)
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

// confirmStuck looks for the goal in the first states that follow one. That no later one has it either is for
// the proof that the state is stuck to show.
func confirmStuck(ctx context.Context, machine model.Machine, q *model.Question, start model.State) error {
	const mostStates = 200
	states := []model.State{start}
	var edges model.Edges
	for i := 0; i < len(states); i++ {
		if inGoal, err := q.Test(ctx, states[i]); err != nil {
			return err
		} else if inGoal {
			return errors.New("its last state can reach the goal")
		}
		edges.Reset()
		if err := machine.Next(ctx, states[i], &edges); err != nil {
			return err
		}
		for j := 0; j < len(edges.Moves) && len(states) < mostStates; j++ {
			if next := edges.At(j).To; !slices.ContainsFunc(states, func(s model.State) bool { return slices.Equal(s, next) }) {
				states = append(states, slices.Clone(next))
			}
		}
	}
	return nil
}

// confirmLoop checks that a path's loop closes, avoids the goal and takes each fair move that it offers.
func confirmLoop(ctx context.Context, machine model.Machine, q *model.Question, path *model.Path) error {
	if path.Loop >= len(path.Edges) || !slices.Equal(path.StateAt(path.Loop), path.StateAt(len(path.Edges))) {
		return errors.New("its loop does not close")
	}
	var edges model.Edges
	taken := map[int]bool{}
	for i := path.Loop; i < len(path.Edges); i++ {
		if inGoal, err := q.Test(ctx, path.StateAt(i)); err != nil {
			return err
		} else if inGoal {
			return errors.New("its loop meets the goal")
		}
		taken[path.Edges[i].Move] = true
		if err := machine.Next(ctx, path.StateAt(i), &edges); err != nil {
			return err
		}
	}
	for _, offered := range slices.Concat(edges.Moves, edges.Gaps) {
		if !taken[offered] && slices.ContainsFunc(q.Fair, func(f model.Fairness) bool { return slices.Contains(f.Edges, offered) }) {
			return errors.New("its loop is not fair")
		}
	}
	return nil
}

// tell puts a path in the model's own terms.
func tell(ctx context.Context, machine model.Machine, q *model.Question, path *model.Path) (*model.Trace, error) {
	trace := &model.Trace{Initial: machine.Describe(path.Start), Loop: path.Loop}
	trace.Final = trace.Initial
	for i, edge := range path.Edges {
		step, after := machine.Step(path.StateAt(i), edge), machine.Describe(edge.To)
		for index, binding := range after {
			if old := trace.Final[index].Value; old.Text != binding.Value.Text {
				step.Changes = append(step.Changes, model.Change{Index: index, Name: binding.Name, Old: old, New: binding.Value})
			}
		}
		trace.Steps, trace.Final = append(trace.Steps, step), after
	}
	var err error
	if q.Explain != nil {
		trace.Evidence, err = q.Explain(ctx, path.StateAt(len(path.Edges)))
	}
	return trace, err
}
