package sample

import (
	"fmt"
	"slices"

	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Begin starts a run in an initial state, and reports whether it found one.
func (w *Walker) Begin() bool {
	start := w.system.Start()
	if !w.system.Unique {
		variables := w.system.Free(w.system.Init)
		for i, slot := range w.system.Slots {
			w.starts.Set(slot.Var, start[i])
			variables = append(variables, slot.Var)
		}
		size := term.Size(w.system.Init)
		w.Work += 16 * size
		if !w.starts.choose(variables, 32+size, truthOf(w.system.Init)) {
			return false
		}
		for i, slot := range w.system.Slots {
			start[i] = w.starts.Value(slot.Var)
		}
	}
	w.Load(start)
	return true
}

// Load starts a run in a state.
func (w *Walker) Load(state model.Values) {
	w.start, w.steps, w.chosen, w.changes = append(w.start[:0], state...), w.steps[:0], w.chosen[:0], w.changes[:0]
	for slot, value := range w.start {
		w.assign(slot, value)
	}
	w.compare(w.changes)
	w.changes = w.changes[:0]
	w.Work += 16 + len(state)
}

func (w *Walker) assign(slot int, value uint64) {
	if old := w.values.State[slot]; old != value {
		w.changes = append(w.changes, change{slot, old})
		w.set(slot, value)
	}
}

// Fire takes a move if it finds inputs with which the guard is true, and reports whether it did.
func (w *Walker) Fire(move int) bool { return w.fire(move, comparison{}) }

// fire is Fire with inputs that also make a comparison true, if it is given one.
func (w *Walker) fire(move int, aim comparison) bool {
	switch o := &w.outputs[move]; {
	case w.lacks[move] > 0:
		return false
	case len(o.free) > 0 && aim.term != nil:
		if !w.satisfy(o, truthOf(o.formula), aim) {
			return false
		}
	case len(o.free) > 0 || w.gates[move].loose:
		if !w.satisfy(o, truthOf(o.formula)) {
			return false
		}
	}
	w.take(move)
	return true
}

// Replay starts a run with the first so many moves of another.
func (w *Walker) Replay(run *flat.Run, moves int) {
	w.Load(run.Start)
	for _, firing := range run.Firings[:moves] {
		for i, input := range w.system.Moves[firing.Move].Inputs {
			w.values.Set(input, firing.Inputs[i])
		}
		w.take(firing.Move)
	}
}

// take makes a move's updates, with its inputs as they are.
func (w *Walker) take(move int) {
	m, before := &w.system.Moves[move], len(w.changes)
	w.steps = append(w.steps, step{int32(move), int32(len(w.chosen)), int32(before)})
	for _, input := range m.Inputs {
		w.chosen = append(w.chosen, w.values.Value(input))
	}
	w.next = w.next[:0]
	for _, update := range m.Updates {
		w.next = append(w.next, w.values.Value(update.Value))
	}
	for i, update := range m.Updates {
		w.assign(update.Slot, w.next[i])
	}
	w.compare(w.changes[before:])
	w.Work += w.outputs[move].effort
}

// Step fires a move of the first tier, up to the given one, that has a move that will fire. It returns the move, or -1.
// Of a few that it draws, it takes the one with the highest score; without scores it draws one.
func (w *Walker) Step(last Tier, draws int, scores []int) int {
	const mostTries = 48
	for tier := Preferred; tier <= last; tier++ {
		moves := w.lit[tier]
		for try := range min(mostTries, 4*len(moves)) {
			best := moves[w.Random.IntN(len(moves))]
			for range min(draws-1, 2*len(moves)-2) >> try {
				if other := moves[w.Random.IntN(len(moves))]; scores[other] > scores[best] {
					best = other
				}
				w.Work++
			}
			if w.Fire(int(best)) {
				return int(best)
			}
		}
	}
	return -1
}

// Len is the number of moves in the run.
func (w *Walker) Len() int { return len(w.steps) }

// Move is the i-th move of the run.
func (w *Walker) Move(i int) int { return int(w.steps[i].move) }

// Rewind takes back all but the first so many moves.
func (w *Walker) Rewind(moves int) {
	if moves >= len(w.steps) {
		return
	}
	from := w.steps[moves]
	for _, c := range slices.Backward(w.changes[from.changes:]) {
		w.set(c.slot, c.old)
	}
	w.compare(w.changes[from.changes:])
	w.steps, w.chosen, w.changes = w.steps[:moves], w.chosen[:from.chosen], w.changes[:from.changes]
}

// Run returns the run so far.
func (w *Walker) Run() *flat.Run {
	run, chosen := &flat.Run{Start: slices.Clone(w.start), Firings: make([]model.Firing, len(w.steps))}, slices.Clone(w.chosen)
	for i, s := range w.steps {
		run.Firings[i].Move = int(s.move)
		if inputs := len(w.system.Moves[s.move].Inputs); inputs > 0 {
			run.Firings[i].Inputs = chosen[s.chosen:][:inputs:inputs]
		}
	}
	return run
}

// Ban puts each kind of move in the last tier by some chance (Groce's swarm testing), and the others where tierOf says.
func (w *Walker) Ban(chance float64, tierOf func(move int) Tier) {
	for move, kind := range w.Kinds {
		if kind == move && w.Random.Float64() < chance || kind != move && w.outputs[kind].tier == Banned {
			w.Place(move, Banned)
		} else {
			w.Place(move, tierOf(move))
		}
	}
}

// kindsOf groups the moves that do the same to different members.
func kindsOf(system *flat.System) []int {
	const fewValues = 10
	names := map[string]int{}
	number := func(name string) int {
		if _, known := names[name]; !known {
			names[name] = len(names)
		}
		return names[name]
	}
	sorts := make([]uint64, len(system.Slots))
	for i, slot := range system.Slots {
		if sorts[i] = uint64(number(slot.Name)); slot.Tag.Kind != "" && len(slot.Tag.Members) > 0 {
			sorts[i] = uint64(number(fmt.Sprint(slot.Tag.Kind, len(slot.Tag.Members))))
		}
	}
	kinds, firsts := make([]int, len(system.Moves)), map[uint64]int{}
	var parts []uint64
	describe := func(slot int, what uint64) {
		if variable := system.Slots[slot].Var; variable.Size() > fewValues && system.Source.ValueTags[variable.Sort] != nil {
			what = 0
		}
		parts = append(parts, hashOf(int(sorts[slot]), what))
	}
	for i, move := range system.Moves {
		parts = parts[:0]
		for _, l := range move.Needs {
			describe(l.Slot, 2*l.Value)
		}
		for _, update := range move.Updates {
			describe(update.Slot, 2*update.Value.Value+1)
		}
		slices.Sort(parts)
		var hash uint64
		for _, part := range slices.Compact(parts) {
			hash += part
		}
		if _, known := firsts[hash]; !known {
			firsts[hash] = i
		}
		kinds[i] = firsts[hash]
	}
	return kinds
}
