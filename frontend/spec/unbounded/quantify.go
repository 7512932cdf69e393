package unbounded

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/logic"
)

// quantify runs a quantifier or a comprehension whose body is a command.
func (t *translator) quantify(c *tree.Cmd, in state) (all outcomes) {
	before := len(t.choices)
	inner, ranges := t.choose(c.Expr.Binder, in)
	bound := slices.Clone(t.choices[before:])
	body := t.run(c.Parts[0], inner)
	made := slices.Clone(t.choices[before+len(bound):])
	t.choices = t.choices[:before]
	returnsOnly := !slices.ContainsFunc(body, func(o outcome) bool { return o.ending != returning })
	if c.Expr.Op == tree.Collect {
		if len(body) == 0 {
			return t.only(normally, t.True, in.with(c.Var, t.first(c.Var.Type)))
		} else if !returnsOnly || len(made) > 0 {
			return t.anything(c, in)
		}
		return t.collect(c, in, *inner[c.Expr.Binder.Var], bound, t.And(ranges, body[0].where), *body[0].state[nil])
	}

	// A binding with no outcome counts as false.
	canBeTrue := t.Exists(made, t.returns(body, t.True))
	canBeFalse := t.Or(t.Exists(made, t.returns(body, t.False)), t.ForAll(made, t.Not(t.ends(body))))
	isTrue, isFalse := t.ForAll(bound, t.Implies(ranges, canBeTrue)), t.Exists(bound, t.And(ranges, canBeFalse))
	if c.Expr.Op == tree.Exists {
		isTrue, isFalse = t.Exists(bound, t.And(ranges, canBeTrue)), t.ForAll(bound, t.Implies(ranges, canBeFalse))
	}
	if returnsOnly && len(made) == 0 {
		return t.only(normally, t.True, in.with(c.Var, datum{term: isTrue}))
	}
	truth, returned := t.choice("truth", logic.Bool), t.True
	// Of another ending it is known only that some binding has it.
	for _, o := range body {
		if o.ending != returning {
			wins := t.choice("wins", logic.Bool)
			possible := t.Exists(slices.Concat(bound, made), t.And(ranges, o.where))
			t.add(&all, t.And(returned, wins), outcome{o.ending, t.And(possible, t.unknown(types.BoolType, "wins").term), in})
			returned = t.And(returned, t.Not(wins))
		}
	}
	t.add(&all, returned, outcome{normally, t.If(truth, isTrue, isFalse), in.with(c.Var, datum{term: truth})})
	return all
}

// returns says that a command returns a truth value.
func (t *translator) returns(all outcomes, truth *logic.Term) *logic.Term {
	return t.where(all, func(o outcome) *logic.Term {
		if o.ending != returning {
			return t.False
		}
		return t.Equal(o.state[nil].term, truth)
	})
}

// collect unites the pieces that a body gives for the values of a binder, where it gives one.
func (t *translator) collect(c *tree.Cmd, in state, binding datum, bound []*logic.Term, where *logic.Term, piece datum) outcomes {
	of := c.Var.Type
	if of.Kind == types.Seq {
		return t.anything(c, in)
	}
	key, variables := t.variable(of.Key, "key")
	entry, scalars := t.entry(of, piece, key), t.key(of.Key, key)
	if !slices.Equal(scalars, variables) {
		return t.anything(c, in)
	}
	has := t.And(where, entry.term)
	switch binder := c.Expr.Binder.Var.Type; {
	// Where each piece has just its binding as a key, the entry at a key is that of the piece for that key.
	case types.Same(binder, of.Key) && entry.term == t.sameKey(scalars, t.key(binder, binding)):
		entry.term = has
		entry = t.giving(entry, bound, variables)
	case of.Kind == types.Set:
		entry.term = t.Exists(bound, has)
	default:
		return t.anything(c, in)
	}
	united := table(nil, func(key []*logic.Term) datum { return t.giving(entry, variables, key) })
	return t.only(normally, t.True, in.with(c.Var, united))
}

// giving gives values to some variables within a datum, though not to those within the keys that it is later asked for.
func (t *translator) giving(d datum, variables, values []*logic.Term) (given datum) {
	if d.at != nil {
		given = table(nil, func(key []*logic.Term) datum {
			formal := make([]*logic.Term, len(key))
			for i, scalar := range key {
				formal[i] = t.Var("key", scalar.Sort)
			}
			return t.giving(d.at(formal), slices.Concat(variables, formal), slices.Concat(values, key))
		})
	}
	if d.term != nil {
		given.term = t.Giving(variables, values)(d.term)
	}
	for _, part := range d.parts {
		given.parts = append(given.parts, t.giving(part, variables, values))
	}
	return given
}
