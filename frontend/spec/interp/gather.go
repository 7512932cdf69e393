package interp

import (
	"slices"

	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
)

// gathering compiles a Collect: the slot result gets the union of what the body returns for each candidate.
func gathering(t *types.Type, slot, result int, list candidates, body action, out exits) action {
	return func(r *run) {
		var ways [][]outcome
		r.each(slot, list, func() bool {
			if own := r.collect(func() { body(r) }); len(own) > 0 {
				ways = append(ways, own)
			}
			return true
		})
		var from func(ways [][]outcome, items []*value.Value)
		from = func(ways [][]outcome, items []*value.Value) {
			if r.tick(); len(ways) == 0 {
				old := r.frame[result]
				r.frame[result] = united(r.program.Table, t, items)
				out.next(r)
				r.frame[result] = old
				return
			}
			for _, o := range ways[0] {
				if o.ending == returned {
					from(ways[1:], append(items, o.result.Items...))
				} else if t.Kind == types.Seq {
					out.leave(r, o)
				}
			}
		}
		if from(ways, nil); t.Kind == types.Seq {
			return
		}
		for _, o := range slices.Concat(ways...) {
			// It happens unless some binding has only outcomes that prevail over it.
			if o.ending != returned && !slices.ContainsFunc(ways, func(own []outcome) bool {
				return !slices.ContainsFunc(own, func(other outcome) bool { return !r.prevails(other, o) })
			}) {
				out.leave(r, o)
			}
		}
	}
}

// united makes a sequence or a set of some items, or a function of some different keys, each followed by its result.
func united(table *value.Table, t *types.Type, items []*value.Value) *value.Value {
	if t.Kind == types.Seq {
		return table.List(items)
	}
	if t.Kind == types.Set {
		return makeSet(table, slices.Clone(items))
	}
	pairs := slices.SortedFunc(slices.Chunk(items, 2), func(a, b []*value.Value) int { return value.Compare(a[0], b[0]) })
	return table.List(slices.Concat(pairs...))
}
