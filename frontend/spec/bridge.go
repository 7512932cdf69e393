package spec

import (
	"context"
	"errors"
	"slices"

	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/interp"
	"bmc/system/model"
)

// bridge carries the runs that a solver finds over to the interpreter.
type bridge struct {
	encoder *formulas.Encoder
	machine *interp.Machine
}

func (b bridge) Start(ctx context.Context, values model.Values) (model.State, error) {
	globals := b.encoder.Globals(values)
	initial, err := b.machine.IsInitial(ctx, globals)
	if err == nil && !initial {
		err = errors.New("the interpreter has no such initial state")
	}
	return b.machine.Pack(nil, globals), err
}

func (b bridge) Follow(ctx context.Context, from model.State, firing model.Firing, next model.Values) (model.Edge, error) {
	edge := model.Edge{To: b.machine.Pack(nil, b.encoder.Globals(next))}
	if step := b.encoder.Step(firing); step.IsThread {
		edge.Move = step.Index
	} else {
		edge.Move = b.machine.MoveOf(interp.Call{Action: step.Index, Args: step.Args})
	}
	if taken, err := b.machine.Takes(ctx, from, edge); taken || err != nil {
		return edge, err
	}
	if !b.encoder.Exact() {
		// A coarse encoding can have the right next state for the wrong arguments.
		var edges model.Edges
		if err := b.machine.Next(ctx, from, &edges); err != nil {
			return edge, err
		}
		for i := range edges.Moves {
			if other := edges.At(i); slices.Equal(other.To, edge.To) {
				return other, nil
			}
		}
	}
	return edge, errors.New("the interpreter has no such step")
}

func (b bridge) State(values model.Values) model.State {
	return b.machine.Pack(nil, b.encoder.Globals(values))
}
