package solver

import (
	"cmp"
	"context"
	"errors"
	"syscall"
	"time"

	"bmc/internal/cores"
)

// conversation is an exchange of SMT-LIB text with one process.
type conversation struct {
	ctx      context.Context
	pool     *Pool
	patience time.Duration
	process  *process
	unsent   []byte
	served   time.Duration
	sent     int
	// failure ends the conversation for good, and owesReply says that it came in the middle of a query.
	failure   error
	owesReply bool
}

// Close ends the conversation.
func (c *conversation) Close() {
	if c.process == nil {
		return
	}
	// After heavy work a process would keep its memory, and a reset would take longer than a start.
	light := c.served < 250*time.Millisecond && c.sent < 1<<18
	if light && c.failure == nil {
		c.pool.retire(c.process, true, false)
	} else {
		go c.pool.retire(c.process, light && c.owesReply, true)
	}
	c.process = nil
}

var errInterrupted = errors.New("other work is due the core")

// exchange runs the solver, in turns, until it replies.
func (c *conversation) exchange(text []byte) (Reply, error) {
	c.unsent = text
	for before := c.served; ; {
		turn, err := cores.Take(c.ctx)
		if err != nil {
			return Reply{}, err
		}
		answer, err := c.spend(turn, before)
		if turn.End(); !errors.Is(err, errInterrupted) {
			return answer, err
		}
	}
}

// resume sends the solver a query, or without one lets it go on with the last.
func (c *conversation) resume() (err error) {
	if c.unsent == nil {
		c.process.signal(syscall.SIGCONT)
		return nil
	}
	if c.process == nil {
		if c.process, err = c.pool.borrow(); err != nil {
			return err
		}
	}
	// A failed write means that the solver has ended, which its replies report.
	go func(p *process, text []byte) { _, _ = p.input.Write(text) }(c.process, c.unsent)
	c.sent, c.unsent = c.sent+len(c.unsent), nil
	return nil
}

// spend waits, for one turn, for the reply to a query that began when the conversation had been served so much.
func (c *conversation) spend(turn *cores.Turn, before time.Duration) (Reply, error) {
	if err := c.resume(); err != nil {
		return Reply{}, err
	}
	tick := time.NewTicker(cores.Quantum)
	defer tick.Stop()
	for {
		began := time.Now()
		select {
		case answer, open := <-c.process.replies:
			if c.served += time.Since(began); !open {
				return Reply{}, cmp.Or(c.ctx.Err(), c.process.failure)
			}
			return answer, nil
		case <-c.ctx.Done():
			c.owesReply = true
			return Reply{}, c.ctx.Err()
		case <-tick.C:
		}
		if c.served += time.Since(began); c.patience > 0 && c.served-before > c.patience {
			return Reply{}, ErrImpatient
		}
		if turn.Overdue() {
			c.process.signal(syscall.SIGSTOP)
			return Reply{}, errInterrupted
		}
	}
}
