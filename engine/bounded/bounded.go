// Package bounded is bounded model checking (Biere, Cimatti, Clarke and Zhu). It asks at each depth before it
// demands a further move, so a model whose runs end early hides nothing, and the first witness is a shortest one.
package bounded

import (
	"cmp"
	"context"
	"math/bits"

	"bmc/certify"
	"bmc/encode"
	"bmc/engine"
	"bmc/solver"
	"bmc/system/model"
)

// RunLength names the proof that every run ends within a depth that is clear.
const RunLength = "run-length"

// Run searches the reduced encoding.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	return deepen(ctx, p, sink, p.Reduced(ctx, p.Goals[0].Formula))
}

// Textbook searches without any tuning.
func Textbook(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	return deepen(ctx, p, sink, encode.Options{Style: encode.Textbook})
}

func deepen(ctx context.Context, p *engine.Problem, sink engine.Sink, options encode.Options) error {
	g := p.Goals[0]
	s, u := p.Unroll(ctx, solver.Config{}, options)
	defer s.Close()
	for depth := 0; ; depth++ {
		sink.Progress(depth, "moves")
		// A goal that has folded to false needs no query, but no answer is given without one.
		asks := depth > sink.Standing(g).Clear && (depth == p.Bound || !u.At(depth, g.Formula).IsFalse())
		if asks {
			run, err := engine.RunInto(s, u, g.Formula)
			if run != nil {
				sink.Found(engine.Run(run), g)
			}
			if run != nil || err != nil {
				return err
			}
		}
		sink.Cleared(g, depth)
		if depth == p.Bound || p.Bound == model.Unbounded && s.Terms().Len() > engine.MostTerms {
			return nil
		}
		if err := engine.Deepen(ctx, s, u, depth+1, true); err != nil {
			return err
		}
		if ended, err := runsEnd(s, u, asks); err != nil {
			return err
		} else if ended {
			concludeEnding(p, sink, options, depth)
			return nil
		}
	}
}

// runsEnd reports whether no run takes all of an unrolling's steps. It asks only now and then, and ever more rarely
// while the solver has nothing else to be asked.
func runsEnd(s solver.Solver, u *encode.Unrolling, busy bool) (bool, error) {
	const interval = 8
	steps := len(u.Steps)
	if due := steps%interval == 0 && (busy || bits.OnesCount(uint(steps)) == 1); !due && !u.Steps[steps-1].Moved.IsFalse() {
		return false, nil
	}
	goesOn, err := s.Check()
	return !goesOn, err
}

// concludeEnding follows from all runs having ended without a witness. The reductions keep a run of each
// length, but moves outside the cone may go on for ever, and then only the bound is settled.
func concludeEnding(p *engine.Problem, sink engine.Sink, options encode.Options, moves int) {
	sink.Cleared(p.Goals[0], p.Bound)
	if options.Moves == nil && options.Style != encode.Textbook && p.Uses(RunLength) {
		sink.Found(engine.Finding{Proof: certify.Ending(moves), Method: RunLength}, p.Goals[0])
	}
}

// Sketch searches for the small part of a goal that its sketch has, by runs that need no guess of a coarse encoding.
// Finding nothing there clears no depth.
func Sketch(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	const deepest = 12
	g := p.Goals[0]
	if g.Sketch == nil && p.System.Source.IsGuess == nil {
		return nil
	}
	goal := cmp.Or(g.Sketch, g.Formula)
	options := p.Reduced(ctx, goal)
	options.Sure = true
	s, u := p.Unroll(ctx, solver.Config{}, options)
	defer s.Close()
	for depth := 0; depth <= deepest && (p.Bound == model.Unbounded || depth <= p.Bound); depth++ {
		if err := engine.Deepen(ctx, s, u, depth, true); err != nil {
			return err
		}
		run, err := engine.RunInto(s, u, goal)
		if run != nil {
			sink.Found(engine.Run(run), g)
		}
		if run != nil || err != nil {
			return err
		}
	}
	return nil
}
