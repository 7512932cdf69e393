package walks

import "bmc/system/flat"

// frontier remembers a way to each move that has fired, so that a walk can set out from where few have been (the idea
// of Ecoffet and others' Go-Explore). Chance alone seldom gets far where most runs soon stop.
type frontier struct {
	// fired counts each move's firings, and reached lists the moves that have a way.
	fired, reached []int
	ways           []way
}

// way is the first so many moves of a run.
type way struct {
	run   *flat.Run
	moves int
}

// longestWay limits the memory for ways, and the work of following one.
const longestWay = 1 << 13

// survey takes in the walk that has just ended.
func (h *hunt) survey() {
	var run *flat.Run
	for i := range h.Len() {
		move := h.Move(i)
		h.fired[move]++
		if old := h.ways[move]; i < longestWay && (old.run == nil || i < old.moves*3/4) {
			if old.run == nil {
				h.reached = append(h.reached, move)
			}
			if run == nil {
				run = h.Run()
			}
			h.ways[move] = way{run, i + 1}
		}
	}
	h.Work += h.Len()
}

// setOut follows the way to a move that has seldom fired, or most of it.
func (h *hunt) setOut() {
	if len(h.reached) == 0 {
		return
	}
	rare := h.reached[h.Random.IntN(len(h.reached))]
	for range len(h.reached) >> h.Random.IntN(4) {
		if move := h.reached[h.Random.IntN(len(h.reached))]; h.fired[move] < h.fired[rare] {
			rare = move
		}
	}
	h.Work += len(h.reached)
	h.fired[rare]++
	h.resume(h.ways[rare])
}

// resume starts a walk with a way, less a few or many of its last moves.
func (h *hunt) resume(w way) {
	h.Replay(w.run, w.moves-h.Random.IntN(1+w.moves>>h.Random.IntN(8)))
}
