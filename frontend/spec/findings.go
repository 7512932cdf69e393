package spec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
)

// askRanges asks in-range of each global that declares a range, and of each local that might leave one.
func (a *asker) askRanges() {
	p := a.program
	var names []string
	for _, v := range p.Globals {
		if v.Thread == nil && !v.Const && v.Type.HasRange() {
			names = append(names, tree.RangeCut(v))
		}
	}
	sitesOf := map[string][]tree.Site{}
	for _, site := range a.sites() {
		for _, name := range p.CutsAt(site) {
			if _, is := tree.LeavesRange(name); is {
				if sitesOf[name] = append(sitesOf[name], site); !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	for _, name := range names {
		variable, _ := tree.LeavesRange(name)
		q := a.aboutCuts(model.Sanity, name, sitesOf[name], func(cut string) bool { return cut == name })
		q.Keyword, q.Description = "in-range", "no step stores a value outside the declared range of "+variable
		var limits []model.Limit
		for _, site := range sitesOf[name] {
			if limits == nil {
				limits = a.runLimits(0)
			}
			if site.Kind == tree.Claimed {
				limits = append(limits, a.limits(site, 0, model.Hides)...)
			}
		}
		a.Questions, a.Widening.Own[name] = append(a.Questions, q), limits
	}
}

// askFiring asks fires of each action, each family of threads and each routine that nothing runs.
func (a *asker) askFiring() {
	asked := map[string]bool{}
	for _, r := range a.idle {
		nowhere := func(e *formulas.Encoder) formulas.Goal { return e.Cut(nil, nil) }
		q := a.looksAt(a.ask(model.Vacuity, "fires", "fires."+r.name, r.name+" can take a step", nowhere, a.machine.Cut(nil, nil)))
		q.Modality, q.Why = model.Possible, func(context.Context) (string, error) { return r.why, nil }
		asked[r.name], a.Widening.Own[q.Name] = true, nil
	}
	ask := func(name string, conduct tree.Conduct) {
		if asked[name] {
			return
		}
		build := func(e *formulas.Encoder) formulas.Goal { return e.Fires(name) }
		q := a.looksAt(a.ask(model.Sanity, "fires", "fires."+name, name+" never takes a step", build, a.machine.Fires(name)))
		q.Finish = func(ctx context.Context, s model.State) (model.Edge, error) { return a.machine.Fire(ctx, s, name) }
		if !conduct.Never {
			q.Role, q.Modality, q.Description = model.Vacuity, model.Possible, name+" can take a step"
			q.Why = func(ctx context.Context) (string, error) { return whyIdle(ctx, a.machine, name) }
		}
		asked[name], a.Widening.Own[q.Name] = true, a.Widening.Runs
	}
	for _, action := range a.program.Actions {
		if ask(action.Name, action.Conduct); a.program.Omitted.Calls[action] != nil {
			own := a.limits(tree.Site{Kind: tree.Calls, Routine: action}, 1, model.Hides)
			omitted := a.program.CutsIn(a.program.Omitted.Calls[action])
			own = slices.DeleteFunc(own, func(limit model.Limit) bool { return !slices.Contains(omitted, limit.Bound) })
			a.Widening.Own["fires."+action.Name] = slices.Concat(a.Widening.Own["fires."+action.Name], own)
		}
	}
	for _, thread := range a.program.Threads {
		ask(thread.Family, thread.Conduct)
	}
}

// whyIdle says what blocks a step in the first states that can be reached.
func whyIdle(ctx context.Context, machine *interp.Machine, name string) (string, error) {
	const mostStates, tries, mostLines = 1000, 500_000, 5
	var states []model.State
	seen := map[string]bool{}
	meet := func(s model.State) bool {
		if key := fmt.Sprint(s); !seen[key] && len(states) < mostStates {
			seen[key], states = true, append(states, slices.Clone(s))
		}
		return len(states) < mostStates
	}
	searching := interp.WithAllowance(ctx, tries)
	err := machine.Initial(searching, meet)
	for i := 0; i < len(states) && len(states) < mostStates && err == nil; i++ {
		var edges model.Edges
		err = machine.Next(searching, states[i], &edges)
		for j := range edges.Moves {
			meet(edges.At(j).To)
		}
	}
	whole := err == nil && len(states) < mostStates
	lines, err := machine.Obstacles(interp.WithAllowance(ctx, tries), name, states)
	found := strings.Join(lines[:min(len(lines), mostLines)], "\n")
	if !whole || err != nil {
		found = "in the first states that can be reached, " + found
	}
	switch {
	case len(lines) == 0 && err == nil:
		return "it has no atomic command to run, or no arguments to run with", nil
	case len(lines) == 0 || err != nil && !errors.Is(err, interp.ErrWork):
		return "", err
	}
	return found, nil
}
