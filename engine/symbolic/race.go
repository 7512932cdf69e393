package symbolic

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"bmc/internal/panics"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
)

// forever is the depth that is clear once no witness exists at all.
const forever = math.MaxInt

// race runs several methods on one query until what they have found between them settles it.
type race struct {
	Query
	// fewest is a length that every witness is known to have at least.
	fewest  int
	began   time.Time
	changed chan struct{}
	// The race lasts as long as whole. Methods that search last as long as searching, and those that can only
	// prove as long as proving.
	whole, searching, proving  context.Context
	stopSearching, stopProving context.CancelFunc

	mu      sync.Mutex
	clear   int
	by      string // the method that cleared the most
	best    *Finding
	foundAt time.Time
	// witnessed says that a witness exists, perhaps past the bound, and concentrated that a proof is in hand.
	witnessed, concentrated bool
	// led says that the entrant which leads has ended.
	led     bool
	running int
	// failure ends the race, and gaveUp is why some method ended without a finding.
	failure, gaveUp error
}

// entrant is one method in a race. Its work may end without a finding.
type entrant struct {
	work func(context.Context, *race) error
	// delay holds it back, so that easy questions are not burdened with it. It starts sooner if all the
	// others have ended.
	delay time.Duration
	// proves says that it is of no use once a witness is known to exist.
	proves bool
	// leads says that the others' delays are to give it time, so that those marked follows start once it has ended
	// or a witness is known to exist.
	leads, follows bool
}

// delayed is an entrant's delay, of which less is left once a witness is known to exist.
func (r *race) delayed(e entrant) time.Duration {
	switch {
	case e.follows && (r.led || r.witnessed):
		return 0
	case r.witnessed:
		return e.delay / 3
	}
	return e.delay
}

func newRace(q Query) *race {
	return &race{Query: q, began: time.Now(), changed: make(chan struct{}, 1), clear: -1}
}

