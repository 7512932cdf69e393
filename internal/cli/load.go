package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"bmc/frontend"
	"bmc/internal/memory"
	"bmc/report"
	"bmc/system/model"
	"bmc/system/source"
)

// load reads a file, and returns a check for each of its models. If a limit or a signal comes first, it
// returns one check that says so, and leaves the front end to end with the program.
func (s *session) load(ctx context.Context, settings *settings, path string) ([]*report.Check, error) {
	var models []*model.Model
	loaded := make(chan error, 1)
	options := settings.load
	go func() {
		loaded <- guarded(func() (err error) {
			models, err = frontend.Load(path, options)
			return err
		})
	}()
	unread := func(cause string) []*report.Check {
		named := &model.Model{Language: settings.language, File: path}
		return []*report.Check{{Model: named, Options: settings.engine, Unread: cause + " while reading " + path}}
	}
	for {
		select {
		case err := <-loaded:
			if err != nil {
				return nil, err
			}
			s.warn(models)
			var checks []*report.Check
			for _, m := range models {
				checks = append(checks, &report.Check{Model: m, Questions: m.Questions, Options: settings.engine})
			}
			return checks, nil
		case <-ctx.Done():
			return unread(context.Cause(ctx).Error()), nil
		case <-time.After(50 * time.Millisecond):
			if limit := settings.engine.Memory; limit > 0 && exceeds(limit) {
				return unread(fmt.Sprintf("reached the memory limit of %s", humanize.IBytes(limit))), nil
			}
		}
	}
}

// exceeds reports whether this process is known to hold more than a number of bytes.
func exceeds(limit uint64) bool {
	held, err := memory.Tree(os.Getpid())
	return err == nil && held > limit
}

// warn prints each warning once, though modules that extend one another share theirs, as do two models with
// one claims file.
func (s *session) warn(models []*model.Model) {
	for _, m := range models {
		for _, warning := range m.Warnings {
			if text := warning.String(); !s.warned[text] {
				s.warned[text] = true
				s.console.complain(source.Diagnostics{warning})
			}
		}
	}
}

// loadAsked loads the command's file, and returns the checks that --only leaves something to ask.
func (s *session) loadAsked(ctx context.Context, settings *settings) ([]*report.Check, error) {
	checks, err := s.load(ctx, settings, settings.files[0])
	if err == nil {
		err = narrow(checks, settings.only)
	}
	return slices.DeleteFunc(checks, func(check *report.Check) bool { return check.Narrowed && len(check.Questions) == 0 }), err
}

// narrow keeps only the named questions. Without names it keeps all.
func narrow(checks []*report.Check, names []string) error {
	if len(names) == 0 || slices.ContainsFunc(checks, func(check *report.Check) bool { return check.Unread != "" }) {
		return nil
	}
	var known []string
	listed := map[string]bool{}
	for _, check := range checks {
		for _, q := range check.Questions {
			if !listed[q.Name] {
				known, listed[q.Name] = append(known, q.Name), true
			}
		}
		check.Narrowed = true
		check.Questions = slices.DeleteFunc(slices.Clone(check.Questions), func(q *model.Question) bool { return !slices.Contains(names, q.Name) })
	}
	for _, name := range names {
		if !listed[name] {
			return unknownName("question", name, known)
		}
	}
	return nil
}
