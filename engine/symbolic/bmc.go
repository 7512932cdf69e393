package symbolic

import (
	"context"
	"math/bits"

	"bmc/certify"
	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// mostTerms is the size at which an unrolling that no bound ends stops growing, at about a gigabyte.
const mostTerms = 1_500_000

// bmc is bounded model checking (Biere, Cimatti, Clarke and Zhu) on the reduced encoding. It asks at each
// depth before it demands a further move, so a model whose runs end early hides nothing, and the first
// witness is a shortest one.
func (c *Checker) bmc(ctx context.Context, r *race) error {
	return c.deepen(ctx, r, c.reduced(ctx, r.Goal))
}

// textbook is bmc without any tuning.
func (c *Checker) textbook(ctx context.Context, r *race) error {
	return c.deepen(ctx, r, encode.Options{Style: encode.Textbook})
}

// reduced returns options that keep, of the runs to a goal that have one length, at least one.
func (c *Checker) reduced(ctx context.Context, goal *term.Term) encode.Options {
	options := encode.Options{Moves: c.cone(goal), Ordered: c.uses(useOrder)}
	if group := c.group().Keeping(ctx, goal); !group.Trivial() {
		options.Breaking = group.Breaking(len(c.system.Moves))
	}
	return options
}

func (c *Checker) deepen(ctx context.Context, r *race, options encode.Options) error {
	session, u := c.unroll(ctx, solver.Config{Share: r.Share}, options)
	defer session.Close()
	for depth := 0; ctx.Err() == nil; depth++ {
		r.Progress(methodBMC, depth, "moves")
		// A goal that has folded to false needs no query, but no answer is given without one.
		goal := u.At(depth, r.Goal)
		if session.SetShare(r.Share); !goal.IsFalse() || depth == r.Bound {
			if run, err := runInto(session, u, goal); err != nil {
				return err
			} else if run != nil {
				r.enterRun(methodBMC, run)
				return nil
			}
		}
		r.clearTo(depth, methodBMC)
		if depth == r.Bound || r.Bound == model.Unbounded && session.Terms.Len() > mostTerms {
			return nil
		}
		if goal.IsFalse() && r.Bound == model.Unbounded { // it can only find that the runs end, which is rare
			session.SetShare(r.Share - 2)
		}
		step := u.Extend()
		session.Assert(step.Moved)
		if ended, err := runsEnd(session, step, depth, !goal.IsFalse()); err != nil {
			return err
		} else if ended {
			return c.proveEnding(ctx, r, options, depth)
		}
	}
	return nil
}

// runInto returns a run over all of an unrolling's steps that makes a formula true, or nil. In a coarse encoding it
// prefers one that needs no guess.
func runInto(session *solver.Session, u *encode.Unrolling, formula *term.Term) (*flat.Run, error) {
	if found, err := session.Check(formula); !found {
		return nil, err
	}
	run, err := u.ReadRun(session, len(u.Steps))
	if err != nil || len(u.Guesses) == 0 {
		return run, err
	}
	if sure, err := session.Check(formula, u.Terms.Not(u.Terms.Or(u.Guesses...))); !sure {
		return run, err
	}
	return u.ReadRun(session, len(u.Steps))
}

// sketch is bmc for the small part of a goal that its sketch has. Finding nothing there clears no depth.
func (c *Checker) sketch(ctx context.Context, r *race) error {
	const deepest = 12
	options := c.reduced(ctx, r.Sketch)
	options.Sure = true
	session, u := c.unroll(ctx, solver.Config{}, options)
	defer session.Close()
	for depth := 0; depth <= deepest && (r.Bound == model.Unbounded || depth <= r.Bound); depth++ {
		if depth > 0 {
			session.Assert(u.Extend().Moved)
		}
		// The cost grows fast with the depth, and the chance of a witness does not.
		session.SetShare(r.Share + solver.Share(max(-2, min(1, 2-depth))))
		run, err := runInto(session, u, u.At(depth, r.Sketch))
		if run != nil {
			r.enterRun(methodBMC, run)
		}
		if run != nil || err != nil {
			return err
		}
	}
	return nil
}

// runsEnd reports whether no run takes the step after a depth. It asks only now and then, and ever more rarely
// while the solver has nothing else to be asked.
func runsEnd(session *solver.Session, step *encode.Step, depth int, busy bool) (bool, error) {
	const interval = 8
	steps := depth + 1
	if due := steps%interval == 0 && (busy || bits.OnesCount(uint(steps)) == 1); !due && !step.Moved.IsFalse() {
		return false, nil
	}
	goesOn, err := session.Check()
	return !goesOn, err
}

// proveEnding concludes from all runs having ended without a witness. The reductions keep a run of each
// length, but moves outside the cone may go on for ever, and then only the bound is settled.
func (c *Checker) proveEnding(ctx context.Context, r *race, options encode.Options, moves int) error {
	if r.Bound != model.Unbounded {
		r.clearTo(r.Bound, methodBMC)
	}
	if options.Moves != nil || options.Style == encode.Textbook || !c.uses(methodRunLength) {
		return nil
	}
	return c.offerProof(ctx, r, methodRunLength, &certify.Ending{System: c.system, Goal: r.Goal, Moves: moves})
}
