package mdd_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/analysis/mdd"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// arithmetic makes small Systems over bytes, with inputs and with one slot that needs two levels.
type arithmetic struct {
	*rand.Rand
	*term.Builder
	leaves []*term.Term
}

var octet = term.Bits(8)

func (g *arithmetic) number(depth int) *term.Term {
	switch choice := g.IntN(6); {
	case choice == 0:
		return g.Const(octet, g.Uint64N(7))
	case depth == 0 || choice == 1:
		return g.leaves[g.IntN(len(g.leaves))]
	case choice == 2:
		return g.Ite(g.formula(depth-1), g.number(depth-1), g.number(depth-1))
	case choice == 3:
		return g.Case(g.number(depth-1), g.number(depth-1), g.number(depth-1), g.number(0))
	}
	return g.Binary(term.OpAdd+term.Op(g.IntN(int(term.OpLess-term.OpAdd))), g.number(depth-1), g.number(depth-1))
}

func (g *arithmetic) formula(depth int) *term.Term {
	switch choice := g.IntN(4); {
	case choice == 0:
		return g.Not(g.Eq(g.number(depth), g.number(0)))
	case depth == 0 || choice == 1:
		return g.Binary(term.OpLess, g.number(depth), g.number(depth))
	case choice == 2:
		return g.And(g.formula(depth-1), g.formula(depth-1))
	}
	return g.Or(g.formula(depth-1), g.formula(depth-1))
}

func (g *arithmetic) system() *flat.System {
	system := &model.System{Terms: g.Builder}
	var slots, starts []*term.Term
	for _, size := range []int{67, 3, 2, 4} {
		slot := g.Var(octet, size)
		system.Slots, slots = append(system.Slots, model.Slot{Var: slot}), append(slots, slot)
		starts = append(starts, g.Binary(term.OpLess, slot, g.Const(octet, 1+g.Uint64N(4)/3)))
	}
	system.Init = g.And(starts...)
	for range 4 {
		move := model.Move{Inputs: []*term.Term{g.Var(octet, 2), g.Var(octet, 3)}}
		g.leaves = slices.Concat(slots, move.Inputs)
		move.Guard = g.formula(1)
		for _, slot := range g.Perm(len(slots))[:1+g.IntN(2)] {
			value := g.Binary(term.OpRem, g.Binary(term.OpAdd, g.number(2), g.number(0)), g.Const(octet, slots[slot].Value))
			move.Updates = append(move.Updates, model.Update{Slot: slot, Value: value})
		}
		system.Moves = append(system.Moves, move)
	}
	g.leaves = slots
	return flat.New(system)
}

// enumerate lists the states that some lead to.
func enumerate(system *flat.System, states []model.Values) []model.Values {
	walker, seen := system.NewWalker(), map[[4]uint64]bool{}
	for _, state := range states {
		seen[[4]uint64(state)] = true
	}
	for i := 0; i < len(states); i++ {
		for choice := range uint64(6 * len(system.Moves)) {
			walker.Load(states[i])
			if walker.Fire(model.Firing{Move: int(choice / 6), Inputs: []uint64{choice % 2, choice % 3}}) && !seen[[4]uint64(walker.State)] {
				seen[[4]uint64(walker.State)], states = true, append(states, slices.Clone(walker.State))
			}
		}
	}
	return states
}

func newMeter() *mdd.Meter { return &mdd.Meter{Memory: 1 << 28, Poll: func() error { return nil }} }

func TestSaturationAgreesWithEnumeration(t *testing.T) {
	total := 0
	for seed := range uint64(60) {
		g := &arithmetic{Rand: rand.New(rand.NewPCG(seed, 0)), Builder: term.NewBuilder()}
		system, meter := g.system(), newMeter()
		require.NoError(t, meter.Try(mdd.Unlimited, func() {
			s := mdd.NewSpace(mdd.NewRules(system, meter), g.Perm(len(system.Slots)))
			s.Relate()
			initial, steps, walker := s.Where(s.All(), system.Init), s.Steps(s.Relations), system.NewWalker()
			var starts []model.Values
			for state := range s.States(initial) {
				starts = append(starts, s.Values(state))
			}
			states, reached := enumerate(system, starts), steps.Reach(initial, mdd.Full)
			require.EqualValues(t, len(states), s.Tally(reached).States().Int64(), "seed %d", seed)
			total += len(states)

			goal, having := g.formula(3), 0
			where := s.Where(reached, goal)
			for i, state := range states {
				walker.Load(state)
				require.Equal(t, walker.Holds(goal), s.Contains(where, s.State(state)), "seed %d", seed)
				having += int(walker.Value(goal))
				if i%50 == 0 {
					route := steps.Route(initial, mdd.Full, s.State(state))
					require.True(t, s.Contains(initial, route[0]), "seed %d", seed)
					run := system.States(&flat.Run{Start: s.Values(route[0]), Firings: s.Firings(route)})
					require.Equal(t, state, run[len(run)-1], "seed %d", seed)
				}
			}
			require.EqualValues(t, having, s.Tally(reached).Where(s.Function(goal)).Int64(), "seed %d", seed)
			require.Equal(t, having == 0, s.Some(reached, goal) == mdd.Empty, "seed %d", seed)

			s.Collect(&reached, &where)
			require.EqualValues(t, len(states)-having, s.Tally(s.Minus(reached, where)).States().Int64(), "seed %d", seed)
		}))
	}
	require.Greater(t, total, 5000, "the Systems are not idle")
}

// copying is a System in which each of some bits is copied to a partner, all of which are declared after them.
func copying(bits int) *flat.System {
	terms := term.NewBuilder()
	system := &model.System{Terms: terms, Init: terms.True}
	for i := range 2 * bits {
		system.Slots = append(system.Slots, model.Slot{Name: fmt.Sprint(i), Var: terms.BoolVar()})
		system.Init = terms.And(system.Init, terms.Not(system.Slots[i].Var))
	}
	for i := range bits {
		system.Moves = append(system.Moves, model.Move{Guard: terms.True,
			Updates: []model.Update{{Slot: i, Value: terms.True}, {Slot: bits + i, Value: terms.True}}})
	}
	return flat.New(system)
}

func saturate(meter *mdd.Meter, steps int64, order func(*mdd.Rules) []int) error {
	return meter.Try(steps, func() {
		rules := mdd.NewRules(copying(40), meter)
		s := mdd.NewSpace(rules, order(rules))
		s.Relate()
		s.Steps(s.Relations).Reach(s.Where(s.All(), s.System.Init), mdd.Full)
	})
}

func TestOrdersBringPartnersTogether(t *testing.T) {
	const steps = 100_000
	require.ErrorIs(t, saturate(newMeter(), steps, (*mdd.Rules).Declared), mdd.ErrEffort)
	require.NoError(t, saturate(newMeter(), steps, func(r *mdd.Rules) []int { return r.Orders(0)[0] }))
}

func TestLimitsEndAnOperation(t *testing.T) {
	meter := newMeter()
	meter.Memory = 1 << 20
	require.ErrorIs(t, saturate(meter, mdd.Unlimited, (*mdd.Rules).Declared), mdd.ErrMemory)

	stopped := errors.New("stopped")
	meter = newMeter()
	meter.Poll = func() error { return stopped }
	require.ErrorIs(t, saturate(meter, mdd.Unlimited, (*mdd.Rules).Declared), stopped)
}
