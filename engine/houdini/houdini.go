// Package houdini finds those of a model's own invariants that are inductive together. It drops the candidates that
// a step can break while all of them hold, until none is left to drop (Flanagan and Leino's Houdini).
package houdini

import (
	"context"
	"slices"

	"bmc/certify"
	"bmc/engine"
	"bmc/system/term"
)

// Run proves the goals that are among the survivors, and offers the survivors to the other engines.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	candidates, err := p.Expected()
	if err != nil {
		return err
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(l certify.Lemma) bool { return p.Samples().Satisfies(l.Excluded) })
	// A very large candidate is likelier to follow from the others than to hold them up, so it sits out the first round.
	const large = 10_000
	rounds := [][]certify.Lemma{slices.DeleteFunc(slices.Clone(candidates), func(l certify.Lemma) bool { return term.Size(l.Excluded) > large })}
	if len(rounds[0]) < len(candidates) {
		rounds = append(rounds, candidates)
	}
	given := p.Cheap()
	for _, lemmas := range rounds {
		lemmas = slices.DeleteFunc(lemmas, func(l certify.Lemma) bool { return excludes(given, l.Excluded) })
		if lemmas, err = survivors(ctx, p, given, lemmas); err != nil {
			return err
		} else if len(lemmas) == 0 {
			continue
		}
		proved := &certify.Invariant{System: p.System, Given: []*certify.Invariant{given}, Lemmas: lemmas}
		sink.Found(engine.Finding{Proof: proved}, slices.DeleteFunc(slices.Clone(p.Goals), func(g *engine.Goal) bool { return !excludes(proved, g.Formula) })...)
		sink.Lemmas(proved)
		given = proved
	}
	return nil
}

func excludes(inv *certify.Invariant, set *term.Term) bool {
	return slices.ContainsFunc(inv.Lemmas, func(l certify.Lemma) bool { return l.Excluded == set })
}

// survivors returns the most lemmas that are inductive together.
func survivors(ctx context.Context, p *engine.Problem, given *certify.Invariant, lemmas []certify.Lemma) ([]certify.Lemma, error) {
	s := p.NewStepper(ctx, given, nil)
	defer s.Close()
	terms := s.Terms()
	// Each lemma has its truth, and for each move the way in which that breaks it.
	type candidate struct {
		certify.Lemma
		holds  *term.Term
		breaks []*term.Term
	}
	var left []candidate
	for _, lemma := range lemmas {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		left = append(left, candidate{lemma, terms.Not(s.Before(lemma.Excluded)), p.System.Breaking(p.System.Terms.Not(lemma.Excluded))})
	}
	// drop removes candidates for as long as one can be broken in some way, and reports whether any was.
	drop := func(setting func() []*term.Term, broken func(candidate) *term.Term) (bool, error) {
		for before := len(left); ; {
			ways := make([]*term.Term, len(left))
			for i, c := range left {
				ways[i] = broken(c)
			}
			if terms.Or(ways...).IsFalse() {
				return len(left) < before, nil
			}
			if found, err := s.Check(append(setting(), terms.Or(ways...))...); !found {
				return len(left) < before, err
			}
			values, err := s.Values(ways...)
			if err != nil {
				return false, err
			}
			i := -1
			left = slices.DeleteFunc(slices.Clone(left), func(candidate) bool { i++; return values[i] == 1 })
		}
	}
	starts := func() []*term.Term { return []*term.Term{s.Starts()} }
	allHold := func() (all []*term.Term) {
		for _, c := range left {
			all = append(all, c.holds)
		}
		return all
	}
	_, err := drop(starts, func(c candidate) *term.Term { return terms.Not(c.holds) })
	// Z3 takes many times longer over all moves at once.
	const movesAtOnce = 12
	for first, clean := 0, 0; err == nil && clean < len(p.System.Moves); {
		end := min(first+movesAtOnce, len(p.System.Moves))
		var dropped bool
		if dropped, err = drop(allHold, func(c candidate) *term.Term { return s.Before(p.System.Terms.Or(c.breaks[first:end]...)) }); dropped {
			clean = 0
		}
		first, clean = end%len(p.System.Moves), clean+end-first
	}
	lemmas = nil
	for _, c := range left {
		lemmas = append(lemmas, c.Lemma)
	}
	return lemmas, err
}
