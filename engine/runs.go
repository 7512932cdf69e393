package engine

import (
	"context"

	"bmc/encode"
	"bmc/internal/cores"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/term"
)

// Deepen extends an unrolling to a number of steps. With moving, a move must happen in each new one.
func Deepen(ctx context.Context, s solver.Solver, u *encode.Unrolling, steps int, moving bool) (err error) {
	for err == nil && len(u.Steps) < steps {
		err = cores.Do(ctx, func() {
			if step := u.Extend(); moving {
				s.Assert(step.Moved)
			}
		})
	}
	return err
}

// RunInto returns a run over all of an unrolling's steps that ends in a goal, or nil. In a coarse encoding it
// prefers one that needs no guess.
func RunInto(s solver.Solver, u *encode.Unrolling, goal *term.Term, assumptions ...*term.Term) (*flat.Run, error) {
	assumptions = append(assumptions, u.At(len(u.Steps), goal))
	if found, err := s.Check(assumptions...); !found {
		return nil, err
	}
	run, err := u.ReadRun(s, len(u.Steps))
	if err != nil || len(u.Guesses) == 0 {
		return run, err
	}
	if sure, err := s.Check(append(assumptions, u.Terms.Not(u.Terms.Or(u.Guesses...)))...); !sure {
		return run, err
	}
	return u.ReadRun(s, len(u.Steps))
}

// TrimmedRunInto is RunInto, less the run's needless moves. The unrolling must have no guesses.
func (s *Subject) TrimmedRunInto(ctx context.Context, session solver.Solver, u *encode.Unrolling, goal *term.Term, assumptions ...*term.Term) (*flat.Run, error) {
	run, err := RunInto(session, u, goal, assumptions...)
	if run == nil || err != nil {
		return nil, err
	}
	walker := s.System.NewWalker()
	if err := u.Load(session, len(u.Steps), walker, s.System.Free(goal)); err != nil {
		return nil, err
	}
	return walker.Trim(ctx, run, goal), nil
}
