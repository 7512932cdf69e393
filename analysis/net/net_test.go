package net_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/analysis/invariant"
	"bmc/analysis/net"
	"bmc/internal/testing/systemtest"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

func equationOf(t *testing.T, system *flat.System) *net.Equation {
	return net.NewEquation(net.New(t.Context(), system, func() [][]uint64 { return invariant.Nothing(system).Ranges }), "x")
}

// allows reports whether an equation has a solution in which a formula is true.
func allows(t *testing.T, session *solver.Session, e *net.Equation, formula *term.Term) bool {
	asked := session.Terms().BoolVar()
	e.Implies(session.Name(asked), e.Holds(formula))
	declarations, facts := e.Take()
	session.Command(declarations + "(assert " + facts + ")")
	solved, err := session.Check(asked)
	require.NoError(t, err)
	return solved
}

func TestEveryReachableStateIsASolutionHoweverTheEquationIsRefined(t *testing.T) {
	random, pool, balances, pairs := rand.New(rand.NewPCG(1, 2)), systemtest.Pool(t), 0, 0
	for seed, s := range systemtest.Random(t, 40) {
		e, states, walker := equationOf(t, s.System), s.Reachable(), s.NewWalker()
		for range 30 {
			some := make([]net.Place, 1+random.IntN(4))
			for i := range some {
				some[i] = e.Places[random.IntN(len(e.Places))]
			}
			e.Refine(net.Trap(some), net.Siphon(some), net.Whole{Unknown: random.IntN(len(e.Unknowns)), Below: random.Uint32N(2)})
		}
		session := pool.Converse(t.Context(), solver.Config{Logic: net.Logic})
		for range 6 {
			require.True(t, allows(t, session, e, s.Is(states[random.IntN(len(states))].Values)), "seed %d", seed)
		}
		session.Close()
		var truths []*term.Term
		for _, b := range e.Balances() {
			truths, balances = append(truths, e.Balanced(b)), balances+1
		}
		for _, pair := range e.Pairs().Among(e.Places) {
			truths, pairs = append(truths, s.Terms.Not(e.Formula(pair[:]...))), pairs+1
		}
		for _, state := range states {
			walker.Load(state.Values)
			require.False(t, slices.ContainsFunc(truths, func(truth *term.Term) bool { return !walker.Holds(truth) }), "seed %d", seed)
		}
	}
	assert.Greater(t, balances, 20)
	assert.Greater(t, pairs, 20)
}

func TestArithmeticKeepsItsTrueValueAndLinearArithmeticNoOther(t *testing.T) {
	random, pool, sort := rand.New(rand.NewPCG(3, 4)), systemtest.Pool(t), term.Bits(4)
	for round := range 150 {
		b, state := term.NewBuilder(), model.Values{random.Uint64N(16), random.Uint64N(16), random.Uint64N(16)}
		source := &model.System{Terms: b, Init: b.True}
		for _, value := range state {
			variable := b.Var(sort, 16)
			source.Slots, source.Init = append(source.Slots, model.Slot{Var: variable}), b.And(source.Init, b.Is(variable, value))
		}
		// One move gives each value a place.
		source.Moves = []model.Move{{Inputs: []*term.Term{b.Var(term.Bits(9), 512)}, Guard: b.Is(source.Slots[0].Var, (state[0]+1)%16)}}
		for slot := range state {
			source.Moves[0].Updates = append(source.Moves[0].Updates, model.Update{Slot: slot, Value: b.Extract(source.Moves[0].Inputs[0], 0, 4)})
		}
		linear := true
		var build func(depth int) *term.Term
		build = func(depth int) *term.Term {
			if depth == 0 {
				return source.Slots[random.IntN(len(state))].Var
			}
			x, y := build(depth-1), build(random.IntN(depth))
			switch op := term.OpIte + term.Op(random.IntN(int(term.OpSelect-term.OpIte))); op {
			case term.OpIte, term.OpCase:
				return b.Case(b.Extract(x, 1, 2), y, x, build(0))
			case term.OpLess, term.OpSignedLess:
				return b.Ite(b.Binary(op, x, y), x, build(0))
			case term.OpConcat, term.OpExtract:
				return b.Extract(b.Concat(x, b.Extract(y, 2, 2)), random.IntN(3), 4)
			case term.OpMul, term.OpDiv, term.OpRem:
				return b.Binary(op, x, b.Const(sort, 1+random.Uint64N(15)))
			default:
				linear = linear && op <= term.OpSub
				return b.Binary(op, x, y)
			}
		}
		system, value := flat.New(source), build(3)
		e, walker, session := equationOf(t, system), system.NewWalker(), pool.Converse(t.Context(), solver.Config{Logic: net.Logic})
		e.Assume(source.Init)
		walker.Load(state)
		right := b.Is(value, walker.Value(value))
		require.True(t, allows(t, session, e, right), "round %d", round)
		require.False(t, linear && allows(t, session, e, b.Not(right)), "round %d", round)
		session.Close()
	}
}
