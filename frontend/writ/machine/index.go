package machine

import (
	"slices"

	"bmc/frontend/writ/world"
	"bmc/system/model"
)

// A slot is worth an index if so many moves demand a value of it, and it has so many values.
const (
	leastIndexed = 4 * blockSize
	leastValues  = 8
)

// visit names some moves of a block, with a bit for each.
type visit struct {
	block int
	moves uint64
}

// index has, for each value of one slot, the moves whose guards demand it.
type index struct {
	field  field
	visits [][]visit
}

// agenda tells which moves are worth trying in a state.
type agenda struct {
	always  []visit
	indexes []index
}

// demand is a value that a slot must have.
type demand struct{ slot, value int }

func demands(move *world.Move) (all []demand) {
	for _, part := range move.Offered.Conjuncts() {
		if part.Op != world.Is {
			continue
		}
		member, arrows := part.Left.Wired(nil)
		value, unwired := part.Right.Wired(nil)
		if len(arrows) == 1 && len(unwired) == 0 {
			all = append(all, demand{arrows[0].Slots[member], value})
		}
	}
	return all
}

// newAgenda files each move under the demand of its guard whose slot tells most moves apart.
func newAgenda(w *world.World, l *layout) (a agenda) {
	demanded, seen := make([][]demand, len(w.Moves)), map[demand]bool{}
	moves, keys := make([]int, len(w.Slots)), make([]int, len(w.Slots))
	for i, move := range w.Moves {
		demanded[i] = demands(move)
		for _, d := range demanded[i] {
			if moves[d.slot]++; !seen[d] {
				seen[d] = true
				keys[d.slot]++
			}
		}
	}
	values := func(slot int) int { return w.Slots[slot].Arrow.Target.Vacant() + 1 }
	indexed := map[int]int{}
	for i, all := range demanded {
		list := &a.always
		if all = slices.DeleteFunc(all, func(d demand) bool { return moves[d.slot] < leastIndexed || values(d.slot) < leastValues }); len(all) > 0 {
			d := slices.MaxFunc(all, func(a, b demand) int { return keys[a.slot] - keys[b.slot] })
			if _, known := indexed[d.slot]; !known {
				indexed[d.slot] = len(a.indexes)
				a.indexes = append(a.indexes, index{l.fields[d.slot], make([][]visit, values(d.slot))})
			}
			list = &a.indexes[indexed[d.slot]].visits[d.value]
		}
		*list = join(*list, visit{i / blockSize, 1 << (i % blockSize)})
	}
	return a
}

// join appends a visit, which is to no earlier block than the last.
func join(visits []visit, v visit) []visit {
	if last := len(visits) - 1; last >= 0 && visits[last].block == v.block {
		visits[last].moves |= v.moves
		return visits
	}
	return append(visits, v)
}

// in lists the visits for a state in the order of the moves. It may use the room that it is given.
func (a *agenda) in(s model.State, room []visit) []visit {
	if len(a.indexes) == 0 {
		return a.always
	}
	room = append(room, a.always...)
	for _, x := range a.indexes {
		room = append(room, x.visits[x.field.read(s)]...)
	}
	slices.SortFunc(room, func(a, b visit) int { return a.block - b.block })
	visits := room[:0]
	for _, v := range room {
		visits = join(visits, v)
	}
	return visits
}
