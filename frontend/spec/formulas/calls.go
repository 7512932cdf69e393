package formulas

import (
	"bmc/frontend/spec/tree"
	"bmc/system/term"
)

// activation is a recursive call in progress.
type activation struct {
	routine       *tree.Routine
	args, globals []*datum
}

func (x *executor) callCommand(c *tree.Cmd, s state) outcomes {
	args, defined := x.measuredAll(c.Args, s)
	o := x.proceed(defined, s)
	return x.after(o, is(normally), func(branch) outcomes {
		// All of a routine's tail calls of itself become one, made when its body is done. Within [*] that takes
		// knowing that the call will have an outcome.
		if c.Tail && c.Routine == x.routine && (c.Routine.Total || !x.watched) {
			return x.only(branch{ending{kind: recurring}, x.True, state{globals: s.globals}, args})
		}
		called := x.call(c.Routine, args, s.globals)
		for i, b := range called.branches {
			if b.kind == raising || b.kind == returning && !c.Tail {
				b.locals = s.locals
			}
			if b.kind == returning && !c.Tail {
				if c.Var != nil {
					b.state = x.set(b.state, c.Var, b.values[0])
				}
				b.ending, b.values = ending{}, nil
			}
			called.branches[i] = b
		}
		return called
	})
}

// call finds the outcomes of a call. They have no locals.
func (x *executor) call(r *tree.Routine, args, globals []*datum) outcomes {
	switch {
	case !r.Recursive:
		return x.remembered(r, args, globals)
	case x.summarising:
		return x.anyOutcome(r, globals, x.anyResult(r, args, globals))
	case len(x.active) == 0 && len(r.Effects.Writes) == 0 && !x.sketching:
		return x.affordable(r, args, globals)
	}
	return x.unfold(r, args, globals)
}

func (x *executor) body(r *tree.Routine, args, globals []*datum) outcomes {
	routine, watched := x.routine, x.watched
	x.routine, x.watched = r, false
	s := state{globals: globals}
	for i, param := range r.Params {
		s = x.set(s, param, args[i])
	}
	o := x.execute(r.Body, s)
	x.routine, x.watched = routine, watched
	for i := range o.branches {
		o.branches[i].locals = nil
	}
	return o
}

// unfold writes out one level of a recursive call.
func (x *executor) unfold(r *tree.Routine, args, globals []*datum) outcomes {
	again := x.reenters(activation{r, args, globals})
	start := outcomes{x.guarded(x.True, []branch{{ending: ending{kind: looping}, cond: again}, {cond: x.Not(again)}}), x.True}
	o := x.after(start, is(normally), func(branch) outcomes {
		switch depth := len(x.active); {
		case depth == x.program.Scope.Depth:
			return x.only(cutBy("DEPTH", x.True))
		case depth >= x.unfolding && len(r.Effects.Writes) == 0:
			if x.abridged = true; x.sketching {
				return x.anyOutcome(r, globals, nil)
			}
			return x.summary(r, args, globals)
		}
		x.active = append(x.active, activation{r, args, globals})
		defer func() { x.active = x.active[:len(x.active)-1] }()
		return x.after(x.body(r, args, globals), is(recurring), func(b branch) outcomes { return x.unfold(r, b.values, b.globals) })
	})
	if r.Total {
		o.live = x.True
	}
	return o
}

// reenters says that a call is the same as one in progress.
func (x *executor) reenters(call activation) *term.Term {
	var ways []*term.Term
	for _, other := range x.active {
		if other.routine != call.routine {
			continue
		}
		same := x.True
		for i := 0; i < len(call.args) && !same.IsFalse(); i++ {
			same = x.And(same, x.equal(call.args[i], other.args[i]))
		}
		for i := 0; i < len(call.globals) && !same.IsFalse(); i++ {
			same = x.And(same, x.equal(call.globals[i], other.globals[i]))
		}
		ways = append(ways, same)
	}
	return x.Or(ways...)
}

// affordable writes out a recursive call that changes nothing: all of it if that is within the effort allowed, and
// otherwise as many levels as a small part of the effort buys, with a summary below them.
func (x *executor) affordable(r *tree.Routine, args, globals []*datum) (o outcomes) {
	const part = 8
	unfolding := x.unfolding
	defer func() { x.unfolding = unfolding }()
	unfold := func(levels int) func() {
		return func() {
			x.unfolding = levels
			o = x.unfold(r, args, globals)
		}
	}
	if !x.tooLarge[r] && x.attempt(x.effort.recursion, unfold(x.program.Scope.Depth)) {
		return o
	}
	x.tooLarge[r] = true
	if !x.unless(func(cause any) bool { return cause == unbounded{} }, func() {
		unfold(1)()
		for levels := 2; levels <= x.program.Scope.Depth && x.attempt(x.effort.recursion/part, unfold(levels)); {
			levels++
		}
	}) {
		unfold(x.program.Scope.Depth)()
	}
	return o
}
