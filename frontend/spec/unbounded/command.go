package unbounded

import (
	"maps"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/system/logic"
)

// ending is a way for a command to end. An exception and a cut have a name.
type ending struct {
	verb tree.Verb
	name string
}

var (
	normally  = ending{verb: tree.Sequence}
	returning = ending{verb: tree.Return}
	looping   = ending{verb: tree.Loop}
)

// outcome is where a command ends in one way, and with what. A result is kept in the state, under nil.
type outcome struct {
	ending
	where *logic.Term
	state state
}

// outcomes has at most one for each ending. The choices decide which it is, so no two are true together.
type outcomes []outcome

func (s state) with(v *tree.Var, d datum) state {
	changed := maps.Clone(s)
	changed[v] = &d
	return changed
}

// add adds outcomes that count only where a condition holds.
func (t *translator) add(all *outcomes, condition *logic.Term, more ...outcome) {
	for _, o := range more {
		if o.where = t.And(condition, o.where); o.where == t.False {
			continue
		}
		i := slices.IndexFunc(*all, func(other outcome) bool { return other.ending == o.ending })
		if i < 0 {
			*all = append(*all, o)
			continue
		}
		old := &(*all)[i]
		merged := maps.Clone(old.state)
		for _, v := range t.inOrder(o.state) {
			if d := o.state[v]; merged[v] == nil {
				merged[v] = d
			} else if merged[v] != d {
				either := t.either(o.where, *d, *merged[v])
				merged[v] = &either
			}
		}
		old.where, old.state = t.Or(old.where, o.where), merged
	}
}

// inOrder lists a state's variables in the same order in every run, which makes the terms the same.
func (t *translator) inOrder(s state) []*tree.Var {
	return slices.DeleteFunc(slices.Clone(t.variables), func(v *tree.Var) bool { return s[v] == nil })
}

// where says that a command ends in a way that passes a test.
func (t *translator) where(all outcomes, test func(outcome) *logic.Term) *logic.Term {
	ways := make([]*logic.Term, len(all))
	for i, o := range all {
		ways[i] = t.And(o.where, test(o))
	}
	return t.Or(ways...)
}

// ends says that a command ends by one of some verbs, or without any that it ends at all.
func (t *translator) ends(all outcomes, verbs ...tree.Verb) *logic.Term {
	return t.where(all, func(o outcome) *logic.Term { return t.Truth(verbs == nil || slices.Contains(verbs, o.verb)) })
}

// then goes on from the outcomes that have some endings.
func (t *translator) then(first outcomes, goesOn func(ending) bool, next func(state) outcomes) (all outcomes) {
	for _, o := range first {
		if goesOn(o.ending) {
			t.add(&all, o.where, next(o.state)...)
		} else {
			t.add(&all, t.True, o)
		}
	}
	return all
}

func (t *translator) only(how ending, where *logic.Term, in state) (all outcomes) {
	t.add(&all, t.True, outcome{how, where, in})
	return all
}

// run returns the outcomes of a command.
func (t *translator) run(c *tree.Cmd, in state) (all outcomes) {
	t.spend()
	if t.isDoubt(c) {
		return nil
	}
	switch c.Verb {
	case tree.Sequence:
		all = t.only(normally, t.True, in)
		for _, part := range c.Parts {
			all = t.then(all, func(how ending) bool { return how == normally }, func(in state) outcomes { return t.run(part, in) })
		}
		return all
	case tree.Fail:
		return nil
	case tree.Mark:
		return t.only(normally, t.True, in)
	case tree.Cut:
		if c.Names[0] != "REF" && t.program.Unstated(c.Names[0]) {
			withdraw() // lowering has left out what would follow in a wider scope
		}
		return t.only(ending{c.Verb, c.Names[0]}, t.True, in)
	case tree.Raise:
		return t.only(ending{c.Verb, c.Names[0]}, t.True, in)
	case tree.Test:
		return t.only(normally, t.holds(c.Expr, in), in)
	case tree.Return:
		if c.Expr == nil {
			return t.only(returning, t.True, in.with(nil, datum{}))
		}
		d, defined := t.expr(c.Expr, in)
		return t.only(returning, defined, in.with(nil, d))
	case tree.Assign:
		return t.assign(c, in)
	case tree.Pick:
		in, ranges := t.choose(tree.Binder{Var: c.Var, Among: c.Expr, Drawn: true}, in)
		return t.only(normally, ranges, in)
	case tree.Call:
		return t.call(c, in)
	case tree.Quantify:
		return t.quantify(c, in)
	}
	return t.compound(c, in)
}

