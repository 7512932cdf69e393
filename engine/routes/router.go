package routes

import (
	"context"

	"bmc/certify"
	"bmc/encode"
	"bmc/engine"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
)

// router finds runs to one goal from many states. It keeps an unrolling that most of them fit in.
type router struct {
	*engine.Problem
	goal    *engine.Goal
	sink    engine.Sink
	session solver.Solver
	u       *encode.Unrolling
	depth   int
}

func newRouter(ctx context.Context, p *engine.Problem, sink engine.Sink) *router {
	r := &router{Problem: p, goal: p.Goals[0], sink: sink, depth: 3}
	r.session, r.u = p.Unroll(ctx, solver.Config{}, encode.Options{Style: encode.Parallel, Anywhere: true, Moves: p.Cone(r.goal.Formula), Sure: true})
	return r
}

// route returns a run to the goal from the last state of a run. If there provably is none, it hands the run in as a
// witness and returns nil.
func (r *router) route(ctx context.Context, run *flat.Run) (*flat.Run, error) {
	states := r.System.States(run)
	if states == nil {
		return nil, engine.ErrNoStep
	}
	if err := engine.Deepen(ctx, r.session, r.u, r.depth, false); err != nil {
		return nil, err
	}
	start := states[len(states)-1]
	assumptions := r.session.Terms().Conjuncts(r.u.At(0, r.System.Is(start)))
	if route, err := r.TrimmedRunInto(ctx, r.session, r.u, r.goal.Formula, assumptions...); route != nil || err != nil {
		return route, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	from := r.System.From(start)
	found, err := r.Oracle(ctx, engine.Reach{Subject: engine.NewSubject(ctx, from, r.Config), Goal: r.goal.Formula, Bound: model.Unbounded})
	if found.Run != nil {
		r.depth = min(found.Length(), 2*len(r.u.Steps))
	} else if err == nil {
		stuck := certify.Witness{Run: run, Stuck: &certify.Stuck{System: from, Proof: found.Proof}}
		r.sink.Found(engine.Finding{Witness: stuck, Method: Name}, r.goal)
	}
	return found.Run, err
}

// Name credits a state that provably has no route.
const Name = "routes"
