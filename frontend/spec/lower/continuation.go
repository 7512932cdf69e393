package lower

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/system/source"
)

// returning is the exception that stands for RET within a thread. No name in the source can be spelt so.
const returning = "RET"

// continuation is the work that remains for a thread, as a stack of frames. Nil is none. Equal continuations of
// one thread are the same pointer.
type continuation struct {
	// At most one of these is set: a command to run next, an EXCEPT that is waiting, a PROC or a labelled command
	// in progress, or the exception that has ended the thread.
	next, except, call, label *tree.Cmd
	fatal                     string
	rest                      *continuation
}

func (t *threading) push(k continuation) *continuation {
	if t.continuations[k] == nil {
		t.continuations[k] = &k
	}
	return t.continuations[k]
}

// then is the continuation that runs a command first.
func (t *threading) then(c *tree.Cmd, k *continuation) *continuation {
	for _, step := range slices.Backward(c.Steps()) {
		if returnsNothing(step) {
			k = k.unwound()
		} else {
			k = t.push(continuation{next: step, rest: k})
		}
	}
	return k
}

func returnsNothing(c *tree.Cmd) bool {
	if c.Verb == tree.Unit {
		c = c.Parts[0]
	}
	return c.Verb == tree.Return && c.Expr == nil
}

// unwound drops the frames within the innermost PROC in progress.
func (k *continuation) unwound() *continuation {
	for k != nil && k.call == nil {
		k = k.rest
	}
	return k
}

// settled drops the frames that have nothing left to do once the command within them has ended.
func (k *continuation) settled() *continuation {
	for k != nil && k.next == nil && k.fatal == "" {
		k = k.rest
	}
	return k
}

// raised is what remains after an exception. One that nothing handles ends the thread.
func (t *threading) raised(name string, k *continuation) *continuation {
	for ; k != nil; k = k.rest {
		if k.call != nil && name == returning {
			return k.rest
		}
		if k.except != nil && slices.Contains(k.except.Names, name) {
			return t.then(k.except.Parts[1], k.rest)
		}
	}
	if name == returning {
		return nil
	}
	return t.push(continuation{fatal: name})
}

// resume is the step from a continuation. It ends normally where the thread finishes with no atomic command.
func (t *threading) resume(k *continuation) *tree.Cmd {
	step := tree.Then()
	for ; k != nil; k = k.rest {
		switch {
		case k.label != nil || k.fatal != "":
		case k.call != nil:
			step = t.catching(step, []string{returning}, func() *tree.Cmd { return tree.Then() })
		case k.except != nil:
			step = t.catching(step, k.except.Names, func() *tree.Cmd { return t.front(k.except.Parts[1], k.rest) })
		case step.CanEnd():
			step = tree.Then(step, t.front(k.next, k.rest))
		}
	}
	for _, name := range t.exceptions(step) {
		step = t.catching(step, []string{name}, func() *tree.Cmd {
			if name == returning {
				return tree.Then()
			}
			return tree.Then(t.mark(t.origin(step, name), nil), t.yield(t.raised(name, nil)))
		})
	}
	return step
}

// exceptions lists those that a command can raise, apart from those of ASSERTs, which end the whole step.
func (t *threading) exceptions(c *tree.Cmd) []string {
	return slices.DeleteFunc(t.EffectsOf(c).Exceptions(), tree.IsAssertion)
}

// origin is a place in a command that can raise an exception.
func (t *threading) origin(c *tree.Cmd, exception string) source.Pos {
	pos := t.Pos
	c.Any(func(part *tree.Cmd) bool {
		found := len(part.Parts) == 0 && part.Pos.File != nil && t.EffectsOf(part).Raises[exception]
		if found {
			pos = part.Pos
		}
		return found
	})
	return pos
}

// catching adds a handler to a command if that can raise one of some exceptions.
func (t *threading) catching(c *tree.Cmd, names []string, handler func() *tree.Cmd) *tree.Cmd {
	if t.refused {
		return c
	}
	raises := t.EffectsOf(c).Raises
	if !slices.ContainsFunc(names, func(name string) bool { return raises[name] }) {
		return c
	}
	return &tree.Cmd{Verb: tree.Except, Pos: c.Pos, Names: names, Parts: []*tree.Cmd{c, handler()}}
}
