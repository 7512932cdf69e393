package lemmas

import (
	"context"
	"errors"
	"slices"

	"bmc/certify"
	"bmc/system/flat"
	"bmc/system/term"
)

// A symmetry that is only presumed multiplies guesses just as a known one does, but one cube does not then speak for its
// orbit. So the invariant goes to its recheck on approval. If it fails there, each guess is settled again as a whole.

// errMisled ends a search that has found its symmetry to be of no use.
var errMisled = errors.New("the presumed symmetry does not hold")

// approved reports whether an invariant holds. If not, it has the search go on with whole orbits.
func (g *guesser) approved(ctx context.Context, invariant *certify.Invariant) (bool, error) {
	err := invariant.Recheck(ctx, g.Solvers, g.System)
	if !errors.Is(err, certify.ErrWrong) {
		return err == nil, err
	}
	if g.whole {
		return false, errMisled
	}
	g.whole = true
	for _, h := range g.guesses[1:] {
		h.settled, h.needs = false, nil
	}
	return false, nil
}

// entered returns the renaming of a guess's cube that the step in the model just found leads into.
func (g *guesser) entered(h *guess) (flat.Cube, error) {
	const mostImages = 5000
	images, _ := g.group.Images(h.Cube, mostImages, mostImages)
	formulas := make([]*term.Term, len(images))
	for i, image := range images {
		formulas[i] = g.After(g.System.Formula(image...))
	}
	truths, err := g.Values(formulas...)
	if i := slices.Index(truths, 1); i >= 0 {
		return images[i], nil
	} else if err != nil {
		return nil, err
	}
	return nil, errMisled
}

// advance samples a state that refutes a guess, given a cube which leads into it and of which a renaming is sampled.
// The solver finds the renamed step.
func (g *guesser) advance(ctx context.Context, from flat.Cube, h *guess) error {
	run := g.samples.RunInto(from)
	g.Walker.Load(run.Start)
	for _, firing := range run.Firings {
		g.Walker.Fire(firing)
	}
	if found, err := g.Check(g.Before(g.System.Is(g.Walker.State)), g.After(h.Excluded)); err != nil {
		return err
	} else if !found {
		return errMisled
	}
	firing, err := g.Firing()
	if err == nil {
		g.samples.Follow(ctx, &flat.Run{Start: run.Start, Firings: append(run.Firings, firing)})
	}
	return err
}
