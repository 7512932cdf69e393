package model

import (
	"context"

	"bmc/system/term"
)

// Role is the part of the report that a question belongs to.
type Role uint8

// The roles. Those before Gap can be findings; the others are information.
const (
	Property Role = iota
	Law
	Sanity  // a property that is asked unbidden, and is worth a line of its own only if it does not hold
	Vacuity // a Sanity question that gets the time of information, and counts only if it fails
	Gap
	Enabling // whether one move can fire
	DeadEnd
	Cut // a branch that leaves a Spec module's scope
)

// Incidental reports whether a question in this role gets only the time that the others leave.
func (r Role) Incidental() bool { return r >= Vacuity }

// Informative reports whether an answer in this role is information, and never a finding.
func (r Role) Informative() bool { return r >= Gap }

// Modality is what a question claims about its goal.
type Modality uint8

// The modalities.
const (
	Never      Modality = iota // no reachable state has the goal
	Possible                   // some reachable state has it
	Live                       // every reachable state can reach it
	Inevitable                 // no run stops without it, and no fair loop avoids it
)

// Safety reports whether a question is just whether its goal can be reached.
func (m Modality) Safety() bool { return m == Never || m == Possible }

// Question is one thing to decide about a model.
type Question struct {
	// Name is what --only takes: a property's or law's name, a gap's move, "dead-end" or "scope-exceeded".
	Name string
	// Description is a property's text or a gap's message.
	Description string
	Role        Role
	Modality    Modality
	// Keyword is the modality in the model's own language: "never", "invariant", "deadlock" and so on.
	Keyword string
	// NotApplicable says what the model lacks, if the question cannot be put to it. It then has no goal.
	NotApplicable string

	// Goal builds the goal as a formula over the System's slots, after the System. Under Never and Possible
	// it may use further variables, and then means that some values of them make it true; induction is
	// stronger without them. It is called once.
	Goal func(context.Context) (*term.Term, error)
	// Sketch may be nil, or return nil. It builds a much smaller formula which, while all guesses are false, is true
	// only in states that have the goal. It serves to find a witness, and proves nothing.
	Sketch func(context.Context) (*term.Term, error)
	// Test is the goal as the Machine sees it.
	Test func(context.Context, State) (bool, error)
	// Explain says what is notable about the last state of a witness. It may be nil.
	Explain func(context.Context, State) (Evidence, error)

	// Finish may be nil. It returns one more step for a witness to end with, from the state that has the goal.
	Finish func(context.Context, State) (Edge, error)
	// Why may be nil. It says why no state has the goal, once that is known.
	Why func(context.Context) (string, error)

	// Subject may be nil. A question that has one has no goal: it is answered by the first question of the model
	// that Subject builds, such as the product of two modules, and its witness is a run of that model.
	Subject func(context.Context) (*Model, error)

	// Caveats are asked once the question holds.
	Caveats []Caveat

	// Fair is what Inevitable assumes of a loop.
	Fair []Fairness
	// Show names the queries to answer in a witness's last state.
	Show []string
	// Breakers are the moves that can break a law, and Body is the law in a canonical spelling.
	Breakers []string
	Body     string
}

// Caveat is a way in which a question may hold and yet say little. It is so if the first question of Subject fails.
type Caveat struct {
	// Subject returns nil if the caveat cannot apply.
	Subject func(context.Context) (*Model, error)
	// Remark puts that failure in words.
	Remark func(Answer) string
}

// Fairness is an assumption about loops: one that offers some moves, in any of its states, also takes one of them.
// If it is Weak, that goes only for a loop that offers one in all of its states.
type Fairness struct {
	Name string
	Weak bool
	// Moves has their indices in the System, and Edges their Edge.Move on the Machine. No two assumptions share one.
	Moves, Edges []int
}

// Evidence is what the last state of a witness shows.
type Evidence struct {
	// Because has the facts that make the goal true or false there, such as "p1.state = committed".
	Because []string
	// Shown answers the question's Show queries.
	Shown []Table
	// Call is the call of a function that has several outcomes or does not end.
	Call *Call
	// Allowed has what an abstract module could have done in place of the last step.
	Allowed []string
}

// Call is a function's name, its arguments and its outcomes, as source text.
type Call struct {
	Name     string
	Args     []Binding
	Outcomes []string
}
