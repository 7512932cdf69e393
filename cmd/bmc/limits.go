package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"bmc"
	"bmc/internal/memory"
	"bmc/internal/panics"
	"bmc/report"
)

func (s *settings) ceiling() uint64 { return cmp.Or(s.options.Memory, memory.Ceiling()) }

// limited returns a context that ends at the time limit, if there is one. A check sees to the memory limit itself.
func (s *settings) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	// What earlier work has left behind must not count against this.
	if held, err := memory.Tree(os.Getpid()); err == nil && held > s.ceiling()/2 {
		debug.FreeOSMemory()
	}
	if s.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, s.timeout, fmt.Errorf("timed out after %v", s.timeout))
}

// held returns a context that ends at either limit.
func (s *settings) held(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := s.limited(ctx)
	ctx, release := memory.Within(ctx, s.ceiling())
	return ctx, func() { release(); cancel() }
}

// bounded runs work that starts no solver under the limits. If they or a signal end it, that leaves the command open.
func (s *session) bounded(ctx context.Context, work func(context.Context) error) error {
	const patience = 250 * time.Millisecond // work that takes longer to notice is left to end with the program
	ctx, cancel := s.held(ctx)
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		var err error
		if crash := panics.Catch(func() error { err = work(ctx); return nil }); crash != nil {
			err = fmt.Errorf("%w: %w", bmc.ErrInternal, crash)
		}
		ended <- err
	}()
	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
		select {
		case err = <-ended:
		case <-time.After(patience):
			err = ctx.Err()
		}
	}
	if err == nil || ctx.Err() == nil && !errors.Is(err, bmc.ErrStopped) {
		return err
	}
	s.leaveOpen(cmp.Or(context.Cause(ctx), err))
	return nil
}

// leaveOpen reports what has cut a command's output short.
func (s *session) leaveOpen(cause error) {
	if s.conclude(report.Open); !errors.Is(cause, errOutputClosed) {
		s.console.complain(fmt.Errorf("%w; the output is incomplete", cause))
	}
}
