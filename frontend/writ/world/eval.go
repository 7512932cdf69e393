package world

import (
	"maps"
	"slices"
)

// reading interprets guards in one state, straight from their definitions.
type reading struct {
	state State
	bound Bindings
}

// Holds reports whether a guard is true in a state.
func (w *World) Holds(g *Guard, state State) bool { return reading{state, w.NewBindings()}.holds(g) }

// Value is the value in a state of a chain that starts at an entity.
func (w *World) Value(c *Chain, state State) int { return reading{state: state}.value(c, nil) }

func (r reading) holds(g *Guard) bool {
	switch g.Op {
	case And:
		return !slices.ContainsFunc(g.Parts, func(part *Guard) bool { return !r.holds(part) })
	case Or:
		return slices.ContainsFunc(g.Parts, r.holds)
	case Not:
		return !r.holds(g.Parts[0])
	case Some:
		for member := range g.Range.Members {
			if r.bound[g.Variable] = member; r.holds(g.Parts[0]) {
				return true
			}
		}
		return false
	}
	value := r.value(&g.Left, nil)
	return value != g.Left.Type().Vacant() && (g.Op == Defined || value == r.value(&g.Right, nil))
}

// value follows a chain, and adds the slots that it reads to a set if there is one.
func (r reading) value(c *Chain, read map[int]bool) int {
	value, arrows := c.Wired(r.bound)
	for _, arrow := range arrows {
		switch {
		case value == arrow.Owner.Vacant():
			return c.Type().Vacant()
		case arrow.Fixed:
			value = arrow.Initial[value]
		default:
			if read != nil {
				read[arrow.Slots[value]] = true
			}
			value = r.state[arrow.Slots[value]]
		}
	}
	return value
}

// Because lists facts of a state, such as "p1.state = committed", that alone give a guard the truth that
// it has there.
func (w *World) Because(g *Guard, state State) []string {
	_, slots := reading{state, w.NewBindings()}.justify(g)
	var facts []string
	for _, index := range slices.Sorted(maps.Keys(slots)) {
		slot := w.Slots[index]
		facts = append(facts, slot.Name()+" = "+slot.Arrow.Target.ValueName(state[index]))
	}
	return facts
}

// justify returns a guard's truth and the slots that settle it.
func (r reading) justify(g *Guard) (truth bool, slots map[int]bool) {
	switch g.Op {
	case And, Or:
		return justifyJunction(g.Op == Or, len(g.Parts), func(i int) (bool, map[int]bool) { return r.justify(g.Parts[i]) })
	case Not:
		truth, slots = r.justify(g.Parts[0])
		return !truth, slots
	case Some:
		return justifyJunction(true, len(g.Range.Members), func(member int) (bool, map[int]bool) {
			r.bound[g.Variable] = member
			return r.justify(g.Parts[0])
		})
	}
	slots = map[int]bool{}
	if r.value(&g.Left, slots) != g.Left.Type().Vacant() && g.Op == Is {
		r.value(&g.Right, slots)
	}
	return r.holds(g), slots
}

// justifyJunction picks the part with the decisive truth that needs the fewest slots. If no part has that
// truth, it takes them all.
func justifyJunction(decisive bool, count int, part func(int) (bool, map[int]bool)) (bool, map[int]bool) {
	decided, slots := false, map[int]bool{}
	for i := 0; i < count && (!decided || len(slots) > 0); i++ {
		switch truth, needed := part(i); {
		case truth == decisive && (!decided || len(needed) < len(slots)):
			decided, slots = true, needed
		case !decided:
			maps.Copy(slots, needed)
		}
	}
	return decided == decisive, slots
}

// Rows answers a query in a state.
func (w *World) Rows(q *Query, state State) [][]string {
	r, rows := reading{state, w.NewBindings()}, [][]string{}
	q.search(r.bound, 0, r.holds, func() {
		row := make([]string, len(q.ranges))
		for i, over := range q.ranges {
			row[i] = over.Members[r.bound[i]]
		}
		rows = append(rows, row)
	})
	return rows
}

// search binds a query's variables from the given one on, in every way that passes all the stages.
func (q *Query) search(bound Bindings, variable int, passes func(*Guard) bool, found func()) {
	switch {
	case !passes(q.stages[variable]):
	case variable == len(q.ranges):
		found()
	default:
		for member := range q.ranges[variable].Members {
			bound[variable] = member
			q.search(bound, variable+1, passes, found)
		}
	}
}
