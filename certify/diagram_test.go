package certify_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/analysis/mdd"
	"bmc/certify"
	"bmc/internal/testing/systemtest"
	"bmc/system/model"
	"bmc/system/term"
)

// The places of a token that goes round a and b, may leave from b for c and then d, and is never at e.
const (
	atA = iota
	atB
	atC
	atD
	atE
)

// token is that model in a Space.
type token struct {
	systemtest.Subject
	t     *testing.T
	space *mdd.Space
}

func newToken(t *testing.T) *token {
	k := &token{t: t, Subject: systemtest.Of(t, systemtest.Writ(t, `
		(schema w (type place (a b c d e)) (type token (arrow at (to place))))
		(instance i w (token k (at a))) (use w) (initial i)
		(transition leave (when (is k.at b)) (do (set k.at c)))
		(transition go (when (is k.at a)) (do (set k.at b)))
		(transition back (when (is k.at b)) (do (set k.at a)))
		(transition end (when (is k.at c)) (do (set k.at d)))
		(transition join (when (is k.at e)) (do (set k.at d)))`, ""))}
	meter := &mdd.Meter{Memory: 1 << 24, Poll: t.Context().Err}
	require.NoError(t, meter.Try(mdd.Unlimited, func() { k.space = mdd.NewSpace(mdd.NewRules(k.System, meter), []int{0}) }))
	return k
}

func (k *token) at(places ...uint64) *term.Term {
	formula := k.Terms.False
	for _, place := range places {
		formula = k.Terms.Or(formula, k.Terms.Is(k.Slots[0].Var, place))
	}
	return formula
}

func (k *token) set(places ...uint64) (set mdd.Set) {
	require.NoError(k.t, k.space.Meter.Try(mdd.Unlimited, func() { set = k.space.Where(k.space.All(), k.at(places...)) }))
	return set
}

func (k *token) diagram(places ...uint64) *certify.Diagram {
	return &certify.Diagram{System: k.System, Space: k.space, Set: k.set(places...)}
}

func (k *token) recheck(p certify.Proof, modality model.Modality, goal uint64, fair ...model.Fairness) error {
	q := certify.Question{System: k.System, Modality: modality, Goal: k.at(goal), Fair: fair}
	return certify.Recheck(k.t.Context(), systemtest.Pool(k.t), q, p)
}

func TestDiagramTwins(t *testing.T) {
	k := newToken(t)
	require.NoError(t, k.recheck(k.diagram(atA, atB, atC, atD), model.Never, atE))
	require.ErrorContains(t, k.recheck(k.diagram(atA, atB, atC), model.Never, atD), "a move leaves the set")
	require.ErrorContains(t, k.recheck(k.diagram(atC, atD), model.Never, atB), "lacks an initial state")
	require.ErrorContains(t, k.recheck(k.diagram(), model.Never, atB), "lacks an initial state")
	require.ErrorContains(t, k.recheck(k.diagram(atA, atB, atC, atD), model.Never, atD), "has a witness")
	require.ErrorContains(t, k.recheck(k.diagram(atA, atB, atC, atD), model.Live, atE), "another question")

	other := newToken(t).diagram(atA, atB, atC, atD)
	other.System = k.System
	require.ErrorContains(t, k.recheck(other, model.Never, atE), "another question")

	k.space.Relations[3] = mdd.Identity
	require.ErrorContains(t, k.recheck(k.diagram(atA, atB, atC), model.Never, atD), "though its relation does not")
}

func TestReturningTwins(t *testing.T) {
	k := newToken(t)
	proof := certify.Returning{Diagram: k.diagram(atA, atB, atC, atD)}
	require.NoError(t, k.recheck(proof, model.Live, atD))
	require.ErrorContains(t, k.recheck(proof, model.Live, atC), "no way to the goal")
	require.ErrorContains(t, k.recheck(proof, model.Inevitable, atD), "another question")
	require.ErrorContains(t, k.recheck(certify.Returning{Diagram: k.diagram(atA, atB)}, model.Live, atA), "a move leaves")
}

func TestDrainingTwins(t *testing.T) {
	k := newToken(t)
	sink := func(places ...uint64) certify.Drain { return certify.Drain{Set: k.set(places...), Fair: certify.Sink} }
	proof := func(drains ...certify.Drain) certify.Proof {
		return certify.Draining{Diagram: k.diagram(atA, atB, atC, atD), Drains: drains}
	}
	leave, loop := model.Fairness{Moves: []int{0}}, certify.Drain{Set: k.set(atA, atB)}
	right := proof(sink(atC), loop, sink(atA))
	require.NoError(t, k.recheck(right, model.Inevitable, atD, leave))
	require.ErrorContains(t, k.recheck(right, model.Inevitable, atD), "another question")
	require.ErrorContains(t, k.recheck(right, model.Inevitable, atC, leave), "a run stops")
	require.ErrorContains(t, k.recheck(proof(sink(atC), loop), model.Inevitable, atD, leave), "may avoid the goal")

	const unsound = "may be on a fair loop"
	require.ErrorContains(t, k.recheck(right, model.Inevitable, atD, model.Fairness{Moves: []int{0}, Weak: true}), unsound)
	require.ErrorContains(t, k.recheck(right, model.Inevitable, atD, model.Fairness{Moves: []int{2}}), unsound)
	require.ErrorContains(t, k.recheck(proof(sink(atC), sink(atA, atB)), model.Inevitable, atD), unsound)
	require.ErrorContains(t, k.recheck(proof(sink(atC), certify.Drain{Set: k.set(atB)}, sink(atA)), model.Inevitable, atD, leave), unsound)
}

func TestCountsTwins(t *testing.T) {
	k := newToken(t)
	counts := func(states, deadEnds int64, offering ...int64) certify.Counts {
		c := certify.Counts{States: big.NewInt(states), DeadEnds: big.NewInt(deadEnds)}
		for _, count := range offering {
			c.Offering = append(c.Offering, big.NewInt(count))
		}
		return c
	}
	exact, wider := k.diagram(atA, atB, atC, atD), k.diagram(atA, atB, atC, atD, atE)
	require.NoError(t, exact.RecheckCounts(t.Context(), counts(4, 1, 1, 1, 1, 1, 0)))
	require.ErrorContains(t, wider.RecheckCounts(t.Context(), counts(5, 1, 1, 1, 1, 1, 1)), "cannot be reached")
	for _, wrong := range []certify.Counts{counts(5, 1, 1, 1, 1, 1, 0), counts(4, 0, 1, 1, 1, 1, 0), counts(4, 1, 1, 1, 1, 0, 1)} {
		require.ErrorContains(t, exact.RecheckCounts(t.Context(), wrong), "a count is wrong")
	}
}
