package orbits

import (
	"encoding/binary"
	"slices"

	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
)

// renamer remembers what some permutations made of some values.
type renamer struct {
	// permutations numbers them, by their spelling.
	permutations map[string]uint32
	spelling     []byte
	images       *[1 << 15]image
}

type image struct {
	global, permutation uint32
	from, to            *value.Value
}

func newRenamer() renamer {
	return renamer{permutations: map[string]uint32{}, images: new([1 << 15]image)}
}

func (r *renamer) number(to []int) uint32 {
	r.spelling = r.spelling[:0]
	for _, name := range to {
		r.spelling = binary.AppendUvarint(r.spelling, uint64(name))
	}
	number, known := r.permutations[string(r.spelling)]
	if !known {
		if len(r.permutations) == len(r.images) {
			clear(r.permutations)
			clear(r.images[:])
		}
		number = uint32(len(r.permutations))
		r.permutations[string(r.spelling)] = number
	}
	return number
}

// rename writes the state loaded, with each name replaced by that at its place in a permutation, over itself.
func (w *worker) rename(state model.State, to []int) {
	if slices.IsSorted(to) {
		return
	}
	permutation := w.number(to)
	for _, i := range w.named {
		v := w.globals[i]
		known := &w.images[slot(i, v, permutation, len(w.images))]
		if known.from != v || known.global != uint32(i) || known.permutation != permutation {
			*known = image{uint32(i), permutation, v, w.renamed(w.layouts[i], v, to)}
		}
		w.globals[i] = known.to
	}
	w.machine.Pack(state[:0], w.globals)
}

func (g *Group) renamed(l *layout, v *value.Value, to []int) *value.Value {
	if l == nil {
		return v
	}
	if l.parts == nil {
		if name := l.name(v); name >= 0 {
			return g.program.Number(g.numbers[to[name]])
		}
		return v
	}
	var small [32]*value.Value
	items := small[:0]
	for i, item := range v.Items {
		items = append(items, g.renamed(l.item(v, i), item, to))
	}
	if slices.Equal(items, v.Items) {
		return v
	}
	if (l.kind == types.Set || l.kind == types.Func) && l.parts[0] != nil {
		sortEntries(items, len(l.parts))
	}
	return g.program.Make(v.Number, items)
}

// sortEntries sorts, by insertion, entries of so many items whose first is the key.
func sortEntries(items []*value.Value, stride int) {
	for next := stride; next < len(items); next += stride {
		for i := next; i > 0 && value.Compare(items[i], items[i-stride]) < 0; i -= stride {
			for j := i; j < i+stride; j++ {
				items[j], items[j-stride] = items[j-stride], items[j]
			}
		}
	}
}
