// Package flat is a System as the engines reason about it: every slot a scalar, every move with the slots
// that it reads and writes, and cubes and runs over those.
package flat

import (
	"maps"
	"slices"
	"sync"

	"bmc/system/model"
	"bmc/system/term"
)

// System is a model.System with one slot for each cell of an array. It is safe for concurrent use.
type System struct {
	Terms *term.Builder
	Slots []model.Slot
	Init  *term.Term
	Moves []Move
	// Source is the System that this one was made from. Both number their moves alike.
	Source *model.System

	// Pinned has the slots that Init sets to a constant, and Unique says that it does no more and no less
	// than set them all.
	Pinned map[int]uint64
	Unique bool
	// HasInputs says that some move has inputs.
	HasInputs bool
	// Native says that a solver is to get the arrays as arrays, and not cell by cell. New chooses by size, and a caller
	// may overrule that before it uses the System.
	Native bool
	// Writers has, for each slot, the moves that update it.
	Writers [][]int

	slotOf map[*term.Term]int
	origin *System

	mu        sync.Mutex
	flattener *flattener
	// originals has what each term was flattened from, once Original has gone through the terms in flattened.
	originals map[*term.Term]*term.Term
	flattened []*term.Term
	restorer  *term.Rewriter
}

// Move is a move with what it touches.
type Move struct {
	model.Move
	// Reads has the slots in the guard and in the updates' values, and Touches the updated ones too. Like the
	// updates, they are in order of slot.
	Reads, Touches []int
	// Needs has the literals that the guard demands outright.
	Needs Cube
}

// New flattens a System.
func New(source *model.System) *System {
	s := &System{Terms: source.Terms, Source: source, Pinned: map[int]uint64{}, slotOf: map[*term.Term]int{},
		originals: map[*term.Term]*term.Term{}}
	s.flattener, s.Slots = newFlattener(source)
	for i, slot := range s.Slots {
		s.slotOf[slot.Var] = i
	}
	s.Init = s.Flatten(source.Init)
	pins, exact := s.Demands(s.Init)
	for _, pin := range pins {
		if pin.Equal {
			s.Pinned[pin.Slot] = pin.Value
		}
	}
	for i, slot := range s.Slots {
		if slot.Var.Size() == 1 {
			s.Pinned[i] = 0
		}
	}
	s.Unique = exact && len(s.Pinned) == len(s.Slots)
	s.Writers = make([][]int, len(s.Slots))
	for i, move := range source.Moves {
		if s.HasArrays() {
			s.flattened = append(s.flattened, move.Formulas()...)
		}
		move = s.flattener.move(move)
		roots, written := []*term.Term{move.Guard}, []int{}
		for _, update := range move.Updates {
			roots, written = append(roots, update.Value), append(written, update.Slot)
			s.Writers[update.Slot] = append(s.Writers[update.Slot], i)
		}
		reads := s.Support(roots...)
		touches := slices.Compact(slices.Sorted(slices.Values(append(written, reads...))))
		needs, _ := s.Demands(move.Guard)
		s.Moves = append(s.Moves, Move{Move: move, Reads: reads, Touches: touches, Needs: needs})
		s.HasInputs = s.HasInputs || len(move.Inputs) > 0
	}
	s.Native = s.suitsArrays()
	return s
}

// Start is the state in which every slot has its pinned value: the initial state, if that is Unique.
func (s *System) Start() model.Values {
	start := make(model.Values, len(s.Slots))
	for slot, value := range s.Pinned {
		start[slot] = value
	}
	return start
}

// Derive returns a System with this one's slots and proposed symmetry, for a caller to change.
func (s *System) Derive() *model.System {
	derived := &model.System{Terms: s.Terms, Slots: slices.Clone(s.Slots), Init: s.Init,
		Families: s.Source.Families, ValueTags: maps.Clone(s.Source.ValueTags)}
	for _, move := range s.Moves {
		derived.Moves = append(derived.Moves, move.Move)
	}
	return derived
}

// From returns the System as it is from one state onward.
func (s *System) From(state model.Values) *System {
	derived := s.Derive()
	derived.Init = s.Is(state)
	from := New(derived)
	from.origin = s
	return from
}

// IsFrom reports whether From made this System from another and a state.
func (s *System) IsFrom(other *System, state model.Values) bool {
	return s.origin == other && slices.Equal(s.Start(), state)
}

// Stops is true where a goal is false and none of the marked moves, or with nil no move, can fire.
func (s *System) Stops(goal *term.Term, moves []bool) *term.Term {
	ways := []*term.Term{goal}
	for i, move := range s.Moves {
		switch {
		case moves != nil && !moves[i]:
		case len(move.Inputs) > 0 && move.Offered != nil:
			ways = append(ways, move.Offered)
		default:
			ways = append(ways, move.Guard)
		}
	}
	return s.Terms.Not(s.Terms.Or(ways...))
}

// Offers is true where one of some fair moves is on offer.
func (s *System) Offers(fair model.Fairness) *term.Term {
	ways := make([]*term.Term, len(fair.Moves))
	for i, move := range fair.Moves {
		ways[i] = s.Moves[move].Offered
	}
	return s.Terms.Or(ways...)
}

// Flatten rewrites a scalar term over the source's slots into one over this System's.
func (s *System) Flatten(t *term.Term) *term.Term {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flattened = append(s.flattened, t)
	return s.flattener.scalar(t)
}

// Size is the number of terms in a formula as a solver gets it.
func (s *System) Size(formula *term.Term) int {
	if s.Native {
		formula = s.Original(formula)
	}
	return term.Size(formula)
}

// SlotOf returns the slot whose variable a term is.
func (s *System) SlotOf(t *term.Term) (slot int, ok bool) {
	if t.Op != term.OpVar {
		return 0, false
	}
	slot, ok = s.slotOf[t]
	return slot, ok
}

// Support lists, in order, the slots under some terms.
func (s *System) Support(roots ...*term.Term) []int {
	var slots []int
	for _, variable := range term.Vars(roots...) {
		if slot, ok := s.slotOf[variable]; ok {
			slots = append(slots, slot)
		}
	}
	slices.Sort(slots)
	return slots
}

// Free lists the variables under a term that are no slots.
func (s *System) Free(t *term.Term) []*term.Term {
	return slices.DeleteFunc(term.Vars(t), func(variable *term.Term) bool { return !s.isFree(variable) })
}

func (s *System) isFree(t *term.Term) bool {
	_, isSlot := s.SlotOf(t)
	return t.Op == term.OpVar && !isSlot && t.Sort.Kind != term.KindArray
}

// Written returns the value that a move gives a slot, or nil if it does not update it.
func (m *Move) Written(slot int) *term.Term {
	i, found := slices.BinarySearchFunc(m.Updates, slot, func(u model.Update, slot int) int { return u.Slot - slot })
	if !found {
		return nil
	}
	return m.Updates[i].Value
}

// Cone marks the moves that can influence a goal: those that write its slots, those that write the slots which
// these read for that, and so on. Leaving the other moves out of a run changes none of those slots, so a
// shortest witness never has one.
func (s *System) Cone(goal *term.Term) []bool {
	moves, seen := make([]bool, len(s.Moves)), map[*term.Term]bool{}
	for work := []*term.Term{goal}; len(work) > 0; {
		t := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[t] {
			continue
		}
		seen[t], work = true, append(work, t.Args...)
		if slot, ok := s.SlotOf(t); ok {
			for _, writer := range s.Writers[slot] {
				moves[writer], work = true, append(work, s.Moves[writer].Guard, s.Moves[writer].Written(slot))
			}
		}
	}
	return moves
}
