// Package houdini finds those of a model's own invariants that are inductive together. It drops the candidates that
// a step can break while all of them hold, until none is left to drop (Flanagan and Leino's Houdini).
package houdini

import (
	"context"
	"errors"
	"slices"

	"bmc/certify"
	"bmc/encode"
	"bmc/engine"
	"bmc/solver"
	"bmc/system/term"
)

// Run proves the goals that are among the survivors, and offers the survivors to the other engines.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	candidates, err := p.Expected(p.Goals)
	if err != nil {
		return err
	}
	proved := p.Learnt()
	candidates = slices.DeleteFunc(candidates, func(l certify.Lemma) bool { return proved.Excludes(l.Excluded) })
	// A very large candidate is likelier to follow from the others than to hold them up, so it sits out the first round.
	const large = 10_000
	small := slices.DeleteFunc(slices.Clone(candidates), func(l certify.Lemma) bool { return p.System.Size(l.Excluded) > large })
	rounds := [][]certify.Lemma{small}
	if len(small) < len(candidates) {
		rounds = append(rounds, candidates)
	}
	for _, lemmas := range rounds {
		lemmas = slices.DeleteFunc(lemmas, func(l certify.Lemma) bool { return proved.Excludes(l.Excluded) })
		more, err := prove(ctx, p, proved, lemmas)
		if err != nil {
			return err
		}
		proved = more
		sink.Found(engine.Finding{Proof: proved}, slices.DeleteFunc(slices.Clone(p.Goals), func(g *engine.Goal) bool {
			return !proved.Excludes(g.Formula) || !sink.Standing(g).Open
		})...)
		if len(proved.Lemmas) > 0 {
			sink.Lemmas(proved)
		}
	}
	return nil
}

// prove adds to an invariant those of some lemmas that are inductive together.
func prove(ctx context.Context, p *engine.Problem, given *certify.Invariant, lemmas []certify.Lemma) (*certify.Invariant, error) {
	// Invariants are mostly written to be inductive. If these are, their recheck is the only work to do.
	all := &certify.Invariant{System: p.System, Given: []*certify.Invariant{given}, Lemmas: lemmas}
	if err := all.Recheck(ctx, p.Solvers, p.System); !errors.Is(err, certify.ErrWrong) {
		return all, err
	}
	proved := &certify.Invariant{System: p.System, Given: []*certify.Invariant{given, p.Cheap()}}
	lemmas, err := atStart(ctx, p, slices.DeleteFunc(slices.Clone(lemmas), func(l certify.Lemma) bool { return p.Samples().Satisfies(l.Excluded) }))
	if err == nil {
		proved.Lemmas, err = survivors(ctx, p, proved, lemmas)
	}
	return proved, err
}

// unbroken leaves out of some candidates those that a model of the solver breaks, and reports whether there was one.
func unbroken[T any](s solver.Solver, candidates []T, setting []*term.Term, broken func(T) *term.Term) ([]T, bool, error) {
	ways := make([]*term.Term, len(candidates))
	for i, c := range candidates {
		ways[i] = broken(c)
	}
	some := s.Terms().Or(ways...)
	if some.IsFalse() {
		return candidates, false, nil
	}
	if found, err := s.Check(append(setting, some)...); !found {
		return candidates, false, err
	}
	values, err := s.Values(ways...)
	if err != nil {
		return nil, false, err
	}
	i := -1
	return slices.DeleteFunc(slices.Clone(candidates), func(T) bool { i++; return values[i] == 1 }), true, nil
}

// atStart returns the lemmas that hold in every initial state.
func atStart(ctx context.Context, p *engine.Problem, lemmas []certify.Lemma) (_ []certify.Lemma, err error) {
	s, u := p.Unroll(ctx, solver.Config{}, encode.Options{})
	defer s.Close()
	for dropped := true; dropped; {
		lemmas, dropped, err = unbroken(s, lemmas, nil, func(l certify.Lemma) *term.Term { return u.At(0, l.Excluded) })
	}
	return lemmas, err
}

// survivors returns the most lemmas that no move breaks while all of them hold.
func survivors(ctx context.Context, p *engine.Problem, given *certify.Invariant, lemmas []certify.Lemma) (_ []certify.Lemma, err error) {
	s, terms := p.NewStepper(ctx, given, nil), p.System.Terms
	defer s.Close()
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
		holds := terms.Not(lemma.Excluded)
		left = append(left, candidate{lemma, holds, p.System.Breaking(holds)})
	}
	// Z3 takes many times longer over all moves at once.
	const movesAtOnce = 12
	var setting []*term.Term
	var apply func(*term.Term) *term.Term
	dropped := true
	for first, clean := 0, 0; err == nil && clean < len(p.System.Moves); {
		end := min(first+movesAtOnce, len(p.System.Moves))
		if dropped {
			truths := given.Formulas()
			setting = nil
			for _, c := range left {
				truths, setting = append(truths, c.holds), append(setting, s.Before(c.holds))
			}
			apply = p.System.Applying(truths)
		}
		left, dropped, err = unbroken(s, left, setting, func(c candidate) *term.Term {
			ways := slices.Clone(c.breaks[first:end])
			for i, way := range ways {
				ways[i] = apply(way)
			}
			return s.Before(terms.Or(ways...))
		})
		if dropped {
			clean = 0
		} else {
			first, clean = end%len(p.System.Moves), clean+end-first
		}
	}
	lemmas = nil
	for _, c := range left {
		lemmas = append(lemmas, c.Lemma)
	}
	return lemmas, err
}
