package main

import (
	"context"
	"errors"
	"fmt"

	"bmc"
	"bmc/frontend"
	"bmc/report"
)

// compare puts the old model's claims to both models.
func (s *session) compare(ctx context.Context) error {
	for _, path := range s.files {
		if language, _ := frontend.For(path); language.Structured {
			return fmt.Errorf("bmc compare is for Writ models, and %s is not one", path)
		}
	}
	if s.files[0] == frontend.Stdin && s.files[1] == frontend.Stdin {
		return errors.New("only one of the two models can come from standard input")
	}
	ctx, cancel := s.limited(ctx)
	defer cancel()
	progress, stopProgress := showProgress(s.console)
	defer stopProgress()

	old, err := s.load(ctx, s.files[0], s.loading)
	if err != nil {
		return err
	}
	s.loading.Claims, s.loading.NoClaims = old.Claims(), old.Claims() == ""
	updated, err := s.load(ctx, s.files[1], s.loading)
	if err != nil {
		return err
	}
	s.options.NoInformation = true
	job, err := bmc.Plan(s.options, old, updated)
	if err != nil {
		return err
	}
	bmc.Drain(progress.follow(ctx, job))

	comparison := report.Compare(job.Checks[0], job.Checks[1])
	s.conclude(comparison.Status())
	defer s.complainOfEngines(job.Checks)
	if s.json {
		return comparison.WriteJSON(s.console)
	}
	s.console.print(report.Text{Colour: s.console.colour}.Comparison(comparison))
	return nil
}
