package solver

import (
	"context"
	"slices"
	"sync"
	"time"
)

// quantum is how long a solver runs before it may have to let another have its core.
const quantum = 25 * time.Millisecond

// turns shares the cores among solvers. Whoever has had the least time, in proportion to its weight, goes
// next, so an easy query waits a quantum or two however hard the others are.
type turns struct {
	mu      sync.Mutex
	free    int
	waiting []waiter // least served first
}

type waiter struct {
	served time.Duration
	ready  chan struct{}
}

// take waits for a core.
func (t *turns) take(ctx context.Context, served time.Duration) error {
	t.mu.Lock()
	if t.free > 0 {
		t.free--
		t.mu.Unlock()
		return nil
	}
	self := waiter{served, make(chan struct{})}
	place, _ := slices.BinarySearchFunc(t.waiting, served+1, func(w waiter, d time.Duration) int { return int(w.served - d) })
	t.waiting = slices.Insert(t.waiting, place, self)
	t.mu.Unlock()
	select {
	case <-self.ready:
		return nil
	case <-ctx.Done():
	}
	t.mu.Lock()
	place = slices.Index(t.waiting, self)
	if place >= 0 {
		t.waiting = slices.Delete(t.waiting, place, place+1)
	}
	t.mu.Unlock()
	if place < 0 {
		t.give()
	}
	return ctx.Err()
}

// give hands a core on.
func (t *turns) give() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.waiting) == 0 {
		t.free++
		return
	}
	close(t.waiting[0].ready)
	t.waiting = t.waiting[1:]
}

// overdue reports whether somebody who has been served less is waiting.
func (t *turns) overdue(served time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.waiting) > 0 && t.waiting[0].served < served
}
