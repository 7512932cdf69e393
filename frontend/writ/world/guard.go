package world

// NoVariable is the Variable of a chain that starts at a constant.
const NoVariable = -1

// Chain is a root followed along arrows. A literal is a chain without arrows.
type Chain struct {
	// Root is the type of the root, which is either a bound variable or the constant Member.
	Root             *Type
	Variable, Member int
	Arrows           []*Arrow
}

func constant(of *Type, value int) Chain { return Chain{Root: of, Variable: NoVariable, Member: value} }

// Type is the type that the chain lands in.
func (c *Chain) Type() *Type {
	if len(c.Arrows) == 0 {
		return c.Root
	}
	return c.Arrows[len(c.Arrows)-1].Target
}

// Bindings has the member that each bound variable stands for. Variables are numbered from the outermost.
type Bindings []int

// NewBindings has room for the variables of any guard of the world and its claims.
func (w *World) NewBindings() Bindings { return make(Bindings, w.variables) }

// Wired follows the chain as far as fixed arrows take it. If no arrow is left, value is the chain's in
// every state. Otherwise it is the member whose slot the first arrow left reads.
func (c *Chain) Wired(bound Bindings) (value int, left []*Arrow) {
	if value = c.Member; c.Variable != NoVariable {
		value = bound[c.Variable]
	}
	for i, arrow := range c.Arrows {
		switch {
		case value == arrow.Owner.Vacant():
			return c.Type().Vacant(), nil
		case !arrow.Fixed:
			return value, c.Arrows[i:]
		}
		value = arrow.Initial[value]
	}
	return value, nil
}

// Op is the operator at the root of a guard.
type Op uint8

// The operators.
const (
	And     Op = iota // of Parts
	Or                // of Parts
	Not               // of the only part
	Some              // the only part, with Variable bound to a member of Range
	Is                // Left and Right
	Defined           // Left
)

// Guard is a condition on a state.
type Guard struct {
	Op          Op
	Parts       []*Guard
	Left, Right Chain
	Variable    int
	Range       *Type
	Name        string // of the variable

	free variableSet
}

// variableSet has a bit for each variable. All from the 64th on share the last bit, which is never cleared.
type variableSet uint64

const lastBit = 63

func only(variable int) variableSet {
	if variable == NoVariable {
		return 0
	}
	return 1 << min(variable, lastBit)
}

func is(left, right Chain) *Guard {
	return &Guard{Op: Is, Left: left, Right: right, free: only(left.Variable) | only(right.Variable)}
}

func defined(chain Chain) *Guard { return &Guard{Op: Defined, Left: chain, free: only(chain.Variable)} }

func not(g *Guard) *Guard {
	if g.Op == Not {
		return g.Parts[0]
	}
	return &Guard{Op: Not, Parts: []*Guard{g}, free: g.free}
}

func junction(op Op, parts ...*Guard) *Guard {
	if len(parts) == 1 {
		return parts[0]
	}
	g := &Guard{Op: op, Parts: parts}
	for _, part := range parts {
		g.free |= part.free
	}
	return g
}

// some quantifies a body. The conjuncts that do not mention the variable move out in front, which keeps
// the meaning, and spares the inner of two nested quantifiers wherever the outer member does not qualify.
func some(variable int, name string, over *Type, body *Guard) *Guard {
	var outside, inside []*Guard
	for _, part := range conjuncts(nil, body) {
		if part.free&only(variable) == 0 {
			outside = append(outside, part)
		} else {
			inside = append(inside, part)
		}
	}
	body = junction(And, inside...)
	g := &Guard{Op: Some, Parts: []*Guard{body}, Variable: variable, Range: over, Name: name, free: body.free}
	if variable < lastBit {
		g.free &^= only(variable)
	}
	return junction(And, append(outside, g)...)
}

// Conjuncts lists guards that are all true exactly where g is.
func (g *Guard) Conjuncts() []*Guard { return conjuncts(nil, g) }

// conjuncts appends guards that are all true exactly where g is.
func conjuncts(out []*Guard, g *Guard) []*Guard {
	switch {
	case g.Op == And:
		for _, part := range g.Parts {
			out = conjuncts(out, part)
		}
	case g.Op == Not && g.Parts[0].Op == Or:
		for _, part := range g.Parts[0].Parts {
			out = conjuncts(out, not(part))
		}
	default:
		out = append(out, g)
	}
	return out
}

func (g *Guard) chains(visit func(Chain)) {
	for _, chain := range []Chain{g.Left, g.Right} {
		if chain.Root != nil {
			visit(chain)
		}
	}
	for _, part := range g.Parts {
		part.chains(visit)
	}
}
