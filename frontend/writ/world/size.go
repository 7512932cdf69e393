package world

import "bmc/frontend/writ/sexpr"

// maxGrounded is the most tests that a model and its claims may come to once each quantifier is written
// out for all its members. The parts that wiring alone rules out do not count.
const maxGrounded = 10_000_000

// sized is a guard or a query that counts towards maxGrounded.
type sized struct {
	text  *sexpr.Datum
	guard *Guard
	query *Query
}

// CheckSize refuses a model and claims that would be too large to ground.
func (c *Checker) CheckSize() {
	bound := 0.0
	for _, item := range c.sized {
		if item.query != nil {
			bound += item.query.sizeBound()
		} else {
			bound += item.guard.sizeBound()
		}
	}
	if bound <= maxGrounded {
		return
	}
	m := meter{bound: c.world.NewBindings()}
	for _, item := range c.sized {
		if q := item.query; q != nil {
			q.search(m.bound, 0, func(stage *Guard) bool { return m.ground(stage) != never }, func() { m.tests += len(q.ranges) })
		} else {
			m.ground(item.guard)
		}
		if m.tests > maxGrounded {
			c.report.Errorf(item.text, "with its quantifiers written out, this takes the model past the limit on grounded size, %d tests", maxGrounded)
			return
		}
	}
}

// ownSize is what a guard counts for without its parts. A long chain counts as several tests.
func (g *Guard) ownSize() int {
	if g.Op != Some && len(g.Parts) > 0 {
		return 0
	}
	return 1 + (len(g.Left.Arrows)+len(g.Right.Arrows))/8
}

// sizeBound is the grounded size if wiring rules nothing out, which takes no grounding to find.
func (g *Guard) sizeBound() float64 {
	size := 0.0
	for _, part := range g.Parts {
		size += part.sizeBound()
	}
	if g.Op == Some {
		size *= float64(max(len(g.Range.Members), 1))
	}
	return size + float64(g.ownSize())
}

func (q *Query) sizeBound() float64 {
	size := float64(len(q.ranges))
	for i := len(q.ranges); i > 0; i-- {
		size = (size + q.stages[i].sizeBound()) * float64(max(len(q.ranges[i-1].Members), 1))
	}
	return size + q.stages[0].sizeBound()
}

// certainty is what wiring alone says about a guard.
type certainty int8

const (
	never certainty = iota - 1
	depends
	always
)

// meter counts the tests that grounding meets, and gives up past the limit.
type meter struct {
	bound Bindings
	tests int
}

func (m *meter) ground(g *Guard) certainty {
	if m.tests += g.ownSize(); m.tests > maxGrounded {
		return never
	}
	switch g.Op {
	case And:
		result := always
		for i := 0; i < len(g.Parts) && result != never; i++ {
			result = min(result, m.ground(g.Parts[i]))
		}
		return result
	case Or:
		result := never
		for i := 0; i < len(g.Parts) && result != always; i++ {
			result = max(result, m.ground(g.Parts[i]))
		}
		return result
	case Not:
		return -m.ground(g.Parts[0])
	case Some:
		result := never
		for member := 0; member < len(g.Range.Members) && result != always && m.tests <= maxGrounded; member++ {
			m.bound[g.Variable] = member
			result = max(result, m.ground(g.Parts[0]))
		}
		return result
	}
	left, leftArrows := g.Left.Wired(m.bound)
	right, rightArrows := left, leftArrows
	if g.Op == Is {
		right, rightArrows = g.Right.Wired(m.bound)
	}
	switch {
	case len(leftArrows)+len(rightArrows) > 0:
		return depends
	case left == right && left != g.Left.Type().Vacant():
		return always
	}
	return never
}
