// Package orbits is the symmetry of a Spec module's states under permutations of its names, which package tree finds.
//
// A state's representative comes from sorting the names by how the state uses them. Whatever order that gives, the
// result is a renaming of the state. So a poor order costs states, and never a wrong answer.
package orbits

import (
	"math"
	"slices"
	"sync"

	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
)

// Group is a model.Symmetry. It numbers all names from 0, block after block.
type Group struct {
	program *tree.Program
	machine *interp.Machine
	// numbers has the value that each name stands for.
	numbers []int64
	blocks  []block
	// layouts has one for each global.
	layouts []*layout
	workers sync.Pool
}

// block is the names from first up to end.
type block struct {
	first, end int
	heap       *tree.Var
}

// layout says where the names are in the values of a type. It is nil for a type that has none.
type layout struct {
	kind types.Kind
	// names has, for a scalar, the name of each value from low on, or -1.
	names []int
	low   int64
	// parts has those of a record's or a union's parts, of a function's keys and results, or of the elements.
	parts []*layout
}

// New returns the symmetry of some sorts, as tree.Program.Names gives them, or nil if there are none.
func New(p *tree.Program, machine *interp.Machine, sorts [][]*tree.Sort) model.Symmetry {
	g := &Group{program: p, machine: machine}
	scalars := map[*tree.Sort]*layout{nil: nil}
	for i, v := range p.Globals {
		rest := sorts[i]
		g.layouts = append(g.layouts, layOut(v.Type, func() *layout {
			sort := rest[0]
			if _, known := scalars[sort]; !known {
				scalars[sort] = g.add(sort)
			}
			rest = rest[1:]
			return scalars[sort]
		}))
	}
	if g.blocks == nil {
		return nil
	}
	g.workers.New = func() any { return newWorker(g) }
	return g
}

func layOut(t *types.Type, nextScalar func() *layout) *layout {
	if t.Kind < types.Seq {
		return nextScalar()
	}
	l, named := &layout{kind: t.Kind}, false
	for _, part := range append([]*types.Type{t.Key, t.Elem}, t.Parts...) {
		if part != nil {
			l.parts = append(l.parts, layOut(part, nextScalar))
			named = named || l.parts[len(l.parts)-1] != nil
		}
	}
	if !named {
		return nil
	}
	return l
}

// add numbers the names of a sort. It leaves out those that lie too far from its first for one table.
func (g *Group) add(sort *tree.Sort) *layout {
	l := &layout{low: sort.Blocks[0][0]}
	for _, numbers := range sort.Blocks {
		if numbers[len(numbers)-1]-l.low > 16*tree.MaxNames {
			continue
		}
		g.blocks = append(g.blocks, block{len(g.numbers), len(g.numbers) + len(numbers), sort.Heap})
		for _, n := range numbers {
			for int64(len(l.names)) <= n-l.low {
				l.names = append(l.names, -1)
			}
			l.names[n-l.low], g.numbers = len(g.numbers), append(g.numbers, n)
		}
	}
	return l
}

// name is that of a scalar, or -1.
func (l *layout) name(v *value.Value) int {
	if i := v.Number - l.low; uint64(i) < uint64(len(l.names)) {
		return l.names[i]
	}
	return -1
}

// item is the layout of the item at an index of a value.
func (l *layout) item(v *value.Value, index int) *layout {
	if l.kind == types.Union {
		return l.parts[v.Number]
	}
	return l.parts[index%len(l.parts)]
}

// Order is the number of permutations.
func (g *Group) Order() float64 {
	order := 1.0
	for _, b := range g.blocks {
		order *= math.Gamma(float64(b.end - b.first + 1))
	}
	return order
}

// Reduce replaces each of some states, which lie end to end, by its representative.
func (g *Group) Reduce(states []uint64) {
	w := g.workers.Get().(*worker)
	defer g.workers.Put(w)
	for state := range slices.Chunk(states, g.machine.Words()) {
		w.load(state)
		w.rename(state, w.sorting())
	}
}

// Unfold renames each state of a run, which follows from the representative of the one before, so that it follows from
// that state itself.
func (g *Group) Unfold(run []model.State) {
	w := g.workers.Get().(*worker)
	defer g.workers.Put(w)
	back := identity(len(g.numbers)) // from the names of the last representative to those of the run
	for _, state := range run {
		w.load(state)
		next := make([]int, len(back))
		for name, to := range w.sorting() {
			next[to] = back[name]
		}
		w.rename(state, back)
		back = next
	}
}

func identity(names int) []int {
	same := make([]int, names)
	for name := range same {
		same[name] = name
	}
	return same
}

// worker is the working memory for one state at a time.
type worker struct {
	*Group
	globals []*value.Value
	// named lists the globals whose names count in the state loaded.
	named []int
	sorter
	renamer
}

func newWorker(g *Group) *worker {
	return &worker{Group: g, globals: make([]*value.Value, len(g.layouts)), sorter: newSorter(len(g.numbers)), renamer: newRenamer()}
}

func (w *worker) load(state model.State) {
	w.named = w.named[:0]
	for i, v := range w.program.Globals {
		if w.globals[i] = w.machine.Value(state, v); w.layouts[i] == nil {
			continue
		}
		if t := v.Thread; t == nil || slices.Contains(t.Points[w.machine.Value(state, t.Counter).Number].Kept, v) {
			w.named = append(w.named, i)
		}
	}
}

func mix(hash, word uint64) uint64 {
	hash = (hash ^ word + 1) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

// slot is where a cache of some length keeps what it knows of a global's value.
func slot(global int, v *value.Value, more uint32, length int) int {
	return int(mix(uint64(global)<<32|uint64(v.ID), uint64(more)<<40) >> 32 % uint64(length))
}
