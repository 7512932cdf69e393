package mdd

import (
	"iter"
	"slices"

	"bmc/system/term"
)

// Relation is a set of pairs of states. Each level that it reads or writes has a node for the value before, whose
// children are nodes for the value after.
type Relation uint32

// Identity relates each state to itself.
const Identity Relation = one

// Relate builds the relations of the events. If it is cut short, it goes on from there the next time.
func (s *Space) Relate() {
	for _, event := range s.Events[len(s.Relations):] {
		var written []int
		for _, slot := range event.written {
			for level, end := s.levelsOf(slot); level < end; level++ {
				written = append(written, level)
			}
		}
		slices.Sort(written)
		s.Relations = append(s.Relations, s.relate(s.compile(event.step), written, s.fresh()))
	}
}

// Test relates each state in which a formula of the System is true to itself.
func (s *Space) Test(formula *term.Term) Relation { return s.relate(s.Function(formula), nil, opTest) }

// relate turns a function of two states into a relation that keeps the values of all levels but the written ones.
func (s *Space) relate(f Function, written []int, op uint32) Relation {
	if f == zero || f == one && len(written) == 0 {
		return Relation(f)
	}
	key := uint32(len(written))
	if known, ok := s.logic.Get(uint32(f), key, op); ok {
		return Relation(known)
	}
	level := (s.functions.level(f) + 1) / 2
	writes := len(written) > 0 && written[len(written)-1] >= level
	if writes {
		level, written = written[len(written)-1], written[:len(written)-1]
	}
	var before Row[Relation]
	for froms := s.nonzero(f, 2*level); froms != 0; froms &= froms - 1 {
		from := lowest(froms)
		g, tos := s.given(f, 2*level, from), uint64(1)<<from
		if writes {
			tos = s.nonzero(g, 2*level-1)
		}
		var after Row[Relation]
		for ; tos != 0; tos &= tos - 1 {
			after.Put(lowest(tos), s.relate(s.given(g, 2*level-1, lowest(tos)), written, op))
		}
		before.Put(from, s.relations.node(2*level-1, &after))
	}
	result := s.relations.node(2*level, &before)
	s.logic.Put(uint32(f), key, op, uint32(result))
	return result
}

// Top is the highest level that a relation reads or writes.
func (s *Space) Top(r Relation) int { return s.relations.level(r) / 2 }

// Arcs yields the values that a relation lets a level go to from one value, each with the relation on the levels
// below. The level is its top or above that.
func (s *Space) Arcs(r Relation, level, from int) iter.Seq2[int, Relation] {
	return func(yield func(int, Relation) bool) {
		if s.Top(r) < level {
			_ = r == zero || yield(from, r)
			return
		}
		tos, rests := s.relations.open(s.relations.child(r, from))
		for i := 0; tos != 0 && yield(lowest(tos), rests[i]); i++ {
			tos &= tos - 1
		}
	}
}

// Reverse swaps the two states of each pair.
func (s *Space) Reverse(r Relation) Relation {
	if r <= Identity {
		return r
	}
	if known, ok := s.logic.Get(uint32(r), 0, opReverse); ok {
		return Relation(known)
	}
	level := s.Top(r)
	afters := make([]Row[Relation], s.levels[level].size)
	for from := range afters {
		for to, rest := range s.Arcs(r, level, from) {
			afters[to].Put(from, s.Reverse(rest))
		}
	}
	var before Row[Relation]
	for to := range afters {
		before.Put(to, s.relations.node(2*level-1, &afters[to]))
	}
	result := s.relations.node(2*level, &before)
	s.logic.Put(uint32(r), 0, opReverse, uint32(result))
	return result
}

// Merge is the union of two relations.
func (s *Space) Merge(a, b Relation) Relation {
	if a, b = min(a, b), max(a, b); a == zero || a == b {
		return b
	}
	if known, ok := s.logic.Get(uint32(a), uint32(b), opMerge); ok {
		return Relation(known)
	}
	level := max(s.Top(a), s.Top(b))
	var before Row[Relation]
	for from := range s.levels[level].size {
		var after Row[Relation]
		for _, r := range [...]Relation{a, b} {
			for to, rest := range s.Arcs(r, level, from) {
				after.Put(to, s.Merge(after.At(to), rest))
			}
		}
		before.Put(from, s.relations.node(2*level-1, &after))
	}
	result := s.relations.node(2*level, &before)
	s.logic.Put(uint32(a), uint32(b), opMerge, uint32(result))
	return result
}
