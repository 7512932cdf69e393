package interp

import (
	"context"
	"errors"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
)

// Outcome is one way in which a step or a call ends.
type Outcome struct {
	Result *value.Value
	Raised string
	Loops  bool
	// Cut names the cut, if it is one.
	Cut string
	// To is the state that it leaves, unless it loops or is cut.
	To model.State
}

func (r *run) export(o outcome) Outcome {
	switch o.ending {
	case returned:
		return Outcome{Result: o.result, To: r.Pack(nil, r.globals)}
	case raised:
		return Outcome{Raised: o.at.Names[0], To: r.Pack(nil, r.globals)}
	case loops:
		return Outcome{Loops: true}
	}
	return Outcome{Cut: o.bound()}
}

// Outcomes visits each outcome of each move out of a state.
func (m *Machine) Outcomes(ctx context.Context, from model.State, visit func(move int, o Outcome)) error {
	return m.in(ctx, from, func(r *run) { r.eachStep(func(move int, o outcome) { visit(move, r.export(o)) }) })
}

// Advance visits each outcome of a thread's next step.
func (m *Machine) Advance(ctx context.Context, from model.State, thread int, visit func(Outcome)) error {
	return m.in(ctx, from, func(r *run) {
		r.ended = func(o outcome) { visit(r.export(o)) }
		r.advance(thread)
	})
}

// Invoke visits each outcome of a call of a routine or an action.
func (m *Machine) Invoke(ctx context.Context, from model.State, callee *tree.Routine, args []*value.Value, visit func(Outcome)) error {
	return m.in(ctx, from, func(r *run) { r.invoke(callee, args, func(o outcome) { visit(r.export(o)) }) })
}

// invoke visits each outcome of a call, with the globals as it leaves them.
func (r *run) invoke(callee *tree.Routine, args []*value.Value, visit func(outcome)) {
	if i := slices.Index(r.program.Actions, callee); i >= 0 {
		r.ended = visit
		r.execute(&r.actions[i].body, args)
		return
	}
	for _, o := range r.call(r.routines[callee], args) {
		if o.state == nil {
			visit(o)
		} else {
			r.under(o.state.Items, func() { visit(o) })
		}
	}
}

// Misfit names the cut that storing a value in a variable of some type would be, or is "".
func (m *Machine) Misfit(t *types.Type, v *value.Value) string {
	for _, check := range m.program.Checks(&tree.Var{Type: t, Global: true}) {
		if !m.fits(t, v, check.Limit) {
			return check.Cut
		}
	}
	return ""
}

// Fires finds the states in which an action, or a thread of a family, can take a step.
func (m *Machine) Fires(name string) Finder {
	return m.finder(func(r *run, found func(model.Evidence)) {
		r.eachStepOf(name, func(_ int, o outcome) {
			if o.ending <= raised {
				found(model.Evidence{})
			}
		})
	})
}

// Fire takes that step.
func (m *Machine) Fire(ctx context.Context, from model.State, name string) (edge model.Edge, err error) {
	err = m.in(ctx, from, func(r *run) {
		r.eachStepOf(name, func(move int, o outcome) {
			if o.ending <= raised {
				edge = model.Edge{Move: move, To: m.Pack(nil, r.globals)}
				r.stop()
			}
		})
	})
	if err == nil && edge.To == nil {
		err = errors.New(name + " has no step here")
	}
	return edge, err
}
