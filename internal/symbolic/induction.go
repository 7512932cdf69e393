package symbolic

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"bmc/internal/encode"
	"bmc/internal/fault"
	"bmc/internal/proof"
	"bmc/internal/solver"
	"bmc/internal/term"
)

// peers is the search for those of a model's invariants that are inductive together. It is done once, and
// what it proves then helps with every question.
type peers struct {
	ctx        context.Context
	candidates func(context.Context) ([]proof.Lemma, error)

	begin  sync.Once
	done   chan struct{}
	proved *proof.Invariant
	err    error
}

// Suggest names goals, without free variables, that may be unreachable. It is called before any query, and
// the function only if the suggestions are needed.
func (c *Checker) Suggest(candidates func(context.Context) ([]proof.Lemma, error)) {
	c.peers.candidates = candidates
}

// inductionDelay holds induction back where guessing lemmas is cheap and mostly does better. Moves with inputs
// come from programs, whose steps are dear and whose invariants tend to be written to be inductive.
func (c *Checker) inductionDelay() time.Duration {
	if c.system.HasInputs {
		return 0
	}
	return time.Second
}

// known returns the best invariant at hand. Where induction goes first it waits a while for that.
func (c *Checker) known(ctx context.Context) (*proof.Invariant, error) {
	const patience = time.Second
	if c.inductionDelay() > 0 || !c.uses(methodInduction) {
		return c.cheap(), nil
	}
	select {
	case <-c.startPeers():
		return c.peers.proved, c.peers.err
	case <-time.After(patience * c.heft()):
		return c.cheap(), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *Checker) startPeers() <-chan struct{} {
	p := c.peers
	p.begin.Do(func() {
		p.done = make(chan struct{})
		go func() {
			defer close(p.done)
			p.err = fault.Catch(func() (err error) {
				if p.proved, err = c.inductTogether(p.ctx); errors.Is(err, solver.ErrUnknown) {
					p.proved, err = c.cheap(), nil
				}
				return err
			})
		}()
	})
	return p.done
}

// inductTogether drops candidates that a step can break while all of them hold, until none is left to drop
// (Flanagan and Leino's Houdini).
func (c *Checker) inductTogether(ctx context.Context) (*proof.Invariant, error) {
	if c.peers.candidates == nil {
		return c.cheap(), nil
	}
	lemmas, err := c.peers.candidates(ctx)
	if err != nil {
		return nil, err
	}
	if c.heft() > 1 {
		// A step is dear, and the claims that the samples leave standing are mostly inductive as they are.
		lemmas = slices.DeleteFunc(lemmas, func(l proof.Lemma) bool { return c.samples().Satisfies(l.Excluded) })
		if proved, err := c.claimTogether(ctx, lemmas); !errors.Is(err, proof.ErrWrong) {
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
func (c *Checker) claimTogether(ctx context.Context, lemmas []proof.Lemma) (*proof.Invariant, error) {
	if len(lemmas) == 0 {
		return c.cheap(), nil
	}
	proved := &proof.Invariant{System: c.system, Given: c.cheap(), Lemmas: lemmas}
	return proved, proof.Proof{proved}.Recheck(ctx, c.Pool)
}

// induction proves a goal unreachable from the invariants that are inductive together, or else by k-induction
// on top of them (Sheeran, Singh and Stålmarck): no run of k distinct states outside the goal leads into it.
func (c *Checker) induction(ctx context.Context, r *race) error {
	const longestHistory = 8
	select {
	case <-c.startPeers():
	case <-ctx.Done():
		return ctx.Err()
	}
	given := c.peers.proved
	if c.peers.err != nil {
		return c.peers.err
	}
	session, u := c.unroll(ctx, solver.Config{Share: r.Share}, encode.Options{Anywhere: true})
	defer session.Close()
	for k := 0; k <= longestHistory+1; k++ {
		r.Progress(methodKInduction, k, "moves")
		for _, formula := range given.Formulas() {
			session.Assert(u.At(k, formula))
		}
		reached, err := session.Check(u.At(k, r.Goal))
		if err != nil {
			return err
		}
		if !reached {
			session.Close()
			return c.concludeInduction(ctx, r, given, k)
		}
		if len(c.system.Free(r.Goal)) > 0 { // its negation would need a quantifier
			return nil
		}
		session.SetShare(r.Share - 1)
		session.Assert(u.Terms.Not(u.At(k, r.Goal)), u.Extend().Moved)
		for earlier := range k {
			session.Assert(u.Differ(earlier, k))
		}
	}
	return nil
}

// concludeInduction adds the base case to a step over k moves: no shorter run is a witness.
func (c *Checker) concludeInduction(ctx context.Context, r *race, given *proof.Invariant, k int) error {
	if k == 0 {
		return c.prove(r, methodInduction, &proof.Exclusion{Invariant: given, Goal: r.Goal})
	}
	base := newRace(r.about(r.Goal, k-1))
	found, err := base.run(ctx, entrant{work: c.bmc})
	if err != nil {
		return err
	}
	if found.Witness != nil || found.Proof != nil {
		r.enter(found)
		return nil
	}
	method := methodKInduction
	if k == 1 {
		method = methodInduction
	}
	lemma := proof.Lemma{Excluded: r.Goal, Name: "no state is a witness"}
	return c.offerProof(ctx, r, method, &proof.Invariant{System: c.system, Given: given, Lemmas: []proof.Lemma{lemma}, History: k - 1})
}
