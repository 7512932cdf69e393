package model

// Sizes is a model for each number of members of one type.
type Sizes struct {
	// Type names the type, and Least is the number of members that the file declares.
	Type  string
	Least int
	// At builds the model for Least members or more. Its questions have the same names, roles and order as here, but
	// there may be others among them. Past a limit on size it fails with a source.Diagnostics.
	At func(members int) (*Model, error)
	// Tagged is like At, but the members, numbered from 0, are the System's only family, and every Tag is right.
	Tagged func(members int) (*Model, error)
	// Dependence tells what the text says of a question at all sizes.
	Dependence func(*Question) Dependence
}

// Dependence is how a question's goal and the moves depend on members.
type Dependence struct {
	// Outside says what puts them outside the fragment, if anything does. Within it, the members are interchangeable,
	// and a state can be cut down to any of them that include those which the shared slots point at.
	Outside string
	// Pointers is the most members that the shared slots point at. Besides those, a state in the goal stays in it
	// if some Goal members are kept, and a step stays a step if some Step members are.
	Pointers, Goal, Step int
	// Monotone says that a witness at one size is a witness at every larger one.
	Monotone bool
}

// Cutoff is the least size at which an inductive invariant that excludes the goal does so at all larger sizes too,
// if each of its lemmas is about at most so many members.
func (d Dependence) Cutoff(arity int) int { return d.Pointers + max(d.Goal, arity+d.Step) }

// Extent says which sizes of a model an answer is about.
type Extent struct {
	Type string
	// Members is the least size with a witness, or for a Bounded answer the largest that is clear. A proof is about
	// every size from Members upward.
	Members int
	// Loose says that the check ended before it had cleared every size below that of the witness.
	Loose bool
}
