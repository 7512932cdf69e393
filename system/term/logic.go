package term

import "slices"

// flattenLimit is the longest conjunction or disjunction that is merged into one around it. Longer ones
// stay nested, or a path condition that grows by one conjunct at a time would take quadratic space.
const flattenLimit = 16

// Not negates a formula.
func (b *Builder) Not(x *Term) *Term {
	mustAgree(x, b.True)
	switch x.Op {
	case OpConst:
		return b.Truth(x.Value == 0)
	case OpNot:
		return x.Args[0]
	}
	return b.intern(OpNot, Bool, 0, x)
}

// And is the conjunction of any number of formulas.
func (b *Builder) And(xs ...*Term) *Term { return b.junction(OpAnd, b.True, b.False, xs) }

// Or is the disjunction of any number of formulas.
func (b *Builder) Or(xs ...*Term) *Term { return b.junction(OpOr, b.False, b.True, xs) }

// Implies is the formula "if x then y".
func (b *Builder) Implies(x, y *Term) *Term { return b.Or(b.Not(x), y) }

func (b *Builder) junction(op Op, neutral, absorbing *Term, xs []*Term) *Term {
	var small [8]*Term
	args := small[:0]
	for _, x := range xs {
		mustAgree(x, neutral)
		switch {
		case x == absorbing:
			return absorbing
		case x == neutral:
		case x.Op == op && len(x.Args) <= flattenLimit:
			args = append(args, x.Args...)
		default:
			args = append(args, x)
		}
	}
	slices.SortFunc(args, byID)
	args = slices.Compact(args)
	for _, x := range args {
		if x.Op == OpNot {
			if _, both := slices.BinarySearchFunc(args, x.Args[0], byID); both {
				return absorbing
			}
		}
	}
	switch len(args) {
	case 0:
		return neutral
	case 1:
		return args[0]
	}
	return b.intern(op, Bool, 0, args...)
}

func byID(x, y *Term) int { return x.ID - y.ID }

// Is compares a scalar with a value of its sort.
func (b *Builder) Is(x *Term, value uint64) *Term { return b.Eq(x, b.Const(x.Sort, value)) }

// Eq compares two scalars of one sort. A constant operand comes second in the result.
func (b *Builder) Eq(x, y *Term) *Term {
	mustAgree(x, y)
	if x.Sort.Kind == KindArray {
		panic("term: arrays are compared cell by cell")
	}
	if x.IsConst() || !y.IsConst() && x.ID > y.ID {
		x, y = y, x
	}
	switch {
	case x == y:
		return b.True
	case !y.IsConst():
	case x.IsConst():
		return b.False
	case y == b.True:
		return x
	case y == b.False:
		return b.Not(x)
	case x.Op == OpVar && (y.Value >= x.Value || x.Value == 1):
		return b.Truth(y.Value < x.Value)
	case x.Op == OpIte && x.Args[1].IsConst() && x.Args[2].IsConst():
		return b.Ite(x.Args[0], b.Eq(x.Args[1], y), b.Eq(x.Args[2], y))
	case x.Op == OpCase && x.Sort.Kind == KindEnum:
		return b.caseMatches(x, y)
	}
	return b.intern(OpEq, Bool, 0, x, y)
}

// Same is Eq, but also for arrays, which it compares at every index, past their cells too. It is for defining
// one array as another; only a solver can evaluate it.
func (b *Builder) Same(x, y *Term) *Term {
	if x.Sort.Kind == KindArray {
		mustAgree(x, y)
		return b.intern(OpEq, Bool, 0, x, y)
	}
	return b.Eq(x, y)
}

func (b *Builder) caseMatches(x, constant *Term) *Term {
	key := [2]*Term{x, constant}
	b.mu.Lock()
	known := b.matches[key]
	b.mu.Unlock()
	if known != nil {
		return known
	}
	branches := make([]*Term, len(x.Args)-1)
	for i, branch := range x.Args[1:] {
		branches[i] = b.Eq(branch, constant)
	}
	known = b.Case(x.Args[0], branches...)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.matches[key] = known
	return known
}

// Ite is x where cond is true and y elsewhere, for any sort.
func (b *Builder) Ite(cond, x, y *Term) *Term {
	mustAgree(cond, b.True)
	mustAgree(x, y)
	switch {
	case cond == b.True || x == y:
		return x
	case cond == b.False:
		return y
	case cond.Op == OpNot:
		return b.Ite(cond.Args[0], y, x)
	case x.Op == OpIte && x.Args[0] == cond:
		return b.Ite(cond, x.Args[1], y)
	case y.Op == OpIte && y.Args[0] == cond:
		return b.Ite(cond, x, y.Args[2])
	case x == b.True || x == cond:
		return b.Or(cond, y)
	case x == b.False:
		return b.And(b.Not(cond), y)
	case y == b.True:
		return b.Or(b.Not(cond), x)
	case y == b.False || y == cond:
		return b.And(cond, x)
	}
	return b.intern(OpIte, x.Sort, 0, cond, x, y)
}

// Case is the scalar branch that the selector's value numbers. An enumeration needs a branch for each of
// its values; a bit-vector past the last branch selects the last. Unlike a chain of Ite, a Case does not
// depend on the order of the values, so it keeps a model's symmetry visible.
func (b *Builder) Case(selector *Term, branches ...*Term) *Term {
	if selector.Sort.Kind != KindBits && len(branches) != selector.Sort.Size {
		panic("term: a case without one branch for each value")
	}
	switch {
	case selector.IsConst():
		return branches[min(selector.Value, uint64(len(branches)-1))]
	case !slices.ContainsFunc(branches, func(t *Term) bool { return t != branches[0] }):
		return branches[0]
	case selector.Sort == Bool:
		return b.Ite(selector, branches[1], branches[0])
	case branches[0].Sort == Bool:
		var ways []*Term
		for value, branch := range branches {
			if branch != b.False {
				ways = append(ways, b.And(b.Selects(selector, value, len(branches)), branch))
			}
		}
		return b.Or(ways...)
	case selector.Op == OpCase && allConst(selector.Args[1:]):
		composed := make([]*Term, len(selector.Args)-1)
		for i, inner := range selector.Args[1:] {
			composed[i] = b.Case(inner, branches...)
		}
		return b.Case(selector.Args[0], composed...)
	}
	for _, branch := range branches {
		mustAgree(branch, branches[0])
	}
	return b.intern(OpCase, branches[0].Sort, 0, append([]*Term{selector}, branches...)...)
}

// Selects is the condition under which a Case with count branches takes the given one.
func (b *Builder) Selects(selector *Term, branch, count int) *Term {
	switch {
	case uint64(branch) > selector.Sort.mask():
		return b.False
	case selector.Sort.Kind == KindBits && branch == count-1:
		return b.Not(b.Binary(OpLess, selector, b.Const(selector.Sort, uint64(branch))))
	}
	return b.Is(selector, uint64(branch))
}

func allConst(terms []*Term) bool {
	return !slices.ContainsFunc(terms, func(t *Term) bool { return !t.IsConst() })
}
