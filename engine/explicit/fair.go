package explicit

import (
	"context"
	"math/bits"
	"slices"
)

// moveSet is a set of a question's fair moves, by their places in Question.Fair.
type moveSet []uint64

// add ignores the place -1 of a move that is not fair.
func (m moveSet) add(place int) {
	if place >= 0 {
		m[place/64] |= 1 << (place % 64)
	}
}

func (m moveSet) has(place int) bool { return place >= 0 && m[place/64]&(1<<(place%64)) != 0 }

func (m moveSet) remove(other moveSet) {
	for i := range m {
		m[i] &^= other[i]
	}
}

func (m moveSet) include(other moveSet) {
	for i := range m {
		m[i] |= other[i]
	}
}

// common counts the places in both sets.
func (m moveSet) common(other moveSet) int {
	size := 0
	for i, word := range m {
		size += bits.OnesCount64(word & other[i])
	}
	return size
}

func (m moveSet) size() int { return m.common(m) }

// loops is where the fair loops that avoid a goal lie, among the states expanded so far.
//
// They are found by the refinement of Emerson and Lei. Every loop lies within one strongly connected
// component. If a fair move is on offer in a component but none of its edges stays inside, no fair loop
// passes a state that offers it, so those states go and the rest is split again. In a component that loses
// nothing, a tour of all the edges is a fair loop.
//
// A weakly fair move counts as on offer everywhere, and as taken on arriving in a state that withholds it.
type loops struct {
	graph  *graph
	budget *budget
	places []int // for each move up to the last fair one, its place among the fair ones or -1
	words  int   // in a moveSet
	// weak has the weakly fair moves, and spare is room for withheld.
	weak, spare moveSet
	// home numbers the components that have a fair loop from 1, and is 0 for the other states.
	home  []uint32
	homes uint32
}

func findLoops(ctx context.Context, g *graph, b *budget, q *inquiry) (*loops, error) {
	home, err := allocate[uint32](b, g.expanded())
	if err != nil {
		return nil, err
	}
	l := &loops{graph: g, budget: b, home: home, words: (len(q.Fair) + 63) / 64}
	l.weak, l.spare = make(moveSet, l.words), make(moveSet, l.words)
	for place, fair := range q.Fair {
		if fair.Weak {
			l.weak.add(place)
		}
		for _, move := range fair.Edges {
			for len(l.places) <= move {
				l.places = append(l.places, -1)
			}
			l.places[move] = place
		}
	}
	scratch := b.scratch()
	components, err := newSplitter(g, scratch)
	if err != nil {
		return nil, err
	}
	candidates, err := allocate[id](scratch, g.expanded())
	if err != nil {
		return nil, err
	}
	candidates = candidates[:0]
	for state := range g.expanded() {
		if !*q.goal.at(state) {
			candidates = append(candidates, id(state))
		}
	}
	for len(candidates) > 0 {
		if candidates, err = l.refine(ctx, components, candidates); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// refine splits the candidates into components, and returns those that need splitting again.
func (l *loops) refine(ctx context.Context, components *splitter, candidates []id) ([]id, error) {
	const again = none // as a home, until the end of this round
	owed, taken := make(moveSet, l.words), make(moveSet, l.words)
	visit := func(members []id) {
		if !l.survey(components, members, owed, taken) {
			return
		}
		isFair := owed.size() == 0
		if isFair {
			l.homes++
		}
		for _, state := range members {
			if isFair {
				l.home[state] = l.homes
			} else if owed.common(l.weak) == 0 && !l.offersAny(state, owed) {
				l.home[state] = again
			}
		}
	}
	for _, state := range candidates {
		components.admit(state)
		l.home[state] = 0
	}
	for _, state := range candidates {
		if err := components.split(ctx, state, visit); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(candidates, func(state id) bool { return l.home[state] != again }), nil
}

// survey finds the fair moves that a component takes and those that it only offers, and reports whether it
// has a loop at all.
func (l *loops) survey(components *splitter, members []id, owed, taken moveSet) (hasLoop bool) {
	copy(owed, l.weak)
	clear(taken)
	for _, state := range members {
		taken.include(l.withheld(state))
		for edge, end := l.graph.edges(state); edge < end; edge++ {
			place := l.place(edge)
			owed.add(place)
			if components.isOpen(l.graph.target(edge)) {
				hasLoop = true
				taken.add(place)
			}
		}
	}
	owed.remove(taken)
	return hasLoop
}

// place is the place of an edge's move among the fair ones, or -1.
func (l *loops) place(edge int) int {
	if len(l.places) > 0 {
		if move := int(*l.graph.moves.at(edge)); move >= 0 && move < len(l.places) {
			return l.places[move]
		}
	}
	return -1
}

// withheld returns the weakly fair moves that a state does not offer. They are valid until the next call.
func (l *loops) withheld(state id) moveSet {
	copy(l.spare, l.weak)
	for edge, end := l.graph.edges(state); l.words > 0 && edge < end; edge++ {
		if place := l.place(edge); place >= 0 {
			l.spare[place/64] &^= 1 << (place % 64)
		}
	}
	return l.spare
}

func (l *loops) offersAny(state id, moves moveSet) bool {
	for edge, end := l.graph.edges(state); edge < end; edge++ {
		if moves.has(l.place(edge)) {
			return true
		}
	}
	return false
}

// follow updates a walk's debts for one more edge.
func (l *loops) follow(edge int, owed, taken moveSet) {
	if l.words == 0 {
		return
	}
	taken.add(l.place(edge))
	taken.include(l.withheld(l.graph.target(edge)))
	owed.include(l.weak)
	for offer, end := l.graph.edges(l.graph.target(edge)); offer < end; offer++ {
		owed.add(l.place(offer))
	}
	owed.remove(taken)
}

// staysWith reports whether an edge's target is in the component of a loop's entry, and no earlier than the
// entry. Any loop can be entered at its earliest state, and no other is nearer to the start.
func (l *loops) staysWith(edge int, entry id) bool {
	target := l.graph.target(edge)
	return target >= entry && target < id(len(l.home)) && l.home[target] == l.home[entry]
}
