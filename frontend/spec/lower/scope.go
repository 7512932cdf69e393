package lower

import (
	"maps"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// A bound that nobody stated must decide nothing, so this pass turns each of its effects into a cut. A choice gets one
// more outcome, a cut, where a value beyond the scope might get past the guards that follow it. A quantifier that no
// value in scope decides cuts its command where a value beyond might. A cut is not blocked: it enables no [*], ends
// no loop and makes no deadlock. So whatever happens without a cut happens in every wider scope too, and if no cut can
// be reached, then nothing else does. This is three-valued model checking (Bruns and Godefroid), with the cut for
// "maybe".
//
// The pass also cuts the stores that leave the range of a local or a parameter.

// guardScope comes after the threads, since what it adds must not change where threads rest.
func (l *lowering) guardScope() {
	l.assume()
	l.rewrite(l.rangesChecked)
	l.findWindows()
	l.Omitted = tree.Omitted{
		Calls: map[*tree.Routine]*tree.Cmd{}, Changes: map[*tree.Routine]*tree.Cmd{}, Bindings: map[*tree.Claim]*tree.Cmd{},
	}
	for _, action := range l.Actions {
		l.omitCalls(action, l.Omitted.Calls, func(*beyond, facts) ways { return anyway })
		l.omitCalls(action, l.Omitted.Changes, (*beyond).ifChanged)
	}
	for _, r := range l.Routines {
		if r.Kind == tree.Func {
			l.omitCalls(r, l.Omitted.Calls, func(*beyond, facts) ways { return anyway })
		}
	}
	for _, claim := range l.Claims {
		departs := func(b *beyond, f facts) ways { return b.departs(claim.Body, claim.Possible, f) }
		if doubts := l.binderDoubts(claim.Binders, departs); len(doubts) > 0 {
			l.Omitted.Bindings[claim] = doubts.cuts()
		}
	}
	l.rewrite(func(c *tree.Cmd) *tree.Cmd { return l.guarded(c, nil) })
}

// assume marks the bounds that the module cannot do without: those of the types that lowering has listed, and of the
// names on which it makes a total function.
func (l *lowering) assume() {
	for _, t := range l.Listed {
		for _, e := range l.edges(t) {
			l.Scope.Standing[e.bound] = types.Assumed
		}
	}
	tree.EachCommand(l.AllBodies(), func(c *tree.Cmd) {
		if c.Verb == tree.Quantify && c.Var.Type.Kind == types.Func && !c.Expr.Binder.Drawn {
			for bound := range l.doubtsOf(c.Expr.Binder.Var, nil, func(b *beyond, f facts) ways { return b.matters(c, f) }) {
				if types.LimitsOf[bound] == 0 {
					l.Scope.Standing[bound] = types.Assumed
				}
			}
		}
	})
}

// rewrite changes every body at once, so that each change sees the routines as they were.
func (l *lowering) rewrite(change func(*tree.Cmd) *tree.Cmd) {
	places := []**tree.Cmd{&l.Init}
	for _, claim := range l.Claims {
		places = append(places, &claim.Body)
	}
	for _, thread := range l.Threads {
		for _, point := range thread.Points {
			places = append(places, &point.Step)
		}
	}
	for _, r := range slices.Concat(l.Routines, l.Actions) {
		places = append(places, &r.Body)
	}
	changed := map[**tree.Cmd]*tree.Cmd{}
	for i := 0; i < len(places); i++ {
		if changed[places[i]] != nil {
			continue
		}
		changed[places[i]] = change(*places[i])
		(*places[i]).Any(func(c *tree.Cmd) bool {
			if c.Verb == tree.Call {
				places = append(places, &c.Routine.Body)
			}
			return false
		})
	}
	for place, body := range changed {
		*place = body
	}
}

// rangesChecked cuts a command where it gives a local or a parameter a value outside its range.
func (l *lowering) rangesChecked(c *tree.Cmd) *tree.Cmd {
	steps := c.Steps()
	var checked []*tree.Cmd
	check := func(at *tree.Cmd, v *tree.Var, given, held *tree.Expr) {
		if v != nil && !v.Global && v.Name != "" && v.Type.HasRange() && !surelyInRange(given, v.Type) {
			inRange := tree.Formula(tree.InRange, held)
			inRange.Within = v.Type
			cut := &tree.Cmd{Verb: tree.Cut, Pos: at.Pos, Names: []string{tree.RangeCut(v)}, Var: v, Expr: held}
			checked = append(checked, unless(tree.Then(tree.Guard(not(inRange)), cut)))
		}
	}
	for i, step := range steps {
		if step.Verb == tree.Call {
			for j, param := range step.Routine.Params {
				check(step, param, step.Args[j], step.Args[j])
			}
		}
		if step.Verb != tree.Sequence && len(step.Parts) > 0 {
			step = step.Map(l.rangesChecked)
		}
		checked = append(checked, step)
		// A guard that pins a variable only tries a value, and tests its range next.
		tried := i+1 < len(steps) && steps[i+1].Verb == tree.Test && (steps[i+1].Expr.Op == tree.InScope || steps[i+1].Expr.Op == tree.InRange)
		if step.Var != nil && !tried && (step.Verb == tree.Assign || step.Verb == tree.Call) {
			check(step, step.Var, step.Expr, step.Var.Expr())
		}
	}
	return tree.Then(checked...)
}

// surelyInRange reports whether an expression, which may be nil, plainly keeps to the ranges of a type.
func surelyInRange(e *tree.Expr, t *types.Type) bool {
	within := func(low, high int64) bool { return t.Ranged && t.Low <= low && high <= t.High || t.Natural && low >= 0 }
	switch {
	case e == nil:
		return false
	case e.Op == tree.Literal:
		return within(e.Value.Number, e.Value.Number)
	case e.Op == tree.Read && e.Var.Name != "" && !e.Var.Const, isStored(e, nil):
		return e.Type == t || e.Type.Ranged && within(e.Type.Low, e.Type.High)
	}
	return false
}

// unless goes on only where a command has no outcome.
func unless(c *tree.Cmd) *tree.Cmd { return tree.NewCmd(tree.Else, c, tree.Then()) }

// guarded adds the cuts for a command's choices and quantifiers. The rest is what must have an outcome after it, for
// a choice to be of any account.
func (l *lowering) guarded(c *tree.Cmd, rest []*tree.Cmd) *tree.Cmd {
	changed := *c
	changed.Parts = slices.Clone(c.Parts)
	for i, part := range c.Parts {
		switch {
		case c.Verb == tree.Sequence:
			changed.Parts[i] = l.guarded(part, slices.Concat(c.Parts[i+1:], rest))
		case c.Verb == tree.Either, i == 1:
			changed.Parts[i] = l.guarded(part, rest)
		default:
			changed.Parts[i] = l.guarded(part, nil)
		}
	}
	if c.Verb == tree.Sequence {
		return tree.Then(changed.Parts...)
	}
	var before []*tree.Cmd
	var undecided doubts
	for _, operand := range c.Operands() {
		undecided = undecided.plus(l.doubtsIn(operand, 0))
	}
	switch {
	case c.Verb == tree.Pick && c.Expr != nil:
		undecided = undecided.plus(l.drawnPastWindow(c.Expr))
	case c.Verb == tree.Quantify && c.Expr.Binder.Drawn:
		undecided = undecided.plus(l.drawnPastWindow(c.Expr.Binder.Among))
	case l.fills(c) && l.isWindow(c.Var.Type):
	case c.Verb == tree.Pick && !c.Unused:
		passes := func(b *beyond, f facts) ways { return b.through(tree.NewCmd(tree.Sequence, rest...), f, anyEnd) }
		if more := l.doubtsOf(c.Var, nil, passes); len(more) > 0 {
			before = append(before, tree.NewCmd(tree.Either, more.cuts(), tree.Then()))
		}
	case c.Verb == tree.Quantify:
		more := l.doubtsOf(c.Expr.Binder.Var, nil, func(b *beyond, f facts) ways { return b.matters(c, f) })
		if c.Expr.Op == tree.Collect {
			undecided = undecided.plus(more)
		} else if len(more) > 0 {
			changed.Parts = append(changed.Parts, more.cuts())
		}
	}
	if len(undecided) > 0 {
		before = append(before, unless(undecided.cuts()))
	}
	return tree.Then(append(before, &changed)...)
}

func (l *lowering) omitCalls(r *tree.Routine, omitted map[*tree.Routine]*tree.Cmd, counts func(*beyond, facts) ways) {
	binders := make([]tree.Binder, len(r.Params))
	for i, param := range r.Params {
		binders[i].Var = param
	}
	found := l.binderDoubts(binders, func(b *beyond, f facts) ways {
		end := func(f facts, _ *tree.Cmd) ways { return counts(b, f) }
		return b.through(r.Body, f, ends{anyEnd.next, end})
	})
	if len(found) > 0 {
		omitted[r] = found.cuts()
	}
}

// doubt is a condition under which a variable's values beyond a bound may matter. It always has a value.
type doubt struct {
	subject *tree.Var
	where   *tree.Expr
}

// doubts has them by the name of the bound.
type doubts map[string]doubt

func (d doubts) plus(other doubts) doubts {
	if len(other) == 0 {
		return d
	}
	sum := maps.Clone(other)
	for bound, own := range d {
		if more, both := sum[bound]; both {
			own.where = tree.Formula(tree.Or, own.where, more.where)
		}
		sum[bound] = own
	}
	return sum
}

// changed applies a function to each condition.
func (d doubts) changed(change func(*tree.Expr) *tree.Expr) doubts {
	made := doubts{}
	for bound, own := range d {
		made[bound] = doubt{own.subject, change(own.where)}
	}
	return made
}

// cuts makes a command that has a cut for each doubt that arises, and no other outcome.
func (d doubts) cuts() (all *tree.Cmd) {
	for _, bound := range slices.Sorted(maps.Keys(d)) {
		subject := d[bound].subject
		cut := tree.Then(tree.Guard(d[bound].where), &tree.Cmd{Verb: tree.Cut, Pos: subject.Pos, Names: []string{bound}, Var: subject})
		if all == nil {
			all = cut
		} else {
			all = tree.NewCmd(tree.Either, all, cut)
		}
	}
	return all
}

// binderDoubts has those of a list of binders. Each takes the earlier ones at their values, if those are few.
func (l *lowering) binderDoubts(binders []tree.Binder, matters func(*beyond, facts) ways) (found doubts) {
	const few = 64
	var listed []tree.Binder
	var unknown []*tree.Var
	combinations := 1
	for _, binder := range binders {
		unknown = append(unknown, binder.Var)
	}
	for _, binder := range binders {
		if !binder.Drawn {
			own := l.doubtsOf(binder.Var, unknown, matters)
			for _, outer := range slices.Backward(listed) {
				own = own.changed(func(e *tree.Expr) *tree.Expr { return l.some(outer, e) })
			}
			found = found.plus(own)
		}
		count := l.Scope.Count(binder.Var.Type)
		if binder.Among != nil {
			count = 1
		}
		dependent := binder.Among.Any(func(e *tree.Expr) bool { return e.Op == tree.Read && slices.Contains(unknown, e.Var) })
		if combinations*count <= few && !dependent {
			combinations, listed = combinations*count, append(listed, binder)
			unknown = slices.DeleteFunc(unknown, func(v *tree.Var) bool { return v == binder.Var })
		}
	}
	return found
}

// doubtsIn says where a wider scope may give a pure expression another value. Depth counts the quantifiers around it.
func (l *lowering) doubtsIn(e *tree.Expr, depth int) (found doubts) {
	switch {
	case e.Binder.Var != nil && len(e.Args) > 0:
		return l.quantifierDoubts(e, depth)
	case e.Op == tree.And || e.Op == tree.Or:
		open := e.Args[0]
		if e.Op == tree.Or {
			open = not(open)
		}
		return l.doubtsIn(e.Args[0], depth).plus(l.doubtsIn(e.Args[1], depth).changed(func(where *tree.Expr) *tree.Expr {
			return tree.Formula(tree.And, holds(open), where)
		}))
	case e.Binder.Among != nil:
		return l.doubtsIn(e.Binder.Among, depth)
	}
	for _, arg := range e.Args {
		found = found.plus(l.doubtsIn(arg, depth))
	}
	return found.plus(l.pastWindow(e))
}

// quantifierDoubts takes quantifiers of one kind in a row together. A binding that surely decides them leaves no doubt,
// but saying so repeats the body, which is done only for the outer few.
func (l *lowering) quantifierDoubts(e *tree.Expr, depth int) (found doubts) {
	const repeated = 3
	var row []*tree.Expr
	body := e
	for ; body.Op == e.Op; body = body.Args[0] {
		row = append(row, body)
	}
	found = l.doubtsIn(body, depth+1)
	decides := holds(body)
	if e.Op == tree.All {
		decides = not(decides)
	}
	for _, bound := range slices.Sorted(maps.Keys(found)) {
		decides = tree.Formula(tree.And, decides, not(found[bound].where))
	}
	for _, q := range slices.Backward(row) {
		found = found.changed(func(where *tree.Expr) *tree.Expr { return l.some(q.Binder, where) })
		decides = &tree.Expr{Op: tree.Exists, Pos: q.Pos, Type: q.Type, Binder: q.Binder, Args: []*tree.Expr{decides}}
		if q.Binder.Among != nil {
			found = found.plus(l.doubtsIn(q.Binder.Among, depth))
		}
		if q.Binder.Drawn {
			found = found.plus(l.drawnPastWindow(q.Binder.Among))
		} else {
			found = found.plus(l.doubtsOf(q.Binder.Var, nil, func(b *beyond, _ facts) ways { return b.decides(q.Op, q.Args[0]) }))
		}
	}
	if depth >= repeated {
		return found
	}
	return found.changed(func(where *tree.Expr) *tree.Expr { return tree.Formula(tree.And, where, not(decides)) })
}

// some says that a condition holds for a value of a binder, or is the condition itself if it has no use for that.
func (l *lowering) some(binder tree.Binder, e *tree.Expr) *tree.Expr {
	if !mentions(e, func(v *tree.Var) bool { return v == binder.Var }) {
		return e
	}
	quantifier := tree.Formula(tree.Exists, e)
	quantifier.Binder = binder
	return quantifier
}

func mentions(e *tree.Expr, test func(*tree.Var) bool) bool {
	return e.Any(func(part *tree.Expr) bool {
		return part.Op == tree.Read && test(part.Var) || mentions(part.Binder.Among, test)
	})
}

func not(e *tree.Expr) *tree.Expr { return tree.Formula(tree.Not, e) }

// holds is a formula, but false where that has no value.
func holds(e *tree.Expr) *tree.Expr {
	if e.Total() {
		return e
	}
	once := tree.Formula(tree.Exists, e)
	once.Binder.Var = &tree.Var{Pos: e.Pos, Type: types.NullType}
	return once
}
