package lower

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/system/source"
)

// front is the part of a command up to and including its first atomic command, after which it yields. Where it
// meets none, it ends as the command does, except that a RET raises.
func (t *threading) front(c *tree.Cmd, k *continuation) *tree.Cmd {
	if t.size++; t.size > MaxThreadSize || t.refused {
		return t.refuse(t.Pos, "%s takes the threads past the limit on their size, %d commands with their PROCs written out",
			t.Name, MaxThreadSize)
	}
	switch c.Verb {
	case tree.Sequence:
		return t.sequence(c.Parts, k)
	case tree.Atomic:
		return t.atomic(c, k)
	case tree.Either:
		return c.Map(func(part *tree.Cmd) *tree.Cmd { return t.front(part, k) })
	case tree.Else:
		return t.otherwise(c.Parts[0], c.Parts[1:], k)
	case tree.Loop:
		return t.loop(c, k)
	case tree.Except:
		body := t.front(c.Parts[0], t.push(continuation{except: c, rest: k}))
		return t.catching(body, c.Names, func() *tree.Cmd { return t.front(c.Parts[1], k) })
	case tree.Unit:
		if runsProc(c) {
			return committing(c, t.front(c.Parts[0], k))
		}
	case tree.Label:
		return t.labelled(c, k)
	case tree.Call:
		if c.Routine.Kind == tree.Proc {
			return t.call(c, k)
		}
	}
	if c.Verb != tree.Pick && (t.touches(c) || c.Any(callsKind(tree.AtomicProc))) {
		return t.atomic(c, k)
	}
	return committing(c, t.returns(c, k))
}

// loop is the front of DO … OD. One that has no guard, and is the last of the thread's work, is meant to run for ever.
// So the thread waits for a missing value there, and does not end.
func (t *threading) loop(c *tree.Cmd, k *continuation) *tree.Cmd {
	round := t.front(c.Parts[0], t.then(c, k))
	rounds := &tree.Cmd{Verb: tree.Loop, Pos: c.Pos, Parts: []*tree.Cmd{round}}
	if !round.CanEnd() { // each round takes a step, so DEPTH has no part in it
		rounds = tree.NewCmd(tree.Else, round, tree.Then())
	}
	if t.unguarded[c.Pos] && k.settled() == nil {
		return tree.Then(rounds, tree.NewCmd(tree.Fail))
	}
	return tree.Then(rounds, t.instead(round, tree.Then(), c.Pos, k))
}

func callsKind(kind tree.RoutineKind) func(*tree.Cmd) bool {
	return func(c *tree.Cmd) bool { return c.Verb == tree.Call && c.Routine.Kind == kind }
}

func runsProc(c *tree.Cmd) bool { return c.Any(callsKind(tree.Proc)) }

// touches reports whether a command reads or writes a variable that some step writes.
func (t *threading) touches(c *tree.Cmd) bool {
	effects := t.EffectsOf(c)
	for v := range effects.Reads {
		if v.Shared {
			return true
		}
	}
	return len(effects.Writes) > 0
}

func (t *threading) sequence(parts []*tree.Cmd, k *continuation) *tree.Cmd {
	after := make([]*continuation, len(parts))
	for i, part := range slices.Backward(parts) {
		after[i], k = k, t.then(part, k)
	}
	var fronts []*tree.Cmd
	for i, part := range parts {
		if fronts = append(fronts, t.front(part, after[i])); !fronts[i].CanEnd() {
			break
		}
	}
	return tree.Then(fronts...)
}

// returns makes each RET in a command hand its value to the caller and raise.
func (t *threading) returns(c *tree.Cmd, k *continuation) *tree.Cmd {
	var result *tree.Var
	if frame := k.unwound(); frame != nil {
		result = frame.call.Var
	}
	leave := &tree.Cmd{Verb: tree.Raise, Pos: c.Pos, Names: []string{returning}}
	switch t.size++; {
	case c.Verb == tree.Call && c.Tail:
		call := *c
		call.Tail, call.Var = false, result
		return tree.Then(&call, leave)
	case c.Verb == tree.Return && c.Expr != nil:
		if result == nil {
			result = temporary(c.Expr)
		}
		return tree.Then(tree.Assignment(result, c.Expr), leave)
	case c.Verb == tree.Return:
		return leave
	case c.Verb == tree.Quantify:
		return c
	}
	return c.Map(func(part *tree.Cmd) *tree.Cmd { return t.returns(part, k) })
}

