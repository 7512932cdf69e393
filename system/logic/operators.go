package logic

import "slices"

// Truth is True or False.
func (b *Builder) Truth(holds bool) *Term {
	if holds {
		return b.True
	}
	return b.False
}

// Number is an integer.
func (b *Builder) Number(n int64) *Term { return b.make(Term{op: constant, Sort: Int, number: n}) }

// Not negates a formula.
func (b *Builder) Not(x *Term) *Term {
	switch x.op {
	case constant:
		return b.Truth(x == b.False)
	case not:
		return x.args[0]
	}
	return b.make(Term{op: not, Sort: Bool, args: []*Term{x}})
}

// And is true of no formulas.
func (b *Builder) And(formulas ...*Term) *Term {
	var kept []*Term
	for _, x := range formulas {
		switch {
		case x == b.False, slices.ContainsFunc(kept, x.denies):
			return b.False
		case x != b.True && !slices.Contains(kept, x):
			kept = append(kept, x)
		}
	}
	switch len(kept) {
	case 0:
		return b.True
	case 1:
		return kept[0]
	}
	return b.make(Term{op: and, Sort: Bool, args: kept})
}

func (t *Term) denies(other *Term) bool {
	return t.op == not && t.args[0] == other || other.op == not && other.args[0] == t
}

// Or is false of no formulas.
func (b *Builder) Or(formulas ...*Term) *Term {
	denied := make([]*Term, len(formulas))
	for i, x := range formulas {
		denied[i] = b.Not(x)
	}
	return b.Not(b.And(denied...))
}

// Implies is true unless x is and y is not.
func (b *Builder) Implies(x, y *Term) *Term { return b.Or(b.Not(x), y) }

// If is x where a condition holds, and y elsewhere.
func (b *Builder) If(condition, x, y *Term) *Term {
	switch {
	case condition == b.True, x == y:
		return x
	case condition == b.False:
		return y
	case x == b.True:
		return b.Or(condition, y)
	case x == b.False:
		return b.And(b.Not(condition), y)
	case y == b.True:
		return b.Implies(condition, x)
	case y == b.False:
		return b.And(condition, x)
	}
	return b.make(Term{op: ite, Sort: x.Sort, args: []*Term{condition, x, y}})
}

// Equal compares two terms of one sort.
func (b *Builder) Equal(x, y *Term) *Term {
	if x.id > y.id {
		x, y = y, x
	}
	switch {
	case x == y, x.op == constant && y.op == constant:
		return b.Truth(x == y)
	case x == b.True:
		return y
	case x == b.False:
		return b.Not(y)
	}
	return b.make(Term{op: equal, Sort: Bool, args: []*Term{x, y}})
}

// AtMost is x <= y.
func (b *Builder) AtMost(x, y *Term) *Term {
	if x == y || x.op == constant && y.op == constant {
		return b.Truth(x.number <= y.number)
	}
	return b.make(Term{op: atMost, Sort: Bool, args: []*Term{x, y}})
}

// Less is x < y.
func (b *Builder) Less(x, y *Term) *Term { return b.Not(b.AtMost(y, x)) }

// small reports whether a term is a number that no one operation can overflow.
func (t *Term) small() bool { return t.op == constant && max(t.number, -t.number) < 1<<31 }

// Plus is x + y.
func (b *Builder) Plus(x, y *Term) *Term {
	switch zero := b.Number(0); {
	case x.small() && y.small():
		return b.Number(x.number + y.number)
	case x == zero:
		return y
	case y == zero:
		return x
	}
	return b.make(Term{op: plus, Sort: Int, args: []*Term{x, y}})
}

// Minus is x - y.
func (b *Builder) Minus(x, y *Term) *Term { return b.Plus(x, b.Times(-1, y)) }

// Times is a multiple of x.
func (b *Builder) Times(factor int64, x *Term) *Term {
	switch n := b.Number(factor); {
	case factor == 1:
		return x
	case n.small() && x.small():
		return b.Number(factor * x.number)
	default:
		return b.make(Term{op: times, Sort: Int, args: []*Term{n, x}})
	}
}

// Quotient divides by a number other than zero, and rounds down.
func (b *Builder) Quotient(x *Term, divisor int64) *Term {
	if divisor < 0 {
		x, divisor = b.Times(-1, x), -divisor
	}
	if x.op == constant && x.number >= 0 {
		return b.Number(x.number / divisor)
	}
	return b.make(Term{op: quotient, Sort: Int, args: []*Term{x, b.Number(divisor)}})
}
