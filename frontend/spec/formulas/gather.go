package formulas

import (
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// gathering writes out a Collect: the union of what the body returns for each binding.
func (x *executor) gathering(c *tree.Cmd, s state) outcomes {
	var others []branch
	made, valid := &datum{typ: c.Var.Type}, x.True
	for _, binding := range x.bindings(c.Expr.Binder, s) {
		o := x.resultOr(c.Parts[0], x.set(s, c.Expr.Binder.Var, binding.datum), x.least(c.Var.Type))
		for _, b := range x.guarded(binding.cond, o.branches) {
			if b.kind == returning && made.typ.Kind == types.Seq {
				made = x.concat(made, x.ite(b.cond, b.values[0], x.least(made.typ)))
				continue
			}
			if b.kind == returning {
				for _, entry := range b.values[0].entries() {
					x.put(made, x.And(b.cond, entry.present), entry.key, entry.result)
				}
				continue
			}
			others = append(others, b)
		}
		valid = x.And(valid, x.Implies(binding.cond, x.when(o)))
	}
	abnormal, stopped := x.foremost(others, s, made.typ.Kind == types.Seq)
	return outcomes{x.guarded(valid, append(abnormal, branch{cond: x.Not(stopped), state: x.set(s, c.Var, made)})), x.True}
}
