package check

import (
	"fmt"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// convert makes an expression fit a type: a member widens to a union, and a union narrows.
func (c *checker) convert(e *tree.Expr, to *types.Type) *tree.Expr {
	if types.Same(e.Type, to) {
		return e
	}
	if !overlap(e.Type, to) {
		hint := ""
		if to.Kind == types.Ref && e.Type.Kind == types.Null {
			hint = fmt.Sprintf("; a REF that may be nil is a UNION[%v, NULL]", to)
		}
		c.mismatch(e.Pos, []*types.Type{to, e.Type}, "expected %v, found %v%s", to, e.Type, hint)
	}
	return tree.NewExpr(tree.Convert, to, e)
}

func overlap(a, b *types.Type) bool {
	return slices.ContainsFunc(tree.Members(a), func(member *types.Type) bool { return includes(b, member) })
}

// includes reports whether every member of one type is a member of a wider one.
func includes(wide, narrow *types.Type) bool {
	members := types.Type{Parts: tree.Members(wide)}
	return !slices.ContainsFunc(tree.Members(narrow), func(member *types.Type) bool { return members.Member(member) < 0 })
}

// membersOfKind lists the members of a type, which may be nil, that are of one of some kinds.
func membersOfKind(t *types.Type, kinds ...types.Kind) []*types.Type {
	if t == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(tree.Members(t)), func(member *types.Type) bool {
		return !slices.Contains(kinds, member.Kind)
	})
}

// narrow makes an operand be of one of some kinds, taking a union's one such member.
func (c *checker) narrow(e *tree.Expr, operator string, kinds ...types.Kind) *tree.Expr {
	fitting := membersOfKind(e.Type, kinds...)
	if len(fitting) == 0 {
		c.mismatch(e.Pos, []*types.Type{e.Type}, "%s does not apply to %v", operator, e.Type)
	}
	if len(fitting) > 1 {
		c.fail(e.Pos, "%s could apply to %v or %v here; first give the value to a variable of one of them",
			operator, fitting[0], fitting[1])
	}
	return c.convert(e, fitting[0])
}

// soleMember is the one member of a type, which may be nil, that is of one of some kinds, or else the zero type.
func soleMember(t *types.Type, kinds ...types.Kind) *types.Type {
	if fitting := membersOfKind(t, kinds...); len(fitting) == 1 {
		return fitting[0]
	}
	return &types.Type{}
}

// widened makes an expression fit a type, which may be nil, if all its values can.
func (c *checker) widened(e *tree.Expr, to *types.Type) *tree.Expr {
	if to == nil || !includes(to, e.Type) {
		return e
	}
	return c.convert(e, to)
}

// wider is a type with the members of two others.
func wider(a, b *types.Type) *types.Type {
	switch {
	case includes(a, b):
		return a
	case includes(b, a):
		return b
	}
	common := &types.Type{Kind: types.Union, Parts: slices.Clone(tree.Members(a))}
	for _, member := range tree.Members(b) {
		if common.Member(member) < 0 {
			common.Parts = append(common.Parts, member)
		}
	}
	return common
}

// fitted makes an expression fit a type, which may be nil, if any of its values can.
func (c *checker) fitted(e *tree.Expr, to *types.Type) *tree.Expr {
	if to == nil || !overlap(to, e.Type) {
		return e
	}
	return c.convert(e, to)
}
