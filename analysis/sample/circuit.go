package sample

import (
	"slices"

	"bmc/system/flat"
	"bmc/system/term"
)

// node is a place in a circuit.
type node = int32

// circuit has formulas as gates without negation, over atoms that compare a slot or a small term with a value.
// What it cannot follow cheaply, such as anything about an input, it takes for true. So a false gate is a false
// formula, and a true one is a true formula unless it is loose.
type circuit struct {
	system *flat.System
	// gates starts with the outputs: one for each move's guard, then one for each goal.
	gates       []gate
	yes, no     node
	maybe       node
	literals    [][][2]node // by slot and value: that the slot has another value, and that it has this one; or 0
	comparisons [][]node    // by slot, the other atoms that read it
	compiled    map[comparison]node
	shapes      map[*term.Term]shape
	scratch     term.Evaluator
	// depth is how much further into a formula gates may go.
	depth int
}

// gate is true when all of its inputs are, or one. An atom has none, and says what it compares.
type gate struct {
	inputs     []node
	all, loose bool
	atom       comparison
}

// comparison says that a term has a value, or that it has another.
type comparison struct {
	term  *term.Term
	value uint64
	equal bool
}

func truthOf(formula *term.Term) comparison { return comparison{formula, 1, true} }

func (c comparison) about(t *term.Term) comparison { return comparison{t, c.value, c.equal} }

func (c comparison) admits(value uint64) bool { return (value == c.value) == c.equal }

// truth is what a comparison of a formula says that it is.
func (c comparison) truth() bool { return c.admits(1) }

// Limits on what is compiled.
const (
	mostValues  = 1 << 16 // of a slot that has literals
	mostTabled  = 64      // values of a slot whose functions become literals
	largestAtom = 200     // terms, counted as a tree
	mostGates   = 1 << 20
	// Deep in a formula, and sooner in one that is loose anyway, gates cost more to keep up than terms do to evaluate.
	deepest, deepestLoose = 16, 4
)

func newCircuit(system *flat.System, goals []*term.Term) *circuit {
	outputs := len(system.Moves) + len(goals)
	c := &circuit{system: system, gates: make([]gate, outputs), literals: make([][][2]node, len(system.Slots)),
		comparisons: make([][]node, len(system.Slots)), compiled: map[comparison]node{}, shapes: map[*term.Term]shape{}}
	c.no, c.yes, c.maybe = c.add(gate{}), c.add(gate{all: true}), c.add(gate{all: true, loose: true})
	for i := range outputs {
		var formula *term.Term
		if i < len(system.Moves) {
			formula = system.Moves[i].Guard
		} else {
			formula = goals[i-len(system.Moves)]
		}
		parts := []*term.Term{formula}
		if formula.Op == term.OpAnd {
			parts = formula.Args
		}
		inputs := make([]node, len(parts))
		c.limit(i < len(system.Moves) && len(system.Moves[i].Inputs) > 0 || i >= len(system.Moves) && len(system.Free(formula)) > 0)
		for j, part := range parts {
			inputs[j] = c.compile(truthOf(part))
		}
		c.gates[i] = c.gateOf(true, inputs)
	}
	return c
}

// limit sets the depth for the next formula.
func (c *circuit) limit(loose bool) {
	if c.depth = deepest; loose {
		c.depth = deepestLoose
	}
}

func (c *circuit) add(g gate) node {
	c.gates = append(c.gates, g)
	return node(len(c.gates) - 1)
}

func (c *circuit) gateOf(all bool, inputs []node) gate {
	return gate{inputs: inputs, all: all, loose: slices.ContainsFunc(inputs, func(n node) bool { return c.gates[n].loose })}
}

// join makes a gate, unless a simpler node will do.
func (c *circuit) join(all bool, inputs ...node) node {
	neutral, absorbing := c.no, c.yes
	if all {
		neutral, absorbing = c.yes, c.no
	}
	slices.Sort(inputs)
	inputs = slices.DeleteFunc(slices.Compact(inputs), func(n node) bool { return n == neutral })
	switch {
	case len(inputs) == 0:
		return neutral
	case len(inputs) == 1 || inputs[0] == absorbing || inputs[0] == c.maybe && !all:
		return inputs[0]
	}
	return c.add(c.gateOf(all, inputs))
}

