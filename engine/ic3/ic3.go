// Package ic3 is IC3 (Bradley; Eén, Mishchenko and Brayton) over slot values. It makes no guess, and so decides
// where samples mislead.
package ic3

import (
	"context"
	"errors"
	"slices"

	"bmc/analysis/symmetry"
	"bmc/certify"
	"bmc/engine"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// errLongOrbit ends a run of IC3 that has met a cube with too many renamings.
var errLongOrbit = errors.New("an orbit is too long")

// frames is the state of IC3. Frame i holds of every state within i
// moves, and consists of the lemmas at level i or higher. When one frame equals the next it is an invariant.
// Each lemma excludes a cube with all its renamings, so every frame is symmetric, and what is shown of one
// cube is shown of its orbit.
type frames struct {
	*engine.Stepper
	subject *engine.Subject
	group   *symmetry.Group
	// active switches on each frame. Frame 0 is the initial states.
	active []*term.Term
	levels [][]certify.Lemma
}

// Run uses the System's symmetry, unless an orbit turns out too long.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	err := run(ctx, p, sink, p.Group())
	if errors.Is(err, errLongOrbit) {
		return run(ctx, p, sink, &symmetry.Group{})
	}
	return err
}

func run(ctx context.Context, p *engine.Problem, sink engine.Sink, group *symmetry.Group) error {
	g, given := p.Goals[0], p.Known(group)
	f := &frames{Stepper: p.NewStepper(ctx, given, p.Cone(g.Formula)), subject: p.Subject, group: group}
	defer f.Close()
	f.active, f.levels = []*term.Term{f.Starts()}, [][]certify.Lemma{nil}
	for {
		sink.Progress(len(f.levels), "frames")
		run, err := f.clearLastFrame(g.Formula)
		if err != nil {
			return err
		}
		if run != nil {
			if len(p.System.Free(g.Formula)) == 0 { // trimming would otherwise need their values
				run = p.System.NewWalker().Trim(ctx, run, g.Formula)
			}
			sink.Found(engine.Run(run), g)
			return nil
		}
		lemmas, converged, err := f.propagate()
		if err != nil {
			return err
		}
		if converged {
			f.Close()
			sink.Found(engine.Finding{Proof: &certify.Invariant{System: p.System, Given: given.Given, Lemmas: lemmas}}, g)
			return nil
		}
	}
}

// obligation is a cube, from all of which the goal can be reached, to be shown absent from a frame.
type obligation struct {
	cube  flat.Cube
	level int
	// firing leads into the cube of next, which is nil if this cube is within the goal.
	firing model.Firing
	next   *obligation
}

// clearLastFrame blocks all states of the goal in the last frame, or returns a run to one.
func (f *frames) clearLastFrame(goal *term.Term) (*flat.Run, error) {
	last := len(f.levels) - 1
	for {
		if found, err := f.Check(f.active[last], f.Before(goal)); !found {
			return nil, err
		}
		cube, err := f.Implicant(goal)
		if err != nil {
			return nil, err
		}
		if run, err := f.block(&obligation{cube: cube, level: last}); run != nil || err != nil {
			return run, err
		}
	}
}

// block meets an obligation and those that it gives rise to, lowest frame first, or returns a run to the goal.
func (f *frames) block(first *obligation) (*flat.Run, error) {
	for open := []*obligation{first}; len(open) > 0; {
		slices.SortStableFunc(open, func(a, b *obligation) int { return b.level - a.level })
		o := open[len(open)-1]
		if start, err := f.InitialIn(o.cube); start != nil || err != nil {
			run := &flat.Run{Start: start}
			for ; o.next != nil; o = o.next {
				run.Firings = append(run.Firings, o.firing)
			}
			return run, err
		}
		if !f.excluded(o) {
			needed, blocked, err := f.inductive(o.cube, o.level)
			if err != nil {
				return nil, err
			}
			if !blocked {
				cube, firing, err := f.Predecessor(o.cube)
				if err != nil {
					return nil, err
				}
				open = append(open, &obligation{cube, o.level - 1, firing, o})
				continue
			}
			if o.level, err = f.learn(needed, o.level); err != nil {
				return nil, err
			}
		}
		if o.level++; o.level >= len(f.levels) {
			open = open[:len(open)-1]
		}
	}
	return nil, nil
}

// excluded reports whether a lemma plainly meets an obligation already.
func (f *frames) excluded(o *obligation) bool {
	front := f.group.Front(o.cube)
	return slices.ContainsFunc(f.levels[o.level:], func(lemmas []certify.Lemma) bool {
		return slices.ContainsFunc(lemmas, func(l certify.Lemma) bool { return l.Cube.Covers(o.cube) || l.Cube.Covers(front) })
	})
}

// add puts a lemma at a level, in place of those that it implies.
func (f *frames) add(lemma certify.Lemma, level int) {
	for i := 1; i <= level; i++ {
		f.levels[i] = slices.DeleteFunc(f.levels[i], func(l certify.Lemma) bool { return lemma.Cube.Covers(l.Cube) })
	}
	f.levels[level] = append(f.levels[level], lemma)
	f.Exclude(f.active[level], lemma.Excluded)
}

// propagate opens a frame and moves each lemma as far up as it holds. If that empties a level, the lemmas
// above it are an invariant.
func (f *frames) propagate() (invariant []certify.Lemma, converged bool, err error) {
	last := len(f.levels)
	f.active, f.levels = append(f.active, f.Terms().BoolVar()), append(f.levels, nil)
	if last > 1 {
		f.Assert(f.Terms().Implies(f.active[last-1], f.active[last]))
	}
	for level := 1; level < last; level++ {
		for _, lemma := range slices.Clone(f.levels[level]) {
			entered, err := f.Check(append(f.Entering(lemma.Cube), f.active[level])...)
			if err != nil {
				return nil, false, err
			}
			if !entered {
				f.add(lemma, level+1)
			}
		}
		if len(f.levels[level]) == 0 {
			return slices.Concat(f.levels[level:]...), true, nil
		}
	}
	return nil, false, nil
}
