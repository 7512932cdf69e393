package ranking

import (
	"context"

	"bmc/certify"
	"bmc/engine"
)

// Live looks for a run that stops short of the goal, which is a witness. If there is none and no loop avoids the
// goal either, every run comes to it.
func Live(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	g := p.Goals[0]
	// Any stop will do, since the nearest need not be the nearest stuck state.
	found, err := p.Oracle(ctx, engine.Reach{Subject: p.Subject, Goal: p.System.Stops(g.Formula, nil), Bound: p.Bound})
	if found.Run != nil {
		sink.Found(found, g)
	}
	if found.Proof == nil {
		return err
	}
	b := Bar(p.Subject, g, nil)
	if err := b.Refine(ctx); err != nil || b.InPlay() > 0 {
		return err
	}
	sink.Found(engine.Finding{Proof: &certify.Termination{Stops: found.Proof, Ranking: b.Ranking}}, g)
	return nil
}
