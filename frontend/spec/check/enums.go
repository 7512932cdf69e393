package check

import (
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// qualified checks T.name, where T is a type.
func (c *checker) qualified(e *syntax.Expr) *tree.Expr {
	t := c.typeOf(&syntax.Type{Name: e.Args[0].Text, Pos: e.Args[0].Pos})
	switch place := slices.Index(t.Fields, e.Text); {
	case t.IsEnum() && place >= 0:
		return c.literal(e.Pos, t, int64(place))
	case e.Text == "all":
		member := &tree.Var{Name: t.String(), Pos: e.Pos, Type: t}
		return collect(singleton(member.Expr()), tree.Binder{Var: member})
	case t.IsEnum():
		c.fail(e.Pos, "%v has no value %s%s", t, e.Text, source.DidYouMean(e.Text, t.Fields))
	}
	c.fail(e.Args[0].Pos, "%s is a type, not a value; the set of its values is %s.all", e.Args[0].Text, e.Args[0].Text)
	return nil
}

// enumerated checks the bare name of an ENUM's value. Where several have it, the context must say which is meant.
func (c *checker) enumerated(e *syntax.Expr, hint *types.Type) *tree.Expr {
	candidates := slices.DeleteFunc(membersOfKind(hint, types.Int), func(t *types.Type) bool { return !slices.Contains(t.Fields, e.Text) })
	if len(candidates) == 0 {
		for _, written := range c.enums[e.Text] {
			if i := slices.IndexFunc(c.module.Types, func(decl syntax.Decl) bool { return decl.Type == written }); i >= 0 {
				written = &syntax.Type{Name: c.module.Types[i].Text, Pos: e.Pos}
			}
			candidates = append(candidates, c.typeOf(written))
		}
	}
	t := candidates[0]
	if other := slices.IndexFunc(candidates, func(other *types.Type) bool { return !types.Same(t, other) }); other >= 0 {
		c.fail(e.Pos, "both %v and %v have a value %s; write the type before it, as in %v.%s", t, candidates[other], e.Text, t, e.Text)
	}
	return c.literal(e.Pos, t, int64(slices.Index(t.Fields, e.Text)))
}
