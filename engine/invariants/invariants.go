// Package invariants proves the goals that what is already known excludes outright: the values and pairs of values
// that a fixpoint over the moves never reaches (the mutexes of Blum and Furst), and the lemmas of every other proof.
// So one proof serves all the renamings of a question.
package invariants

import (
	"cmp"
	"context"
	"slices"

	"bmc/certify"
	"bmc/engine"
	"bmc/system/term"
)

// Run asks about one state, and never about a step.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	var vacuous, goals []*engine.Goal
	sizes := map[*engine.Goal]int{}
	for _, g := range p.Goals {
		if g.Formula.IsFalse() {
			vacuous = append(vacuous, g)
		} else if !p.Samples().Satisfies(g.Formula) {
			goals, sizes[g] = append(goals, g), term.Size(g.Formula)
		}
	}
	sink.Found(engine.Finding{Proof: &certify.Invariant{System: p.System}}, vacuous...)
	if len(goals) == 0 {
		return nil
	}
	slices.SortStableFunc(goals, func(a, b *engine.Goal) int { return cmp.Compare(sizes[a], sizes[b]) })

	s, learnt := p.NewStepper(ctx, p.Cheap(), nil), p.Proved()
	defer s.Close()
	active := make([]*term.Term, len(learnt))
	for i, inv := range learnt {
		active[i] = s.Terms().BoolVar()
		s.Exclude(active[i], p.System.Terms.Not(p.System.Terms.And(inv.Formulas()...)))
	}
	// Goals that rest on the same invariants are rechecked together.
	var proved []*engine.Goal
	given := []*certify.Invariant{p.Cheap()}
	handIn := func() {
		sink.Found(engine.Finding{Proof: &certify.Invariant{System: p.System, Given: given}}, proved...)
		proved = nil
	}
	defer handIn()
	for _, g := range goals {
		const large = 5000
		if sizes[g] > large {
			handIn()
		}
		if !sink.Standing(g).Open {
			continue
		}
		if allowed, err := s.Check(append(slices.Clip(active), s.Before(g.Formula))...); err != nil {
			return err
		} else if allowed {
			continue
		}
		core, err := s.Core()
		if err != nil {
			return err
		}
		needed := []*certify.Invariant{p.Cheap()}
		for i, inv := range learnt {
			if core[active[i]] {
				needed = append(needed, inv)
			}
		}
		if slices.ContainsFunc(needed, func(inv *certify.Invariant) bool { return !slices.Contains(given, inv) }) {
			handIn()
			given = needed
		}
		proved = append(proved, g)
	}
	return nil
}
