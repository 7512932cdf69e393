package model

import "context"

// State is a state of a Machine, packed into Machine.Words words. Equal states have equal words.
type State []uint64

// Machine is a model's concrete face. Its methods return early with the context's error once that is done.
type Machine interface {
	// Words is the length of every State, at least 1.
	Words() int
	// Initial calls yield for each initial state until it returns false.
	Initial(ctx context.Context, yield func(State) bool) error
	// Next appends the edges out of a state.
	Next(ctx context.Context, from State, edges *Edges) error
	// Describe lists a state's variables: the same ones in the same order for every state.
	Describe(s State) []Binding
	// Step describes an edge.
	Step(from State, edge Edge) Step
}

// Symmetry is a group of renamings of a Machine's states. Each maps edges to edges, though not always initial states
// to initial states.
type Symmetry interface {
	// Order is the number of renamings.
	Order() float64
	// Reduce replaces each of some states, which lie end to end, by a renaming of it: its representative. Equal states
	// get the same one, and so do most that are renamings of each other.
	Reduce(states []uint64)
	// Unfold renames the states of a run, in which each follows from the representative of the one before, so that each
	// follows from the one before.
	Unfold(run []State)
}

// Edge is a step of a Machine. Move is any number from which the Machine can tell what happened.
type Edge struct {
	Move int
	To   State
}

// Edges collects the edges out of one state, and is reused from state to state.
type Edges struct {
	// Moves has the Edge.Move of each edge with a next state, and Words those states end to end.
	Moves []int
	Words []uint64
	// Gaps has the moves that are on offer but have no next state.
	Gaps []int
}

// Reset empties the collection and keeps its memory.
func (e *Edges) Reset() { e.Moves, e.Words, e.Gaps = e.Moves[:0], e.Words[:0], e.Gaps[:0] }

// At returns the i-th edge, whose state is valid until the next Reset.
func (e *Edges) At(i int) Edge {
	words := len(e.Words) / len(e.Moves)
	return Edge{e.Moves[i], e.Words[i*words : (i+1)*words]}
}

// NoLoop is the Loop of a path or trace that has none.
const NoLoop = -1

// Path is a run of a Machine.
type Path struct {
	Start State
	Edges []Edge
	// Loop is the index of the first edge of the loop that ends the path, or NoLoop.
	Loop int
}

// StateAt is the state after a number of edges.
func (p *Path) StateAt(edges int) State {
	if edges == 0 {
		return p.Start
	}
	return p.Edges[edges-1].To
}
