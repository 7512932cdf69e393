package sample

import (
	"math/rand/v2"
	"slices"

	"bmc/system/term"
)

// chooser looks for values of some variables that make a formula true. It draws them, and then carries the value
// that it wants down the formula to a variable that can give it (Niemetz, Preiner and Biere's propagation-based
// local search). It may miss values that exist.
type chooser struct {
	*term.Evaluator
	random *rand.Rand
	// free tells the variables to choose, and may rules out comparisons that no choice makes true.
	free func(*term.Term) bool
	may  func(comparison) bool
	open map[*term.Term]bool
	// fuel is how many more terms the present search may visit.
	fuel int
}

// choose draws some variables afresh, and mends them for a few rounds until all the comparisons are true.
func (c *chooser) choose(variables []*term.Term, fuel int, wanted ...comparison) bool {
	const rounds = 3
	for _, variable := range variables {
		if c.isOpen(variable) {
			c.Set(variable, c.draw(variable.Value))
		}
	}
	c.fuel = fuel
	for round := 0; ; round++ {
		i := slices.IndexFunc(wanted, func(x comparison) bool { return !x.admits(c.Value(x.term)) })
		if i < 0 || round == rounds || c.fuel <= 0 || !c.isOpen(wanted[i].term) {
			return i < 0
		}
		c.want(wanted[i])
	}
}

// draw picks one of so many values. Of very many, it favours those near the ends and the middle, where zero lies.
func (c *chooser) draw(size uint64) uint64 {
	const few = 32
	if size <= few || c.random.IntN(4) == 0 {
		return c.random.Uint64N(size)
	}
	near := c.random.Uint64N(1 + c.random.Uint64N(few/2))
	return [...]uint64{near, near, size - 1 - near, size/2 + near, size/2 - near}[c.random.IntN(5)]
}

// isOpen reports whether a term has a variable to choose.
func (c *chooser) isOpen(t *term.Term) bool {
	open, known := c.open[t]
	if !known {
		open = t.Op == term.OpVar && c.free(t) || slices.ContainsFunc(t.Args, c.isOpen)
		c.open[t] = open
	}
	return open
}

// want changes variables in a way that may make a comparison true.
func (c *chooser) want(x comparison) {
	t := x.term
	if c.fuel <= 0 || !c.isOpen(t) || x.admits(c.Value(t)) {
		return
	}
	c.fuel--
	switch t.Op {
	case term.OpVar:
		if !x.equal {
			x.value = (x.value + 1 + c.random.Uint64N(max(t.Value, 2)-1)) % t.Value
		}
		c.Set(t, min(x.value, t.Value-1))
	case term.OpNot:
		c.want(comparison{t.Args[0], x.value, !x.equal})
	case term.OpAnd, term.OpOr:
		all, first := (t.Op == term.OpAnd) == x.truth(), c.random.IntN(len(t.Args))
		for i := range t.Args {
			if part := x.about(t.Args[(first+i)%len(t.Args)]); all {
				c.want(part)
			} else if c.isOpen(part.term) && c.may(part) {
				c.want(part)
				return
			}
		}
	case term.OpIte, term.OpCase:
		c.wantBranch(x)
	default:
		side := c.random.IntN(len(t.Args))
		if !c.isOpen(t.Args[side]) {
			side = 1 - side
		}
		c.want(c.invert(x, side))
	}
}

// wantBranch selects a branch that gives the value, or else one that might.
func (c *chooser) wantBranch(x comparison) {
	selector, branches := x.term.Args[0], uint64(len(x.term.Args)-1)
	first := c.random.Uint64N(branches)
	for i := uint64(0); i < branches && c.isOpen(selector); i++ {
		value := (first + i) % branches
		if branch := x.term.Branch(value); c.isOpen(branch) || x.admits(c.Value(branch)) {
			c.want(comparison{selector, value, true})
			break
		}
	}
	c.want(x.about(x.term.Branch(c.Value(selector))))
}

// invert says what one operand should be for a comparison to be true, while the other stays as it is.
func (c *chooser) invert(x comparison, side int) comparison {
	t := x.term
	operand, other := t.Args[side], c.Value(t.Args[len(t.Args)-1-side])
	mask, value := ^uint64(0)>>(term.MaxWidth-operand.Sort.Width), c.random.Uint64()
	switch {
	case t.Op == term.OpEq:
		return comparison{operand, other, x.truth()}
	case t.Op == term.OpLess || t.Op == term.OpSignedLess:
		gap := c.random.Uint64N(1 + c.random.Uint64N(4))
		if x.truth() {
			gap++
		}
		if value = other + gap; x.truth() == (side == 0) {
			value = other - gap
		}
	case t.Op == term.OpAdd:
		value = x.value - other
	case t.Op == term.OpSub && side == 0:
		value = x.value + other
	case t.Op == term.OpSub:
		value = other - x.value
	case t.Op == term.OpConcat:
		value = x.value >> ((1 - side) * t.Args[1].Sort.Width)
	case t.Op == term.OpExtract:
		value = other ^ (c.Value(t)^x.value)<<t.Value
	case t.Op == term.OpMul && other != 0:
		value = x.value / other
	}
	return comparison{operand, value & mask, x.equal || t.Sort == term.Bool}
}
