package lower

import (
	"math/big"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// A choice or a quantifier over Int sees only the scope's integers, while constants and range types are not bound
// by it. Missing such a value is no cut, so nothing in the report would show it. This file warns of that.

// intGap gathers the integers that a module has and that its choices over Int miss.
type intGap struct {
	// chosen is the first variable that ranges over Int, and holder the first global with a value outside it.
	chosen, holder *tree.Var
	outside        int64
	// low and high are the bounds that Int would need.
	low, high int64
	constants map[*tree.Var]*big.Int
}

// findIntGap looks at the choices and the constants, which it must do before they are lowered.
func (l *lowering) findIntGap() *intGap {
	g := &intGap{low: l.Scope.Low, high: l.Scope.High, constants: map[*tree.Var]*big.Int{}}
	for _, claim := range l.Claims {
		for _, binder := range claim.Binders {
			g.choose(binder.Var)
		}
		g.findChoices(claim.Body)
	}
	for _, action := range l.Actions {
		g.choose(action.Params...)
		g.findChoices(action.Body)
	}
	for _, r := range l.Routines {
		g.findChoices(r.Body)
	}
	for _, thread := range l.Threads {
		g.findChoices(thread.Body)
	}
	g.findChoices(l.Init)
	for _, v := range l.Globals {
		if initialiser := l.Initialisers[v]; initialiser != nil {
			if g.findChoices(initialiser); v.Const {
				g.includeConstant(l.Program, v, initialiser.Expr)
			}
		}
	}
	return g
}

func (g *intGap) findChoices(body *tree.Cmd) {
	body.Any(func(c *tree.Cmd) bool {
		g.choose(c.Vars...)
		for _, operand := range c.Operands() {
			operand.Any(func(e *tree.Expr) bool { g.choose(e.Binder.Var); return g.chosen != nil })
		}
		return g.chosen != nil
	})
}

func (g *intGap) choose(vars ...*tree.Var) {
	for _, v := range vars {
		if g.chosen == nil && v != nil && v.Type.Has(func(t *types.Type) bool { return t.Kind == types.Int && !t.Ranged }) {
			g.chosen = v
		}
	}
}

func (g *intGap) include(holder *tree.Var, n int64) {
	if g.holder == nil && (n < g.low || n > g.high) {
		g.holder, g.outside = holder, n
	}
	g.low, g.high = min(g.low, n), max(g.high, n)
}

// includeConstant takes in the integers that a constant is built from.
func (g *intGap) includeConstant(p *tree.Program, holder *tree.Var, e *tree.Expr) {
	if n := g.number(p, e); n != nil {
		g.include(holder, n.Int64())
	} else if e.Type.Kind != types.Int && e.Type.Kind != types.Bool && e.Op != tree.Invoke {
		for _, arg := range e.Args {
			g.includeConstant(p, holder, arg)
		}
	}
}

// number is the value of an expression made of numbers, constants and arithmetic, or else nil.
func (g *intGap) number(p *tree.Program, e *tree.Expr) *big.Int {
	switch {
	case e.Type.Kind != types.Int:
		return nil
	case e.Op == tree.Literal:
		return big.NewInt(e.Value.Number)
	case e.Op == tree.Read && e.Var.Const && p.Initialisers[e.Var] != nil:
		if _, started := g.constants[e.Var]; !started {
			g.constants[e.Var] = nil
			g.constants[e.Var] = g.number(p, p.Initialisers[e.Var].Expr)
		}
		return g.constants[e.Var]
	}
	result := new(big.Int)
	apply := map[tree.Op]func(x, y *big.Int) *big.Int{
		tree.Add: result.Add, tree.Subtract: result.Sub, tree.Multiply: result.Mul, tree.Divide: result.Div, tree.Remainder: result.Mod,
	}[e.Op]
	if apply == nil {
		return nil
	}
	x, y := g.number(p, e.Args[0]), g.number(p, e.Args[1])
	if x == nil || y == nil || (e.Op == tree.Divide || e.Op == tree.Remainder) && y.Sign() <= 0 ||
		apply(x, y).CmpAbs(big.NewInt(syntax.MaxInteger)) > 0 {
		return nil
	}
	return result
}

// warnOfIntGap adds the ranges that are stored, once the locals that threads keep are among the globals.
func (l *lowering) warnOfIntGap(g *intGap) {
	for _, v := range l.Globals {
		if v.Const || v.Thread != nil && v == v.Thread.Counter {
			continue
		}
		v.Type.Has(func(t *types.Type) bool {
			if t.Ranged {
				g.include(v, t.High)
				g.include(v, t.Low)
			}
			return false
		})
	}
	if g.chosen != nil && g.holder != nil {
		l.diagnostics = append(l.diagnostics, source.Warningf(g.chosen.Pos,
			"%s sees only the integers of Int = %d .. %d, but %s can hold %d; widen it with SCOPE Int = %d .. %d or --scope, or use a range type",
			g.chosen.Name, l.Scope.Low, l.Scope.High, g.holder.Name, g.outside, g.low, g.high))
	}
}

func (l *lowering) guardScope() {}
