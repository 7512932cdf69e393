package solver

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Pool runs the solvers of one check. It reuses a process after a short conversation, because a reset
// costs a tenth of a start.
type Pool struct {
	args    []string
	version atomic.Pointer[string]

	mu     sync.Mutex
	idle   []*process
	alive  map[*process]bool
	closed bool
}

// NewPool returns a pool of the solver with this command line; "" is z3. It starts nothing yet.
func NewPool(commandLine string) *Pool {
	return &Pool{args: arguments(commandLine), alive: map[*process]bool{}}
}

// Version is the solver's name and version, or "" before one has spoken.
func (p *Pool) Version() string {
	if version := p.version.Load(); version != nil {
		return *version
	}
	return ""
}

// Find fails if the solver is not installed.
func (p *Pool) Find() error { return find(p.args[0]) }

// Greet starts a solver and has it decide a triviality, which shows that it works and leaves it ready.
func (p *Pool) Greet(ctx context.Context) error {
	s := p.Open(ctx, Config{Logic: BitVectors})
	defer s.Close()
	_, err := s.Check(s.Terms().BoolVar())
	return err
}

// Close kills every solver and waits until they are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	alive := p.alive
	p.alive, p.idle, p.closed = nil, nil, true
	p.mu.Unlock()
	for process := range alive {
		process.kill()
	}
	for process := range alive {
		bury(process)
	}
}

func bury(p *process) {
	p.kill()
	for open := true; open; {
		_, open = <-p.replies
	}
}

func (p *Pool) borrow() (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, context.Canceled
	}
	if last := len(p.idle) - 1; last >= 0 {
		process := p.idle[last]
		p.idle = p.idle[:last]
		return process, nil
	}
	process, err := start(p.args, func(version string) { p.version.Store(&version) })
	if err == nil {
		p.alive[process] = true
	}
	return process, err
}

// retire takes a process back. If it still owes a reply it gets a moment to give it.
func (p *Pool) retire(process *process, reusable, owesReply bool) {
	const mostIdle = 4
	if reusable && owesReply {
		select {
		case _, reusable = <-process.replies:
		case <-time.After(25 * time.Millisecond):
			reusable = false
		}
	}
	if reusable {
		_, err := process.input.Write([]byte("(reset)\n"))
		reusable = err == nil
	}
	p.mu.Lock()
	reusable = reusable && !p.closed && len(p.idle) < mostIdle
	if reusable {
		p.idle = append(p.idle, process)
	}
	p.mu.Unlock()
	if !reusable {
		bury(process)
		p.mu.Lock()
		delete(p.alive, process)
		p.mu.Unlock()
	}
}
