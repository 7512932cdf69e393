package lower

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// edge is a side on which a value can lie beyond an open bound. For Int, sign is 1 above and -1 below.
type edge struct {
	bound string
	sign  int
}

// edges lists those that a value of a type can pass.
func (l *lowering) edges(t *types.Type) (all []edge) {
	t.Has(func(part *types.Type) bool {
		own := []edge{{part.Bound(), 1}}
		if part.Kind == types.Int && !part.Natural {
			own = append(own, edge{part.Bound(), -1})
		}
		for _, e := range own {
			if e.bound != "" && l.Scope.Open(e.bound) && !slices.Contains(all, e) {
				all = append(all, e)
			}
		}
		return false
	})
	return all
}

// beyond reasons about a variable, the subject, some part of whose value lies past an edge of the scope.
type beyond struct {
	*lowering
	subject *tree.Var
	// unknown has the variables that have no value where the doubt is evaluated.
	unknown  map[*tree.Var]bool
	followed int
	edge
	way []condition
}

// doubtsOf says where some value of a variable beyond the scope may matter in one of some ways.
func (l *lowering) doubtsOf(subject *tree.Var, unknown []*tree.Var, matters func(*beyond, facts) ways) (found doubts) {
	edges := l.edges(subject.Type)
	if len(edges) == 0 {
		return nil
	}
	b := &beyond{lowering: l, subject: subject, unknown: map[*tree.Var]bool{subject: true}}
	for _, v := range unknown {
		b.unknown[v] = true
	}
	all := matters(b, nil)
	for _, b.edge = range edges {
		for _, b.way = range all {
			if where := b.possible(); where != nil {
				found = found.plus(doubts{b.bound: {subject, where}})
			}
		}
	}
	return found
}

// possible is a formula over known values that the way implies, or nil if the way is impossible.
func (b *beyond) possible() *tree.Expr {
	all := b.truth(true)
	all.Pos = b.subject.Pos
	for _, c := range b.way {
		for _, e := range b.implied(c) {
			switch truth, constant := constantTruth(e); {
			case !constant:
				all = tree.Formula(tree.And, all, holds(e))
			case !truth:
				return nil
			}
		}
	}
	return all
}

func constantTruth(e *tree.Expr) (truth, constant bool) {
	switch {
	case e.Op == tree.Literal:
		return e.Value.Number == 1, true
	case e.Op == tree.Not:
		truth, constant = constantTruth(e.Args[0])
		return !truth, constant
	case e.Op == tree.Less && e.Args[0].Op == tree.Literal && e.Args[1].Op == tree.Literal:
		x, y := e.Args[0].Value.Number, e.Args[1].Value.Number
		return x < y != e.Reversed && x != y || x == y && e.OrEqual, true
	}
	return false, false
}

// implied lists what a condition says of known values.
func (b *beyond) implied(c condition) (all []*tree.Expr) {
	switch {
	case b.known(c.Expr) && c.truth:
		return []*tree.Expr{c.Expr}
	case b.known(c.Expr):
		return []*tree.Expr{not(c.Expr)}
	}
	for _, o := range orders(c) {
		if low, high := b.extreme(o.less, -1, chain), b.extreme(o.more, 1, chain); low != nil && high != nil {
			ordered := tree.Formula(tree.Less, low, high)
			ordered.OrEqual = o.orEqual
			all = append(all, ordered)
		}
	}
	for _, pair := range inclusions(c) {
		if b.carries(pair[0]) {
			all = append(all, b.reaches(pair[1]))
		}
	}
	return all
}

// known reports whether an expression can be evaluated, and has the same value in every scope.
func (b *beyond) known(e *tree.Expr) bool {
	return !b.showsWindow(e) && !e.Any(func(part *tree.Expr) bool {
		return part.Binder.Var != nil || part.Op == tree.Read && b.unknown[part.Var]
	})
}

