package symbolic

import (
	"context"
	"errors"
	"slices"

	"bmc/certify"
	"bmc/internal/panics"
	"bmc/system/flat"
	"bmc/system/term"
)

var errNoStep = errors.New("self-check failed: the solver's model is no step of the system")

// guesser builds an invariant by guessing. It takes a state that would lead to the goal, or into a set that is
// already guessed to be unreachable, widens it to a small cube that holds no sampled state, and guesses that
// this cube and all its renamings are unreachable too. If no such state is left, the guesses are inductive. A
// wrong guess is traced back to a sampled state sooner or later; then it is withdrawn and the samples grow.
// With good samples it takes two queries a lemma, where IC3 takes tens.
type guesser struct {
	*Checker
	*stepper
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

// lemmas proves a goal unreachable by the invariants at hand if it can, and else by guessing more.
func (c *Checker) lemmas(ctx context.Context, r *race) error {
	const mostGuesses = 3000
	go func() { _ = panics.Catch(func() error { c.cheap(); return nil }) }() // a panic recurs where it is used
	if c.samples().Satisfies(r.Goal) {
		r.noProof()
		return nil
	}
	given := c.known()
	g := &guesser{Checker: c, stepper: c.newStepper(ctx, r.Share+1, given, c.cone(r.Goal)), guesses: []*guess{{}}}
	defer g.Close()
	for g.made < mostGuesses {
		r.Progress(methodLemmas, len(g.guesses)-1, "lemmas")
		needed := g.needed()
		open := slices.IndexFunc(needed, func(h *guess) bool { return !h.settled })
		if open < 0 {
			g.Close()
			return g.conclude(r, given, needed[1:])
		}
		if goOn, err := g.settle(ctx, r, needed[open]); !goOn {
			return err
		}
	}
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

func (g *guesser) conclude(r *race, given *certify.Invariant, needed []*guess) error {
	if len(needed) == 0 {
		return g.prove(r, methodInvariants, &certify.Exclusion{Invariant: given, Goal: r.Goal})
	}
	invariant := &certify.Invariant{System: g.Checker.system, Given: given}
	for _, h := range needed {
		invariant.Lemmas = append(invariant.Lemmas, h.Lemma)
	}
	return g.prove(r, methodLemmas, &certify.Exclusion{Invariant: invariant, Goal: r.Goal})
}

// settle makes one query about a guess and acts on the answer. It reports whether there is hope of a proof.
// The guesses are closed under renaming, so what holds of one cube holds of its whole orbit.
func (g *guesser) settle(ctx context.Context, r *race, h *guess) (bool, error) {
	isGoal := h == g.guesses[0]
	assumptions := []*term.Term{g.before(r.Goal)}
	if !isGoal {
		assumptions = g.entering(h.Cube)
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
		cube, err := g.implicant(r.Goal)
		if err != nil {
			return false, err
		}
		if g.samples().Meets(cube) {
			r.noProof()
			return false, nil
		}
		return g.guess(ctx, cube, nil)
	}
	cube, firing, err := g.predecessor(h.Cube)
	if err != nil {
		return false, err
	}
	if !g.samples().Meets(cube) {
		return g.guess(ctx, cube, h.Cube)
	}
	g.samples().Advance(ctx, cube, firing, h.Cube)
	g.withdraw(h)
	return true, nil
}

// guess adds a lemma that excludes a cube which leads into a target. If the lemma would exclude an initial
// state, that state is sampled instead.
func (g *guesser) guess(ctx context.Context, cube, target flat.Cube) (bool, error) {
	cube = g.widen(cube, target)
	if initial, err := g.initialIn(cube); err != nil {
		return false, err
	} else if initial != nil {
		g.samples().Add(ctx, initial)
		return true, nil
	}
	lemma, fits := g.lemma(g.group(), cube)
	if fits {
		h := &guess{Lemma: lemma, active: g.Terms.BoolVar()}
		g.exclude(h.active, lemma.Excluded)
		g.guesses = append(g.guesses, h)
	}
	return fits, nil
}

// withdraw drops a guess that has turned out wrong, and any others that the samples now refute.
func (g *guesser) withdraw(wrong *guess) {
	dropped := map[*guess]bool{}
	for _, h := range g.guesses[1:] {
		if h == wrong || g.samples().Meets(h.Cube) {
			dropped[h] = true
			g.Assert(g.Terms.Not(h.active))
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