func (c *circuit) compile(x comparison) node {
	if x.term.Sort == term.Bool && !x.equal {
		x.value, x.equal = 1-x.value, true
	}
	t := x.term
	switch slot, isSlot := c.system.SlotOf(t); {
	case t.IsConst() && x.admits(t.Value):
		return c.yes
	case t.IsConst():
		return c.no
	case isSlot && t.Value <= mostValues:
		return c.literal(slot, x.value, x.equal)
	case t.Op == term.OpNot:
		return c.compile(comparison{t.Args[0], 1 - x.value, true})
	case t.Op == term.OpEq && t.Args[1].IsConst():
		return c.compile(comparison{t.Args[0], t.Args[1].Value, x.truth()})
	}
	n, known := c.compiled[x]
	if !known {
		if c.depth == 0 || len(c.compiled) > mostGates {
			return c.maybe
		}
		c.depth--
		n = c.compose(x)
		c.compiled[x], c.depth = n, c.depth+1
	}
	return n
}

func (c *circuit) compose(x comparison) node {
	t := x.term
	var inputs []node
	switch {
	case t.Op == term.OpAnd || t.Op == term.OpOr:
		for _, arg := range t.Args {
			inputs = append(inputs, c.compile(x.about(arg)))
		}
		return c.join((t.Op == term.OpAnd) == x.truth(), inputs...)
	case t.Op == term.OpIte || t.Op == term.OpCase && t.Args[0].Sort.Kind == term.KindEnum:
		for value := range uint64(len(t.Args) - 1) {
			if branch := c.compile(x.about(t.Branch(value))); branch != c.no {
				inputs = append(inputs, c.join(true, c.compile(comparison{t.Args[0], value, true}), branch))
			}
		}
		return c.join(false, inputs...)
	}
	switch s := c.shapeOf(t); {
	case s.size > largestAtom:
		return c.maybe
	case s.only != nil && s.only.Value <= mostTabled:
		for value := range s.only.Value {
			if c.scratch.Set(s.only, value); x.admits(c.scratch.Value(t)) {
				inputs = append(inputs, c.compile(comparison{s.only, value, true}))
			}
		}
		return c.join(false, inputs...)
	}
	n := c.add(gate{atom: x})
	for _, slot := range c.system.Support(t) {
		c.comparisons[slot] = append(c.comparisons[slot], n)
	}
	return n
}

func (c *circuit) literal(slot int, value uint64, equal bool) node {
	variable := c.system.Slots[slot].Var
	switch {
	case value >= variable.Value && equal:
		return c.no
	case value >= variable.Value:
		return c.yes
	case !equal && variable.Value == 2:
		value, equal = 1-value, true
	}
	if missing := int(value) + 1 - len(c.literals[slot]); missing > 0 {
		c.literals[slot] = append(c.literals[slot], make([][2]node, missing)...)
	}
	n := &c.literals[slot][value][0]
	if equal {
		n = &c.literals[slot][value][1]
	}
	if *n == 0 {
		*n = c.add(gate{atom: comparison{variable, value, equal}})
	}
	return *n
}

// literalsOf returns the atoms, or 0 for none, that say that a slot lacks a value and that it has it.
func (c *circuit) literalsOf(slot int, value uint64) (lacks, has node) {
	if atoms := c.literals[slot]; value < uint64(len(atoms)) {
		return atoms[value][0], atoms[value][1]
	}
	return 0, 0
}

// shape has a term's size as a tree, which is too large if it has a free variable, and its one slot if it has one.
type shape struct {
	size int
	only *term.Term
	many bool
}

func (c *circuit) shapeOf(t *term.Term) shape {
	s, known := c.shapes[t]
	if known || t.IsConst() {
		return s
	}
	s.size = 1
	if _, isSlot := c.system.SlotOf(t); isSlot {
		s.only = t
	} else if t.Op == term.OpVar {
		s.size = largestAtom + 1
	}
	for _, arg := range t.Args {
		part := c.shapeOf(arg)
		s.size = min(s.size+part.size, largestAtom+1)
		if s.many = s.many || part.many || s.only != nil && part.only != nil && s.only != part.only; s.many {
			s.only = nil
		} else if part.only != nil {
			s.only = part.only
		}
	}
	c.shapes[t] = s
	return s
}
