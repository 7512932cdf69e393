package spec

import (
	"context"
	"time"

	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/term"
)

// newModel pairs the two faces of a module. Closeness counts how often its encoding has been refined.
func newModel(p *tree.Program, machine *interp.Machine, closeness int) *model.Model {
	encoder := formulas.New(p, closeness)
	m := &model.Model{Language: model.Spec, Structured: true, Module: p.Name, Scope: scopeOf(p), Machine: machine}
	m.System = func(ctx context.Context) (*model.System, error) {
		system, err := encoder.System(ctx, func() []*value.Value { return soleInitial(ctx, p, machine) })
		if err == nil {
			system.Bridge = bridge{encoder, machine}
		}
		return system, err
	}
	m.Refine = func() (*model.Model, error) {
		if improvable, err := encoder.Improvable(); !improvable {
			return nil, err
		}
		closer := newModel(p, machine, closeness+1)
		closer.File, closer.Warnings = m.File, m.Warnings
		return closer, nil
	}

	ask := func(keyword, name, description string, goal func(*formulas.Encoder) formulas.Goal, find interp.Finder) *model.Question {
		q := question(find)
		q.Keyword, q.Name, q.Description, q.Goal = keyword, name, description, goal(encoder)
		q.Sketch = func(ctx context.Context) (*term.Term, error) { return goal(encoder.Sketcher())(ctx) }
		m.Questions = append(m.Questions, q)
		return q
	}
	for _, claim := range p.Claims {
		goal := func(e *formulas.Encoder) formulas.Goal { return e.Claim(claim) }
		if q := ask("invariant", claim.Name, claim.Text, goal, machine.Claim(claim)); claim.Possible {
			q.Keyword, q.Modality = "possible", model.Possible
		}
	}
	for _, f := range p.Routines {
		if f.Kind != tree.Func {
			continue
		}
		ambiguous := func(e *formulas.Encoder) formulas.Goal { return e.Ambiguous(f) }
		endless := func(e *formulas.Encoder) formulas.Goal { return e.Endless(f) }
		ask("deterministic", "deterministic."+f.Name, f.Name+" has at most one outcome", ambiguous, machine.Ambiguous(f))
		if f.Recursive {
			ask("terminates", "terminates."+f.Name, "no call of "+f.Name+" re-enters one in progress", endless, machine.Endless(f))
		}
	}
	if len(p.Threads) > 0 {
		ask("deadlock", "deadlock", "some thread can step, unless all have finished", (*formulas.Encoder).Deadlock, machine.Deadlock())
	}
	ask("never", "scope-exceeded", "no branch is cut for leaving the scope", (*formulas.Encoder).Exceeded, machine.Exceeded()).Role = model.Cut
	return m
}

func question(find interp.Finder) *model.Question {
	return &model.Question{
		Test: func(ctx context.Context, s model.State) (bool, error) {
			evidence, err := find(ctx, s)
			return evidence != nil, err
		},
		Explain: func(ctx context.Context, s model.State) (model.Evidence, error) {
			evidence, err := find(ctx, s)
			if evidence == nil {
				return model.Evidence{}, err
			}
			return *evidence, err
		},
	}
}

// soleInitial returns the globals of the initial state if the interpreter soon finds that there is just one.
func soleInitial(ctx context.Context, p *tree.Program, machine *interp.Machine) []*value.Value {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var states []model.State
	err := machine.Initial(ctx, func(s model.State) bool {
		states = append(states, s)
		return len(states) < 2
	})
	var globals []*value.Value
	for i := 0; err == nil && len(states) == 1 && i < len(p.Globals); i++ {
		globals = append(globals, machine.Value(states[0], p.Globals[i]))
	}
	return globals
}
