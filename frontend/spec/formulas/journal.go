package formulas

import (
	"slices"

	"bmc/frontend/spec/types"
	"bmc/system/term"
)

// A table that is kept in the state's arrays remembers so, and a wide one also remembers the few changes that have been
// made to it since. A key that is a formula is then looked up, and a step is written, in a size that does not grow with
// the number of keys. That is what lets a solver's theory of arrays do without the cells.

// wideKeys is the number of keys from which a table is wide.
var wideKeys = 256

// mostEdits is the length of the longest journal.
const mostEdits = 24

// journal says that a table is what some arrays hold, after some edits. It never changes once made.
type journal struct {
	// layout is the type of the global that the arrays belong to.
	layout *types.Type
	arrays []*term.Term
	edits  []*edit
}

// edit gives a key an entry, or takes it away, where a condition holds.
type edit struct {
	cond        *term.Term
	key, result *datum
	present     bool
}

// indexable reports whether a key of a type has a formula for its place among the others.
func indexable(key *types.Type) bool {
	if key.Kind == types.Record {
		return !slices.ContainsFunc(key.Parts, func(part *types.Type) bool { return !indexable(part) })
	}
	return key.Kind <= types.Ref
}

func (j *journal) wide() bool { return j != nil && j.arrays[0].Sort.Size >= wideKeys }

// unchanged reports whether a table is just what the arrays of a global of some type hold.
func (j *journal) unchanged(t *types.Type) bool {
	return j != nil && j.layout == t && len(j.edits) == 0
}

// with is the journal after more edits, or nil if it is not worth keeping.
func (j *journal) with(edits ...*edit) *journal {
	if !j.wide() || len(j.edits)+len(edits) > mostEdits {
		return nil
	}
	return &journal{j.layout, j.arrays, slices.Concat(j.edits, edits)}
}

// sameArrays reports whether two journals start from one table.
func (j *journal) sameArrays(other *journal) bool {
	return j != nil && other != nil && j.arrays[0] == other.arrays[0]
}

// indexesWideTable reports whether a global that is wide has keys of some type.
func (x *executor) indexesWideTable(key *types.Type) bool {
	return slices.ContainsFunc(x.globals, func(d *datum) bool { return d.journal.wide() && types.Same(d.typ.Key, key) })
}

// consults reports whether a key is better looked up in a table's journal than in its cells.
func (x *executor) consults(j *journal, key *datum) bool {
	return j != nil && (j.wide() || key.typ.Kind <= types.Ref) && x.constant(key) == nil
}

// index is the place of a key in a journal's arrays, and whether they have one for it.
func (x *executor) index(j *journal, key *datum) (index, inRange *term.Term) {
	t, sort := j.layout.Key, j.arrays[0].Sort.Index
	if t.Kind != types.Int && t.Kind != types.Record {
		return key.term, x.True
	}
	return x.rank(key, t, sort), x.fits(key, t, types.AllLimits)
}

// rank is the place of a key among the values of its type, as a bit-vector.
func (x *executor) rank(key *datum, t *types.Type, sort *term.Sort) *term.Term {
	switch t.Kind {
	case types.Int:
		low, _ := x.program.Scope.Bounds(t)
		return x.above(key, low, sort.Width)
	case types.Record:
		rank := x.Const(sort, 0)
		for i, part := range t.Parts {
			rank = x.Binary(term.OpMul, rank, x.Const(sort, uint64(x.program.Scope.Count(part))))
			rank = x.Binary(term.OpAdd, rank, x.rank(key.items[i], part, sort))
		}
		return rank
	}
	ranks := make([]*term.Term, x.choices(t))
	for i := range ranks {
		ranks[i] = x.Const(sort, uint64(i))
	}
	x.spend(len(ranks))
	return x.Case(key.term, ranks...)
}

// lookUp says whether a table has a key, and gives a function's result where it does.
func (x *executor) lookUp(j *journal, key *datum) (present *term.Term, result *datum) {
	index, inRange := x.index(j, key)
	present, result = x.readCell(j.layout, j.arrays, index)
	present = x.And(inRange, present)
	for _, e := range j.edits {
		hit := x.And(e.cond, x.equal(key, e.key))
		present, result = x.Ite(hit, x.Truth(e.present), present), x.ite(hit, e.result, result)
	}
	return present, result
}

// everyEdited says that each key which some journals edit passes a test.
func (x *executor) everyEdited(test func(key *datum) *term.Term, journals ...*journal) *term.Term {
	var all []*term.Term
	for _, j := range journals {
		for _, e := range j.edits {
			all = append(all, test(e.key))
		}
	}
	return x.And(all...)
}

// mergeJournals is the journal of a selection among tables, any of which may be nil where it does not matter.
func (x *executor) mergeJournals(choose selector, ways []*datum) *journal {
	var common *journal
	for _, way := range ways {
		switch {
		case way == nil:
		case !way.journal.wide() || common != nil && !common.sameArrays(way.journal):
			return nil
		case common == nil:
			common = way.journal
		default:
			shared := 0
			for shared < min(len(common.edits), len(way.journal.edits)) && common.edits[shared] == way.journal.edits[shared] {
				shared++
			}
			common = &journal{common.layout, common.arrays, common.edits[:shared]}
		}
	}
	var own []*edit
	for i, way := range ways {
		if way == nil || slices.Index(ways, way) < i {
			continue
		}
		chosen := x.pick(choose, gather(ways, func(other *datum) *term.Term { return x.Truth(other == way) }))
		for _, e := range way.journal.edits[len(common.edits):] {
			own = append(own, &edit{x.And(chosen, e.cond), e.key, e.result, e.present})
		}
	}
	return common.with(own...)
}

// confinedJournal is that of a table where it is known to be in scope.
func (x *executor) confinedJournal(j *journal, t *types.Type) *journal {
	if j == nil || j.layout != t {
		return nil
	}
	edits := slices.Clone(j.edits)
	for i, e := range edits {
		if result := x.confined(e.result, t.Elem); result != e.result {
			edits[i] = &edit{e.cond, e.key, result, e.present}
		}
	}
	return &journal{t, j.arrays, edits}
}

// stores is what a confined journal makes of each of its arrays.
func (x *executor) stores(j *journal) []*term.Term {
	arrays := slices.Clone(j.arrays)
	for _, e := range j.edits {
		index, inRange := x.index(j, e.key)
		for i, leaf := range x.writeCell(nil, cell{present: x.Truth(e.present), result: e.result}, j.layout, x.True) {
			arrays[i] = x.Ite(x.And(e.cond, inRange), x.Store(arrays[i], index, leaf), arrays[i])
		}
	}
	return arrays
}
