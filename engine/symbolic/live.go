package symbolic

import (
	"context"
	"errors"
	"slices"
	"time"

	"bmc/certify"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
)

// live decides whether the goal can be reached from every reachable state.
func (c *Checker) live(ctx context.Context, q Query) (*Finding, error) {
	return newRace(q).run(ctx, entrant{work: c.liveByStops}, entrant{work: c.liveByRoutes, delay: soon},
		entrant{work: c.liveByHelpfulMoves, delay: 500 * time.Millisecond, proves: true})
}

// liveByStops looks for a run that stops short of the goal, which is a witness. If there is none and no loop
// avoids the goal either, every run comes to it.
func (c *Checker) liveByStops(ctx context.Context, r *race) error {
	q := r.about(c.stopsShortOf(r.Goal, nil), r.Bound)
	q.anyWitness = true // the nearest stop need not be the nearest stuck state
	found, err := c.reach(ctx, q)
	if err != nil {
		return err
	}
	if found.Witness != nil {
		r.enter(found)
	}
	if found.Proof == nil {
		return nil
	}
	b := c.bar(r.Query, nil)
	if err := b.refine(ctx, r.Share-1); err != nil || !b.complete() {
		return err
	}
	return c.prove(r, methodRanking, append(found.Proof, b.loopless()...)...)
}

// liveByHelpfulMoves looks for some of the moves that neither loop nor stop short of the goal from any
// reachable state, so that taking only those leads there. It starts with none, and from each state where
// they stop it adds the moves of a route.
func (c *Checker) liveByHelpfulMoves(ctx context.Context, r *race) error {
	router, group := c.newRouter(ctx, r.Query), c.group().Keeping(ctx, r.Goal)
	defer router.session.Close()
	for helpful := make([]bool, len(c.system.Moves)); ; {
		b := c.bar(r.Query, helpful)
		if err := b.refine(ctx, r.Share); err != nil || !b.complete() {
			return err
		}
		q := r.about(c.stopsShortOf(r.Goal, helpful), model.Unbounded)
		q.anyWitness = true
		found, err := c.reach(ctx, q)
		if err != nil {
			return err
		}
		if found.Proof != nil {
			return c.prove(r, methodRanking, append(found.Proof, b.loopless()...)...)
		}
		route, err := router.route(ctx, found.Witness)
		if err != nil {
			return err
		}
		if route == nil {
			r.enterRun(methodRoutes, found.Witness)
			return nil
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

// routing is the search of liveByRoutes.
type routing struct {
	*router
	race  *race
	cover *cover
}

// liveByRoutes keeps cubes that are known to reach the goal, and seeks a reachable state outside them, nearest
// first. If that state has a route, the route gives new cubes; if it provably has none, it is the witness.
// Whether a state can reach the goal depends only on the goal's cone and is kept by the goal's symmetries, so
// the reduced runs are enough.
func (c *Checker) liveByRoutes(ctx context.Context, r *race) error {
	w := &routing{c.newRouter(ctx, r.Query), r, &cover{system: c.system, goal: r.Goal, index: map[string]int{}}}
	defer w.session.Close()
	session, u := c.unroll(ctx, solver.Config{Share: r.Share}, c.reduced(ctx, r.Goal))
	defer session.Close()
	for depth, nextProof := 0, 0; session.Terms.Len() < mostTerms || r.Bound != model.Unbounded; depth++ {
		uncovered, told, grew := session.Terms.BoolVar(), 0, false
		for {
			r.Progress(methodRoutes, len(w.cover.legs), "cubes")
			for ; told < len(w.cover.legs); told++ {
				session.Assert(session.Terms.Implies(uncovered, session.Terms.Not(u.At(depth, c.system.Formula(w.cover.legs[told].Cube...)))))
			}
			if found, err := session.Check(uncovered, session.Terms.Not(u.At(depth, r.Goal))); err != nil {
				return err
			} else if !found {
				break
			}
			run, err := u.ReadRun(session, depth)
			if err != nil {
				return err
			}
			if stuck, err := w.examine(ctx, run); stuck || err != nil {
				return err
			}
			grew = true
		}
		r.clearTo(depth, methodRoutes)
		if !grew && depth >= nextProof || depth == r.Bound {
			var err error
			if nextProof, err = w.tryProof(ctx, depth); err != nil || depth == r.Bound {
				return err
			}
		}
		session.Assert(session.Terms.Not(uncovered), u.Extend().Moved)
	}
	return nil
}

// examine covers the last state of a run, or enters the run as a witness and reports that it is stuck.
func (w *routing) examine(ctx context.Context, run *flat.Run) (stuck bool, err error) {
	route, err := w.route(ctx, run)
	if err != nil {
		return false, err
	}
	if route == nil {
		w.race.enterRun(methodRoutes, run)
		return true, nil
	}
	return false, w.cover.extend(route)
}

// tryProof asks, for as long as the search has taken so far, whether any reachable state is uncovered. It
// returns the depth from which it is worth asking again.
func (w *routing) tryProof(ctx context.Context, depth int) (int, error) {
	if !w.race.provable() {
		return forever, nil
	}
	w.cover.rename(w.group().Keeping(ctx, w.race.Goal))
	turn, stop := context.WithTimeout(ctx, max(time.Second, time.Since(w.race.began)))
	defer stop()
	q := w.race.about(w.cover.outside(), model.Unbounded)
	q.anyWitness = true
	found, err := w.reach(turn, q)
	switch {
	case ctx.Err() == nil && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, solver.ErrUnknown)):
		return depth + 1, nil
	case err != nil:
		return 0, err
	case found.Proof != nil:
		routes := &certify.Routes{System: w.system, Goal: w.race.Goal, Legs: slices.Clone(w.cover.legs)}
		return forever, w.prove(w.race, methodRoutes, append(found.Proof, routes)...)
	}
	_, err = w.examine(ctx, found.Witness)
	return depth + 1, err
}
