package symbolic

import (
	"context"
	"time"

	"bmc/internal/invariant"
	"bmc/internal/model"
	"bmc/internal/proof"
	"bmc/internal/term"
)

// soon is how long the first method has a question to itself. Starting a solver takes a quarter of that.
const soon = 100 * time.Millisecond

// reach decides whether a goal can be reached. What is likeliest to settle an easy question starts first,
// and the rest join as it turns out to be hard.
func (c *Checker) reach(ctx context.Context, q Query) (*Finding, error) {
	r := newRace(q)
	if q.Goal.IsFalse() && c.uses(methodInvariants) {
		return r.run(ctx, entrant{work: c.vacuous})
	}
	// Guessing lemmas begins with the samples, and makes way at once if those show that a witness exists.
	proofDelay, searchDelay, parallelDelay := time.Duration(0), soon, 2*soon
	if q.Bound != model.Unbounded {
		searchDelay, proofDelay, parallelDelay = 0, soon, time.Second
	}
	ic3Delay := 1500 * time.Millisecond
	if heft := c.heft(); heft > 1 {
		proofDelay, parallelDelay, ic3Delay = heft*proofDelay, heft*time.Second, heft*ic3Delay
	}
	if q.Sketch != nil {
		searchDelay = 2 * soon
	}
	// The lower bound serves only to show that a witness is a shortest one. Saying that there is none within
	// the bound is left to the solver.
	if c.uses(useLandmarks) {
		const long = 10
		fewest := invariant.FewestMoves(c.system, q.Goal)
		if r.fewest = fewest; fewest >= long && (q.Bound == model.Unbounded || fewest <= q.Bound) {
			searchDelay, proofDelay, parallelDelay = 3*soon, 3*soon, 0
		}
	}
	var entrants []entrant
	for _, e := range []struct {
		method string
		entrant
	}{
		{methodLemmas, entrant{c.lemmas, proofDelay, true}},
		{methodBMC, entrant{c.bmc, searchDelay, false}},
		{methodParallel, entrant{c.parallel, parallelDelay, false}},
		{methodInduction, entrant{c.induction, c.inductionDelay(), true}},
		{methodIC3, entrant{c.ic3, ic3Delay, true}},
	} {
		if c.uses(e.method) {
			entrants = append(entrants, e.entrant)
		}
	}
	if q.Sketch != nil && c.uses(methodBMC) {
		entrants = append(entrants, entrant{work: c.sketch})
	}
	return r.run(ctx, entrants...)
}

// weigh says by what factor the later methods should wait longer. Each has its solver read a step before it can do
// anything, and a program's step may take a second to read. Moves without inputs are small, however many.
func (c *Checker) weigh() time.Duration {
	const light = 2000
	if !c.system.HasInputs {
		return 1
	}
	var roots []*term.Term
	for _, move := range c.system.Moves {
		roots = append(roots, move.Guard)
		for _, update := range move.Updates {
			roots = append(roots, update.Value)
		}
	}
	size := 0
	term.Walk(func(*term.Term) bool { size++; return true }, roots...)
	return time.Duration(1 + size/light)
}

// vacuous proves a goal that has folded to false unreachable, for which no invariant is needed.
func (c *Checker) vacuous(_ context.Context, r *race) error {
	return c.prove(r, methodInvariants, &proof.Exclusion{Invariant: &proof.Invariant{System: c.system}, Goal: r.Goal})
}
