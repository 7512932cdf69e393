package inductive

import (
	"context"
	"fmt"
	"slices"

	"bmc/certify"
	"bmc/encode"
	"bmc/engine"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// search is a conversation about one state of one encoding. It uses the plain encoding, as the recheck of a proof does.
type search struct {
	solver.Solver
	*encode.Unrolling
	model  *model.Model
	system *flat.System
	// assumed has the goals that the state before a step must lack.
	assumed []goal
}

// goal is a question's, over the flat System. It means that some values of its free variables make it true.
type goal struct {
	*model.Question
	formula *term.Term
	free    []*term.Term
}

// findBreaks returns one for each invariant that has any. It fails with certify.ErrReplay if the encoding is too coarse.
func findBreaks(ctx context.Context, solvers solver.Solvers, m *model.Model, invariants []*model.Question) (breaks []Break, err error) {
	source, err := m.System(ctx)
	if err != nil {
		return nil, err
	}
	s := &search{model: m, system: flat.New(source)}
	s.Solver = solvers.Open(ctx, solver.Config{Logic: solver.BitVectors, Cores: true})
	defer s.Close()
	s.Unrolling = encode.New(s.system, s.Solver.Terms(), s, encode.Options{Style: encode.Plain, Anywhere: true})
	questions, spoiling := s.questions(invariants)
	for _, q := range questions {
		formula, err := q.Goal(ctx)
		if err != nil {
			return nil, err
		}
		formula = s.system.Flatten(formula)
		s.assumed = append(s.assumed, goal{q, formula, s.system.Free(formula)})
	}

	traces := make([]*model.Trace, len(invariants)+spoiling)
	for i := range traces {
		if traces[i], err = s.atStart(ctx, solvers, s.assumed[i]); err != nil {
			return nil, err
		}
	}
	if err := s.assume(); err != nil {
		return nil, err
	}
	for i := range traces {
		if traces[i] == nil {
			if traces[i], err = s.inStep(ctx, s.assumed[i]); err != nil {
				return nil, err
			}
		}
		switch {
		case traces[i] == nil:
		case i < len(invariants):
			breaks = append(breaks, Break{invariants[i], traces[i]})
		case breaks == nil:
			return nil, engine.Withdrawal("an invariant cannot be evaluated: " + traces[i].Evidence.Because[0])
		}
	}
	return breaks, nil
}

// questions has this model's own for some invariants, and then those whether a bound cuts the evaluation of one.
// Of the latter, so many come first and are about stated bounds.
func (s *search) questions(invariants []*model.Question) (questions []*model.Question, stated int) {
	var firm, open []*model.Question
	for _, invariant := range invariants {
		q := s.model.Questions[slices.IndexFunc(s.model.Questions, func(q *model.Question) bool {
			return q.Name == invariant.Name && q.Role == invariant.Role
		})]
		if questions = append(questions, q); s.model.Widening == nil {
			continue
		}
		for _, limit := range s.model.Widening.LimitsOn(q) {
			switch {
			case limit.Effect != model.Spoils:
			case slices.ContainsFunc(s.model.Scope, func(own model.Setting) bool { return own.Name == limit.Bound && !own.Stated }):
				open = append(open, limit.Reached)
			default:
				firm = append(firm, limit.Reached)
			}
		}
	}
	return slices.Concat(questions, firm, open), len(firm)
}

// atStart returns an initial state that has a goal, or nil.
func (s *search) atStart(ctx context.Context, solvers solver.Solvers, g goal) (*model.Trace, error) {
	if found, err := s.Check(s.Starts(), s.At(0, g.formula)); !found {
		return nil, err
	}
	run, err := s.ReadRun(s, 0)
	if err != nil {
		return nil, err
	}
	return certify.Replay(ctx, solvers, s.model.Machine, g.Question, certify.Question{System: s.system}, certify.Witness{Run: run})
}

// assume asserts the invariants, and what the language itself keeps true. It checks the latter.
func (s *search) assume() error {
	terms, expected := s.system.Terms, s.system.Terms.True
	for _, expectation := range s.system.Source.Expected {
		expected = terms.And(expected, s.system.Flatten(expectation.Holds))
	}
	broken, err := s.Check(s.Starts(), s.At(0, terms.Not(expected)))
	s.Assert(s.At(0, expected))
	for _, g := range s.assumed {
		s.exclude(g, s.system.NewWalker())
	}
	if !broken && err == nil {
		var move int
		move, err = s.firstOf(s.system.Breaking(expected))
		broken = move >= 0
	}
	if broken && err == nil {
		return fmt.Errorf("%w, since the encoding does not keep what the language does", certify.ErrReplay)
	}
	return err
}

// exclude asserts that a goal is false for the values that a walker has for its free variables.
func (s *search) exclude(g goal, values *flat.Walker) {
	terms := s.system.Terms
	instance := term.NewRewriter(terms, func(t *term.Term) *term.Term {
		if t.Op == term.OpVar && slices.Contains(g.free, t) {
			return terms.Const(t.Sort, values.Value(t))
		}
		return nil
	}).Rewrite(g.formula)
	s.Assert(s.Solver.Terms().Conjuncts(s.At(0, terms.Not(instance)))...)
}

// firstOf returns the index of a formula that can be true, or -1.
func (s *search) firstOf(formulas []*term.Term) (int, error) {
	for i, formula := range formulas {
		if formula.IsFalse() {
			continue
		}
		if found, err := s.Check(s.At(0, formula)); found || err != nil {
			return i, err
		}
	}
	return -1, nil
}

// leadingInto has, for each move, a formula that is true where it would bring a goal about.
func (s *search) leadingInto(g goal) []*term.Term {
	terms := s.system.Terms
	if len(g.free) == 0 {
		return s.system.Breaking(terms.Not(g.formula))
	}
	effects, ways := s.system.EffectsOn(g.formula), make([]*term.Term, len(s.system.Moves))
	for i, move := range s.system.Moves {
		_, after := effects.Of(i)
		ways[i] = terms.And(move.Guard, after(g.formula))
	}
	return ways
}

// inStep returns a step into a goal, or nil.
func (s *search) inStep(ctx context.Context, g goal) (*model.Trace, error) {
	for ways := s.leadingInto(g); ; {
		move, err := s.firstOf(ways)
		if move < 0 || err != nil {
			return nil, err
		}
		for i := range move {
			ways[i] = s.system.Terms.False
		}
		run, err := s.smallStep(move, ways[move])
		if err != nil {
			return nil, err
		}
		state, err := certify.StateOf(s.system, run.Start)
		if err != nil {
			return nil, err
		}
		if ruledOut, err := s.ruleOut(ctx, state, run.Start); err != nil {
			return nil, err
		} else if !ruledOut {
			return certify.ReplayStep(ctx, s.model.Machine, g.Question, s.system, run)
		}
	}
}

// ruleOut has the Machine test a state, and reports whether that lacks an invariant. It then assumes the instance of
// the invariant which is false there: a goal with free variables cannot be denied all at once.
func (s *search) ruleOut(ctx context.Context, state model.State, values model.Values) (bool, error) {
	for _, g := range s.assumed {
		if inGoal, err := g.Test(ctx, state); err != nil {
			return false, err
		} else if !inGoal {
			continue
		}
		found, err := s.Check(append(s.sure(g.formula), s.At(0, s.system.Is(values)), s.At(0, g.formula))...)
		if err != nil {
			return false, err
		} else if !found {
			return false, fmt.Errorf("%w, since its first state breaks %q", certify.ErrReplay, g.Name)
		}
		walker := s.system.NewWalker()
		if err := s.Load(s, 0, walker, g.free); err != nil {
			return false, err
		}
		s.exclude(g, walker)
		return true, nil
	}
	return false, nil
}

// sure says of each guess in a formula that it is false.
func (s *search) sure(formula *term.Term) (denials []*term.Term) {
	for _, v := range s.system.Free(formula) {
		if isGuess := s.system.Source.IsGuess; isGuess != nil && isGuess(v) {
			denials = append(denials, s.At(0, s.system.Terms.Not(v)))
		}
	}
	return denials
}
