package spec

import (
	"context"
	"slices"

	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/monitor"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/term"
)

// reading is what is asked about a liveness claim.
type reading uint8

const (
	asWritten reading = iota
	everDue           // whether its goal is ever awaited
	mayRest           // whether it would hold if a run could stop wherever no fair step can fire
	cutsBlock         // whether it would hold if the branches that a stated bound or a range cuts were blocked
)

// watching makes the model of a module under a Monitor.
type watching struct {
	*asker
	monitor *monitor.Monitor
	// encoding is there once the System is built, as it is before any goal.
	encoding *monitor.Encoding
}

// watched returns the model whose one question is a reading of a liveness claim, or nil if that is the claim as written
// all over again.
func (s *scoped) watched(name string, r reading) (*model.Model, error) {
	t, diagnostics := s.lib.temporal(s.module, s.overrides, name)
	if t == nil {
		return nil, diagnostics
	}
	heeds := func(cut string) bool { return r != cutsBlock || t.Unstated(cut) }
	if r == cutsBlock && !slices.ContainsFunc(t.CutsAt(tree.Site{Kind: tree.Steps}), func(cut string) bool { return !heeds(cut) }) {
		return nil, nil
	}
	if r == mayRest && len(t.Unfair()) == 0 {
		return nil, nil
	}
	w := &watching{monitor: monitor.New(t, heeds)}
	w.monitor.MayRest = r == mayRest
	m := &model.Model{Structured: true, File: t.Pos.File.Name, Module: t.Name, Scope: scopeOf(t.Program), Machine: w.monitor}
	w.asker = &asker{Model: m, program: t.Program, machine: w.monitor.Module, encoder: formulas.Closest(t.Program), reached: map[string]*model.Question{}}
	m.System, m.Questions = w.system, []*model.Question{w.question(r)}
	m.Refine = func() (*model.Model, error) {
		_, err := w.encoder.Improvable()
		return nil, err
	}
	m.Widening = &model.Widening{Runs: w.allLimits(), Wider: func(bounds []string) (*model.Model, error) {
		if wider := s.wider(bounds); wider != nil && (!wider.assumes() || wider.starts()) {
			return wider.watched(name, r)
		}
		return nil, nil
	}}
	return m, nil
}

func (w *watching) system(ctx context.Context) (*model.System, error) {
	system, err := w.encoder.System(ctx, func() []*value.Value { return soleInitial(ctx, w.program, w.machine) })
	if err == nil {
		system.Bridge = bridge{w.encoder, w.machine}
		w.encoding, err = w.monitor.Encode(ctx, w.encoder, system)
	}
	return system, err
}

func (w *watching) question(r reading) *model.Question {
	q := livenessQuestion(w.monitor.Claim)
	q.Fair, q.Test, q.Explain = w.monitor.Fair(), w.monitor.Test, w.monitor.Explain
	q.Goal = func(context.Context) (*term.Term, error) { return w.encoding.Goal, nil }
	if r == everDue {
		q.Modality, q.Explain = model.Possible, nil
		q.Goal = func(context.Context) (*term.Term, error) { return w.encoder.Not(w.encoding.Goal), nil }
		q.Test = func(ctx context.Context, s model.State) (bool, error) {
			met, err := w.monitor.Test(ctx, s)
			return !met, err
		}
	}
	return q
}

// allLimits lists the ways in which a bound bears on the claim.
func (w *watching) allLimits() []model.Limit {
	anywhere, going := w.startLimits(), w.limits(tree.Site{Kind: tree.Steps}, 0, model.Hides)
	var claims []tree.Site
	for _, c := range w.monitor.Cases {
		if claims = append(claims, tree.Site{Kind: tree.Claimed, Claim: c.Goal}); c.Trigger != nil {
			claims = append(claims, tree.Site{Kind: tree.Claimed, Claim: c.Trigger})
		}
	}
	var cuts []string
	for _, site := range claims {
		cuts = append(cuts, w.program.CutsAt(site)...)
	}
	for _, bound := range slices.Compact(slices.Sorted(slices.Values(cuts))) {
		reached := w.aboutCuts(model.Sanity, bound+" cuts the claim", claims, func(cut string) bool { return cut == bound })
		anywhere = append(anywhere, model.Limit{Bound: bound, Reached: reached, Effect: model.Spoils})
	}
	// A wider scope has more cases to hold, and more choices that a loop must be fair to.
	for _, setting := range w.Scope {
		if !setting.Stated && slices.ContainsFunc(w.monitor.Free, func(v *tree.Var) bool { return v.Type.HasBound(setting.Name) }) {
			anywhere = append(anywhere, model.Limit{Bound: setting.Name})
		}
	}
	for _, unlisted := range w.monitor.Unlisted {
		going = append(going, w.limits(tree.Site{Kind: tree.Calls, Routine: unlisted}, 0, model.Decides)...)
	}
	// A call with arguments beyond the scope may change nothing, and so be a loop.
	var idle []model.Limit
	for _, action := range w.monitor.Unfair() {
		if w.program.Omitted.Calls[action] != nil {
			idle = append(idle, w.limits(tree.Site{Kind: tree.Calls, Routine: action}, 1, model.Hides)...)
		}
	}
	lift(anywhere)
	w.confine(lift(going), w.monitor.Goes, func() *term.Term { return w.encoding.Going })
	w.confine(lift(idle), w.monitor.Idle, func() *term.Term { return w.encoding.Idling })
	return slices.Concat(anywhere, going, idle)
}

// lift makes the questions of some limits, which are about the module, ones about the watched module, and lists them.
func lift(limits []model.Limit) (questions []*model.Question) {
	for _, limit := range limits {
		if limit.Reached == nil {
			continue
		}
		q, own := limit.Reached, *limit.Reached
		q.Sketch, questions = nil, append(questions, q)
		q.Explain = func(ctx context.Context, s model.State) (model.Evidence, error) {
			return own.Explain(ctx, monitor.Unwatched(s))
		}
		q.Test = func(ctx context.Context, s model.State) (bool, error) { return own.Test(ctx, monitor.Unwatched(s)) }
	}
	return questions
}

// confine has some questions be only about the states that pass a test, which is also given as a formula.
func (w *watching) confine(questions []*model.Question, test func(context.Context, model.State) (bool, error), formula func() *term.Term) {
	for _, q := range questions {
		own := *q
		q.Test = func(ctx context.Context, s model.State) (bool, error) {
			if found, err := own.Test(ctx, s); !found {
				return false, err
			}
			return test(ctx, s)
		}
		q.Goal = func(ctx context.Context) (*term.Term, error) {
			goal, err := own.Goal(ctx)
			if err != nil {
				return nil, err
			}
			return w.encoder.And(goal, formula()), nil
		}
	}
}
