package tree

import (
	"maps"
	"slices"

	"bmc/frontend/spec/types"
)

// Effects is what a command of the core can do, the routines that it calls included.
type Effects struct {
	// Reads and Writes hold globals.
	Reads, Writes map[*Var]bool
	Calls         map[*Routine]bool
	Raises        map[string]bool
}

// Exceptions lists those that can be raised, in order.
func (e Effects) Exceptions() []string { return slices.Sorted(maps.Keys(e.Raises)) }

// EffectsOf gathers a command's effects, taking those of routines as they are recorded.
func (p *Program) EffectsOf(c *Cmd) Effects {
	e := Effects{map[*Var]bool{}, map[*Var]bool{}, map[*Routine]bool{}, map[string]bool{}}
	p.gather(c, e, nil)
	return e
}

func (p *Program) gather(c *Cmd, e Effects, caught []string) {
	raise := func(name string) {
		if !slices.Contains(caught, name) {
			e.Raises[name] = true
		}
	}
	for _, operand := range c.Operands() {
		p.Uses(operand, func(v *Var) {
			if v.Global {
				e.Reads[v] = true
			}
		})
	}
	switch {
	case c.Verb == Assign && c.Var.Global:
		e.Writes[c.Var] = true
	case c.Verb == Pick && c.Expr == nil:
		p.heapsIn(c.Var.Type, func(heap *Var) { e.Reads[heap] = true })
	case c.Verb == Raise:
		raise(c.Names[0])
	case c.Verb == Call:
		called := c.Routine.Effects
		e.Calls[c.Routine] = true
		maps.Copy(e.Reads, called.Reads)
		maps.Copy(e.Writes, called.Writes)
		maps.Copy(e.Calls, called.Calls)
		for name := range called.Raises {
			raise(name)
		}
	}
	for i, part := range c.Parts {
		switch {
		case c.Verb == Except && i == 0:
			p.gather(part, e, slices.Concat(caught, c.Names))
		case c.Verb == Try: // no exception leaves it
			p.gather(part, Effects{e.Reads, e.Writes, e.Calls, map[string]bool{}}, nil)
		default:
			p.gather(part, e, caught)
		}
	}
}

// Uses visits the free variables of an expression, and the heaps whose REFs it quantifies over.
func (p *Program) Uses(e *Expr, visit func(*Var)) {
	if e.Op == Read {
		visit(e.Var)
	}
	if bound := e.Binder.Var; bound != nil {
		if e.Binder.Drawn {
			p.Uses(e.Binder.Among, visit)
		} else {
			p.heapsIn(bound.Type, visit)
		}
		outer := visit
		visit = func(v *Var) {
			if v != bound {
				outer(v)
			}
		}
	}
	for _, arg := range e.Args {
		p.Uses(arg, visit)
	}
}

func (p *Program) heapsIn(t *types.Type, visit func(*Var)) {
	t.Has(func(part *types.Type) bool {
		if part.Kind == types.Ref {
			visit(p.HeapOf(part))
		}
		return false
	})
}
