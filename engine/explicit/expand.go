package explicit

import (
	"context"

	"bmc/system/model"
)

// lookupGroup is how many successors are looked up together: enough to overlap their cache misses, and few
// enough that the slots are still in the cache when they are compared.
const lookupGroup = 128

// expansion holds the edges out of a range of states. Workers fill expansions side by side while the store
// is only read, which disposes of every successor that was known before the batch.
type expansion struct {
	edges model.Edges
	tally tally

	// The successors that are yet to be looked up, and those that were and proved new.
	waiting, fresh successors
	touched        uint64

	// The graph's share: each state's number of edges, and their targets and moves.
	degrees []int
	targets []id
	moves   []int32

	_ [64]byte // keeps two workers off one cache line
}

// successors is a list of states, end to end, each with the edge that led to it.
type successors struct {
	words   []uint64
	origins []origin
}

type origin struct {
	parent id
	hash   uint32
	edge   int // in expansion.targets
}

func (l *successors) reset() { l.words, l.origins = l.words[:0], l.origins[:0] }

// fill expands the states in [from, to). The graph is nil when edges are not kept.
func (e *expansion) fill(ctx context.Context, machine model.Machine, states *store, g *graph, from, to int) error {
	e.degrees, e.targets, e.moves = e.degrees[:0], e.targets[:0], e.moves[:0]
	e.fresh.reset()
	for state := id(from); state < id(to); state++ {
		e.edges.Reset()
		if err := machine.Next(ctx, states.state(state), &e.edges); err != nil {
			return err
		}
		e.tally.note(state, &e.edges)
		e.waiting.words = append(e.waiting.words, e.edges.Words...)
		for i := range e.edges.Moves {
			hash := hashOf(e.edges.Words[i*states.words : (i+1)*states.words])
			e.waiting.origins = append(e.waiting.origins, origin{state, hash, len(e.targets) + i})
		}
		if g != nil {
			e.keepEdges(g.labelled)
		}
		if len(e.waiting.origins) >= lookupGroup || state == id(to-1) {
			e.lookUp(states, g != nil)
		}
	}
	return nil
}

// keepEdges notes one state's edges, with targets yet to be filled in. Moves and gaps matter only to fairness.
func (e *expansion) keepEdges(labelled bool) {
	degree := len(e.edges.Moves)
	if labelled {
		degree += len(e.edges.Gaps)
		for _, moves := range [...][]int{e.edges.Moves, e.edges.Gaps} {
			for _, move := range moves {
				e.moves = append(e.moves, int32(move))
			}
		}
	}
	e.degrees = append(e.degrees, degree)
	for range degree {
		e.targets = append(e.targets, none)
	}
}

func (e *expansion) lookUp(states *store, keepTargets bool) {
	e.touch(states, e.waiting.origins)
	for i, from := range e.waiting.origins {
		state := e.waiting.words[i*states.words : (i+1)*states.words]
		if found, _ := states.probe(state, from.hash); found == none {
			e.fresh.words = append(e.fresh.words, state...)
			e.fresh.origins = append(e.fresh.origins, from)
		} else if keepTargets {
			e.targets[from.edge] = found
		}
	}
	e.waiting.reset()
}

// touch brings slots into the cache. Go has no prefetch, so it loads them and keeps a sum that nobody reads.
func (e *expansion) touch(states *store, origins []origin) {
	var sum uint64
	for _, from := range origins {
		sum += states.firstSlot(from.hash)
	}
	e.touched = sum
}

// commit stores the new states and the edges. Expansions are committed one at a time, in order.
func (e *expansion) commit(states *store, g *graph) error {
	for i, from := range e.fresh.origins {
		if i%lookupGroup == 0 {
			e.touch(states, e.fresh.origins[i:min(i+lookupGroup, len(e.fresh.origins))])
		}
		added, err := states.add(e.fresh.words[i*states.words:(i+1)*states.words], from.hash, from.parent)
		if err != nil {
			return err
		}
		if g != nil {
			e.targets[from.edge] = added
		}
	}
	if g == nil {
		return nil
	}
	return g.add(states.budget, e.degrees, e.targets, e.moves)
}
