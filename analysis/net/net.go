// Package net views a System as a Petri net, and writes the net's state equation in linear arithmetic.
//
// Each value of a slot is a place, and the slot's one token lies on the value that it has. A move is one transition
// or several, which together allow at least what the move does.
package net

import (
	"cmp"
	"context"
	"slices"

	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Net is a System's moves as transitions.
type Net struct {
	System      *flat.System
	Transitions []Transition
}

// Transition is one case of a move.
type Transition struct {
	Move int
	// Needs are marked before it fires.
	Needs []Place
	// Flows are in order of slot. A slot that has places and no flow keeps its value.
	Flows []Flow
}

func (t Transition) changes(slot int) bool {
	return slices.ContainsFunc(t.Flows, func(f Flow) bool { return f.Slot == slot })
}

// Place is a value of a slot.
type Place struct {
	Slot  int
	Value uint64
}

// Flow says that a slot's token goes along one of some arcs.
type Flow struct {
	Slot int
	Arcs []Arc
	// Presumed says that the move does not look at the slot, so that its one arc's From is still to be proved.
	Presumed bool
}

// Arc is a slot's value before and after a step.
type Arc struct{ From, To uint64 }

// Any is the end of an Arc that may be any value.
const Any = ^uint64(0)

// Limits on the size of a Net.
const (
	mostValues = 1 << 12 // of a slot that has places
	mostListed = 1 << 8  // values for which a term is worked out one by one
	mostCases  = 1 << 8  // of one move
	mostArcs   = 40_000
	mostWork   = 1 << 22 // terms looked at to split moves
)

// HasPlaces reports whether a Net follows a slot. One that it does not follow may have any value at any time.
func HasPlaces(system *flat.System, slot int) bool { return system.Slots[slot].Var.Value <= mostValues }

// New returns the Net of a System, or nil if that would be too large. The ranges are the values that each slot is
// thought to reach, or nil for any. They only decide where detail is worth its cost.
func New(ctx context.Context, system *flat.System, ranges func() [][]uint64) *Net {
	s := &splitter{Net: &Net{System: system}, ranges: ranges}
	for i, move := range system.Moves {
		if s.arcs > mostArcs || ctx.Err() != nil {
			return nil
		}
		updates := slices.DeleteFunc(slices.Clone(move.Updates), func(u model.Update) bool { return !HasPlaces(system, u.Slot) })
		s.split(part{move: i, guard: move.Guard, updates: updates}, mostCases)
	}
	return s.Net
}

type splitter struct {
	*Net
	ranges     func() [][]uint64
	values     term.Evaluator
	arcs, work int
}

// part is a move where some slots and inputs have given values.
type part struct {
	move    int
	needs   []Place
	guard   *term.Term
	updates []model.Update
}

// given is the part in which some more variables have values.
func (s *splitter) given(p part, values map[*term.Term]uint64) part {
	terms := s.System.Terms
	rewriter := term.NewRewriter(terms, func(t *term.Term) *term.Term {
		s.work++
		if value, known := values[t]; known {
			return terms.Const(t.Sort, value)
		}
		return nil
	})
	p.needs, p.guard, p.updates = slices.Clone(p.needs), rewriter.Rewrite(p.guard), slices.Clone(p.updates)
	for variable, value := range values {
		if slot, isSlot := s.System.SlotOf(variable); isSlot && HasPlaces(s.System, slot) {
			p.needs = append(p.needs, Place{slot, value})
		}
	}
	for i := 0; i < len(p.updates) && !p.guard.IsFalse(); i++ {
		p.updates[i].Value = rewriter.Rewrite(p.updates[i].Value)
	}
	return p
}

// split adds the transitions for a part, of which at most so many are likely to fire: one for each of the values that its updates read.
func (s *splitter) split(p part, cases int) {
	demands, _ := s.System.Demands(p.guard)
	pins := map[*term.Term]uint64{}
	for _, l := range demands {
		if l.Equal {
			pins[s.System.Slots[l.Slot].Var] = l.Value
		}
	}
	if p = s.given(p, pins); p.guard.IsFalse() {
		return
	}
	if variable := s.mostRead(p, cases); variable != nil {
		likely := s.likely(variable)
		for value := range variable.Value {
			share := 0
			if slices.Contains(likely, value) {
				share = cases / len(likely)
			}
			s.split(s.given(p, map[*term.Term]uint64{variable: value}), share)
		}
		return
	}
	slices.SortFunc(p.needs, func(a, b Place) int { return a.Slot - b.Slot })
	t := Transition{Move: p.move, Needs: p.needs}
	tests := map[*term.Term][]*term.Term{}
	for _, test := range s.System.Terms.Conjuncts(p.guard) {
		variable := soleVariable(test)
		tests[variable] = append(tests[variable], test)
	}
	for _, update := range p.updates {
		arcs := s.arcsOf(p, update, tests[s.System.Slots[update.Slot].Var])
		if len(arcs) == 0 {
			return
		}
		if slices.ContainsFunc(arcs, func(a Arc) bool { return a.From != a.To || a.To == Any }) {
			t.Flows, s.arcs = append(t.Flows, Flow{Slot: update.Slot, Arcs: arcs}), s.arcs+len(arcs)
		}
	}
	s.Transitions = append(s.Transitions, t)
}

// likely lists the values of a small variable that are thought to occur.
func (s *splitter) likely(variable *term.Term) (values []uint64) {
	if slot, isSlot := s.System.SlotOf(variable); isSlot && len(s.ranges()[slot]) > 0 {
		return s.ranges()[slot]
	}
	for value := range variable.Value {
		values = append(values, value)
	}
	return values
}

// mostRead picks a variable to split a part by, or nil. Inputs go first, since they often select what else is read.
// Slots are worth it only if splitting by all of them would leave each update a function of its own slot.
func (s *splitter) mostRead(p part, cases int) *term.Term {
	var inputs, slots []*term.Term
	reads, product := map[*term.Term]int{}, 1
	for _, update := range p.updates {
		if s.work >= mostWork || s.arcs >= mostArcs/2 {
			return nil
		}
		s.work += 4 * term.Size(update.Value)
		for _, variable := range term.Vars(update.Value) {
			if variable == s.System.Slots[update.Slot].Var {
				continue
			}
			if reads[variable]++; reads[variable] > 1 || cases == 0 || variable.Value > mostCases || len(s.likely(variable)) > cases {
				continue
			}
			if _, isSlot := s.System.SlotOf(variable); isSlot {
				slots, product = append(slots, variable), min(product*len(s.likely(variable)), cases+1)
			} else {
				inputs = append(inputs, variable)
			}
		}
	}
	if len(inputs) == 0 && product <= cases {
		inputs = slots
	}
	if len(inputs) == 0 {
		return nil
	}
	return slices.MaxFunc(inputs, func(a, b *term.Term) int { return cmp.Or(reads[a]-reads[b], b.Size()-a.Size()) })
}

// soleVariable returns the variable that a term reads, if that is just one.
func soleVariable(t *term.Term) (sole *term.Term) {
	several := false
	term.Walk(func(t *term.Term) bool {
		if t.Op == term.OpVar {
			several, sole = sole != nil, t
		}
		return !several
	}, t)
	if several {
		return nil
	}
	return sole
}

// arcsOf lists the ways in which an update may change its slot, given the guard's tests of that slot alone.
func (s *splitter) arcsOf(p part, update model.Update, tests []*term.Term) (arcs []Arc) {
	own, to := s.System.Slots[update.Slot].Var, Any
	if update.Value.IsConst() {
		to = update.Value.Value
	}
	if i := slices.IndexFunc(p.needs, func(need Place) bool { return need.Slot == update.Slot }); i >= 0 {
		if update.Value.IsConst() && to >= own.Value { // no move leaves a slot's range, so the guard is false
			return nil
		}
		return []Arc{{p.needs[i].Value, to}}
	}
	if update.Value == own {
		return []Arc{{}}
	}
	follows := soleVariable(update.Value) == own
	if own.Value > mostListed || !follows && len(tests) == 0 {
		return []Arc{{Any, to}}
	}
	for from := range own.Value {
		if s.values.Set(own, from); follows {
			to = s.values.Value(update.Value)
		}
		if (to < own.Value || !follows) && !slices.ContainsFunc(tests, func(t *term.Term) bool { return !s.values.Holds(t) }) {
			arcs = append(arcs, Arc{from, to})
		}
	}
	return arcs
}

// Presuming returns the Net in which the moves that overwrite some slots unseen always find them at given values.
func (n *Net) Presuming(values map[int]uint64) *Net {
	presuming := &Net{System: n.System, Transitions: slices.Clone(n.Transitions)}
	for i := range presuming.Transitions {
		flows := slices.Clone(n.Transitions[i].Flows)
		for j, flow := range flows {
			if from, known := values[flow.Slot]; known && flow.Blind() {
				flows[j] = Flow{flow.Slot, []Arc{{from, flow.Arcs[0].To}}, true}
			}
		}
		presuming.Transitions[i].Flows = flows
	}
	return presuming
}

// Blind reports whether a flow takes the token from wherever it is.
func (f Flow) Blind() bool { return f.Arcs[0].From == Any }

// Cube has the states in which some places are all marked.
func (n *Net) Cube(places ...Place) flat.Cube {
	literals := make([]flat.Literal, len(places))
	for i, p := range places {
		literals[i] = flat.Literal{Slot: p.Slot, Value: p.Value, Equal: true}
	}
	return flat.Sorted(literals)
}

// Formula is true where some places are all marked.
func (n *Net) Formula(places ...Place) *term.Term { return n.System.Formula(n.Cube(places...)...) }

// Surprises has, for each slot with a presumed flow, a formula that is true where the presumption may fail next.
func (n *Net) Surprises() map[int]*term.Term {
	terms, ways := n.System.Terms, map[int][]*term.Term{}
	for _, t := range n.Transitions {
		for _, flow := range t.Flows {
			if flow.Presumed {
				ways[flow.Slot] = append(ways[flow.Slot], terms.And(n.Formula(t.Needs...), terms.Not(n.Formula(Place{flow.Slot, flow.Arcs[0].From}))))
			}
		}
	}
	surprises := map[int]*term.Term{}
	for slot, formulas := range ways {
		surprises[slot] = terms.Or(formulas...)
	}
	return surprises
}

// Name spells a place in the model's names.
func (n *Net) Name(p Place) string { return n.System.Describe(n.Cube(p)) }
