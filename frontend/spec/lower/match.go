package lower

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// matcher turns a guard into commands that find the values of its unbound variables that make it true.
type matcher struct {
	*lowering
	unbound  []*tree.Var
	commands []*tree.Cmd
}

func (m *matcher) add(c *tree.Cmd) { m.commands = append(m.commands, c) }

func (m *matcher) isUnbound(e *tree.Expr) bool {
	return e.Op == tree.Read && slices.Contains(m.unbound, e.Var)
}

func (m *matcher) known(e *tree.Expr) bool { return !e.Any(m.isUnbound) }

func (m *matcher) bound(v *tree.Var) {
	m.unbound = slices.DeleteFunc(m.unbound, func(other *tree.Var) bool { return other == v })
}

// pickOne chooses freely the first unbound variable of an expression, and reports whether there was one.
func (m *matcher) pickOne(operand *tree.Expr) bool {
	return operand.Any(func(e *tree.Expr) bool {
		if !m.isUnbound(e) {
			return false
		}
		m.add(picks([]*tree.Var{e.Var}))
		m.bound(e.Var)
		return true
	})
}

func (m *matcher) pickFor(operands ...*tree.Expr) {
	for _, operand := range operands {
		for more := true; more; {
			more = m.pickOne(operand)
		}
	}
}

// solve takes the conjuncts in order, but lets one that pins a variable go first. Among pure conjuncts the order
// does not matter, as being false and having no value both give no outcome. Only the pin of a piece passes a
// call, and none passes one that can change the state.
func (m *matcher) solve(open []*tree.Expr) {
	for open = slices.Clone(open); len(open) > 0; {
		next, afterCall := 0, false
		for i, e := range open {
			if i == 0 && m.known(e) || m.hasPin(e, afterCall) && (i == 0 || e.Pure()) {
				next = i
				break
			}
			if e.Any(func(e *tree.Expr) bool { return e.Op == tree.New || e.Op == tree.Invoke && e.Routine.Kind != tree.Func }) {
				break
			}
			afterCall = afterCall || !e.Pure()
		}
		switch e := open[next]; {
		case m.hasPin(e, false):
			m.pin(e)
		case m.known(e):
			m.add(tree.Guard(e))
		default:
			m.pickOne(e) // which may let a conjunct pin the others
			continue
		}
		open = slices.Delete(open, next, next+1)
	}
}

// collectionPin reads a conjunct as saying that a pattern is a member, a key or a prefix of a collection.
func collectionPin(e *tree.Expr) (pattern, collection *tree.Expr) {
	switch {
	case e.Op == tree.Has || e.Op == tree.IsPrefix && e.Reversed:
		return e.Args[1], e.Args[0]
	case e.Op == tree.IsPrefix:
		return e.Args[0], e.Args[1]
	}
	return nil, nil
}

// sides splits a conjunct into a pattern with unbound variables and a subject without. Both are nil if it has
// no such form.
func (m *matcher) sides(e *tree.Expr) (pattern, subject *tree.Expr) {
	if pattern, subject = collectionPin(e); e.Op == tree.Equal {
		if pattern, subject = e.Args[0], e.Args[1]; m.known(pattern) {
			pattern, subject = subject, pattern
		}
	}
	if pattern == nil || m.known(pattern) || !m.known(subject) || !pattern.Pure() || !m.isPattern(pattern) {
		return nil, nil
	}
	return pattern, subject
}

func (m *matcher) isPattern(e *tree.Expr) bool {
	if m.known(e) || e.Op == tree.Read {
		return true
	}
	widens := e.Op == tree.Convert && !slices.Contains(e.Conversion(), -1)
	return (widens || e.Op == tree.Concat || e.Op == tree.MakeSeq) &&
		!slices.ContainsFunc(e.Args, func(arg *tree.Expr) bool { return !m.isPattern(arg) })
}

// pinsPiece reports whether a conjunct pins a piece of a sequence or of a key, which the scope does not bound.
func pinsPiece(e, pattern *tree.Expr) bool {
	for pattern.Op == tree.Convert {
		pattern = pattern.Args[0]
	}
	if e.Op == tree.Has {
		return e.Args[0].Type.Kind == types.Func || pattern.Op != tree.Read
	}
	return pattern.Type.Kind == types.Seq
}

