package spec

import (
	"fmt"
	"slices"

	"bmc/frontend/spec/check"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/model"
)

// widened is the next value of a bound. Integers are cheap unless they are keys, so they grow fastest.
func widened(p *tree.Program, name string) string {
	scope := p.Scope
	size := scope.Size(name)
	size += max(1, (size+1)/2)
	switch name {
	case "Int":
		const first, factor, most = 16, 16, 1 << 40
		reach := max(first, min(factor*scope.High, most), scope.High)
		if scope.Low == 0 {
			reach = first
		} else if hasIntegerKeys(p) {
			reach = max(scope.High, min(4*scope.High, most))
		} else {
			reach = max(reach, min(2*largestNumber(p), syntax.MaxInteger))
		}
		scope.Low, scope.High = -reach, reach
		return scope.Value(name)
	case "STRING":
		scope.Strings = slices.Clone(scope.Strings)
		for i := 0; len(scope.Strings) < min(size, check.MaxValues); i++ {
			if text := freshString(i); !slices.Contains(scope.Strings, text) {
				scope.Strings = append(scope.Strings, text)
			}
		}
		return scope.Value(name)
	case "SEQ":
		return fmt.Sprint(max(scope.Seq, min(size, check.MaxSeq)))
	case "DEPTH":
		return fmt.Sprint(min(2*scope.Depth, check.MaxDepth))
	}
	return fmt.Sprint(min(size, check.MaxValues))
}

// freshString counts "a" to "z", and then "aa" onward.
func freshString(n int) string {
	const letters = 26
	last := string(rune('a' + n%letters))
	if n < letters {
		return last
	}
	return freshString(n/letters-1) + last
}

// largestNumber is the largest that a module writes. The one just past the scope is the work of lowering.
func largestNumber(p *tree.Program) (largest int64) {
	tree.EachCommand(p.AllBodies(), func(c *tree.Cmd) {
		for _, operand := range c.Operands() {
			operand.Any(func(e *tree.Expr) bool {
				if e.Op == tree.Literal && e.Type.Kind == types.Int && e.Value.Number != p.Scope.High+1 {
					largest = max(largest, e.Value.Number)
				}
				return false
			})
		}
	})
	return largest
}

func hasIntegerKeys(p *tree.Program) bool {
	return slices.ContainsFunc(boundedTypes(p), func(t *types.Type) bool {
		return t.Has(func(part *types.Type) bool { return part.Key.HasBound("Int") })
	})
}

// boundedTypes lists the types of all that is stored or chosen.
func boundedTypes(p *tree.Program) []*types.Type {
	all := slices.Clone(p.Listed)
	add := func(vars ...*tree.Var) {
		for _, v := range vars {
			if !v.Const {
				all = append(all, v.Type)
			}
		}
	}
	bind := func(binder tree.Binder) {
		if binder.Var != nil && !binder.Drawn {
			add(binder.Var)
		}
	}
	add(p.Globals...)
	for _, r := range slices.Concat(p.Actions, p.Routines) {
		if r.Kind == tree.Func || slices.Contains(p.Actions, r) {
			add(r.Params...)
		}
	}
	for _, claim := range p.Claims {
		for _, binder := range claim.Binders {
			bind(binder)
		}
	}
	tree.EachCommand(p.AllBodies(), func(c *tree.Cmd) {
		if c.Verb == tree.Pick && c.Expr == nil {
			add(c.Var)
		}
		for _, operand := range c.Operands() {
			operand.Any(func(e *tree.Expr) bool {
				if bind(e.Binder); e.Op == tree.InScope {
					all = append(all, e.Within)
				}
				return false
			})
		}
	})
	return all
}

// scopeOf lists the bounds that a module uses.
func scopeOf(p *tree.Program) (settings []model.Setting) {
	bounded, cuts := boundedTypes(p), p.CutsIn(p.AllBodies()...)
	for _, name := range check.Settings(&p.Scope) {
		if slices.Contains(cuts, name) || slices.ContainsFunc(bounded, func(t *types.Type) bool { return t.HasBound(name) }) {
			settings = append(settings, model.Setting{Name: name, Value: p.Scope.Value(name), Stated: p.Scope.Standing[name] == types.Stated})
		}
	}
	return settings
}
