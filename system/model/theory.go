package model

import "bmc/system/logic"

// Theory is a model with no unstated bound at all: a transition system in first-order logic, whose state is the value
// of some symbols. It may allow more than the model does in any scope, and never less. It is for one goroutine.
type Theory struct {
	Terms *logic.Builder
	// Given is true of the symbols that no step changes.
	Given *logic.Term
	// Start gives every other symbol its first value.
	Start Transition
	Steps []Transition
	// Safe returns a formula that is true only of states without a question's goal, or nil.
	Safe func(*Question) *logic.Term
	// Expected has what the language itself should keep true. Proofs may use it once they have checked it.
	Expected []Statement
	// Guesses returns formulas that may be true of every reachable state. The first round has the model's own claims,
	// and each later one has more and wilder guesses. It returns nil after the last.
	Guesses func(round int) []Statement
	// Measures are integers that linear equations may relate in every reachable state.
	Measures []Statement
}

// Transition is a step, which can be taken wherever some values of its own variables make the guard true.
type Transition struct {
	Name    string
	Guard   *logic.Term
	Updates map[*logic.Symbol]logic.Definition
}

// Statement is a term about a state, and the same in the model's own language.
type Statement struct {
	Text string
	Term *logic.Term
}
