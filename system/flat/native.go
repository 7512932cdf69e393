package flat

import (
	"slices"

	"bmc/system/model"
	"bmc/system/term"
)

// suitsArrays reports whether the moves are far smaller with arrays than with cells. That is so where they change a few
// of very many cells, at places that they compute.
func (s *System) suitsArrays() bool {
	const fewestCells, saving = 256, 4
	if !slices.ContainsFunc(s.Source.Slots, func(slot model.Slot) bool {
		return slot.Var.Sort.Kind == term.KindArray && slot.Var.Sort.Size >= fewestCells
	}) {
		return false
	}
	var whole, byCell []*term.Term
	for i, move := range s.Moves {
		whole, byCell = append(whole, s.Source.Moves[i].Formulas()...), append(byCell, move.Formulas()...)
	}
	return saving*term.Size(whole...) < term.Size(byCell...)
}

// Original is a formula of this System in terms of the source's arrays. A part that Flatten made is what it was made from.
func (s *System) Original(t *term.Term) *term.Term {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.HasArrays() {
		return t
	}
	term.Walk(func(part *term.Term) bool {
		if part.Sort.Kind != term.KindArray && s.flattener.scalars.Seen(part) {
			if flattened := s.flattener.scalar(part); flattened != part && len(flattened.Args) > 0 && s.originals[flattened] == nil {
				s.originals[flattened] = part
			}
		}
		return true
	}, s.flattened...)
	if s.flattened = nil; s.restorer == nil {
		s.restorer = term.NewRewriter(s.Terms, s.restore)
	}
	return s.restorer.Rewrite(t)
}

func (s *System) restore(t *term.Term) *term.Term {
	if slot, isSlot := s.SlotOf(t); isSlot {
		if array, index, isCell := s.Cell(slot); isCell {
			return s.Terms.Select(array, s.Terms.Const(array.Sort.Index, index))
		}
	}
	return s.originals[t]
}

// changedBy says, of those clauses over the source's slots that a move touches, that they hold after it.
func (s *System) changedBy(move int, clauses []*term.Term) *term.Term {
	values := map[*term.Term]*term.Term{}
	for _, update := range s.Source.Moves[move].Updates {
		values[s.Source.Slots[update.Slot].Var] = update.Value
	}
	after := term.NewRewriter(s.Terms, func(t *term.Term) *term.Term { return values[t] })
	var changed []*term.Term
	for _, clause := range clauses {
		if later := after.Rewrite(clause); later != clause {
			changed = append(changed, later)
		}
	}
	return s.Terms.And(changed...)
}
