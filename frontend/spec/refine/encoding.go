package refine

import (
	"context"
	"errors"
	"slices"

	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/source"
	"bmc/system/term"
)

// maxPatience is that of the closest encoding.
const maxPatience = 3

// Encoding is the symbolic face of a stepwise Product, and its model.Bridge.
type Encoding struct {
	*formulas.Encoder
	product  *Product
	stepwise *stepwise
}

// Encode returns an Encoding. Closeness counts the coarse ones that came before.
func (m *Product) Encode(closeness int) *Encoding {
	s := m.stepwise(closeness + 1)
	return &Encoding{formulas.New(s.program, closeness), m, s}
}

// Improvable reports whether a closer encoding can be tried. It fails if one is needed but past the limits.
func (e *Encoding) Improvable() (bool, error) {
	switch a := e.product.Abstract; {
	case !e.product.wanders():
		return e.Encoder.Improvable()
	case e.stepwise.patience == maxPatience:
		return false, source.Diagnostics{source.Errorf(a.Pos,
			"this is past the solver's limit on invisible steps of %s in a row, %d; use --engine explicit", a.Name, maxPatience)}
	}
	return true, nil
}

// System builds the System. Sole is as for the implementation by itself, whose invariants it offers to proofs.
func (e *Encoding) System(ctx context.Context, sole func() []*value.Value) (*model.System, error) {
	m := e.product
	system, err := e.Encoder.System(ctx, func() []*value.Value {
		values := sole()
		if values == nil {
			return nil
		}
		s, err := m.arrive(ctx, nil, m.own.Pack(nil, values), 0, m.Own.Zero)
		if err != nil {
			return nil
		}
		for _, v := range m.Abstract.Globals[len(values):] {
			values = append(values, m.Own.First(v.Type))
		}
		return append(values, m.Own.Number(int64(m.standing(s))))
	})
	if err != nil {
		return nil, err
	}
	system.Bridge = e
	isInput := func(v *term.Term) bool {
		return !slices.ContainsFunc(system.Slots, func(slot model.Slot) bool { return slot.Var == v })
	}
	for _, claim := range m.Own.Claims {
		if broken, err := e.Claim(claim)(ctx); err == nil && !slices.ContainsFunc(term.Vars(broken), isInput) {
			system.Expected = append(system.Expected, model.Expectation{Text: claim.Text, Holds: e.Not(broken)})
		}
	}
	return system, ctx.Err()
}

// Refuted is the goal of Product.Refuted.
func (e *Encoding) Refuted() formulas.Goal { return e.goal(refuted) }

// Open is the goal that a bound has left a run neither matched nor refuted.
func (e *Encoding) Open() formulas.Goal { return e.goal(open) }

func (e *Encoding) goal(standing standing) formulas.Goal {
	truth := e.stepwise.leave()
	truth.Expr = e.stepwise.is(standing)
	return e.Claim(&tree.Claim{Pos: truth.Pos, Possible: true, Body: truth})
}

// read takes a state of the System apart.
func (e *Encoding) read(values model.Values) ([]*value.Value, standing) {
	all := e.Globals(values)
	return all[:len(e.product.Own.Globals)], standing(all[e.stepwise.verdict.Index].Number)
}

// Start returns the Product's initial state that has some values.
func (e *Encoding) Start(ctx context.Context, values model.Values) (model.State, error) {
	m := e.product
	own, standing := e.read(values)
	initial, err := m.own.IsInitial(ctx, own)
	if err != nil {
		return nil, err
	}
	s, err := m.arrive(ctx, nil, m.own.Pack(nil, own), 0, m.Own.Zero)
	if err == nil && (!initial || m.standing(s) != standing) {
		err = errors.New("the interpreter has no such initial state")
	}
	return s, err
}

// Follow has the Product take the step that a firing stands for.
func (e *Encoding) Follow(ctx context.Context, from model.State, fired model.Firing, next model.Values) (model.Edge, error) {
	m, step := e.product, e.Step(fired)
	own, standing := e.read(next)
	edge := model.Edge{Move: step.Index}
	if !step.IsThread {
		edge.Move = m.own.MoveOf(interp.Call{Action: step.Index, Args: step.Args})
	}
	err := m.outcomes(ctx, from, edge.Move, func(f firing, to model.State) {
		if slices.Equal(f.to, m.own.Pack(nil, own)) && m.standing(to) == standing {
			edge.To = to
		}
	})
	if err == nil && edge.To == nil {
		err = errors.New("the interpreter has no such step")
	}
	return edge, err
}