func (m *matcher) hasPin(e *tree.Expr, piecesOnly bool) bool {
	if e.Op == tree.Or || e.Op == tree.And {
		return e.Pure() && (m.hasPin(e.Args[0], piecesOnly) || m.hasPin(e.Args[1], piecesOnly))
	}
	pattern, _ := m.sides(e)
	return pattern != nil && (!piecesOnly || pinsPiece(e, pattern))
}

func (m *matcher) pin(e *tree.Expr) {
	if e.Op == tree.Or {
		m.disjunction(e)
		return
	}
	pattern, subject := m.sides(e)
	whole := m.save(subject)
	if e.Op != tree.Equal {
		collection, picked := whole, temporary(pattern)
		m.add(&tree.Cmd{Verb: tree.Pick, Pos: e.Pos, Var: picked, Expr: collection})
		if whole = picked.Expr(); e.Op == tree.IsPrefix && !e.OrEqual {
			m.add(tree.Guard(tree.Formula(tree.Not, tree.Formula(tree.Equal, whole, collection))))
		}
	}
	bounds := tree.InScope
	if pinsPiece(e, pattern) {
		bounds = tree.InRange
	}
	m.match(pattern, whole, bounds)
}

// disjunction solves each side by itself. The right one counts only where the left one has a value.
func (m *matcher) disjunction(e *tree.Expr) {
	var ways []*tree.Cmd
	var unbound []*tree.Var
	for i, side := range e.Args {
		branch := &matcher{lowering: m.lowering, unbound: slices.Clone(m.unbound)}
		branch.solve(conjuncts(side))
		if branch.pickFor(e); i == 1 && !e.Args[0].Total() {
			branch.add(tree.Guard(tree.Formula(tree.Not, e.Args[0])))
		}
		ways, unbound = append(ways, tree.Then(branch.commands...)), branch.unbound
	}
	m.add(tree.NewCmd(tree.Either, ways...))
	m.unbound = unbound
}

func (m *matcher) save(e *tree.Expr) *tree.Expr {
	if e.Op == tree.Read {
		return e
	}
	v := temporary(e)
	m.add(tree.Assignment(v, e))
	return v.Expr()
}

// match makes a pattern equal to a subject.
func (m *matcher) match(pattern, subject *tree.Expr, bounds tree.Op) {
	switch {
	case m.known(pattern):
		m.add(tree.Guard(tree.Formula(tree.Equal, pattern, subject)))
	case pattern.Op == tree.Read:
		m.add(tree.Assignment(pattern.Var, subject))
		m.bound(pattern.Var)
		if bounds == tree.InScope || pattern.Type.HasRange() {
			fits := tree.Formula(bounds, pattern)
			fits.Within = pattern.Type
			m.add(tree.Guard(fits))
		}
	case pattern.Op == tree.Convert:
		m.match(pattern.Args[0], m.save(tree.NewExpr(tree.Convert, pattern.Args[0].Type, subject)), bounds)
	default:
		m.matchPieces(pieces(pattern), subject, bounds)
	}
}

// pieces splits a sequence at its joins. A piece that is written out has one element.
func pieces(e *tree.Expr) []*tree.Expr {
	var all []*tree.Expr
	for _, arg := range e.Args {
		switch e.Op {
		case tree.Concat:
			all = append(all, pieces(arg)...)
		case tree.MakeSeq:
			all = append(all, e.With(arg))
		default:
			return []*tree.Expr{e}
		}
	}
	if all == nil {
		return []*tree.Expr{e}
	}
	return all
}

func (m *matcher) matchPieces(pieces []*tree.Expr, rest *tree.Expr, bounds tree.Op) {
	t := rest.Type
	for i, piece := range pieces {
		switch {
		case piece.Op == tree.MakeSeq && len(piece.Args) == 1:
			m.match(piece.Args[0], tree.NewExpr(tree.Head, t.Elem, rest), bounds)
			rest = m.save(tree.NewExpr(tree.Tail, t, rest))
		case i == len(pieces)-1:
			m.match(piece, rest, bounds)
			return
		case m.known(piece):
			rest = m.save(tree.NewExpr(tree.After, t, rest, piece))
		default:
			prefix := temporary(rest)
			m.add(&tree.Cmd{Verb: tree.Pick, Pos: piece.Pos, Var: prefix, Expr: rest})
			m.match(piece, prefix.Expr(), bounds)
			rest = m.save(tree.NewExpr(tree.Drop, t, rest, prefix.Expr()))
		}
	}
	m.add(tree.Guard(tree.Formula(tree.Equal, rest, &tree.Expr{Op: tree.First, Type: t})))
}
