package symbolic

import (
	"context"
	"time"

	"bmc/analysis/invariant"
	"bmc/certify"
	"bmc/solver"
	"bmc/system/model"
	"bmc/system/term"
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
	lemmas, bmc, parallel := entrant{work: c.lemmas, proves: true}, entrant{work: c.bmc, delay: soon}, entrant{work: c.parallel, delay: 2 * soon}
	induction, ic3 := entrant{work: c.induction, delay: time.Second, proves: true}, entrant{work: c.ic3, delay: 15 * soon, proves: true}
	if q.Bound != model.Unbounded {
		bmc.delay, lemmas.delay, parallel.delay = 0, soon, time.Second
	}
	// The lower bound serves only to show that a witness is a shortest one. Saying that there is none within
	// the bound is left to the solver.
	if c.uses(useLandmarks) {
		const long = 10
		fewest := invariant.FewestMoves(c.system, q.Goal)
		if r.fewest = fewest; fewest >= long && (q.Bound == model.Unbounded || fewest <= q.Bound) {
			bmc.delay, lemmas.delay, parallel.delay = 3*soon, 3*soon, 0
		}
	}
	var entrants []entrant
	enter := func(method string, e entrant) {
		if c.uses(method) {
			entrants = append(entrants, e)
		}
	}
	// Moves with inputs come from programs, whose steps are dear and whose invariants tend to be written to be inductive.
	if heft := c.heft(); c.system.HasInputs && c.uses(methodInduction) {
		enter(methodInduction, entrant{work: c.consequence, delay: lemmas.delay, proves: true, leads: true})
		lemmas.delay, lemmas.follows = 3*heft*time.Second, true
		induction.delay, induction.follows = lemmas.delay, true
		if q.Modality == model.Never && q.Bound == model.Unbounded && q.Share != solver.Background {
			bmc.delay, bmc.follows = min(heft, 10)*time.Second, true
		}
		parallel.delay, ic3.delay = heft*parallel.delay+2*(heft-1)*time.Second, 3*heft*ic3.delay
	}
	if q.Sketch != nil {
		enter(methodBMC, entrant{work: c.sketch})
		bmc.delay += 2 * soon
	}
	enter(methodLemmas, lemmas)
	enter(methodBMC, bmc)
	enter(methodParallel, parallel)
	enter(methodInduction, induction)
	enter(methodIC3, ic3)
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
	return time.Duration(1 + term.Size(roots...)/light)
}

// vacuous proves a goal that has folded to false unreachable, for which no invariant is needed.
func (c *Checker) vacuous(_ context.Context, r *race) error {
	return c.prove(r, methodInvariants, &certify.Exclusion{Invariant: &certify.Invariant{System: c.system}, Goal: r.Goal})
}
