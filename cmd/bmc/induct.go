package main

import (
	"context"

	"bmc/report"
)

// induct says whether each module's invariants are inductive together.
func (s *session) induct(ctx context.Context) error {
	ctx, cancel := s.limited(ctx)
	defer cancel()
	model, err := s.load(ctx, nil, s.files[0], s.loading)
	if err != nil {
		return err
	}
	inductions, failure := model.Induct(ctx, s.options)
	for i, in := range inductions {
		s.conclude(report.Status(in.Status()))
		if s.json {
			err = in.WriteJSON(s.console)
			continue
		} else if i > 0 {
			s.console.print("\n")
		}
		s.console.print(in.Text(s.console.colour))
	}
	if failure != nil {
		return failure
	}
	return err
}
