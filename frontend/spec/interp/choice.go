package interp

import (
	"slices"
	"sync"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
)

// fits reports whether a value keeps to some limits.
func (m *Machine) fits(t *types.Type, v *value.Value, limits types.Limits) bool {
	part, _ := m.misfit(t, v, limits)
	return part == nil
}

// misfit finds an integer or a sequence on whose account a value does not fit, or returns nil.
func (m *Machine) misfit(t *types.Type, v *value.Value, limits types.Limits) (*types.Type, *value.Value) {
	scope := &m.program.Scope
	if t.Kind == types.Int {
		if low, high := scope.Interval(t, limits); v.Number < low || v.Number > high {
			return t, v
		}
	}
	if t.Kind == types.Seq && limits&types.Lengths != 0 && len(v.Items) > scope.Seq {
		return t, v
	}
	for i, item := range v.Items {
		if part, held := m.misfit(value.ItemType(t, v, i), item, limits); part != nil {
			return part, held
		}
	}
	return nil, nil
}

// allocated reports whether every REF in a value is allocated.
func (r *run) allocated(t *types.Type, v *value.Value) bool {
	if t.Kind == types.Ref {
		heap := r.program.HeapOf(t).Index
		r.read(reading{global: heap, key: v})
		return 2*int(v.Number) < len(r.globals[heap].Items)
	}
	for i, item := range v.Items {
		if !r.allocated(value.ItemType(t, v, i), item) {
			return false
		}
	}
	return true
}

// candidates lists the values that a variable can be given. It may use the buffer.
type candidates func(r *run, buffer []*value.Value) []*value.Value

// inScope lists the values of a variable's type whose REFs are allocated.
func (m *Machine) inScope(v *tree.Var) candidates {
	hasRef, listed := v.Type.HasRef(), sync.OnceValue(func() []*value.Value { return m.program.Domain(v.Type) })
	return func(r *run, buffer []*value.Value) []*value.Value {
		domain := listed()
		if domain == nil {
			r.refuse(v.Pos, "%s has more values than the limit for listing them, %d; narrow its type or the scope", v.Name, value.MaxDomain)
		}
		if !hasRef {
			return domain
		}
		for _, candidate := range domain {
			if r.allocated(v.Type, candidate) {
				buffer = append(buffer, candidate)
			}
		}
		return buffer
	}
}

// drawnFrom lists the members of a set, the keys of a function or the prefixes of a sequence.
func (c *compiler) drawnFrom(e *tree.Expr) candidates {
	collection := c.expr(e)
	return func(r *run, buffer []*value.Value) []*value.Value {
		switch whole := collection(r); {
		case whole == nil:
		case e.Type.Kind == types.Set:
			return whole.Items
		case e.Type.Kind == types.Func:
			for i := 0; i < len(whole.Items); i += 2 {
				buffer = append(buffer, whole.Items[i])
			}
		default:
			for length := range whole.Items {
				buffer = append(buffer, r.program.List(whole.Items[:length]))
			}
			buffer = append(buffer, whole)
		}
		return buffer
	}
}

func (c *compiler) binder(b tree.Binder) candidates {
	if b.Among == nil {
		return c.inScope(b.Var)
	}
	drawn := c.drawnFrom(b.Among)
	if b.Drawn {
		return drawn
	}
	return func(r *run, buffer []*value.Value) []*value.Value {
		all := drawn(r, buffer)
		outside := func(v *value.Value) bool { return !r.fits(b.Var.Type, v, types.AllLimits) }
		if slices.ContainsFunc(all, outside) {
			return slices.DeleteFunc(slices.Clone(all), outside)
		}
		return all
	}
}

