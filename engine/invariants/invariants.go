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
	// One query takes twice as many small goals after each success.
	for most := 1; len(goals) > 0; {
		const large = 5000
		var formulas []*term.Term
		var asked []*engine.Goal
		taken := 0
		for size := 0; taken < len(goals) && len(asked) < most && size <= large; taken++ {
			if g := goals[taken]; sink.Standing(g).Open {
				asked, formulas, size = append(asked, g), append(formulas, g.Formula), size+sizes[g]
			}
		}
		if len(asked) == 0 {
			break
		}
		if sizes[asked[0]] > large {
			handIn()
		}
		allowed, err := s.Check(append(slices.Clip(active), s.Before(p.System.Terms.Or(formulas...)))...)
		if err != nil {
			return err
		}
		if !allowed || len(asked) == 1 {
			goals = goals[taken:]
		}
		if most = 2 * len(asked); allowed {
			most = 1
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
		proved = append(proved, asked...)
	}
	return nil
}
