// Package parallel looks for a witness in steps that each fire many moves (the ∃-steps of Rintanen, Heljanko and
// Niemelä), which finds a long run through a wide system at a small depth.
//
// A step may be empty, so depths can be skipped. That matters, because the last depths without a witness are often
// far harder than those with one: when a depth takes too long, the search begins again at twice that.
package parallel

import (
	"context"
	"errors"
	"time"

	"bmc/encode"
	"bmc/engine"
	"bmc/solver"
	"bmc/system/model"
)

// Run finds witnesses, and clears no depth.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	// deepest keeps the search from running away from where a witness can still be found.
	const deepest = 128
	// A large formula takes long even where it is easy.
	heft := time.Duration(p.Heft())
	patience := heft*heft*300*time.Millisecond + time.Duration(len(p.System.Moves))*4*time.Millisecond
	for depth := 1; ; patience *= 2 {
		reached, terms, err := widen(ctx, p, sink, depth, patience)
		if !errors.Is(err, solver.ErrImpatient) {
			return err
		}
		if depth = 2 * reached; reached >= deepest || terms > engine.MostTerms/8 || reached == p.Bound {
			depth, patience = reached, 0
		}
	}
}

// widen asks at growing depths, and returns the last with the size of its formula.
func widen(ctx context.Context, p *engine.Problem, sink engine.Sink, depth int, patience time.Duration) (reached, terms int, err error) {
	g := p.Goals[0]
	s, u := p.Unroll(ctx, solver.Config{Patience: patience}, encode.Options{Style: encode.Parallel, Moves: p.Cone(g.Formula), Sure: true})
	defer s.Close()
	for ; s.Terms().Len() < engine.MostTerms; depth += 1 + depth/3 {
		last := p.Bound != model.Unbounded && depth >= p.Bound
		if last {
			depth = max(p.Bound, 1)
		}
		sink.Progress(depth, "steps")
		if err := engine.Deepen(ctx, s, u, depth, false); err != nil {
			return 0, 0, err
		}
		run, err := p.TrimmedRunInto(ctx, s, u, g.Formula)
		if run != nil {
			sink.Found(engine.Run(run), g)
		}
		if run != nil || err != nil || last || u.Steps[depth-1].Moved.IsFalse() {
			return depth, s.Terms().Len(), err
		}
	}
	return 0, 0, nil
}
