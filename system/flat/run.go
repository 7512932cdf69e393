package flat

import (
	"context"
	"slices"

	"bmc/system/model"
	"bmc/system/term"
)

// Run is a sequence of firings from a state.
type Run struct {
	Start   model.Values
	Firings []model.Firing
}

// Walker steps a System through concrete states.
type Walker struct {
	term.Evaluator
	system *System
	// State is the current state. It changes in place, and only through the Walker.
	State   model.Values
	scratch []uint64
}

// NewWalker returns a Walker in the state where every slot is 0.
func (s *System) NewWalker() *Walker {
	return &Walker{system: s, State: make(model.Values, len(s.Slots))}
}

// Put sets one slot.
func (w *Walker) Put(slot int, value uint64) {
	if w.State[slot] != value {
		w.State[slot] = value
		w.Set(w.system.Slots[slot].Var, value)
	}
}

// Load goes to a state.
func (w *Walker) Load(state model.Values) {
	for slot, value := range state {
		w.Put(slot, value)
	}
}

// Allows binds a firing's inputs and reports whether its guard is true.
func (w *Walker) Allows(firing model.Firing) bool {
	move := &w.system.Moves[firing.Move]
	for i, input := range move.Inputs {
		w.Set(input, firing.Inputs[i])
	}
	return w.Holds(move.Guard)
}

// Fire takes a step if its guard is true, and reports whether it was.
func (w *Walker) Fire(firing model.Firing) bool {
	if !w.Allows(firing) {
		return false
	}
	updates := w.system.Moves[firing.Move].Updates
	w.scratch = w.scratch[:0]
	for _, update := range updates {
		w.scratch = append(w.scratch, w.Value(update.Value))
	}
	for i, update := range updates {
		w.Put(update.Slot, w.scratch[i])
	}
	return true
}

// States lists the states of a run, the first and the last included, or returns nil if it is no run.
func (s *System) States(run *Run) []model.Values {
	walker := s.NewWalker()
	walker.Load(run.Start)
	states := []model.Values{run.Start}
	for _, firing := range run.Firings {
		if !walker.Fire(firing) {
			return nil
		}
		states = append(states, slices.Clone(walker.State))
	}
	return states
}

// Trim shortens a run that ends in a goal. The walker holds the values of the goal's free variables.
func (w *Walker) Trim(ctx context.Context, run *Run, goal *term.Term) *Run {
	return w.TrimWhile(ctx, run, func([]model.Firing) bool { return w.Holds(goal) })
}

// TrimWhile drops a firing from a run, and those that then cannot happen, wherever the rest still serves
// (Nakhost and Müller's action elimination). It asks that with the walker in the last state of the rest.
func (w *Walker) TrimWhile(ctx context.Context, run *Run, serves func([]model.Firing) bool) *Run {
	firings := run.Firings
	for again := true; again; {
		again = false
		before := slices.Clone(run.Start)
		for i := 0; i < len(firings) && ctx.Err() == nil; {
			w.Load(before)
			kept := slices.Clone(firings[:i])
			for _, firing := range firings[i+1:] {
				if w.Fire(firing) {
					kept = append(kept, firing)
				}
			}
			if serves(kept) {
				firings, again = kept, true
				continue
			}
			w.Load(before)
			w.Fire(firings[i])
			copy(before, w.State)
			i++
		}
	}
	return &Run{Start: run.Start, Firings: firings}
}
