package symbolic

import (
	"context"
	"errors"
	"time"

	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// parallel looks for a witness in parallel steps, which find a long run through a wide system at a small
// depth. A step may be empty, so depths can be skipped. That matters, because the last depths without a witness
// are often far harder than those with one: when a depth takes too long, the search begins again at twice that.
func (c *Checker) parallel(ctx context.Context, r *race) error {
	// A large formula takes long even where it is easy.
	patience := c.heft()*c.heft()*300*time.Millisecond + time.Duration(len(c.system.Moves))*4*time.Millisecond
	for attempt, depth := 0, 1; ; attempt, depth, patience = attempt+1, 2*depth, 2*patience {
		// Where two attempts have not done it, the system is seldom wide, and the other methods need the time.
		share := r.Share + []solver.Share{1, 0, -1, -2}[min(attempt, 3)]
		var err error
		if depth, err = c.widenSteps(ctx, r, share, depth, patience); !errors.Is(err, solver.ErrImpatient) {
			return err
		}
	}
}

// widenSteps asks at growing depths, and returns the last.
func (c *Checker) widenSteps(ctx context.Context, r *race, share solver.Share, depth int, patience time.Duration) (int, error) {
	// deepest keeps the search from running away from where a witness can still be found.
	const deepest = 128
	session, u := c.unroll(ctx, solver.Config{Share: share}, encode.Options{Style: encode.Parallel, Moves: c.cone(r.Goal), Sure: true})
	defer session.Close()
	for ; ctx.Err() == nil && session.Terms.Len() < mostTerms; depth += 1 + depth/3 {
		last := r.Bound != model.Unbounded && depth >= r.Bound
		if last {
			depth = max(r.Bound, 1)
		}
		r.Progress(methodParallel, depth, "steps")
		for len(u.Steps) < depth {
			u.Extend()
		}
		if session.SetPatience(patience); last || depth >= deepest || session.Terms.Len() > mostTerms/8 {
			session.SetPatience(0)
		}
		run, err := c.findRun(ctx, session, u, r.Goal)
		if run != nil {
			r.enterRun(methodParallel, run)
		}
		if run != nil || err != nil || last || u.Steps[depth-1].Moved.IsFalse() {
			return depth, err
		}
	}
	return depth, nil
}

// findRun returns a run over all of an unrolling's steps that ends in a goal, less its needless moves, or nil.
func (c *Checker) findRun(ctx context.Context, session *solver.Session, u *encode.Unrolling, goal *term.Term, assumptions ...*term.Term) (*flat.Run, error) {
	depth := len(u.Steps)
	if found, err := session.Check(append(assumptions, u.At(depth, goal))...); !found {
		return nil, err
	}
	run, err := u.ReadRun(session, depth)
	if err != nil {
		return nil, err
	}
	walker := c.system.NewWalker()
	if err := u.Load(session, depth, walker, c.system.Free(goal)); err != nil {
		return nil, err
	}
	return walker.Trim(ctx, run, goal), nil
}
