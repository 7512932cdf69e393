package invariant

import (
	"slices"

	"bmc/system/flat"
	"bmc/system/term"
)

// FewestMoves returns a length that every run to a goal has at least.
//
// A literal that the goal demands and that is false at the start must be made true by one of the moves that
// can do so, and whatever all of those demand must have been true before (Hoffmann, Porteous and Sebastia's
// landmarks). Sets of such moves that share none each take a firing of their own.
func FewestMoves(system *flat.System, goal *term.Term) int {
	landmarks, _ := system.Demands(goal)
	a := &abstraction{system: system}
	seen, counted, fewest := map[flat.Literal]bool{}, make([]bool, len(system.Moves)), 0
	for ; len(landmarks) > 0; landmarks = landmarks[1:] {
		l := landmarks[0]
		if start, pinned := system.Pinned[l.Slot]; seen[l] || !pinned || l.Admits(start) {
			continue
		}
		seen[l] = true
		achievers := slices.DeleteFunc(slices.Clone(system.Writers[l.Slot]), func(move int) bool { return !a.achieves(&system.Moves[move], l) })
		if len(achievers) == 0 {
			continue
		}
		shared := slices.Clone(system.Moves[achievers[0]].Needs)
		for _, move := range achievers {
			shared = slices.DeleteFunc(shared, func(need flat.Literal) bool { return !(flat.Cube{need}).Covers(system.Moves[move].Needs) })
		}
		landmarks = append(landmarks, shared...)
		if !slices.ContainsFunc(achievers, func(move int) bool { return counted[move] }) {
			fewest++
			for _, move := range achievers {
				counted[move] = true
			}
		}
	}
	return fewest
}

// achieves reports whether a move may turn a literal from false to true.
func (a *abstraction) achieves(move *flat.Move, l flat.Literal) bool {
	if from, pinned := move.Needs.Pin(l.Slot); pinned && l.Admits(from) || !a.assume(move, func(int) set { return nil }) {
		return false
	}
	values := a.may(move.Written(l.Slot))
	return values == nil || slices.ContainsFunc(values, l.Admits)
}
