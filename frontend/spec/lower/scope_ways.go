package lower

import (
	"maps"
	"slices"

	"bmc/frontend/spec/tree"
)

// This file finds the ways in which something can come about, by symbolic execution. It may leave out any condition
// of a way, which only makes a doubt wider.

// condition says that a formula has a value.
type condition struct {
	*tree.Expr
	truth bool
}

// ways is a disjunction of conjunctions. Nil is impossible.
type ways [][]condition

var anyway = ways{nil}

// mostWays bounds a disjunction, mostCommands those that one search follows, and mostParts a value that it keeps.
const mostWays, mostCommands, mostParts = 32, 500, 200

func (w ways) or(other ways) ways {
	if len(w)+len(other) > mostWays {
		return anyway
	}
	return slices.Concat(w, other)
}

func (w ways) and(other ways) (both ways) {
	if len(w)*len(other) > mostWays {
		return w
	}
	for _, first := range w {
		for _, second := range other {
			both = append(both, slices.Concat(first, second))
		}
	}
	return both
}

// facts has the values of the variables that have been assigned, in terms of the state where the search began.
type facts map[*tree.Var]*tree.Expr

func (f facts) with(v *tree.Var, e *tree.Expr) facts {
	more := facts{}
	maps.Copy(more, f)
	more[v] = e
	return more
}

// in is an expression in terms of the state where the search began.
func (f facts) in(e *tree.Expr) *tree.Expr {
	if e == nil || e.Op == tree.Read && f[e.Var] == nil {
		return e
	}
	if e.Op == tree.Read {
		return f[e.Var]
	}
	args := make([]*tree.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = f.in(arg)
	}
	changed := e.With(args...)
	changed.Binder.Among = f.in(e.Binder.Among)
	return changed
}

// ends says what follows a command that ends normally, and one that ends in a Return or a Raise.
type ends struct {
	next  func(facts) ways
	leave func(facts, *tree.Cmd) ways
}

var anyEnd = ends{func(facts) ways { return anyway }, func(facts, *tree.Cmd) ways { return anyway }}

// anything is a value of which nothing is known.
func (b *beyond) anything(like *tree.Var) *tree.Expr {
	v := &tree.Var{Pos: like.Pos, Type: like.Type}
	b.unknown[v] = true
	return v.Expr()
}

func (b *beyond) assigned(f facts, v *tree.Var, e *tree.Expr) facts {
	parts := 0
	if e.Any(func(*tree.Expr) bool { parts++; return parts > mostParts }) {
		e = b.anything(v)
	}
	return f.with(v, e)
}

func (b *beyond) ifChanged(f facts) ways {
	for v := range f {
		if v.Global {
			return anyway
		}
	}
	return nil
}

// through is the ways in which a command ends and what follows comes about, or else it loops or is cut.
func (b *beyond) through(c *tree.Cmd, f facts, out ends) ways {
	if b.followed++; b.followed > mostCommands {
		return anyway
	}
	switch c.Verb {
	case tree.Sequence:
		if len(c.Parts) == 0 {
			return out.next(f)
		}
		rest := func(f facts) ways { return b.through(tree.NewCmd(tree.Sequence, c.Parts[1:]...), f, out) }
		return b.through(c.Parts[0], f, ends{rest, out.leave})
	case tree.Either:
		return b.through(c.Parts[0], f, out).or(b.through(c.Parts[1], f, out))
	case tree.Else:
		return b.through(c.Parts[0], f, out).or(b.blocked(c.Parts[0], f).and(b.through(c.Parts[1], f, out)))
	case tree.Except:
		return b.through(c.Parts[0], f, ends{out.next, func(f facts, end *tree.Cmd) ways {
			if end.Verb == tree.Raise && slices.Contains(c.Names, end.Names[0]) {
				return b.through(c.Parts[1], f, out)
			}
			return out.leave(f, end)
		}})
	case tree.Call:
		return b.throughCall(c, f, out)
	case tree.Quantify:
		result := b.anything(c.Var)
		if c.Expr.Op != tree.Collect {
			result = b.truth(c.Expr.Op == tree.All)
		}
		bound, among := b.binding(c.Expr.Binder, f)
		return among.and(b.matters(c, bound)).or(out.next(f.with(c.Var, result)))
	}
	return b.throughSimple(c, f, out)
}

func (b *beyond) throughSimple(c *tree.Cmd, f facts, out ends) ways {
	switch c.Verb {
	case tree.Fail:
		return nil
	case tree.Try, tree.Mark:
		return out.next(f)
	case tree.Test:
		return b.is(f.in(c.Expr), true).and(out.next(f))
	case tree.Return, tree.Raise:
		return b.defined(f.in(c.Expr)).and(out.leave(f, c))
	case tree.Pick:
		bound, among := b.binding(tree.Binder{Var: c.Var, Among: c.Expr, Drawn: c.Expr != nil}, f)
		return among.and(out.next(bound))
	case tree.Assign:
		e := f.in(c.Expr)
		if slices.ContainsFunc(b.Checks(c.Var), func(check tree.Check) bool { return !b.Unstated(check.Cut) }) {
			return b.defined(e)
		}
		return b.defined(e).and(out.next(b.assigned(f, c.Var, e)))
	}
	return anyway
}

