package formulas

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/system/term"
)

// Closest returns an Encoder that spares no effort to be exact.
func Closest(p *tree.Program) *Encoder { return New(p, len(efforts)-1) }

// Some says that some values of some variables make a formula true, without those variables. Where that is too
// much work, the encoding is no longer Exact.
func (e *Encoder) Some(formula *term.Term, variables []*term.Term) Goal {
	return e.goal(func(x *executor) *term.Term {
		x.inputs = slices.SortedFunc(slices.Values(variables), func(a, b *term.Term) int { return a.ID - b.ID })
		if some, exact := x.exists(formula, 0); exact {
			return some
		}
		x.coarse.Store(true)
		return x.False
	})
}

// ThreadCut is true of the states in which a branch of a thread's step is cut, under a name that is sought.
func (e *Encoder) ThreadCut(index int, sought func(cut string) bool) Goal {
	return e.goal(func(x *executor) *term.Term {
		var conds []*term.Term
		for _, b := range x.stepsOf(index) {
			if b.kind == cutOff && sought(b.exception) {
				conds = append(conds, b.cond)
			}
		}
		return x.Or(conds...)
	})
}

// Idles is true of the states in which a call of an action has one of the endings that its move leaves out, since
// they change nothing.
func (e *Encoder) Idles(action *tree.Routine) Goal {
	return e.goal(func(x *executor) *term.Term {
		args, allowed := x.anyCall(action)
		var conds []*term.Term
		for _, b := range x.body(action, args, x.globals).branches {
			if (b.kind == returning || b.kind == raising) && slices.Equal(b.globals, x.globals) {
				conds = append(conds, b.cond)
			}
		}
		return x.And(allowed, x.Or(conds...))
	})
}

// Owner is the thread or the action that a move of the System belongs to.
func (e *Encoder) Owner(move int) Step { return e.steps[move] }
