package tree

import (
	"fmt"
	"maps"
	"slices"

	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
)

// Sort is the scalars among which values are copied and compared. One type can have several, and one can span several
// types of integers.
type Sort struct {
	// Blocks has the sets of values that serve only as names, each ascending and with at least two.
	Blocks [][]int64
	// Heap is that of a sort of REFs. Only those that are allocated may be exchanged.
	Heap *Var
}

// MaxNames is the most values of a type that are taken for names.
const MaxNames = 256

// Names finds the values that the code at some sites cannot tell apart. If those of each block are permuted in a state,
// then so they are in every outcome there, and nothing else changes. A thread's locals count only while they are Kept.
// The initialisation need not treat names alike, and a CONST is permuted like any other global.
//
// For each global it returns the Sort, or nil, of each scalar in its type, in the order of Scalars.
func (p *Program) Names(sites []Site) [][]*Sort {
	f := &flows{Program: p, variables: map[*Var]shape{}, results: map[*Routine]shape{}, heaps: map[*Var]*class{}}
	for _, v := range p.Globals {
		if p.Checks(v) != nil {
			f.bound(f.of(v), v.Type)
		}
	}
	for _, site := range sites {
		f.site(site)
	}
	names := make([][]*Sort, len(p.Globals))
	for i, v := range p.Globals {
		for _, c := range f.of(v) {
			names[i] = append(names[i], f.sort(c.root()))
		}
	}
	return names
}

// Scalars lists the scalar parts of a type: a function's keys before its results, and other parts in order.
func Scalars(t *types.Type) (scalars []*types.Type) {
	t.Has(func(part *types.Type) bool {
		if part.Kind < types.Seq {
			scalars = append(scalars, part)
		}
		return false
	})
	return scalars
}

// class is a Sort in the making.
type class struct {
	parent *class
	heap   *Var
	// ordered says that its values are computed, or that their order matters.
	ordered bool
	// spans has the intervals that the code tells from the other values. A literal is one.
	spans map[[2]int64]bool
	sort  *Sort
}

func (c *class) root() *class {
	if c.parent == nil {
		return c
	}
	c.parent = c.parent.root()
	return c.parent
}

func (c *class) distinguish(low, high int64) {
	if c = c.root(); c.spans == nil {
		c.spans = map[[2]int64]bool{}
	}
	c.spans[[2]int64{low, high}] = true
}

// shape has a class for each of the Scalars of a type.
type shape []*class

func (s shape) order() {
	for _, c := range s {
		c.root().ordered = true
	}
}

// part is the shape of one of the parts that lie end to end in this one.
func (s shape) part(parts []*types.Type, index int) shape {
	for _, earlier := range parts[:index] {
		s = s[len(Scalars(earlier)):]
	}
	return s[:len(Scalars(parts[index]))]
}

// flows infers the classes, as one would infer types.
type flows struct {
	*Program
	variables map[*Var]shape
	results   map[*Routine]shape
	heaps     map[*Var]*class
	// lost says that something was not understood, so that nothing is a name.
	lost bool
}

func (f *flows) fresh(t *types.Type) (s shape) {
	for _, scalar := range Scalars(t) {
		c := &class{ordered: scalar.Kind == types.Bool}
		if scalar.Kind == types.Ref {
			if c.heap = f.HeapOf(scalar); f.heaps[c.heap] == nil {
				f.heaps[c.heap], c.ordered = c, c.heap == nil
				c.distinguish(f.Scope.Bounds(scalar))
			}
			c = f.heaps[c.heap]
		}
		s = append(s, c)
	}
	return s
}

func (f *flows) of(v *Var) shape {
	if f.variables[v] == nil {
		f.variables[v] = f.fresh(v.Type)
	}
	return f.variables[v]
}

// join notes that values pass between some shapes.
func (f *flows) join(first shape, others ...shape) {
	for _, other := range others {
		if f.lost = f.lost || len(other) != len(first); f.lost {
			return
		}
		for i, c := range other {
			if c, root := c.root(), first[i].root(); c != root {
				c.parent, root.ordered = root, root.ordered || c.ordered
				for span := range c.spans {
					root.distinguish(span[0], span[1])
				}
			}
		}
	}
}

// joinKey is join for a set and a member, a function and a key, or a sequence and a prefix.
func (f *flows) joinKey(collection, key shape) {
	f.join(collection[:min(len(key), len(collection))], key)
}

// bound notes that a shape is given the values of a type, or is tested against its limits.
func (f *flows) bound(s shape, t *types.Type) {
	scalars := Scalars(t)
	if f.lost = f.lost || len(scalars) != len(s); f.lost {
		return
	}
	for i, scalar := range scalars {
		if s[i].distinguish(f.Scope.Bounds(scalar)); scalar.Natural {
			s[i].distinguish(f.Scope.Interval(scalar, types.Ranges))
		}
	}
}

// single notes that the scalars in a value are singled out.
func (f *flows) single(s shape, t *types.Type, v *value.Value) {
	if t.Kind < types.Seq {
		s[0].distinguish(v.Number, v.Number)
	}
	for i, item := range v.Items {
		part := s
		switch t.Kind {
		case types.Func:
			part = s.part([]*types.Type{t.Key, t.Elem}, i%2)
		case types.Record:
			part = s.part(t.Parts, i)
		case types.Union:
			part = s.part(t.Parts, int(v.Number))
		}
		f.single(part, value.ItemType(t, v, i), item)
	}
}

// sort groups the values of a class by the spans that they lie in.
func (f *flows) sort(c *class) *Sort {
	if f.lost || c.ordered {
		return nil
	}
	if c.sort == nil {
		c.sort = &Sort{Heap: c.heap}
		spans, values := slices.Collect(maps.Keys(c.spans)), map[int64]bool{}
		for _, span := range spans {
			for n := span[0]; n <= span[1] && span[1]-span[0] < MaxNames; n++ {
				values[n] = true
			}
		}
		places := map[string]int{}
		for _, n := range slices.Sorted(maps.Keys(values)) {
			within := fmt.Sprint(slices.DeleteFunc(slices.Clone(spans), func(span [2]int64) bool { return n < span[0] || n > span[1] }))
			if _, known := places[within]; !known {
				places[within], c.sort.Blocks = len(places), append(c.sort.Blocks, nil)
			}
			c.sort.Blocks[places[within]] = append(c.sort.Blocks[places[within]], n)
		}
		c.sort.Blocks = slices.DeleteFunc(c.sort.Blocks, func(block []int64) bool { return len(block) < 2 })
	}
	if len(c.sort.Blocks) == 0 {
		return nil
	}
	return c.sort
}