func (b *beyond) throughCall(c *tree.Cmd, f facts, out ends) ways {
	given, inner := anyway, f
	for i, param := range c.Routine.Params {
		arg := f.in(c.Args[i])
		given, inner = given.and(b.defined(arg)), b.assigned(inner, param, arg)
	}
	if c.Routine.Recursive {
		return given
	}
	return given.and(b.through(c.Routine.Body, inner, ends{anyEnd.next, func(f facts, end *tree.Cmd) ways {
		if end.Verb == tree.Raise || c.Tail {
			return out.leave(f, end)
		}
		if c.Var != nil {
			f = b.assigned(f, c.Var, f.in(end.Expr))
		}
		return out.next(f)
	}}))
}

// binding gives a binder an unknown value, with what is known of it.
func (b *beyond) binding(binder tree.Binder, f facts) (facts, ways) {
	v, among := b.anything(binder.Var), anyway
	if binder.Drawn {
		among = ways{{{drawn(v, f.in(binder.Among)), true}}}
	}
	return f.with(binder.Var, v), among
}

// blocked is the ways in which a command has no outcome.
func (b *beyond) blocked(c *tree.Cmd, f facts) ways {
	if b.followed++; b.followed > mostCommands {
		return anyway
	}
	switch {
	case total(c):
		return nil
	case c.Verb == tree.Test:
		return b.untrue(f.in(c.Expr))
	case c.Verb == tree.Assign || c.Verb == tree.Return:
		return b.undefined(f.in(c.Expr))
	case c.Verb == tree.Either || c.Verb == tree.Else:
		return b.blocked(c.Parts[0], f).and(b.blocked(c.Parts[1], f))
	case c.Verb == tree.Sequence:
		rest := func(f facts) ways { return b.blocked(tree.NewCmd(tree.Sequence, c.Parts[1:]...), f) }
		return b.blocked(c.Parts[0], f).or(b.through(c.Parts[0], f, ends{rest, func(facts, *tree.Cmd) ways { return nil }}))
	case c.Verb == tree.Call && !c.Routine.Recursive:
		var lacking ways
		inner := f
		for i, param := range c.Routine.Params {
			arg := f.in(c.Args[i])
			lacking, inner = lacking.or(b.undefined(arg)), b.assigned(inner, param, arg)
		}
		return lacking.or(b.blocked(c.Routine.Body, inner))
	}
	return anyway
}

// matters is the ways in which one binding of a Quantify has a say in its outcome.
func (b *beyond) matters(c *tree.Cmd, f facts) ways {
	if c.Expr.Op == tree.Collect {
		return b.through(c.Parts[0], f, anyEnd)
	}
	return b.departs(c.Parts[0], c.Expr.Op == tree.Exists, f)
}

// departs is the ways in which a command returns the truth that is sought, or does not return. No outcome is false.
func (b *beyond) departs(c *tree.Cmd, sought bool, f facts) ways {
	found := b.through(c, f, ends{anyEnd.next, func(f facts, end *tree.Cmd) ways {
		if end.Verb == tree.Raise {
			return anyway
		}
		return b.is(f.in(end.Expr), sought)
	}})
	if sought {
		return found
	}
	return found.or(b.blocked(c, f))
}

// decides is the ways in which the body of a pure ALL or EXISTS decides it.
func (b *beyond) decides(quantifier tree.Op, body *tree.Expr) ways {
	if quantifier == tree.All {
		return b.untrue(body)
	}
	return b.is(body, true)
}

// is is the ways in which a formula has a value.
func (b *beyond) is(e *tree.Expr, truth bool) ways {
	if b.followed++; b.followed > mostCommands {
		return anyway
	}
	switch e.Op {
	case tree.Not:
		return b.is(e.Args[0], !truth)
	case tree.And, tree.Or:
		open := e.Op == tree.And
		second := b.is(e.Args[0], open).and(b.is(e.Args[1], truth))
		if truth == open {
			return second
		}
		return b.is(e.Args[0], truth).or(second)
	case tree.All, tree.Exists:
		if truth == (e.Op == tree.All) {
			return anyway
		}
		bound, among := b.binding(e.Binder, nil)
		return among.and(b.decides(e.Op, bound.in(e.Args[0])))
	}
	return b.defined(e).and(ways{{{e, truth}}})
}

func (b *beyond) untrue(e *tree.Expr) ways { return b.is(e, false).or(b.undefined(e)) }

// undefined is the ways in which an expression has no value.
func (b *beyond) undefined(e *tree.Expr) ways {
	switch {
	case e == nil || e.Total():
		return nil
	case e.Op == tree.Not:
		return b.undefined(e.Args[0])
	case e.Op == tree.And || e.Op == tree.Or:
		return b.undefined(e.Args[0]).or(b.is(e.Args[0], e.Op == tree.And).and(b.undefined(e.Args[1])))
	}
	return anyway
}

// defined has conditions for an expression, which may be nil, to have a value.
func (b *beyond) defined(e *tree.Expr) ways {
	if e == nil || e.Op == tree.And || e.Op == tree.Or || e.Binder.Var != nil {
		return anyway
	}
	var all []condition
	switch e.Op {
	case tree.Apply:
		all = append(all, condition{tree.Formula(tree.Has, e.Args...), true})
	case tree.At, tree.SetAt:
		seq, index := e.Args[0], e.Args[1]
		size := tree.NewExpr(tree.Size, index.Type, seq)
		all = append(all, condition{tree.Formula(tree.Less, index, size), true}, condition{tree.Formula(tree.Less, index, b.number(0)), false})
	}
	for _, arg := range e.Args {
		all = append(all, b.defined(arg)[0]...)
	}
	return ways{all}
}
