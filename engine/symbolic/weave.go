package symbolic

import (
	"context"
	"slices"

	"bmc/certify"
	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// weave settles loops where so many moves are fair that a fair loop is too long to find in one piece. It finds
// a loop that heeds only some of them, at first none, and adds detours from that loop's first state until each
// move that is owed has been taken. Of those that no detour takes a few are heeded from then on, since each may
// lengthen the first loop. If there is no loop even with some fairness left out, there is none with all of it.
func (c *Checker) weave(ctx context.Context, q Query, ranking *certify.Ranking) (*Finding, error) {
	q.anyWitness = true
	for heeded := []int{}; ; {
		found, err := c.loops(ctx, q, ranking, heeded)
		if err != nil || found.Witness == nil {
			return found, err
		}
		found.Shortest = false
		owed, err := c.addDetours(ctx, q, ranking, heeded, found)
		if err != nil || len(owed) == 0 {
			return found, err
		}
		heeded = append(heeded, owed[:min(len(owed), 1+len(heeded)/2)]...)
	}
}

// addDetours lengthens a finding's loop, and returns the fair moves that it still owes. The detours do not offer
// a heeded move that the loop does not take, so no such move is among those.
func (c *Checker) addDetours(ctx context.Context, q Query, ranking *certify.Ranking, heeded []int, found *Finding) ([]int, error) {
	terms, run := c.system.Terms, found.Witness
	states := c.system.States(run)
	if states == nil {
		return nil, errNoStep
	}
	allowed := []*term.Term{ranking.Region(len(ranking.Rounds))}
	for _, move := range heeded {
		if !takesAny(run.Firings[found.Loop:], move) {
			allowed = append(allowed, terms.Not(c.system.Moves[move].Offered))
		}
	}
	derived := c.system.Derive()
	for move, inPlay := range ranking.Remaining() {
		derived.Moves[move].Guard = terms.And(terms.Truth(inPlay), derived.Moves[move].Guard, terms.And(allowed...))
	}
	anchor := c.system.Is(states[found.Loop])
	derived.Init = anchor
	d := &detours{Checker: New(ctx, flat.New(derived), c.Config), anchor: anchor}
	d.session, d.u = d.unroll(ctx, solver.Config{Share: q.Share}, encode.Options{Style: encode.Parallel})
	defer d.session.Close()
	for {
		owed := c.owed(&flat.Run{Start: states[found.Loop], Firings: run.Firings[found.Loop:]}, ranking.Fair)
		if len(owed) == 0 {
			return nil, nil
		}
		detour, err := d.taking(ctx, owed)
		if detour == nil {
			return owed, err
		}
		run.Firings = append(run.Firings, detour.Firings...)
	}
}

// owed lists the fair moves that a loop offers and does not take.
func (c *Checker) owed(loop *flat.Run, fair []int) []int {
	var owed []int
	waiting := slices.DeleteFunc(slices.Clone(fair), func(move int) bool { return takesAny(loop.Firings, move) })
	walker := c.system.NewWalker()
	walker.Load(loop.Start)
	for _, firing := range loop.Firings {
		waiting = slices.DeleteFunc(waiting, func(move int) bool {
			offered := walker.Holds(c.system.Moves[move].Offered)
			if offered {
				owed = append(owed, move)
			}
			return offered
		})
		walker.Fire(firing)
	}
	return owed
}

func takesAny(firings []model.Firing, moves ...int) bool {
	return slices.ContainsFunc(firings, func(f model.Firing) bool { return slices.Contains(moves, f.Move) })
}

// detours finds runs from a System's one initial state back to it.
type detours struct {
	*Checker
	anchor  *term.Term
	session *solver.Session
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
		found, err := d.session.Check(d.u.At(depth, d.anchor), d.session.Terms.Or(takes...))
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
