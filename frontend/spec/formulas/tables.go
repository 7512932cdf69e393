package formulas

import (
	"slices"

	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/term"
)

// table is a set or a function. No two entries that are present have the same key.
type table struct {
	// cells have constant keys, in ascending order. Extras have keys that are formulas.
	cells, extras []cell
	// complete is the type, if any, whose values in scope are exactly the keys of the cells, and of no extra.
	complete *types.Type
	// journal may be nil.
	journal *journal
}

type cell struct {
	constant *value.Value
	key      *datum
	present  *term.Term
	// result is nil in a set, and may be where the cell is never present.
	result *datum
}

func (t *table) entries() []cell {
	if len(t.extras) == 0 {
		return t.cells
	}
	return slices.Concat(t.cells, t.extras)
}

func (t *table) search(key *value.Value) (int, bool) {
	return slices.BinarySearchFunc(t.cells, key, func(c cell, key *value.Value) int { return value.Compare(c.constant, key) })
}

// matches lists the entries that a key can name, and when it does. Unless told to look, it takes a cell to be there.
func (x *executor) matches(d, key *datum, look bool) (conds []*term.Term, results []*datum) {
	cells := d.cells
	if constant := x.constant(key); constant != nil {
		i, found := d.search(constant)
		if cells = nil; found {
			cells = d.cells[i : i+1]
		}
	}
	for _, c := range slices.Concat(cells, d.extras) {
		if c.present.IsFalse() {
			continue
		}
		cond := x.equal(key, c.key)
		if look || len(d.extras) > 0 {
			cond = x.And(cond, c.present)
		}
		if !cond.IsFalse() {
			conds, results = append(conds, cond), append(results, c.result)
		}
	}
	return conds, results
}

// has says that a set has a member, or a function a key.
func (x *executor) has(d, key *datum) *term.Term {
	if x.consults(d.journal, key) {
		present, _ := x.lookUp(d.journal, key)
		return present
	}
	conds, _ := x.matches(d, key, true)
	return x.Or(conds...)
}

// apply is a function's result where it has one. It is nil if it never does.
func (x *executor) apply(f, key *datum) *datum {
	if x.consults(f.journal, key) {
		_, result := x.lookUp(f.journal, key)
		return result
	}
	conds, results := x.matches(f, key, false)
	return x.merge(x.firstOf(conds), results)
}

// editable is a copy of a table that put may change until it is used.
func editable(d *datum) *datum {
	return &datum{typ: d.typ, table: table{cells: slices.Clone(d.cells), extras: slices.Clone(d.extras), complete: d.complete, journal: d.journal}}
}

// put gives a key an entry where a condition holds.
func (x *executor) put(d *datum, cond *term.Term, key, result *datum) {
	if cond.IsFalse() {
		return
	}
	d.journal = d.journal.with(&edit{cond, key, result, true})
	for i, c := range d.extras {
		d.extras[i].present = x.And(c.present, x.Not(x.And(cond, x.equal(key, c.key))))
	}
	d.extras = slices.DeleteFunc(d.extras, func(c cell) bool { return c.present.IsFalse() })
	set := func(c *cell, hit *term.Term) {
		c.present, c.result = x.Or(c.present, hit), x.ite(hit, result, c.result)
	}
	if constant := x.constant(key); constant != nil {
		i, found := d.search(constant)
		if !found {
			d.cells, d.complete = slices.Insert(d.cells, i, cell{constant, key, x.False, nil}), nil
		}
		set(&d.cells[i], cond)
		return
	}
	var hits []*term.Term
	for i := range d.cells {
		if hit := x.equal(key, d.cells[i].key); !hit.IsFalse() {
			set(&d.cells[i], x.And(cond, hit))
			hits = append(hits, hit)
		}
	}
	if d.complete != nil {
		hits = []*term.Term{x.fits(key, d.complete, types.AllLimits)}
	}
	if elsewhere := x.And(cond, x.Not(x.Or(hits...))); !elsewhere.IsFalse() {
		d.extras = append(d.extras, cell{nil, key, elsewhere, result})
	}
}

// filtered keeps the entries whose keys pass a test.
func (x *executor) filtered(d *datum, keep func(key *datum) *term.Term) *datum {
	kept := editable(d)
	kept.journal = nil
	for _, list := range [][]cell{kept.cells, kept.extras} {
		for i, c := range list {
			if x.spend(1); !c.present.IsFalse() {
				list[i].present = x.And(c.present, keep(c.key))
			}
		}
	}
	kept.extras = slices.DeleteFunc(kept.extras, func(c cell) bool { return c.present.IsFalse() })
	return kept
}

