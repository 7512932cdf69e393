// Package machine runs a Writ world on bit-packed states. It is the concrete face of a model, and knows
// nothing of terms.
//
// Guards are compiled, not interpreted. Quantifiers are written out and wiring is folded away. What is left
// is mostly tests of single slots, and any combination of tests within eight neighbouring bits becomes one
// table look-up.
package machine

import (
	"context"
	"sync"

	"bmc/frontend/writ/world"
	"bmc/system/model"
)

// Machine is a model.Machine. An edge's Move is the index of a move of the world.
type Machine struct {
	world  *world.World
	layout *layout
	// These are made on first use, since a run that only proves things needs neither.
	moves     func() *compiled
	variables func() []variable
}

// variable is what Describe says of a slot.
type variable struct {
	name, owner string
	values      []model.Value
}

// New returns the Machine of a world.
func New(w *world.World) *Machine {
	m := &Machine{world: w, layout: newLayout(w)}
	m.moves = sync.OnceValue(func() *compiled { return compile(w, m.layout) })
	m.variables = sync.OnceValue(func() []variable { return describe(w) })
	return m
}

// Words implements model.Machine.
func (m *Machine) Words() int { return m.layout.words }

// Initial implements model.Machine.
func (m *Machine) Initial(_ context.Context, yield func(model.State) bool) error {
	yield(m.Pack(m.world.Initial()))
	return nil
}

// Next implements model.Machine. It takes too little time to need the context.
func (m *Machine) Next(_ context.Context, from model.State, edges *model.Edges) error {
	m.moves().next(from, edges)
	return nil
}

// Test compiles a guard, on its first use.
func (m *Machine) Test(guard *world.Guard) func(context.Context, model.State) (bool, error) {
	var (
		once  sync.Once
		tests program
		start int32
	)
	build := func() { start = tests.add(newGrounder(m.world, m.layout).ground(guard, true), accept, reject) }
	return func(_ context.Context, s model.State) (bool, error) {
		once.Do(build)
		return tests.accepts(start, s), nil
	}
}

// IsDeadEnd reports whether every move is absent in a state.
func (m *Machine) IsDeadEnd(_ context.Context, s model.State) (bool, error) {
	return !m.moves().offersAny(s), nil
}

// Pack packs the values of the slots.
func (m *Machine) Pack(values world.State) model.State {
	s := make(model.State, m.layout.words)
	for i, f := range m.layout.fields {
		f.write(s, uint32(values[i]))
	}
	return s
}

// Unpack is the inverse of Pack.
func (m *Machine) Unpack(s model.State) world.State {
	values := make(world.State, len(m.layout.fields))
	for i, f := range m.layout.fields {
		values[i] = int(f.read(s))
	}
	return values
}

// Describe implements model.Machine.
func (m *Machine) Describe(s model.State) []model.Binding {
	bindings := make([]model.Binding, len(m.layout.fields))
	for i, v := range m.variables() {
		bindings[i] = model.Binding{Name: v.name, Owner: v.owner, Value: &v.values[m.layout.fields[i].read(s)]}
	}
	return bindings
}

func describe(w *world.World) []variable {
	values := make([][]model.Value, len(w.Types))
	for i, t := range w.Types {
		for _, member := range t.Members {
			values[i] = append(values[i], model.Value{Shape: model.Atom, Text: member})
		}
		values[i] = append(values[i], model.Value{Shape: model.Vacant, Text: t.ValueName(t.Vacant())})
	}
	variables := make([]variable, len(w.Slots))
	for i, slot := range w.Slots {
		variables[i] = variable{slot.Name(), slot.Entity(), values[slot.Arrow.Target.Index]}
	}
	return variables
}

// Step implements model.Machine.
func (m *Machine) Step(_ model.State, edge model.Edge) model.Step {
	move := m.world.Moves[edge.Move]
	return model.Step{Move: move.Name, Label: m.world.Label(edge.Move), Lane: move.Lane(), Pos: move.Text.Site(), Source: move.Text.Layout()}
}
