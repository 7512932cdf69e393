package flat

import (
	"slices"
	"strconv"

	"bmc/system/model"
	"bmc/system/term"
)

// flattener replaces arrays by their cells.
type flattener struct {
	terms   *term.Builder
	first   []int // the first flat slot of each slot of the source
	slots   []model.Slot
	arrays  map[*term.Term][]*term.Term
	scalars *term.Rewriter // nil if no slot is an array
	// owners has the source's slot for each flat one, and sources that of each array variable.
	owners  []int
	sources map[*term.Term]int
}

// HasArrays reports whether the source has any.
func (s *System) HasArrays() bool { return s.flattener.scalars != nil }

// ArrayOf returns the source's slot whose variable an array is.
func (s *System) ArrayOf(t *term.Term) (slot int, ok bool) {
	slot, ok = s.flattener.sources[t]
	return slot, ok
}

// FirstCell is the slot for the first cell of an array variable. The others follow it.
func (s *System) FirstCell(array *term.Term) int {
	return s.flattener.first[s.flattener.sources[array]]
}

// Cell returns the array variable and the index that a slot stands for, if it is a cell.
func (s *System) Cell(slot int) (array *term.Term, index uint64, ok bool) {
	owner := s.flattener.owners[slot]
	array = s.Source.Slots[owner].Var
	return array, uint64(slot - s.flattener.first[owner]), array.Sort.Kind == term.KindArray
}

func newFlattener(source *model.System) (*flattener, []model.Slot) {
	f := &flattener{terms: source.Terms, arrays: map[*term.Term][]*term.Term{}, sources: map[*term.Term]int{}}
	for owner, slot := range source.Slots {
		f.first = append(f.first, len(f.slots))
		sort := slot.Var.Sort
		if sort.Kind != term.KindArray {
			f.slots, f.owners = append(f.slots, slot), append(f.owners, owner)
			continue
		}
		f.sources[slot.Var] = owner
		for i := range sort.Size {
			index := strconv.Itoa(i)
			if i < len(slot.Cells) {
				index = slot.Cells[i]
			}
			cell := f.terms.Var(sort.Elem, slot.Var.Size())
			f.arrays[slot.Var], f.owners = append(f.arrays[slot.Var], cell), append(f.owners, owner)
			f.slots = append(f.slots, model.Slot{Name: slot.Name + "[" + index + "]", Var: cell, Values: slot.Values})
		}
		f.scalars = term.NewRewriter(f.terms, f.replaceSelect)
	}
	return f, f.slots
}

func (f *flattener) scalar(t *term.Term) *term.Term {
	if f.scalars == nil || t == nil {
		return t
	}
	return f.scalars.Rewrite(t)
}

func (f *flattener) replaceSelect(t *term.Term) *term.Term {
	if t.Op != term.OpSelect {
		return nil
	}
	index, cells := f.scalar(t.Args[1]), f.cells(t.Args[0])
	for len(cells) < index.Sort.Size {
		cells = append(slices.Clip(cells), cells[len(cells)-1])
	}
	return f.terms.Case(index, cells...)
}

func (f *flattener) cells(array *term.Term) []*term.Term {
	if cells := f.arrays[array]; cells != nil {
		return cells
	}
	var cells []*term.Term
	if array.Op == term.OpStore {
		var stores []*term.Term
		base := array
		for ; base.Op == term.OpStore && f.arrays[base] == nil; base = base.Args[0] {
			stores = append(stores, base)
		}
		cells = slices.Clone(f.cells(base))
		for _, store := range slices.Backward(stores) {
			f.store(cells, f.scalar(store.Args[1]), f.scalar(store.Args[2]))
		}
	} else {
		cond, otherwise := f.scalar(array.Args[0]), f.cells(array.Args[2])
		for i, then := range f.cells(array.Args[1]) {
			cells = append(cells, f.terms.Ite(cond, then, otherwise[i]))
		}
	}
	f.arrays[array] = cells
	return cells
}

func (f *flattener) store(cells []*term.Term, index, value *term.Term) {
	if index.IsConst() && index.Value < uint64(len(cells)) {
		cells[index.Value] = value
		return
	}
	for i, old := range cells {
		cells[i] = f.terms.Ite(f.terms.Is(index, uint64(i)), value, old)
	}
}

// move flattens a move, and drops the updates that change nothing.
func (f *flattener) move(move model.Move) model.Move {
	var updates []model.Update
	if move.Guard.IsFalse() {
		move.Updates = nil
	}
	for _, update := range move.Updates {
		var values []*term.Term
		if update.Value.Sort.Kind == term.KindArray {
			values = f.cells(update.Value)
		} else {
			values = []*term.Term{f.scalar(update.Value)}
		}
		for i, value := range values {
			if slot := f.first[update.Slot] + i; value != f.slots[slot].Var {
				updates = append(updates, model.Update{Slot: slot, Value: value})
			}
		}
	}
	slices.SortFunc(updates, func(a, b model.Update) int { return a.Slot - b.Slot })
	move.Guard, move.Offered, move.Updates = f.scalar(move.Guard), f.scalar(move.Offered), updates
	return move
}
