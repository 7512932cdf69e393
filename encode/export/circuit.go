package export

import "bmc/system/term"

// literal is twice a node's number, plus one if it is negated, as in AIGER.
type literal uint32

const (
	low  literal = 0
	high literal = 1
)

func (l literal) not() literal { return l ^ 1 }

// invertIf negates the literal if the lowest bit of a value is set.
func (l literal) invertIf(value uint64) literal { return l ^ literal(value&1) }

// circuit is an and-inverter graph that folds constants and builds each gate once.
type circuit struct {
	leaves int // inputs and latches, numbered before the gates
	gates  [][2]literal
	known  map[[2]literal]literal
	// words has the bits of each term translated so far, lowest first. It starts with the slots.
	words map[*term.Term][]literal
}

func (c *circuit) leaf() literal {
	c.leaves++
	return literal(2 * c.leaves)
}

func (c *circuit) and(x, y literal) literal {
	gate := [2]literal{max(x, y), min(x, y)}
	switch {
	case gate[1] == low || x == y.not():
		return low
	case gate[1] == high || x == y:
		return gate[0]
	}
	output, ok := c.known[gate]
	if !ok {
		c.gates = append(c.gates, gate)
		output = literal(2 * (c.leaves + len(c.gates)))
		c.known[gate] = output
	}
	return output
}

func (c *circuit) or(x, y literal) literal { return c.and(x.not(), y.not()).not() }

func (c *circuit) choose(condition, then, otherwise literal) literal {
	if then == otherwise {
		return then
	}
	return c.or(c.and(condition, then), c.and(condition.not(), otherwise))
}

// fold joins literals in a balanced tree.
func fold(join func(x, y literal) literal, empty literal, parts []literal) literal {
	switch len(parts) {
	case 0:
		return empty
	case 1:
		return parts[0]
	}
	return join(fold(join, empty, parts[:len(parts)/2]), fold(join, empty, parts[len(parts)/2:]))
}

func (c *circuit) all(parts []literal) literal { return fold(c.and, high, parts) }
func (c *circuit) any(parts []literal) literal { return fold(c.or, low, parts) }

func (c *circuit) equal(x, y []literal) literal {
	same := make([]literal, len(x))
	for i := range x {
		same[i] = c.choose(x[i], y[i], y[i].not())
	}
	return c.all(same)
}

func constant(value uint64, width int) []literal {
	word := make([]literal, width)
	for i := range word {
		word[i] = low.invertIf(value >> i)
	}
	return word
}

func (c *circuit) truth(formula *term.Term) literal { return c.word(formula)[0] }

func (c *circuit) word(t *term.Term) []literal {
	word, ok := c.words[t]
	if !ok {
		word = c.translate(t)
		c.words[t] = word
	}
	return word
}

func (c *circuit) translate(t *term.Term) []literal {
	switch t.Op {
	case term.OpConst:
		return constant(t.Value, t.Sort.Width)
	case term.OpNot:
		return []literal{c.truth(t.Args[0]).not()}
	case term.OpEq:
		return []literal{c.equal(c.word(t.Args[0]), c.word(t.Args[1]))}
	case term.OpAnd, term.OpOr:
		parts := make([]literal, len(t.Args))
		for i, arg := range t.Args {
			parts[i] = c.truth(arg)
		}
		if t.Op == term.OpAnd {
			return []literal{c.all(parts)}
		}
		return []literal{c.any(parts)}
	default:
		selector := c.word(t.Args[0])
		return c.multiplex(t, selector, 0)
	}
}

// multiplex translates an Ite or a Case, given the selector's bits above those that are left.
func (c *circuit) multiplex(t *term.Term, left []literal, given uint64) []literal {
	if len(left) == 0 || given >= uint64(len(t.Args)-2) {
		return c.word(t.Branch(given))
	}
	top := len(left) - 1
	set, unset := c.multiplex(t, left[:top], given|1<<top), c.multiplex(t, left[:top], given)
	word := make([]literal, len(set))
	for i := range word {
		word[i] = c.choose(left[top], set[i], unset[i])
	}
	return word
}
