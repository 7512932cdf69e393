// Package symbolic translates a lowered Spec module into formulas.
package symbolic

import (
	"context"
	"errors"

	"bmc/internal/frontend/spec/tree"
	"bmc/internal/frontend/spec/value"
	"bmc/internal/model"
	"bmc/internal/term"
)

type Encoder struct{}
type Goal = func(context.Context) (*term.Term, error)
type Step struct {
	IsThread bool
	Index    int
	Args     []*value.Value
}

func New(*tree.Program, int) *Encoder { return nil }
func (e *Encoder) System(context.Context) (*model.System, error) {
	return nil, errors.New("Spec has no encoding yet; use --engine explicit")
}
func (e *Encoder) Improvable() (bool, error)           { return false, nil }
func (e *Encoder) Exact() bool                         { return true }
func (e *Encoder) Globals(model.Values) []*value.Value { return nil }
func (e *Encoder) Step(model.Firing) Step              { return Step{} }
func (e *Encoder) Claim(*tree.Claim) Goal              { return nil }
func (e *Encoder) Ambiguous(*tree.Routine) Goal        { return nil }
func (e *Encoder) Endless(*tree.Routine) Goal          { return nil }
func (e *Encoder) Deadlock() Goal                      { return nil }
func (e *Encoder) Exceeded() Goal                      { return nil }
