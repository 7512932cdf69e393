package orbits

import (
	"slices"

	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
)

// sorter orders names by colour refinement. A name's colour is a hash of the facts that it is in, with the colours of
// the other names there. Where that leaves a tie, one of the names gets a colour of its own, and refinement goes on.
type sorter struct {
	colours, next []uint64
	// linked marks the names that share a fact with another. Tied ones that do not are interchangeable.
	linked []bool
	// order has the names of each block by colour, and to is its inverse.
	order, to []int
	links     facts
	known     *[1 << 12]summary
}

// facts is a list of them. A fact is a hash of an entry of a collection, and of those around it, but for their names.
type facts struct {
	hashes []uint64
	// The names of each fact go up to its end.
	ends, names []int
}

func (f *facts) reset() { f.hashes, f.ends, f.names = f.hashes[:0], f.ends[:0], f.names[:0] }

func (f *facts) add(hash uint64, names []int) {
	f.names = append(f.names, names...)
	f.hashes, f.ends = append(f.hashes, hash), append(f.ends, len(f.names))
}

// summary is the facts of a global's value.
type summary struct {
	global int
	of     *value.Value
	facts
}

func newSorter(names int) sorter {
	return sorter{
		colours: make([]uint64, names), next: make([]uint64, names), linked: make([]bool, names),
		order: make([]int, names), to: make([]int, names), known: new([1 << 12]summary),
	}
}

// sorting returns the permutation that makes the state loaded into its representative.
func (w *worker) sorting() []int {
	w.colour()
	for cells := 0; ; w.refine() {
		more, tied := w.sort()
		if tied < 0 {
			break
		}
		if more <= cells {
			w.colours[tied] = mix(w.colours[tied], uint64(cells))
		}
		if cells = max(more, cells+1); cells > len(w.order) { // only if hashes collide
			break
		}
	}
	for place, name := range w.order {
		w.to[name] = place
	}
	return w.to
}

// colour gives each name its first colour, and lists the facts that link names.
func (w *worker) colour() {
	w.links.reset()
	for name := range w.order {
		w.order[name], w.colours[name], w.linked[name] = name, 0, false
	}
	for _, global := range w.named {
		v := w.globals[global]
		s := &w.known[slot(global, v, 0, len(w.known))]
		if s.of != v || s.global != global {
			s.global, s.of = global, v
			s.reset()
			var names [16]int
			s.entry(uint64(global), names[:0], w.layouts[global:global+1], w.globals[global:global+1])
		}
		start := 0
		for i, hash := range s.hashes {
			names := s.names[start:s.ends[i]]
			if start = s.ends[i]; len(names) == 1 {
				w.colours[names[0]] += hash
				continue
			}
			w.links.add(hash, names)
			for place, name := range names {
				w.colours[name], w.linked[name] = w.colours[name]+mix(hash, uint64(place)), true
			}
		}
	}
}

func (w *worker) refine() {
	for name, colour := range w.colours {
		w.next[name] = mix(colour, 0)
	}
	start := 0
	for i, hash := range w.links.hashes {
		names := w.links.names[start:w.links.ends[i]]
		start = w.links.ends[i]
		for _, name := range names {
			hash = mix(hash, w.colours[name])
		}
		for place, name := range names {
			w.next[name] += mix(hash, uint64(place))
		}
	}
	w.colours, w.next = w.next, w.colours
}

// sort orders each block, but for the REFs that are not allocated. It counts the colours, and returns the first
// linked name that shares its own, or -1.
func (w *worker) sort() (cells, tied int) {
	tied = -1
	for _, b := range w.blocks {
		names := w.order[b.first:b.end]
		if b.heap != nil {
			allocated, _ := slices.BinarySearch(w.numbers[b.first:b.end], int64(len(w.globals[b.heap.Index].Items)/2))
			names = names[:allocated]
		}
		for next := range names {
			for i := next; i > 0 && w.colours[names[i]] < w.colours[names[i-1]]; i-- {
				names[i], names[i-1] = names[i-1], names[i]
			}
		}
		for i, name := range names {
			if i == 0 || w.colours[name] != w.colours[names[i-1]] {
				cells++
			} else if tied < 0 && w.linked[name] {
				tied = names[i-1]
			}
		}
	}
	return cells, tied
}

// nested is a collection within an entry, at a place that a hash stands for.
type nested struct {
	*layout
	*value.Value
	place uint64
}

// entry adds the fact that some items make, within one that has a hash and names, and those of the collections in them.
func (f *facts) entry(hash uint64, names []int, layouts []*layout, items []*value.Value) {
	var small [4]nested
	within := small[:0]
	for i, item := range items {
		hash, names, within = flatten(layouts[i], item, hash, names, within)
	}
	if len(names) > 0 {
		f.add(hash, names)
	}
	for _, c := range within {
		for i := 0; i < len(c.Items); i += len(c.parts) {
			place := mix(hash, c.place)
			if c.kind == types.Seq {
				place = mix(place, uint64(i))
			}
			f.entry(place, names, c.parts, c.Items[i:i+len(c.parts)])
		}
	}
}

// flatten takes a value apart into a hash, its names and the collections that hold more.
func flatten(l *layout, v *value.Value, hash uint64, names []int, within []nested) (uint64, []int, []nested) {
	switch {
	case l == nil || l.parts == nil && l.name(v) < 0:
		return digest(hash, v), names, within
	case l.parts == nil:
		// That a name occurs twice is as good as a colour.
		return mix(hash, ^uint64(slices.Index(names, l.name(v))+1)), append(names, l.name(v)), within
	case l.kind != types.Record && l.kind != types.Union:
		return mix(hash, uint64(len(v.Items))), names, append(within, nested{l, v, hash})
	}
	hash = mix(hash, uint64(v.Number))
	for i, item := range v.Items {
		hash, names, within = flatten(l.item(v, i), item, hash, names, within)
	}
	return hash, names, within
}

// digest does not use IDs, which depend on timing.
func digest(hash uint64, v *value.Value) uint64 {
	hash = mix(hash, uint64(v.Number)<<20+uint64(len(v.Items)))
	for _, item := range v.Items {
		hash = digest(hash, item)
	}
	return hash
}
