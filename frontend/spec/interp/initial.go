package interp

import (
	"context"
	"slices"
	"sort"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/source"
)

// CheckInitial returns an error if there is no initial state, and with it the unstated bounds that cut the
// initialisation.
func (m *Machine) CheckInitial(ctx context.Context) (narrow []string, err error) {
	var last *outcome
	for _, chosen := range [][]*value.Value{m.least, nil} {
		err := m.initialise(ctx, chosen, func(r *run, o outcome) {
			if last = &o; o.ending == returned {
				r.stop()
			}
			if isCut(o) && m.program.Unstated(o.bound()) && !slices.Contains(narrow, o.bound()) {
				narrow = append(narrow, o.bound())
			}
		})
		if err != nil || last != nil && last.ending == returned {
			return nil, err
		}
	}
	pos, why := m.program.Pos, "its initialisation loops"
	switch {
	case last == nil:
		pos, why = m.obstacle(ctx)
	case last.ending == raised:
		pos, why = last.at.Pos, "nothing handles "+last.at.Names[0]
	case last.ending == cut:
		pos, why = last.at.Pos, m.whyCut(*last)
	}
	return narrow, source.Diagnostics{source.Errorf(pos, "%s has no initial state: %s", m.program.Name, why)}
}

// obstacle finds the first command that an initialisation without outcomes never gets past.
func (m *Machine) obstacle(ctx context.Context) (source.Pos, string) {
	steps := m.program.Init.Steps()
	blocked := steps[sort.Search(len(steps)-1, func(i int) bool {
		passed := false
		start := m.compile(tree.Then(steps[:i+1]...), nil, exits{func(r *run) { passed = true; r.stop() }, nowhere.leave})
		return m.in(ctx, nil, func(r *run) { r.execute(&start, nil) }) != nil || !passed
	})]
	switch {
	case ctx.Err() != nil || blocked.Pos.File == nil:
		return m.program.Pos, "an initialiser has no value, or INIT has no outcome"
	case blocked.Verb == tree.Pick && blocked.Var.Type.HasRef():
		return blocked.Pos, "no cell has been allocated for this to refer to"
	case blocked.Verb == tree.Assign:
		return blocked.Pos, "this has no value"
	}
	return blocked.Pos, "this has no outcome"
}
