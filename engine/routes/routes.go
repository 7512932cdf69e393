// Package routes decides Live by finding routes to the goal from the states that runs reach, and widening each by
// regression (as in Bradley, Somenzi, Hassan and Zhang's IICTL).
package routes

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"bmc/certify"
	"bmc/engine"
	"bmc/engine/ranking"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
)

// Helpful looks for some of the moves that neither loop nor stop short of the goal from any reachable state, so that
// taking only those leads there. It starts with none, and from each state where they stop it adds the moves of a route.
func Helpful(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	g := p.Goals[0]
	router, group := newRouter(ctx, p, sink), p.Group().Keeping(ctx, g.Formula)
	defer router.session.Close()
	for helpful := make([]bool, len(p.System.Moves)); ; {
		b := ranking.Bar(p.Subject, g, helpful)
		if err := b.Refine(ctx); err != nil || b.InPlay() > 0 {
			return err
		}
		found, err := p.Oracle(ctx, engine.Reach{Subject: p.Subject, Goal: p.System.Stops(g.Formula, helpful), Bound: model.Unbounded})
		if found.Proof != nil {
			sink.Found(engine.Finding{Proof: &certify.Termination{Stops: found.Proof, Ranking: b.Ranking}}, g)
		}
		if found.Run == nil {
			return err
		}
		route, err := router.route(ctx, found.Run)
		if route == nil {
			return err
		}
		for _, firing := range route.Firings {
			if !helpful[firing.Move] {
				for _, move := range group.MoveOrbit(firing.Move) {
					helpful[move] = true
				}
			}
		}
	}
}

// routing is the search of Run.
type routing struct {
	*router
	cover *cover
	began time.Time
}

// Run keeps cubes that are known to reach the goal, and seeks a reachable state outside them, nearest first. If that
// state has a route, the route gives new cubes; if it provably has none, it is the witness. Whether a state can reach
// the goal depends only on the goal's cone and is kept by the goal's symmetries, so the reduced runs are enough.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	g := p.Goals[0]
	w := &routing{newRouter(ctx, p, sink), &cover{system: p.System, goal: g.Formula, index: map[string]int{}}, time.Now()}
	defer w.session.Close()
	s, u := p.Unroll(ctx, solver.Config{}, p.Reduced(ctx, g.Formula))
	defer s.Close()
	terms := s.Terms()
	for depth, nextProof := 0, 0; terms.Len() < engine.MostTerms || p.Bound != model.Unbounded; depth++ {
		uncovered, told, grew := terms.BoolVar(), 0, false
		for ; ; grew = true {
			sink.Progress(len(w.cover.legs), "cubes")
			for ; told < len(w.cover.legs); told++ {
				s.Assert(terms.Implies(uncovered, terms.Not(u.At(depth, p.System.Formula(w.cover.legs[told].Cube...)))))
			}
			run, err := engine.RunInto(s, u, p.System.Terms.Not(g.Formula), uncovered)
			if err != nil {
				return err
			} else if run == nil {
				break
			}
			if stuck, err := w.examine(ctx, run); stuck || err != nil {
				return err
			}
		}
		sink.Cleared(g, depth)
		if !grew && depth >= nextProof || depth == p.Bound {
			var err error
			if nextProof, err = w.tryProof(ctx, depth); err != nil || depth == p.Bound {
				return err
			}
		}
		s.Assert(terms.Not(uncovered))
		if err := engine.Deepen(ctx, s, u, depth+1, true); err != nil {
			return err
		}
	}
	return nil
}

// examine covers the last state of a run, or reports that it is stuck.
func (w *routing) examine(ctx context.Context, run *flat.Run) (stuck bool, err error) {
	route, err := w.route(ctx, run)
	if route == nil {
		return err == nil, err
	}
	return false, w.cover.extend(route)
}

// tryProof asks, for as long as the search has taken so far, whether any reachable state is uncovered. It
// returns the depth from which it is worth asking again.
func (w *routing) tryProof(ctx context.Context, depth int) (int, error) {
	if w.sink.Standing(w.goal).Best >= 0 {
		return math.MaxInt, nil
	}
	w.cover.rename(w.Group().Keeping(ctx, w.goal.Formula))
	turn, stop := context.WithTimeout(ctx, max(time.Second, time.Since(w.began)))
	defer stop()
	legs := slices.Clone(w.cover.legs)
	found, err := w.Oracle(turn, engine.Reach{Subject: w.Subject, Goal: certify.Uncovered(w.System, w.goal.Formula, legs), Bound: model.Unbounded})
	switch {
	case ctx.Err() == nil && (errors.Is(err, context.DeadlineExceeded) || engine.GaveUp(err)):
		return depth + 1, nil
	case err != nil:
		return 0, err
	case found.Proof != nil:
		w.sink.Found(engine.Finding{Proof: &certify.Routes{Legs: legs, Covers: found.Proof}}, w.goal)
		return math.MaxInt, nil
	}
	_, err = w.examine(ctx, found.Run)
	return depth + 1, err
}