func (t *threading) atomic(c *tree.Cmd, k *continuation) *tree.Cmd {
	mark := t.mark(c.Pos, k)
	if c.Verb != tree.Atomic {
		c.Any(func(part *tree.Cmd) bool {
			if callsKind(tree.AtomicProc)(part) {
				mark.Routine, mark.Args, mark.Tail = part.Routine, nil, true
			}
			return false
		})
	}
	return t.ending(tree.Then(mark, t.returns(c, k)), k, func(yield, _ *tree.Cmd) *tree.Cmd { return yield })
}

// ending runs a command and, however that ends, whatever is made of the yield that is then due and of the
// command that goes on as it would have.
func (t *threading) ending(c *tree.Cmd, k *continuation, choose func(yield, goOn *tree.Cmd) *tree.Cmd) *tree.Cmd {
	exceptions := t.exceptions(c)
	if c.CanEnd() {
		c = tree.Then(c, choose(t.yield(k.settled()), tree.Then()))
	}
	for _, name := range exceptions {
		handler := choose(t.yield(t.raised(name, k).settled()), &tree.Cmd{Verb: tree.Raise, Names: []string{name}})
		c = &tree.Cmd{Verb: tree.Except, Pos: c.Pos, Names: []string{name}, Parts: []*tree.Cmd{c, handler}}
	}
	return c
}

// mark says where a step is written, and in which call.
func (t *threading) mark(pos source.Pos, k *continuation) *tree.Cmd {
	mark := &tree.Cmd{Verb: tree.Mark, Pos: pos}
	frame := k.unwound()
	if frame == nil {
		return mark
	}
	mark.Routine = frame.call.Routine
	for i, param := range mark.Routine.Params {
		arg := param.Expr()
		if given := frame.call.Args; given != nil && !given[i].Any(func(e *tree.Expr) bool { return e.Op == tree.Read && !e.Var.Const }) {
			arg = given[i]
		}
		mark.Args = append(mark.Args, arg)
	}
	return mark
}

// otherwise is the front of first [*] rest[0] [*] rest[1] and so on.
func (t *threading) otherwise(first *tree.Cmd, rest []*tree.Cmd, k *continuation) *tree.Cmd {
	if first.Verb == tree.Else {
		return t.otherwise(first.Parts[0], append([]*tree.Cmd{first.Parts[1]}, rest...), k)
	}
	preferred := t.front(first, k)
	if len(rest) == 0 {
		return preferred
	}
	return tree.NewCmd(tree.Else, preferred, t.instead(preferred, t.otherwise(rest[0], rest[1:], k), first.Pos, k))
}

// instead runs the front that is taken because another has no outcome, unless the thread is committed to that. If finding that out took a look at a
// shared variable, the step ends no later than this front does.
func (t *threading) instead(failed, taken *tree.Cmd, pos source.Pos, k *continuation) *tree.Cmd {
	const look = "look at a shared variable"
	looks := false
	var probe func(*tree.Cmd) *tree.Cmd
	probe = func(c *tree.Cmd) *tree.Cmd {
		switch t.size++; {
		case c.Verb == tree.Try:
			return tree.NewCmd(tree.Fail)
		case (len(c.Parts) == 0 || c.Verb == tree.Quantify) && t.touches(c):
			looks = true
			return &tree.Cmd{Verb: tree.Raise, Names: []string{look}}
		}
		if _, isYield := t.yields[c]; isYield {
			return tree.NewCmd(tree.Fail)
		}
		return c.Map(probe)
	}
	trial := tree.NewCmd(tree.Try, probe(failed))
	uncommitted := t.uncommitted(failed)
	if !looks || !uncommitted.CanEnd() {
		return tree.Then(uncommitted, taken)
	}
	note := tree.Then(trial, tree.Assignment(t.looked, t.truth(true)), t.mark(pos, k))
	return tree.Then(uncommitted, tree.NewCmd(tree.Else, note, tree.Then()), t.ending(taken, k, t.ifLooked))
}

func (t *threading) ifLooked(yield, goOn *tree.Cmd) *tree.Cmd {
	return tree.NewCmd(tree.Else, tree.Then(tree.Guard(t.looked.Expr()), yield), goOn)
}
