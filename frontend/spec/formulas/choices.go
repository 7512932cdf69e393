package formulas

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/term"
)

// input makes a variable for a choice.
func (x *executor) input(sort *term.Sort, size int) *term.Term {
	v := x.Var(sort, size)
	x.inputs = append(x.inputs, v)
	return v
}

// fresh is any value of a type, within the scope or else within some room.
func (x *executor) fresh(t *types.Type, room *extent) *datum {
	return reader{executor: x, room: room, next: func(l leaf) *term.Term { return x.input(l.sort, l.size) }}.read(t, "")
}

// candidate is a value that a variable can have where a condition holds.
type candidate struct {
	cond  *term.Term
	datum *datum
}

// drawnFrom lists the members of a set, the keys of a function or the prefixes of a sequence.
func (x *executor) drawnFrom(whole *datum) []candidate {
	var all []candidate
	if whole.typ.Kind == types.Seq {
		var has []*term.Term
		for length := range len(whole.items) + 1 {
			all = append(all, candidate{x.hasAt(whole, length-1), sequence(whole.typ, whole.items, has)})
			has = append(has, x.True)
		}
	}
	for _, c := range whole.entries() {
		if !c.present.IsFalse() {
			all = append(all, candidate{c.present, c.key})
		}
	}
	return all
}

func (x *executor) choose(c *tree.Cmd, s state) outcomes {
	if c.Expr == nil {
		if c.Unused && !c.Var.Type.HasRef() {
			return x.proceed(x.True, x.set(s, c.Var, x.least(c.Var.Type)))
		}
		chosen := x.fresh(c.Var.Type, nil)
		return x.proceed(x.allocated(chosen, c.Var.Type, s), x.set(s, c.Var, chosen))
	}
	whole, defined := x.evaluate(c.Expr, s)
	var conds []*term.Term
	var ways []*datum
	if whole != nil {
		for _, way := range x.drawnFrom(whole) {
			conds, ways = append(conds, way.cond), append(ways, way.datum)
		}
	}
	switch len(ways) {
	case 0:
		return x.proceed(x.False, s)
	case 1:
		return x.proceed(x.And(defined, conds[0]), x.set(s, c.Var, ways[0]))
	}
	which := x.input(x.enum(len(ways)), len(ways))
	var chosen *datum
	if whole.typ.Kind == types.Seq {
		chosen = x.prefixOf(whole, which)
	} else {
		chosen = x.merge(func(ways []*term.Term) *term.Term { return x.Case(which, ways...) }, ways)
	}
	o := x.proceed(x.And(defined, x.Case(which, conds...)), x.set(s, c.Var, chosen))
	return outcomes{o.branches, x.And(defined, x.Or(conds...))}
}

// bindings lists the values of a quantified variable.
func (x *executor) bindings(b tree.Binder, s state) []candidate {
	var all []candidate
	if b.Among != nil {
		if whole, _ := x.evaluate(b.Among, s); whole != nil {
			for _, way := range x.drawnFrom(whole) {
				if !b.Drawn {
					way.cond = x.And(way.cond, x.fits(way.datum, b.Var.Type, types.AllLimits))
				}
				if !way.cond.IsFalse() {
					all = append(all, way)
				}
			}
		}
		return all
	}
	for _, v := range x.domain(b.Var.Type) {
		d := x.lift(b.Var.Type, v)
		if cond := x.allocated(d, b.Var.Type, s); !cond.IsFalse() {
			all = append(all, candidate{cond, d})
		}
	}
	return all
}

// quantifier writes out ALL or EXISTS over a pure body.
func (x *executor) quantifier(e *tree.Expr, s state) *term.Term {
	var decisive []*term.Term
	for _, binding := range x.bindings(e.Binder, s) {
		holds := x.holds(e.Args[0], x.set(s, e.Binder.Var, binding.datum))
		if e.Op == tree.All {
			holds = x.Not(holds)
		}
		decisive = append(decisive, x.And(binding.cond, holds))
	}
	if e.Op == tree.All {
		return x.Not(x.Or(decisive...))
	}
	return x.Or(decisive...)
}

// verdict is the outcomes of a command that returns a truth value, with false where it has none.
func (x *executor) verdict(c *tree.Cmd, s state) outcomes {
	return x.resultOr(c, s, x.boolean(x.False))
}

// resultOr is the outcomes of a command that returns a value, with another value where it has none.
func (x *executor) resultOr(c *tree.Cmd, s state, otherwise *datum) outcomes {
	routine := x.routine
	defer func() { x.routine = routine }()
	x.routine = &tree.Routine{} // its returns are its own, and no call in it is in tail position of another
	o, none := x.watch(c, s)
	return x.otherwise(o, none, func() outcomes {
		return x.only(branch{ending{kind: returning}, x.True, state{globals: s.globals}, []*datum{otherwise}})
	})
}

// returns says that a command returns a truth value.
func (x *executor) returns(o outcomes, truth bool) *term.Term {
	for _, b := range o.branches {
		if b.kind == returning {
			return x.And(b.cond, x.Eq(b.values[0].term, x.Truth(truth)))
		}
	}
	return x.False
}

// quantify writes out ALL or EXISTS over a body that makes calls.
func (x *executor) quantify(c *tree.Cmd, s state) outcomes {
	if c.Expr.Op == tree.Collect {
		return x.gathering(c, s)
	}
	seeks := c.Expr.Op == tree.Exists
	var beyond, all []branch
	if len(c.Parts) > 1 {
		beyond = x.execute(c.Parts[1], s).branches
	}
	valid, decided := x.True, x.False
	for _, binding := range x.bindings(c.Expr.Binder, s) {
		o := x.verdict(c.Parts[0], x.set(s, c.Expr.Binder.Var, binding.datum))
		valid = x.And(valid, x.Implies(binding.cond, x.when(o)))
		decided = x.Or(decided, x.And(binding.cond, x.returns(o, seeks)))
		all = append(all, x.guarded(binding.cond, o.branches)...)
	}
	abnormal, stopped := x.foremost(slices.Concat(beyond, all), s, false)
	result := x.set(s, c.Var, x.boolean(x.Eq(decided, x.Truth(seeks))))
	normal := branch{cond: x.Or(decided, x.Not(stopped)), state: result}
	return outcomes{x.guarded(valid, append(x.guarded(x.Not(decided), abnormal), normal)), x.True}
}

// foremost has, of the branches of a body's bindings that do not return, the first Mishap happen.
// It also says when there is one.
func (x *executor) foremost(branches []branch, s state, inOrder bool) (abnormal []branch, some *term.Term) {
	mishap := func(b branch) tree.Mishap { return tree.Mishap{Cut: b.kind == cutOff, Name: b.exception} }
	branches = slices.DeleteFunc(branches, func(b branch) bool { return b.kind != raising && b.kind != looping && b.kind != cutOff })
	if !inOrder {
		slices.SortStableFunc(branches, func(a, b branch) int { return x.program.CompareMishaps(mishap(a), mishap(b)) })
	}
	some = x.False
	for _, b := range branches {
		if b.state = (state{}); b.kind == raising {
			b.state = s
		}
		b.cond, some = x.And(b.cond, x.Not(some)), x.Or(some, b.cond)
		abnormal = x.join(b.cond, []branch{b}, abnormal)
	}
	return abnormal, some
}
