package symbolic

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"bmc/certify"
	"bmc/internal/panics"
	"bmc/solver"
	"bmc/system/term"
)

// peers is the search for those of a model's invariants that are inductive together. It is done once, and
// what it proves then helps with every question.
type peers struct {
	ctx        context.Context
	candidates func(context.Context) ([]certify.Lemma, error)

	begin  sync.Once
	done   chan struct{}
	proved *certify.Invariant
	err    error
}

// Suggest names goals, without free variables, that may be unreachable. It is called before any query, and
// the function only if the suggestions are needed.
func (c *Checker) Suggest(candidates func(context.Context) ([]certify.Lemma, error)) {
	c.peers.candidates = candidates
}

// known returns the best invariant at hand that has the System's symmetry, as the model's own claims may not.
func (c *Checker) known() *certify.Invariant {
	if !c.group().Trivial() {
		return c.cheap()
	}
	select {
	case <-c.peers.done:
		return cmp.Or(c.peers.proved, c.cheap())
	default:
		return c.cheap()
	}
}

// awaitPeers starts the search if need be, and returns what it has proved.
func (c *Checker) awaitPeers(ctx context.Context) (*certify.Invariant, error) {
	p := c.peers
	p.begin.Do(func() {
		go func() {
			defer close(p.done)
			p.err = panics.Catch(func() error {
				proved, err := c.inductTogether(p.ctx)
				if errors.Is(err, solver.ErrUnknown) {
					proved, err = c.cheap(), nil
				}
				if err == nil {
					p.proved = proved
				}
				return err
			})
		}()
	})
	select {
	case <-p.done:
		return p.proved, p.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// consequence proves a goal unreachable if the invariants that are inductive together exclude it outright. The
// recheck of that claim is the only query.
func (c *Checker) consequence(ctx context.Context, r *race) error {
	if c.samples().Satisfies(r.Goal) {
		return nil
	}
	given, err := c.awaitPeers(ctx)
	if err != nil {
		return err
	}
	if err = c.offerProof(ctx, r, methodInduction, &certify.Exclusion{Invariant: given, Goal: r.Goal}); !errors.Is(err, certify.ErrWrong) {
		return err
	}
	return nil
}

// inductTogether drops candidates that a step can break while all of them hold, until none is left to drop
// (Flanagan and Leino's Houdini).
func (c *Checker) inductTogether(ctx context.Context) (*certify.Invariant, error) {
	if c.peers.candidates == nil {
		return c.cheap(), nil
	}
	lemmas, err := c.peers.candidates(ctx)
	if err != nil {
		return nil, err
	}
	if c.heft() > 1 {
		// A step is dear, and the claims that the samples leave standing are mostly inductive as they are. A very
		// large one is likelier to follow from the others than to hold them up.
		const large = 10_000
		lemmas = slices.DeleteFunc(lemmas, func(l certify.Lemma) bool { return c.samples().Satisfies(l.Excluded) })
		small := slices.DeleteFunc(slices.Clone(lemmas), func(l certify.Lemma) bool { return term.Size(l.Excluded) > large })
		if proved, err := c.claimTogether(ctx, small); !errors.Is(err, certify.ErrWrong) {
			return proved, err
		}
	}
	s := c.newStepper(ctx, solver.Urgent, c.cheap(), nil)
	defer s.Close()
	for i := 0; i < len(lemmas); {
		broken, err := s.Check(s.u.Starts(), s.before(lemmas[i].Excluded))
		if err == nil && !broken {
			assumptions := []*term.Term{s.after(lemmas[i].Excluded)}
			for _, lemma := range lemmas {
				assumptions = append(assumptions, s.Terms.Not(s.before(lemma.Excluded)))
			}
			broken, err = s.Check(assumptions...)
		}
		if err != nil {
			return nil, err
		}
		if i++; broken {
			lemmas, i = slices.Delete(lemmas, i-1, i), 0
		}
	}
	s.Close()
	return c.claimTogether(ctx, lemmas)
}

// claimTogether checks that some lemmas are inductive together.
func (c *Checker) claimTogether(ctx context.Context, lemmas []certify.Lemma) (*certify.Invariant, error) {
	if len(lemmas) == 0 {
		return c.cheap(), nil
	}
	proved := &certify.Invariant{System: c.system, Given: c.cheap(), Lemmas: lemmas}
	return proved, certify.Proof{proved}.Recheck(ctx, c.Pool)
}
