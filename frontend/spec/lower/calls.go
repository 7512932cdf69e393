package lower

import (
	"slices"

	"bmc/frontend/spec/tree"
)

// calls moves the calls and allocations in a command's expressions into commands before them, in the order of
// evaluation. It marks the calls after which the routine only returns, unless a handler waits for them.
func (l *lowering) calls(c *tree.Cmd, unhandled bool) *tree.Cmd {
	h := &hoister{lowering: l}
	lowered := *c
	switch {
	case c.Verb == tree.Except:
		lowered.Parts = []*tree.Cmd{l.calls(c.Parts[0], false), l.calls(c.Parts[1], unhandled)}
	case len(c.Parts) > 0:
		return c.Map(func(part *tree.Cmd) *tree.Cmd { return l.calls(part, unhandled) })
	case c.Verb == tree.Test:
		return l.guard(c.Expr)
	case c.Expr != nil && c.Expr.Op == tree.Invoke && (c.Verb == tree.Return && unhandled || c.Verb == tree.Assign && !c.Var.Global):
		lowered.Verb, lowered.Tail, lowered.Expr = tree.Call, c.Verb == tree.Return, nil
		lowered.Routine, lowered.Args = c.Expr.Routine, h.list(c.Expr.Args)
	case c.Expr != nil:
		lowered.Expr = h.expr(c.Expr)
	default:
		lowered.Args = h.list(c.Args)
	}
	return tree.Then(append(h.before, &lowered)...)
}

// guard tests each conjunct by itself.
func (l *lowering) guard(e *tree.Expr) *tree.Cmd {
	h := &hoister{lowering: l}
	for _, conjunct := range conjuncts(e) {
		h.add(tree.Guard(h.expr(conjunct)))
	}
	return tree.Then(h.before...)
}

func conjuncts(e *tree.Expr) []*tree.Expr {
	if e.Op == tree.And {
		return append(conjuncts(e.Args[0]), conjuncts(e.Args[1])...)
	}
	return []*tree.Expr{e}
}

// hoister makes expressions pure, and collects the commands that must come before them.
type hoister struct {
	*lowering
	before []*tree.Cmd
}

func (h *hoister) add(c *tree.Cmd) { h.before = append(h.before, c) }

func (h *hoister) saved(e *tree.Expr) *tree.Expr {
	if e.Op == tree.Literal || e.Op == tree.Read && !e.Var.Global {
		return e
	}
	v := temporary(e)
	h.add(tree.Assignment(v, e))
	return v.Expr()
}

// list saves each operand that comes before a call, which could change it or raise.
func (h *hoister) list(args []*tree.Expr) []*tree.Expr {
	impure := len(args) - 1
	for impure >= 0 && args[impure].Pure() {
		impure--
	}
	pure := slices.Clone(args)
	for i, arg := range args {
		if pure[i] = h.expr(arg); i < impure {
			pure[i] = h.saved(pure[i])
		}
	}
	return pure
}

func (h *hoister) expr(e *tree.Expr) *tree.Expr {
	switch {
	case e.Op == tree.Invoke:
		result := temporary(e)
		h.add(&tree.Cmd{Verb: tree.Call, Pos: e.Pos, Var: result, Routine: e.Routine, Args: h.list(e.Args)})
		return result.Expr()
	case e.Op == tree.New:
		return h.allocate(e)
	case e.Op == tree.All || e.Op == tree.Exists || e.Op == tree.Collect:
		return h.quantifier(e)
	case e.Op == tree.Let:
		h.add(tree.Assignment(e.Var, h.expr(e.Args[0])))
		return h.expr(e.Args[1])
	case e.Op == tree.When:
		h.add(h.guard(e.Args[0]))
		return h.expr(e.Args[1])
	case e.Op == tree.Otherwise:
		result := temporary(e)
		h.add(h.calls(tree.NewCmd(tree.Else, tree.Assignment(result, e.Args[0]), tree.Assignment(result, e.Args[1])), false))
		return result.Expr()
	case e.Op == tree.Some:
		member := temporary(e)
		h.add(&tree.Cmd{Verb: tree.Pick, Pos: e.Pos, Var: member, Expr: h.expr(e.Args[0])})
		return member.Expr()
	case (e.Op == tree.And || e.Op == tree.Or) && !e.Args[1].Pure():
		return h.shortCircuit(e)
	case e.Op == tree.Deref: // the heap is read after its REF is found
		return e.With(e.Args[0], h.expr(e.Args[1]))
	}
	return e.With(h.list(e.Args)...)
}

func (h *hoister) shortCircuit(e *tree.Expr) *tree.Expr {
	result := temporary(e)
	h.add(tree.Assignment(result, h.expr(e.Args[0])))
	decided := result.Expr()
	if e.Op == tree.And {
		decided = tree.Formula(tree.Not, decided)
	}
	h.add(tree.NewCmd(tree.Else, tree.Guard(decided), h.calls(tree.Assignment(result, e.Args[1]), false)))
	return result.Expr()
}

func (h *hoister) quantifier(e *tree.Expr) *tree.Expr {
	quantifier := e.With()
	if e.Binder.Drawn {
		quantifier.Binder.Among = h.expr(e.Binder.Among)
	} else {
		quantifier.Binder.Among = candidatesOf(e)
	}
	if e.Op != tree.Collect && e.Args[0].Pure() {
		return quantifier.With(h.expr(e.Args[0]))
	}
	result := temporary(e)
	truth := h.calls(&tree.Cmd{Verb: tree.Return, Pos: e.Pos, Expr: e.Args[0]}, false)
	h.add(&tree.Cmd{Verb: tree.Quantify, Pos: e.Pos, Var: result, Expr: quantifier, Parts: []*tree.Cmd{truth}})
	return result.Expr()
}

// candidatesOf finds a collection with every value of a variable that matters to its quantifier or Collect, or nil.
func candidatesOf(e *tree.Expr) *tree.Expr {
	body := e.Args[0]
	var inner []*tree.Var
	for ; body.Op == e.Op && !body.Binder.Drawn; body = body.Args[0] {
		inner = append(inner, body.Binder.Var)
	}
	if e.Op == tree.Collect && body.Op == tree.When {
		return among(tree.Exists, e.Binder.Var, inner, body.Args[0])
	}
	if e.Op == tree.Collect {
		return nil
	}
	return among(e.Op, e.Binder.Var, inner, body)
}

// allocate takes the next cell of a heap. To tie a knot it does so before it evaluates the content.
func (h *hoister) allocate(e *tree.Expr) *tree.Expr {
	heap, ref, content := h.HeapOf(e.Type), e.Var, &tree.Expr{Op: tree.First, Pos: e.Pos, Type: e.Type.Elem}
	if ref == nil {
		ref, content = temporary(e), h.saved(h.expr(e.Args[0]))
	}
	store := func(content *tree.Expr) {
		define := tree.NewExpr(tree.Define, heap.Type, heap.Expr(), ref.Expr(), content)
		h.add(&tree.Cmd{Verb: tree.Assign, Pos: e.Pos, Var: heap, Expr: define})
	}
	next := tree.Assignment(ref, tree.NewExpr(tree.NextCell, e.Type, heap.Expr()))
	h.add(tree.NewCmd(tree.Else, next, &tree.Cmd{Verb: tree.Cut, Pos: e.Pos, Names: []string{"REF"}}))
	if store(content); e.Var != nil {
		store(h.expr(e.Args[0]))
	}
	return ref.Expr()
}
