package model

import (
	"context"

	"bmc/system/term"
)

// System is a model's symbolic face: state variables, an initial condition and guarded moves.
type System struct {
	// Terms built every term of the System and of its questions' goals.
	Terms *term.Builder
	Slots []Slot
	// Init is true of the initial states. A variable in it that is no slot may have any value. Engines are
	// quickest when it is a conjunction that gives each slot and cell a constant.
	Init  *term.Term
	Moves []Move

	// EdgeForEdge says that no move has inputs, and that the Machine has one edge or gap for each move on offer and no other.
	EdgeForEdge bool

	// Fair may be nil. It takes the place of each question's Fair, whose Moves were not known before the System was built.
	Fair []Fairness

	// Families and ValueTags propose a symmetry. Each family lists members that may be interchangeable;
	// ValueTags has a Tag for each value of the enumerations whose values follow members. A proposal is
	// checked on the terms before it is used, so a wrong one costs only speed.
	Families  [][]int
	ValueTags map[*term.Sort][]Tag
	// Likeness may be nil. It is for a System whose terms do not show its symmetry, as where moves have inputs.
	Likeness func() *Likeness

	// Expected has what the language itself should keep true. Proofs may use it once they have checked it.
	Expected []Expectation
	// IsGuess may be nil. In a coarse encoding (see Model.Refine) it tells the Boolean inputs, and variables of goals,
	// that allow too much: whatever happens while they are all false really can.
	IsGuess func(*term.Term) bool

	Bridge Bridge
}

// Expectation is a formula over the slots that is likely to be true of every reachable state.
type Expectation struct {
	Text  string
	Holds *term.Term
}

// Slot is a state variable: a scalar or an array of scalars. Proofs reason about one value of one slot or
// cell at a time, so many small slots serve them better than a few wide ones.
type Slot struct {
	Name string
	// Var is the slot's value in the current state. No move may take it out of its range.
	Var *term.Term
	// Values names the values, and Cells the cells of an array, where numbers would not do.
	Values, Cells []string
	Tag           Tag
}

// Tag says how a slot or a value follows a renaming of members: it goes to the one that has the same Kind
// and the renamed Members. Members are numbers unique over all families. Without any it stays in place.
type Tag struct {
	Kind    string
	Members []int
}

// Likeness proposes a symmetry that is never checked, and so may serve only to guess lemmas.
type Likeness struct {
	Families [][]int
	// Slots has a Tag for each of the first so many places in Values, and Values one for each value that may stand
	// there, or none if they do not follow members.
	Slots  []Tag
	Values [][]Tag
}

// Move is one way to take a step.
type Move struct {
	Name string
	// Inputs are the scalar variables, other than slots, that the guard and the updates use. They take
	// fresh values in every firing.
	Inputs []*term.Term
	// Guard is true where the move has a next state.
	Guard *term.Term
	// Updates happen together and name each slot at most once. Other slots keep their values.
	Updates []Update
	// Offered is true where the move is not absent, which is what fairness asks. It differs from Guard for a
	// gap, and has no inputs. It may be nil where every question is Never or Possible.
	Offered *term.Term
}

// Formulas lists the guard and the values of the updates.
func (m *Move) Formulas() []*term.Term {
	formulas := []*term.Term{m.Guard}
	for _, update := range m.Updates {
		formulas = append(formulas, update.Value)
	}
	return formulas
}

// Update gives a slot, by its index, a value computed from the old state and the inputs.
type Update struct {
	Slot  int
	Value *term.Term
}

// Values is a state of a System: the slots' values in order, an array giving one for each of its cells.
type Values []uint64

// Firing is a move of a System, by its index, with a value for each of its inputs.
type Firing struct {
	Move   int
	Inputs []uint64
}

// Bridge carries a run of the System over to the Machine. It fails where the Machine disagrees.
type Bridge interface {
	// Start returns the Machine's initial state that has these values.
	Start(ctx context.Context, values Values) (State, error)
	// Follow has the Machine take the step that a firing stands for, and returns its edge into the state
	// that has the values in next.
	Follow(ctx context.Context, from State, firing Firing, next Values) (Edge, error)
}

// FreeBridge is a Bridge that can start in any state which has what the System expects.
type FreeBridge interface {
	Bridge
	State(Values) State
}
