// Package lemmas builds an invariant by guessing (after Cubicle's BRAB, by Conchon, Goel, Krstić, Mebsout and Zaïdi).
//
// It takes a state that would lead to the goal, or into a set that is already guessed to be unreachable, widens it to
// a small cube that holds no sampled state, and guesses that this cube and all its renamings are unreachable too. If
// no such state is left, the guesses are inductive. A wrong guess is traced back to a sampled state sooner or later;
// then it is withdrawn and the samples grow. With good samples it takes two queries a lemma, where IC3 takes tens.
package lemmas

import (
	"context"
	"errors"
	"slices"

	"bmc/analysis/sample"
	"bmc/analysis/symmetry"
	"bmc/certify"
	"bmc/engine"
	"bmc/system/flat"
	"bmc/system/term"
)

// guesser is the state of the search.
type guesser struct {
	*engine.Subject
	*engine.Stepper
	goal *engine.Goal
	sink engine.Sink
	// group renames the guesses, and samples looks for cubes under it. Presumed says that it may be no symmetry, and
	// whole that this has mattered.
	group           *symmetry.Group
	samples         *sample.Set
	presumed, whole bool
	// guesses has the goal first.
	guesses []*guess
	made    int
}

type guess struct {
	certify.Lemma
	// active switches on the assumption that the lemma holds before the step.
	active *term.Term
	// settled says that no state outside the guesses in needs leads into this one, or is in the goal.
	settled bool
	needs   []*guess
}

// Run proves a goal unreachable, or hands in the run to a sampled state that has it.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	if p.Group().Trivial() && !p.Presumed().Trivial() {
		if err := run(ctx, p, sink, p.Presumed()); !errors.Is(err, errMisled) {
			return err
		}
	}
	return run(ctx, p, sink, p.Group())
}

func run(ctx context.Context, p *engine.Problem, sink engine.Sink, group *symmetry.Group) error {
	const mostGuesses = 3000
	g := &guesser{Subject: p.Subject, goal: p.Goals[0], sink: sink, guesses: []*guess{{}},
		group: group, samples: p.Samples().Under(group), presumed: group != p.Group()}
	if p.Samples().Satisfies(g.goal.Formula) {
		return g.handInSample()
	}
	given := p.Known(p.Group())
	g.Stepper = p.NewStepper(ctx, given, p.Cone(g.goal.Formula))
	defer g.Close()
	for g.made < mostGuesses {
		sink.Progress(len(g.guesses)-1, "lemmas")
		needed := g.needed()
		open := slices.IndexFunc(needed, func(h *guess) bool { return !h.settled })
		if open < 0 {
			if goOn, err := g.conclude(ctx, given, needed[1:]); !goOn {
				return err
			}
		} else if goOn, err := g.settle(ctx, needed[open]); !goOn {
			return err
		}
	}
	return g.giveUp()
}

// giveUp is how a search ends without an answer.
func (g *guesser) giveUp() error {
	if g.presumed {
		return errMisled
	}
	return nil
}

func (g *guesser) handInSample() error {
	run := g.samples.RunTo(g.goal.Formula)
	if run == nil {
		return g.giveUp()
	}
	g.sink.Found(engine.Run(run), g.goal)
	return nil
}

// needed lists the goal and the guesses that it rests on so far.
func (g *guesser) needed() []*guess {
	needed, seen := []*guess{g.guesses[0]}, map[*guess]bool{}
	for i := 0; i < len(needed); i++ {
		for _, need := range needed[i].needs {
			if !seen[need] {
				seen[need], needed = true, append(needed, need)
			}
		}
	}
	return needed
}

// conclude hands in the guesses that are needed, or else reports that the search is to go on.
func (g *guesser) conclude(ctx context.Context, given *certify.Invariant, needed []*guess) (bool, error) {
	invariant := &certify.Invariant{System: g.System, Given: given.Given}
	for _, h := range needed {
		invariant.Lemmas = append(invariant.Lemmas, h.Lemma)
	}
	if g.presumed {
		if holds, err := g.approved(ctx, invariant); !holds {
			return err == nil, err
		}
	}
	g.Close()
	found := engine.Finding{Proof: invariant}
	if len(needed) == 0 && g.Uses(engine.Facts) {
		found.Method = engine.Facts
	}
	g.sink.Found(found, g.goal)
	return false, nil
}

// settle makes one query about a guess and acts on the answer. It reports whether there is hope of a proof.
// The guesses are closed under renaming, so what holds of one cube holds of its whole orbit.
func (g *guesser) settle(ctx context.Context, h *guess) (bool, error) {
	isGoal := h == g.guesses[0]
	assumptions := []*term.Term{g.Before(g.goal.Formula)}
	if !isGoal && g.whole {
		assumptions[0] = g.After(h.Excluded)
	} else if !isGoal {
		assumptions = g.Entering(h.Cube)
	}
	for _, other := range g.guesses[1:] {
		assumptions = append(assumptions, other.active)
	}
	threatened, err := g.Check(assumptions...)
	if err != nil {
		return false, err
	}
	if !threatened {
		core, err := g.Core()
		h.settled, h.needs = true, slices.DeleteFunc(slices.Clone(g.guesses[1:]), func(other *guess) bool { return !core[other.active] })
		return err == nil, err
	}
	g.made++
	if isGoal {
		cube, err := g.Implicant(g.goal.Formula)
		if err != nil {
			return false, err
		}
		if g.samples.Meets(cube) {
			return false, g.handInSample()
		}
		return g.guess(ctx, cube, nil)
	}
	target := h.Cube
	if g.whole {
		if target, err = g.entered(h); err != nil {
			return false, err
		}
	}
	cube, firing, err := g.Predecessor(target)
	if err != nil {
		return false, err
	}
	if !g.samples.Meets(cube) {
		return g.guess(ctx, cube, target)
	}
	if g.presumed {
		err = g.advance(ctx, cube, h)
	} else {
		g.samples.Advance(ctx, cube, firing, h.Cube)
	}
	g.withdraw(h)
	return err == nil, err
}

// guess adds a lemma that excludes a cube which leads into a target. If the lemma would exclude an initial
// state, that state is sampled instead.
func (g *guesser) guess(ctx context.Context, cube, target flat.Cube) (bool, error) {
	cube = g.widen(cube, target)
	if initial, err := g.InitialIn(cube); err != nil {
		return false, err
	} else if initial != nil {
		g.samples.Add(ctx, initial)
		return true, nil
	}
	lemma, fits := g.Lemma(g.group, cube)
	if !fits {
		return false, g.giveUp()
	}
	h := &guess{Lemma: lemma, active: g.Terms().BoolVar()}
	g.Exclude(h.active, lemma.Excluded)
	g.guesses = append(g.guesses, h)
	return true, nil
}

// withdraw drops a guess that has turned out wrong, and any others that the samples now refute.
func (g *guesser) withdraw(wrong *guess) {
	dropped := map[*guess]bool{}
	for _, h := range g.guesses[1:] {
		if h == wrong || g.samples.Meets(h.Cube) {
			dropped[h] = true
			g.Assert(g.Terms().Not(h.active))
		}
	}
	isDropped := func(h *guess) bool { return dropped[h] }
	g.guesses = slices.DeleteFunc(g.guesses, isDropped)
	for _, h := range g.guesses {
		if slices.ContainsFunc(h.needs, isDropped) {
			h.settled, h.needs = false, nil
		}
	}
}
