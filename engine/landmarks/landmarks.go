// Package landmarks clears the depths that are too short for the moves which every run to a goal must take
// (Hoffmann, Porteous and Sebastia). That often shows a long witness to be a shortest one.
package landmarks

import (
	"context"

	"bmc/analysis/invariant"
	"bmc/engine"
)

// Run needs no solver.
func Run(_ context.Context, p *engine.Problem, sink engine.Sink) error {
	for _, g := range p.Goals {
		if err := sink.Yield(); err != nil {
			return err
		}
		if sink.Standing(g).Open {
			sink.Cleared(g, invariant.FewestMoves(p.System, g.Formula)-1)
		}
	}
	return nil
}
