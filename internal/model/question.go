package model

import (
	"context"

	"bmc/internal/term"
)

// Role is the part of the report that a question belongs to.
type Role uint8

// The roles. Properties and laws can be findings; the others are information.
const (
	Property Role = iota
	Law
	Gap
	DeadEnd
	Cut // a branch that leaves a Spec module's scope
)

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

	// Fair has the indices of the moves assumed to be strongly fair, and FairNames their names.
	Fair      []int
	FairNames []string
	// Show names the queries to answer in a witness's last state.
	Show []string
	// Breakers are the moves that can break a law, and Body is the law in a canonical spelling.
	Breakers []string
	Body     string
}

// Evidence is what the last state of a witness shows.
type Evidence struct {
	// Because has the facts that make the goal true or false there, such as "p1.state = committed".
	Because []string
	// Shown answers the question's Show queries.
	Shown []Table
	// Call is the call of a function that has several outcomes or does not end.
	Call *Call
}

// Call is a function's name, its arguments and its outcomes, as source text.
type Call struct {
	Name     string
	Args     []Binding
	Outcomes []string
}
