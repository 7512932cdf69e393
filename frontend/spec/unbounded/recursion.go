package unbounded

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/logic"
)

// A function that calls itself terminates if some measure of its arguments falls at each such call, and is bounded
// below (Floyd). It is then deterministic if its body is, given that the calls within are: induction on that measure.

// stalling is how a recursive call ends, while a measure is on trial, if that does not fall.
var stalling = ending{verb: tree.Call}

// measure is an integer that the arguments of a call decide.
type measure func(args []datum) *logic.Term

// recursion is what is being shown of the calls that a function makes to itself.
type recursion struct {
	// falls may be nil. It says that a measure is lower for some arguments than for those of the call in progress.
	falls func(args []datum) *logic.Term
	calls []innerCall
}

type innerCall struct {
	args []datum
	outcomes
}

func (t *translator) function(name string) *tree.Routine {
	i := slices.IndexFunc(t.program.Routines, func(r *tree.Routine) bool { return r.Name == name })
	if i < 0 {
		withdraw()
	}
	return t.program.Routines[i]
}

// recursiveCall has unknown outcomes.
func (t *translator) recursiveCall(c *tree.Cmd, in state) (all outcomes) {
	if t.recursion == nil {
		return t.anything(c, in)
	}
	args, defined := t.exprs(c.Args, in)
	if falls := t.recursion.falls; falls != nil {
		t.add(&all, defined, outcome{stalling, t.Not(falls(args)), in})
		t.add(&all, t.And(defined, falls(args)), t.anything(c, in)...)
		return all
	}
	// Where an argument has no value there is no call, so what is assumed of it there can be anything.
	inner := t.anything(&tree.Cmd{Verb: tree.Call, Routine: c.Routine, Args: c.Args, Tail: true}, in)
	inner = slices.DeleteFunc(inner, func(o outcome) bool { return o.ending == looping })
	t.recursion.calls = append(t.recursion.calls, innerCall{args, inner})
	for _, o := range inner {
		if o.ending == returning && !c.Tail {
			if o.ending = normally; c.Var != nil {
				o.state = in.with(c.Var, *o.state[nil])
			}
		}
		t.add(&all, defined, o)
	}
	return all
}

// anyCall says that a formula is true for some arguments that keep to their ranges. Those of a call within a call need
// not be in scope.
func (t *translator) anyCall(f *tree.Routine, body func(args []datum, in state) *logic.Term) *logic.Term {
	defer func() { t.recursion = nil }()
	return t.possibly(func() *logic.Term {
		in, fits, args := t.now, t.True, make([]datum, len(f.Params))
		for i, param := range f.Params {
			d, variables := t.variable(param.Type, param.Name)
			t.choices, args[i] = append(t.choices, variables...), d
			in, fits = in.with(param, d), t.And(fits, t.fits(param.Type, d, types.Ranges, nil))
		}
		return t.And(fits, body(args, in))
	})
}

// terminates says that some measure falls at each call that a function makes to itself. It withdraws where such a call
// could go unseen, or something else could go on for ever.
func (t *translator) terminates(f *tree.Routine) *logic.Term {
	tree.EachCommand([]*tree.Cmd{f.Body}, func(c *tree.Cmd) {
		hides := c.Verb == tree.Try || c.Verb == tree.Quantify && c.Expr.Op == tree.Collect
		if c.Verb == tree.Loop || c.Verb == tree.Call && c.Routine.Recursive && c.Routine != f || hides && t.program.EffectsOf(c).Calls[f] {
			withdraw()
		}
	})
	const floor = -1 << 50
	var ways []*logic.Term
	for _, m := range t.measuresOf(f) {
		ways = append(ways, t.Not(t.anyCall(f, func(own []datum, in state) *logic.Term {
			t.recursion = &recursion{falls: func(args []datum) *logic.Term {
				return t.And(t.Less(m(args), m(own)), t.AtMost(t.Number(floor), m(own)))
			}}
			return t.where(t.run(f.Body, in), func(o outcome) *logic.Term { return t.Truth(o.ending == stalling) })
		})))
	}
	return t.Or(ways...)
}

// measuresOf has each integer argument and each length, and the distance to it from another or from a global.
func (t *translator) measuresOf(f *tree.Routine) (measures []measure) {
	const most = 16
	counts := func(v *tree.Var) bool { return v.Type.Kind == types.Int || v.Type.Kind == types.Seq }
	var own, others []measure
	for i, param := range f.Params {
		if counts(param) {
			own = append(own, func(args []datum) *logic.Term { return args[i].term })
		}
	}
	others = append(others, func([]datum) *logic.Term { return t.Number(0) })
	for _, v := range t.program.Globals {
		if f.Effects.Reads[v] && counts(v) {
			others = append(others, func([]datum) *logic.Term { return t.now[v].term })
		}
	}
	for i, from := range own {
		for _, to := range slices.Concat(others, own[:i]) {
			measures = append(measures,
				func(args []datum) *logic.Term { return t.Minus(from(args), to(args)) },
				func(args []datum) *logic.Term { return t.Minus(to(args), from(args)) })
		}
	}
	return measures[:min(len(measures), most)]
}

// deterministic says that no two calls of a function, with the same arguments, end differently.
func (t *translator) deterministic(f *tree.Routine) *logic.Term {
	twice := func(in state) *logic.Term { return t.differ(f, t.run(f.Body, in), t.run(f.Body, in)) }
	if !f.Recursive {
		return t.Not(t.some(parameters(f), t.now, twice))
	}
	return t.And(t.terminates(f), t.Not(t.anyCall(f, func(_ []datum, in state) *logic.Term {
		t.recursion = &recursion{}
		found, calls := twice(in), t.recursion.calls
		for i, x := range calls {
			for _, y := range calls[:i] {
				same := t.True
				for j, param := range f.Params {
					same = t.And(same, t.equal(param.Type, x.args[j], y.args[j]))
				}
				alike := t.And(t.Not(t.differ(f, x.outcomes, y.outcomes)), t.Equal(t.ends(x.outcomes), t.ends(y.outcomes)))
				found = t.And(found, t.Implies(same, alike))
			}
		}
		return found
	})))
}

// differ says that two calls of a function both end, are not cut, and end differently.
func (t *translator) differ(f *tree.Routine, first, second outcomes) *logic.Term {
	return t.where(first, func(x outcome) *logic.Term {
		return t.where(second, func(y outcome) *logic.Term {
			if x.ending == returning && y.ending == returning && f.Result != nil {
				return t.Not(t.equal(f.Result, *x.state[nil], *y.state[nil]))
			}
			return t.Truth(x.ending != y.ending && x.verb != tree.Cut && y.verb != tree.Cut)
		})
	})
}
