// Package lower reduces a checked module to the core that the interpreter and the symbolic translation share.
//
// A VAR becomes picks that follow its guard (pins.go), calls and allocations leave expressions (calls.go), the
// initialisers find their order (initial.go), and a thread becomes one atomic command for each point where it
// can rest (threads.go).
package lower

import (
	"maps"
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// Program lowers a program in place. It reports false if there is an error among the diagnostics.
func Program(p *tree.Program) (source.Diagnostics, bool) {
	l := &lowering{Program: p}
	l.lower()
	return l.diagnostics, !l.failed
}

func (l *lowering) lower() {
	p := l.Program
	l.checkLoops()
	l.families()
	for _, r := range slices.Concat(p.Routines, p.Actions) {
		r.Body = l.routineBody(r)
	}
	for _, thread := range p.Threads {
		thread.Body = l.core(tree.Then(thread.Body, &tree.Cmd{Verb: tree.Return, Pos: thread.Pos}), false)
	}
	for _, claim := range p.Claims {
		l.claim(claim)
	}
	l.effects()
	l.initialisation()
	l.checkEffects()
	l.markShared()
	l.assertions()
	var threads []*threading
	for _, thread := range p.Threads {
		threads = append(threads, l.thread(thread))
	}
	if l.failed {
		return
	}
	l.handles(threads)
	l.whereabouts(threads)
	l.effects()
	for _, r := range slices.Concat(p.Routines, p.Actions) {
		r.Body = l.finished(r.Body)
	}
	for _, claim := range p.Claims {
		claim.Body = l.finished(claim.Body)
	}
	l.totality()
	l.guardScope()
}

type lowering struct {
	*tree.Program
	diagnostics source.Diagnostics
	failed      bool
	// size counts the commands made for threads, and places their points. Refused says that a thread was.
	size, places int
	refused      bool
	// failure is the global that names the ASSERT which was last found false, if the module has any.
	failure *tree.Var
	// unguarded has the places of the threads' loops whose branches open with no guard.
	unguarded map[source.Pos]bool
	// arguments has the values that tell each thread from the others of its family.
	arguments map[*tree.Thread][]*tree.Expr
}

func (l *lowering) errorf(pos source.Pos, format string, args ...any) {
	l.diagnostics, l.failed = append(l.diagnostics, source.Errorf(pos, format, args...)), true
}

func temporary(like *tree.Expr) *tree.Var { return &tree.Var{Pos: like.Pos, Type: like.Type} }

func (l *lowering) number(n int) *tree.Expr {
	return &tree.Expr{Op: tree.Literal, Type: types.IntType, Value: l.Number(int64(n))}
}

// answer returns a truth value.
func answer(truth *tree.Expr) *tree.Cmd {
	return &tree.Cmd{Verb: tree.Return, Pos: truth.Pos, Expr: truth}
}

func (l *lowering) truth(holds bool) *tree.Expr {
	return &tree.Expr{Op: tree.Literal, Type: types.BoolType, Value: l.Truth(holds)}
}

// core lowers a command's choices and calls. Atomic says that no thread can rest within it.
func (l *lowering) core(c *tree.Cmd, atomic bool) *tree.Cmd { return l.calls(l.pins(c, atomic), true) }

func (l *lowering) routineBody(r *tree.Routine) *tree.Cmd {
	end := &tree.Cmd{Verb: tree.Return, Pos: r.Pos}
	if r.Result != nil {
		end.Verb = tree.Fail
	}
	return l.core(tree.Then(r.Body, end), r.Kind != tree.Proc)
}

// claim moves a claim's outermost quantifiers to its binders, so that a report can name their values.
func (l *lowering) claim(claim *tree.Claim) {
	body, outermost := claim.Body.Expr, tree.All
	if claim.Possible {
		outermost = tree.Exists
	}
	for ; body.Op == outermost && (!body.Binder.Drawn || body.Binder.Among.Pure()); body = body.Args[0] {
		claim.Binders = append(claim.Binders, body.Binder)
	}
	var inner []*tree.Var
	for i := len(claim.Binders) - 1; i >= 0; i-- {
		binder := &claim.Binders[i]
		if !binder.Drawn {
			binder.Among = among(outermost, binder.Var, inner, body)
		}
		inner = append(inner, binder.Var)
	}
	claim.Body = l.core(&tree.Cmd{Verb: tree.Return, Pos: claim.Pos, Expr: body}, true)
}

// finished drops the brackets that matter only to threads, and marks the picks whose value is never read.
func (l *lowering) finished(c *tree.Cmd) *tree.Cmd {
	c = unbracketed(c)
	(&liveness{program: l.Program}).before(c, nil, nil)
	return c
}

func unbracketed(c *tree.Cmd) *tree.Cmd {
	if c.Verb == tree.Atomic || c.Verb == tree.Unit || c.Verb == tree.Label {
		return unbracketed(c.Parts[0])
	}
	return c.Map(unbracketed)
}

// effects finds what each routine can do, as the least fixed point over the calls among them.
func (l *lowering) effects() {
	size := func(e tree.Effects) int { return len(e.Reads) + len(e.Writes) + len(e.Calls) + len(e.Raises) }
	order := l.calleesFirst()
	for grown := true; grown; {
		grown = false
		for _, r := range order {
			before := size(r.Effects)
			r.Effects = l.EffectsOf(r.Body)
			r.Recursive, grown = r.Effects.Calls[r], grown || size(r.Effects) > before
		}
		slices.Reverse(order) // within a cycle, effects flow against any one order
	}
}

func (l *lowering) calleesFirst() []*tree.Routine {
	var order []*tree.Routine
	seen := map[*tree.Routine]bool{}
	var visit func(*tree.Routine)
	visit = func(r *tree.Routine) {
		if r == nil || seen[r] {
			return
		}
		seen[r] = true
		r.Body.Any(func(c *tree.Cmd) bool { visit(c.Routine); return false })
		order = append(order, r)
	}
	for _, r := range slices.Concat(l.Routines, l.Actions) {
		visit(r)
	}
	for _, where := range l.Whereabouts {
		visit(where.Routine)
	}
	return order
}

// totality finds the routines that always have an outcome. It may assume that of a recursive call, which at
// worst loops or is cut.
func (l *lowering) totality() {
	order := l.calleesFirst()
	for _, r := range order {
		r.Total = true
	}
	for changed := true; changed; {
		changed = false
		for _, r := range order {
			if r.Total && !total(r.Body) {
				r.Total, changed = false, true
			}
		}
	}
}

func total(c *tree.Cmd) bool {
	switch c.Verb {
	case tree.Fail, tree.Test, tree.Try:
		return false
	case tree.Pick:
		return c.Expr == nil && !c.Var.Type.HasRef()
	case tree.Either, tree.Else:
		return total(c.Parts[1]) || total(c.Parts[0])
	case tree.Loop, tree.Quantify:
		return true
	case tree.Call:
		if !c.Routine.Total {
			return false
		}
	}
	return !slices.ContainsFunc(c.Operands(), func(e *tree.Expr) bool { return !e.Total() }) &&
		!slices.ContainsFunc(c.Parts, func(part *tree.Cmd) bool { return !total(part) })
}

func (l *lowering) checkEffects() {
	for _, r := range l.Routines {
		if r.Kind == tree.Func {
			l.changesNothing(r.Body, "a FUNC")
		}
		l.pureQuantifiers(r.Body)
		for _, exception := range r.Effects.Exceptions() {
			if len(l.diagnostics) < syntax.MaxErrors && !slices.Contains(r.Declared, exception) && !tree.IsAssertion(exception) {
				l.diagnostics = append(l.diagnostics,
					source.Warningf(r.Pos, "%s can raise %s, so RAISES %s is implied", r.Name, exception, exception))
			}
		}
	}
	for _, action := range l.Actions {
		steps := action.Body.Steps()
		l.changesNothing(tree.Then(steps[:len(steps)-1]...), "a WHERE")
	}
	for _, thread := range l.Threads {
		l.pureQuantifiers(thread.Body)
	}
	l.pureQuantifiers(l.Init)
	for _, claim := range l.Claims {
		l.changesNothing(claim.Body, "a question")
	}
}

func (l *lowering) pureQuantifiers(body *tree.Cmd) {
	body.Any(func(c *tree.Cmd) bool {
		return c.Verb == tree.Quantify && !l.changesNothing(c, "a quantifier or a comprehension")
	})
}

func (l *lowering) changesNothing(body *tree.Cmd, what string) bool {
	return !body.Any(func(c *tree.Cmd) bool {
		if c.Verb != tree.Assign && c.Verb != tree.Call {
			return false
		}
		writes := slices.SortedFunc(maps.Keys(l.EffectsOf(c).Writes), byIndex)
		if len(writes) > 0 && writes[0].Heap {
			l.errorf(c.Pos, "%s changes nothing, but this allocates or changes a cell of %s", what, writes[0].Name)
		} else if len(writes) > 0 {
			l.errorf(c.Pos, "%s changes nothing, but this changes %s", what, writes[0].Name)
		}
		return len(writes) > 0
	})
}

func byIndex(a, b *tree.Var) int { return a.Index - b.Index }

func (l *lowering) markShared() {
	share := func(body *tree.Cmd) {
		for v := range l.EffectsOf(body).Writes {
			v.Shared = true
		}
	}
	for _, action := range l.Actions {
		share(action.Body)
	}
	for _, thread := range l.Threads {
		share(thread.Body)
	}
}
