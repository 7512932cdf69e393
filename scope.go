package bmc

import (
	"context"
	"errors"
	"slices"
	"time"

	"bmc/system/model"
)

// This file keeps the bounds that a module does not state from deciding how a Walk goes.

// A Walk widens so many times for one move, and for so long.
const mostWidenings, wideningTime = 4, 2 * time.Second

// cutting names the unstated bounds among some limits that cut something in a state.
func (w *Walk) cutting(ctx context.Context, state model.State, limits []model.Limit) (bounds []string, err error) {
	for _, limit := range limits {
		reached := slices.ContainsFunc(w.module.Scope, func(s model.Setting) bool { return s.Name == limit.Bound && !s.Stated })
		if reached && limit.Reached != nil {
			if reached, err = limit.Reached.Test(ctx, state); err != nil {
				return nil, err
			}
		}
		if reached && !slices.Contains(bounds, limit.Bound) {
			bounds = append(bounds, limit.Bound)
		}
	}
	return bounds, nil
}

// Narrow names the bounds that the module does not state, and that keep some move from being on offer here.
func (w *Walk) Narrow(ctx context.Context) ([]string, error) {
	if w.module.Widening == nil {
		return nil, nil
	}
	return w.cutting(ctx, w.here.state, w.module.Widening.Runs)
}

// assumptions lists the unstated bounds whose very values may be why a state has a question's goal.
func (w *Walk) assumptions(q *model.Question) (facts []string) {
	for _, setting := range w.module.Scope {
		decides := func(l model.Limit) bool { return l.Bound == setting.Name && l.Effect == model.Decides }
		if !setting.Stated && w.module.Widening != nil && slices.ContainsFunc(w.module.Widening.LimitsOn(q), decides) {
			facts = append(facts, setting.Name+" = "+setting.Value+", which the module does not state")
		}
	}
	return facts
}

// widened returns a new Walk with more room in some bounds, or nil if there is none.
func (w *Walk) widened(ctx context.Context, bounds []string) *Walk {
	if len(bounds) == 0 || w.origin.Widening == nil || w.origin.Widening.Wider == nil {
		return nil
	}
	module, _ := w.origin.Widening.Wider(bounds) // one that is past a limit is as good as none
	if wider := (&Walk{about: w.about, chosen: true}); module != nil && wider.enter(ctx, module) == nil {
		return wider
	}
	return nil
}

// regrown returns the same run with more room in some bounds, or else in those that are narrow here. It may be nil.
func (w *Walk) regrown(ctx context.Context, bounds ...string) *Walk {
	if bounds == nil {
		bounds, _ = w.Narrow(ctx) // which names none if it fails
	}
	wider := w.widened(ctx, bounds)
	_, trace := w.Detail()
	initial := map[string]string{}
	for _, variable := range trace.Initial {
		initial[variable.Name] = textOf(variable.Value)
	}
	if wider == nil || wider.follow(ctx, true, initial, cuesOf(trace.Steps)) != nil {
		return nil
	}
	return wider
}

// onward returns the model from here on with a goal to reach. It is widened by taking the same run in a wider scope.
func (w *Walk) onward(ctx context.Context, goal string) (*model.Model, error) {
	m, err := w.module.Inspector.Seek(ctx, goal, w.here.state)
	if err == nil && m.Widening != nil {
		m.Widening.Wider = func(bounds []string) (*model.Model, error) {
			if wider := w.regrown(ctx, bounds...); wider != nil {
				return wider.onward(ctx, goal)
			}
			return nil, nil
		}
	}
	return m, err
}

// pursue is follow, in a wider scope where a move needs one.
func (w *Walk) pursue(ctx context.Context, afresh bool, initial map[string]string, cues []cue) error {
	began := w.Len()
	if afresh {
		began = 0
	}
	err := w.follow(ctx, afresh, initial, cues)
	var refusal *NotOnOfferError
	for at, tries := w, 0; errors.As(err, &refusal) && tries < mostWidenings; tries++ {
		brief, cancel := context.WithTimeout(ctx, wideningTime)
		var again error
		if at = at.regrown(brief); at != nil {
			again = at.follow(brief, false, nil, cues[at.Len()-began:])
		}
		if cancel(); at == nil {
			break
		} else if at.Len() > w.Len() {
			*w, err, tries = *at, again, -1
			if err != nil && !errors.As(err, &refusal) {
				return err
			}
		}
	}
	return err
}
