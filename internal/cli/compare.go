package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bmc/frontend"
	"bmc/report"
	"bmc/system/model"
)

// compare puts the old model's claims to both models.
func (s *session) compare(ctx context.Context, settings *settings) error {
	for _, path := range settings.files {
		if language, _ := frontend.LanguageOf(path); language != model.Writ {
			return fmt.Errorf("bmc compare is for Writ models, and %s is not one", path)
		}
	}
	if settings.files[0] == frontend.Stdin && settings.files[1] == frontend.Stdin {
		return errors.New("only one of the two models can come from standard input")
	}
	ctx, cancel := settings.limited(ctx)
	defer cancel()
	progress, stopProgress := showProgress(s.console)
	defer stopProgress()

	var checks []*report.Check
	for _, path := range settings.files {
		loaded, err := s.load(ctx, settings, path)
		if err != nil {
			return err
		}
		check := loaded[0]
		check.Questions = slices.DeleteFunc(slices.Clone(check.Questions), func(q *model.Question) bool { return q.Role.Informative() })
		checks = append(checks, check)
		settings.load.Claims, settings.load.NoClaims = check.Model.Claims, check.Model.Claims == ""
	}
	if err := narrow(checks, settings.only); err != nil {
		return err
	}
	drain(start(ctx, checks, progress))

	comparison := report.Compare(checks[0], checks[1])
	s.conclude(comparison.Status())
	defer s.complainOfEngines(checks)
	if settings.json {
		return comparison.WriteJSON(s.console)
	}
	s.console.print(report.Text{Colour: s.console.colour}.Comparison(comparison))
	return nil
}
