package main

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"bmc"
	"bmc/report"
	"bmc/system/model"
)

// check is the default command.
func (s *session) check(ctx context.Context) error {
	if s.watching {
		return s.watch(ctx)
	}
	_, err := s.checkOnce(ctx, nil)
	return err
}

// checkOnce reports on the command's file. It passes the model to onLoad, which may be nil, even if it is at fault.
func (s *session) checkOnce(ctx context.Context, onLoad func(*bmc.Model)) ([]*report.Check, error) {
	ctx, cancel := s.limited(ctx)
	defer cancel()
	progress, stopProgress := showProgress(s.console)
	defer stopProgress()

	job, err := s.plan(ctx, onLoad)
	if err != nil {
		return nil, err
	}
	if err := s.prepareOutputs(); err != nil {
		return nil, err
	}
	events := progress.follow(ctx, job)
	defer func() {
		cancel()
		bmc.Drain(events) // whatever goes wrong in the report, no solver outlives it
	}()
	if !s.json {
		printText(s.console, job.Checks, events)
	} else if err := printJSON(s.console, job.Checks, events); err != nil {
		return nil, err
	}
	s.complainOfEngines(job.Checks)
	for _, check := range job.Checks {
		s.conclude(check.Status())
	}
	progress.enter("writing")
	return job.Checks, s.writeOutputs(ctx, job.Checks)
}

// load reads a file and prints each warning once, though two models with one claims file share theirs. A limit or a
// signal is no error here: the report tells of it.
func (s *session) load(ctx context.Context, fsys fs.FS, path string, options bmc.LoadOptions) (*bmc.Model, error) {
	options.Stdin = os.Stdin
	model, err := bmc.LoadFS(ctx, fsys, path, options)
	for _, warning := range model.Warnings() {
		if !s.warned[warning] {
			s.warned[warning] = true
			s.console.relay(warning)
		}
	}
	if errors.Is(err, bmc.ErrStopped) {
		err = nil
	}
	return model, err
}

func (s *session) loadSole(ctx context.Context) (*model.Model, error) {
	loaded, err := s.load(ctx, nil, s.files[0], s.loading)
	if err != nil {
		return nil, err
	}
	return loaded.Sole()
}

// plan loads the command's file and chooses its questions.
func (s *session) plan(ctx context.Context, onLoad func(*bmc.Model)) (*bmc.Job, error) {
	model, err := s.load(ctx, nil, s.files[0], s.loading)
	if onLoad != nil {
		onLoad(model)
	}
	if err != nil {
		return nil, err
	}
	return bmc.Plan(s.options, model)
}

// complainOfEngines prints the engines' errors, each once: a missing solver is missing for every module.
func (s *session) complainOfEngines(checks []*report.Check) {
	printed := map[string]bool{}
	for _, check := range checks {
		if check.Err != nil && !printed[check.Err.Error()] {
			printed[check.Err.Error()] = true
			s.console.complain(check.Err)
		}
	}
}
