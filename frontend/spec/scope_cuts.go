package spec

import (
	"fmt"
	"slices"

	"bmc/frontend/spec/check"
	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/model"
)

// aboutCuts makes the question whether a branch at one of some sites is cut.
func (a *asker) aboutCuts(role model.Role, name string, sites []tree.Site, sought func(string) bool) *model.Question {
	build := func(e *formulas.Encoder) formulas.Goal { return e.Cut(sites, sought) }
	return a.looksAt(a.pose(role, "never", name, "no branch is cut for leaving the scope", build, a.machine.Cut(sites, sought)), sites...)
}

// limits has one for each bound that can cut a branch at a site. A declared range counts only where it spoils.
func (a *asker) limits(site tree.Site, lag int, effect model.Effect) []model.Limit {
	place := [...]string{tree.Start: "the initialisation", tree.Steps: "a step", tree.Calls: "a call of", tree.Claimed: "the claim"}[site.Kind]
	if site.Claim != nil {
		place += " " + site.Claim.Name
	} else if site.Routine != nil {
		place += fmt.Sprint(" ", site.Routine.Name, " ", slices.Index(a.program.Actions, site.Routine)+1)
	}
	var limits []model.Limit
	for _, bound := range a.program.CutsAt(site) {
		if _, ranged := tree.LeavesRange(bound); ranged && effect != model.Spoils {
			continue
		}
		name, role := bound+" cuts "+place, model.Cut
		if effect == model.Spoils || a.program.Unstated(bound) {
			role = model.Sanity
		}
		if a.reached[name] == nil {
			a.reached[name] = a.aboutCuts(role, name, []tree.Site{site}, func(cut string) bool { return cut == bound })
		}
		limits = append(limits, model.Limit{Bound: bound, Reached: a.reached[name], Lag: lag, Effect: effect})
	}
	return limits
}

// startLimits has those on the initial states. An initialisation that makes no choice has its one outcome, uncut.
func (a *asker) startLimits() (limits []model.Limit) {
	if chooses(a.program.Init) {
		limits = a.limits(tree.Site{Kind: tree.Start}, 0, model.Hides)
	}
	if a.program.Windows != nil {
		limits = append(limits, model.Limit{Bound: "Int"})
	}
	for _, setting := range a.Scope {
		if a.program.Scope.Standing[setting.Name] == types.Assumed {
			effect := model.Shapes
			if types.LimitsOf[setting.Name] != 0 || counts(a.program, setting.Name) {
				effect = model.Decides
			}
			limits = append(limits, model.Limit{Bound: setting.Name, Effect: effect})
		}
	}
	return limits
}

// counts reports whether a module takes the size of a set or a function that may have all the values of a bounded type
// as keys, and has numbers whose product might be more than there are keys. One that gets its keys one at a time has
// the same size in every scope.
func counts(p *tree.Program, bound string) (found bool) {
	if largest := min(largestNumber(p), check.MaxValues); largest*largest < int64(p.Scope.Size(bound)) {
		return false
	}
	wholesale := madeWholesale(p)
	isCount := func(e *tree.Expr) bool {
		return e.Op == tree.Size && e.Args[0].Type.Key.HasBound(bound) && slices.ContainsFunc(wholesale, func(made *types.Type) bool {
			return made.Has(func(part *types.Type) bool { return types.Same(part, e.Args[0].Type) })
		})
	}
	tree.EachCommand(p.AllBodies(), func(c *tree.Cmd) {
		found = found || slices.ContainsFunc(c.Operands(), func(operand *tree.Expr) bool { return operand.Any(isCount) })
	})
	return found
}

// madeWholesale lists the types of what is chosen, collected, taken from a sequence, or built by a loop or a recursion.
func madeWholesale(p *tree.Program) (made []*types.Type) {
	note := func(c *tree.Cmd) {
		for _, operand := range c.Operands() {
			operand.Any(func(e *tree.Expr) bool { made = append(made, e.Type); return false })
		}
	}
	for _, r := range slices.Concat(p.Actions, p.Routines) {
		for _, param := range r.Params {
			made = append(made, param.Type)
		}
	}
	for _, claim := range p.Claims {
		for _, binder := range claim.Binders {
			made = append(made, binder.Var.Type)
		}
	}
	tree.EachCommand(p.AllBodies(), func(c *tree.Cmd) {
		switch {
		case c.Verb == tree.Pick, c.Verb == tree.Quantify:
			made = append(made, c.Var.Type)
		case c.Verb == tree.Loop, c.Verb == tree.Call && c.Routine.Recursive:
			tree.EachCommand([]*tree.Cmd{c}, note)
		}
		for _, operand := range c.Operands() {
			operand.Any(func(e *tree.Expr) bool {
				if e.Binder.Var != nil {
					made = append(made, e.Binder.Var.Type)
				} else if e.Op == tree.AsSet {
					made = append(made, e.Type)
				}
				return false
			})
		}
	})
	return made
}

// runLimits has those on the states that can be reached. The lag is 1 if a cut step hides only the states after it.
func (a *asker) runLimits(lag int) []model.Limit {
	return append(a.startLimits(), a.limits(tree.Site{Kind: tree.Steps}, lag, model.Hides)...)
}

// callLimits has those on the questions that try every call of a function.
func (a *asker) callLimits(f *tree.Routine) []model.Limit {
	varies := slices.ContainsFunc(f.Params, func(param *tree.Var) bool { return param.Type.HasRef() })
	for v := range f.Effects.Reads {
		varies = varies || v.Shared
	}
	limits := a.startLimits()
	if varies {
		limits = a.runLimits(1)
	}
	return append(limits, a.limits(tree.Site{Kind: tree.Calls, Routine: f}, 0, model.Hides)...)
}

// sites lists those where the module runs by itself.
func (a *asker) sites() []tree.Site {
	sites := []tree.Site{{Kind: tree.Steps}}
	for _, claim := range a.program.Claims {
		sites = append(sites, tree.Site{Kind: tree.Claimed, Claim: claim})
	}
	if chooses(a.program.Init) {
		sites = append(sites, tree.Site{Kind: tree.Start})
	}
	return sites
}

// askExceeded asks whether any bound cuts anything that another question depends on.
func (a *asker) askExceeded() {
	sites := a.sites()
	for _, f := range a.program.Routines {
		if f.Kind == tree.Func && (f.Recursive || chooses(f.Body)) {
			sites = append(sites, tree.Site{Kind: tree.Calls, Routine: f})
		}
	}
	isBound := func(cut string) bool {
		_, ranged := tree.LeavesRange(cut)
		return !ranged
	}
	sites = slices.DeleteFunc(sites, func(site tree.Site) bool { return !slices.ContainsFunc(a.program.CutsAt(site), isBound) })
	q := a.aboutCuts(model.Cut, "scope-exceeded", sites, isBound)
	a.Questions, a.Widening.Own[q.Name] = append(a.Questions, q), nil
}
