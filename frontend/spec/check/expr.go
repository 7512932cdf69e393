package check

import (
	"slices"
	"strings"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// words are the built-in values.
var words = map[string]struct {
	typ    *types.Type
	number int64
}{"true": {types.BoolType, 1}, "false": {types.BoolType, 0}, "nil": {types.NullType, 0}}

func (c *checker) literal(pos source.Pos, t *types.Type, number int64) *tree.Expr {
	return &tree.Expr{Op: tree.Literal, Pos: pos, Type: t, Value: c.program.Number(number)}
}

func (c *checker) exprAs(e *syntax.Expr, in *env, t *types.Type) *tree.Expr {
	return c.convert(c.expr(e, in, t), t)
}

// expr checks an expression. The hint, which may be nil, is the type that the context wants.
func (c *checker) expr(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	checked := c.bareExpr(e, in, hint)
	checked.Pos = e.Pos
	return checked
}

func (c *checker) bareExpr(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	switch e.Kind {
	case syntax.Ident:
		return c.name(e, in, hint)
	case syntax.Number:
		return c.literal(e.Pos, types.IntType, e.Value)
	case syntax.String:
		return c.stringLiteral(e)
	case syntax.Unary:
		if e.Text == "~" {
			return tree.Formula(tree.Not, c.exprAs(e.Args[0], in, types.BoolType))
		}
		return tree.NewExpr(tree.Subtract, types.IntType, c.literal(e.Pos, types.IntType, 0), c.exprAs(e.Args[0], in, types.IntType))
	case syntax.Binary:
		return c.binary(e, in, hint)
	case syntax.Is:
		return c.is(e, in)
	case syntax.Select:
		if e.IsNew() {
			return c.allocation(e, in, hint)
		}
		if c.namesType(e.Args[0], in) {
			return c.qualified(e)
		}
		return c.selection(e, c.selected(e, in))
	case syntax.Apply:
		return c.application(e, in)
	case syntax.Deref:
		ref := c.narrow(c.expr(e.Args[0], in, nil), "^", types.Ref)
		return tree.NewExpr(tree.Deref, ref.Type.Elem, c.heapOf(ref.Type, e.Pos).Expr(), ref)
	case syntax.Quantifier:
		return c.quantifier(e, in)
	case syntax.Tuple:
		return c.tuple(e.Args, in, hint)
	case syntax.Lambda:
		return c.lambda(e, in, hint)
	case syntax.Comprehension:
		return c.comprehension(e, in, hint)
	case syntax.At:
		return c.whereabouts(e, in)
	}
	return c.braces(e, in, hint)
}

// namesType reports whether an expression is the name of a type and of no value.
func (c *checker) namesType(e *syntax.Expr, in *env) bool {
	return e.Kind == syntax.Ident && c.types[e.Text] != nil && !c.bound(e.Text, in)
}

func (c *checker) name(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	if word, isWord := words[e.Text]; isWord {
		return c.literal(e.Pos, word.typ, word.number)
	}
	if local := in.find(e.Text); local != nil {
		return local
	}
	if c.globals[e.Text] == nil && c.enums[e.Text] != nil {
		return c.enumerated(e, hint)
	}
	if c.globals[e.Text] == nil {
		c.unknown(e, in)
	}
	return c.global(e.Text, e.Pos).Expr()
}

func (c *checker) unknown(e *syntax.Expr, in *env) {
	switch message := syntax.Unsupported(e.Text); {
	case c.routines[e.Text] != nil:
		c.fail(e.Pos, "%s", syntax.Outside("a routine as a value", "call it, as in "+e.Text+"(…)"))
	case c.types[e.Text] != nil:
		c.fail(e.Pos, "%s is a type, not a value; the set of its values is %s.all", e.Text, e.Text)
	case message != "":
		c.fail(e.Pos, "%s", message)
	}
	c.fail(e.Pos, "%s is not declared%s", e.Text, source.DidYouMean(e.Text, c.names(in)))
}

func (c *checker) names(in *env) []string {
	names := slices.Concat(namesIn(c.globals), namesIn(c.routines), namesIn(words), namesIn(c.enums))
	for ; in.meaning != nil; in = in.outer {
		names = append(names, in.name)
	}
	return names
}

func (c *checker) is(e *syntax.Expr, in *env) *tree.Expr {
	operand, t := c.expr(e.Args[0], in, nil), c.typeOf(e.Type)
	if !overlap(operand.Type, t) {
		c.fail(e.Pos, "a value of %v is never %v", operand.Type, t)
	}
	test := tree.Formula(tree.IsMember, operand)
	for i, member := range tree.Members(operand.Type) {
		if includes(t, member) {
			test.Members = append(test.Members, i)
		}
	}
	if t.Has(func(part *types.Type) bool { return part.Ranged || part.Natural }) {
		test.Within = t
	}
	return test
}

var sequenceMethods = map[string]tree.Op{
	"size": tree.Size, "head": tree.Head, "tail": tree.Tail, "last": tree.Last, "reml": tree.WithoutLast, "asSet": tree.AsSet,
}

// selected checks what stands before a dot.
func (c *checker) selected(e *syntax.Expr, in *env) *tree.Expr {
	operand := e.Args[0]
	if operand.Kind == syntax.Ident && !c.bound(operand.Text, in) && c.types[operand.Text] == nil &&
		strings.ToLower(operand.Text) != operand.Text && source.DidYouMean(operand.Text, c.names(in)) == "" {
		c.fail(operand.Pos, "%s is not declared, and %s", operand.Text, syntax.Outside("a name in another module", "use EXTENDS"))
	}
	if op, isMethod := sequenceMethods[e.Text]; isMethod && op != tree.Size && isBareBraces(operand) && operand.Items != nil {
		return c.byExample(operand, in, types.Seq)
	}
	return c.expr(operand, in, nil)
}

func (c *checker) selection(e *syntax.Expr, operand *tree.Expr) *tree.Expr {
	var offered []string
	var records []*types.Type
	for _, record := range membersOfKind(operand.Type, types.Record) {
		if offered = append(offered, record.Fields...); slices.Contains(record.Fields, e.Text) {
			records = append(records, record)
		}
	}
	if len(records) > 0 {
		return c.field(e, operand, records)
	}
	op, isMethod := sequenceMethods[e.Text]
	switch {
	case op == tree.Size && operand.Type.Kind == types.Func:
		return size(c.asSet(operand))
	case op == tree.Size:
		return size(c.narrow(operand, ".size", types.Seq, types.Set))
	case slices.Contains(derivedMethods, e.Text) && operand.Type.Kind != types.Record:
		return c.derived(e.Text, operand)
	case !isMethod && offered != nil:
		c.fail(e.Pos, "%v has no field %s%s", operand.Type, e.Text, source.DidYouMean(e.Text, offered))
	case !isMethod:
		c.fail(e.Pos, "%s%s", syntax.Outside("the method ."+e.Text, "there are .size .head .tail .last .reml .sub(i, j) .asSet .dom .rng .max .min .choose .isEmpty and .new"),
			source.DidYouMean(e.Text, append(namesIn(sequenceMethods), derivedMethods...)))
	}
	seq := c.narrow(operand, "."+e.Text, types.Seq)
	switch op {
	case tree.Head, tree.Last:
		return tree.NewExpr(op, seq.Type.Elem, seq)
	case tree.AsSet:
		return c.asSet(seq)
	}
	return tree.NewExpr(op, seq.Type, seq)
}

// field selects a field from whichever of some records a value is.
func (c *checker) field(e *syntax.Expr, operand *tree.Expr, records []*types.Type) *tree.Expr {
	from := func(operand *tree.Expr, record *types.Type) *tree.Expr {
		return fieldOf(c.convert(operand, record), slices.Index(record.Fields, e.Text))
	}
	if len(records) == 1 {
		return from(operand, records[0])
	}
	return let(operand, func(operand *tree.Expr) *tree.Expr {
		field := from(operand, records[0])
		for _, record := range records[1:] {
			field = c.either(field, from(operand, record))
		}
		return field
	})
}

// allocation checks x.new. Its type is the REF that the context wants, or else a declared one that can hold x.
func (c *checker) allocation(e *syntax.Expr, in *env, hint *types.Type) *tree.Expr {
	wanted := membersOfKind(hint, types.Ref)
	var contentHint *types.Type
	if len(wanted) == 1 {
		contentHint = wanted[0].Elem
	}
	content := c.expr(e.Args[0], in, contentHint)
	for _, record := range membersOfKind(content.Type, types.Record) {
		if slices.Contains(record.Fields, e.Text) {
			return c.selection(e, content)
		}
	}
	ref := &types.Type{Kind: types.Ref, Elem: content.Type}
	candidates := slices.Clone(wanted)
	if exact := c.program.HeapOf(ref); exact != nil {
		candidates = append(candidates, exact.Type.Key)
	}
	for _, heap := range c.program.Heaps {
		candidates = append(candidates, heap.Type.Key)
	}
	if i := slices.IndexFunc(candidates, func(t *types.Type) bool { return types.Same(t.Elem, content.Type) }); i >= 0 {
		ref = candidates[i]
	}
	if len(wanted) == 1 && overlap(contentHint, content.Type) {
		ref = wanted[0]
	}
	c.heapOf(ref, e.Pos)
	return tree.NewExpr(tree.New, ref, c.convert(content, ref.Elem))
}

func (c *checker) isCall(e *syntax.Expr, in *env) bool {
	return e.Kind == syntax.Apply && e.Args[0].Kind == syntax.Ident && c.routines[e.Args[0].Text] != nil && in.find(e.Args[0].Text) == nil
}

func (c *checker) call(e *syntax.Expr, in *env) *tree.Expr {
	return c.invocation(e.Pos, c.routine(syntax.Name{Text: e.Args[0].Text, Pos: e.Pos}), e.Args[1:], in)
}

func (c *checker) invocation(pos source.Pos, r *tree.Routine, args []*syntax.Expr, in *env) *tree.Expr {
	if len(args) != len(r.Params) {
		c.fail(pos, "%s takes %s, not %d", r.Name, plural(len(r.Params), "argument"), len(args))
	}
	call := &tree.Expr{Op: tree.Invoke, Type: r.Result, Routine: r}
	for i, arg := range args {
		call.Args = append(call.Args, c.exprAs(arg, in, r.Params[i].Type))
	}
	return call
}

func (c *checker) application(e *syntax.Expr, in *env) *tree.Expr {
	if c.isCall(e, in) {
		call := c.call(e, in)
		if call.Type == nil {
			c.fail(e.Pos, "%s returns no value", call.Routine.Name)
		}
		return call
	}
	var f *tree.Expr
	if method := e.Args[0]; method.Kind == syntax.Select && method.Text == "sub" {
		operand := c.selected(method, in)
		if operand.Type.Kind == types.Seq {
			return c.subsequence(e, operand, in)
		}
		f = c.selection(method, operand)
	} else {
		f = c.expr(method, in, nil)
	}
	if f.Type.IsTuple() {
		return c.component(e, f)
	}
	f = c.narrow(f, "an argument", types.Func, types.Seq)
	arity, given := 1, len(e.Args)-1
	if f.Type.Kind == types.Func && f.Type.Key.IsTuple() {
		arity = len(f.Type.Key.Parts)
	}
	if given != 1 && given != arity {
		c.fail(e.Pos, "%v takes %s, not %d", f.Type, plural(arity, "argument"), given)
	}
	if given > 1 {
		return tree.NewExpr(tree.Apply, f.Type.Elem, f, c.tuple(e.Args[1:], in, f.Type.Key))
	}
	if f.Type.Kind == types.Seq {
		return tree.NewExpr(tree.At, f.Type.Elem, f, c.exprAs(e.Args[1], in, types.IntType))
	}
	return tree.NewExpr(tree.Apply, f.Type.Elem, f, c.exprAs(e.Args[1], in, f.Type.Key))
}
