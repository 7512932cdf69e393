package portfolio

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"bmc/engine"
	"bmc/internal/cores"
	"bmc/internal/memory"
	"bmc/internal/panics"
	"bmc/system/model"
)

// race is the scheduler. It runs the methods of a table on some questions, until what they have found between them
// settles each one.
type race struct {
	*Options
	// problem is what every job's has in common.
	problem engine.Problem
	gate    gate
	methods []*Method
	// Time is charged to the method that spends it, unless it is spent on checking a finding, on a question that
	// has a witness or on one that the method has released.
	accounts                       map[*Method]*cores.Account
	checking, shortening, released *cores.Account
	ctx                            context.Context
	began                          time.Time
	changed                        chan struct{}

	mu      sync.Mutex
	entries []*entry
	jobs    []*job
	// wake is when to look again, if nothing happens before.
	wake time.Time
	// held is the memory in use when it was last weighed.
	held    uint64
	weighed time.Time
	failure error
}

// gate is what differs between the race on a model and that on a reduction's problem.
type gate interface {
	// replay confirms a witness. It returns errCoarse if the question has gone on to a closer encoding.
	replay(context.Context, *offer, engine.Finding) (*model.Trace, error)
	// expiry is when to give up on an entry, if ever. It is called with the race's lock.
	expiry(*entry) (time.Time, bool)
	settle(*entry)
	count(context.Context, *job, engine.Census) error
	progress(*job, int, string)
}

func newRace(ctx context.Context, options *Options, methods []Method, problem engine.Problem, g gate) *race {
	account := cores.Of(ctx)
	r := &race{Options: options, problem: problem, gate: g, accounts: map[*Method]*cores.Account{}, ctx: ctx, began: options.Clock.Now(),
		checking: account.Open(100, time.Second), shortening: account.Open(6, 600*time.Millisecond), released: account.Open(3, time.Second),
		changed: make(chan struct{}, 1)}
	for i := range methods {
		m := &methods[i]
		share, patience := m.Share, m.Patience
		if m.is(Favoured) && r.onProgram() {
			share, patience = 40*share, 5*patience
		}
		r.methods, r.accounts[m] = append(r.methods, m), account.Open(share, patience)
	}
	return r
}

// onProgram reports whether the model is a program, which has no fixed list of moves.
func (r *race) onProgram() bool { return r.problem.Moves == 0 }

func (r *race) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	r.signal()
}

// signal has the race look again.
func (r *race) signal() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// offer puts a question to a face. It is called with the lock.
func (r *race) offer(e *entry, f *face, goal *engine.Goal) {
	e.offers = append(e.offers, &offer{entry: e, face: f, goal: goal, since: r.Clock.Now().Add(e.ahead), given: map[*Method]int{}})
}

// fail ends the race for an error, unless that came from stopping some work or means only that it was given up. It
// is called with the lock.
func (r *race) fail(work context.Context, err error, entries ...*entry) {
	switch {
	case err == nil || work.Err() != nil:
	case engine.GaveUp(err):
		for _, e := range entries {
			e.gaveUp = err
		}
	case r.failure == nil:
		r.failure = err
	}
}

// run returns once every entry is settled, with whatever is in hand if the context ends or something fails.
func (r *race) run() error {
	for {
		r.mu.Lock()
		over := r.ctx.Err() != nil || r.failure != nil
		now := r.Clock.Now()
		r.wake = now.Add(time.Hour)
		settled := r.judge(now, over)
		r.dismiss()
		if !over {
			settled = append(settled, r.start(now)...)
		}
		// A late witness may yet contradict an answer.
		done := !slices.ContainsFunc(r.entries, func(e *entry) bool { return !e.settled }) &&
			(over || !slices.ContainsFunc(r.jobs, func(j *job) bool { return j.replaying > 0 }))
		wait, failure := r.wake.Sub(now), r.failure
		r.mu.Unlock()
		for _, e := range settled {
			r.gate.settle(e)
		}
		if done {
			return failure
		}
		if crowd := len(r.entries); crowd > 100 { // a look goes through every question, so news is left to gather
			select {
			case <-r.ctx.Done():
			case <-r.Clock.After(time.Duration(crowd) * 10 * time.Microsecond):
			}
		}
		if len(settled) == 0 && wait > 0 {
			select {
			case <-r.changed:
			case <-r.ctx.Done():
			case <-r.Clock.After(wait):
			}
		}
	}
}

