package randwrit_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/explicit"
	"bmc/internal/testing/randwrit"
	"bmc/system/model"
)

func TestASeedGivesOneModel(t *testing.T) {
	for _, shape := range randwrit.Shapes {
		first, firstClaims := randwrit.Text(7, shape)
		again, againClaims := randwrit.Text(7, shape)
		other, _ := randwrit.Text(8, shape)
		assert.Equal(t, first+firstClaims, again+againClaims)
		assert.NotEqual(t, first, other)
	}
}

// Models that are trivial, or whose questions all come out one way, would let a wrong engine pass.
func TestModelsAreWorthChecking(t *testing.T) {
	const seeds = 150
	type kind struct {
		role     model.Role
		modality model.Modality
	}
	for _, shape := range randwrit.Shapes {
		var sizes []int
		asked, witnessed := map[kind]int{}, map[kind]int{}
		witnesses, deep, loops := 0, 0, 0
		settle := func(q *model.Question, finding explicit.Finding) {
			asked[kind{q.Role, q.Modality}]++
			if path := finding.Witness; path != nil {
				witnessed[kind{q.Role, q.Modality}]++
				if witnesses++; len(path.Edges) >= 3 {
					deep++
				}
				if path.Loop != model.NoLoop {
					loops++
				}
			}
		}
		for seed := range uint64(seeds) {
			m := randwrit.Load(t, seed, shape)
			for _, warning := range m.Warnings {
				require.Contains(t, warning.Message, "has a gap") // fairness to a gap is generated on purpose
			}
			for _, q := range m.Questions {
				require.Empty(t, q.NotApplicable)
			}
			totals, err := explicit.Search(t.Context(), m.Machine, m.Questions, explicit.Options{Bound: model.Unbounded, Count: true, Settle: settle})
			require.NoError(t, err)
			sizes = append(sizes, totals.States)
		}
		slices.Sort(sizes)
		t.Log(shape, "states", sizes[seeds/10], sizes[seeds/4], sizes[seeds/2], sizes[seeds*9/10], sizes[seeds-1], "deep", deep, "of", witnesses, "loops", loops, asked, witnessed)
		assert.GreaterOrEqual(t, sizes[seeds/4], 10)
		assert.LessOrEqual(t, sizes[seeds*9/10], 3000)
		assert.Greater(t, deep, witnesses/3)
		assert.Greater(t, loops, seeds/10)
		assert.Len(t, asked, 7)
		for k, count := range asked {
			assert.InDelta(t, 0.5, float64(witnessed[k])/float64(count), 0.35, "%v %v", shape, k)
		}
	}
}
