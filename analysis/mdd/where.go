package mdd

import (
	"slices"

	"bmc/system/term"
)

// smallFormula is the steps in which a formula must compile, for each of its operands, to be applied in one piece.
const smallFormula = 1 << 9

// All is the set of all states.
func (s *Space) All() Set {
	set := Full
	for _, slot := range s.Order {
		set = s.upTo(slot, uint64(s.now[slot].Size()-1), set)
	}
	return set
}

// upTo puts the values of a slot from 0 to last on top of a set.
func (s *Space) upTo(slot int, last uint64, below Set) Set {
	all, some := below, below
	for level, end := s.levelsOf(slot); level < end; level++ {
		digit := s.levels[level].of(last)
		some = s.sets.intern(level, 2<<digit-1, append(slices.Repeat([]Set{all}, digit), some))
		all = s.sets.intern(level, s.every(level), slices.Repeat([]Set{all}, s.levels[level].size))
	}
	return some
}

// Where has the states of a set in which some values of its free variables make a formula of the System true.
func (s *Space) Where(set Set, formula *term.Term) Set { return s.filter(set, s.formula(formula)) }

// Some is a part of Where that is cheaper to find, and empty only if that is.
func (s *Space) Some(set Set, formula *term.Term) Set { return s.some(set, s.formula(formula)) }

// Stopped has the states of a set that no event leads out of.
func (s *Space) Stopped(set Set) Set {
	blocked := make([]*term.Term, len(s.Events))
	for i, event := range s.Events {
		blocked[i] = s.terms.Not(event.guard)
	}
	return s.filter(set, s.terms.And(blocked...))
}

// DeadEnds has the states of a set in which every move is absent.
func (s *Space) DeadEnds(set Set) Set {
	absent := make([]*term.Term, len(s.System.Moves))
	for move := range absent {
		absent[move] = s.terms.Not(s.formula(s.Offered(move)))
	}
	return s.filter(set, s.terms.And(absent...))
}

// filter applies a formula part by part, since its own diagram can be far larger than that of the states in the set
// that have it.
func (s *Space) filter(set Set, t *term.Term) Set {
	set, large := s.filterSmall(set, t)
	for _, part := range large {
		set = s.filterLarge(set, part)
	}
	return set
}

func (s *Space) filterLarge(set Set, t *term.Term) Set {
	if set == Empty {
		return Empty
	}
	if len(s.disjuncts(t)) == 1 {
		return s.where(set, s.compile(t))
	}
	return s.Minus(set, s.filter(set, s.terms.Not(t)))
}

func (s *Space) some(set Set, t *term.Term) Set {
	set, large := s.filterSmall(set, t)
	if len(large) == 0 {
		return set
	}
	for _, part := range large[1:] {
		set = s.filterLarge(set, part)
	}
	ways := s.disjuncts(large[0])
	if len(ways) == 1 || set == Empty {
		return s.filterLarge(set, large[0])
	}
	for _, way := range ways {
		if found := s.some(set, way); found != Empty {
			return found
		}
	}
	return Empty
}

// filterSmall applies the conjuncts of a formula that have small diagrams, in one pass, and returns the others.
func (s *Space) filterSmall(set Set, t *term.Term) (_ Set, large []*term.Term) {
	var small []Function
	for _, part := range s.terms.Conjuncts(t) {
		if s.isSmall(part) {
			small = append(small, s.compile(part))
		} else {
			large = append(large, part)
		}
	}
	slices.SortStableFunc(small, func(f, g Function) int { return s.functions.level(f) - s.functions.level(g) })
	return s.whereAll(set, small, s.fresh()), large
}

func (s *Space) isSmall(t *term.Term) bool {
	large, known := s.large[t]
	if !known {
		large = slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return !s.isSmall(arg) }) ||
			!s.Meter.Within(int64(smallFormula+16*len(t.Args)), func() { s.compile(t) })
		s.large[t] = large
	}
	return !large
}

// whereAll applies each of some functions, which are in order of level, to the nodes at its own top.
func (s *Space) whereAll(set Set, all []Function, op uint32) Set {
	if set == Empty || len(all) == 0 {
		return set
	}
	if known, ok := s.cache.Get(uint32(set), 0, op); ok {
		return Set(known)
	}
	level, lower, result := s.Level(set), len(all), set
	for lower > 0 && s.functions.level(all[lower-1]) == 2*level {
		lower--
	}
	if lower > 0 {
		row := s.row(level)
		for value, child := range s.Children(set) {
			row.Put(value, s.whereAll(child, all[:lower], op))
		}
		result = s.Node(level, row)
	}
	for _, f := range all[lower:] {
		result = s.where(result, f)
	}
	s.cache.Put(uint32(set), 0, op, uint32(result))
	return result
}

func (s *Space) where(set Set, f Function) Set {
	if set == Empty || f == zero {
		return Empty
	} else if f == one {
		return set
	}
	if known, ok := s.cache.Get(uint32(set), uint32(f), opWhere); ok {
		return Set(known)
	}
	level := s.Level(set)
	row := s.row(level)
	for value, child := range s.Children(set) {
		row.Put(value, s.where(child, s.given(f, 2*level, value)))
	}
	result := s.Node(level, row)
	s.cache.Put(uint32(set), uint32(f), opWhere, uint32(result))
	return result
}
