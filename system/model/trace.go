package model

import "bmc/system/source"

// Trace is a witness in the model's own terms.
type Trace struct {
	Initial, Final []Binding
	Steps          []Step
	// Loop is the index of the first step of the loop that ends the trace, or NoLoop.
	Loop     int
	Evidence Evidence
}

// Step is one move of a trace.
type Step struct {
	// Move is the name of a Writ move or of a Spec routine.
	Move string
	// Label is what a person should read in place of Move, where that is only a number.
	Label string
	// Thread, Args and Outcome are for Spec: who moved, with what, and what it returned or raised.
	Thread  string
	Args    []Binding
	Outcome string
	// Abstract is what the module that this one implements does meanwhile, if that is in question.
	Abstract string
	// Lane is the entity or thread that the step belongs to most, if any.
	Lane string
	// Pos is where the move is written, and Source is its text.
	Pos    source.Pos
	Source string
	// Changes has exactly the variables that the step changed. Machine.Step leaves it empty.
	Changes []Change
}

// Change is a variable's value before and after a step. Index is its place in Trace.Initial.
type Change struct {
	Index    int
	Name     string
	Old, New *Value
}

// Binding is a variable or an argument with its value.
type Binding struct {
	Name string
	// Owner is the entity or thread that a variable belongs to, if any.
	Owner string
	// Abstract marks a variable of the module that this one implements.
	Abstract bool
	Value    *Value
}

// Shape is the outermost form of a Value.
type Shape uint8

// The shapes.
const (
	Vacant   Shape = iota // an empty slot, an unallocated cell, a local out of use
	Atom                  // a name: an entity, an enumerated or opaque value, nil
	Boolean               // Text is "true" or "false"
	Integer               // Text is decimal
	String                // Text is a quoted literal and Name its content
	Sequence              // of Items
	Set                   // of Items
	Function              // from Keys to Items
	Record                // Keys are atoms that name the fields, and Items are their values
	Union                 // Name is the member's type and Items[0] the member
	Ref                   // Name is that of the variable that holds the cell's content
)

// Value is a value to show. Two values of one variable are equal exactly when their Text is.
type Value struct {
	Shape Shape
	// Text is the whole value as the model's language writes it.
	Text        string
	Name        string
	Keys, Items []*Value
}
