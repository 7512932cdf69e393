package formulas

import (
	"context"
	"slices"

	"bmc/analysis/sample"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/flat"
	"bmc/system/model"
)

// GuessInitial looks for an initial state by local search on the formula of the initialisation, which needs no list of
// any type's values. It returns nil if it finds none. What it finds is for the interpreter to confirm.
func GuessInitial(ctx context.Context, p *tree.Program) []*value.Value {
	const mostTries, mostWork = 2000, 1 << 25
	e := New(p, 0)
	system := &model.System{Terms: e.Builder, Init: e.True, IsGuess: e.isGuess}
	if err := e.run(ctx, func(x *executor) { x.initialisingMove(system) }); err != nil || system.Moves == nil {
		return nil
	}
	cells := flat.New(system)
	walker := sample.NewWalker(cells, 0)
	walker.Load(make(model.Values, len(cells.Slots)))
	for try := 0; try < mostTries && walker.Work < mostWork; try++ {
		if walker.Fire(0) {
			return e.Globals(walker.State())
		}
	}
	return nil
}

// initialisingMove adds the slots, and a move that leads from any state to an initial one.
func (x *executor) initialisingMove(system *model.System) {
	for _, b := range x.initialise().branches {
		if b.kind != returning {
			continue
		}
		x.storage, b.globals = make([]storage, len(b.globals)), slices.Clone(b.globals)
		x.allocateAll(system, b.globals)
		for i, st := range x.storage {
			if st.constant != nil {
				b.globals[i] = x.globals[i]
			}
		}
		x.addMove(system, "INIT", b, x.globals, 0)
	}
}