// isDoubt reports whether a command does nothing but cut where values beyond an unstated bound could matter. Here
// there are no such values.
func (t *translator) isDoubt(c *tree.Cmd) bool {
	switch c.Verb {
	case tree.Cut:
		return c.Var != nil && t.program.Unstated(c.Names[0]) && c.Names[0] != "DEPTH"
	case tree.Sequence:
		return len(c.Parts) == 2 && c.Parts[0].Verb == tree.Test && t.isDoubt(c.Parts[1])
	case tree.Either:
		return t.isDoubt(c.Parts[0]) && t.isDoubt(c.Parts[1])
	}
	return false
}

func (t *translator) compound(c *tree.Cmd, in state) (all outcomes) {
	switch c.Verb {
	case tree.Either:
		if t.isDoubt(c.Parts[0]) {
			return t.run(c.Parts[1], in)
		}
		left, right := t.run(c.Parts[0], in), t.run(c.Parts[1], in)
		takesLeft := t.choice("left", logic.Bool)
		t.add(&all, takesLeft, left...)
		t.add(&all, t.Not(takesLeft), right...)
	case tree.Else:
		preferred, blocked := t.watched(c.Parts[0], in)
		if all = preferred; blocked != t.False {
			t.add(&all, blocked, t.run(c.Parts[1], in)...)
		}
	case tree.Try:
		return t.only(normally, t.possibly(func() *logic.Term { return t.ends(t.run(c.Parts[0], in)) }), in)
	case tree.Except:
		caught := func(how ending) bool { return how.verb == tree.Raise && slices.Contains(c.Names, how.name) }
		return t.then(t.run(c.Parts[0], in), caught, func(in state) outcomes { return t.run(c.Parts[1], in) })
	case tree.Loop:
		return t.loop(c, in, 0, 0)
	default:
		withdraw()
	}
	return all
}

// watched also says where a command has no outcome, whatever it chooses.
func (t *translator) watched(c *tree.Cmd, in state) (all outcomes, blocked *logic.Term) {
	before := len(t.choices)
	all = t.run(c, in)
	return all, t.ForAll(t.choices[before:], t.Not(t.ends(all)))
}

// assign cuts a store that leaves a declared range or a stated bound.
func (t *translator) assign(c *tree.Cmd, in state) (all outcomes) {
	d, where := t.expr(c.Expr, in)
	for _, check := range t.program.Checks(c.Var) {
		if !t.program.Unstated(check.Cut) {
			fits := t.fits(c.Var.Type, d, check.Limit, nil)
			t.add(&all, where, outcome{ending{tree.Cut, check.Cut}, t.Not(fits), in})
			where = t.And(where, fits)
		}
	}
	t.add(&all, t.True, outcome{normally, where, in.with(c.Var, d)})
	return all
}

// call writes a routine out.
func (t *translator) call(c *tree.Cmd, in state) (all outcomes) {
	if c.Routine.Recursive {
		return t.recursiveCall(c, in)
	}
	args, defined := t.exprs(c.Args, in)
	inner := state{}
	for _, v := range t.program.Globals {
		inner[v] = in[v]
	}
	for i, param := range c.Routine.Params {
		inner[param] = &args[i]
	}
	for _, o := range t.run(c.Routine.Body, inner) {
		after := maps.Clone(in)
		for _, v := range t.program.Globals {
			after[v] = o.state[v]
		}
		switch {
		case o.ending == normally:
			continue
		case o.ending != returning:
		case c.Tail:
			after[nil] = o.state[nil]
		case c.Var != nil:
			after[c.Var] = o.state[nil]
			fallthrough
		default:
			o.ending = normally
		}
		t.add(&all, defined, outcome{o.ending, o.where, after})
	}
	return all
}
