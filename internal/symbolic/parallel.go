package symbolic

import (
	"context"

	"bmc/internal/encode"
	"bmc/internal/flat"
	"bmc/internal/solver"
	"bmc/internal/term"
)

// parallel looks for a witness in parallel steps, which find a long run through a wide system at a small
// depth. A step may be empty, so depths can be skipped.
func (c *Checker) parallel(ctx context.Context, r *race) error {
	session, u := c.unroll(ctx, solver.Config{Share: r.Share}, encode.Options{Style: encode.Parallel, Moves: c.cone(r.Goal)})
	defer session.Close()
	for depth := 1; ctx.Err() == nil && session.Terms.Len() < mostTerms; depth += 1 + depth/4 {
		r.Progress(methodParallel, depth, "steps")
		for len(u.Steps) < depth {
			u.Extend()
		}
		run, err := c.findRun(ctx, session, u, r.Goal)
		if run != nil {
			r.enterRun(methodParallel, run)
		}
		if run != nil || err != nil || u.Steps[depth-1].Moved.IsFalse() {
			return err
		}
	}
	return nil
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
