package lasso

import (
	"context"
	"slices"

	"bmc/certify"
	"bmc/encode"
	"bmc/engine"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// weave settles loops where so many moves are fair that a fair loop is too long to find in one piece. It finds
// a loop that heeds only some of them, at first none, and adds detours from that loop's first state until each
// move that is owed has been taken. Of those that no detour takes a few are heeded from then on, since each may
// lengthen the first loop. If there is no loop even with some fairness left out, there is none with all of it.
func (h *halves) weave(ctx context.Context, r *certify.Ranking) (loop, error) {
	for heeded := []model.Fairness{}; ; {
		found, err := h.loops(ctx, r, heeded, nil)
		if err != nil || found.Run == nil {
			return found, err
		}
		owed, err := h.addDetours(ctx, r, heeded, &found.Witness)
		if err != nil || len(owed) == 0 {
			return found, err
		}
		heeded = append(heeded, owed[:min(len(owed), 1+len(heeded)/2)]...)
	}
}

// addDetours lengthens a witness's loop, and returns the fairness that it still owes. The detours do not offer
// heeded moves that the loop must then take, so no heeded fairness is among that.
func (h *halves) addDetours(ctx context.Context, r *certify.Ranking, heeded []model.Fairness, w *certify.Witness) ([]model.Fairness, error) {
	terms, run, entry := h.System.Terms, w.Run, w.Length()-w.Loop
	states := h.System.States(run)
	if states == nil {
		return nil, engine.ErrNoStep
	}
	allowed := []*term.Term{r.Region(len(r.Rounds))}
	for _, fair := range heeded {
		if !fair.Weak && !takesAny(run.Firings[entry:], fair.Moves...) {
			allowed = append(allowed, terms.Not(h.System.Offers(fair)))
		}
	}
	derived := h.System.Derive()
	for move, inPlay := range r.Remaining() {
		derived.Moves[move].Guard = terms.And(terms.Truth(inPlay), derived.Moves[move].Guard, terms.And(allowed...))
	}
	derived.Init = h.System.Is(states[entry])
	d := &detours{system: flat.New(derived), anchor: derived.Init}
	d.session, d.u = engine.NewSubject(ctx, d.system, h.Config).Unroll(ctx, solver.Config{}, encode.Options{Style: encode.Parallel})
	defer d.session.Close()
	for {
		owed := h.owed(&flat.Run{Start: states[entry], Firings: run.Firings[entry:]})
		var moves []int
		for _, fair := range owed {
			moves = append(moves, fair.Moves...)
		}
		if len(owed) == 0 {
			return nil, nil
		}
		detour, err := d.taking(ctx, moves)
		if detour == nil {
			return owed, err
		}
		run.Firings, w.Loop = append(run.Firings, detour.Firings...), w.Loop+len(detour.Firings)
	}
}

// owed lists the fairness that a loop does not meet.
func (h *halves) owed(loop *flat.Run) []model.Fairness {
	waiting := slices.DeleteFunc(slices.Clone(h.goal.Fair), func(fair model.Fairness) bool { return takesAny(loop.Firings, fair.Moves...) })
	offering, walker := make([]int, len(waiting)), h.System.NewWalker()
	walker.Load(loop.Start)
	for _, firing := range loop.Firings {
		for i, fair := range waiting {
			offering[i] += int(walker.Value(h.System.Offers(fair)))
		}
		walker.Fire(firing)
	}
	var owed []model.Fairness
	for i, fair := range waiting {
		if offering[i] == len(loop.Firings) || offering[i] > 0 && !fair.Weak {
			owed = append(owed, fair)
		}
	}
	return owed
}

func takesAny(firings []model.Firing, moves ...int) bool {
	return slices.ContainsFunc(firings, func(f model.Firing) bool { return slices.Contains(moves, f.Move) })
}

// detours finds runs from a System's one initial state back to it.
type detours struct {
	system  *flat.System
	anchor  *term.Term
	session solver.Solver
	u       *encode.Unrolling
}

// taking returns a detour that takes one of some moves, or nil if no short one does.
func (d *detours) taking(ctx context.Context, moves []int) (*flat.Run, error) {
	for _, depth := range []int{2, 4, 8, 16} {
		var takes []*term.Term
		for time := range depth {
			if time == len(d.u.Steps) {
				d.u.Extend()
			}
			for _, move := range moves {
				takes = append(takes, d.u.Steps[time].Fires[move])
			}
		}
		found, err := d.session.Check(d.u.At(depth, d.anchor), d.session.Terms().Or(takes...))
		if err != nil {
			return nil, err
		}
		if found {
			run, err := d.u.ReadRun(d.session, depth)
			if err != nil {
				return nil, err
			}
			walker := d.system.NewWalker()
			return walker.TrimWhile(ctx, run, func(kept []model.Firing) bool { return walker.Holds(d.anchor) && takesAny(kept, moves...) }), nil
		}
	}
	return nil, nil
}