func (r *race) update(change func()) {
	r.mu.Lock()
	change()
	r.mu.Unlock()
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// clearTo records that no witness has so many moves or fewer.
func (r *race) clearTo(depth int, method string) {
	r.update(func() {
		if depth > r.clear {
			r.clear, r.by = depth, method
			r.Cleared(depth)
		}
	})
}

// noProof records that a witness exists.
func (r *race) noProof() {
	r.stopProving()
	r.update(func() { r.witnessed = true })
}

// provable reports whether a proof may still turn up.
func (r *race) provable() bool { return r.proving.Err() == nil }

// concentrate stops the methods that a proof makes needless, and returns a context that outlasts them. Only the
// first proof gets one. A bounded search goes on, since it may end before the proof is rechecked.
func (r *race) concentrate() (ctx context.Context, first bool) {
	r.update(func() { first, r.concentrated = !r.concentrated, true })
	if r.stopProving(); r.Bound == model.Unbounded {
		r.stopSearching()
	}
	return r.whole, first
}

// fail ends the race with an error, unless that came from stopping some work or means only that it gave up.
func (r *race) fail(work context.Context, err error) {
	switch {
	case err == nil || work.Err() != nil:
	case errors.Is(err, solver.ErrUnknown):
		r.update(func() { r.gaveUp = err })
	default:
		r.update(func() { r.failure = err })
	}
}

// exhausted says that every method has ended with no finding. It counts as solver.ErrUnknown.
type exhausted struct{}

func (exhausted) Error() string        { return "no method settled it" }
func (exhausted) Is(target error) bool { return target == solver.ErrUnknown }

// allows reports whether a run is within the bound.
func (r *race) allows(run *flat.Run) bool {
	return r.Bound == model.Unbounded || len(run.Firings) <= r.Bound
}

// enter records a proof or a witness.
func (r *race) enter(found *Finding) {
	if found.Witness != nil {
		if r.noProof(); !r.allows(found.Witness) {
			return
		}
	}
	r.update(func() {
		switch {
		case r.best == nil:
			r.best, r.foundAt = found, time.Now()
		case (r.best.Witness == nil) != (found.Witness == nil):
			r.failure = errors.New("self-check failed: one method found a witness and another a proof")
		case found.Witness != nil && len(found.Witness.Firings) < len(r.best.Witness.Firings):
			r.best = found
		}
	})
}

func (r *race) enterRun(method string, run *flat.Run) {
	r.enter(&Finding{Method: method, Witness: run, Loop: model.NoLoop})
}

// run starts the entrants and returns the finding. The losers are stopped.
func (r *race) run(ctx context.Context, entrants ...entrant) (*Finding, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r.whole = ctx
	r.searching, r.stopSearching = context.WithCancel(ctx)
	r.proving, r.stopProving = context.WithCancel(ctx)
	slices.SortStableFunc(entrants, func(a, b entrant) int { return cmp.Compare(a.delay, b.delay) })
	for {
		r.mu.Lock()
		var due time.Time
		if entrants, due = r.start(entrants); ctx.Err() != nil {
			r.running, entrants = 0, nil
		}
		found, deadline := r.judge(len(entrants) > 0)
		failure, gaveUp := r.failure, cmp.Or(r.gaveUp, error(exhausted{}))
		if found != nil && found.Witness != nil && len(found.Witness.Firings) < max(r.clear+1, r.fewest) {
			failure = errors.New("self-check failed: a witness has a length that was ruled out")
		}
		r.mu.Unlock()
		switch {
		case failure != nil:
			return nil, failure
		case found != nil:
			return found, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case deadline.IsZero():
			return nil, gaveUp
		case len(entrants) > 0 && due.Before(deadline):
			deadline = due
		}
		select {
		case <-r.changed:
		case <-ctx.Done():
		case <-time.After(time.Until(deadline)):
		}
	}
}

// start starts the entrants whose time has come. It returns the others, and when the next of them is due.
func (r *race) start(entrants []entrant) (waiting []entrant, due time.Time) {
	for _, e := range entrants {
		own := r.searching
		if e.proves {
			own = r.proving
		}
		if own.Err() != nil {
			continue
		}
		if at := r.began.Add(r.delayed(e)); r.running > 0 && time.Now().Before(at) {
			if waiting = append(waiting, e); due.IsZero() || at.Before(due) {
				due = at
			}
			continue
		}
		r.running++
		go func() {
			r.fail(own, panics.Catch(func() error { return e.work(own, r) }))
			r.update(func() { r.running, r.led = r.running-1, r.led || e.leads })
		}()
	}
	return waiting, due
}

// judge returns the finding if it is time to, or else when to look again; that is zero if nothing more can come.
func (r *race) judge(moreToStart bool) (*Finding, time.Time) {
	// proofTime is how long a bounded answer waits for a proof that would make it a full one.
	// loopTime is how long a loop, which need not be a shortest one, waits for a shorter witness.
	const proofTime, loopTime = 200 * time.Millisecond, 200 * time.Millisecond
	var found *Finding
	deadline := time.Now().Add(time.Hour)
	switch {
	case r.best != nil && r.best.Witness == nil:
		return r.best, deadline
	case r.best != nil:
		witness := *r.best
		unclear := len(witness.Witness.Firings) - max(r.clear+1, r.fewest)
		if witness.Shortest = unclear <= 0; witness.Shortest || r.anyWitness {
			return &witness, deadline
		}
		found, deadline = &witness, r.foundAt.Add(timeToShorten(r.clear, unclear, r.foundAt.Sub(r.began)))
		if r.ofLoop || witness.Loop != model.NoLoop {
			deadline = r.foundAt.Add(loopTime)
		}
	case r.Bound != model.Unbounded && r.clear >= r.Bound:
		if found, deadline = (&Finding{Method: r.by}), r.began.Add(proofTime); r.witnessed {
			return found, deadline
		}
	}
	if r.running <= 0 && !moreToStart || time.Now().After(deadline) {
		return found, time.Time{}
	}
	return nil, deadline
}

// timeToShorten is how long a witness waits to be shown a shortest one, or bettered, given the depth that is clear,
// how many shorter lengths are not, and how long it took to find.
func timeToShorten(cleared, unclear int, took time.Duration) time.Duration {
	const near, far, deep = 16, 100, 40
	switch {
	case cleared >= deep: // a few moves fewer would not make it easier to read, and each depth is dear by now
	case unclear <= near:
		return max(5*time.Second, 3*took)
	case unclear <= far:
		return max(2*time.Second, took)
	}
	return time.Second
}
