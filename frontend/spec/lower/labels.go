package lower

import (
	"maps"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/system/source"
)

// labelled is the front of label: c. A step that has looked at a shared variable ends before it, so that the
// thread is seen there.
func (t *threading) labelled(c *tree.Cmd, k *continuation) *tree.Cmd {
	body := t.front(c.Parts[0], t.push(continuation{label: c, rest: k}))
	return tree.Then(t.ifLooked(t.yield(t.then(c, k)), tree.Then()), milestone(c.Names[0]), body)
}

// whereabouts defines the function behind each AT. A thread is at a label while it rests within the labelled
// command, or where work on locals alone can take it there.
func (l *lowering) whereabouts(threads []*threading) {
	for _, where := range l.Whereabouts {
		body, labels := answer(l.truth(false)), map[string]bool{}
		for _, t := range threads {
			if t.Family != where.Family {
				continue
			}
			var named []*tree.Cmd
			for i, param := range where.Params {
				named = append(named, tree.Guard(tree.Formula(tree.Equal, param.Expr(), l.arguments[t.Thread][i])))
			}
			body = tree.NewCmd(tree.Else, tree.Then(append(named, t.isAt(where.Label, labels), answer(l.truth(true)))...), body)
		}
		if where.Body = l.finished(body); !labels[where.Label] {
			l.errorf(where.Pos, "%s comes to no label %s outside << >>%s", where.Family, where.Label,
				source.DidYouMean(where.Label, slices.Sorted(maps.Keys(labels))))
		}
	}
	l.checkObservers()
}

// isAt has an outcome where a thread is at a label. It notes all the labels that it sees.
func (t *threading) isAt(label string, labels map[string]bool) *tree.Cmd {
	ways := tree.NewCmd(tree.Fail)
	for point, entry := range t.entries {
		within := false
		for k := t.rests[point]; k != nil; k = k.rest {
			within = within || k.label != nil && k.label.Names[0] == label
		}
		entry.step.Any(func(c *tree.Cmd) bool {
			if c.Verb == tree.Label && len(c.Parts[0].Steps()) == 0 && c.Pos.File == nil {
				labels[c.Names[0]] = true
			}
			return false
		})
		if within {
			ways = tree.NewCmd(tree.Else, tree.Guard(t.at(point)), ways)
		} else if trial := t.reaches(entry.step, label); trial != nil {
			ways = tree.NewCmd(tree.Else, tree.Then(tree.Guard(t.at(point)), entry.loads, trial), ways)
		}
	}
	return ways
}

// checkObservers refuses an AT that the module itself could act on, since only questions may see where threads are.
func (l *lowering) checkObservers() {
	bodies := []*tree.Cmd{l.Init}
	for _, action := range l.Actions {
		bodies = append(bodies, action.Body)
	}
	for _, thread := range l.Threads {
		bodies = append(bodies, thread.Body)
	}
	called := l.EffectsOf(tree.NewCmd(tree.Sequence, bodies...)).Calls
	for _, where := range l.Whereabouts {
		if called[where.Routine] {
			l.errorf(where.Pos, "only a question can ask where a thread is, and this runs in a step or at the start; use a variable")
		}
	}
}
