package inductive

import (
	"slices"

	"bmc/engine"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// smallStep returns a firing of a move that makes a formula true, from a state that differs little from the initial
// one. All that a reader then sees in the state is there for a reason.
func (s *search) smallStep(move int, formula *term.Term) (*flat.Run, error) {
	const mostTuned, farthest = 32, 4
	start, wanted := s.system.Start(), []*term.Term{s.At(0, formula)}
	has := func(slot int, value uint64) *term.Term {
		return s.At(0, s.system.Formula(flat.Literal{Slot: slot, Value: value, Equal: true}))
	}
	wishes := s.sure(formula)
	guesses := len(wishes)
	for slot := range start {
		if zero := slices.Index(s.system.Slots[slot].Values, "0"); start[slot] == 0 && zero > 0 {
			start[slot] = uint64(zero) // an integer that is not in use holds the least of its values
		}
		wishes = append(wishes, has(slot, start[slot]))
	}
	dropped, err := s.relax(wanted, wishes)
	if err != nil {
		return nil, err
	}
	for i, wish := range wishes {
		if !slices.Contains(dropped, i) {
			wanted = append(wanted, wish)
		}
	}
	for _, i := range dropped[:min(len(dropped), mostTuned)] {
		for offset, slot := uint64(0), i-guesses; slot >= 0 && offset <= 2*farthest; offset++ {
			value := start[slot] - offset/2
			if offset%2 == 1 {
				value = start[slot] + (offset+1)/2
			}
			if value >= uint64(s.system.Slots[slot].Var.Size()) {
				continue
			}
			if found, err := s.Check(append(wanted, has(slot, value))...); err != nil {
				return nil, err
			} else if found {
				wanted = append(wanted, has(slot, value))
				break
			}
		}
	}
	return s.step(move, wanted)
}

// relax returns the indices of some wishes without which the others can be true, together with what is wanted.
func (s *search) relax(wanted, wishes []*term.Term) (dropped []int, err error) {
	const singly = 64 // past so many, a whole core goes at once
	for left := slices.Clone(wishes); ; {
		if found, err := s.Check(slices.Concat(wanted, left)...); found || err != nil {
			return dropped, err
		}
		core, err := s.Core()
		if err != nil {
			return nil, err
		}
		before := len(dropped)
		for i, wish := range slices.Backward(left) {
			if core[wish] && !wish.IsTrue() && (len(dropped) == before || before >= singly) {
				dropped, left[i] = append(dropped, i), s.Solver.Terms().True
			}
		}
		if len(dropped) == before {
			return nil, engine.ErrNoStep
		}
	}
}

// step reads a firing of a move, and the state before it, that make some formulas true.
func (s *search) step(move int, formulas []*term.Term) (*flat.Run, error) {
	if found, err := s.Check(formulas...); err != nil {
		return nil, err
	} else if !found {
		return nil, engine.ErrNoStep
	}
	state, err := s.ReadState(s)
	if err != nil {
		return nil, err
	}
	walker, firing := s.system.NewWalker(), model.Firing{Move: move}
	err = s.Load(s, 0, walker, s.system.Moves[move].Inputs)
	for _, input := range s.system.Moves[move].Inputs {
		firing.Inputs = append(firing.Inputs, walker.Value(input))
	}
	return &flat.Run{Start: state, Firings: []model.Firing{firing}}, err
}
