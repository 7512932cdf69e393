// Package model is what front ends make and engines check.
//
// A Model has two independent faces. The System is symbolic, and the solver searches it. The Machine is a
// concrete interpreter of the source language that never looks at the System's terms; explicit search runs
// on it, and every witness is replayed on it. So each face checks the other.
package model

import (
	"context"

	"bmc/system/source"
)

// Model is one Writ model or one Spec module, with its questions. All that it holds is safe for
// concurrent use.
type Model struct {
	// File is the path as the user gave it, and Claims that of the claims file in use, if any.
	File, Claims string
	// Module and Scope are a Spec module's name and bounds.
	Module string
	Scope  []Setting
	// Structured says that variables hold trees of values, that runs may start in several states and that steps are
	// calls. A trace then shows its initial state and each call. Otherwise a state is a table of entities and slots.
	Structured bool
	// Widening is nil unless the model was given bounds that its author did not state.
	Widening *Widening
	// Sizes is nil unless the questions are about every number of members of some type.
	Sizes *Sizes

	Machine Machine
	// Symmetry may be nil, or return nil. It returns renamings that change the Test of none of some questions.
	Symmetry func([]*Question) Symmetry
	// System builds the symbolic face, which explicit search does without. It is called once. It is nil for
	// a model that has only a Machine.
	System func(context.Context) (*System, error)
	// Refine may be nil. Where an exact encoding would be too large, as for a function that calls itself in a
	// guard, the System and the goals allow more than the Machine does, and never less. Proofs and cleared
	// depths then stand, but a witness may fail to replay. After such a failure Refine returns the same model,
	// with the same Machine and its questions in the same order, encoded more closely. It returns nil if all that
	// was built is exact, and a source.Diagnostics if no closer encoding is within the limits.
	Refine func() (*Model, error)

	// Questions are in the order of the report: properties, laws, gaps, the dead end or the cut.
	Questions []*Question
	// OnRequest are information that is asked only by name, such as whether one move can fire.
	OnRequest []*Question
	// Moves names the moves, by Edge.Move, of a model that has a fixed list of them.
	Moves []string
	// Untouched names the members that no move reads or writes.
	Untouched []string
	// Inspector answers a person who steps through the model.
	Inspector Inspector
	// Unadmitted and Stale are the findings about which moves can break which laws.
	Unadmitted, Stale []Admission
	// Queries are answered in the initial state.
	Queries []Table
	// OtherClaims names the claims files beside a model that was loaded without one.
	OtherClaims []string
	Warnings    source.Diagnostics
}

// Refined encodes the model ever more closely, until an encoding is enough or exact, and returns that one. It returns
// nil if the model's own is exact.
func (m *Model) Refined(enough func(*Model) (bool, error)) (closest *Model, err error) {
	for done := false; !done && err == nil && m.Refine != nil; {
		if m, err = m.Refine(); m == nil {
			break
		}
		closest = m
		done, err = enough(m)
	}
	return closest, err
}

// Admission is a move paired with a law.
type Admission struct{ Move, Law string }

// Table is the answer to a query: a row for each binding, with a member for each column.
type Table struct {
	Name    string
	Columns []string
	Rows    [][]string
}
