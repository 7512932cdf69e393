package certify

import (
	"fmt"
	"maps"
	"slices"

	"bmc/analysis/net"
	"bmc/solver"
	"bmc/system/term"
)

// Equation is the Proof that a goal is true of no solution of a net's state equation.
//
// The equation is an inductive invariant of the System with a counter for each transition, provided that every step
// is a firing of a transition. That is checked on the moves themselves, in bit-vectors, except for where a move
// finds a slot that it overwrites unseen: the equation has to show that, of the state before the step. The counters
// are in linear arithmetic, since bit-vectors would wrap.
type Equation struct {
	net         *net.Net
	refinements []net.Refinement
	// steps claims that every step is a firing. The first so many lemmas of given, which may be nil, are assumed.
	steps   claim
	given   *Invariant
	assumed int
}

// NewEquation returns the Proof by a net, with the refinements that its presumed flows need. The net must not change.
func NewEquation(n *net.Net, refinements []net.Refinement) *Equation {
	e := &Equation{net: n, refinements: refinements, steps: &firings{net: n}}
	surprises := n.Surprises()
	if len(surprises) == 0 {
		return e
	}
	var ways []*term.Term
	for _, slot := range slices.Sorted(maps.Keys(surprises)) {
		ways = append(ways, surprises[slot])
	}
	return &Equation{net: n, refinements: refinements,
		steps: &unsolvable{Equation: e, goal: n.System.Terms.Or(ways...), meaning: "a move overwrites another value than the net presumes"}}
}

// Refined is the Proof by the same net with other refinements, and with the first so many lemmas of an invariant.
func (e *Equation) Refined(refinements []net.Refinement, given *Invariant, assumed int) *Equation {
	return &Equation{net: e.net, refinements: refinements, steps: e.steps, given: given, assumed: assumed}
}

// Implies is the Invariant of some lemmas that follow from the equation.
func (e *Equation) Implies(lemmas []Lemma) *Invariant {
	inv := &Invariant{System: e.net.System, Lemmas: lemmas}
	broken := inv.System.Terms.Not(inv.System.Terms.And(inv.own()...))
	inv.otherwise = &unsolvable{Equation: e, goal: broken, meaning: "a solution of the state equation breaks a lemma"}
	if e.given != nil {
		inv.Given = []*Invariant{e.given}
	}
	return inv
}

func (e *Equation) claims(q Question) ([]claim, error) {
	if !q.Safety() || q.System != e.net.System || e.given != nil && !e.given.about(q.System) {
		return nil, errBeside
	}
	return []claim{&unsolvable{Equation: e, goal: q.Goal, meaning: "a solution of the state equation is a witness", told: true}}, nil
}

// firings claims that each step of a System is a firing of a net, if the net's presumptions are right.
type firings struct {
	checked
	net *net.Net
}

func (f *firings) premises() []claim  { return nil }
func (f *firings) describe() []string { return nil }

func (f *firings) oblige(o *obligations) {
	o.refuteAnywhere("a move does what no transition of the net does", f.net.System, nil, strays(f.net)...)
}

// strays has, for each move, formulas that are true where it takes a step that none of its transitions allows.
func strays(n *net.Net) (ways []*term.Term) {
	terms, allowed := n.System.Terms, make([][]*term.Term, len(n.System.Moves))
	for _, t := range n.Transitions {
		allowed[t.Move] = append(allowed[t.Move], allows(n, t))
	}
	for i, move := range n.System.Moves {
		for _, part := range terms.Conjuncts(terms.Or(allowed[i]...)) {
			ways = append(ways, terms.And(move.Guard, terms.Not(part)))
		}
	}
	return ways
}

// allows is true where a step of a transition's move is a firing of it, if its presumptions are right.
func allows(n *net.Net, t net.Transition) *term.Term {
	system, terms, move := n.System, n.System.Terms, &n.System.Moves[t.Move]
	parts, flows := []*term.Term{n.Formula(t.Needs...)}, map[int]bool{}
	// is compares a value with the end of an arc, which must be a value of the slot.
	is := func(value, own *term.Term, end uint64) *term.Term {
		if end == net.Any {
			return terms.True
		}
		return terms.And(terms.Truth(end < own.Value), terms.Is(value, end))
	}
	if slices.ContainsFunc(t.Needs, func(p net.Place) bool {
		return !net.HasPlaces(system, p.Slot) || p.Value >= system.Slots[p.Slot].Var.Value
	}) {
		return terms.False
	}
	for _, flow := range t.Flows {
		own, written := system.Slots[flow.Slot].Var, move.Written(flow.Slot)
		if written == nil || flows[flow.Slot] || !net.HasPlaces(system, flow.Slot) || flow.Presumed && len(flow.Arcs) != 1 {
			return terms.False
		}
		var arcs []*term.Term
		for _, arc := range flow.Arcs {
			arcs = append(arcs, terms.And(terms.Or(terms.Truth(flow.Presumed), is(own, own, arc.From)), is(written, own, arc.To)))
		}
		parts, flows[flow.Slot] = append(parts, terms.Or(arcs...)), true
	}
	for _, update := range move.Updates {
		if !flows[update.Slot] && net.HasPlaces(system, update.Slot) {
			parts = append(parts, terms.Eq(update.Value, system.Slots[update.Slot].Var))
		}
	}
	return terms.And(parts...)
}

// unsolvable claims that no solution of an equation is in a goal.
type unsolvable struct {
	checked
	*Equation
	goal    *term.Term
	meaning string
	// told says that the claim is described, which those on the way to it are not.
	told bool
}

func (u *unsolvable) logic() solver.Logic { return net.Logic }

func (u *unsolvable) premises() []claim {
	if u.given == nil {
		return []claim{u.steps}
	}
	return []claim{u.given, u.steps}
}

func (u *unsolvable) oblige(o *obligations) {
	wrong := o.terms.BoolVar()
	name := o.script.Name(wrong)
	equation := net.NewEquation(u.net, name+"_")
	equation.Refine(u.refinements...)
	for i := range u.assumed {
		equation.Assume(u.net.System.Terms.Not(u.given.Lemmas[i].Excluded))
	}
	equation.Assume(u.goal)
	declarations, facts := equation.Take()
	o.script.Command(declarations + "(assert (=> " + name + " " + facts + "))")
	o.faults = append(o.faults, fault{u.meaning, wrong, []*term.Term{o.terms.True}})
}

// describe reads out the shortest of the place invariants that mention the goal's slots, and the traps.
func (u *unsolvable) describe() []string {
	const mostLines = 20
	if !u.told {
		return nil
	}
	equation, slots := net.NewEquation(u.net, ""), u.net.System.Support(u.goal)
	var facts []string
	for _, r := range u.refinements {
		if trap, ok := r.(net.Trap); ok && equation.AlwaysMarked(trap) {
			facts = append(facts, u.net.SpellTrap(trap))
		}
	}
	for _, b := range equation.Balances() {
		if slices.ContainsFunc(b.Slots(), func(slot int) bool { return slices.Contains(slots, slot) }) {
			facts = append(facts, u.net.Spell(b))
		}
	}
	lines := []string{"a slot has a value as often as moves have given it that value, less as often as they have taken it away"}
	if lines = append(lines, facts[:min(len(facts), mostLines)]...); len(facts) > mostLines {
		lines = append(lines, fmt.Sprintf("and %d more facts like those", len(facts)-mostLines))
	}
	return append(lines, "no numbers of moves that agree with this lead to a witness")
}
