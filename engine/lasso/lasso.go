// Package lasso decides Inevitable by reducing it to two safety problems: whether a run stops short of the goal, and
// whether one loops short of it, which is liveness-to-safety (Biere, Artho and Schuppan) on the moves that a ranking
// cannot bar from loops.
package lasso

import (
	"context"
	"math"
	"sync"

	"bmc/certify"
	"bmc/engine"
	"bmc/engine/ranking"
	"bmc/internal/panics"
	"bmc/system/model"
)

// Name credits the search for loops, and switches it off.
const Name = "lasso"

const stopHalf, loopHalf = 0, 1

// halves joins what is known of the two problems.
type halves struct {
	*engine.Problem
	goal *engine.Goal
	sink engine.Sink

	mu    sync.Mutex
	clear [2]int
	proof certify.Termination
}

// Run works on both problems at once.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	h := &halves{Problem: p, goal: p.Goals[0], sink: sink, clear: [2]int{-1, -1}}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The searches for loops both end when one has settled that half.
	looking, settled := context.WithCancel(ctx)
	defer settled()
	loops := func(harder bool) error {
		done, err := h.searchLoops(looking, harder)
		if done {
			settled()
		}
		if looking.Err() != nil {
			return nil //nolint:nilerr // being stopped is no failure
		}
		return err
	}
	ended := make(chan error, 3)
	for _, work := range []func() error{func() error { return h.searchStops(ctx) }, func() error { return loops(false) }, func() error { return loops(true) }} {
		go func() { ended <- panics.Catch(work) }()
	}
	var gaveUp error
	for range cap(ended) {
		if err := <-ended; engine.GaveUp(err) {
			gaveUp = err
		} else if err != nil {
			return err
		}
	}
	return gaveUp
}

func (h *halves) clearTo(half, depth int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clear[half] = max(h.clear[half], depth)
	if both := min(h.clear[stopHalf], h.clear[loopHalf]); both != math.MaxInt {
		h.sink.Cleared(h.goal, both)
	}
}

// prove takes in the proof of one half.
func (h *halves) prove(half int, fill func(*certify.Termination)) {
	h.clearTo(half, math.MaxInt)
	h.mu.Lock()
	fill(&h.proof)
	whole := engine.Finding{Proof: new(h.proof)}
	complete := h.proof.Stops != nil && h.proof.Ranking != nil
	if h.proof.Lasso == nil {
		whole.Method = ranking.Name
	}
	if h.mu.Unlock(); complete {
		h.sink.Found(whole, h.goal)
	}
}

func (h *halves) searchStops(ctx context.Context) error {
	found, err := h.Oracle(ctx, engine.Reach{Subject: h.Subject, Goal: h.System.Stops(h.goal.Formula, nil), Bound: h.Bound,
		Cleared: func(depth int) { h.clearTo(stopHalf, depth) }})
	if found.Run != nil {
		h.sink.Found(found, h.goal)
	} else if found.Proof != nil {
		h.prove(stopHalf, func(t *certify.Termination) { t.Stops = found.Proof })
	}
	return err
}

// searchLoops bars what moves it can by reading them, and searches for a loop of the others. The harder way bars with
// the solver's help, and takes fairness in stages. It reports whether that half is settled.
func (h *halves) searchLoops(ctx context.Context, harder bool) (bool, error) {
	b := ranking.Bar(h.Subject, h.goal, nil)
	if harder {
		unrefined := b.InPlay()
		if err := b.Refine(ctx); err != nil || b.InPlay() == unrefined && (len(h.goal.Fair) == 0 || unrefined == 0) {
			return false, err
		}
	}
	// The search leaves the barred moves out of loops, so even a bounded answer rests on the ranking.
	if err := b.Ranking.Recheck(ctx, h.Solvers); err != nil {
		return false, err
	}
	var found loop
	var err error
	switch {
	case b.InPlay() == 0:
		h.prove(loopHalf, func(t *certify.Termination) { t.Ranking, t.Lasso = b.Ranking, nil })
		return true, nil
	case !h.Uses(Name):
		return false, nil
	case harder:
		found, err = h.weave(ctx, b.Ranking)
	default:
		found, err = h.loops(ctx, b.Ranking, h.goal.Fair, func(depth int) { h.clearTo(loopHalf, depth-1) })
	}
	switch {
	case err != nil:
		return false, err
	case found.Run != nil:
		h.sink.Found(engine.Finding{Witness: found.Witness}, h.goal)
		return h.Bound == model.Unbounded || found.Length() <= h.Bound, nil
	case found.Proof != nil:
		h.prove(loopHalf, func(t *certify.Termination) { t.Ranking, t.Lasso, t.Loops = b.Ranking, found.lasso, found.Proof })
	default:
		h.clearTo(loopHalf, h.Bound)
	}
	return true, nil
}

// loop is a witness that loops, or a proof that a lasso never closes.
type loop struct {
	engine.Finding
	lasso *certify.Lasso
}

// loops decides whether a loop that avoids the goal, has no barred move and meets some fairness can be reached.
func (h *halves) loops(ctx context.Context, r *certify.Ranking, fair []model.Fairness, cleared func(int)) (loop, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lasso := certify.NewLasso(r, fair)
	system, closed := lasso.Problem()
	reach := engine.Reach{Subject: engine.NewSubject(ctx, system, h.Config), Goal: closed, Bound: h.Bound, Cleared: cleared, Brief: true}
	if h.Bound != model.Unbounded { // saving is a move too
		reach.Bound++
	}
	found, err := h.Oracle(ctx, reach)
	if found.Run != nil {
		found.Witness = lasso.Witness(found.Run)
	}
	return loop{found, lasso}, err
}
