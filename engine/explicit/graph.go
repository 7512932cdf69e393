package explicit

// graph holds the edges out of the states expanded so far, numbered in the order of Machine.Next.
type graph struct {
	ends    column[int] // for each state, the number after that of its last edge
	targets column[id]
	// A labelled graph has each edge's move too, and after a state's other edges its gaps, which lead to none.
	labelled bool
	moves    column[int32]
}

func (g *graph) add(b *budget, degrees []int, targets []id, moves []int32) error {
	end := g.targets.length
	for _, degree := range degrees {
		end += degree
		if err := g.ends.push(b, end); err != nil {
			return err
		}
	}
	if err := g.targets.append(b, targets); err != nil {
		return err
	}
	return g.moves.append(b, moves)
}

func (g *graph) free(b *budget) {
	g.ends.free(b)
	g.targets.free(b)
	g.moves.free(b)
}

// expanded is the number of states whose edges are known. They are the first ones.
func (g *graph) expanded() int { return g.ends.length }

// edges returns the range of an expanded state's edges.
func (g *graph) edges(state id) (first, end int) {
	if state > 0 {
		first = *g.ends.at(int(state) - 1)
	}
	return first, *g.ends.at(int(state))
}

func (g *graph) target(edge int) id { return *g.targets.at(edge) }

// stops reports whether no edge of an expanded state has a next state.
func (g *graph) stops(state id) bool {
	first, end := g.edges(state)
	return first == end || g.target(first) == none
}