// without is a table less the keys that another has.
func (x *executor) without(d, other *datum) *datum {
	kept := x.filtered(d, func(key *datum) *term.Term { return x.Not(x.has(other, key)) })
	kept.journal = d.journal
	for _, c := range other.entries() {
		kept.journal = kept.journal.with(&edit{cond: c.present, key: c.key})
	}
	return kept
}

// within says that every entry of one table is in another.
func (x *executor) within(a, b *datum) *term.Term {
	shares := func(present *term.Term, key, result *datum) *term.Term {
		there := x.has(b, key)
		if result != nil && !there.IsFalse() {
			there = x.And(there, x.equal(result, x.apply(b, key)))
		}
		return x.Implies(present, there)
	}
	if a.journal.sameArrays(b.journal) {
		return x.everyEdited(func(key *datum) *term.Term {
			present, result := x.lookUp(a.journal, key)
			return shares(present, key, result)
		}, a.journal, b.journal)
	}
	var all []*term.Term
	for _, c := range a.entries() {
		if !c.present.IsFalse() {
			all = append(all, shares(c.present, c.key, c.result))
		}
	}
	return x.And(all...)
}

func (x *executor) mergeTables(choose selector, ways []*datum, t *types.Type) *datum {
	merged := &datum{typ: t, table: table{journal: x.mergeJournals(choose, ways)}}
	var keys []cell
	extras := 0
	for _, way := range ways {
		if way != nil {
			keys, extras = append(keys, way.cells...), max(extras, len(way.extras))
		}
	}
	slices.SortFunc(keys, func(a, b cell) int { return value.Compare(a.constant, b.constant) })
	keys = slices.CompactFunc(keys, func(a, b cell) bool { return a.constant == b.constant })
	for _, way := range ways {
		if way != nil && way.complete != nil && len(way.cells) == len(keys) {
			merged.complete = way.complete
		}
	}
	if slices.ContainsFunc(ways, func(way *datum) bool { return way != nil && len(way.extras) > 0 && way.complete != merged.complete }) {
		merged.complete = nil
	}
	absent := cell{present: x.False}
	mergeCells := func(c cell, find func(*datum) cell) cell {
		found := gather(ways, find)
		present, keys, results := make([]*term.Term, len(ways)), make([]*datum, len(ways)), make([]*datum, len(ways))
		for i, other := range found {
			present[i], keys[i], results[i] = other.present, other.key, other.result
		}
		if c.present, c.result = x.pick(choose, present), x.merge(choose, results); c.constant == nil {
			c.key = x.merge(choose, keys)
		}
		return c
	}
	for _, key := range keys {
		merged.cells = append(merged.cells, mergeCells(key, func(way *datum) cell {
			if i, found := way.search(key.constant); found {
				return way.cells[i]
			}
			return absent
		}))
	}
	for i := range extras {
		merged.extras = append(merged.extras, mergeCells(cell{}, func(way *datum) cell {
			if i < len(way.extras) {
				return way.extras[i]
			}
			return absent
		}))
	}
	return merged
}

// confinedTable has one cell for each key in scope, and nothing else.
func (x *executor) confinedTable(d *datum, t *types.Type) *datum {
	if d.journal.unchanged(t) && d.typ == t {
		return d
	}
	source := d
	if d.complete == t.Key {
		source = &datum{typ: t, table: table{cells: d.cells}}
	}
	confined := x.restricted(source, t, x.domain(t.Key))
	confined.complete, confined.journal = t.Key, x.confinedJournal(d.journal, t)
	if slices.EqualFunc(confined.cells, d.entries(), func(a, b cell) bool {
		return a.constant == b.constant && a.present == b.present && a.result == b.result
	}) && d.complete == t.Key && d.journal == nil {
		return d
	}
	return confined
}

// restricted has one cell for each of some keys, with a confined result, and nothing else.
func (x *executor) restricted(d *datum, t *types.Type, keys []*value.Value) *datum {
	kept := &datum{typ: t}
	for _, key := range keys {
		c := cell{constant: key, key: x.lift(t.Key, key)}
		if c.present = x.has(d, c.key); t.Kind == types.Func && !c.present.IsFalse() {
			c.result = x.confined(x.apply(d, c.key), t.Elem)
		}
		kept.cells = append(kept.cells, c)
	}
	x.spend(len(keys))
	return kept
}

// domain lists a type's values in scope.
func (x *executor) domain(t *types.Type) []*value.Value {
	if x.program.Scope.Count(t) > MaxKeys {
		x.refuse("%v has more values than the limit for writing them all out, %d; narrow it or the scope", t, MaxKeys)
	}
	return x.program.Domain(t)
}
