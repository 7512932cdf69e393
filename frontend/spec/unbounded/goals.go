package unbounded

import (
	"slices"
	"strings"

	"bmc/frontend/spec/tree"
	"bmc/system/logic"
	"bmc/system/model"
)

// translateClaims makes a formula of each claim on a state. What is unknown within one depends on the state, so every
// step gives it a new unknown value.
func (t *translator) translateClaims(steps []model.Transition) {
	t.unknowns = nil
	for _, claim := range t.program.Claims {
		if claim.Kind != tree.Eventually && claim.Kind != tree.Live && claim.Kind != tree.Trigger {
			t.claims[claim] = attempt(t, func() *logic.Term { return t.Not(t.claimGoal(claim)) })
		}
	}
	for _, s := range steps {
		for _, old := range t.unknowns {
			params := make([]*logic.Term, len(old.Params))
			for i, sort := range old.Params {
				params[i] = t.Var("choice", sort)
			}
			s.Updates[old] = logic.Definition{Params: params, Body: t.Apply(t.Symbol(old.Name, old.Sort, old.Params...), params...)}
		}
	}
}

// claimGoal says that a state breaks an invariant or has what a POSSIBLE asks for, or that a cut leaves that open.
func (t *translator) claimGoal(claim *tree.Claim) *logic.Term {
	return t.some(claim.Binders, t.now, func(in state) *logic.Term {
		all, blocked := t.watched(claim.Body, in)
		if claim.Possible {
			return t.Or(t.returns(all, t.True), t.ends(all, tree.Cut))
		}
		return t.Or(t.And(t.ends(all), t.Not(t.returns(all, t.True))), blocked)
	})
}

// safe is Theory.Safe.
func (t *translator) safe(q *model.Question) *logic.Term {
	for claim, formula := range t.claims {
		if string(claim.Kind) == q.Keyword && claim.Name == q.Name {
			return formula
		}
	}
	subject := strings.TrimPrefix(q.Name, q.Keyword+".")
	return attempt(t, func() *logic.Term {
		switch q.Keyword {
		case "deadlock":
			return t.Not(t.deadlock())
		case "in-range":
			return t.Not(t.cut(q.Name))
		case "fires":
			return t.Not(t.fires(subject))
		case "deterministic":
			return t.deterministic(t.function(subject))
		case "terminates":
			return t.terminates(t.function(subject))
		}
		return nil
	})
}

// can says that one of some steps has an outcome that passes a test.
func (t *translator) can(among func(step) bool, test func(outcomes) *logic.Term) *logic.Term {
	var ways []*logic.Term
	for _, s := range t.steps() {
		if among(s) {
			ways = append(ways, t.possibly(func() *logic.Term { return test(s.run()) }))
		}
	}
	return t.Or(ways...)
}

// deadlock says that no thread can step, though not all have finished. A step that is cut is not blocked.
func (t *translator) deadlock() *logic.Term {
	steps := t.can(func(s step) bool { return s.thread != nil }, func(all outcomes) *logic.Term {
		return t.ends(all, tree.Return, tree.Raise, tree.Cut)
	})
	var finished []*logic.Term
	for _, thread := range t.program.Threads {
		finished = append(finished, t.can(func(s step) bool { return s.thread == thread }, func(all outcomes) *logic.Term {
			return t.ends(all, normally.verb)
		}))
	}
	return t.And(t.Not(steps), t.Not(t.And(finished...)))
}

func (t *translator) fires(name string) *logic.Term {
	return t.can(func(s step) bool { return s.family == name }, func(all outcomes) *logic.Term { return t.ends(all, tree.Return, tree.Raise) })
}

// cut says that a step, a claim or the initialisation has a cut of some name.
func (t *translator) cut(name string) *logic.Term {
	p := t.program
	isCut := func(all outcomes) *logic.Term {
		return t.where(all, func(o outcome) *logic.Term { return t.Truth(o.ending == ending{tree.Cut, name}) })
	}
	ways := []*logic.Term{t.can(func(step) bool { return true }, isCut), t.possibly(func() *logic.Term { return isCut(t.started()) })}
	for _, claim := range p.Claims {
		if slices.Contains(p.CutsIn(claim.Body), name) {
			ways = append(ways, t.some(claim.Binders, t.now, func(in state) *logic.Term { return isCut(t.run(claim.Body, in)) }))
		}
	}
	return t.Or(ways...)
}
