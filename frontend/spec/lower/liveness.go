package lower

import (
	"maps"

	"bmc/frontend/spec/tree"
)

// varSet is a set of variables that is never changed once made. Nil is the empty one.
type varSet map[*tree.Var]bool

func (s varSet) plus(other varSet) varSet {
	if len(s) < len(other) {
		s, other = other, s
	}
	for v := range other {
		if !s[v] {
			union := maps.Clone(s)
			maps.Copy(union, other)
			return union
		}
	}
	return s
}

func (s varSet) minus(v *tree.Var) varSet {
	if s[v] {
		s = maps.Clone(s)
		delete(s, v)
	}
	return s
}

// liveness finds the variables whose values can still be read, and marks the picks whose values cannot.
type liveness struct {
	program *tree.Program
	// atReturn says what is read after a Return. It may be nil.
	atReturn func(*tree.Cmd) varSet
	// globals says that global variables count too.
	globals bool
	used    map[*tree.Cmd]bool
}

// before is what is live before a command, given what is live after it and at each handler around it.
func (a *liveness) before(c *tree.Cmd, after varSet, handlers map[string]varSet) varSet {
	switch c.Verb {
	case tree.Sequence, tree.Atomic, tree.Unit, tree.Label:
		for i := len(c.Parts) - 1; i >= 0; i-- {
			after = a.before(c.Parts[i], after, handlers)
		}
		return after
	case tree.Either, tree.Else:
		return a.before(c.Parts[0], after, handlers).plus(a.before(c.Parts[1], after, handlers))
	case tree.Except:
		inner, handler := map[string]varSet{}, a.before(c.Parts[1], after, handlers)
		maps.Copy(inner, handlers)
		for _, name := range c.Names {
			inner[name] = handler
		}
		return a.before(c.Parts[0], after, inner)
	case tree.Loop:
		// All that a second round reads first, a first round does too.
		after = after.plus(a.before(c.Parts[0], after, handlers))
		c.Any(func(part *tree.Cmd) bool { part.Unused = part.Unused && !after[part.Var]; return false })
		return after
	case tree.Try:
		return after.plus(a.before(c.Parts[0], nil, nil))
	}
	return a.beforeSimple(c, after, handlers)
}

func (a *liveness) beforeSimple(c *tree.Cmd, after varSet, handlers map[string]varSet) varSet {
	if !c.CanEnd() {
		after = nil
	}
	if c.Verb == tree.Pick {
		if a.used == nil {
			a.used = map[*tree.Cmd]bool{}
		}
		a.used[c] = a.used[c] || after[c.Var] // a command may stand in several places
		c.Unused = !a.used[c]
	}
	reads := varSet{}
	if c.Verb == tree.Quantify {
		maps.Copy(reads, a.before(c.Parts[0], nil, nil).minus(c.Expr.Binder.Var))
	}
	for _, operand := range c.Operands() {
		a.program.Uses(operand, func(v *tree.Var) {
			if a.globals || !v.Global {
				reads[v] = true
			}
		})
	}
	live := after.minus(c.Var).plus(reads)
	if c.Verb == tree.Raise || c.Verb == tree.Call || c.Verb == tree.Quantify {
		effects := a.program.EffectsOf(c)
		for name := range effects.Raises {
			live = live.plus(handlers[name])
		}
		if a.globals {
			live = live.plus(effects.Reads)
		}
	}
	if c.Verb == tree.Return && a.atReturn != nil {
		live = live.plus(a.atReturn(c))
	}
	return live
}
