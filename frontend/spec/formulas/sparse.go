package formulas

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/term"
)

// A table whose keys are sequences or records often has room for far more of them than the module's invariants allow.
// A sparse encoding has no cells for the keys that an invariant rules out. It does not trust the invariant: a step that
// would store such a key strays instead, into a state in which every goal is true. Until a run strays it is encoded
// exactly, so whatever is proved of the System holds of the module. A witness that strays does not replay, and calls
// for the encoding with all cells.

// Sparse is the closeness of the first encoding of a module that is checked by itself.
const Sparse = -1

// fewestSpared is how many keys an invariant must rule out, and at least half of all, for their cells to be left out.
var fewestSpared = 40

// spare finds the keys that each table keeps, given the initial values of the globals.
func (x *executor) spare(initial []*datum) {
	if x.closeness != Sparse || len(x.program.Threads) > 0 {
		return
	}
	var tables []*tree.Var
	cells := 0
	for _, v := range x.program.Globals {
		if t := v.Type; isTable(t) && v.Shared && t.Key.Kind > types.Ref && initial[v.Index] != nil && !x.writtenOnTrial(v) {
			if keys := x.program.Scope.Count(t.Key); keys > fewestSpared {
				tables, cells = append(tables, v), cells+keys
			}
		}
	}
	if tables == nil {
		return
	}
	x.allocateAll(&model.System{}, initial)
	demanded, whole := x.demands(200*cells), x.globals
	x.storage, x.globals, x.leaves = make([]storage, len(initial)), nil, 0
	for _, v := range tables {
		st, all := &x.storage[v.Index], whole[v.Index].cells
		for _, c := range all {
			if !demanded[x.Not(c.present)] {
				st.keys = append(st.keys, c.constant)
			}
		}
		spared := len(all) - len(st.keys)
		if st.sparse = spared >= max(fewestSpared, len(st.keys)) && st.keys != nil && x.outside(initial[v.Index], st.keys).IsFalse(); st.sparse && x.strayed == nil {
			x.strayed = x.BoolVar()
		}
	}
}

// writtenOnTrial reports whether a command whose changes are undone writes a global. It would not pass on that it strays.
func (x *executor) writtenOnTrial(v *tree.Var) (found bool) {
	bodies := []*tree.Cmd{x.program.Init}
	for _, r := range slices.Concat(x.program.Routines, x.program.Actions) {
		bodies = append(bodies, r.Body)
	}
	tree.EachCommand(bodies, func(c *tree.Cmd) {
		found = found || (c.Verb == tree.Try || c.Verb == tree.Quantify) && x.program.EffectsOf(c).Writes[v]
	})
	return found
}

// demands has the conjuncts of those invariants that can be written out within some number of operations.
func (x *executor) demands(operations int) map[*term.Term]bool {
	demanded, inputs := map[*term.Term]bool{}, len(x.inputs)
	for _, claim := range x.program.Claims {
		if claim.Kind != tree.Invariant || recurs(x.program.EffectsOf(claim.Body)) {
			continue
		}
		x.attempt(operations, func() {
			for _, conjunct := range x.Conjuncts(x.Not(x.witness(claim))) {
				demanded[conjunct] = true
			}
		})
	}
	x.inputs = x.inputs[:inputs]
	return demanded
}

// outside says that a table has a key that is not among some, which are in ascending order.
func (x *executor) outside(d *datum, keys []*value.Value) *term.Term {
	var ways []*term.Term
	for _, c := range d.cells {
		if _, kept := slices.BinarySearchFunc(keys, c.constant, value.Compare); !kept {
			ways = append(ways, c.present)
		}
	}
	for _, c := range d.extras {
		var hits []*term.Term
		for _, key := range keys {
			hits = append(hits, x.equal(c.key, x.lift(d.typ.Key, key)))
		}
		ways = append(ways, x.And(c.present, x.Not(x.Or(hits...))))
	}
	return x.Or(ways...)
}

// store gives a global a value that is in scope where a condition holds.
func (x *executor) store(cond *term.Term, s state, v *tree.Var, d *datum) []branch {
	if x.storage == nil || !x.storage[v.Index].sparse {
		return []branch{{cond: cond, state: s.with(v, x.confined(d, v.Type))}}
	}
	keys := x.storage[v.Index].keys
	strays := x.outside(d, keys)
	return []branch{
		{ending: ending{kind: straying}, cond: x.And(cond, strays)},
		{cond: x.And(cond, x.Not(strays)), state: s.with(v, x.restricted(d, v.Type, keys))},
	}
}

// strays says that one of some branches strays. What really happens then is a guess.
func (x *executor) strays(branches []branch) *term.Term {
	cond := x.when(outcomes{branches: branches}, straying)
	if cond.IsFalse() {
		return cond
	}
	return x.And(cond, x.guess())
}

// addStraying adds the slot that says that a run has strayed, if the encoding is sparse.
func (x *executor) addStraying(system *model.System) {
	if x.strayed != nil {
		system.Slots = append(system.Slots, model.Slot{Name: "(a key that an invariant rules out has been stored)", Var: x.strayed})
		system.Init = x.And(system.Init, x.Not(x.strayed))
		system.Expected = append(system.Expected, model.Expectation{Text: "no key that an invariant rules out is stored", Holds: x.Not(x.strayed)})
	}
}
