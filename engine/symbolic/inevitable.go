package symbolic

import (
	"context"
	"errors"
	"slices"
	"sync"

	"bmc/certify"
	"bmc/system/term"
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

// enter takes in the answer to one half.
func (h *halves) enter(half int, found *Finding) {
	if found.Witness != nil {
		if found.Shortest {
			h.clearTo(half, len(found.Witness.Firings)-1)
		}
		h.race.enter(found)
	}
	if found.Proof == nil {
		return
	}
	h.clearTo(half, forever)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.proofs[half] = found; h.proofs[1-half] != nil {
		h.race.enter(&Finding{Method: h.proofs[loopHalf].Method, Proof: slices.Concat(h.proofs[stopHalf].Proof, h.proofs[loopHalf].Proof)})
	}
}

// inevitable decides whether every run that is fair comes to the goal and does not stop without it.
func (c *Checker) inevitable(ctx context.Context, q Query) (*Finding, error) {
	h := &halves{race: newRace(q), clear: [2]int{-1, -1}}
	stops := func(ctx context.Context, _ *race) error {
		found, err := c.reach(ctx, h.query(stopHalf, c.stopsShortOf(q.Goal, nil)))
		if err == nil {
			h.enter(stopHalf, found)
		}
		return err
	}
	// The searches for loops all end when one has settled that half.
	looking, settled := context.WithCancel(ctx)
	defer settled()
	loops := func(search func(context.Context, Query) (*Finding, error)) func(context.Context, *race) error {
		return func(ctx context.Context, r *race) error {
			ctx, stop := context.WithCancel(ctx)
			defer stop()
			defer context.AfterFunc(looking, stop)()
			part := h.query(loopHalf, q.Goal)
			part.Fair = q.Fair
			found, err := search(ctx, part)
			if err == nil && found != nil && (found.Witness == nil || r.allows(found.Witness)) {
				h.enter(loopHalf, found)
				settled()
			}
			if looking.Err() != nil && errors.Is(err, context.Canceled) {
				return nil
			}
			return err
		}
	}
	return h.race.run(ctx, entrant{work: stops}, entrant{work: loops(c.searchLoops), delay: soon},
		entrant{work: loops(c.searchLoopsHarder), delay: 3 * soon})
}

// searchLoops bars what moves it can by reading them, and searches for a loop of the others.
func (c *Checker) searchLoops(ctx context.Context, q Query) (*Finding, error) {
	b := c.bar(q, nil)
	return b.conclude(ctx, func() (*Finding, error) { return c.loops(ctx, q, b.ranking, q.Fair) })
}

// searchLoopsHarder bars with the solver's help, and takes fairness in stages. It returns nil where that would
// only repeat searchLoops.
func (c *Checker) searchLoopsHarder(ctx context.Context, q Query) (*Finding, error) {
	b := c.bar(q, nil)
	unrefined := len(b.effects)
	q.Share++
	if err := b.refine(ctx, q.Share); err != nil || len(b.effects) == unrefined && len(q.Fair) == 0 {
		return nil, err
	}
	return b.conclude(ctx, func() (*Finding, error) { return c.weave(ctx, q, b.ranking) })
}

// conclude returns the ranking if it bars every move, and otherwise what a search among the rest finds.
func (b *barrier) conclude(ctx context.Context, search func() (*Finding, error)) (*Finding, error) {
	if b.complete() {
		found := &Finding{Method: methodRanking, Proof: b.loopless()}
		return found, found.Proof.Recheck(ctx, b.Pool)
	}
	// The search leaves the barred moves out of loops, so even a bounded answer rests on the ranking.
	if err := (certify.Proof{b.ranking}).Recheck(ctx, b.Pool); err != nil {
		return nil, err
	}
	return search()
}
