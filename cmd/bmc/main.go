// Command bmc checks Writ models and Spec modules with an SMT solver. Run "bmc --help" for its use.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"bmc"
	"bmc/internal/panics"
	"bmc/report"
)

func main() {
	// A crash that nothing recovers would exit with 2, which means bad input. This makes it abort instead.
	debug.SetTraceback("crash")
	// Searches fill every core. With threads to spare, the scheduler and the solvers' pipes need not wait for them.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	// With a handler, writing to a closed pipe is an error and not sudden death, so solvers get stopped.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, stop := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		stop(errors.New("interrupted"))
		signal.Stop(signals) // a second signal ends the program even if its output is blocked
	}()

	s := &session{console: newConsole(os.Stdout, os.Stderr, stop), warned: map[string]bool{}}
	s.attempt(func() error { return s.commands().Run(ctx, os.Args) })
	if err := s.console.close(); !errors.Is(err, syscall.EPIPE) {
		s.attempt(func() error { return err })
	}
	os.Exit(int(s.status))
}

// session is one run of the program.
type session struct {
	settings
	console *console
	status  report.Status
	// warned has the warnings printed so far.
	warned map[string]bool
}

// conclude lets a status count towards the exit status.
func (s *session) conclude(status report.Status) { s.status = report.Worst(s.status, status) }

// attempt runs some work and reports the error that ends it. Short of a crash, the input or the usage is at fault.
func (s *session) attempt(work func() error) {
	status := report.Broken
	err := panics.Catch(func() error {
		err := work()
		if !errors.Is(err, bmc.ErrInternal) {
			status = report.BadInput
		}
		return err
	})
	if err != nil {
		s.console.complain(err)
		s.conclude(status)
	}
}
