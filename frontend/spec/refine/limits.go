package refine

import (
	"context"
	"slices"

	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
)

// limits is a set of bounds, by their places in Pair.bounds.
type limits int64

// The first bounds, which are those of the room.
const (
	pastRange limits = 1 << iota
	pastInt
	pastSeq

	maxBounds = 62
)

// declaredRange stands for every range that a type declares.
const declaredRange = "a declared range"

// findBounds lists those that can keep the abstract module from being followed.
func (p *Pair) findBounds() {
	p.bounds = []string{declaredRange, "Int", "SEQ"}
	bodies := append(p.Abstract.Bodies(tree.Site{Kind: tree.Steps}), p.start.Body)
	for _, e := range p.exports {
		for _, way := range e.ways {
			bodies = append(bodies, way.Body)
		}
	}
	for _, i := range p.images {
		bodies = append(bodies, i.function.Body)
	}
	for _, cut := range p.Abstract.CutsIn(bodies...) {
		if _, ranged := tree.LeavesRange(cut); !ranged && !slices.Contains(p.bounds, cut) && len(p.bounds) < maxBounds {
			p.bounds = append(p.bounds, cut)
		}
		p.possible |= p.limitsOf(interp.Outcome{Cut: cut})
	}
	for _, v := range p.varying {
		if !p.hasImage(v) || p.wanders() {
			for limit, has := range map[limits]bool{pastRange: v.Type.HasRange(), pastInt: v.Type.HasBound("Int"), pastSeq: v.Type.HasBound("SEQ")} {
				if has {
					p.possible |= limit
				}
			}
		}
	}
}

// limitsOf is the bound that cuts an outcome, if any does.
func (p *Pair) limitsOf(o interp.Outcome) limits {
	if o.Cut == "" {
		return 0
	}
	return 1 << max(0, slices.Index(p.bounds, o.Cut))
}

// Bounds lists those that can cut the abstract module or the abstraction function.
func (p *Pair) Bounds() (names []string) {
	for i, name := range p.bounds {
		if p.possible&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Passed lists the unstated bounds on the names that calls pass, if they can cut the abstract module or the function.
// A name from beyond the scope would then always be a way in which the abstract module might have allowed a run. So
// these bounds are better assumed, and a failure confirmed in a wider scope.
func (p *Pair) Passed() (names []string) {
	for _, name := range p.Bounds() {
		scope := &p.Own.Scope
		passes := func(e *export) bool {
			return e.own.Result.HasBound(name) || slices.ContainsFunc(e.own.Params, func(v *tree.Var) bool { return v.Type.HasBound(name) })
		}
		if (name == "STRING" || scope.Opaque[name] > 0) && scope.Open(name) && slices.ContainsFunc(p.exports, passes) {
			names = append(names, name)
		}
	}
	return names
}

// Lift makes a question about the implementation's cuts, which may be nil, one about the Product. One about steps is
// true only where the Product takes them.
func (m *Product) Lift(q *model.Question, steps bool) {
	if q == nil {
		return
	}
	test, explain := q.Test, q.Explain
	q.Test = func(ctx context.Context, s model.State) (bool, error) {
		if own, _ := m.split(s); !steps || m.standing(s) == allowed {
			return test(ctx, own)
		}
		return false, nil
	}
	q.Explain = func(ctx context.Context, s model.State) (model.Evidence, error) {
		own, _ := m.split(s)
		return explain(ctx, own)
	}
}

// Limits has the ways in which the bounds on the abstract module bear on the verdict. A stepwise Product takes the goal
// of being open, which does not tell the bounds apart.
func (m *Product) Limits(isOpen formulas.Goal) (list []model.Limit) {
	for _, bound := range m.Bounds() {
		setting := bound
		if bound != declaredRange {
			setting = m.Own.Scope.Setting(bound)
		}
		add := func(standing standing, effect model.Effect, name, why string) {
			q := &model.Question{Name: bound + name + m.Abstract.Name, Role: model.Sanity, Keyword: "never", Goal: isOpen}
			q.Test = func(_ context.Context, s model.State) (bool, error) {
				_, b := m.split(s)
				return m.standing(s) == standing && (isOpen != nil || unpack(b).limits&m.limitsOf(interp.Outcome{Cut: bound}) != 0), nil
			}
			q.Explain = func(context.Context, model.State) (model.Evidence, error) {
				return model.Evidence{Because: []string{why}}, nil
			}
			list = append(list, model.Limit{Bound: bound, Reached: q, Effect: effect})
		}
		add(open, model.Spoils, " cuts ", "nothing that "+m.Abstract.Name+" was seen to do allows one of the runs, but "+setting+" may have cut what does")
		if isOpen == nil && types.LimitsOf[bound] != 0 {
			add(outgrown, model.Hides, " is outgrown by ", m.Abstract.Name+" goes far past "+setting)
		}
	}
	return list
}

// outside finds the bounds whose room some variables of the abstract module are outside.
func (p *Pair) outside(state *value.Value, vars []*tree.Var) (passed limits) {
	scope := &p.Own.Scope
	var look func(*types.Type, *value.Value)
	look = func(t *types.Type, v *value.Value) {
		switch span := scope.High - scope.Low + 1; {
		case t.Kind == types.Seq && len(v.Items) > 2*scope.Seq+1:
			passed |= pastSeq
		case t.Kind != types.Int:
		case t.Ranged && (v.Number < t.Low || v.Number > t.High) || t.Natural && v.Number < 0:
			passed |= pastRange
		case !t.Ranged && (v.Number < scope.Low-span || v.Number > scope.High+span):
			passed |= pastInt
		}
		for i, item := range v.Items {
			look(value.ItemType(t, v, i), item)
		}
	}
	for _, v := range vars {
		look(v.Type, state.Items[v.Index])
	}
	return passed
}
