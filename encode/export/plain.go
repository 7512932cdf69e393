package export

import (
	"slices"

	"bmc/system/model"
	"bmc/system/term"
)

var (
	errNotPlain = refuse("the model has inputs, arithmetic, arrays or several initial states, so it can be exported only as smt2")

	plainOps = []term.Op{term.OpConst, term.OpNot, term.OpAnd, term.OpOr, term.OpEq, term.OpIte, term.OpCase}
)

// initialValues returns each slot's one initial value. It also checks that the system is as plain as AIGER
// and Promela expect: slots that are only compared and chosen between.
func initialValues(system *model.System, targets []target) ([]uint64, error) {
	slots := slotIndex(system)
	roots := []*term.Term{system.Init}
	for _, t := range targets {
		roots = append(roots, t.goal)
	}
	for _, move := range system.Moves {
		roots = append(roots, move.Guard)
		for _, update := range move.Updates {
			roots = append(roots, update.Value)
		}
	}
	isPlain := true
	term.Walk(func(t *term.Term) bool {
		_, isSlot := slots[t]
		isPlain = isPlain && t.Sort.Kind != term.KindArray && (isSlot || slices.Contains(plainOps, t.Op))
		return isPlain
	}, roots...)
	if !isPlain {
		return nil, errNotPlain
	}

	values, isGiven := make([]uint64, len(slots)), make([]bool, len(slots))
	for _, part := range system.Terms.Conjuncts(system.Init) {
		variable, value, ok := assignment(part)
		if !ok {
			return nil, errNotPlain
		}
		values[slots[variable]], isGiven[slots[variable]] = value, true
	}
	for i, slot := range system.Slots {
		if !isGiven[i] && slot.Var.Size() > 1 {
			return nil, errNotPlain
		}
	}
	return values, nil
}

// assignment reads a formula that is true of exactly one value of one variable.
func assignment(formula *term.Term) (variable *term.Term, value uint64, ok bool) {
	negated := formula.Op == term.OpNot
	if negated {
		formula = formula.Args[0]
	}
	switch {
	case formula.Op == term.OpVar:
		variable, value = formula, 1
	case formula.Op == term.OpEq && formula.Args[0].IsConst():
		variable, value = formula.Args[1], formula.Args[0].Value
	case formula.Op == term.OpEq && formula.Args[1].IsConst():
		variable, value = formula.Args[0], formula.Args[1].Value
	default:
		return nil, 0, false
	}
	if negated {
		value = 1 - value
	}
	return variable, value, variable.Op == term.OpVar && (!negated || variable.Size() == 2)
}

func slotIndex(system *model.System) map[*term.Term]int {
	slots := make(map[*term.Term]int, len(system.Slots))
	for i, slot := range system.Slots {
		slots[slot.Var] = i
	}
	return slots
}

// slotWidth is the fewest bits that hold a slot's values, which may be fewer than its sort's.
func slotWidth(slot model.Slot) int { return term.WidthFor(uint64(slot.Var.Size())) }
