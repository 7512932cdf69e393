package formulas

import (
	"context"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/system/term"
)

// Goal builds a formula over the slots, once the System is built. Any other variable in it may have any value.
type Goal = func(context.Context) (*term.Term, error)

// A sketch follows a recursion for so many levels, and is not made if it takes more operations than these.
const sketchLevels, sketchWork = 2, 200_000

func (e *Encoder) goal(build func(*executor) *term.Term) Goal {
	return func(ctx context.Context) (goal *term.Term, err error) {
		if e.sketching && !slices.ContainsFunc(e.program.Routines, func(r *tree.Routine) bool { return r.Recursive }) {
			return nil, nil
		}
		err = e.run(ctx, func(x *executor) {
			if !x.sketching {
				if goal = build(x); x.strayed != nil {
					goal = x.Or(goal, x.strayed)
				}
				x.kept(goal)
				return
			}
			x.unfolding = sketchLevels
			if x.attempt(sketchWork, func() { goal = build(x) }); !x.abridged {
				goal = nil
			}
		})
		return goal, err
	}
}

// Claim is true of the states that break an invariant, or that have what a POSSIBLE asks for.
func (e *Encoder) Claim(claim *tree.Claim) Goal {
	return e.goal(func(x *executor) *term.Term { return x.witness(claim) })
}

func (x *executor) witness(claim *tree.Claim) *term.Term {
	return x.someBinding(claim, func(o outcomes) *term.Term {
		if claim.Possible {
			return x.returns(o, true)
		}
		return x.Or(x.returns(o, false), x.when(o, raising, looping))
	})
}

// someBinding says that a claim's outcomes pass a test for some values of its binders. Induction is stronger on
// a goal without variables, so it writes those values and the claim's choices out if they are not too many.
func (x *executor) someBinding(claim *tree.Claim, test func(outcomes) *term.Term) (goal *term.Term) {
	x.pos = claim.Pos
	// A solver does far better with one copy of a large recursion than with one for each binding.
	writingOut := MaxWork / 4
	if recurs(x.program.EffectsOf(claim.Body)) {
		writingOut = 100_000
	}
	var from func(binders []tree.Binder, s state) *term.Term
	from = func(binders []tree.Binder, s state) *term.Term {
		if len(binders) == 0 {
			mark := len(x.inputs)
			passes := test(x.verdict(claim.Body, s))
			if some, exact := x.exists(passes, mark); exact {
				return some
			}
			return passes
		}
		var ways []*term.Term
		for _, binding := range x.bindings(binders[0], s) {
			ways = append(ways, x.And(binding.cond, from(binders[1:], x.set(s, binders[0].Var, binding.datum))))
		}
		return x.Or(ways...)
	}
	s, listable := state{globals: x.globals}, true
	for _, binder := range claim.Binders {
		count := x.program.Scope.Count(binder.Var.Type)
		listable = listable && (binder.Among != nil || count <= MaxKeys) && (count < wideKeys || !x.indexesWideTable(binder.Var.Type))
	}
	if listable && x.attempt(writingOut, func() { goal = from(claim.Binders, s) }) {
		return goal
	}
	allowed := x.True
	for _, binder := range claim.Binders {
		chosen := x.fresh(binder.Var.Type, nil)
		s, allowed = x.set(s, binder.Var, chosen), x.And(allowed, x.allocated(chosen, binder.Var.Type, s))
	}
	return x.And(allowed, test(x.verdict(claim.Body, s)))
}

// Ambiguous is true of the states in which a call of a function has several outcomes.
func (e *Encoder) Ambiguous(f *tree.Routine) Goal {
	return e.goal(func(x *executor) *term.Term {
		args, allowed := x.anyCall(f)
		mark := len(x.inputs)
		first := x.call(f, args, x.globals)
		if len(x.inputs) == mark {
			return x.False
		}
		second := x.call(f, args, x.globals)
		var differences []*term.Term
		for _, a := range first.branches {
			for _, b := range second.branches {
				differ := x.Truth(a.ending != b.ending && a.kind != cutOff && b.kind != cutOff)
				if a.ending == b.ending && len(a.values) > 0 {
					differ = x.Not(x.equal(a.values[0], b.values[0]))
				}
				differences = append(differences, x.And(a.cond, b.cond, differ))
			}
		}
		return x.And(allowed, x.Or(differences...))
	})
}

// Endless is true of the states in which a call of a function can loop.
func (e *Encoder) Endless(f *tree.Routine) Goal {
	return e.goal(func(x *executor) *term.Term {
		x.effort.recursion = efforts[len(efforts)-1].recursion // a summary can always loop, so it would be of no use
		return x.when(x.someCall(f), looping)
	})
}

// someCall is the outcomes of a call with any arguments.
func (x *executor) someCall(r *tree.Routine) outcomes {
	args, allowed := x.anyCall(r)
	return outcomes{branches: x.guarded(allowed, x.call(r, args, x.globals).branches)}
}

// eachPoint joins, for each point that a thread can reach, its being there with what a function says of its step.
func (x *executor) eachPoint(index int, say func(o outcomes, mark int) []*term.Term) []*term.Term {
	var joined []*term.Term
	for point, globals := range x.points[index] {
		if globals == nil {
			continue
		}
		mark := len(x.inputs)
		for i, said := range say(x.advance(index, point), mark) {
			if i == len(joined) {
				joined = append(joined, x.False)
			}
			joined[i] = x.Or(joined[i], x.And(x.at(x.program.Threads[index], point), said))
		}
	}
	return joined
}

// Deadlock is true of the states in which no thread can step, though not all have finished.
func (e *Encoder) Deadlock() Goal {
	return e.goal(func(x *executor) *term.Term {
		allStuck, unfinished := x.True, x.False
		for index := range x.points {
			said := x.eachPoint(index, func(o outcomes, mark int) []*term.Term {
				steps := x.when(o, returning, cutOff)
				if x.when(o, normally, looping).IsFalse() {
					steps = o.live
				}
				return []*term.Term{x.never(steps, mark), x.never(x.when(o, normally), mark)}
			})
			allStuck, unfinished = x.And(allStuck, said[0]), x.Or(unfinished, said[1])
		}
		return x.And(allStuck, unfinished)
	})
}

// never says that a formula is false whatever the inputs made since a mark are.
func (x *executor) never(formula *term.Term, mark int) *term.Term {
	some, exact := x.exists(formula, mark)
	if !exact {
		return x.And(x.Not(some), x.guess())
	}
	return x.Not(some)
}
