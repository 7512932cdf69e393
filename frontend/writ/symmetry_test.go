package writ_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/analysis/symmetry"
	"bmc/internal/testing/randwrit"
	"bmc/system/flat"
	"bmc/system/model"
)

func requireUnique(t *testing.T, tags []model.Tag) {
	t.Helper()
	seen := map[string]bool{}
	for _, tag := range tags {
		key := fmt.Sprintf("%q %v", tag.Kind, tag.Members)
		require.False(t, seen[key], key)
		seen[key] = true
	}
}

// A proposal that misses a follower costs no correctness, so only this test would notice.
func TestTheProposedSymmetryIsThere(t *testing.T) {
	for _, shape := range randwrit.Shapes {
		for seed := range uint64(150) {
			m := randwrit.Load(t, seed, shape)
			system, err := m.System(t.Context())
			require.NoError(t, err)
			var slots []model.Tag
			for _, slot := range system.Slots {
				slots = append(slots, slot.Tag)
			}
			for _, tags := range append(slices.Collect(maps.Values(system.ValueTags)), slots) {
				requireUnique(t, tags)
			}
			if shape != randwrit.Symmetric {
				continue
			}
			group := symmetry.Find(t.Context(), flat.New(system))
			for _, q := range m.Questions {
				if q.Role != model.Gap {
					goal, err := q.Goal(t.Context())
					require.NoError(t, err)
					assert.False(t, group.Keeping(t.Context(), goal).Trivial(), "seed %d, %s", seed, q.Name)
				}
			}
		}
	}
}

func TestFollowersAreTaggedByTheirLeaders(t *testing.T) {
	m := load(t, `(load "stdlib.writ") (use s) (initial i)
		(schema s (type unit (only)) (type way (up down))
		  (type process (arrow u (to unit)) (arrow box (to mailbox) fixed) (arrow self (to process) fixed))
		  (type mailbox (arrow u (to unit)) (arrow owner (to process) fixed))
		  (type link (arrow u (to unit)) (arrow from (to process) fixed) (arrow into (to mailbox) fixed) (arrow runs (to way) fixed)))
		(instance i s (process p q) (mailbox bq bp) (link pq-up pq-down qp-up)
		  (u (p only) (q only) (bp only) (bq only) (pq-up only) (pq-down only) (qp-up only))
		  (box (p bp) (q bq)) (self (p p) (q q)) (owner (bp p) (bq q))
		  (from (pq-up p) (pq-down p) (qp-up q)) (into (pq-up bq) (pq-down bq) (qp-up bp))
		  (runs (pq-up up) (pq-down down) (qp-up up)))`, "")
	system, err := m.System(t.Context())
	require.NoError(t, err)
	tags := map[string]model.Tag{}
	for _, slot := range system.Slots {
		tags[slot.Name] = slot.Tag
	}
	p, q := tags["p.u"].Members[0], tags["q.u"].Members[0]
	assert.Len(t, system.Families, 2)
	assert.Contains(t, system.Families, []int{p, q})
	assert.Equal(t, model.Tag{Kind: tags["bp.u"].Kind, Members: []int{q}}, tags["bq.u"])
	assert.Equal(t, model.Tag{Kind: tags["pq-up.u"].Kind, Members: []int{q, p}}, tags["qp-up.u"])
	assert.NotEqual(t, tags["pq-up.u"].Kind, tags["pq-down.u"].Kind)
}
