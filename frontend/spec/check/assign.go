package check

import (
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/system/source"
)

func (c *checker) assignment(written *syntax.Cmd, in *env) *tree.Cmd {
	var setup []*tree.Cmd
	place, value := c.settled(c.expr(written.Place, in, nil), false, &setup), written.Expr
	if written.Text != "" {
		const old = ":=" // no name in the source can be spelt so
		in = in.naming(old, place)
		value = &syntax.Expr{Kind: syntax.Binary, Pos: written.Pos, Text: written.Text, Args: []*syntax.Expr{{Pos: written.Pos, Text: old}, value}}
	}
	changed := c.exprAs(value, in, place.Type)
	if place.Op == tree.MakeRecord || !changed.Pure() {
		changed = ahead(changed, &setup)
	}
	return tree.Then(append(setup, c.store(written.Pos, place, changed))...)
}

// store makes a change to a part of a variable into an assignment to the whole.
func (c *checker) store(pos source.Pos, place, changed *tree.Expr) *tree.Cmd {
	if place.Op == tree.MakeRecord && place.Type.IsTuple() {
		stores := make([]*tree.Cmd, len(place.Args))
		for i, part := range place.Args {
			stores[i] = c.store(pos, part, fieldOf(changed, i))
		}
		return tree.Then(stores...)
	}
	written := place.Pos
	for depth := 0; place.Op != tree.Read; place = place.Args[0] {
		if depth++; depth > MaxPlace {
			c.fail(written, "this is past the limit on a place's selectors, %d", MaxPlace)
		}
		if !slices.Contains([]tree.Op{tree.Apply, tree.Deref, tree.At, tree.Field, tree.Convert}, place.Op) {
			c.fail(written, "this cannot be assigned to; a place is a variable, f(x), r.field or r^")
		}
		whole := place.Args[0]
		switch place.Op {
		case tree.Apply, tree.Deref:
			changed = tree.NewExpr(tree.Define, whole.Type, whole, place.Args[1], changed)
		case tree.At:
			changed = tree.NewExpr(tree.SetAt, whole.Type, whole, place.Args[1], changed)
		case tree.Field:
			changed = withField(whole, place.Index, changed)
		default:
			changed = c.convert(changed, whole.Type)
		}
	}
	if place.Var.Const && place.Var.Global {
		c.fail(written, "%s is a CONST, and cannot be assigned to", place.Var.Name)
	} else if place.Var.Const {
		c.fail(written, "%s says which thread this is, and cannot be assigned to", place.Var.Name)
	}
	return &tree.Cmd{Verb: tree.Assign, Pos: pos, Var: place.Var, Expr: changed}
}

// settled returns a place whose calls have been made, as they must happen once though the place is used twice.
// Within a tuple every key is found first, since one store might change the key of another.
func (c *checker) settled(place *tree.Expr, inTuple bool, setup *[]*tree.Cmd) *tree.Expr {
	switch place.Op {
	case tree.Apply, tree.Deref, tree.At:
		whole, key := c.settled(place.Args[0], inTuple, setup), place.Args[1]
		if inTuple || !key.Pure() {
			key = ahead(key, setup)
		}
		return place.With(whole, key)
	case tree.Field, tree.Convert:
		return place.With(c.settled(place.Args[0], inTuple, setup))
	case tree.MakeRecord:
		parts := make([]*tree.Expr, len(place.Args))
		for i, part := range place.Args {
			parts[i] = c.settled(part, true, setup)
		}
		return place.With(parts...)
	}
	return place
}

// ahead evaluates an expression as a part of the setup.
func ahead(e *tree.Expr, setup *[]*tree.Cmd) *tree.Expr {
	temporary := &tree.Var{Pos: e.Pos, Type: e.Type}
	*setup = append(*setup, tree.Assignment(temporary, e))
	return temporary.Expr()
}
