package solver

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// quantum is how long a solver runs before it looks whether another is due its core.
const quantum = 25 * time.Millisecond

// turns shares the cores among solvers. Whoever has had the least time, in proportion to its share, goes next
// and interrupts whoever has had the most, so an easy query does not wait however hard the others are.
type turns struct {
	cores int

	mu      sync.Mutex
	running []*turn
	waiting []*turn // least served first
}

// turn is one stay on a core.
type turn struct {
	served time.Duration
	// begun is closed when the turn has a core. Then wanted hears when another is due it.
	begun, wanted chan struct{}
}

func byServed(a, b *turn) int { return cmp.Compare(a.served, b.served) }

// take waits for a core.
func (t *turns) take(ctx context.Context, served time.Duration) (*turn, error) {
	own := &turn{served, make(chan struct{}), make(chan struct{}, 1)}
	t.mu.Lock()
	t.waiting = append(t.waiting, own)
	slices.SortStableFunc(t.waiting, byServed)
	t.fill()
	if longest := slices.MaxFunc(t.running, byServed); len(t.waiting) > 0 && served < longest.served {
		select {
		case longest.wanted <- struct{}{}:
		default:
		}
	}
	t.mu.Unlock()
	select {
	case <-own.begun:
		return own, nil
	case <-ctx.Done():
		t.end(own)
		return nil, ctx.Err()
	}
}

// fill hands out the free cores.
func (t *turns) fill() {
	for len(t.running) < t.cores && len(t.waiting) > 0 {
		close(t.waiting[0].begun)
		t.running, t.waiting = append(t.running, t.waiting[0]), t.waiting[1:]
	}
}

// end gives up a core, or the wait for one.
func (t *turns) end(own *turn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	isOwn := func(other *turn) bool { return other == own }
	t.running, t.waiting = slices.DeleteFunc(t.running, isOwn), slices.DeleteFunc(t.waiting, isOwn)
	t.fill()
}

// overdue notes how much a running turn has been served, and reports whether one that has had less is waiting.
func (t *turns) overdue(own *turn, served time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	own.served = served
	return len(t.waiting) > 0 && t.waiting[0].served < served
}
