// Package sample takes random walks. A Walker looks for goals, and a Set keeps some of the states that it passes,
// to guide the guesses that proofs make.
//
// No verdict rests on a sample. A cube that contains a sampled state can be no part of an invariant, so it is
// not worth a query; a small cube that contains none is a good guess at one (the idea of Cubicle's BRAB).
package sample

import (
	"math/bits"
	"sync"

	"bmc/analysis/symmetry"
	"bmc/system/flat"
	"bmc/system/term"
)

// Set is some reachable states of a System. It is safe for concurrent use.
type Set struct {
	*states
	// renamings are those under which a cube is looked for.
	renamings *symmetry.Group
}

type states struct {
	system *flat.System
	group  *symmetry.Group

	mu    sync.Mutex
	count int
	// columns has, for each slot and value, a bit for each state that has it. Trailing zeros are left out.
	columns []map[uint64]*column
	hashes  map[uint64]bool
	origins []origin
	// recorded has each slot's value in the last state, and ranks the last member in its class that each move asks about.
	recorded []recorded
	ranks    []int
	walk     *Walker
}

// origin says that a state is the one after so many moves of a run.
type origin struct {
	run   *flat.Run
	moves int
}

type recorded struct {
	value  uint64
	column *column
}

type column []uint64

func (c *column) word(i int) uint64 {
	if c == nil || i >= len(*c) {
		return 0
	}
	return (*c)[i]
}

// None returns a Set with no states.
func None(system *flat.System, group *symmetry.Group) *Set {
	s := &states{system: system, group: group, columns: make([]map[uint64]*column, len(system.Slots)),
		hashes: map[uint64]bool{}, recorded: make([]recorded, len(system.Slots))}
	for slot := range s.columns {
		s.columns[slot] = map[uint64]*column{}
	}
	return &Set{s, group}
}

// Under returns the same Set, but with other renamings.
func (s *Set) Under(group *symmetry.Group) *Set { return &Set{s.states, group} }

// Walks favour the first members of each class, so a cube is looked for among its renamings to those.
const (
	favoured   = 4
	mostImages = 128
)

// Meets reports whether some state is in the cube or in a renaming of it.
func (s *Set) Meets(cube flat.Cube) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(cube) >= 0
}

// RunInto returns a run to a state by which the Set meets a cube, or nil.
func (s *Set) RunInto(cube flat.Cube) *flat.Run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.runTo(s.find(cube))
}

func (s *Set) find(cube flat.Cube) int {
	if state := s.findExactly(s.renamings.Front(cube)); state >= 0 || s.renamings.Trivial() {
		return state
	}
	images, _ := s.renamings.Images(cube, favoured+1, mostImages)
	for _, image := range append(images[1:], cube) {
		if state := s.findExactly(image); state >= 0 {
			return state
		}
	}
	return -1
}

func (s *Set) findExactly(cube flat.Cube) int {
	columns := make([]*column, 0, 8)
	for _, l := range cube {
		columns = append(columns, s.columns[l.Slot][l.Value])
	}
	for i := 0; 64*i < s.count; i++ {
		word := ^uint64(0)
		for j := 0; j < len(cube) && word != 0; j++ {
			if cube[j].Equal {
				word &= columns[j].word(i)
			} else {
				word &^= columns[j].word(i)
			}
		}
		if state := 64*i + bits.TrailingZeros64(word); word != 0 && state < s.count {
			return state
		}
	}
	return -1
}

// runTo returns a run to a state, or nil for -1.
func (s *Set) runTo(state int) *flat.Run {
	if state < 0 {
		return nil
	}
	o := s.origins[state]
	return &flat.Run{Start: o.run.Start, Firings: o.run.Firings[:o.moves:o.moves]}
}

// RunTo returns a run to a state in which a formula is true, or nil. It looks only at the literals and connectives
// of the formula, many states at a time, and finds none wherever those do not decide.
func (s *Set) RunTo(formula *term.Term) *flat.Run {
	s.mu.Lock()
	defer s.mu.Unlock()
	nearest := -1
	for i, word := range s.surely(formula, true, map[polarised]column{}) {
		for ; word != 0; word &= word - 1 {
			if state := 64*i + bits.TrailingZeros64(word); nearest < 0 || s.origins[state].moves < s.origins[nearest].moves {
				nearest = state
			}
		}
	}
	return s.runTo(nearest)
}

// Satisfies reports whether RunTo finds a run.
func (s *Set) Satisfies(formula *term.Term) bool { return s.RunTo(formula) != nil }

type polarised struct {
	formula *term.Term
	truth   bool
}

// surely marks states in which a formula has the given truth.
func (s *Set) surely(t *term.Term, truth bool, known map[polarised]column) column {
	const mostWords = 1 << 22
	if t.Op == term.OpNot {
		return s.surely(t.Args[0], !truth, known)
	}
	if marks, done := known[polarised{t, truth}]; done || len(known)*s.count/64 > mostWords {
		return marks
	}
	marks := make(column, (s.count+63)/64)
	every := t.Op == term.OpAnd && truth || t.Op == term.OpOr && !truth
	l, isLiteral := s.system.AsLiteral(t)
	if every || isLiteral && !truth || t.IsConst() && t.IsTrue() == truth {
		for i := range marks {
			marks[i] = ^uint64(0) >> max(0, 64*(i+1)-s.count)
		}
	}
	if isLiteral {
		has := s.columns[l.Slot][l.Value]
		for i := range marks {
			marks[i] ^= has.word(i)
		}
	} else if t.Op == term.OpAnd || t.Op == term.OpOr {
		for _, arg := range t.Args {
			operand := s.surely(arg, truth, known)
			for i := range marks {
				if every {
					marks[i] &= operand.word(i)
				} else {
					marks[i] |= operand.word(i)
				}
			}
		}
	}
	known[polarised{t, truth}] = marks
	return marks
}
