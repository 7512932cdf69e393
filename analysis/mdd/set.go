package mdd

import (
	"iter"
	"slices"
)

// Set is a set of states, or of their values up to some level.
type Set uint32

// Empty has no state. Full is the leaf that ends each path; as a limit on a result, it allows all states.
const (
	Empty Set = zero
	Full  Set = one
)

// Level is the level of a set's root.
func (s *Space) Level(set Set) int { return s.sets.level(set) }

// Child is what a set holds below a value of its level. Full has itself below every value.
func (s *Space) Child(set Set, value int) Set {
	if set == Full {
		return Full
	}
	return s.sets.child(set, value)
}

// Children yields the values of a set's level that have something below them, and what.
func (s *Space) Children(set Set) iter.Seq2[int, Set] {
	return func(yield func(int, Set) bool) {
		values, children := s.sets.open(set)
		for i := 0; values != 0 && yield(lowest(values), children[i]); i++ {
			values &= values - 1
		}
	}
}

// Node makes the set that a row stands for, and spoils the row.
func (s *Space) Node(level int, row *Row[Set]) Set { return s.sets.node(level, row) }

// row returns a level's own row, emptied. An operation that holds it calls only those on lower levels.
func (s *Space) row(level int) *Row[Set] {
	s.rows[level].mask = 0
	return &s.rows[level]
}

// Union has the states of either set.
func (s *Space) Union(a, b Set) Set {
	if a, b = min(a, b), max(a, b); a == Empty || a == b {
		return b
	}
	if known, ok := s.cache.Get(uint32(a), uint32(b), opUnion); ok {
		return Set(known)
	}
	inA, ofA := s.sets.open(a)
	inB, ofB := s.sets.open(b)
	level := s.Level(a)
	children, i, j := s.rows[level].children[:0], 0, 0
	isA, isB := inA|inB == inA, inA|inB == inB
	for values := inA | inB; values != 0; values &= values - 1 {
		switch bit := values & -values; {
		case inB&bit == 0:
			children = append(children, ofA[i])
			i++
		case inA&bit == 0:
			children = append(children, ofB[j])
			j++
		default:
			child := ofA[i]
			if child != ofB[j] {
				child = s.Union(child, ofB[j])
			}
			children, isA, isB = append(children, child), isA && child == ofA[i], isB && child == ofB[j]
			i, j = i+1, j+1
		}
	}
	result := a
	if isB {
		result = b
	} else if !isA {
		result = s.sets.intern(level, inA|inB, children)
	}
	s.cache.Put(uint32(a), uint32(b), opUnion, uint32(result))
	return result
}

// Intersect has the states of both sets.
func (s *Space) Intersect(a, b Set) Set {
	if a, b = min(a, b), max(a, b); a == Empty {
		return Empty
	} else if a == Full || a == b {
		return b
	}
	return s.pairwise(a, b, opIntersect, (*Space).Intersect)
}

// Minus has the states of one set that are not in another.
func (s *Space) Minus(a, b Set) Set {
	if a == Empty || a == b {
		return Empty
	} else if b == Empty {
		return a
	}
	return s.pairwise(a, b, opMinus, (*Space).Minus)
}

func (s *Space) pairwise(a, b Set, op uint32, below func(*Space, Set, Set) Set) Set {
	if known, ok := s.cache.Get(uint32(a), uint32(b), op); ok {
		return Set(known)
	}
	row := s.row(s.Level(a))
	for value, child := range s.Children(a) {
		row.Put(value, below(s, child, s.sets.child(b, value)))
	}
	result := s.Node(s.Level(a), row)
	s.cache.Put(uint32(a), uint32(b), op, uint32(result))
	return result
}

// Single is the set of one state.
func (s *Space) Single(state State) Set {
	set := Full
	for level := 1; level < len(state); level++ {
		set = s.sets.intern(level, 1<<state[level], []Set{set})
	}
	return set
}

// Contains reports whether a set has a state, of which only the levels up to the set's own count.
func (s *Space) Contains(set Set, state State) bool {
	for level := s.Level(set); level > 0 && set != Empty; level-- {
		set = s.sets.child(set, int(state[level]))
	}
	return set != Empty
}

// Nodes lists the nodes of a set by level.
func (s *Space) Nodes(set Set) [][]Set {
	nodes := make([][]Set, len(s.levels))
	if set != Empty {
		nodes[s.Height()] = []Set{set}
	}
	for level := s.Height(); level > 0; level-- {
		var below []Set
		for _, node := range nodes[level] {
			s.Meter.Spend(1)
			_, children := s.sets.open(node)
			below = append(below, children...)
		}
		slices.Sort(below)
		nodes[level-1] = slices.Clone(slices.Compact(below))
	}
	return nodes
}

// First is the state of a set, which is not empty, that has the lowest values from the top down.
func (s *Space) First(set Set) State { return s.Pick(set, func(int) int { return 0 }) }

// Pick is a state of a set that is not empty. At each level, choose says which of so many values it has.
func (s *Space) Pick(set Set, choose func(count int) int) State {
	state := make(State, len(s.levels))
	for level := s.Height(); level > 0; level-- {
		values, children := s.sets.open(set)
		chosen := choose(len(children))
		for range chosen {
			values &= values - 1
		}
		state[level], set = uint8(lowest(values)), children[chosen]
	}
	return state
}

// Nearest is a state of a set, which is not empty, that differs from a given one on the fewest levels.
func (s *Space) Nearest(set Set, to State) State {
	type choice struct{ value, distance int }
	best := map[Set]choice{Full: {}}
	for level, nodes := range s.Nodes(set)[1:] {
		for _, node := range nodes {
			least := choice{distance: len(to)}
			for value, child := range s.Children(node) {
				distance := best[child].distance
				if value != int(to[level+1]) {
					distance++
				}
				if distance < least.distance {
					least = choice{value, distance}
				}
			}
			best[node] = least
		}
	}
	state := make(State, len(to))
	for level := s.Height(); level > 0; level-- {
		state[level], set = uint8(best[set].value), s.sets.child(set, best[set].value)
	}
	return state
}

// Project gives all slots but some the value 0 in the states of a set.
func (s *Space) Project(set Set, slots []int) Set {
	op := s.fresh()
	var project func(*Space, Set, Set) Set
	project = func(_ *Space, set, _ Set) Set {
		if set <= Full {
			return set
		}
		level := s.Level(set)
		if slices.Contains(slots, s.levels[level].slot) {
			return s.pairwise(set, Empty, op, project)
		}
		if known, ok := s.cache.Get(uint32(set), 0, op); ok {
			return Set(known)
		}
		below := Empty
		for _, child := range s.Children(set) {
			below = s.Union(below, project(s, child, Empty))
		}
		result := s.sets.intern(level, 1, []Set{below})
		s.cache.Put(uint32(set), 0, op, uint32(result))
		return result
	}
	return project(s, set, Empty)
}

// States yields the states of a set.
func (s *Space) States(set Set) iter.Seq[State] {
	return func(yield func(State) bool) {
		for set != Empty && yield(s.First(set)) {
			set = s.Minus(set, s.Single(s.First(set)))
		}
	}
}
