package symbolic

import (
	"context"
	"slices"

	"bmc/certify"
	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// stepper is a conversation about one step from any state that an invariant allows.
type stepper struct {
	*solver.Session
	system *flat.System
	u      *encode.Unrolling
	walker *flat.Walker
}

func (c *Checker) newStepper(ctx context.Context, share solver.Share, given *certify.Invariant, moves []bool) *stepper {
	s := &stepper{system: c.system, walker: c.system.NewWalker()}
	s.Session, s.u = c.unroll(ctx, solver.Config{Cores: true, Share: share}, encode.Options{Anywhere: true, Moves: moves})
	for _, formula := range given.Formulas() {
		s.Assert(s.Terms.Conjuncts(s.before(formula))...)
	}
	return s
}

// before is a formula about the state before the step.
func (s *stepper) before(formula *term.Term) *term.Term { return s.u.At(0, formula) }

// after is a formula about the state after the step. The step is written only once one is needed.
func (s *stepper) after(formula *term.Term) *term.Term {
	s.step()
	return s.u.At(1, formula)
}

func (s *stepper) step() *encode.Step {
	if len(s.u.Steps) == 0 {
		s.u.Extend()
	}
	return s.u.Steps[0]
}

// entering has, for each literal of a cube, the formula that it holds after the step.
func (s *stepper) entering(cube flat.Cube) []*term.Term {
	literals := make([]*term.Term, len(cube))
	for i, l := range cube {
		literals[i] = s.after(s.system.Formula(l))
	}
	return literals
}

// exclude asserts, under a condition, that the state before the step is outside a set.
func (s *stepper) exclude(condition, set *term.Term) {
	for _, clause := range s.Terms.Conjuncts(s.Terms.Not(s.before(set))) {
		s.Assert(s.Terms.Implies(condition, clause))
	}
}

// implicant widens the state before the step, in the model just found, to a cube within a goal.
func (s *stepper) implicant(goal *term.Term) (flat.Cube, error) {
	if err := s.u.Load(s, 0, s.walker, term.Vars(goal)); err != nil {
		return nil, err
	}
	return s.walker.Implicant(goal), nil
}

// firing returns the step in the model just found, and gives the walker the slots that its move touches.
func (s *stepper) firing() (model.Firing, error) {
	firings, err := s.u.ReadFirings(s, 0)
	if err != nil {
		return model.Firing{}, err
	}
	if len(firings) != 1 {
		return model.Firing{}, errNoStep
	}
	move := &s.system.Moves[firings[0].Move]
	var variables []*term.Term
	for _, slot := range move.Touches {
		variables = append(variables, s.system.Slots[slot].Var)
	}
	if err := s.u.Load(s, 0, s.walker, variables); err != nil {
		return model.Firing{}, err
	}
	if !s.walker.Allows(firings[0]) {
		return model.Firing{}, errNoStep
	}
	return firings[0], nil
}

// predecessor returns the step into a cube in the model just found, and a cube from all of which it leads there.
func (s *stepper) predecessor(target flat.Cube) (flat.Cube, model.Firing, error) {
	firing, err := s.firing()
	if err != nil {
		return nil, firing, err
	}
	return s.walker.Regress(firing, target), firing, nil
}

// initialIn returns an initial state in a cube, or nil.
func (s *stepper) initialIn(cube flat.Cube) (model.Values, error) {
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
	if found, err := s.Check(s.u.Starts(), s.before(s.system.Formula(cube...))); !found {
		return nil, err
	}
	return s.u.ReadState(s)
}
