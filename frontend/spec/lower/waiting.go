package lower

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// A guard on locals takes no step, but a thread that passes one is committed to its branch: where the next atomic
// command is blocked it waits, and neither leaves its loop nor passes a [*].

// commitment is the label of the place just after a guard on locals. No name in the source can be spelt so.
const commitment = "=>"

// milestone does nothing but show, within a front, that a thread has come to a label.
func milestone(label string) *tree.Cmd {
	return &tree.Cmd{Verb: tree.Label, Names: []string{label}, Parts: []*tree.Cmd{tree.Then()}}
}

// committing follows the front of a command with a milestone, if the command is a guard.
func committing(c, front *tree.Cmd) *tree.Cmd {
	if !c.Guards {
		return front
	}
	return tree.Then(front, milestone(commitment))
}

// isTrue reports whether a command is the guard true.
func isTrue(c *tree.Cmd) bool {
	return c.Verb == tree.Test && c.Expr.Op == tree.Literal && c.Expr.Value.Number == 1
}

// uncommitted has an outcome unless work on locals can take a front past a guard.
func (t *threading) uncommitted(front *tree.Cmd) *tree.Cmd {
	if steps := front.Steps(); len(steps) > 0 && steps[0].Guards && isTrue(steps[0].Parts[0]) {
		return tree.NewCmd(tree.Fail)
	}
	trial := t.reaches(front, commitment)
	if trial == nil {
		return tree.Then()
	}
	free := &tree.Var{Type: types.BoolType}
	decide := tree.NewCmd(tree.Else, tree.Then(tree.NewCmd(tree.Try, trial), tree.Assignment(free, t.truth(false))), tree.Assignment(free, t.truth(true)))
	return tree.Then(decide, tree.Guard(free.Expr()))
}

// reaches does the work on locals that takes a front to a label, and is cut where that work is. It is nil if none could.
func (t *threading) reaches(front *tree.Cmd, label string) *tree.Cmd {
	const arrived, elsewhere = "comes to the label", "stops elsewhere"
	raise := func(name string) *tree.Cmd { return &tree.Cmd{Verb: tree.Raise, Names: []string{name}} }
	var probe func(*tree.Cmd) *tree.Cmd
	probe = func(c *tree.Cmd) *tree.Cmd {
		_, isYield := t.yields[c]
		switch t.size++; {
		case c.Verb == tree.Label && c.Names[0] == label:
			return raise(arrived)
		case c.Verb == tree.Mark && label == commitment: // it is known to be blocked
			return tree.NewCmd(tree.Fail)
		case c.Verb == tree.Mark || c.Verb == tree.Cut || isYield:
			return raise(elsewhere)
		case c.Verb == tree.Try && label == commitment:
			return tree.NewCmd(tree.Fail)
		case c.Verb == tree.Try || c.Verb == tree.Quantify:
			return c
		}
		return c.Map(probe)
	}
	trial := tree.Then(probe(front), tree.NewCmd(tree.Fail))
	others := t.EffectsOf(trial).Exceptions()
	if !slices.Contains(others, arrived) {
		return nil
	}
	if others = slices.DeleteFunc(others, func(name string) bool { return name == arrived }); len(others) > 0 {
		trial = &tree.Cmd{Verb: tree.Except, Names: others, Parts: []*tree.Cmd{trial, tree.NewCmd(tree.Fail)}}
	}
	return &tree.Cmd{Verb: tree.Except, Names: []string{arrived}, Parts: []*tree.Cmd{trial, tree.Then()}}
}

// checkLoops refuses each loop of a thread that would end, unseen, when guards block the calls that open its branches.
// It notes the other loops that have no guard, which only a missing value could end.
func (l *lowering) checkLoops() {
	seen := map[*tree.Routine]bool{}
	l.unguarded = map[source.Pos]bool{}
	var visit func(*tree.Cmd)
	visit = func(c *tree.Cmd) {
		if c.Verb == tree.Atomic {
			return
		}
		if c.Verb == tree.Loop {
			l.unguarded[c.Pos] = isUnguarded(c.Parts[0])
			if r := (guards{}).blockingCall(c.Parts[0]); r != nil {
				call := r.Name + "()"
				if r.Params != nil {
					call = r.Name + "(…)"
				}
				l.errorf(c.Pos, "this loop would end whenever %s is blocked; to wait instead write DO true => BEGIN %s; … END OD, "+
					"and to leave write DO << %s >>; … OD", r.Name, call, call)
			}
		}
		for _, r := range callees(c) {
			if r.Kind == tree.Proc && !seen[r] {
				seen[r] = true
				visit(r.Body)
			}
		}
		for _, part := range c.Parts {
			visit(part)
		}
	}
	for _, thread := range l.Threads {
		visit(thread.Body)
	}
}

