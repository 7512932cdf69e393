package certify

import (
	"context"
	"errors"
	"fmt"

	"bmc/system/flat"
	"bmc/system/model"
)

// StateOf is the Machine's state, reachable or not, that has some values of a System's slots.
func StateOf(system *flat.System, values model.Values) (model.State, error) {
	bridge, can := system.Source.Bridge.(model.FreeBridge)
	if !can {
		return nil, fmt.Errorf("%w: the model has no states but those of its runs", errors.ErrUnsupported)
	}
	return bridge.State(values), nil
}

// ReplayStep confirms that a run of one firing, which may start anywhere, leads into a question's goal.
func ReplayStep(ctx context.Context, machine model.Machine, q *model.Question, system *flat.System, run *flat.Run) (*model.Trace, error) {
	start, err := StateOf(system, run.Start)
	if err != nil {
		return nil, err
	}
	states := system.States(run)
	if len(states) != 2 {
		return nil, fmt.Errorf("%w for %q: it is no step of the system", ErrReplay, q.Name)
	}
	edge, err := system.Source.Bridge.Follow(ctx, start, run.Firings[0], states[1])
	path := &model.Path{Start: start, Edges: []model.Edge{edge}, Loop: model.NoLoop}
	if err == nil {
		err = Confirm(ctx, machine, q, path)
	}
	if err != nil {
		return nil, fmt.Errorf("%w for %q: %w", ErrReplay, q.Name, err)
	}
	trace := machineTrace(machine, path)
	trace.Evidence, err = q.Explain(ctx, edge.To)
	return trace, err
}
