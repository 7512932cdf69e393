package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"bmc/encode/export"
	"bmc/internal/measure"
	"bmc/report"
)

// This file has the commands whose whole work is another package's.

// export writes a model for another tool.
func (s *session) export(ctx context.Context) error {
	if s.format == "" {
		return fmt.Errorf("bmc export needs --format, which is one of %s", strings.Join(export.Formats, ", "))
	}
	if s.format == "aiger" && isTerminal(s.console.out) {
		return errors.New("AIGER is binary; send it to a file with > model.aig")
	}
	ctx, cancel := s.limited(ctx)
	defer cancel()
	job, err := s.plan(ctx)
	if err != nil {
		return err
	}
	checks := job.Checks
	if len(checks) > 1 {
		var modules []string
		for _, check := range checks {
			modules = append(modules, check.Model.Module)
		}
		return fmt.Errorf("choose one module to export with --module: %s", strings.Join(modules, ", "))
	}
	if check := checks[0]; check.Unread != "" {
		s.console.complain(errors.New(check.Unread))
		s.conclude(report.Open)
	} else {
		s.concludeFrom(ctx, export.Write(ctx, s.console, check.Model, check.Questions, s.format, check.Options.Bound))
	}
	return nil
}

// bench runs this program once for each engine. The limits are for each of those runs.
func (s *session) bench(ctx context.Context) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	var args []string
	for _, flag := range s.line.Flags {
		values, repeated := flag.Get().([]string)
		if !repeated {
			values = []string{fmt.Sprint(flag.Get())}
		}
		for _, value := range values {
			if name := flag.Names()[0]; flag.IsSet() && name != "json" {
				args = append(args, dashed(name)+"="+value)
			}
		}
	}
	err = measure.Engines(ctx, s.console, executable, append(args, "--", s.files[0]), s.json)
	if run := new(measure.RunError); errors.As(err, &run) && report.Status(run.Exit) == report.BadInput {
		s.console.relay(run.Message)
		s.conclude(report.BadInput)
		return nil
	}
	s.concludeFrom(ctx, cmp.Or(err, context.Cause(ctx)))
	return nil
}

// concludeFrom reports how delegated work failed, if it did.
func (s *session) concludeFrom(ctx context.Context, err error) {
	switch {
	case err == nil:
	case errors.Is(context.Cause(ctx), errOutputClosed):
		s.conclude(report.Open)
	case ctx.Err() != nil:
		s.console.complain(fmt.Errorf("%w; the output is incomplete", context.Cause(ctx)))
		s.conclude(report.Open)
	default:
		s.console.complain(err)
		s.conclude(report.StatusOfError(err))
	}
}
