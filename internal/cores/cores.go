// Package cores shares the processor among solvers and searches, by hierarchical fair queueing.
//
// Work is charged to an Account, and accounts form a tree. Of two that want a core, the one goes first whose branch
// has had less time for its share, and it interrupts the other. So an easy query never waits long for a hard one,
// and a method gains nothing by having many questions open.
package cores

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"
)

// Quantum is how long work keeps a core before another that is due may take it.
const Quantum = 10 * time.Millisecond

// Count is how many cores the process was started with.
var Count = runtime.GOMAXPROCS(0)

// Clock tells the time.
type Clock interface {
	Now() time.Time
	After(time.Duration) <-chan time.Time
}

// WallClock is the real time.
type WallClock struct{}

// Now is time.Now.
func (WallClock) Now() time.Time { return time.Now() }

// After is time.After.
func (WallClock) After(d time.Duration) <-chan time.Time { return time.After(d) }

type queue struct {
	clock Clock
	count int

	mu               sync.Mutex
	running, waiting []*Turn
}

// Account is a claim on a part of its parent's time.
type Account struct {
	queue  *queue
	parent *Account
	share  float64
	// patience is how long the account may go without success until its share has halved. Zero is for ever.
	patience time.Duration

	// standing is the time that it has had, in proportion to its share, and barren the time since its last success.
	standing float64
	barren   time.Duration
	// brief says that its last turn was shorter than a Quantum.
	brief bool
}

// New returns the root account of some cores.
func New(count int, clock Clock) *Account {
	return &Account{queue: &queue{clock: clock, count: count}, share: 1}
}

// Open opens an account below this one. Its share dwindles while it has no success, to a half after patience.
func (a *Account) Open(share float64, patience time.Duration) *Account {
	return &Account{queue: a.queue, parent: a, share: share, patience: patience}
}

// Succeed gives an account its whole share back.
func (a *Account) Succeed() {
	a.queue.mu.Lock()
	defer a.queue.mu.Unlock()
	a.barren = 0
}

// MoveTo puts an account below another.
func (a *Account) MoveTo(parent *Account) {
	a.queue.mu.Lock()
	defer a.queue.mu.Unlock()
	a.parent = parent
}

func (a *Account) charge(spent time.Duration) {
	for ; a != nil; a = a.parent {
		cost := spent.Seconds() / a.share
		if a.barren += spent; a.patience > 0 {
			cost *= 1 + a.barren.Seconds()/a.patience.Seconds()
		}
		a.standing += cost
	}
}

// byDue compares two turns by the standing of the branches in which their accounts part.
func byDue(x, y *Turn) int {
	for a := x.account; a.parent != nil; a = a.parent {
		for b := y.account; b.parent != nil; b = b.parent {
			if a.parent == b.parent {
				return cmp.Compare(a.standing, b.standing)
			}
		}
	}
	return 0
}

type accountKey struct{}

// With returns a context whose work is charged to an account.
func With(ctx context.Context, account *Account) context.Context {
	return context.WithValue(ctx, accountKey{}, account)
}

// Of returns a context's account. Without one, its work has a core to itself.
func Of(ctx context.Context) *Account {
	if account, ok := ctx.Value(accountKey{}).(*Account); ok {
		return account
	}
	return New(1, WallClock{})
}

// Spare is how many cores nobody is using or waiting for. Work that has a core may spread over them for a moment.
func Spare(ctx context.Context) int {
	account, ok := ctx.Value(accountKey{}).(*Account)
	if !ok {
		return Count - 1
	}
	q := account.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	return max(0, q.count-max(1, len(q.running)))
}

// Turn is one stay on a core.
type Turn struct {
	account *Account
	begun   chan struct{}
	// since is when the turn was last charged, or else began.
	began, since time.Time
}

// Take waits for a core.
func Take(ctx context.Context) (*Turn, error) {
	t := &Turn{account: Of(ctx), begun: make(chan struct{})}
	q := t.account.queue
	q.mu.Lock()
	q.waiting = append(q.waiting, t)
	q.fill()
	q.mu.Unlock()
	select {
	case <-t.begun:
		return t, nil
	case <-ctx.Done():
		t.End()
		return nil, ctx.Err()
	}
}

// fill hands out the free cores. A brief turn that is due does not wait for the one that must make way: a method that
// puts many small queries would lose a Quantum on each.
func (q *queue) fill() {
	for len(q.running) <= q.count && len(q.waiting) > 0 {
		next := slices.MinFunc(q.waiting, byDue)
		if len(q.running) == q.count && (!next.account.brief || byDue(next, slices.MaxFunc(q.running, byDue)) >= 0) {
			return
		}
		q.running, q.waiting = append(q.running, next), slices.DeleteFunc(q.waiting, next.is)
		next.since = q.clock.Now()
		next.began = next.since
		close(next.begun)
	}
}

func (t *Turn) is(other *Turn) bool { return t == other }

// Overdue reports whether the turn has lasted a Quantum and another is due its core.
func (t *Turn) Overdue() bool {
	q := t.account.queue
	now := q.clock.Now()
	if now.Sub(t.since) < Quantum {
		return false
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	t.account.charge(now.Sub(t.since))
	t.since = now
	return len(q.running) > q.count && slices.MaxFunc(q.running, byDue) == t ||
		slices.ContainsFunc(q.waiting, func(other *Turn) bool { return byDue(other, t) < 0 })
}

// End gives up the core, or the wait for one.
func (t *Turn) End() {
	q := t.account.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if slices.Contains(q.running, t) {
		now := q.clock.Now()
		t.account.charge(now.Sub(t.since))
		t.account.brief = now.Sub(t.began) < Quantum
	}
	q.running, q.waiting = slices.DeleteFunc(q.running, t.is), slices.DeleteFunc(q.waiting, t.is)
	q.fill()
}

// Seat is the core of work that runs in this process, and so cannot be interrupted. The zero Seat has none yet.
type Seat struct{ turn *Turn }

// Yield waits for a core, unless the seat has one that nobody else is due.
func (s *Seat) Yield(ctx context.Context) (err error) {
	if s.turn == nil || s.turn.Overdue() {
		s.Leave()
		s.turn, err = Take(ctx)
	}
	return cmp.Or(err, ctx.Err())
}

// Leave gives up the core, until the next Yield.
func (s *Seat) Leave() {
	if s.turn != nil {
		s.turn.End()
		s.turn = nil
	}
}

// Do runs a short piece of work on a core.
func Do(ctx context.Context, work func()) error {
	turn, err := Take(ctx)
	if err == nil {
		defer turn.End()
		work()
	}
	return err
}
