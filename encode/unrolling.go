// Package encode writes a System over a number of steps as constraints. It knows no solver.
package encode

import (
	"bmc/analysis/symmetry"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Style is a way to write a step.
type Style uint8

// The styles.
const (
	// Sequential fires at most one move a step, with explanatory frame axioms.
	Sequential Style = iota
	// Parallel fires any moves that can happen one after another without noticing each other.
	Parallel
	// Textbook chooses a move by number and gives every slot a new bit-vector in every step.
	Textbook
	// Plain is Textbook with each next state written as a function of the one before. It asserts nothing
	// and reduces nothing, which suits the check of a proof.
	Plain
)

// Options says how to unroll.
type Options struct {
	Style Style
	// Anywhere starts in any state, and not only in an initial one. Ranges then lists the values that each
	// slot is known to keep to; a nil entry allows all.
	Anywhere bool
	Ranges   [][]uint64
	// Native leaves arrays to the solver. Binary writes enumerations as bit-vectors, not one-hot.
	Native, Binary bool
	// Moves marks the moves that may fire; nil allows all.
	Moves []bool
	// Breaking and Ordered leave out sequential runs that are renamings or reorderings of others.
	Breaking *symmetry.Breaking
	Ordered  bool
	// Sure makes every guess of a coarse encoding false.
	Sure bool
}

// Sink takes constraints.
type Sink interface{ Assert(...*term.Term) }

// Unrolling is a System's states at times 0, 1, 2 and so on, and the steps between them. A slot is written
// only once something reads it, which confines the formula to the cone of influence.
type Unrolling struct {
	Terms *term.Builder
	// Initial is true where the state at time 0 is one that a run may start in. It is not asserted.
	Initial *term.Term
	Steps   []*Step
	// Guesses has the variables that stand for a coarse encoding's guesses so far.
	Guesses []*term.Term

	system  *flat.System
	sink    Sink
	options Options
	frames  []*frame
	starts  *term.Term
	// involved has, for each member, whether a step so far has involved it.
	involved map[int]*term.Term
	watches  [][]atom
	// firstArrays has the native arrays at time 0, and described those of their cells that a constraint is about.
	firstArrays []start
	described   map[*term.Term]bool
}

// Step is the choice of moves between two states.
type Step struct {
	// Fires has, for each move, whether it is chosen.
	Fires []*term.Term
	// Moved is true where a move really happens. It is not asserted. Without it a sequential or parallel step
	// keeps the state, and any other means nothing.
	Moved *term.Term

	from *frame
	// later has, for each move of a sequential step, a formula that is true if one later in the order fires.
	later []*term.Term
}

// New starts an unrolling of no steps.
func New(system *flat.System, terms *term.Builder, sink Sink, options Options) *Unrolling {
	options.Native = options.Native && system.HasArrays()
	u := &Unrolling{Terms: terms, Initial: terms.True, system: system, sink: sink, options: options,
		involved: map[int]*term.Term{}, described: map[*term.Term]bool{}}
	u.frames = []*frame{u.newFrame(nil)}
	if !options.Anywhere && !system.Unique {
		u.Initial = u.Starts()
	}
	return u
}

// Starts is true where the state at time 0 is an initial one.
func (u *Unrolling) Starts() *term.Term {
	if u.starts == nil {
		u.starts = u.frames[0].withOwnInputs().formula(u.system.Init)
	}
	return u.starts
}

// At is a formula of the System as it reads at a time.
func (u *Unrolling) At(time int, formula *term.Term) *term.Term {
	return u.frames[time].formula(formula)
}

// Same is true where a slot has one value at two times.
func (u *Unrolling) Same(slot, time, other int) *term.Term {
	variable := u.system.Slots[slot].Var
	if u.oneHot(variable.Sort) {
		return u.agree(u.frames[time].choice(variable), u.frames[other].choice(variable))
	}
	return u.Terms.Eq(u.At(time, variable), u.At(other, variable))
}

// Differ is true where the states at two times are not the same.
func (u *Unrolling) Differ(time, other int) *term.Term {
	same := make([]*term.Term, len(u.system.Slots))
	for slot := range same {
		same[slot] = u.Same(slot, time, other)
	}
	return u.Terms.Not(u.Terms.And(same...))
}

// Extend adds a step and returns it.
func (u *Unrolling) Extend() *Step {
	step := &Step{from: u.frames[len(u.frames)-1], Fires: make([]*term.Term, len(u.system.Moves))}
	switch u.options.Style {
	case Sequential:
		u.chooseOne(step)
	case Parallel:
		u.chooseMany(step)
	default:
		u.chooseByNumber(step)
	}
	u.Steps, u.frames = append(u.Steps, step), append(u.frames, u.newFrame(step))
	return step
}

// guard is a move's guard before a step, or false if the move is left out.
func (u *Unrolling) guard(step *Step, move int) *term.Term {
	if u.options.Moves != nil && !u.options.Moves[move] {
		return u.Terms.False
	}
	return step.from.formula(u.moveAt(move).Guard)
}

func (u *Unrolling) moveAt(move int) *model.Move {
	if u.options.Native {
		return &u.system.Source.Moves[move]
	}
	return &u.system.Moves[move].Move
}

// offer gives a move a variable that says whether it fires, unless a condition for that is plainly false.
func (u *Unrolling) offer(step *Step, move int, condition *term.Term) bool {
	if step.Fires[move] = u.Terms.False; condition.IsFalse() {
		return false
	}
	step.Fires[move] = u.Terms.BoolVar()
	for _, conjunct := range u.Terms.Conjuncts(condition) {
		u.sink.Assert(u.Terms.Implies(step.Fires[move], conjunct))
	}
	return true
}

// atMostOne asserts that no two formulas are true, with a ladder of linear size. For each formula it returns
// one that is true if a later one is.
func (u *Unrolling) atMostOne(formulas []*term.Term) []*term.Term {
	later, rung := make([]*term.Term, len(formulas)), u.Terms.False
	for i := len(formulas) - 1; i >= 0; i-- {
		switch later[i] = rung; {
		case formulas[i].IsFalse():
		case rung.IsFalse():
			rung = formulas[i]
		default:
			rung = u.Terms.BoolVar()
			u.sink.Assert(u.Terms.Implies(formulas[i], u.Terms.Not(later[i])),
				u.Terms.Implies(formulas[i], rung), u.Terms.Implies(later[i], rung))
		}
	}
	return later
}
