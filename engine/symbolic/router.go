package symbolic

import (
	"context"

	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
)

// router finds runs to one goal from many states. It keeps an unrolling that most of them fit in.
type router struct {
	*Checker
	query   Query
	session *solver.Session
	u       *encode.Unrolling
}

func (c *Checker) newRouter(ctx context.Context, q Query) *router {
	const firstDepth = 3
	r := &router{Checker: c, query: q}
	r.session, r.u = c.unroll(ctx, solver.Config{Share: q.Share}, encode.Options{Style: encode.Parallel, Anywhere: true, Moves: c.cone(q.Goal)})
	r.deepenTo(firstDepth)
	return r
}

func (r *router) deepenTo(depth int) {
	for len(r.u.Steps) < depth {
		r.u.Extend()
	}
}

// route returns a run to the goal from the last state of a run, or nil once it is proved that there is none.
func (r *router) route(ctx context.Context, run *flat.Run) (*flat.Run, error) {
	states := r.system.States(run)
	if states == nil {
		return nil, errNoStep
	}
	start := r.system.Is(states[len(states)-1])
	assumptions := r.session.Terms.Conjuncts(r.u.At(0, start))
	if route, err := r.findRun(ctx, r.session, r.u, r.query.Goal, assumptions...); route != nil || err != nil {
		return route, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	derived := r.system.Derive()
	derived.Init = start
	q := r.query.about(r.query.Goal, model.Unbounded)
	q.anyWitness = true
	found, err := New(ctx, flat.New(derived), r.Config).reach(ctx, q)
	if err != nil {
		return nil, err
	}
	if found.Witness != nil {
		r.deepenTo(min(len(found.Witness.Firings), 2*len(r.u.Steps)))
	}
	return found.Witness, nil
}
