package mdd

import (
	"math"
	"slices"

	"bmc/system/model"
	"bmc/system/term"
)

// Space holds the diagrams of one System under one order of its slots.
//
// Levels count from 1 at the bottom. A slot with more values than a level can have is written as digits, on adjacent
// levels. In Functions and Relations, level k is 2k before a step and 2k-1 after it.
type Space struct {
	*Rules
	// Order has the slots from the bottom up.
	Order []int
	// Relations has the relation of each event.
	Relations []Relation

	levels []digit
	first  []int // each slot's lowest level

	fixed, passing account // the memory of functions and relations, and that of sets
	functions      table[Function]
	relations      table[Relation]
	logic          Cache
	compiled       map[*term.Term]Function
	large          map[*term.Term]bool
	operators      map[operator]uint32
	operations     uint32 // the next name for one

	sets  table[Set]
	cache Cache
	rows  []Row[Set] // one for each level
}

// digit is what a level holds: a slot's value, divided by weight, modulo size.
type digit struct {
	slot, size int
	weight     uint64
}

// NewSpace lays the slots out in an order, from the bottom up.
func NewSpace(rules *Rules, order []int) *Space {
	s := &Space{Rules: rules, Order: order, levels: make([]digit, 1), first: make([]int, len(rules.now)),
		fixed: account{meter: rules.Meter}, passing: account{meter: rules.Meter}, operations: opFresh,
		compiled: map[*term.Term]Function{}, large: map[*term.Term]bool{}, operators: map[operator]uint32{}}
	for _, slot := range order {
		s.first[slot] = len(s.levels)
		size := uint64(rules.now[slot].Size())
		digits := math.Ceil(float64(term.WidthFor(size)) / math.Log2(fanOut))
		base := min(fanOut, uint64(math.Ceil(math.Pow(float64(size), 1/digits))))
		for weight := uint64(1); ; weight *= base {
			left := (size-1)/weight + 1
			s.levels = append(s.levels, digit{slot, int(min(base, left)), weight})
			if left <= base {
				break
			}
		}
	}
	s.functions, s.relations, s.logic = newTable[Function](&s.fixed), newTable[Relation](&s.fixed), newCache(&s.fixed)
	s.sets, s.cache, s.rows = newTable[Set](&s.passing), newCache(&s.passing), make([]Row[Set], len(s.levels))
	return s
}

// Close gives the memory back, except for that of the Rules.
func (s *Space) Close() {
	s.fixed.close()
	s.passing.close()
}

// Height is the highest level.
func (s *Space) Height() int { return len(s.levels) - 1 }

// NewCache returns a Cache for results about sets, which lasts until the next Collect.
func (s *Space) NewCache() Cache { return newCache(&s.passing) }

// Collect frees all sets but some, whose numbers it changes. Steps must Forget after it. It takes no more memory than
// it frees, so it needs no Try.
func (s *Space) Collect(keep ...*Set) {
	old := Space{sets: s.sets}
	s.passing.close()
	s.sets, s.cache = newTable[Set](&s.passing), newCache(&s.passing)
	copied := map[Set]Set{}
	for _, set := range keep {
		*set = s.copy(&old, *set, copied)
	}
}

func (s *Space) copy(from *Space, set Set, copied map[Set]Set) Set {
	if set <= Full {
		return set
	}
	result, known := copied[set]
	if !known {
		mask, children := from.sets.open(set)
		children = slices.Clone(children)
		for i, child := range children {
			children[i] = s.copy(from, child, copied)
		}
		result = s.sets.intern(from.Level(set), mask, children)
		copied[set] = result
	}
	return result
}

// State is one state, as the value of each level.
type State []uint8

// Values gives each slot's value in a state.
func (s *Space) Values(state State) model.Values {
	values := make(model.Values, len(s.first))
	for level := 1; level < len(state); level++ {
		values[s.levels[level].slot] += uint64(state[level]) * s.levels[level].weight
	}
	return values
}

// State is the state in which the slots have some values.
func (s *Space) State(values model.Values) State {
	state := make(State, len(s.levels))
	for level := 1; level < len(state); level++ {
		state[level] = uint8(s.levels[level].of(values[s.levels[level].slot]))
	}
	return state
}

func (d digit) of(value uint64) int { return int(value / d.weight % uint64(d.size)) }

// levelsOf gives the levels of a slot: from the first, up to but not including the second.
func (s *Space) levelsOf(slot int) (from, to int) {
	for to = s.first[slot]; to < len(s.levels) && s.levels[to].slot == slot; {
		to++
	}
	return s.first[slot], to
}

// fresh names a new operation.
func (s *Space) fresh() uint32 {
	s.operations++
	return s.operations - 1
}

// Width is the number of values of a level.
func (s *Space) Width(level int) int { return s.levels[level].size }
