package check

import (
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

func tupleOf(parts []*tree.Expr) *tree.Expr {
	partTypes := make([]*types.Type, len(parts))
	for i, part := range parts {
		partTypes[i] = part.Type
	}
	return tree.NewExpr(tree.MakeRecord, types.Tuple(partTypes...), parts...)
}

// tuple checks (a, b, …). Its parts fit those of the one tuple of that length which the context wants, if any.
func (c *checker) tuple(written []*syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	var fitting []*types.Type
	for _, member := range membersOfKind(hint, types.Record) {
		if member.IsTuple() && len(member.Parts) == len(written) {
			fitting = append(fitting, member)
		}
	}
	parts := make([]*tree.Expr, len(written))
	for i, part := range written {
		if len(fitting) == 1 {
			parts[i] = c.exprAs(part, in, fitting[0].Parts[i])
		} else {
			parts[i] = c.expr(part, in, nil)
		}
	}
	made := tupleOf(parts)
	c.limitParts(made.Type, made.Pos)
	return made
}

// parts takes apart a tuple of some length.
func (c *checker) parts(tuple *tree.Expr, length int, pos source.Pos) []*tree.Expr {
	var parts []*tree.Expr
	for _, member := range membersOfKind(tuple.Type, types.Record) {
		if member.IsTuple() && len(member.Parts) == length {
			for i := range length {
				parts = append(parts, fieldOf(c.convert(tuple, member), i))
			}
		}
	}
	if len(parts) != length {
		c.fail(pos, "expected a tuple of %d parts, found %v", length, tuple.Type)
	}
	return parts
}

func fieldOf(record *tree.Expr, index int) *tree.Expr {
	field := tree.NewExpr(tree.Field, record.Type.Parts[index], record)
	field.Index = index
	return field
}

func withField(record *tree.Expr, index int, value *tree.Expr) *tree.Expr {
	changed := tree.NewExpr(tree.SetField, record.Type, record, value)
	changed.Index = index
	return changed
}

// component checks t(0), t(1) and so on.
func (c *checker) component(e *syntax.Expr, tuple *tree.Expr) *tree.Expr {
	if len(e.Args) != 2 || e.Args[1].Kind != syntax.Number || e.Args[1].Value >= int64(len(tuple.Type.Parts)) {
		c.fail(e.Pos, "a part of the tuple %v is named by a number from 0 to %d, written out", tuple.Type, len(tuple.Type.Parts)-1)
	}
	return fieldOf(tuple, int(e.Args[1].Value))
}
