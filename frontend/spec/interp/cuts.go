package interp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/source"
)

func isCut(o outcome) bool { return o.ending == cut }

// Exceeded finds the states in which a branch is cut: of a step, of a question or of the initialisation.
func (m *Machine) Exceeded() Finder {
	return m.finder(func(r *run, found func(model.Evidence)) {
		look := func(what func() string, outcomes ...outcome) {
			if i := slices.IndexFunc(outcomes, isCut); i >= 0 {
				pos := cmp.Or(outcomes[i].at.Pos, m.program.Pos)
				found(model.Evidence{Because: []string{fmt.Sprintf("a branch of %s is cut at %s:%d, where %s",
					what(), filepath.Base(pos.File.Name), pos.Line(), m.whyCut(outcomes[i]))}})
			}
		}
		r.eachStep(func(move int, o outcome) { look(func() string { return m.moveText(move) }, o) })
		for _, claim := range m.program.Claims {
			r.eachBinding(claim, func() { look(func() string { return claim.Name }, r.verdicts...) })
		}
		for _, f := range m.program.Routines {
			if f.Kind == tree.Func {
				r.eachCall(f, func(_ int, args []*value.Value) {
					look(func() string { return m.callText(f, args) }, r.call(m.routines[f], args)...)
				})
			}
		}
		look(func() string { return "the initialisation" }, r.initialisationCuts()...)
	})
}

// whyCut names the bound that a cut branch would have passed.
func (m *Machine) whyCut(o outcome) string {
	scope := &m.program.Scope
	switch {
	case o.at.Verb == tree.Cut && o.at.Names[0] == "REF":
		return fmt.Sprintf("a new cell would pass REF = %d", scope.Refs)
	case o.at.Verb == tree.Loop:
		return fmt.Sprintf("the loop would pass DEPTH = %d", scope.Depth)
	case o.at.Verb != tree.Assign:
		return fmt.Sprintf("the recursion would pass DEPTH = %d", scope.Depth)
	}
	place := o.at.Var.Name
	if o.at.Var.Heap {
		place = "a cell of " + place
	}
	switch t, v := m.misfit(o.at.Var.Type, o.result, true); {
	case t.Kind == types.Seq:
		return fmt.Sprintf("%s would hold a sequence of length %d, past SEQ = %d", place, len(v.Items), scope.Seq)
	case t.Ranged:
		return fmt.Sprintf("%s would hold %d, outside its range %d .. %d", place, v.Number, t.Low, t.High)
	default:
		return fmt.Sprintf("%s would hold %d, outside Int = %d .. %d", place, v.Number, scope.Low, scope.High)
	}
}

func (m *Machine) moveText(move int) string {
	if move < len(m.points) {
		return "the next step of " + m.program.Threads[move].Name
	}
	call := m.callOf(move)
	return m.callText(m.actions[call.Action].Routine, call.Args)
}

func (m *Machine) callText(r *tree.Routine, args []*value.Value) string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = m.printer.Text(r.Params[i].Type, arg)
	}
	return r.Name + "(" + strings.Join(texts, ", ") + ")"
}

// initialisationCuts returns one cut outcome of the initialisation, if it has any.
func (r *run) initialisationCuts() []outcome {
	if known := r.initCuts.Load(); known != nil {
		return *known
	}
	var cuts []outcome
	err := r.initialise(r.ctx, nil, func(inner *run, o outcome) {
		if isCut(o) {
			cuts = append(cuts, o)
			inner.stop()
		}
	})
	if err != nil {
		panic(abort{err})
	}
	r.initCuts.Store(&cuts)
	return cuts
}

// CheckInitial returns an error if there is no initial state.
func (m *Machine) CheckInitial(ctx context.Context) error {
	var last *outcome
	for _, chosen := range [][]*value.Value{m.least, nil} {
		err := m.initialise(ctx, chosen, func(r *run, o outcome) {
			if last = &o; o.ending == returned {
				r.stop()
			}
		})
		if err != nil || last != nil && last.ending == returned {
			return err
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
	return source.Diagnostics{source.Errorf(pos, "%s has no initial state: %s", m.program.Name, why)}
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
