package certify

import (
	"fmt"

	"bmc/encode"
	"bmc/system/flat"
	"bmc/system/term"
)

// Lemma says that no reachable state is in a set.
type Lemma struct {
	Excluded *term.Term
	// Cube is the set, or with Renamed one of the cubes that make it up. Without a cube, Name says what it is.
	Cube    flat.Cube
	Renamed bool
	Name    string
}

// Invariant claims that lemmas hold in every reachable state, by induction.
type Invariant struct {
	checked
	System *flat.System
	// Given is assumed in every state. It may be nil.
	Given  *Invariant
	Lemmas []Lemma
	// History is how many states before the last one the induction also looks at: 0 for plain induction.
	History int
}

// Formulas lists what the invariant and those that it is given say of each state.
func (inv *Invariant) Formulas() []*term.Term {
	if inv == nil {
		return nil
	}
	formulas := inv.Given.Formulas()
	for _, lemma := range inv.Lemmas {
		formulas = append(formulas, inv.System.Terms.Not(lemma.Excluded))
	}
	return formulas
}

// at is true where an invariant, which may be nil, holds at a time.
func (inv *Invariant) at(u *encode.Unrolling, time int) *term.Term {
	if inv == nil {
		return u.Terms.True
	}
	return u.Terms.And(inv.Given.at(u, time), u.Terms.Not(inv.brokenAt(u, time)))
}

func (inv *Invariant) brokenAt(u *encode.Unrolling, time int) *term.Term {
	ways := make([]*term.Term, len(inv.Lemmas))
	for i, lemma := range inv.Lemmas {
		ways[i] = u.At(time, lemma.Excluded)
	}
	return u.Terms.Or(ways...)
}

func (inv *Invariant) premise() *Invariant { return inv.Given }

// oblige asks for a shortest run that breaks the invariant. It has no state twice, and it is either too short
// to have a full history or ends in one.
func (inv *Invariant) oblige(c *checker) {
	if len(inv.Lemmas) == 0 {
		return
	}
	c.refuteWithin("a run breaks the invariant at its start", inv.System, inv.History, inv.brokenAt)
	if inv.History == 0 {
		c.refuteAnywhere("a move breaks the invariant", inv.System, inv, inv.breakable()...)
		return
	}
	u := c.unroll(inv.System, true)
	var run []*term.Term
	for time := range inv.History + 1 {
		run = append(run, inv.at(u, time), u.Extend().Moved)
		for earlier := range time {
			run = append(run, u.Differ(earlier, time))
		}
	}
	last := inv.History + 1
	c.refute("a move breaks the invariant", append(run, inv.Given.at(u, last), inv.brokenAt(u, last))...)
}

// breakable has, for each move, a formula that is true where it would make a clause of the invariant false. A clause
// that a move does not touch keeps its truth, so it need not be written for that move.
func (inv *Invariant) breakable() []*term.Term {
	terms := inv.System.Terms
	var clauses, ways []*term.Term
	for _, lemma := range inv.Lemmas {
		clauses = append(clauses, terms.Conjuncts(terms.Not(lemma.Excluded))...)
	}
	effects := inv.System.EffectsOn(clauses...)
	for i, move := range inv.System.Moves {
		affected, after := effects.Of(i)
		for j, clause := range affected {
			affected[j] = after(clause)
		}
		ways = append(ways, terms.And(move.Guard, terms.Not(terms.And(affected...))))
	}
	return ways
}

// refuteWithin asks for a run from an initial state, of at most a number of moves, that ends in a bad state.
func (c *checker) refuteWithin(meaning string, system *flat.System, moves int, bad func(*encode.Unrolling, int) *term.Term) {
	u := c.unroll(system, false)
	running, ends := u.Initial, []*term.Term{c.terms.And(u.Initial, bad(u, 0))}
	for time := 1; time <= moves; time++ {
		running = c.terms.And(running, u.Extend().Moved)
		ends = append(ends, c.terms.And(running, bad(u, time)))
	}
	c.refute(meaning, c.terms.Or(ends...))
}

func (inv *Invariant) describe() []string {
	var lines []string
	for _, lemma := range inv.Lemmas {
		line := "never " + inv.System.Describe(lemma.Cube)
		if lemma.Name != "" {
			line = lemma.Name
		} else if lemma.Renamed {
			line += ", nor the like for others"
		}
		if inv.History > 0 {
			line += fmt.Sprintf(" (by induction over %d moves)", inv.History+1)
		}
		lines = append(lines, line)
	}
	return lines
}

// Exclusion claims that no state which an invariant allows is in a goal.
type Exclusion struct {
	checked
	Invariant *Invariant
	Goal      *term.Term
}

func (e *Exclusion) premise() *Invariant { return e.Invariant }

func (e *Exclusion) oblige(c *checker) {
	c.refuteAnywhere("the invariant allows a witness", e.Invariant.System, e.Invariant, e.Goal)
}

func (e *Exclusion) describe() []string { return []string{"no state that this allows is a witness"} }

// Ending claims that every run has at most a number of moves, and that none of those meets a goal.
type Ending struct {
	checked
	System *flat.System
	Goal   *term.Term
	Moves  int
}

func (e *Ending) premise() *Invariant { return nil }

func (e *Ending) oblige(c *checker) {
	c.refuteWithin("a run is too long or is a witness", e.System, e.Moves+1, func(u *encode.Unrolling, time int) *term.Term {
		if time > e.Moves {
			return c.terms.True
		}
		return u.At(time, e.Goal)
	})
}

func (e *Ending) describe() []string {
	return []string{fmt.Sprintf("every run ends within %d moves, and none is a witness", e.Moves)}
}
