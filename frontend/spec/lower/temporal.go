package lower

import (
	"fmt"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/system/model"
	"bmc/system/source"
)

// Temporal is a module lowered for the sake of one EVENTUALLY or LIVE.
type Temporal struct {
	*tree.Program
	// Claim is the question as it is written, and Cases has it for each value of its Free names.
	Claim *tree.Claim
	Free  []*tree.Var
	Cases []Case
	// Choices has the arguments of the first Actions. Each of those is a fair action with its arguments filled in.
	Choices [][]model.Binding
	// Unlisted has, for a fair action, a routine whose calls are cut where it could fire with arguments beyond the scope.
	Unlisted []*tree.Routine
}

// Case is a liveness claim with values for its free names. Trigger may be nil.
type Case struct {
	Names         []model.Binding
	Trigger, Goal *tree.Claim
}

// Unfair lists the actions that an EVENTUALLY assumes nothing of.
func (t *Temporal) Unfair() []*tree.Routine {
	if t.Claim.Kind != tree.Eventually {
		return nil
	}
	return t.Actions[len(t.Choices):]
}

// ForClaim lowers a program in place, with only the liveness claim of a name. It returns nil and the errors, if any.
func ForClaim(p *tree.Program, name string) (*Temporal, source.Diagnostics) {
	l, t := &lowering{Program: p}, &Temporal{Program: p}
	for _, claim := range p.Claims {
		if claim.Name == name && claim.Kind != tree.Trigger {
			t.Claim = claim
		}
	}
	p.Claims = slices.DeleteFunc(p.Claims, func(claim *tree.Claim) bool { return claim.Kind != tree.Assert })
	l.cases(t)
	if l.lower(); !l.failed && t.Claim.Kind == tree.Eventually {
		l.choices(t)
	}
	if l.list(t.Free); l.failed {
		return nil, l.diagnostics
	}
	return t, nil
}

func (l *lowering) bindings(in instance) (all []model.Binding) {
	for i, value := range in.values {
		all = append(all, model.Binding{Name: in.vars[i].Name, Value: l.Printer().Show(value.Type, value.Value)})
	}
	return all
}

// cases adds the claim and its trigger for each value of its free names.
func (l *lowering) cases(t *Temporal) {
	for _, binder := range t.Claim.Binders {
		if t.Free = append(t.Free, binder.Var); binder.Var.Type.HasRef() {
			l.errorf(binder.Var.Pos, "%s is asked for each value of %s, so that cannot hold a REF", t.Claim.Name, binder.Var.Name)
			return
		}
	}
	for _, in := range l.instances(t.Free, t.Claim.Pos, "the cases of a question") {
		add := func(general *tree.Claim) *tree.Claim {
			if general == nil {
				return nil
			}
			claim := *general
			claim.Name, claim.Binders, claim.Body, claim.Trigger = l.title(claim.Name, in), nil, in.command(claim.Body), nil
			l.Claims = append(l.Claims, &claim)
			return &claim
		}
		t.Cases = append(t.Cases, Case{l.bindings(in), add(t.Claim.Trigger), add(t.Claim)})
	}
}

// choices replaces each fair action by one for each list of arguments.
func (l *lowering) choices(t *Temporal) {
	var fair, unfair []*tree.Routine
	for _, action := range l.Actions {
		if action.Fairness == tree.Unfair {
			unfair = append(unfair, action)
			continue
		}
		for i, in := range l.instances(action.Params, action.Pos, "the choices of a FAIR step") {
			choice := *action
			choice.Params, choice.Body = nil, in.command(action.Body)
			for j, param := range action.Params {
				if param.Type.HasRef() { // it must be allocated
					allocated := tree.Guard(tree.Formula(tree.Equal, param.Expr(), in.values[j]))
					choice.Body = tree.Then(picks([]*tree.Var{param}), allocated, choice.Body)
				}
			}
			if changes := l.Omitted.Changes[action]; i == 0 && changes != nil {
				l.Omitted.Changes[&choice] = changes
			}
			choice.Effects = l.EffectsOf(choice.Body)
			fair, t.Choices = append(fair, &choice), append(t.Choices, l.bindings(in))
		}
		if calls := l.Omitted.Calls[action]; calls != nil {
			unlisted := &tree.Routine{Name: fmt.Sprint(action.Name, " ", len(t.Unlisted)), Pos: action.Pos, Kind: tree.AtomicProc, Body: tree.NewCmd(tree.Fail)}
			l.Routines, t.Unlisted, l.Omitted.Calls[unlisted] = append(l.Routines, unlisted), append(t.Unlisted, unlisted), calls
		}
		l.list(action.Params)
	}
	l.Actions = append(fair, unfair...)
}
