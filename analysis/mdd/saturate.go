package mdd

import "slices"

// Steps takes sets of states along some relations.
//
// Reach is saturation (Ciardo, Lüttgen and Siminiceanu), held within a set as by Zhao and Ciardo. A relation leaves
// the levels above its top alone, so it can be applied to each node at that level by itself. A node is saturated when
// no relation with its top there or below adds to it. Nodes are saturated from the bottom up, each as soon as it is
// made, and a union of saturated nodes is saturated. So only nodes that look like those of the result are ever kept,
// where a search by layers makes diagrams that are far larger than the last.
type Steps struct {
	space     *Space
	relations []Relation
	// arcs has, for each level and value, what the relations with their top there can do, those that keep the value first.
	arcs  [][][]Arc
	cache Cache
	logs  map[[3]uint32][]growth
}

// Arc takes a level to a value, and the levels below along a relation.
type Arc struct {
	To   int
	Rest Relation
}

// anyRelation stands in the cache for one step along any of them.
const anyRelation = opFresh

// Steps prepares to follow some relations.
func (s *Space) Steps(relations []Relation) *Steps {
	t := &Steps{space: s, relations: relations, arcs: make([][][]Arc, len(s.levels)), cache: s.NewCache()}
	for level := range t.arcs {
		t.arcs[level] = make([][]Arc, s.levels[level].size)
	}
	for _, r := range relations {
		level := max(s.Top(r), 1)
		for from := range t.arcs[level] {
			for to, rest := range s.Arcs(r, level, from) {
				t.add(&t.arcs[level][from], Arc{to, rest})
			}
		}
	}
	for _, values := range t.arcs {
		for from, arcs := range values {
			slices.SortStableFunc(arcs, func(a, b Arc) int { return (a.To ^ from) - (b.To ^ from) })
		}
	}
	return t
}

// add merges an arc with the last one that has the same ends, unless that takes long. Many moves often make one small
// relation, which is then applied once.
func (t *Steps) add(arcs *[]Arc, a Arc) {
	const mergeSteps = 1 << 11
	s := t.space
	for i := len(*arcs) - 1; i >= 0; i-- {
		if old := &(*arcs)[i]; old.To == a.To {
			if old.Rest == a.Rest || s.Meter.Within(mergeSteps, func() { old.Rest = s.Merge(old.Rest, a.Rest) }) {
				return
			}
			break
		}
	}
	s.fixed.take(16)
	*arcs = append(*arcs, a)
}

// Forget drops all that is remembered about sets.
func (t *Steps) Forget() { t.cache, t.logs = t.space.NewCache(), nil }

// From lists what the relations with their top at a level can do from one of its values.
func (t *Steps) From(level, value int) []Arc { return t.arcs[level][value] }

// Reversed prepares to follow the same relations backward.
func (t *Steps) Reversed() *Steps {
	reversed := make([]Relation, len(t.relations))
	for i, r := range t.relations {
		reversed[i] = t.space.Reverse(r)
	}
	return t.space.Steps(reversed)
}

// Reach has the states that can be reached from a set without ever being outside another.
func (t *Steps) Reach(from, within Set) Set { return t.fire(from, zero, within) }

// fire saturates the image of a saturated set, or the set itself if the relation is zero.
func (t *Steps) fire(set Set, r Relation, within Set) Set {
	switch {
	case set == Empty || within == Empty:
		return Empty
	case set == Full || r == Identity && within == Full:
		return set
	case r == Identity:
		r = zero
	}
	if r == zero && set == within {
		return set
	}
	if known, ok := t.cache.Get(uint32(set), uint32(r), uint32(within)); ok {
		return Set(known)
	}
	result := t.space.Node(t.space.Level(set), t.saturate(set, r, within, nil))
	t.cache.Put(uint32(set), uint32(r), uint32(within), uint32(result))
	return result
}

// saturate makes the row of what fire returns. It notes each growth of it in a log, if there is one.
func (t *Steps) saturate(set Set, r Relation, within Set, log *[]growth) *Row[Set] {
	s := t.space
	level := s.Level(set)
	row := s.row(level)
	grow := func(from int, source Set, to int, rest Relation, local bool) bool {
		image := t.fire(source, rest, s.Child(within, to))
		if image == Empty {
			return false
		}
		old := row.At(to)
		grown := s.Union(old, image)
		if grown == old {
			return false
		}
		row.Put(to, grown)
		if log != nil {
			*log = append(*log, growth{from, to, source, image, rest, local})
		}
		return true
	}
	for from, child := range s.Children(set) {
		if s.Top(r) < level {
			grow(from, child, from, r, false)
			continue
		}
		for to, rest := range s.Arcs(r, level, from) {
			grow(from, child, to, rest, false)
		}
	}
	arcs := t.arcs[level]
	for pending := row.mask; pending != 0; {
		for round := pending; round != 0; round &= round - 1 {
			from := lowest(round)
			pending &^= 1 << from
			for _, a := range arcs[from] {
				if a.To != from && pending>>from&1 == 1 {
					break // what is below a value is passed on only once it has stopped growing by itself
				}
				if grow(from, row.children[from], a.To, a.Rest, true) {
					pending |= 1 << a.To
				}
			}
		}
	}
	return row
}
