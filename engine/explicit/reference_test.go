package explicit

import (
	"context"
	"slices"

	"bmc/system/model"
)

const gap = -1

type arrow struct{ move, to int }

// table is a machine written out edge by edge, with naive answers to compare the search's with.
type table struct {
	model.Machine
	words   int
	initial []int
	arrows  [][]arrow
}

func (t *table) Words() int { return t.words }

func (t *table) pack(state int) model.State {
	return append(make(model.State, t.words-1), uint64(state))
}

func unpack(state model.State) int { return int(state[len(state)-1]) }

func (t *table) Initial(_ context.Context, yield func(model.State) bool) error {
	for _, state := range t.initial {
		if !yield(t.pack(state)) {
			break
		}
	}
	return nil
}

func (t *table) Next(_ context.Context, from model.State, edges *model.Edges) error {
	for _, a := range t.arrows[unpack(from)] {
		if a.to == gap {
			edges.Gaps = append(edges.Gaps, a.move)
		} else {
			edges.Moves, edges.Words = append(edges.Moves, a.move), append(edges.Words, t.pack(a.to)...)
		}
	}
	return nil
}

func (t *table) distances(from ...int) map[int]int {
	distances := map[int]int{}
	for _, state := range from {
		distances[state] = 0
	}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		for _, a := range t.arrows[queue[0]] {
			if _, seen := distances[a.to]; !seen && a.to != gap {
				distances[a.to] = distances[queue[0]] + 1
				queue = append(queue, a.to)
			}
		}
	}
	return distances
}

// endsWitness reports whether the route to a state is a witness without a loop.
func (t *table) endsWitness(modality model.Modality, goal []bool, state int) bool {
	switch modality {
	case model.Live:
		for reached := range t.distances(state) {
			if goal[reached] {
				return false
			}
		}
		return true
	case model.Inevitable:
		return !goal[state] && !slices.ContainsFunc(t.arrows[state], func(a arrow) bool { return a.to != gap })
	default:
		return goal[state]
	}
}

// fewestMoves is the length of the shortest witness, or -1.
func (t *table) fewestMoves(q *model.Question, goal []bool) int {
	var lengths []int
	for state, depth := range t.distances(t.initial...) {
		if t.endsWitness(q.Modality, goal, state) {
			lengths = append(lengths, depth)
		}
		if q.Modality == model.Inevitable {
			if loop := t.shortestLoop(q.Fair, goal, state); loop > 0 {
				lengths = append(lengths, depth+loop)
			}
		}
	}
	if len(lengths) == 0 {
		return -1
	}
	return slices.Min(lengths)
}

// walk is where a walk has got to, and the moves that it was offered, was once not offered and took, as bits.
type walk struct{ at, offered, withheld, taken int }

func (t *table) follow(w walk, taken arrow) walk {
	here := 0
	for _, a := range t.arrows[w.at] {
		here |= 1 << a.move
	}
	return walk{taken.to, w.offered | here, w.withheld | ^here, w.taken | 1<<taken.move}
}

func (w walk) isFair(fair []model.Fairness) bool {
	return !slices.ContainsFunc(fair, func(f model.Fairness) bool {
		move := 1 << f.Edges[0]
		return w.offered&^w.taken&move != 0 && (!f.Weak || w.withheld&move == 0)
	})
}

func (t *table) shortestLoop(fair []model.Fairness, goal []bool, start int) int {
	lengths := map[walk]int{{at: start}: 0}
	for queue := []walk{{at: start}}; len(queue) > 0; queue = queue[1:] {
		for _, a := range t.arrows[queue[0].at] {
			if a.to == gap || goal[a.to] {
				continue
			}
			next := t.follow(queue[0], a)
			if next.at == start && next.isFair(fair) {
				return lengths[queue[0]] + 1
			}
			if _, seen := lengths[next]; !seen {
				lengths[next] = lengths[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return 0
}
