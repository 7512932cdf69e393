package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"bmc"
	"bmc/frontend"
	"bmc/report"
)

// compare puts the old model's claims to both models.
func (s *session) compare(ctx context.Context) error {
	var sides [2]fs.FS
	if s.git {
		old, err := openRevision(ctx, s.files[0], s.files[2])
		if err != nil {
			return err
		}
		updated, err := openRevision(ctx, s.files[1], s.files[2])
		if err != nil {
			return err
		}
		old.asking, updated.asking = old, old
		sides, s.files = [2]fs.FS{old, updated}, []string{s.files[2], s.files[2]}
	}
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

	s.loading.IsOld = true
	old, err := s.load(ctx, sides[0], s.files[0], s.loading)
	if err != nil {
		return err
	}
	s.loading.Claims, s.loading.NoClaims, s.loading.IsOld = old.Claims(), old.Claims() == "", false
	updated, err := s.load(ctx, sides[1], s.files[1], s.loading)
	if err != nil {
		return err
	}
	s.options.NoInformation = true
	job, err := bmc.Plan(s.options, old, updated)
	if err != nil {
		return err
	}
	bmc.Drain(progress.follow(ctx, job))
	for i := 0; s.git && i < len(sides); i++ {
		job.Checks[i].Model.File = s.line.Args().Get(i) + ":" + s.files[i]
	}

	comparison := report.Compare(job.Checks[0], job.Checks[1])
	s.conclude(comparison.Status())
	defer s.complainOfEngines(job.Checks)
	if s.json {
		return comparison.WriteJSON(s.console)
	}
	s.console.print(s.console.text().Comparison(comparison))
	return nil
}
