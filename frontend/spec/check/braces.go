package check

import (
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

func isBareBraces(e *syntax.Expr) bool {
	return e.Kind == syntax.Braces && e.Type == nil && e.Args == nil
}

// braces checks a constructor, or a change to a function or a record.
func (c *checker) braces(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	if e.Type != nil {
		return c.construct(e, in, c.typeOf(e.Type))
	}
	if e.Args == nil {
		return c.contextual(e, in, hint)
	}
	if head := e.Args[0]; c.namesType(head, in) {
		return c.construct(e, in, c.typeOf(&syntax.Type{Name: head.Text, Pos: head.Pos}))
	} else if head.Kind == syntax.Ident && !c.bound(head.Text, in) {
		if guess := source.DidYouMean(head.Text, namesIn(c.types)); guess != "" {
			c.fail(head.Pos, "%s is not declared%s", head.Text, guess)
		}
	}
	base := c.expr(e.Args[0], in, hint)
	if base.Type.Kind == types.Record || e.Items != nil && e.Items[0].Field.Text != "" {
		base = c.narrow(base, "{ := }", types.Record)
		for index, value := range c.fields(e, in, base.Type) {
			if value != nil {
				base = withField(base, index, value)
			}
		}
		return base
	}
	return c.changes(e, in, c.narrow(base, "{ -> }", types.Func))
}

// contextual checks braces that stand alone. Without a context, they are a set or a function.
func (c *checker) contextual(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	kinds := []types.Kind{types.Seq, types.Set}
	switch {
	case e.Items == nil:
		kinds = append(kinds, types.Func)
	case e.Items[0].Key != nil:
		kinds = []types.Kind{types.Func}
	case e.Items[0].Field.Text != "":
		kinds = []types.Kind{types.Record}
	}
	fitting := membersOfKind(hint, kinds...)
	if len(fitting) == 1 {
		return c.construct(e, in, fitting[0])
	}
	if len(fitting) > 1 || e.Items == nil || e.Items[0].Value == nil || kinds[0] == types.Record || isDefault(e.Items[0]) {
		c.fail(e.Pos, "the type of these braces is not clear; write it before them, as in T{…}")
	}
	return c.byExample(e, in, kinds[len(kinds)-1])
}

// byExample checks braces as a sequence, a set or a function whose type is that of their first item.
func (c *checker) byExample(e *syntax.Expr, in *env, kind types.Kind) *tree.Expr {
	first, rest, t := e.Items[0], *e, &types.Type{Kind: kind}
	rest.Items = e.Items[1:]
	if kind == types.Func {
		key, result := c.expr(first.Key, in, nil), c.expr(first.Value, in, nil)
		t.Key, t.Elem = key.Type, result.Type
		c.limitParts(t, e.Pos)
		return c.changes(&rest, in, entry(t, key, result))
	}
	if first.Key != nil || first.Field.Text != "" {
		c.fail(itemPos(first), "expected an element, with no `->` or `:=`")
	}
	element := c.expr(first.Value, in, nil)
	if kind == types.Seq {
		t.Elem, c.longest = element.Type, max(c.longest, min(len(e.Items), MaxSeq))
	} else {
		t.Key = element.Type
	}
	made := c.construct(&rest, in, t)
	return made.With(append([]*tree.Expr{element}, made.Args...)...)
}

func (c *checker) construct(e *syntax.Expr, in *env, t *types.Type) *tree.Expr {
	made, element := &tree.Expr{Op: tree.MakeSet, Pos: e.Pos, Type: t}, t.Key
	switch t.Kind {
	case types.Func:
		return c.changes(e, in, &tree.Expr{Op: tree.First, Pos: e.Pos, Type: t})
	case types.Record:
		return c.record(e, in, t)
	case types.Seq:
		made.Op, element, c.longest = tree.MakeSeq, t.Elem, max(c.longest, len(e.Items))
		if len(e.Items) > MaxSeq {
			c.fail(e.Pos, "this sequence is past the limit on SEQ, %d", MaxSeq)
		}
	case types.Set:
	default:
		c.fail(e.Pos, "braces make a sequence, a set, a function or a record, and %v is none of them", t)
	}
	for _, item := range e.Items {
		if item.Key != nil || item.Field.Text != "" {
			c.fail(itemPos(item), "expected an element of %v, with no `->` or `:=`", t)
		}
		made.Args = append(made.Args, c.exprAs(item.Value, in, element))
	}
	return made
}

// isDefault reports whether an item is "* -> value".
func isDefault(item syntax.Item) bool {
	return item.Key != nil && item.Key.Kind == syntax.Ident && item.Key.Text == "*"
}

func itemPos(item syntax.Item) source.Pos {
	if item.Key != nil {
		return item.Key.Pos
	}
	return item.Value.Pos
}

func (c *checker) changes(e *syntax.Expr, in *env, f *tree.Expr) *tree.Expr {
	if len(e.Items) > syntax.MaxNesting {
		c.fail(e.Pos, "these keys are past the limit on nesting, %d levels", syntax.MaxNesting)
	}
	items := e.Items
	if i := slices.IndexFunc(items, isDefault); i >= 0 {
		f, items = everywhere(f.Type, c.exprAs(items[i].Value, in, f.Type.Elem)), slices.Delete(slices.Clone(items), i, i+1)
	}
	for _, item := range items {
		if item.Key == nil {
			c.fail(itemPos(item), "expected `key -> value`, since %v is a function", f.Type)
		} else if isDefault(item) {
			c.fail(itemPos(item), "`* ->` is given twice")
		}
		if key := c.exprAs(item.Key, in, f.Type.Key); item.Value == nil {
			f = tree.NewExpr(tree.Undefine, f.Type, f, key)
		} else {
			f = tree.NewExpr(tree.Define, f.Type, f, key, c.exprAs(item.Value, in, f.Type.Elem))
		}
	}
	return f
}

func (c *checker) record(e *syntax.Expr, in *env, t *types.Type) *tree.Expr {
	values := c.fields(e, in, t)
	if missing := slices.Index(values, nil); missing >= 0 {
		c.fail(e.Pos, "the field %s of %v is not given", t.Fields[missing], t)
	}
	return &tree.Expr{Op: tree.MakeRecord, Pos: e.Pos, Type: t, Args: values}
}

// fields has the value that some braces give each field of a record, or nil where they give none.
func (c *checker) fields(e *syntax.Expr, in *env, t *types.Type) []*tree.Expr {
	if t.IsTuple() {
		c.fail(e.Pos, "a tuple is written in parentheses, as in (a, b)")
	}
	values := make([]*tree.Expr, len(t.Fields))
	for _, item := range e.Items {
		name := item.Field.Text
		switch index := slices.Index(t.Fields, name); {
		case name == "":
			c.fail(itemPos(item), "expected `field := value`, since %v is a record", t)
		case index < 0:
			c.fail(item.Field.Pos, "%v has no field %s%s", t, name, source.DidYouMean(name, t.Fields))
		case values[index] != nil:
			c.fail(item.Field.Pos, "the field %s is given twice", name)
		default:
			values[index] = c.exprAs(item.Value, in, t.Parts[index])
		}
	}
	return values
}
