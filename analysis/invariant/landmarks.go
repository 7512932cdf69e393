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
	a, writers := &abstraction{system: system}, writerIndex{}
	seen, counted, fewest := map[flat.Literal]bool{}, make([]bool, len(system.Moves)), 0
	for ; len(landmarks) > 0; landmarks = landmarks[1:] {
		l := landmarks[0]
		if start, pinned := system.Pinned[l.Slot]; seen[l] || !pinned || l.Admits(start) {
			continue
		}
		seen[l] = true
		achievers := slices.DeleteFunc(writers.mayGive(system, l), func(move int) bool { return !a.achieves(&system.Moves[move], l) })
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

// writerIndex sorts the moves that write a slot by the constant that they give it, if it is one.
type writerIndex map[int]*writers

type writers struct {
	constant map[uint64][]int
	others   []int
}

// mayGive returns a new list with at least the moves that can make a literal true.
func (index writerIndex) mayGive(system *flat.System, l flat.Literal) []int {
	value, pinned := flat.Cube{l}.Pin(l.Slot)
	if !pinned {
		return slices.Clone(system.Writers[l.Slot])
	}
	w := index[l.Slot]
	if w == nil {
		w = &writers{constant: map[uint64][]int{}}
		for _, move := range system.Writers[l.Slot] {
			if written := system.Moves[move].Written(l.Slot); written.Op == term.OpConst {
				w.constant[written.Value] = append(w.constant[written.Value], move)
			} else {
				w.others = append(w.others, move)
			}
		}
		index[l.Slot] = w
	}
	return slices.Concat(w.constant[value], w.others)
}

// achieves reports whether a move may turn a literal from false to true.
func (a *abstraction) achieves(move *flat.Move, l flat.Literal) bool {
	if from, pinned := move.Needs.Pin(l.Slot); pinned && l.Admits(from) || !a.assume(move, func(int) set { return nil }) {
		return false
	}
	values := a.may(move.Written(l.Slot))
	return values == nil || slices.ContainsFunc(values, l.Admits)
}
