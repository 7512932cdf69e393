package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"bmc/encode/export"
	"bmc/frontend"
	"bmc/internal/measure"
	"bmc/report"
	"bmc/system/model"
	"bmc/system/source"
)

// This file has the commands whose whole work is another package's.

// export writes a model for another tool.
func (s *session) export(ctx context.Context) error {
	if formats := append(slices.Clone(export.Formats), "writ"); !slices.Contains(formats, s.format) {
		return fmt.Errorf("bmc export needs --format, which is one of %s%s", strings.Join(formats, ", "), source.DidYouMean(s.format, formats))
	}
	switch {
	case s.format == "aiger" && isTerminal(s.console.out):
		return errors.New("AIGER is binary; send it to a file with > model.aig")
	case s.format == "writ":
		return s.bounded(ctx, s.exportWrit)
	}
	return s.bounded(ctx, func(ctx context.Context) error {
		job, err := s.plan(ctx, nil)
		if err != nil {
			return err
		}
		var modules []string
		for _, check := range job.Checks {
			modules = append(modules, check.Model.Module)
		}
		switch check := job.Checks[0]; {
		case len(modules) > 1:
			return fmt.Errorf("choose one module to export with --module: %s", strings.Join(modules, ", "))
		case check.Unread != "":
			s.leaveOpen(errors.New(check.Unread))
		case check.Model.Sizes != nil:
			return errors.New("bmc export takes one size; give --grow a number")
		default:
			err = export.Write(ctx, s.console, check.Model, check.Questions, s.format, check.Options.Bound)
			if ctx.Err() == nil {
				s.conclude(report.StatusOfError(err))
			}
		}
		return err
	})
}

func (s *session) exportWrit(context.Context) error {
	for _, name := range strings.Fields(askingFlags) {
		if name != "grow" && s.line.IsSet(name) {
			return fmt.Errorf("%s does not apply to --format writ, which writes the model and no questions", dashed(name))
		}
	}
	return frontend.ExportWrit(s.console, s.files[0], frontend.Options{Grow: s.loading.Grow, NoClaims: true, Stdin: os.Stdin})
}

// bench runs this program once for each engine. The limits are for each of those runs.
func (s *session) bench(ctx context.Context) error {
	if slices.ContainsFunc(s.loading.Grow, func(size string) bool { return strings.HasSuffix(size, "=any") }) {
		return errors.New("bmc bench takes one size; give --grow a number")
	}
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
			if name := flag.Names()[0]; flag.IsSet() && name != "json" && name != "stdin" {
				args = append(args, dashed(name)+"="+value)
			}
		}
	}
	err = measure.Engines(ctx, s.console, executable, append(args, "--", s.files[0]), s.json)
	switch run := new(measure.RunError); {
	case errors.As(err, &run) && report.Status(run.Exit) == report.BadInput:
		s.console.relay(run.Message)
		s.conclude(report.BadInput)
	case ctx.Err() != nil:
		s.leaveOpen(context.Cause(ctx))
	case err != nil:
		s.conclude(report.StatusOfError(err))
		return err
	}
	return nil
}

// query answers one of the queries in a Writ model's claims.
func (s *session) query(ctx context.Context) error {
	return s.bounded(ctx, func(ctx context.Context) error {
		m, err := s.loadSole(ctx)
		if err != nil {
			return err
		}
		var names []string
		for _, table := range m.Queries {
			names = append(names, table.Name)
		}
		i := slices.Index(names, s.files[1])
		if len(names) == 0 {
			return fmt.Errorf("%s has no query; a Writ model has them in its .claims file, or in that of --claims", m.File)
		} else if i < 0 {
			return fmt.Errorf("unknown query %s; choose from %s", s.files[1], report.Abridged(names, 12))
		}
		if s.at != nil {
			if m, err = fromState(ctx, m, *s.at); err != nil {
				return err
			}
		}
		s.console.print(s.console.text().Query(m.Queries[i]))
		return nil
	})
}

// fromState returns a Writ model as it is from the state that has a number in breadth-first order.
func fromState(ctx context.Context, m *model.Model, number int) (*model.Model, error) {
	var found model.State
	count := 0
	err := explore(ctx, m.Machine, func(_ bool, state model.State, _ *model.Edges) (bool, error) {
		found, count = state, count+1
		return count <= number, nil
	})
	if err != nil {
		return nil, err
	} else if count <= number {
		return nil, fmt.Errorf("--at %d is past the last state, which is %d", number, count-1)
	}
	return m.Inspector.Seek(ctx, "(and)", found)
}
