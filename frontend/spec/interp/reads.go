package interp

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
)

// reading is one look at a global: at all of it, or at one key of a set or a function.
type reading struct {
	global int
	// key is nil for all of it. Result says that the function's result counts, and not only whether there is one.
	key    *value.Value
	result bool
}

// probe is a reading, with what it last saw.
type probe struct {
	reading
	stride      int
	whole, seen *value.Value
	// noted is the last recording that has it.
	noted int
}

// look makes the reading in a state. It sees nil where a key is lacking.
func (p *probe) look(globals []*value.Value) *value.Value {
	if globals[p.global] != p.whole {
		p.lookAnew(globals[p.global])
	}
	return p.seen
}

func (p *probe) lookAnew(whole *value.Value) {
	if p.whole, p.seen = whole, whole; p.key == nil {
		return
	}
	switch i := find(whole.Items, p.stride, p.key); {
	case i < 0:
		p.seen = nil
	case p.result:
		p.seen = whole.Items[i+1]
	default:
		p.seen = p.key
	}
}

// strideOf is the number of items for each key of a set or a function.
func strideOf(t *types.Type) int {
	if t.Kind == types.Set {
		return 1
	}
	return 2
}

// read notes a reading, if the evaluation is being recorded. All that looks at a global or changes it must call this.
func (r *run) read(what reading) {
	if r.recording {
		r.memo.note(what, r.program.Globals[what.global].Type)
	}
}

// keyed compiles the operands of an expression whose first is a global, of which only the keys that the second gives
// are of account.
func (c *compiler) keyed(e *tree.Expr) operands {
	global, key := e.Args[0].Var.Index, c.expr(e.Args[1])
	several := e.Op == tree.Union || e.Op == tree.Difference
	result := !several && e.Op != tree.Has
	whole := func(r *run) *value.Value { return r.globals[global] }
	return append(operands{whole, func(r *run) *value.Value {
		k := key(r)
		switch {
		case !r.recording || k == nil:
		case several:
			for _, member := range k.Items {
				r.read(reading{global, member, false})
			}
		default:
			r.read(reading{global, k, result})
		}
		return k
	}}, c.exprs(e.Args[2:])...)
}

// startsWithGlobal reports whether an expression applies one of some operators to a global.
func startsWithGlobal(e *tree.Expr, ops ...tree.Op) bool {
	return slices.Contains(ops, e.Op) && !e.Reversed && e.Args[0].Op == tree.Read && e.Args[0].Var.Global
}

// stored compiles what an assignment gives to a global. One that changes only some keys reads only those.
func (c *compiler) stored(target *tree.Var, e *tree.Expr) operand {
	if startsWithGlobal(e, tree.Define, tree.Undefine, tree.Union, tree.Difference) && e.Args[0].Var == target {
		return c.operation(e, c.keyed(e))
	}
	fresh := c.expr(e)
	return func(r *run) *value.Value {
		r.read(reading{global: target.Index})
		return fresh(r)
	}
}
