package walks

import (
	"slices"

	"bmc/analysis/sample"
)

// A policy sets the scores by which a blind walk chooses among the moves on offer. It returns how many to draw at
// each step, and a function that hears of each move taken, or nil.
type policy func(*hunt) (draws int, taken func(move int))

var policies = []policy{
	func(*hunt) (int, func(int)) { return 1, nil }, // uniform
	(*hunt).leastFired,
	(*hunt).priorities,
	(*hunt).changingPriorities,
}

// leastFired favours the moves that all walks so far have taken least.
func (h *hunt) leastFired() (int, func(int)) {
	for move, fired := range h.fired {
		h.scores[move] = -fired
	}
	return 2 << h.Random.IntN(4), func(move int) { h.scores[move]-- }
}

// priorities favours the same moves, or kinds of move, throughout.
func (h *hunt) priorities() (int, func(int)) {
	byKind := h.Random.IntN(2) == 0
	for move, kind := range h.Kinds {
		if h.scores[move] = h.scores[kind]; kind == move || !byKind {
			h.scores[move] = h.Random.Int()
		}
	}
	return 2 << h.Random.IntN(4), nil
}

// changingPriorities draws a move's priority anew when it is taken, so that some parts run far ahead while others wait.
func (h *hunt) changingPriorities() (int, func(int)) {
	draws, _ := h.priorities()
	return 2 * draws, func(move int) { h.scores[move] = h.Random.Int() }
}

// wander walks on by one policy, and takes a banned move only where there is no other.
func (h *hunt) wander(moves int) {
	draws, taken := policies[h.Random.IntN(len(policies))](h)
	h.Ban([]float64{0, 0, 0.05, 0.2, 0.4}[h.Random.IntN(5)], func(int) sample.Tier { return sample.Preferred })
	for ; moves > 0 && h.look(); moves-- {
		move := h.Step(sample.Banned, draws, h.scores)
		if move < 0 {
			return
		}
		if taken != nil {
			taken(move)
		}
	}
	h.look()
}

// approach pursues a target from the start, the frontier, or the run that has come nearest to it. Blind moves
// before and after let it come at the goal from another side.
func (h *hunt) approach(t *target) {
	if t.best < 0 && t.turns > 2 {
		switch from := h.Random.IntN(3); {
		case from == 0 && t.nearest.run != nil:
			h.resume(t.nearest)
		case from == 1:
			h.setOut()
		}
		if h.Random.IntN(3) == 0 {
			h.wander(2 << h.Random.IntN(8))
		}
	}
	distance := h.pursue(t, 4<<h.Random.IntN(min(1+t.turns/4, 6)))
	if t.walk == h.walks {
		return
	}
	// The record fades, since a run may have come near in a way that leads no further.
	if t.turns%8 == 0 {
		t.distance++
	}
	if distance >= 0 && (t.nearest.run == nil || distance <= t.distance) && h.Len() < longestWay {
		t.nearest, t.distance = way{h.Run(), h.Len()}, distance
	}
	h.wander(4 << h.Random.IntN(6))
}

// pursue walks toward one goal by relaxed plans. It backs out of a state that has no plan, and shakes itself out of
// one where plans stop getting shorter. It ends in the state with the shortest plan, and returns that length or -1.
func (h *hunt) pursue(t *target, patience int) int {
	salt, best, bestAt := h.Random.Uint64(), -1, h.Len()
	var forks []int
	for stale := 0; stale < patience && h.look() && t.walk != h.walks; {
		plan, possible := h.Plan(t.index, salt)
		switch {
		case !possible && len(forks) == 0:
			return best
		case !possible:
			back := len(forks) - 1
			for back > 0 && h.Random.IntN(3) == 0 {
				back /= 2
			}
			h.Rewind(forks[back])
			forks, salt, bestAt = forks[:back], h.Random.Uint64(), min(bestAt, h.Len())
			stale++
			continue
		case best < 0 || len(plan) < best:
			best, bestAt, stale = len(plan), h.Len(), 0
		default:
			stale++
		}
		forks = append(forks, h.Len())
		if followed := h.follow(plan); !followed || stale > 0 && h.Random.IntN(8) == 0 {
			salt = h.Random.Uint64()
			for moves := 1 + h.Random.IntN(1+stale); moves > 0 && h.look(); moves-- {
				h.Step(sample.Banned, 1, nil)
			}
		}
	}
	h.look()
	h.Rewind(bestAt)
	return best
}

// follow takes the moves of a plan that spoil nothing for the rest (Vidal's lookahead), or else one that does.
func (h *hunt) follow(plan []sample.Aim) bool {
	start := h.Len()
	for before := -1; before < h.Len(); {
		before = h.Len()
		plan = slices.DeleteFunc(plan, func(aim sample.Aim) bool {
			return h.Offers(aim.Move) && !h.Spoils(aim) && h.look() && h.Follow(aim)
		})
	}
	if h.Len() > start {
		return true
	}
	h.Random.Shuffle(len(plan), func(i, j int) { plan[i], plan[j] = plan[j], plan[i] })
	return slices.ContainsFunc(plan, h.Follow)
}
