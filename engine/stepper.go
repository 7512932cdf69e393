package engine

import (
	"context"
	"errors"
	"slices"

	"bmc/analysis/symmetry"
	"bmc/certify"
	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// ErrNoStep means that a solver or an encoding is at fault.
var ErrNoStep = errors.New("self-check failed: the solver's model is no step of the system")

// Stepper is a conversation about one step from any state that an invariant allows.
type Stepper struct {
	solver.Solver
	system *flat.System
	u      *encode.Unrolling
	// Walker has the slots that were last read from the solver.
	Walker *flat.Walker
}

// NewStepper lets the marked moves fire, or with nil all.
func (s *Subject) NewStepper(ctx context.Context, given *certify.Invariant, moves []bool) *Stepper {
	stepper := &Stepper{system: s.System, Walker: s.System.NewWalker()}
	stepper.Solver, stepper.u = s.Unroll(ctx, solver.Config{Cores: true}, encode.Options{Anywhere: true, Moves: moves})
	for _, formula := range given.Formulas() {
		stepper.Assert(stepper.Terms().Conjuncts(stepper.Before(formula))...)
	}
	return stepper
}

// Starts is true where the state before the step is an initial one.
func (s *Stepper) Starts() *term.Term { return s.u.Starts() }

// Keeps is true where the step leaves a slot as it is.
func (s *Stepper) Keeps(slot int) *term.Term { return s.u.Same(slot, 0, 1) }

// Before is a formula about the state before the step.
func (s *Stepper) Before(formula *term.Term) *term.Term { return s.u.At(0, formula) }

// After is a formula about the state after the step. The step is written only once one is needed.
func (s *Stepper) After(formula *term.Term) *term.Term {
	s.Step()
	return s.u.At(1, formula)
}

// Step is the choice of a move.
func (s *Stepper) Step() *encode.Step {
	if len(s.u.Steps) == 0 {
		s.u.Extend()
	}
	return s.u.Steps[0]
}

// Entering has, for each literal of a cube, the formula that it holds after the step.
func (s *Stepper) Entering(cube flat.Cube) []*term.Term {
	literals := make([]*term.Term, len(cube))
	for i, l := range cube {
		literals[i] = s.After(s.system.Formula(l))
	}
	return literals
}

// Exclude asserts, under a condition, that the state before the step is outside a set.
func (s *Stepper) Exclude(condition, set *term.Term) {
	for _, clause := range s.Terms().Conjuncts(s.Terms().Not(s.Before(set))) {
		s.Assert(s.Terms().Implies(condition, clause))
	}
}

// Implicant widens the state before the step, in the model just found, to a cube within a goal.
func (s *Stepper) Implicant(goal *term.Term) (flat.Cube, error) {
	if err := s.u.Load(s, 0, s.Walker, term.Vars(goal)); err != nil {
		return nil, err
	}
	return s.Walker.Implicant(goal), nil
}

// Firing returns the step in the model just found, and gives the walker the slots that its move touches.
func (s *Stepper) Firing() (model.Firing, error) {
	firings, err := s.u.ReadFirings(s, 0)
	if err != nil {
		return model.Firing{}, err
	}
	if len(firings) != 1 {
		return model.Firing{}, ErrNoStep
	}
	move := &s.system.Moves[firings[0].Move]
	var variables []*term.Term
	for _, slot := range move.Touches {
		variables = append(variables, s.system.Slots[slot].Var)
	}
	if err := s.u.Load(s, 0, s.Walker, variables); err != nil {
		return model.Firing{}, err
	}
	if !s.Walker.Allows(firings[0]) {
		return model.Firing{}, ErrNoStep
	}
	return firings[0], nil
}

// Predecessor returns the step into a cube in the model just found, and a cube from all of which it leads there.
func (s *Stepper) Predecessor(target flat.Cube) (flat.Cube, model.Firing, error) {
	firing, err := s.Firing()
	if err != nil {
		return nil, firing, err
	}
	return s.Walker.Regress(firing, target), firing, nil
}

// InitialIn returns an initial state in a cube, or nil.
func (s *Stepper) InitialIn(cube flat.Cube) (model.Values, error) {
	excludes := func(l flat.Literal) bool {
		value, pinned := s.system.Pinned[l.Slot]
		return pinned && !l.Admits(value)
	}
	if slices.ContainsFunc(cube, excludes) {
		return nil, nil
	}
	if s.system.Unique {
		return s.system.Start(), nil
	}
	if found, err := s.Check(s.u.Starts(), s.Before(s.system.Formula(cube...))); !found {
		return nil, err
	}
	return s.u.ReadState(s)
}

// Lemma excludes a cube and its renamings. It reports false if those are too many to write.
func (s *Stepper) Lemma(group *symmetry.Group, cube flat.Cube) (certify.Lemma, bool) {
	excluded := group.Orbit(s.system, cube)
	return certify.Lemma{Excluded: excluded, Cube: group.Front(cube), Renamed: len(group.Members(cube...)) > 0}, excluded != nil
}
