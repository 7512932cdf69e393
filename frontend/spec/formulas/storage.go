package formulas

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/term"
)

// storage is where a global is kept: nowhere if it never changes and is constant, and otherwise in a slot for each
// leaf. A set, a function or a heap has an array for each leaf of an entry, with a cell for each key in scope.
type storage struct {
	constant *value.Value
	// first is the index of the first of the slots.
	first int
	slots []*term.Term
	index *term.Sort
	// keys has a table's key for each cell. Unless it is sparse, those are all in scope.
	keys   []*value.Value
	sparse bool
}

func isTable(t *types.Type) bool { return t.Kind == types.Set || t.Kind == types.Func }

// allocateAll makes the present state, in which a global that keeps a constant initial value is that constant.
func (x *executor) allocateAll(system *model.System, initial []*datum) {
	for i, v := range x.program.Globals {
		if constant := x.constant(initial[i]); constant != nil && !v.Shared {
			x.storage[i].constant, x.globals = constant, append(x.globals, x.lift(v.Type, constant))
		} else {
			x.globals = append(x.globals, x.allocate(system, v))
		}
	}
}

// allocate gives a global its slots, and returns what they hold.
func (x *executor) allocate(system *model.System, v *tree.Var) *datum {
	x.pos = v.Pos
	st := &x.storage[v.Index]
	st.first = len(system.Slots)
	var keys []*value.Value
	var names []string
	r := reader{executor: x, named: true, next: func(l leaf) *term.Term {
		if x.leaves += max(1, len(keys)); x.leaves > MaxLeaves {
			x.refuse("with %s the state is past the limit on its size, %d scalars; narrow the scope", v.Name, MaxLeaves)
		}
		sort := l.sort
		if keys != nil {
			sort = term.NewArray(st.index, l.sort, len(keys))
		}
		slot := x.Var(sort, l.size)
		st.slots, system.Slots = append(st.slots, slot), append(system.Slots, model.Slot{Name: l.name, Var: slot, Values: l.values, Cells: names})
		if keys != nil {
			return x.Select(slot, x.Const(st.index, 0))
		}
		return slot
	}}
	if !isTable(v.Type) {
		return r.read(v.Type, v.Name)
	}
	if !st.sparse {
		st.keys = x.domain(v.Type.Key)
	}
	keys = st.keys
	for _, key := range keys {
		names = append(names, x.printer.Text(v.Type.Key, key))
	}
	if st.index = term.Bits(term.WidthFor(uint64(len(keys)))); v.Type.Key.Kind != types.Int && v.Type.Key.Kind <= types.Ref {
		st.index = x.least(v.Type.Key).term.Sort
	}
	r.entry(v.Type, v.Name+"!", v.Name)
	d := &datum{typ: v.Type, table: table{complete: v.Type.Key}}
	if st.sparse {
		d.complete = nil
	} else if indexable(v.Type.Key) {
		d.journal = &journal{layout: v.Type, arrays: st.slots}
	}
	for i, key := range keys {
		c := cell{constant: key, key: x.lift(v.Type.Key, key)}
		c.present, c.result = x.readCell(v.Type, st.slots, x.Const(st.index, uint64(i)))
		d.cells = append(d.cells, c)
	}
	return d
}

// rows lays out a global's value: a row of leaves for each cell of its arrays, or else just one.
func (x *executor) rows(v *tree.Var, d *datum) [][]*term.Term {
	if !isTable(v.Type) {
		return [][]*term.Term{x.write(nil, d, v.Type, x.True)}
	}
	var rows [][]*term.Term
	if st := x.storage[v.Index]; st.sparse {
		d = x.restricted(d, v.Type, st.keys)
	} else {
		d = x.confinedTable(d, v.Type)
	}
	for _, c := range d.cells {
		rows = append(rows, x.writeCell(nil, c, v.Type, x.True))
	}
	return rows
}

// stored says that the slots of a global hold a value.
func (x *executor) stored(v *tree.Var, d *datum) *term.Term {
	st := x.storage[v.Index]
	var parts []*term.Term
	for i, row := range x.rows(v, d) {
		for j, slot := range st.slots {
			if st.index != nil {
				slot = x.Select(slot, x.Const(st.index, uint64(i)))
			}
			parts = append(parts, x.Eq(slot, row[j]))
		}
	}
	return x.And(parts...)
}

// updates changes the slots from what they hold in one state to what they hold in another.
func (x *executor) updates(before, after []*datum) []model.Update {
	var updates []model.Update
	for _, v := range x.program.Globals {
		if before[v.Index] == after[v.Index] {
			continue
		}
		st := x.storage[v.Index]
		values := x.changed(v, before[v.Index], after[v.Index])
		for j, slot := range st.slots {
			if values[j] != slot {
				updates = append(updates, model.Update{Slot: st.first + j, Value: values[j]})
			}
		}
	}
	return updates
}

// changed is what the slots of a global hold once it has gone from one value to another.
func (x *executor) changed(v *tree.Var, before, after *datum) []*term.Term {
	st := x.storage[v.Index]
	if j := after.journal; j != nil && j.layout == v.Type && j.arrays[0] == st.slots[0] {
		return x.stores(j)
	}
	values, old := slices.Clone(st.slots), x.rows(v, before)
	for i, row := range x.rows(v, after) {
		for j, leaf := range row {
			switch {
			case leaf == old[i][j]:
			case st.index == nil:
				values[j] = leaf
			default:
				values[j] = x.Store(values[j], x.Const(st.index, uint64(i)), leaf)
			}
		}
	}
	return values
}

// Globals is the state that some values of the slots stand for.
func (e *Encoder) Globals(values model.Values) []*value.Value {
	globals := make([]*value.Value, len(e.storage))
	e.concretely(func(x *executor) {
		rest := []uint64(values)
		for _, v := range e.program.Globals {
			st := e.storage[v.Index]
			if globals[v.Index] = st.constant; st.constant != nil {
				continue
			}
			if st.index == nil {
				globals[v.Index] = x.constant(x.concrete(&rest).read(v.Type, ""))
				continue
			}
			d := &datum{typ: v.Type}
			for i, key := range st.keys {
				row := make([]uint64, len(st.slots))
				for j := range row {
					row[j] = rest[j*len(st.keys)+i]
				}
				c := cell{constant: key, key: x.lift(v.Type.Key, key)}
				c.present, c.result = x.concrete(&row).entry(v.Type, "", "")
				d.cells = append(d.cells, c)
			}
			globals[v.Index], rest = x.constant(d), rest[len(st.slots)*len(st.keys):]
		}
	})
	return globals
}
