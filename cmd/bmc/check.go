package main

import (
	"context"
	"errors"
	"os"

	"bmc"
	"bmc/report"
)

// check is the default command.
func (s *session) check(ctx context.Context) error {
	ctx, cancel := s.limited(ctx)
	defer cancel()
	progress, stopProgress := showProgress(s.console)
	defer stopProgress()

	job, err := s.plan(ctx)
	if err != nil {
		return err
	}
	if err := s.prepareOutputs(); err != nil {
		return err
	}
	events := progress.follow(ctx, job)
	defer func() {
		cancel()
		bmc.Drain(events) // whatever goes wrong in the report, no solver outlives it
	}()
	if !s.json {
		printText(s.console, job.Checks, events)
	} else if err := printJSON(s.console, job.Checks, events); err != nil {
		return err
	}
	s.complainOfEngines(job.Checks)
	for _, check := range job.Checks {
		s.conclude(check.Status())
	}
	return s.writeOutputs(job.Checks)
}

// load reads a file and prints each warning once, though two models with one claims file share theirs. A limit or a
// signal is no error here: the report tells of it.
func (s *session) load(ctx context.Context, path string, options bmc.LoadOptions) (*bmc.Model, error) {
	options.Stdin = os.Stdin
	model, err := bmc.Load(ctx, path, options)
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

// plan loads the command's file and chooses its questions.
func (s *session) plan(ctx context.Context) (*bmc.Job, error) {
	model, err := s.load(ctx, s.files[0], s.loading)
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
