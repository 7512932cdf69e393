// Package invariant finds what can be known about a System by reading its moves, with no solver: the values
// that slots never reach, the pairs of values that never meet, and how long a witness must be.
package invariant

import (
	"context"
	"slices"

	"bmc/system/flat"
)

// effort is how much work each fixpoint may take, a few tenths of a second, before it is given up.
const effort = 12_000_000

// Facts is an inductive invariant.
type Facts struct {
	// Ranges has, for each slot, the values that it may reach, in order, or nil for any.
	Ranges [][]uint64
	// Never has cubes that no reachable state is in. They imply the Ranges.
	Never []flat.Cube
}

// Nothing returns Facts that say nothing.
func Nothing(system *flat.System) *Facts { return &Facts{Ranges: make([][]uint64, len(system.Slots))} }

// Find returns the unreachable values and pairs of values of a System.
func Find(ctx context.Context, system *flat.System) *Facts {
	facts := &Facts{Ranges: reachableValues(ctx, system)}
	if facts.Ranges == nil {
		return Nothing(system)
	}
	for slot, values := range facts.Ranges {
		if values != nil && len(values) < system.Slots[slot].Var.Size() {
			outside := make([]flat.Literal, len(values))
			for i, value := range values {
				outside[i] = flat.Literal{Slot: slot, Value: value}
			}
			facts.Never = append(facts.Never, system.Cube(outside))
		}
	}
	facts.Never = append(facts.Never, unreachablePairs(ctx, system, facts.Ranges)...)
	return facts
}

// reachableValues grows each slot's values from the initial ones until no move can add any. It returns nil
// if that takes too long.
func reachableValues(ctx context.Context, system *flat.System) []set {
	ranges, readers := make([]set, len(system.Slots)), make([][]int, len(system.Slots))
	for slot := range ranges {
		ranges[slot] = initialValues(system, slot)
	}
	var work []int
	for i, move := range system.Moves {
		work = append(work, i)
		for _, slot := range move.Reads {
			readers[slot] = append(readers[slot], i)
		}
	}
	a, queued := &abstraction{system: system}, slices.Repeat([]bool{true}, len(work))
	for ; len(work) > 0; work = work[1:] {
		if a.work > effort || ctx.Err() != nil {
			return nil
		}
		move := &system.Moves[work[0]]
		if queued[work[0]] = false; !a.assume(move, func(slot int) set { return ranges[slot] }) {
			continue
		}
		for _, update := range move.Updates {
			old, grown := ranges[update.Slot], a.written(update.Slot, update.Value)
			if grown != nil {
				grown = a.ordered(slices.Concat(old, grown))
			}
			if old == nil || len(grown) == len(old) {
				continue
			}
			ranges[update.Slot] = grown
			for _, reader := range readers[update.Slot] {
				if !queued[reader] {
					queued[reader], work = true, append(work, reader)
				}
			}
		}
	}
	for slot, values := range ranges {
		size := uint64(system.Slots[slot].Var.Size())
		ranges[slot] = slices.DeleteFunc(slices.Clone(values), func(value uint64) bool { return value >= size })
	}
	return ranges
}

func initialValues(system *flat.System, slot int) set {
	if value, pinned := system.Pinned[slot]; pinned {
		return set{value}
	}
	return upTo(system.Slots[slot].Var.Size())
}

// Change is a slot's value before and after a firing.
type Change struct{ From, To uint64 }

// Changes returns what a move may do to each slot that it updates, in states that the facts allow. A slot
// with too many values to list gets nil. It reports false if the move cannot fire.
func (f *Facts) Changes(system *flat.System) func(move int) ([][]Change, bool) {
	a := &abstraction{system: system}
	rangeOf := func(slot int) set {
		if f.Ranges[slot] != nil {
			return f.Ranges[slot]
		}
		return upTo(system.Slots[slot].Var.Size())
	}
	return func(index int) ([][]Change, bool) {
		move := &system.Moves[index]
		if !a.assume(move, rangeOf) {
			return nil, false
		}
		changes := make([][]Change, len(move.Updates))
		for i, update := range move.Updates {
			for _, from := range admitted(rangeOf(update.Slot), move.Needs.On(update.Slot)) {
				fires := a.assume(move, func(slot int) set {
					if slot == update.Slot {
						return set{from}
					}
					return rangeOf(slot)
				})
				if !fires {
					continue
				}
				for _, to := range a.written(update.Slot, update.Value) {
					changes[i] = append(changes[i], Change{from, to})
				}
			}
			if rangeOf(update.Slot) == nil || system.Slots[update.Slot].Var.Size() > largestSet {
				changes[i] = nil
			} else if changes[i] == nil {
				return nil, false
			}
		}
		return changes, true
	}
}
