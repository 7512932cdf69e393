package net

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bmc/system/term"
)

// Equation writes a Net's state equation as SMT-LIB over the reals: each transition has fired some number of
// times, and each place holds what it began with, plus what flowed in, less what flowed out. Whatever it writes is
// true of the end of every run of the Net, for the counts of that run.
type Equation struct {
	*Net
	// Places are those that can ever be marked, in order.
	Places []Place
	// Unknowns names the tokens on each place, and then the count of each transition: "0" if it moves no token, or
	// needs a place that is never marked.
	Unknowns []string

	script
	now *state
	// index finds a place, and the places of slot s begin at first[s].
	index map[Place]int
	first []int
	// touching has, for each slot, the transitions with a count that need or change it.
	touching [][]int
}

// Logic is what an Equation is written in.
const Logic = "QF_LRA"

// script collects declarations, and facts about the declared symbols.
type script struct {
	prefix       string
	symbols      int
	declarations strings.Builder
	facts        []string
}

func (s *script) declare(sort string) string {
	s.symbols++
	name := s.prefix + strconv.Itoa(s.symbols)
	s.declarations.WriteString("(declare-const " + name + " " + sort + ")\n")
	return name
}

func (s *script) state(format string, args ...any) {
	s.facts = append(s.facts, fmt.Sprintf(format, args...))
}

// count declares a number that is not negative.
func (s *script) count() string {
	name := s.declare("Real")
	s.state("(>= %s 0)", name)
	return name
}

// Take returns the declarations and the conjunction of the facts that have been written since the last call.
func (s *script) Take() (declarations, facts string) {
	declarations, facts = s.declarations.String(), "(and true true\n"+strings.Join(s.facts, "\n")+")"
	s.declarations.Reset()
	s.facts = nil
	return declarations, facts
}

func sum(parts ...string) string {
	switch parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "0" }); len(parts) {
	case 0:
		return "0"
	case 1:
		return parts[0]
	}
	return "(+ " + strings.Join(parts, " ") + ")"
}

// NewEquation writes a Net's equation, with symbols that start with a prefix.
func NewEquation(n *Net, prefix string) *Equation {
	e := &Equation{Net: n, script: script{prefix: prefix}, index: map[Place]int{}, touching: make([][]int, len(n.System.Slots))}
	e.findPlaces()
	for range e.Places {
		e.Unknowns = append(e.Unknowns, e.count())
	}
	e.now = e.newState(e.Unknowns)
	// Transitions with the same flow share the counts of its arcs.
	var distinct []Flow
	var keys []string
	counts := map[string][]string{}
	for i, t := range n.Transitions {
		if len(t.Flows) == 0 || slices.ContainsFunc(t.Needs, e.lacks) {
			e.Unknowns = append(e.Unknowns, "0")
			continue
		}
		fired := e.count()
		e.Unknowns = append(e.Unknowns, fired)
		for _, need := range t.Needs {
			e.touching[need.Slot] = append(e.touching[need.Slot], i)
		}
		for _, flow := range t.Flows {
			e.touching[flow.Slot] = append(e.touching[flow.Slot], i)
			key := fmt.Sprint(flow.Slot, flow.Arcs)
			if counts[key] == nil {
				distinct, keys = append(distinct, flow), append(keys, key)
			}
			counts[key] = append(counts[key], fired)
		}
	}
	in, out := map[Place][]string{}, map[Place][]string{}
	for i, flow := range distinct {
		for j, count := range e.divide(sum(counts[keys[i]]...), len(flow.Arcs)) {
			from, to := Place{flow.Slot, flow.Arcs[j].From}, Place{flow.Slot, flow.Arcs[j].To}
			if e.lacks(from) && from.Value != Any {
				e.state("(<= %s 0)", count)
			}
			out[from], in[to] = append(out[from], count), append(in[to], count)
		}
	}
	for slot := range n.System.Slots {
		e.touching[slot] = slices.Compact(e.touching[slot])
		for _, flows := range []map[Place][]string{in, out} { // what goes to or comes from any place is pooled
			if pooled := flows[Place{slot, Any}]; pooled != nil {
				for i, count := range e.divide(sum(pooled...), len(e.placesOf(slot))) {
					flows[e.placesOf(slot)[i]] = append(flows[e.placesOf(slot)[i]], count)
				}
			}
		}
	}
	for i, start := range e.start() {
		e.state("(= %s %s)", sum(append(out[e.Places[i]], e.Unknowns[i])...), sum(append(in[e.Places[i]], start)...))
	}
	return e
}

// findPlaces leaves out the values that a slot neither starts with nor is given.
func (e *Equation) findPlaces() {
	given := map[Place]bool{}
	for _, t := range e.Transitions {
		for _, flow := range t.Flows {
			for _, arc := range flow.Arcs {
				given[Place{flow.Slot, arc.To}] = true
			}
		}
	}
	for slot := range e.System.Slots {
		e.first = append(e.first, len(e.Places))
		every := given[Place{slot, Any}]
		for value := uint64(0); HasPlaces(e.System, slot) && value < e.System.Slots[slot].Var.Value; value++ {
			if p := (Place{slot, value}); every || given[p] || e.mayStart(p) {
				e.index[p], e.Places = len(e.Places), append(e.Places, p)
			}
		}
	}
	e.first = append(e.first, len(e.Places))
}

func (e *Equation) lacks(p Place) bool {
	_, has := e.index[p]
	return !has
}

func (e *Equation) placesOf(slot int) []Place { return e.Places[e.first[slot]:e.first[slot+1]] }

// mayStart reports whether a place may be marked at the start, and starts whether it must be.
func (n *Net) mayStart(p Place) bool {
	value, pinned := n.System.Pinned[p.Slot]
	return !pinned || value == p.Value
}

func (n *Net) starts(p Place) bool {
	value, pinned := n.System.Pinned[p.Slot]
	return pinned && value == p.Value
}

// divide returns so many counts that add up to a total.
func (e *Equation) divide(total string, parts int) []string {
	if parts == 1 {
		return []string{total}
	}
	counts := make([]string, parts)
	for i := range counts {
		counts[i] = e.count()
	}
	e.state("(= %s %s)", sum(counts...), total)
	return counts
}

// start returns the tokens on each place in an initial state.
func (e *Equation) start() (tokens []string) {
	for slot := range e.System.Slots {
		if _, pinned := e.System.Pinned[slot]; !pinned && HasPlaces(e.System, slot) {
			tokens = append(tokens, e.divide("1", len(e.placesOf(slot)))...)
			continue
		}
		for _, p := range e.placesOf(slot) {
			if tokens = append(tokens, "0"); e.starts(p) {
				tokens[len(tokens)-1] = "1"
			}
		}
	}
	if !e.System.Unique {
		e.state("%s", e.newState(tokens).formula(e.System.Init))
	}
	return tokens
}

// Holds returns a formula that is true if one over the slots is, at the end of the run.
func (e *Equation) Holds(formula *term.Term) string { return e.now.formula(formula) }

// Assume writes that a formula over the slots is true at the end of the run.
func (e *Equation) Assume(formula *term.Term) { e.facts = append(e.facts, e.Holds(formula)) }

// Implies writes that one formula in SMT-LIB implies another.
func (e *Equation) Implies(premise, conclusion string) { e.state("(=> %s %s)", premise, conclusion) }

// Moves is at most the length of the run.
func (e *Equation) Moves() string { return sum(e.Unknowns[len(e.Places):]...) }
