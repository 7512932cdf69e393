package explicit

import (
	"context"
	"errors"
	"slices"
)

// lasso is the shortest route to a state and then a fair loop of edges back to it.
type lasso struct {
	entry id
	loop  []int
}

// tour builds some fair loop through the earliest state that lies on one. It heads for the nearest move that
// it owes, or else for home, until it is home and owes nothing. The component has every move that it can owe.
func (l *loops) tour(ctx context.Context) (*lasso, error) {
	entry := id(slices.IndexFunc(l.home, func(home uint32) bool { return home != 0 }))
	owed, taken := make(moveSet, l.words), make(moveSet, l.words)
	var loop []int
	for at := entry; len(loop) == 0 || at != entry || owed.size() > 0; {
		inDebt := owed.size() > 0
		leg, err := l.walk(ctx, at, entry, func(edge int) bool {
			if inDebt {
				return owed.has(l.place(edge)) || owed.common(l.withheld(l.graph.target(edge))) > 0
			}
			return l.graph.target(edge) == entry
		})
		if err != nil {
			return nil, err
		}
		for _, edge := range leg {
			l.follow(edge, owed, taken)
			at = l.graph.target(edge)
		}
		loop = append(loop, leg...)
	}
	return &lasso{entry, loop}, nil
}

// walk finds a shortest way, within the entry's component, that ends with a wanted edge.
func (l *loops) walk(ctx context.Context, from, entry id, wanted func(edge int) bool) ([]int, error) {
	walks, err := newWalks(l.budget.scratch(), []uint64{uint64(from)})
	for at := id(0); err == nil && int(at) < walks.count(); at++ {
		for edge, end := l.graph.edges(id(walks.state(at)[0])); err == nil && edge < end; edge++ {
			if !l.staysWith(edge, entry) {
				continue
			}
			if wanted(edge) {
				return append(walks.edgesTo(at), edge), nil
			}
			err = walks.extend(ctx, at, edge, []uint64{uint64(l.graph.target(edge))})
		}
	}
	if err == nil {
		err = errors.New("explicit search lost its way in a strongly connected component")
	}
	return nil, err
}

// entries marks the states that may be the earliest of a fair loop: an edge comes back to them from a state
// of their component that is no earlier.
func (l *loops) entries() ([]bool, error) {
	isEntry, err := allocate[bool](l.budget, len(l.home))
	if err != nil {
		return nil, err
	}
	for state, home := range l.home {
		for edge, end := l.graph.edges(id(state)); home != 0 && edge < end; edge++ {
			if target := l.graph.target(edge); target <= id(state) && l.home[target] == home {
				isEntry[target] = true
			}
		}
	}
	return isEntry, nil
}

// errEffort means that a search for a short loop has looked at as many edges as it was allowed.
var errEffort = errors.New("too many loops to try")

// shortLoop finds a fair loop of at most limit moves whose earliest state is entry, or proves that there is
// none. It is a breadth-first search of states paired with the fair moves owed and taken, which may be
// exponential in their number: a shortest fair loop is as hard as a Hamiltonian cycle.
func (l *loops) shortLoop(ctx context.Context, entry id, limit int, effort *int64) ([]int, error) {
	key := make([]uint64, 1+2*l.words)
	owed, taken := moveSet(key[1:1+l.words]), moveSet(key[1+l.words:])
	key[0] = uint64(entry)
	walks, err := newWalks(l.budget.scratch(), key)
	if err != nil {
		return nil, err
	}
	for at, left := id(0), limit-1; left >= 0 && int(at) < walks.count(); left-- {
		for layerEnd := id(walks.count()); at < layerEnd; at++ {
			for edge, end := l.graph.edges(id(walks.state(at)[0])); edge < end; edge++ {
				if *effort--; *effort < 0 {
					return nil, errEffort
				}
				if !l.staysWith(edge, entry) {
					continue
				}
				copy(key, walks.state(at))
				key[0] = uint64(l.graph.target(edge))
				l.follow(edge, owed, taken)
				if key[0] == uint64(entry) && owed.size() == 0 {
					return append(walks.edgesTo(at), edge), nil
				}
				if left == 0 || owed.size()-owed.common(l.weak) > left {
					continue
				}
				if err := walks.extend(ctx, at, edge, key); err != nil {
					return nil, err
				}
			}
		}
	}
	return nil, ctx.Err()
}

// walks is the tree of a breadth-first search within the graph: a store of keys, and the edge into each.
type walks struct {
	*store
	via column[int]
}

func newWalks(b *budget, root []uint64) (*walks, error) {
	keys, err := newStore(b, len(root))
	if err != nil {
		return nil, err
	}
	w := &walks{store: keys}
	if _, err := keys.add(root, hashOf(root), none); err != nil {
		return nil, err
	}
	return w, w.via.extend(b, 1)
}

func (w *walks) extend(ctx context.Context, from id, edge int, key []uint64) error {
	added, err := w.add(key, hashOf(key), from)
	if err != nil || int(added) < w.via.length {
		return err
	}
	if added%pollEvery == 0 && ctx.Err() != nil {
		return ctx.Err()
	}
	return w.via.push(w.budget, edge)
}

func (w *walks) edgesTo(to id) []int {
	var edges []int
	for _, key := range w.route(to)[1:] {
		edges = append(edges, *w.via.at(int(key)))
	}
	return edges
}
