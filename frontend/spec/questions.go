package spec

import (
	"cmp"
	"context"
	"slices"

	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/term"
)

// asker makes a model and its questions.
type asker struct {
	*model.Model
	program *tree.Program
	machine *interp.Machine
	encoder *formulas.Encoder
	// reached has the questions about cuts, by name, and idle the routines that nothing runs.
	reached map[string]*model.Question
	idle    []idleRoutine
	sitesOf map[*model.Question][]tree.Site
}

// newModel pairs the two faces of a module. Closeness counts how often its encoding has been refined.
func newModel(p *tree.Program, machine *interp.Machine, closeness int, idle ...idleRoutine) *model.Model {
	return newAsker(p, machine, closeness, idle).Model
}

func newAsker(p *tree.Program, machine *interp.Machine, closeness int, idle []idleRoutine) *asker {
	encoder := formulas.New(p, closeness)
	m := &model.Model{Structured: true, File: p.Pos.File.Name, Module: p.Name, Scope: scopeOf(p), Machine: machine}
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
		closer := newModel(p, machine, encoder.Closer(), idle...)
		closer.File, closer.Warnings = m.File, m.Warnings
		for i, q := range m.Questions {
			if q.Subject != nil {
				closer.Questions = slices.Insert(closer.Questions, i, q)
			}
		}
		return closer, nil
	}

	a := &asker{m, p, machine, encoder, map[string]*model.Question{}, idle, map[*model.Question][]tree.Site{}}
	m.Symmetry = a.symmetry
	m.Widening = &model.Widening{Runs: a.runLimits(1), Own: map[string][]model.Limit{}}
	a.askClaims()
	a.askFunctions()
	if len(p.Threads) > 0 {
		a.looksAt(a.ask(model.Property, "deadlock", "deadlock", "some thread can step, unless all have finished", (*formulas.Encoder).Deadlock, machine.Deadlock()))
		m.Widening.Own["deadlock"] = a.runLimits(0)
	}
	a.askRanges()
	a.askFiring()
	a.askExceeded()
	return a
}

// goal builds a goal, or its sketch.
type goal func(*formulas.Encoder) formulas.Goal

func (a *asker) pose(role model.Role, keyword, name, description string, build goal, find interp.Finder) *model.Question {
	q := question(find)
	q.Role, q.Keyword, q.Name, q.Description, q.Goal = role, keyword, name, description, build(a.encoder)
	q.Sketch = func(ctx context.Context) (*term.Term, error) { return build(a.encoder.Sketcher())(ctx) }
	return q
}

func (a *asker) ask(role model.Role, keyword, name, description string, build goal, find interp.Finder) *model.Question {
	q := a.pose(role, keyword, name, description, build, find)
	a.Questions = append(a.Questions, q)
	return q
}

func (a *asker) askClaims() {
	for _, claim := range a.program.Claims {
		role := model.Property
		switch claim.Kind {
		case tree.Eventually, tree.Live, tree.Trigger: // see askLiveness
			continue
		case tree.Handles:
			role = model.Sanity
		}
		build := func(e *formulas.Encoder) formulas.Goal { return e.Claim(claim) }
		q := a.ask(role, string(claim.Kind), claim.Name, cmp.Or(claim.Description, claim.Text), build, a.machine.Claim(claim))
		if a.looksAt(q, tree.Site{Kind: tree.Claimed, Claim: claim}); claim.Kind == tree.Possible {
			q.Modality = model.Possible
		}
		a.Widening.Own[claim.Name] = slices.Concat(a.Widening.Runs, a.limits(tree.Site{Kind: tree.Claimed, Claim: claim}, 0, model.Spoils))
	}
}

func (a *asker) askFunctions() {
	for _, f := range a.program.Routines {
		if f.Kind != tree.Func {
			continue
		}
		ambiguous := func(e *formulas.Encoder) formulas.Goal { return e.Ambiguous(f) }
		endless := func(e *formulas.Encoder) formulas.Goal { return e.Endless(f) }
		q := a.ask(model.Sanity, "deterministic", "deterministic."+f.Name, f.Name+" has at most one outcome", ambiguous, a.machine.Ambiguous(f))
		a.looksAt(q, tree.Site{Kind: tree.Calls, Routine: f})
		if a.Widening.Own[q.Name] = nil; chooses(f.Body) {
			a.Widening.Own[q.Name] = a.callLimits(f)
		}
		if f.Recursive {
			q = a.ask(model.Sanity, "terminates", "terminates."+f.Name, "no call of "+f.Name+" re-enters one in progress", endless, a.machine.Endless(f))
			a.looksAt(q, tree.Site{Kind: tree.Calls, Routine: f})
			a.Widening.Own[q.Name] = a.callLimits(f)
		}
	}
}

// chooses is false only of a command that has at most one outcome, whatever the scope.
func chooses(body *tree.Cmd) (found bool) {
	tree.EachCommand([]*tree.Cmd{body}, func(c *tree.Cmd) { found = found || c.Verb == tree.Either || c.Verb == tree.Pick })
	return found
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
	const tries = 2_000_000
	var states []model.State
	err := machine.Initial(interp.WithAllowance(ctx, tries), func(s model.State) bool {
		states = append(states, s)
		return len(states) < 2
	})
	var globals []*value.Value
	for i := 0; err == nil && len(states) == 1 && i < len(p.Globals); i++ {
		globals = append(globals, machine.Value(states[0], p.Globals[i]))
	}
	return globals
}
