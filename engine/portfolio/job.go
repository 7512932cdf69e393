package portfolio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bmc/certify"
	"bmc/engine"
	"bmc/internal/cores"
	"bmc/system/model"
	"bmc/system/term"
)

// job is one run of an Engine. As its Sink it is the gate that every claim passes: nothing reaches the board
// unchecked, and whatever contradicts the board is a failure, however late it comes.
type job struct {
	race    *race
	method  *Method
	offers  []*offer
	byGoal  map[*engine.Goal]*offer
	account *cores.Account
	seat    cores.Seat
	began   time.Time
	ctx     context.Context
	stop    context.CancelFunc
	// replaying counts the witnesses being replayed, under the race's lock.
	replaying int
	// released has the offers that it has handed back, under the same lock.
	released []*offer
}

var errCoarse = errors.New("a witness of a coarse encoding")

func (j *job) name() string { return j.method.names()[0] }

func (j *job) Standing(g *engine.Goal) engine.Standing {
	j.race.mu.Lock()
	defer j.race.mu.Unlock()
	o := j.byGoal[g]
	standing := engine.Standing{Open: j.serves(o), Clear: o.clear, Best: -1}
	if o.hasWitness() {
		standing.Best = o.best.Length()
	}
	return standing
}

// serves reports whether the job can add to what is known of one of its offers. It is called with the lock.
func (j *job) serves(o *offer) bool { return o.wants(j.method) && !slices.Contains(j.released, o) }

func (j *job) Release(g *engine.Goal) {
	j.race.update(func() {
		o := j.byGoal[g]
		j.released, o.released = append(j.released, o), true
		delete(o.given, j.method)
	})
}

func (j *job) Cleared(g *engine.Goal, depth int) {
	r, e := j.race, j.byGoal[g].entry
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.problem.Bound != model.Unbounded {
		depth = min(depth, r.problem.Bound)
	}
	if depth <= e.clear {
		return
	}
	if e.hasWitness() && e.best.Length() <= depth {
		r.contradict(e, errTooShort(e.best.Length(), depth))
	}
	if e.settled {
		return
	}
	if e.clear, e.clearedBy = depth, j.name(); e.onCleared != nil {
		e.onCleared(depth)
	}
	if e.hasWitness() || r.isBounded(e) {
		r.signal()
	}
}

// contradict fails the race, and takes back what was known of an entry. It is called with the lock.
func (r *race) contradict(e *entry, err error) {
	r.failure, e.disputed = cmp.Or(r.failure, err), true
	r.signal()
}

func (j *job) Found(found engine.Finding, goals ...*engine.Goal) {
	if len(goals) == 0 {
		return
	}
	found.Method = cmp.Or(found.Method, j.name())
	offers := make([]*offer, len(goals))
	for i, g := range goals {
		offers[i] = j.byGoal[g]
	}
	if !found.Exists() {
		j.prove(found, offers)
		return
	}
	for _, o := range offers {
		j.witness(found, o)
	}
}

// witness replays a witness, unless it is no better than the one in hand. One that comes too late to be the answer
// is still replayed, in case it contradicts that.
func (j *job) witness(found engine.Finding, o *offer) {
	r, e := j.race, o.entry
	needless := func() bool { return e.hasWitness() && e.best.Length() <= found.Length() }
	var skip bool
	r.update(func() {
		o.witnessed = true
		if skip = needless() || r.problem.Bound != model.Unbounded && found.Length() > r.problem.Bound && e.best == nil; !skip {
			e.pending, j.replaying = e.pending+1, j.replaying+1
		}
	})
	if skip {
		return
	}
	if found.Stuck != nil {
		j.seat.Leave() // the recheck needs a core
	}
	trace, err := r.gate.replay(cores.With(r.ctx, r.checking), o, found)
	r.update(func() {
		e.pending, j.replaying = e.pending-1, j.replaying-1
		switch {
		case errors.Is(err, errCoarse):
		case errors.Is(err, certify.ErrReplay):
			r.fail(r.ctx, fmt.Errorf("%w (found by %s)", err, found.Method), e)
		case err != nil:
			r.fail(r.ctx, err, e)
		case e.best != nil && !e.hasWitness():
			r.contradict(e, errDisagree)
		case found.Length() <= e.clear:
			r.contradict(e, errTooShort(found.Length(), e.clear))
		case !e.settled && !needless():
			if e.best == nil {
				e.witnessedAt = r.Clock.Now()
				r.accounts[j.method].Succeed()
			}
			e.best = &finding{found, o, trace}
		}
	})
}

func errTooShort(length, depth int) error {
	return fmt.Errorf("self-check failed: a witness has %d moves, though it was clear up to %d", length, depth)
}

// prove rechecks a proof against the questions that it is said to answer.
func (j *job) prove(found engine.Finding, offers []*offer) {
	r := j.race
	var entries []*entry
	var open bool
	r.update(func() {
		for _, o := range offers {
			if entries, o.pending, open = append(entries, o.entry), o.pending+1, open || !o.settled; o.hasWitness() {
				r.contradict(o.entry, errDisagree)
			}
		}
	})
	err := j.ctx.Err()
	if open {
		err = j.recheck(found.Proof, offers)
	}
	r.update(func() {
		r.fail(j.ctx, err, entries...)
		for _, o := range offers {
			switch o.pending--; {
			case err != nil || !open:
			case o.hasWitness() || o.witnessed:
				r.contradict(o.entry, errDisagree)
			case !o.settled && o.best == nil:
				o.best = &finding{Finding: found, offer: o}
				r.accounts[j.method].Succeed()
				r.checking.Succeed()
			}
		}
	})
}

// recheck puts a proof to the questions of some offers. Those about safety become one.
func (j *job) recheck(proof certify.Proof, offers []*offer) error {
	subject := offers[0].subject
	if subject == nil {
		return certify.Recheck(j.ctx, nil, certify.Question{}, proof)
	}
	j.seat.Leave() // the recheck needs a core
	var questions []certify.Question
	var goals []*term.Term
	for _, o := range offers {
		if q := subject.Question(o.goal); q.Safety() {
			goals = append(goals, q.Goal)
		} else {
			questions = append(questions, q)
		}
	}
	if goals != nil {
		questions = append(questions, certify.Question{System: subject.System, Goal: subject.System.Terms.Or(goals...)})
	}
	for _, q := range questions {
		if err := certify.Recheck(cores.With(j.ctx, j.race.checking), subject.Solvers, q, proof); err != nil {
			return err
		}
	}
	if inv, ok := proof.(*certify.Invariant); ok && len(inv.Lemmas) > 0 {
		subject.Learn(inv, false)
	}
	return nil
}

// Lemmas outlives the job, which a proof that comes with them may end.
func (j *job) Lemmas(inv *certify.Invariant) {
	j.seat.Leave() // the recheck needs a core
	r, subject := j.race, j.offers[0].subject
	err := inv.Recheck(cores.With(r.ctx, j.account), subject.Solvers, subject.System)
	if err == nil {
		subject.Learn(inv, true)
	}
	r.update(func() { r.fail(r.ctx, err) })
}

func (j *job) Counted(census engine.Census) {
	err := j.race.gate.count(j.ctx, j, census)
	j.race.update(func() { j.race.fail(j.ctx, err) })
}

func (j *job) Progress(count int, unit string) { j.race.gate.progress(j, count, unit) }

func (j *job) Yield() error { return j.seat.Yield(j.ctx) }