type order struct {
	less, more *tree.Expr
	orEqual    bool
}

// orders lists what a condition says of the order of integers.
func orders(c condition) []order {
	switch {
	case c.Op == tree.Less && c.truth != c.Reversed:
		return []order{{c.Args[0], c.Args[1], c.OrEqual == c.truth}}
	case c.Op == tree.Less:
		return []order{{c.Args[1], c.Args[0], c.OrEqual == c.truth}}
	case c.Op == tree.Equal && c.truth && c.Args[0].Type.Kind == types.Int:
		return []order{{c.Args[0], c.Args[1], true}, {c.Args[1], c.Args[0], true}}
	}
	return nil
}

// inclusions lists pairs of which a condition says that all of the first is within the second.
func inclusions(c condition) [][2]*tree.Expr {
	switch {
	case !c.truth:
		return nil
	case c.Op == tree.Equal && c.Args[0].Type.Kind != types.Int:
		return [][2]*tree.Expr{{c.Args[0], c.Args[1]}, {c.Args[1], c.Args[0]}}
	case c.Op == tree.Has, (c.Op == tree.IsPrefix || c.Op == tree.IsSubset) && c.Reversed:
		return [][2]*tree.Expr{{c.Args[1], c.Args[0]}}
	case c.Op == tree.IsPrefix || c.Op == tree.IsSubset:
		return [][2]*tree.Expr{{c.Args[0], c.Args[1]}}
	}
	return nil
}

// drawn says that a value is one that a Pick from a collection gives.
func drawn(v, collection *tree.Expr) *tree.Expr {
	if collection.Type.Kind != types.Seq {
		return tree.Formula(tree.Has, collection, v)
	}
	prefix := tree.Formula(tree.IsPrefix, v, collection)
	prefix.OrEqual = true
	return prefix
}

// carries reports whether an expression surely holds the part of the subject that is beyond.
func (b *beyond) carries(e *tree.Expr) bool {
	switch e.Op {
	case tree.Read:
		return e.Var == b.subject
	case tree.Field:
		others := slices.Delete(slices.Clone(e.Args[0].Type.Parts), e.Index, e.Index+1)
		return b.carries(e.Args[0]) &&
			!slices.ContainsFunc(others, func(t *types.Type) bool { return t.HasBound(b.bound) })
	case tree.AsSet:
		return b.bound != "SEQ" && b.carries(e.Args[0])
	case tree.Convert, tree.MakeRecord, tree.MakeSeq, tree.MakeSet, tree.Concat, tree.Union:
		return slices.ContainsFunc(e.Args, b.carries)
	}
	return false
}

// reaches is a formula that is true if some part of an expression's value is beyond.
func (b *beyond) reaches(e *tree.Expr) *tree.Expr {
	limit := types.LimitsOf[b.bound]
	switch {
	case b.stored(e) && (b.bound != "Int" || !e.Type.Has(isRanged)), b.known(e) && limit == 0:
		return b.truth(false)
	case !b.known(e):
		return b.truth(true)
	}
	keeps := tree.Formula(tree.Keeps, e)
	keeps.Within, keeps.Limits = unranged(e.Type), limit
	return not(keeps)
}

func isRanged(t *types.Type) bool { return t.Ranged && !t.IsEnum() }

// unranged is a type with Int in place of each range.
func unranged(t *types.Type) *types.Type {
	switch {
	case t == nil || !t.HasRange():
		return t
	case t.Kind == types.Int:
		return types.IntType
	}
	plain := *t
	plain.Key, plain.Elem, plain.Parts = unranged(t.Key), unranged(t.Elem), make([]*types.Type, len(t.Parts))
	for i, part := range t.Parts {
		plain.Parts[i] = unranged(part)
	}
	return &plain
}

