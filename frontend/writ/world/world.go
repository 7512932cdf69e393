// Package world checks the names and types of an expanded Writ model and its claims, and holds the result
// with every name resolved. It also reads guards in the plainest way, for queries and explanations.
package world

import (
	"slices"

	"bmc/frontend/writ/sexpr"
)

// World is a checked model: the used schema, filled with the initial instance, and the moves.
type World struct {
	Types []*Type
	// Slots are the slots that are not fixed, entity by entity in declared order.
	Slots []Slot
	Moves []*Move
	Laws  []*Law
	// Schema and Instance are the texts of those in use.
	Schema, Instance *sexpr.Datum
	// Start, unless nil, is where runs start in place of the initial instance.
	Start State

	variables int // the most that are bound at once in any guard
}

// Type is an open or enumerated type. A value of it is the index of a member, or Vacant.
type Type struct {
	Name    string
	Index   int // in World.Types
	Open    bool
	Members []string
	Arrows  []*Arrow
	// Declarations has the place where each member is named.
	Declarations []*sexpr.Datum

	members map[string]int
	arrows  map[string]*Arrow
}

// Vacant is the value of an empty slot and of a chain with no answer: one past the last member.
func (t *Type) Vacant() int { return len(t.Members) }

// ValueName spells a value. An empty slot is "vacant", in parentheses if a member has that name too.
func (t *Type) ValueName(value int) string {
	if value != t.Vacant() {
		return t.Members[value]
	}
	for name := "vacant"; ; name = "(" + name + ")" {
		if _, taken := t.members[name]; !taken {
			return name
		}
	}
}

// Arrow is an arrow with what the initial instance gives it.
type Arrow struct {
	Name             string
	Owner, Target    *Type
	Fixed, Vacatable bool
	// Initial has the value for each member of the owner. Slots has their indices in World.Slots, unless
	// the arrow is fixed.
	Initial, Slots []int
}

// Size is the number of values that one of the arrow's slots can hold.
func (a *Arrow) Size() int {
	if a.Vacatable {
		return a.Target.Vacant() + 1
	}
	return a.Target.Vacant()
}

// Slot is a member of a type paired with one of the type's arrows.
type Slot struct {
	Arrow  *Arrow
	Member int
}

// Entity is the name of the slot's owner.
func (s Slot) Entity() string { return s.Arrow.Owner.Members[s.Member] }

// Name is the slot as a chain.
func (s Slot) Name() string { return s.Entity() + "." + s.Arrow.Name }

// State has a value for each of a World's slots.
type State []int

// Initial is the initial state.
func (w *World) Initial() State {
	if w.Start != nil {
		return w.Start
	}
	state := make(State, len(w.Slots))
	for i, slot := range w.Slots {
		state[i] = slot.Arrow.Initial[slot.Member]
	}
	return state
}

// Move is a transition.
type Move struct {
	// Name is the move's own, or "#" and its index if it is Unnamed.
	Name    string
	Unnamed bool
	// Offered is true where the move is not absent: When is true, and all that its effects copy has an answer.
	When, Offered *Guard
	Effects       []Effect
	// IsGap says that the move has no next state, whatever its effects, and Message says why.
	IsGap   bool
	Message string
	// Text is the transition, and Call the call of a form that made it, if any.
	Text, Call *sexpr.Datum
}

// Effect writes the slot that Arrow gives to the member at the end of Owner, if there is one.
type Effect struct {
	Owner Chain
	Arrow *Arrow
	// Value has an answer wherever the move is on offer, unless it is the constant that vacates.
	Value Chain
}

// Target is the chain that ends in the slot.
func (e Effect) Target() Chain {
	e.Owner.Arrows = append(slices.Clip(e.Owner.Arrows), e.Arrow)
	return e.Owner
}

// Law is an equation.
type Law struct {
	Name string
	// Violated is true where some member of the subject type falsifies the body.
	Violated *Guard
	// Breakers are the moves that can break the law, in order.
	Breakers []*Move
	Body     *sexpr.Datum

	arrows map[string]bool // the names of the arrows in its chains
}

// Lane is the entity that a move belongs to most: the one at the root of most of its chains, counting
// written ones twice and its uses as a value too. Ties go to the more numerous type, since a move between
// a client and its server tells more about the client.
func (m *Move) Lane() string {
	type entity struct {
		of     *Type
		member int
	}
	var roots []entity
	mentions := map[entity]int{}
	count := func(c Chain, isRoot bool, weight int) {
		if e := (entity{c.Root, c.Member}); c.Variable == NoVariable && c.Root.Open && c.Member != c.Root.Vacant() {
			if mentions[e] += weight; isRoot {
				roots = append(roots, e)
			}
		}
	}
	for _, effect := range m.Effects {
		count(effect.Owner, true, 2)
		count(effect.Value, len(effect.Value.Arrows) > 0, 1)
	}
	m.Offered.chains(func(c Chain) { count(c, len(c.Arrows) > 0, 1) })
	if len(roots) == 0 {
		return ""
	}
	best := roots[0]
	for _, e := range roots {
		if lead := mentions[e] - mentions[best]; lead > 0 || lead == 0 && len(e.of.Members) > len(best.of.Members) {
			best = e
		}
	}
	return best.of.Members[best.member]
}
