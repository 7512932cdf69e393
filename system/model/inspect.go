package model

import "context"

// Inspector answers a person who steps through a model. Text that is at fault gives a source.Diagnostics.
type Inspector interface {
	// Evaluate returns the value of a guard or an expression in a state, as the language writes it.
	Evaluate(ctx context.Context, text string, s State) (string, error)
	// WhyNot says, a line for each cause, what keeps a move from being taken in a state.
	WhyNot(ctx context.Context, move string, s State) ([]string, error)
	// Seek returns the model as it is from a state onward, with one Possible question: whether a guard is reached.
	Seek(ctx context.Context, goal string, from State) (*Model, error)
}
