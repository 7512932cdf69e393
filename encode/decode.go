package encode

import (
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Model is a solver's assignment to an unrolling's terms.
type Model interface {
	Values(...*term.Term) ([]uint64, error)
}

// read returns the values of variables of the System at a time. A variable that no constraint has mentioned
// gets the first value that it may have.
func (u *Unrolling) read(m Model, time int, variables []*term.Term) ([]uint64, error) {
	f := u.frames[time]
	numbers := make([]*term.Term, len(variables))
	for i, variable := range variables {
		numbers[i] = u.Terms.Const(variable.Sort, 0)
		slot, isSlot := u.system.SlotOf(variable)
		switch {
		case isSlot && f.holdsCell(slot):
			owner, index, _ := u.system.Cell(slot)
			numbers[i] = u.cell(f.rewriter.Rewrite(owner), u.Terms.Const(owner.Sort.Index, index), variable.Sort)
		case f.choices[variable] != nil || f.rewriter.Seen(variable):
			numbers[i] = f.number(variable)
		case isSlot && f.firstValues(slot) != nil:
			numbers[i] = u.Terms.Const(variable.Sort, f.firstValues(slot)[0])
		}
	}
	values, err := m.Values(numbers...)
	for i, value := range values {
		if value >= uint64(variables[i].Size()) { // a cell that no formula reads
			values[i] = 0
		}
	}
	return values, err
}

// Load gives a walker the values that some free variables have at a time, or slots at time 0.
func (u *Unrolling) Load(m Model, time int, walker *flat.Walker, variables []*term.Term) error {
	values, err := u.read(m, time, variables)
	for i, value := range values {
		if slot, isSlot := u.system.SlotOf(variables[i]); isSlot {
			walker.Put(slot, value)
		} else {
			walker.Set(variables[i], value)
		}
	}
	return err
}

// holdsCell reports whether a slot is a cell of an array that the frame has translated, and whose value is not known.
func (f *frame) holdsCell(slot int) bool {
	owner, _, isCell := f.system.Cell(slot)
	return isCell && f.options.Native && !f.pinned() && f.rewriter.Seen(owner)
}

// ReadState returns the whole state at time 0.
func (u *Unrolling) ReadState(m Model) (model.Values, error) {
	variables := make([]*term.Term, len(u.system.Slots))
	for i, slot := range u.system.Slots {
		variables[i] = slot.Var
	}
	return u.read(m, 0, variables)
}

// ReadFirings returns the firings of the step after a time.
func (u *Unrolling) ReadFirings(m Model, time int) ([]model.Firing, error) {
	moves, err := u.readMoves(m, u.Steps[time])
	if err != nil {
		return nil, err
	}
	firings := make([]model.Firing, len(moves))
	for i, move := range moves {
		firings[i].Move = move
		if firings[i].Inputs, err = u.read(m, time, u.system.Moves[move].Inputs); err != nil {
			return nil, err
		}
	}
	return firings, nil
}

// readMoves asks which moves fire, many to a word: Z3 spends far longer on each value than on each operator.
func (u *Unrolling) readMoves(m Model, step *Step) ([]int, error) {
	const wordSize = 32
	bit := term.Bits(1)
	var candidates []int
	var words []*term.Term
	for move, fires := range step.Fires {
		if fires.IsFalse() {
			continue
		}
		digit := u.Terms.Ite(fires, u.Terms.Const(bit, 1), u.Terms.Const(bit, 0))
		if last := len(words) - 1; len(candidates)%wordSize != 0 {
			words[last] = u.Terms.Concat(digit, words[last])
		} else {
			words = append(words, digit)
		}
		candidates = append(candidates, move)
	}
	values, err := m.Values(words...)
	if err != nil {
		return nil, err
	}
	var moves []int
	for i, move := range candidates {
		if values[i/wordSize]>>(i%wordSize)&1 == 1 {
			moves = append(moves, move)
		}
	}
	return moves, nil
}

// ReadRun returns the run over the first steps of the unrolling.
func (u *Unrolling) ReadRun(m Model, steps int) (*flat.Run, error) {
	start, err := u.ReadState(m)
	run := &flat.Run{Start: start}
	for time := 0; err == nil && time < steps; time++ {
		var firings []model.Firing
		firings, err = u.ReadFirings(m, time)
		run.Firings = append(run.Firings, firings...)
	}
	if err != nil {
		return nil, err
	}
	return run, nil
}