// stored reports whether an expression is a part of the state, or the way says that it is drawn from one.
func (b *beyond) stored(e *tree.Expr) bool {
	return !b.showsWindow(e) && isStored(e, func(v *tree.Var) bool {
		return slices.ContainsFunc(b.way, func(c condition) bool {
			return c.truth && c.Op == tree.Has && c.Args[1].Op == tree.Read && c.Args[1].Var == v && isStored(c.Args[0], nil) && !b.showsWindow(c.Expr) &&
				(v.Type == c.Args[0].Type.Key || !c.Args[0].Type.Key.Has(isRanged) && !v.Type.Has(isRanged))
		})
	})
}

// isStored reports whether an expression selects a part of a global, or of a local that passes a test, and so is in scope.
func isStored(e *tree.Expr, local func(*tree.Var) bool) bool {
	switch e.Op {
	case tree.Read:
		return e.Var.Global && !e.Var.Const || local != nil && local(e.Var)
	case tree.Apply, tree.Deref, tree.Field, tree.At, tree.Head, tree.Tail, tree.Last, tree.WithoutLast, tree.AsSet:
		return isStored(e.Args[0], local)
	case tree.Convert:
		return !e.Type.Has(isRanged) && !e.Args[0].Type.Has(isRanged) && isStored(e.Args[0], local)
	}
	return false
}

// chain is how many unknown values in a row may stand between an integer and a known bound on it.
const chain = 3

func (b *beyond) number(n int64) *tree.Expr {
	return &tree.Expr{Op: tree.Literal, Pos: b.subject.Pos, Type: types.IntType, Value: b.Number(n)}
}

// extreme is a known bound on an integer, from above if sign is 1 and from below if it is -1. It is nil if none is found.
func (b *beyond) extreme(e *tree.Expr, sign, links int) *tree.Expr {
	side := func(low, high int64) *tree.Expr { return b.number(map[int]int64{-1: low, 1: high}[sign]) }
	switch {
	case b.known(e):
		return e
	case b.bound == "Int" && sign != b.sign && b.carries(e):
		return side(b.Scope.High+1, b.Scope.Low-1)
	case e.Op == tree.Size:
		return b.extremeSize(e.Args[0], sign)
	case e.Op == tree.Add || e.Op == tree.Subtract || e.Op == tree.Multiply || e.Op == tree.Divide:
		return b.extremeResult(e, sign, links)
	case b.stored(e):
		return side(b.Scope.Bounds(e.Type))
	case e.Op != tree.Read || links == 0:
		return nil
	}
	for _, c := range b.way {
		for _, o := range orders(c) {
			if sign < 0 {
				o.less, o.more = o.more, o.less
			}
			if o.less.Op == tree.Read && o.less.Var == e.Var {
				if bound := b.extreme(o.more, sign, links-1); bound != nil {
					return bound
				}
			}
		}
	}
	return nil
}

func (b *beyond) extremeSize(collection *tree.Expr, sign int) *tree.Expr {
	isSeq := collection.Type.Kind == types.Seq
	switch {
	case sign > 0 && isSeq && b.stored(collection):
		return b.number(int64(b.Scope.Seq))
	case sign > 0:
		return nil
	case b.bound == "SEQ" && isSeq && b.carries(collection) && !collection.Type.Elem.HasBound("SEQ"):
		return b.number(int64(b.Scope.Seq) + 1)
	}
	return b.number(0)
}

func (b *beyond) extremeResult(e *tree.Expr, sign, links int) *tree.Expr {
	positive := func(e *tree.Expr) bool { return e.Op == tree.Literal && e.Value.Number > 0 }
	second := sign
	switch {
	case e.Op == tree.Subtract:
		second = -sign
	case e.Op != tree.Add && !positive(e.Args[1]) && (e.Op == tree.Divide || !positive(e.Args[0])):
		return nil
	}
	if x, y := b.extreme(e.Args[0], sign, links), b.extreme(e.Args[1], second, links); x != nil && y != nil {
		return e.With(x, y)
	}
	return nil
}
