package spec

import (
	"context"
	"slices"
	"strings"

	"bmc/frontend/spec/lower"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
	"bmc/system/source"
)

func isLiveness(claim *tree.Claim) bool {
	return claim.Kind == tree.Eventually || claim.Kind == tree.Live
}

// temporal compiles a module for one of its liveness claims.
func (lib library) temporal(module *syntax.Module, overrides []syntax.Setting, name string) (*lower.Temporal, source.Diagnostics) {
	program, diagnostics := lib.checked(lib.extended(module), overrides)
	if program == nil {
		return nil, diagnostics
	}
	return lower.ForClaim(program, name)
}

// checkLiveness reports the first liveness claim that is past a limit.
func (lib *library) checkLiveness(module *syntax.Module, overrides []syntax.Setting, p *tree.Program) {
	for _, claim := range p.Claims {
		if isLiveness(claim) {
			if t, diagnostics := lib.temporal(module, overrides, claim.Name); t == nil {
				lib.report(diagnostics...)
				return
			}
		}
	}
}

// askLiveness puts the EVENTUALLY and LIVE claims in their places among a model's questions.
func (s *scoped) askLiveness(m *model.Model) {
	claims := slices.DeleteFunc(slices.Clone(s.program.Claims), func(claim *tree.Claim) bool { return claim.Kind == tree.Trigger })
	for place, claim := range claims {
		if !isLiveness(claim) {
			continue
		}
		q := livenessQuestion(claim)
		subject := func(r reading) func(context.Context) (*model.Model, error) {
			return func(context.Context) (*model.Model, error) { return s.watched(claim.Name, r) }
		}
		if q.Subject = subject(asWritten); claim.Kind == tree.Eventually {
			q.Fair = fairnessOf(s.program)
			q.Caveats = append(q.Caveats, model.Caveat{Subject: subject(everDue), Remark: func(model.Answer) string { return neverDue(claim) }})
		}
		q.Caveats = append(q.Caveats, model.Caveat{Subject: subject(cutsBlock), Remark: restsOnCuts},
			model.Caveat{Subject: subject(mayRest), Remark: restsOnUnfairSteps})
		m.Questions = slices.Insert(m.Questions, place, q)
	}
}

func livenessQuestion(claim *tree.Claim) *model.Question {
	q := &model.Question{Name: claim.Name, Keyword: string(claim.Kind), Description: claim.Description, Modality: model.Live}
	if claim.Kind == tree.Eventually {
		q.Modality = model.Inevitable
	}
	return q
}

// fairnessOf names the fair threads and steps, for a report.
func fairnessOf(p *tree.Program) (all []model.Fairness) {
	add := func(name string, conduct tree.Conduct) {
		if conduct.Fairness != tree.Unfair {
			all = append(all, model.Fairness{Name: name, Weak: conduct.Fairness == tree.Weak})
		}
	}
	for _, thread := range p.Threads {
		add(thread.Family, thread.Conduct)
	}
	for _, action := range p.Actions {
		add(action.Name, action.Conduct)
	}
	return all
}

// restsOnCuts words the witness that there would be if a stated bound or a range blocked the branches that it cuts.
func restsOnCuts(blocked model.Answer) string {
	switch {
	case blocked.Witness.Loop != model.NoLoop:
		return "fairness rules out a loop only because a step that is due there is cut by a bound or a range"
	case blocked.Question.Modality == model.Live:
		return "from some states no run reaches the goal before it is cut by a bound or a range"
	}
	return "some runs do not reach the goal before they are cut by a bound or a range"
}

// restsOnUnfairSteps words the witness that there would be if a run could stop wherever no fair step can fire.
func restsOnUnfairSteps(resting model.Answer) string {
	because := resting.Witness.Evidence.Because
	return "it would fail if a run could stop, as in TLA+, where " + strings.Join(because[max(0, len(because)-1):], "")
}

func neverDue(claim *tree.Claim) string {
	if claim.Trigger == nil {
		return "it is true from the start, so no step is needed; p ~> q asks for q again and again"
	}
	return "the left side of ~> is never true without the right, so no step is needed"
}
