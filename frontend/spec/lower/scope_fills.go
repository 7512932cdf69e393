package lower

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// A function on all the integers, such as {* -> 0}, fits no scope. Where Int is open it is kept as its window: its
// entries at the keys in scope. Whatever could see past the window is cut, so a witness is one for the whole function.

// findWindows notes the types of such functions. One that might leave a range unseen, or make two calls look alike,
// gets no window.
func (l *lowering) findWindows() {
	var vars []*tree.Var
	var fills []*tree.Cmd
	tree.EachCommand(l.AllBodies(), func(c *tree.Cmd) {
		if c.Var != nil && c.Var.Name != "" {
			vars = append(vars, c.Var)
		}
		if l.fills(c) {
			fills = append(fills, c)
		}
	})
	var compared []*tree.Var
	for _, r := range l.Routines {
		if vars = append(vars, r.Params...); r.Recursive {
			compared = append(compared, r.Params...)
			for v := range r.Effects.Writes {
				compared = append(compared, v)
			}
		}
	}
	for _, c := range fills {
		made := c.Var.Type
		alike := func(t *types.Type) bool { return types.Same(t, made) }
		narrower := func(t *types.Type) bool { return alike(t) && t != made && t.HasRange() }
		if !slices.ContainsFunc(vars, func(v *tree.Var) bool { return v.Type.Has(narrower) }) &&
			!slices.ContainsFunc(compared, func(v *tree.Var) bool { return v.Type.Has(alike) }) {
			l.Windows = append(l.Windows, made)
		}
	}
}

// fills reports whether a command makes a function on an open Int, and can do nothing else at a key beyond the scope.
func (l *lowering) fills(c *tree.Cmd) bool {
	if c.Verb != tree.Quantify || c.Var.Type.Kind != types.Func || c.Expr.Binder.Drawn || !l.Scope.Open("Int") {
		return false
	}
	key, result, uses := c.Expr.Binder.Var, c.Var.Type.Elem, 0
	eventful := c.Parts[0].Any(func(part *tree.Cmd) bool {
		for _, operand := range part.Operands() {
			operand.Any(func(e *tree.Expr) bool {
				if e.Op == tree.Read && e.Var == key {
					uses++
				}
				return false
			})
		}
		return !slices.Contains([]tree.Verb{tree.Sequence, tree.Test, tree.Assign, tree.Else, tree.Return}, part.Verb)
	})
	return key.Type.Bound() == "Int" && !eventful && (uses == 1 || !result.HasRange() && !result.HasBound("SEQ"))
}

func (l *lowering) isWindow(t *types.Type) bool {
	return slices.ContainsFunc(l.Windows, func(window *types.Type) bool { return types.Same(t, window) })
}

// showsWindow reports whether an expression has to do with one, so that its value here says little of wider scopes.
func (l *lowering) showsWindow(e *tree.Expr) bool {
	return l.Windows != nil && e.Any(func(part *tree.Expr) bool { return part.Type.Has(l.isWindow) })
}

// pastWindow says where an operator, whatever its operands do, needs more of a function than its window.
func (l *lowering) pastWindow(e *tree.Expr) doubts {
	if l.Windows == nil || !slices.ContainsFunc(e.Args, func(arg *tree.Expr) bool { return arg.Type.Has(l.isWindow) }) {
		return nil
	}
	switch whole := e.Args[0].Type; e.Op {
	case tree.MakeRecord, tree.Field, tree.SetField, tree.Convert, tree.Deref, tree.NextCell,
		tree.MakeSeq, tree.Concat, tree.At, tree.Head, tree.Tail, tree.Last, tree.WithoutLast, tree.SetAt:
		return nil
	case tree.Size:
		if whole.Kind == types.Seq {
			return nil
		}
	case tree.Apply, tree.Has, tree.Define, tree.Undefine:
		if l.isWindow(whole) && (e.Op == tree.Apply || e.Op == tree.Has) {
			within := tree.Formula(tree.Keeps, e.Args[1])
			within.Within, within.Limits = &types.Type{Kind: types.Int, Natural: l.hasNaturalWindow(whole)}, types.Integers
			return keyDoubt(e, holds(not(within)))
		} else if !whole.Key.Has(l.isWindow) {
			return nil
		}
	}
	return keyDoubt(e, l.truth(true))
}

func (l *lowering) hasNaturalWindow(t *types.Type) bool {
	return slices.ContainsFunc(l.Windows, func(window *types.Type) bool { return types.Same(t, window) && window.Key.Natural })
}

// drawnPastWindow has the doubt about going through all the keys of a collection, which may be nil.
func (l *lowering) drawnPastWindow(collection *tree.Expr) doubts {
	if collection == nil || !l.isWindow(collection.Type) {
		return nil
	}
	return keyDoubt(collection, l.truth(true))
}

func keyDoubt(at *tree.Expr, where *tree.Expr) doubts {
	return doubts{"Int": {&tree.Var{Name: "a key", Pos: at.Pos, Type: types.IntType}, where}}
}
