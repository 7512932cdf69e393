// Package cli is the command line of bmc: its commands and flags, signals, output files and exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v2"

	"bmc/internal/panics"
	"bmc/report"
	"bmc/system/source"
)

// Main runs bmc with the arguments after the program's name, and returns its exit status.
func Main(args []string) int {
	// A crash that nothing recovers would exit with 2, which means bad input. This makes it abort instead.
	debug.SetTraceback("crash")
	// With a handler, writing to a closed pipe is an error and not sudden death, so solvers get stopped.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		stop(errors.New("interrupted"))
		signal.Stop(signals) // a second signal ends the program even if its output is blocked
	}()

	s := &session{console: newConsole(os.Stdout, os.Stderr, stop), warned: map[string]bool{}}
	if err := guarded(func() error { return s.run(ctx, args) }); err != nil {
		s.fail(err)
	}
	if err := s.console.close(); err != nil && !errors.Is(err, syscall.EPIPE) {
		s.fail(err)
	}
	return int(s.status)
}

// session is one run of the program.
type session struct {
	console *console
	status  report.Status
	// warned has the warnings printed so far.
	warned map[string]bool
}

// command is one thing that bmc can do.
type command struct {
	name, summary string
	// operands names the files that it takes.
	operands []string
	flags    []cli.Flag
	// usages has the help for flags that mean something narrower in this command.
	usages   map[cli.Flag]string
	examples string
	run      func(*session, context.Context, *settings) error
}

func (s *session) run(ctx context.Context, args []string) error {
	line, err := parseLine(args)
	if err != nil {
		return err
	}
	if line.has(helpFlag) {
		s.console.print(help(line))
		return nil
	}
	app := &cli.App{
		Name: "bmc", Writer: s.console, HideHelpCommand: true, HideVersion: true, DisableSliceFlagSeparator: true,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	for _, c := range commands {
		app.Commands = append(app.Commands, &cli.Command{
			Name: c.name, Flags: c.flags, HideHelp: true,
			OnUsageError: func(_ *cli.Context, err error, _ bool) error { return err },
			Action:       func(flags *cli.Context) error { return s.perform(line, flags) },
		})
	}
	return app.RunContext(ctx, line.canonical())
}

func (s *session) perform(line *commandLine, flags *cli.Context) error {
	if flags.Bool(versionFlag.Name) {
		s.console.print(version(flags.Context, flags.String(solverFlag.Name)))
		return nil
	}
	settings, err := readSettings(line, flags)
	if err != nil {
		return err
	}
	return line.command.run(s, flags.Context, settings)
}

// conclude lets a status count towards the exit status.
func (s *session) conclude(status report.Status) { s.status = report.Worst(s.status, status) }

// fail reports an error that ends a command. Short of a crash, the input or the usage is at fault.
func (s *session) fail(err error) {
	s.console.complain(err)
	if errors.As(err, new(crash)) {
		s.conclude(report.Broken)
	}
	s.conclude(report.BadInput)
}

// crash is a recovered panic.
type crash struct{ error }

// guarded runs work and returns its error, or its panic as a crash.
func guarded(work func() error) (err error) {
	if cause := panics.Catch(func() error { err = work(); return nil }); cause != nil {
		return crash{cause}
	}
	return err
}

// unknownName is the error for a name that is none of those on offer.
func unknownName(what, name string, known []string) error {
	if hint := source.DidYouMean(name, known); hint != "" {
		return fmt.Errorf("unknown %s %s%s", what, name, hint)
	}
	return fmt.Errorf("unknown %s %s; choose from %s", what, name, report.Abridged(known, 12))
}
