// Package kinduction is k-induction (Sheeran, Singh and Stålmarck): no run of fewer than k moves is a witness, and
// no run of k distinct states outside the goal leads into it.
package kinduction

import (
	"context"

	"bmc/analysis/symmetry"
	"bmc/certify"
	"bmc/encode"
	"bmc/engine"
	"bmc/solver"
)

// Run builds on all the lemmas at hand.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	const longest = 9
	g, given := p.Goals[0], p.Known(&symmetry.Group{})
	s, u := p.Unroll(ctx, solver.Config{}, encode.Options{Anywhere: true})
	defer s.Close()
	for k := 0; k <= longest; k++ {
		sink.Progress(k, "moves")
		for _, formula := range given.Formulas() {
			s.Assert(u.At(k, formula))
		}
		if reached, err := s.Check(u.At(k, g.Formula)); err != nil {
			return err
		} else if !reached {
			s.Close()
			return conclude(ctx, p, sink, given, k)
		}
		if len(p.System.Free(g.Formula)) > 0 { // its negation would need a quantifier
			return nil
		}
		s.Assert(u.Terms.Not(u.At(k, g.Formula)))
		if err := engine.Deepen(ctx, s, u, k+1, true); err != nil {
			return err
		}
		for earlier := range k {
			s.Assert(u.Differ(earlier, k))
		}
	}
	return nil
}

// conclude adds the base case to a step over k moves.
func conclude(ctx context.Context, p *engine.Problem, sink engine.Sink, given *certify.Invariant, k int) error {
	g := p.Goals[0]
	if k == 0 {
		sink.Found(engine.Finding{Proof: given}, g)
		return nil
	}
	s, u := p.Unroll(ctx, solver.Config{}, p.Reduced(ctx, g.Formula))
	defer s.Close()
	for depth := sink.Standing(g).Clear + 1; depth < k; depth++ {
		if err := engine.Deepen(ctx, s, u, depth, true); err != nil {
			return err
		}
		run, err := engine.RunInto(s, u, g.Formula)
		if run != nil {
			sink.Found(engine.Run(run), g)
		}
		if run != nil || err != nil {
			return err
		}
		sink.Cleared(g, depth)
	}
	lemma := certify.Lemma{Excluded: g.Formula, Name: "no state is a witness"}
	sink.Found(engine.Finding{Proof: &certify.Invariant{System: p.System, Given: given.Given, Lemmas: []certify.Lemma{lemma}, History: k - 1}}, g)
	return nil
}
