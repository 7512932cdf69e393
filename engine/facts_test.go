package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/analysis/invariant"
	"bmc/engine"
	"bmc/internal/testing/systemtest"
	"bmc/system/flat"
)

func TestFactsAboutOneMemberAreClaimedOfAll(t *testing.T) {
	const lamps = `(schema s (type glow (off on broken)) (type lamp (arrow at (to glow))))
		(instance i s (lamp a (at off)) (lamp b (at off)) (lamp c (at off))) (use s) (initial i)
		(transition light-a (when (is a.at off)) (do (set a.at on)))
		(transition light-b (when (is b.at off)) (do (set b.at on)))
		(transition light-c (when (is c.at off)) (do (set c.at on)))`
	system := systemtest.Of(t, systemtest.Writ(t, lamps, "")).System
	broken := func(lamp int) flat.Literal { return flat.Literal{Slot: lamp, Value: 2, Equal: true} }
	c := engine.NewSubject(t.Context(), system, &engine.Config{})
	c.Facts = func() *invariant.Facts { return &invariant.Facts{Never: []flat.Cube{{broken(1)}}} }

	walker := system.NewWalker()
	for lamp := range 3 {
		walker.Load(system.Start())
		require.True(t, walker.Holds(system.Terms.And(c.Cheap().Formulas()...)))
		walker.Put(lamp, 2)
		require.False(t, walker.Holds(system.Terms.And(c.Cheap().Formulas()...)), "lamp %d", lamp)
	}
}