// each gives a slot of the frame each candidate in turn, while visit returns true.
func (r *run) each(slot int, list candidates, visit func() bool) {
	const room = 16
	spare, old := r.spare, r.frame[slot]
	if len(r.spare) < room {
		r.spare = make([]*value.Value, 1024)
	}
	buffer := r.spare[:0:room]
	r.spare = r.spare[room:]
	for _, v := range list(r, buffer) {
		r.tick()
		if r.frame[slot] = v; !visit() {
			break
		}
	}
	r.frame[slot], r.spare = old, spare
}

func (c *compiler) pick(cmd *tree.Cmd, next action) action {
	slot, list := c.slot(cmd.Var), c.inScope(cmd.Var)
	switch all := list; {
	case cmd.Expr != nil:
		list = c.drawnFrom(cmd.Expr)
	case cmd.Unused && !cmd.Var.Type.HasRef():
		return next
	case cmd.Vars != nil:
		list = func(r *run, buffer []*value.Value) []*value.Value {
			if r.chosen == nil {
				return all(r, buffer)
			}
			if v := r.chosen[cmd.Vars[0].Index]; r.allocated(cmd.Var.Type, v) {
				buffer = append(buffer, v)
			}
			return buffer
		}
	}
	return func(r *run) { r.each(slot, list, func() bool { next(r); return !cmd.Unused }) }
}

// quantifier compiles ALL or EXISTS over a pure body.
func (c *compiler) quantifier(e *tree.Expr) operand {
	slot, list, body := c.slot(e.Binder.Var), c.binder(e.Binder), c.expr(e.Args[0])
	seeks := e.Op == tree.Exists
	return func(r *run) *value.Value {
		found := false
		r.each(slot, list, func() bool {
			found = (body(r) == r.program.One) == seeks
			return !found
		})
		return r.program.Truth(found == seeks)
	}
}

// prevails reports whether one binding's outcome is a Mishap that happens rather than another's outcome.
func (r *run) prevails(o, other outcome) bool {
	mishap := func(o outcome) tree.Mishap {
		switch o.ending {
		case cut:
			return tree.Mishap{Cut: true, Name: o.bound()}
		case raised:
			return tree.Mishap{Name: o.at.Names[0]}
		}
		return tree.Mishap{}
	}
	return o.ending != returned && (other.ending == returned || r.program.CompareMishaps(mishap(o), mishap(other)) < 0)
}

// quantify compiles ALL or EXISTS over a body that makes calls. It keeps the set of what the bindings so far can
// come to together.
func (c *compiler) quantify(cmd *tree.Cmd, out exits) action {
	slot, list, result := c.slot(cmd.Expr.Binder.Var), c.binder(cmd.Expr.Binder), c.slot(cmd.Var)
	body := c.command(cmd.Parts[0], exits{nowhere.next, (*run).record})
	if cmd.Expr.Op == tree.Collect {
		return gathering(cmd.Var.Type, slot, result, list, body, out)
	}
	decisive := outcome{result: c.program.Truth(cmd.Expr.Op == tree.Exists)}
	neutral := outcome{result: c.program.Truth(cmd.Expr.Op == tree.All)}
	beyond := nowhere.next
	if len(cmd.Parts) > 1 {
		beyond = c.command(cmd.Parts[1], exits{nowhere.next, (*run).record})
	}
	return func(r *run) {
		together := r.collect(func() { beyond(r) })
		if len(together) == 0 {
			together = []outcome{neutral}
		}
		r.each(slot, list, func() bool {
			own := r.collect(func() { body(r) })
			if len(own) == 0 {
				own = []outcome{{result: r.program.Zero}}
			}
			together = r.collect(func() {
				for _, earlier := range together {
					for _, o := range own {
						if earlier.same(decisive) || !o.same(decisive) && !r.prevails(o, earlier) {
							o = earlier
						}
						r.record(o)
					}
				}
			})
			return len(together) > 1 || !together[0].same(decisive)
		})
		old := r.frame[result]
		for _, o := range together {
			if r.frame[result] = o.result; o.ending == returned {
				out.next(r)
			} else {
				out.leave(r, o)
			}
		}
		r.frame[result] = old
	}
}
