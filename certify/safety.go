package certify

import (
	"context"
	"fmt"
	"slices"

	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/term"
)

// Lemma says that no reachable state is in a set, for any values of the free variables of its formula.
type Lemma struct {
	Excluded *term.Term
	// Cube is the set, or with Renamed one of the cubes that make it up. Without a cube, Name says what it is.
	Cube    flat.Cube
	Renamed bool
	Name    string
}

// Invariant claims that lemmas hold in every reachable state, by induction. It is the Proof for any goal that it
// excludes. It must not change once it has been rechecked.
type Invariant struct {
	checked
	System *flat.System
	// Given are assumed in every state.
	Given  []*Invariant
	Lemmas []Lemma
	// History is how many states before the last one the induction also looks at: 0 for plain induction.
	History int

	// otherwise, if set, establishes the lemmas in place of induction over bit-vectors.
	otherwise claim
}

// Formulas lists what the invariant, which may be nil, and those that it is given say of each state.
func (inv *Invariant) Formulas() []*term.Term {
	if inv == nil {
		return nil
	}
	return append(inv.assumed(), inv.own()...)
}

// Excludes reports whether a set is that of one of the lemmas, or of those that are given.
func (inv *Invariant) Excludes(set *term.Term) bool {
	return slices.Contains(inv.Formulas(), inv.System.Terms.Not(set))
}

func (inv *Invariant) logic() solver.Logic { return encode.Logic(inv.System, inv.System.Native) }

func (inv *Invariant) assumed() (formulas []*term.Term) {
	for _, given := range inv.Given {
		formulas = append(formulas, given.Formulas()...)
	}
	return formulas
}

func (inv *Invariant) own() (formulas []*term.Term) {
	for _, lemma := range inv.Lemmas {
		formulas = append(formulas, inv.System.Terms.Not(lemma.Excluded))
	}
	return formulas
}

// at is true where some formulas all hold at a time.
func at(u *encode.Unrolling, time int, formulas []*term.Term) *term.Term {
	then := make([]*term.Term, len(formulas))
	for i, formula := range formulas {
		then[i] = u.At(time, formula)
	}
	return u.Terms.And(then...)
}

// Recheck confirms that the invariant holds in a System.
func (inv *Invariant) Recheck(ctx context.Context, solvers solver.Solvers, system *flat.System) error {
	if !inv.about(system) {
		return errBeside
	}
	return argumentOf(inv).recheck(ctx, solvers)
}

// about reports whether the invariant and all that it rests on speak of one System.
func (inv *Invariant) about(system *flat.System) bool {
	for _, given := range inv.Given {
		if !given.about(system) {
			return false
		}
	}
	return system != nil && inv.System == system
}

func (inv *Invariant) claims(q Question) ([]claim, error) {
	if !q.Safety() || !inv.about(q.System) {
		return nil, errBeside
	}
	return []claim{&exclusion{invariant: inv, goal: q.Goal}}, nil
}

func (inv *Invariant) premises() (premises []claim) {
	for _, given := range inv.Given {
		premises = append(premises, given)
	}
	if inv.otherwise != nil {
		premises = append(premises, inv.otherwise)
	}
	return premises
}

// oblige asks for a shortest run that breaks the invariant. It has no state twice, and it is either too short
// to have a full history or ends in one.
func (inv *Invariant) oblige(o *obligations) {
	if inv.otherwise != nil || len(inv.Lemmas) == 0 {
		return
	}
	own := inv.own()
	brokenAt := func(u *encode.Unrolling, time int) *term.Term { return u.Terms.Not(at(u, time, own)) }
	o.refuteWithin("a run breaks the invariant at its start", inv.System, inv.History, brokenAt)
	if inv.History == 0 {
		breaks := inv.System.Breaking(inv.System.Terms.And(own...))
		apply := inv.System.Applying(inv.Formulas())
		for i, way := range breaks {
			breaks[i] = apply(way)
		}
		o.refuteAnywhere("a move breaks the invariant", inv.System, inv, breaks...)
		return
	}
	u := o.unroll(inv.System, true)
	var run []*term.Term
	for time := range inv.History + 1 {
		run = append(run, at(u, time, inv.Formulas()), u.Extend().Moved)
		for earlier := range time {
			run = append(run, u.Differ(earlier, time))
		}
	}
	last := inv.History + 1
	o.refute("a move breaks the invariant", append(run, at(u, last, inv.assumed()), brokenAt(u, last))...)
}

// refuteWithin asks for a run from an initial state, of at most a number of moves, that ends in a bad state.
func (o *obligations) refuteWithin(meaning string, system *flat.System, moves int, bad func(*encode.Unrolling, int) *term.Term) {
	u := o.unroll(system, false)
	running, ends := u.Initial, []*term.Term{o.terms.And(u.Initial, bad(u, 0))}
	for time := 1; time <= moves; time++ {
		running = o.terms.And(running, u.Extend().Moved)
		ends = append(ends, o.terms.And(running, bad(u, time)))
	}
	o.refute(meaning, o.terms.Or(ends...))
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

// exclusion claims that no state which an invariant allows is in a goal.
type exclusion struct {
	checked
	invariant *Invariant
	goal      *term.Term
}

func (e *exclusion) premises() []claim { return []claim{e.invariant} }

func (e *exclusion) logic() solver.Logic { return e.invariant.logic() }

func (e *exclusion) oblige(o *obligations) {
	// What the invariant says in so many words need not be written for the solver, however large it is.
	terms, said := e.invariant.System.Terms, map[*term.Term]bool{}
	for _, clause := range terms.Conjuncts(terms.And(e.invariant.Formulas()...)) {
		said[clause] = true
	}
	var rest []*term.Term
	for _, clause := range terms.Conjuncts(terms.Not(e.goal)) {
		if !said[clause] {
			rest = append(rest, terms.Not(clause))
		}
	}
	if len(rest) > 0 || e.goal.IsFalse() {
		witness := e.invariant.System.Applying(e.invariant.Formulas())(terms.Or(rest...))
		o.refuteAnywhere("the invariant allows a witness", e.invariant.System, e.invariant, witness)
	}
}

func (e *exclusion) describe() []string { return []string{"no state that this allows is a witness"} }

// Ending is the Proof that every run has at most so many moves, and that none of those meets the goal.
type Ending int

func (e Ending) claims(q Question) ([]claim, error) {
	if !q.Safety() || q.System == nil || e < 0 {
		return nil, errBeside
	}
	return []claim{&ending{Question: q, moves: int(e)}}, nil
}

type ending struct {
	checked
	Question
	moves int
}

func (e *ending) premises() []claim { return nil }

func (e *ending) oblige(o *obligations) {
	o.refuteWithin("a run is too long or is a witness", e.System, e.moves+1, func(u *encode.Unrolling, time int) *term.Term {
		if time > e.moves {
			return o.terms.True
		}
		return u.At(time, e.Goal)
	})
}

func (e *ending) describe() []string {
	return []string{fmt.Sprintf("every run ends within %d moves, and none is a witness", e.moves)}
}
