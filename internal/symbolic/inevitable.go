package symbolic

import (
	"context"
	"errors"
	"slices"
	"sync"

	"bmc/internal/proof"
	"bmc/internal/term"
)

// stopsShortOf is true where a goal is false and none of the marked moves, or with nil no move, can fire.
func (c *Checker) stopsShortOf(goal *term.Term, moves []bool) *term.Term {
	ways := []*term.Term{goal}
	for i, move := range c.system.Moves {
		if moves == nil || moves[i] {
			ways = append(ways, move.Guard)
		}
	}
	return c.system.Terms.Not(c.system.Terms.Or(ways...))
}

// halves joins the two questions that make up "inevitable": whether a run stops short of the goal, and
// whether one loops short of it.
type halves struct {
	race *race

	mu     sync.Mutex
	clear  [2]int
	proofs [2]*Finding
}

const stopHalf, loopHalf = 0, 1

func (h *halves) clearTo(half, depth int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clear[half] = max(h.clear[half], depth)
	if both := min(h.clear[stopHalf], h.clear[loopHalf]); both != forever {
		h.race.clearTo(both, methodBMC)
	}
}

// query returns the race's query, reporting to one half.
func (h *halves) query(half int, goal *term.Term) Query {
	q := h.race.about(goal, h.race.Bound)
	q.Cleared = func(depth int) { h.clearTo(half, depth) }
	return q
}

// enter takes in the answer to one half, whose proof need not have been rechecked in full.
func (h *halves) enter(ctx context.Context, c *Checker, half int, found *Finding) error {
	if found.Witness != nil {
		if found.Shortest {
			h.clearTo(half, len(found.Witness.Firings)-1)
		}
		h.race.enter(found)
	}
	if found.Proof == nil {
		return nil
	}
	if err := found.Proof.Recheck(ctx, c.Pool); err != nil {
		return err
	}
	h.clearTo(half, forever)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.proofs[half] = found; h.proofs[1-half] != nil {
		h.race.enter(&Finding{Method: h.proofs[loopHalf].Method, Proof: slices.Concat(h.proofs[stopHalf].Proof, h.proofs[loopHalf].Proof)})
	}
	return nil
}

// inevitable decides whether every run that is fair comes to the goal and does not stop without it.
func (c *Checker) inevitable(ctx context.Context, q Query) (*Finding, error) {
	h := &halves{race: newRace(q), clear: [2]int{-1, -1}}
	stops := func(ctx context.Context, _ *race) error {
		found, err := c.reach(ctx, h.query(stopHalf, c.stopsShortOf(q.Goal, nil)))
		if err != nil {
			return err
		}
		return h.enter(ctx, c, stopHalf, found)
	}
	// Both searches for loops end when either has settled that half.
	looking, settled := context.WithCancel(ctx)
	defer settled()
	loops := func(refined bool) func(context.Context, *race) error {
		return func(ctx context.Context, _ *race) error {
			ctx, stop := context.WithCancel(ctx)
			defer stop()
			defer context.AfterFunc(looking, stop)()
			found, err := c.settleLoops(ctx, h.query(loopHalf, q.Goal), q.Fair, refined)
			if err == nil && found != nil {
				err = h.enter(ctx, c, loopHalf, found)
				settled()
			}
			if looking.Err() != nil && errors.Is(err, context.Canceled) {
				return nil
			}
			return err
		}
	}
	return h.race.run(ctx, entrant{work: stops}, entrant{work: loops(false), delay: soon}, entrant{work: loops(true), delay: 3 * soon})
}

// settleLoops bars what moves it can and searches for a loop of the others. If asked to refine the barring with
// the solver, it returns nil where that bars no more.
func (c *Checker) settleLoops(ctx context.Context, q Query, fair []int, refined bool) (*Finding, error) {
	q.Fair = fair
	b := c.bar(q, nil)
	if unrefined := len(b.effects); refined {
		if err := b.refine(ctx, q.Share); err != nil || len(b.effects) == unrefined {
			return nil, err
		}
	}
	if b.complete() {
		return &Finding{Method: methodRanking, Proof: proof.Proof{b.ranking}}, nil
	}
	// The search leaves the barred moves out of loops, so even a bounded answer rests on the ranking.
	if err := (proof.Proof{b.ranking}).Recheck(ctx, c.Pool); err != nil {
		return nil, err
	}
	return c.loops(ctx, q, b.ranking)
}