// isUnguarded reports whether every branch of a command opens with a call or an assignment outside << >>.
func isUnguarded(c *tree.Cmd) bool {
	switch c.Verb {
	case tree.Either, tree.Else:
		return isUnguarded(c.Parts[0]) && isUnguarded(c.Parts[1])
	case tree.Sequence, tree.Unit, tree.Choose, tree.Except, tree.Label:
		first := opening(c)
		return first != nil && !c.Guards && isUnguarded(first)
	}
	return c.Verb == tree.Call || c.Verb == tree.Assign
}

// callees lists the routines that a command itself calls, before calls have left its expressions.
func callees(c *tree.Cmd) []*tree.Routine {
	var called []*tree.Routine
	if c.Verb == tree.Call {
		called = append(called, c.Routine)
	}
	for _, operand := range c.Operands() {
		operand.Any(func(e *tree.Expr) bool {
			if e.Op == tree.Invoke {
				called = append(called, e.Routine)
			}
			return false
		})
	}
	return called
}

// guards remembers which routines have a guard with no [*] behind it, when called atomically and when not.
type guards map[guardedCall]bool

type guardedCall struct {
	*tree.Routine
	atomic bool
}

// blockingCall returns a routine if every branch of a command opens with the call of one that a guard can block.
func (g guards) blockingCall(c *tree.Cmd) *tree.Routine {
	switch c.Verb {
	case tree.Either, tree.Else:
		if first := g.blockingCall(c.Parts[0]); g.blockingCall(c.Parts[1]) != nil {
			return first
		}
	case tree.Sequence, tree.Unit, tree.Choose, tree.Except, tree.Label:
		if first := opening(c); first != nil && !c.Guards {
			return g.blockingCall(first)
		}
	case tree.Call, tree.Assign:
		for _, r := range callees(c) {
			if r.Kind != tree.Func && g.inRoutine(r, false) {
				return r
			}
		}
	}
	return nil
}

// opening is the first part of a command that does more than give a local a value from locals, or nil.
func opening(c *tree.Cmd) *tree.Cmd {
	for _, part := range c.Parts {
		inner := part
		if part.Verb == tree.Unit {
			inner = part.Parts[0]
		}
		if inner.Verb != tree.Assign || inner.Var.Global ||
			inner.Expr.Any(func(e *tree.Expr) bool {
				return e.Op == tree.Invoke || e.Op == tree.Read && e.Var.Global && !e.Var.Const
			}) {
			return part
		}
	}
	return nil
}

func (g guards) inRoutine(r *tree.Routine, atomic bool) bool {
	key := guardedCall{r, atomic || r.Kind != tree.Proc}
	if _, known := g[key]; !known {
		g[key] = false // while it is worked out
		g[key] = g.in(r.Body, key.atomic)
	}
	return g[key]
}

// in reports whether a guard can block a command: anywhere if it is atomic, and otherwise where it opens.
func (g guards) in(c *tree.Cmd, atomic bool) bool {
	atomic = atomic || c.Verb == tree.Atomic
	within := func(part *tree.Cmd) bool { return g.in(part, atomic) }
	switch c.Verb {
	case tree.Test:
		return !isTrue(c)
	case tree.Pick:
		return true
	case tree.Loop:
		return false
	case tree.Either, tree.Else:
		return within(c.Parts[1]) && within(c.Parts[0])
	case tree.Except:
		return within(c.Parts[0])
	}
	if first := opening(c); first != nil && !atomic {
		return within(first)
	}
	return slices.ContainsFunc(c.Parts, within) || slices.ContainsFunc(callees(c), func(r *tree.Routine) bool { return g.inRoutine(r, atomic) })
}
