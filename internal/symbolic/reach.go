package symbolic

import (
	"context"
	"time"

	"bmc/internal/invariant"
	"bmc/internal/model"
)

// reach decides whether a goal can be reached. What is likeliest to settle an easy question starts first,
// and the rest join as it turns out to be hard.
func (c *Checker) reach(ctx context.Context, q Query) (*Finding, error) {
	const soon = 30 * time.Millisecond
	r := newRace(q)
	searchDelay, proofDelay, parallelDelay := soon, time.Duration(0), 4*soon
	if q.Modality == model.Possible || q.Bound != model.Unbounded {
		searchDelay, proofDelay = 0, soon
	}
	if q.Bound != model.Unbounded {
		parallelDelay = time.Second
	}
	// The lower bound serves only to show that a witness is a shortest one. Saying that there is none within
	// the bound is left to the solver.
	if c.uses(useLandmarks) {
		const long = 10
		fewest := invariant.FewestMoves(c.system, q.Goal)
		if r.fewest = fewest; fewest >= long && (q.Bound == model.Unbounded || fewest <= q.Bound) {
			searchDelay, proofDelay, parallelDelay = 4*soon, 4*soon, 0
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
		{methodIC3, entrant{c.ic3, time.Second, true}},
	} {
		if c.uses(e.method) {
			entrants = append(entrants, e.entrant)
		}
	}
	return r.run(ctx, entrants...)
}
