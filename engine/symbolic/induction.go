package symbolic

import (
	"context"

	"bmc/certify"
	"bmc/encode"
	"bmc/solver"
)

// induction proves a goal unreachable from the invariants that are inductive together, or else by k-induction
// on top of them (Sheeran, Singh and Stålmarck): no run of k distinct states outside the goal leads into it.
func (c *Checker) induction(ctx context.Context, r *race) error {
	const longestHistory = 8
	given, err := c.awaitPeers(ctx)
	if err != nil {
		return err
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
func (c *Checker) concludeInduction(ctx context.Context, r *race, given *certify.Invariant, k int) error {
	if k == 0 {
		return c.prove(r, methodInduction, &certify.Exclusion{Invariant: given, Goal: r.Goal})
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
	lemma := certify.Lemma{Excluded: r.Goal, Name: "no state is a witness"}
	return c.offerProof(ctx, r, method, &certify.Invariant{System: c.system, Given: given, Lemmas: []certify.Lemma{lemma}, History: k - 1})
}
