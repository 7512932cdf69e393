package writ

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"bmc/frontend/writ/machine"
	"bmc/frontend/writ/world"
	"bmc/system/model"
)

// bridge is a model.Bridge. Both faces number slots, values and moves as the world does, so it only has to
// let the Machine go first and then compare.
type bridge struct {
	world   *world.World
	machine *machine.Machine
}

func (b bridge) Start(_ context.Context, values model.Values) (model.State, error) {
	initial := b.world.Initial()
	if err := b.compare(initial, values); err != nil {
		return nil, fmt.Errorf("in the initial state, %w", err)
	}
	return b.machine.Pack(initial), nil
}

func (b bridge) State(values model.Values) model.State {
	state := make(world.State, len(values))
	for i, value := range values {
		state[i] = int(value)
	}
	return b.machine.Pack(state)
}

func (b bridge) Follow(ctx context.Context, from model.State, firing model.Firing, next model.Values) (model.Edge, error) {
	edges := scratch.Get().(*model.Edges)
	defer scratch.Put(edges)
	edges.Reset()
	if err := b.machine.Next(ctx, from, edges); err != nil {
		return model.Edge{}, err
	}
	name := b.world.Moves[firing.Move].Name
	at := slices.Index(edges.Moves, firing.Move)
	if at < 0 {
		return model.Edge{}, fmt.Errorf("move %s has no next state here", name)
	}
	to := slices.Clone(edges.At(at).To)
	if err := b.compare(b.machine.Unpack(to), next); err != nil {
		return model.Edge{}, fmt.Errorf("after move %s, %w", name, err)
	}
	return model.Edge{Move: firing.Move, To: to}, nil
}

// scratch spares each step of a long run in a wide model the room for all its successors.
var scratch = sync.Pool{New: func() any { return new(model.Edges) }}

func (b bridge) compare(state world.State, values model.Values) error {
	if len(values) != len(state) {
		return fmt.Errorf("there are %d values for %d slots", len(values), len(state))
	}
	for i, slot := range b.world.Slots {
		if values[i] != uint64(state[i]) {
			return fmt.Errorf("%s is %s, which is not its value number %d", slot.Name(), slot.Arrow.Target.ValueName(state[i]), values[i])
		}
	}
	return nil
}