// reached reports whether a time has come, and otherwise has the race look again then.
func (r *race) reached(now, due time.Time) bool {
	if due.After(now) && due.Before(r.wake) {
		r.wake = due
	}
	return !due.After(now)
}

// judge settles the entries whose time has come.
func (r *race) judge(now time.Time, over bool) (settled []*entry) {
	for _, e := range r.entries {
		if e.settled {
			continue
		}
		due, decided := r.due(e)
		expiry, expires := r.gate.expiry(e)
		if expired := expires && r.reached(now, expiry); over || expired || decided && r.reached(now, due) {
			if e.settled, settled = true, append(settled, e); expired {
				e.gaveUp = errOvertime
			} else if e.shortest() {
				r.shortening.Succeed()
			}
		}
	}
	return settled
}

// dismiss stops the jobs that can add nothing.
func (r *race) dismiss() {
	for _, j := range r.jobs {
		if !slices.ContainsFunc(j.offers, j.serves) {
			j.stop()
		} else if !j.method.is(Together) && j.offers[0].hasWitness() {
			j.account.MoveTo(r.shortening)
		}
	}
}

// holdsBack reports whether a method leaves each question to those that can show their proof, for a while.
func (r *race) holdsBack(m *Method) bool { return m.is(Opaque) && (r.Explain || r.Certify) }

// joins is when a method takes up an offer.
func (r *race) joins(m *Method, o *offer) time.Time {
	delay := m.Joins.Unbounded
	switch {
	case r.holdsBack(m):
		delay = 10 * time.Second
	case o.hasWitness():
		delay = 0
	case o.subject != nil && o.subject.System.HasInputs:
		delay = m.Joins.Program * time.Duration(o.subject.Heft())
		if r.problem.Bound != model.Unbounded {
			delay = min(delay, 10*m.Joins.Bounded)
		}
	case r.problem.Bound != model.Unbounded:
		delay = m.Joins.Bounded
	case r.problem.Machine == nil: // a reduction's problem, which neither explicit search nor diagrams take
		delay = max(0, delay-headStart)
	}
	if delay > soon { // it costs more to start on a larger model, while the methods at work have further to go
		delay += time.Duration(r.problem.Moves/100) * time.Millisecond
	}
	return o.since.Add(delay - o.ahead)
}

// start starts the jobs whose time has come. It settles the entries that nothing more can come of.
func (r *race) start(now time.Time) (settled []*entry) {
	soonest := map[*entry]time.Time{}
	for _, m := range r.methods {
		var waiting []*offer
		for _, e := range r.entries {
			for _, o := range e.offers {
				if given, taken := o.given[m]; o.wants(m) && r.mayTake(m, e) && (!taken || m.is(Again) && given < len(o.subject.Proved())) {
					waiting = append(waiting, o)
					if joins, known := soonest[e]; !known || r.joins(m, o).Before(joins) {
						soonest[e] = r.joins(m, o)
					}
				}
			}
		}
		if m.is(Together) {
			r.startTogether(now, m, waiting)
		} else {
			r.startEach(now, m, waiting)
		}
	}
	for _, e := range r.entries {
		switch joins, waits := soonest[e]; {
		case e.settled || e.jobs+e.pending > 0:
		case !waits:
			e.settled, settled = true, append(settled, e)
		case joins.After(now):
			e.ahead, r.wake = e.ahead+joins.Sub(now), now
		}
	}
	return settled
}

