package formulas

import (
	"maps"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/system/term"
)

// state is the values of the globals and of the locals in reach. It is copied, never changed.
type state struct {
	globals []*datum
	locals  map[*tree.Var]*datum
}

func (s state) get(v *tree.Var) *datum {
	if v.Global {
		return s.globals[v.Index]
	}
	return s.locals[v]
}

func (s state) with(v *tree.Var, d *datum) state {
	if v.Global {
		s.globals = slices.Clone(s.globals)
		s.globals[v.Index] = d
		return s
	}
	locals := make(map[*tree.Var]*datum, len(s.locals)+1)
	maps.Copy(locals, s.locals)
	locals[v] = d
	return state{s.globals, locals}
}

// ending is how a command ends.
type ending struct {
	kind endingKind
	// exception names what is raised or the cut, and point is where a thread that returns will rest.
	exception string
	point     int
}

type endingKind uint8

const (
	normally endingKind = iota
	returning
	raising
	looping
	cutOff
	straying  // out of a sparse encoding
	recurring // in a call of the routine itself, which is still to be made
)

// branch is one ending of a command: where it happens, and what it leaves.
type branch struct {
	ending
	cond *term.Term
	state
	// values has the result that is returned, or the arguments of the call to be made.
	values []*datum
}

// outcomes is what a command does once its choices, which are variables, have been made. At most one branch happens.
type outcomes struct {
	branches []branch
	// live stands for the command's having an outcome: it is true where a branch happens, and is true for some
	// choices only if a branch happens for some. It depends on as few choices as it easily can, for [*] has to
	// try them all.
	live *term.Term
}

func (x *executor) only(b branch) outcomes {
	if b.cond.IsFalse() {
		return outcomes{live: x.False}
	}
	return outcomes{[]branch{b}, b.cond}
}

func cutBy(name string, cond *term.Term) branch {
	return branch{ending: ending{kind: cutOff, exception: name}, cond: cond}
}

func (x *executor) proceed(cond *term.Term, s state) outcomes {
	return x.only(branch{cond: cond, state: s})
}

// when says that a branch of one of some kinds happens, or with none given that any does.
func (x *executor) when(o outcomes, kinds ...endingKind) *term.Term {
	var conds []*term.Term
	for _, b := range o.branches {
		if len(kinds) == 0 || slices.Contains(kinds, b.kind) {
			conds = append(conds, b.cond)
		}
	}
	return x.Or(conds...)
}

// guarded is the branches where a condition holds too.
func (x *executor) guarded(cond *term.Term, branches []branch) []branch {
	var kept []branch
	for _, b := range branches {
		if b.cond = x.And(cond, b.cond); !b.cond.IsFalse() {
			kept = append(kept, b)
		}
	}
	return kept
}

// join puts together branches of which the first happen only where a condition holds, and the second only elsewhere.
func (x *executor) join(cond *term.Term, first, second []branch) []branch {
	joined := slices.Clone(first)
	for _, b := range second {
		i := slices.IndexFunc(joined, func(other branch) bool { return other.ending == b.ending })
		if i < 0 {
			joined = append(joined, b)
			continue
		}
		a := joined[i]
		joined[i] = branch{a.ending, x.Or(a.cond, b.cond), x.iteState(cond, a.state, b.state), x.iteAll(cond, a.values, b.values)}
	}
	return joined
}

func (x *executor) iteAll(cond *term.Term, then, otherwise []*datum) []*datum {
	if x.spend(1 + len(then)/16); slices.Equal(then, otherwise) {
		return then
	}
	merged := make([]*datum, len(then))
	for i := range then {
		merged[i] = x.ite(cond, then[i], otherwise[i])
	}
	return merged
}

// iteState drops the locals that only one side has, since nothing can read them.
func (x *executor) iteState(cond *term.Term, then, otherwise state) state {
	merged := state{x.iteAll(cond, then.globals, otherwise.globals), map[*tree.Var]*datum{}}
	var differing []*tree.Var
	for v, d := range then.locals {
		if other := otherwise.locals[v]; other == d {
			merged.locals[v] = d
		} else if other != nil {
			differing = append(differing, v)
		}
	}
	slices.SortFunc(differing, func(a, b *tree.Var) int { return x.localOrder[a] - x.localOrder[b] })
	for _, v := range differing {
		merged.locals[v] = x.measuredIte(cond, then.locals[v], otherwise.locals[v])
	}
	return merged
}

// after replaces the branches that pass a test by what a continuation makes of them, taken together.
func (x *executor) after(o outcomes, test func(ending) bool, next func(branch) outcomes) outcomes {
	var taken, others []branch
	for _, b := range o.branches {
		if test(b.ending) {
			b.ending = ending{}
			taken = x.join(b.cond, []branch{b}, taken)
		} else {
			others = append(others, b)
		}
	}
	if taken == nil {
		return o
	}
	cond := taken[0].cond
	rest := next(taken[0])
	if !rest.live.IsTrue() {
		o.live = x.Or(x.when(outcomes{branches: others}), x.And(cond, rest.live))
	}
	return outcomes{x.join(cond, x.guarded(cond, rest.branches), others), o.live}
}

func is(kind endingKind) func(ending) bool { return func(e ending) bool { return e.kind == kind } }
