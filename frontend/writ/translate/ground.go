package translate

import (
	"context"
	"fmt"

	"bmc/frontend/writ/world"
	"bmc/system/source"
	"bmc/system/term"
)

// maxBranches is the most branches that chains through state may be written out to, in the moves together
// or in one goal. Such a chain has a branch for each entity that it can pass.
const maxBranches = 10_000_000

// grounder translates guards and chains. After an error its results mean nothing.
type grounder struct {
	*Translation
	ctx   context.Context
	terms *term.Builder
	bound world.Bindings

	steps    map[step]*term.Term
	compared map[comparison]bool
	branches int
	visits   int
	err      error
}

// step is an arrow followed from the value of a term.
type step struct {
	from  *term.Term
	arrow *world.Arrow
}

type comparison struct{ chain, value *term.Term }

func (t *Translation) newGrounder(ctx context.Context) *grounder {
	return &grounder{
		Translation: t, ctx: ctx, terms: t.System.Terms, bound: t.world.NewBindings(),
		steps: map[step]*term.Term{}, compared: map[comparison]bool{},
	}
}

// stopped reports whether there is an error, and now and then asks the context for one.
func (g *grounder) stopped() bool {
	if g.err == nil && g.visits%1024 == 0 {
		g.err = g.ctx.Err()
	}
	g.visits++
	return g.err != nil
}

// afford counts branches that are about to be built, and reports whether the limit allows them.
func (g *grounder) afford(branches int) bool {
	if g.branches += branches; g.branches > maxBranches && g.err == nil {
		g.err = source.Diagnostics{{Message: fmt.Sprintf(
			"chains through state come to more than the limit on branches, %d; --engine explicit does not write them out", maxBranches)}}
	}
	return !g.stopped()
}

func (g *grounder) guard(guard *world.Guard) *term.Term {
	switch guard.Op {
	case world.And:
		return g.terms.And(g.parts(len(guard.Parts), g.terms.False, func(i int) *term.Term { return g.guard(guard.Parts[i]) })...)
	case world.Or:
		return g.terms.Or(g.parts(len(guard.Parts), g.terms.True, func(i int) *term.Term { return g.guard(guard.Parts[i]) })...)
	case world.Not:
		return g.terms.Not(g.guard(guard.Parts[0]))
	case world.Some:
		return g.terms.Or(g.parts(len(guard.Range.Members), g.terms.True, func(member int) *term.Term {
			g.bound[guard.Variable] = member
			return g.guard(guard.Parts[0])
		})...)
	case world.Defined:
		return g.defined(g.chain(&guard.Left))
	}
	left, right := g.chain(&guard.Left), g.chain(&guard.Right)
	if left.IsConst() {
		left, right = right, left
	}
	if right.IsConst() {
		if isVacant(right) {
			return g.terms.False
		}
		return g.equals(left, right)
	}
	// Of two equal values, one has an answer if the other has. Asking both keeps the sides interchangeable.
	leftDefined, rightDefined := g.defined(left), g.defined(right)
	if leftDefined.IsTrue() || rightDefined.IsTrue() {
		return g.terms.Eq(left, right)
	}
	return g.terms.And(g.terms.Eq(left, right), leftDefined, rightDefined)
}

// parts translates the parts of a junction, up to one that decides it.
func (g *grounder) parts(count int, decisive *term.Term, part func(int) *term.Term) []*term.Term {
	var parts []*term.Term
	for i := 0; i < count && !g.stopped(); i++ {
		p := part(i)
		if p == decisive {
			return []*term.Term{p}
		}
		if !p.IsConst() {
			parts = append(parts, p)
		}
	}
	return parts
}

func isVacant(constant *term.Term) bool { return int(constant.Value) == constant.Sort.Size-1 }

func (g *grounder) defined(value *term.Term) *term.Term {
	return g.terms.Not(g.equals(value, g.terms.Const(value.Sort, uint64(value.Sort.Size-1))))
}

// equals compares a value with a constant, which the Builder does branch by branch, once.
func (g *grounder) equals(value, constant *term.Term) *term.Term {
	if key := (comparison{value, constant}); value.Op == term.OpCase && !g.compared[key] {
		if g.compared[key] = true; !g.afford(len(value.Args)) {
			return g.terms.False
		}
	}
	return g.terms.Eq(value, constant)
}

func (g *grounder) constant(of *world.Type, value int) *term.Term {
	return g.terms.Const(g.sorts[of.Index], uint64(value))
}

// chain is a chain's value, which is vacant where it has no answer.
func (g *grounder) chain(chain *world.Chain) *term.Term {
	member, arrows := chain.Wired(g.bound)
	if len(arrows) == 0 {
		return g.constant(chain.Type(), member)
	}
	value := g.read(arrows[0], member)
	for _, arrow := range arrows[1:] {
		value = g.follow(value, arrow)
	}
	return value
}

// read is the value that an arrow gives to a member of its owner, or to none.
func (g *grounder) read(arrow *world.Arrow, member int) *term.Term {
	switch {
	case member == arrow.Owner.Vacant():
		return g.constant(arrow.Target, arrow.Target.Vacant())
	case arrow.Fixed:
		return g.constant(arrow.Target, arrow.Initial[member])
	}
	return g.System.Slots[arrow.Slots[member]].Var
}

func (g *grounder) follow(from *term.Term, arrow *world.Arrow) *term.Term {
	if known := g.steps[step{from, arrow}]; known != nil {
		return known
	}
	// Comparing the result will compare an inner Case with each of its values, so that is paid for here.
	if !g.afford(from.Sort.Size * (1 + len(from.Args))) {
		return g.read(arrow, arrow.Owner.Vacant())
	}
	branches := make([]*term.Term, from.Sort.Size)
	for member := range branches {
		branches[member] = g.read(arrow, member)
	}
	value := g.terms.Case(from, branches...)
	g.steps[step{from, arrow}] = value
	return value
}
