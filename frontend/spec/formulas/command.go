package formulas

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/term"
)

// execute finds what a command does in a state.
func (x *executor) execute(c *tree.Cmd, s state) outcomes {
	if x.spend(1 + len(s.locals)/16); c.Pos.File != nil {
		x.pos = c.Pos
	}
	switch c.Verb {
	case tree.Sequence:
		return x.inOrder(c.Parts, s)
	case tree.Fail:
		return x.proceed(x.False, s)
	case tree.Cut:
		return x.only(cutBy(c.Names[0], x.True))
	case tree.Raise:
		return x.only(branch{ending: ending{kind: raising, exception: c.Names[0]}, cond: x.True, state: s})
	case tree.Test:
		return x.proceed(x.holds(c.Expr, s), x.informed(c.Expr, s))
	case tree.Return:
		return x.ret(c, s)
	case tree.Assign:
		return x.assign(c, s)
	case tree.Pick:
		return x.choose(c, s)
	case tree.Call:
		return x.callCommand(c, s)
	case tree.Quantify:
		return x.quantify(c, s)
	case tree.Either:
		return x.either(x.execute(c.Parts[0], s), x.execute(c.Parts[1], s))
	case tree.Else:
		preferred, none := x.watch(c.Parts[0], s)
		return x.otherwise(preferred, none, func() outcomes { return x.execute(c.Parts[1], s) })
	case tree.Loop:
		return x.loop(c.Parts[0], s, 0)
	case tree.Try:
		trial := x.execute(c.Parts[0], s)
		return outcomes{x.proceed(x.when(trial), s).branches, trial.live}
	case tree.Except:
		return x.except(c, s)
	}
	return x.proceed(x.True, s)
}

// Looping and Cutting, among the Names of an Except, have it handle those outcomes, in the state from before it.
const (
	Looping = "(loops)"
	Cutting = "(cut)"
)

func (x *executor) except(c *tree.Cmd, s state) outcomes {
	handles := func(e ending) bool {
		return slices.Contains(c.Names, [recurring + 1]string{raising: e.exception, looping: Looping, cutOff: Cutting}[e.kind])
	}
	o := x.execute(c.Parts[0], s)
	o.branches = slices.Clone(o.branches)
	for i, b := range o.branches {
		if b.kind != raising && handles(b.ending) {
			o.branches[i].state = s
		}
	}
	return x.after(o, handles, func(b branch) outcomes { return x.execute(c.Parts[1], b.state) })
}

func (x *executor) inOrder(parts []*tree.Cmd, s state) outcomes {
	if len(parts) == 0 {
		return x.proceed(x.True, s)
	}
	const deepest = 64 // a longer sequence is halved, which keeps the stack small
	if half := len(parts) / 2; len(parts) > deepest {
		return x.after(x.inOrder(parts[:half], s), is(normally), func(b branch) outcomes { return x.inOrder(parts[half:], b.state) })
	}
	return x.after(x.execute(parts[0], s), is(normally), func(b branch) outcomes { return x.inOrder(parts[1:], b.state) })
}

func (x *executor) set(s state, v *tree.Var, d *datum) state {
	if _, known := x.localOrder[v]; !known {
		x.localOrder[v] = len(x.localOrder)
	}
	return s.with(v, d)
}

// informed is a state after a guard has passed. A sequence that is a key is no longer than the longest key.
func (x *executor) informed(guard *tree.Expr, s state) state {
	if guard.Op != tree.Has || guard.Args[0].Op != tree.Read || guard.Args[1].Op != tree.Read {
		return s
	}
	key, longest := guard.Args[1].Var, 0
	if key.Global || key.Type.Kind != types.Seq {
		return s
	}
	for _, c := range s.get(guard.Args[0].Var).entries() {
		longest = max(longest, len(c.key.items))
	}
	return s.with(key, truncated(s.get(key), longest))
}

func (x *executor) ret(c *tree.Cmd, s state) outcomes {
	values, defined := x.measuredAll(c.Operands(), s)
	b := branch{ending{kind: returning}, defined, state{globals: s.globals}, values}
	if x.thread != nil && x.routine == nil && c.Expr == nil {
		b.point = int(s.get(x.thread.Counter).low)
	}
	return x.only(b)
}

func (x *executor) assign(c *tree.Cmd, s state) outcomes {
	d, defined := x.evaluate(c.Expr, s)
	if d = x.measured(c.Expr, s, d); d == nil {
		return x.proceed(x.False, s)
	}
	if !c.Var.Global || c.Var.Const {
		return x.proceed(defined, x.set(s, c.Var, d))
	}
	var branches []branch
	fits := x.True
	for _, check := range x.program.Checks(c.Var) {
		keeps := x.fits(d, c.Var.Type, check.Limit)
		branches, fits = append(branches, cutBy(check.Cut, x.And(fits, x.Not(keeps)))), x.And(fits, keeps)
	}
	if !fits.IsFalse() {
		branches = append(branches, x.store(fits, s, c.Var, d)...)
	}
	return outcomes{x.guarded(defined, branches), defined}
}

// either takes a side that has an outcome, so that the choice does not decide whether there is one.
func (x *executor) either(left, right outcomes) outcomes {
	takeLeft := left.live
	if both := x.And(left.live, right.live); !both.IsFalse() {
		takeLeft = x.Or(x.Not(right.live), x.And(x.input(term.Bool, 2), left.live))
		left.branches, right.branches = x.guarded(takeLeft, left.branches), x.guarded(x.Not(takeLeft), right.branches)
	}
	return outcomes{x.join(takeLeft, left.branches, right.branches), x.Or(left.live, right.live)}
}

// watch executes a command, and says where it has no outcome whatever it chooses. None of the branches happens there.
func (x *executor) watch(c *tree.Cmd, s state) (o outcomes, none *term.Term) {
	mark, watched := len(x.inputs), x.watched
	x.watched = true
	o = x.execute(c, s)
	x.watched = watched
	some, exact := x.exists(o.live, mark)
	if none = x.Not(some); !exact && !none.IsFalse() {
		none = x.And(none, x.guess())
		o.branches = x.guarded(x.Not(none), o.branches)
	}
	return o, none
}

// otherwise adds to the outcomes of a watched command those of another where it has none.
func (x *executor) otherwise(preferred outcomes, none *term.Term, alternative func() outcomes) outcomes {
	if none.IsFalse() {
		return outcomes{preferred.branches, x.True}
	}
	other := alternative()
	return outcomes{x.join(none, x.guarded(none, other.branches), preferred.branches), x.Or(preferred.live, other.live)}
}

func (x *executor) loop(body *tree.Cmd, s state, done int) outcomes {
	round, none := x.watch(body, s)
	if done == x.program.Scope.Depth {
		round.branches = x.only(cutBy("DEPTH", x.when(round))).branches
	}
	round = x.after(round, is(normally), func(b branch) outcomes { return x.loop(body, b.state, done+1) })
	return x.otherwise(round, none, func() outcomes { return x.proceed(x.True, s) })
}