// mayTake keeps a method that is there only to count from the questions.
func (r *race) mayTake(m *Method, e *entry) bool {
	return e.needs == Counts || r.Engine == Auto || r.Engine == m.Kind
}

// startTogether gives a method all the offers of one face, when those have been made or one has waited a while.
func (r *race) startTogether(now time.Time, m *Method, waiting []*offer) {
	const while = 300 * time.Millisecond
	for _, o := range waiting {
		busy := slices.ContainsFunc(r.jobs, func(j *job) bool { return j.method == m && j.offers[0].face == o.face })
		if busy && (o.building > 0 || m.is(Proves) || o.needs == Counts) || !r.reached(now, r.joins(m, o)) || o.building > 0 && !r.reached(now, o.since.Add(while)) {
			continue
		}
		r.launch(now, m, slices.DeleteFunc(slices.Clone(waiting), func(other *offer) bool {
			return other.face != o.face || r.holdsBack(m) && !r.reached(now, r.joins(m, other))
		}))
		r.wake = now
		return
	}
}

// startEach gives a method one offer for each core. Questions that turn out hard let more begin beside them, ever
// more slowly, since each job holds a solver's memory.
func (r *race) startEach(now time.Time, m *Method, waiting []*offer) {
	const lead = 150 * time.Millisecond
	jobs, latest := 0, r.began
	for _, j := range r.jobs {
		if j.method == m {
			jobs, latest = jobs+1, j.began
		}
	}
	for _, witnessed := range []bool{false, true} {
		for _, o := range waiting {
			if o.hasWitness() != witnessed || !r.reached(now, r.joins(m, o)) {
				continue
			}
			if jobs >= r.Cores && !r.reached(now, latest.Add(lead*time.Duration(jobs-r.Cores+1))) {
				return
			}
			if jobs >= r.Cores && r.crowded(now) {
				r.reached(now, now.Add(lead))
				return
			}
			r.launch(now, m, []*offer{o})
			jobs, latest = jobs+1, now
		}
	}
}

// crowded reports whether memory is too short for one more solver.
func (r *race) crowded(now time.Time) bool {
	if r.Memory > 0 && now.Sub(r.weighed) > 100*time.Millisecond {
		r.held, _ = memory.Tree(os.Getpid())
		r.weighed = now
	}
	return r.held > r.Memory/2
}

func (r *race) launch(now time.Time, m *Method, offers []*offer) {
	problem, share := r.problem, 1.0
	if q := offers[0].question; q != nil && q.Role.Incidental() && !m.is(Together) {
		share /= 3
	}
	if r.Engine == Auto && r.onProgram() && !m.is(Favoured) { // there, tables that outgrow this seldom pay
		problem.Memory = min(problem.Memory, 256<<20)
	}
	parent := r.accounts[m]
	if offers[0].released {
		parent = r.released
	}
	j := &job{race: r, method: m, offers: offers, byGoal: map[*engine.Goal]*offer{}, account: parent.Open(share, 0), began: now}
	problem.Subject = offers[0].subject
	for _, o := range offers {
		if o.given[m], o.jobs = 0, o.jobs+1; m.is(Again) {
			o.given[m] = len(o.subject.Proved())
		}
		if o.goal != nil {
			problem.Goals, j.byGoal[o.goal] = append(problem.Goals, o.goal), o
		}
	}
	j.ctx, j.stop = context.WithCancel(cores.With(r.ctx, j.account))
	r.jobs = append(r.jobs, j)
	go func() {
		defer j.stop()
		err := panics.Catch(func() error { return m.Engine.Run(j.ctx, &problem, j) })
		j.seat.Leave()
		r.update(func() {
			r.jobs = slices.DeleteFunc(r.jobs, func(other *job) bool { return other == j })
			for _, o := range offers {
				if o.jobs--; slices.Contains(j.released, o) {
					continue
				}
				if r.fail(j.ctx, err, o.entry); o.subject == nil {
					o.machineLimit = err
				}
			}
		})
	}()
}
