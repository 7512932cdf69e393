package family

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/engine/explicit"
	"bmc/frontend/writ"
	"bmc/system/model"
)

// search returns the number of states, and the length of each question's shortest witness.
func search(t *testing.T, f *Family, n int, seed uint64, count bool) (int, map[string]int) {
	t.Helper()
	path, err := f.Write(t.TempDir(), n, seed, f.Questions)
	require.NoError(t, err)
	m, err := writ.Load(path, writ.Options{})
	require.NoError(t, err)
	moves := map[string]int{}
	totals, err := explicit.Search(t.Context(), m.Machine, m.Questions[:len(f.Questions)], explicit.Options{
		Bound: model.Unbounded, Count: count,
		Settle: func(q *model.Question, finding explicit.Finding) {
			moves[q.Name] = NoWitness
			if finding.Witness != nil {
				moves[q.Name] = len(finding.Witness.Edges)
			}
		},
	})
	require.NoError(t, err)
	return totals.States, moves
}

func TestKnownAnswers(t *testing.T) {
	for _, f := range All {
		for n := MinSize; n <= 4; n++ {
			t.Run(fmt.Sprint(f.Name, "-", n), func(t *testing.T) {
				want := map[string]int{}
				for _, q := range f.Questions {
					want[q.Name] = q.Moves(n)
				}
				_, got := search(t, f, n, uint64(n%2), false)
				require.Equal(t, want, got)
			})
		}
	}
}

func TestKnownStateCounts(t *testing.T) {
	for _, f := range All {
		for n, want := range f.States {
			if want > 200_000 {
				continue // the benchmark itself checks these
			}
			for seed := range uint64(2) {
				got, _ := search(t, f, n, seed, true)
				require.Equal(t, want, got, "%s-%d, seed %d", f.Name, n, seed)
			}
		}
	}
}

func TestSeedDecidesNamesAndOrder(t *testing.T) {
	text := func(seed uint64) string {
		path, err := commit.Write(t.TempDir(), 3, seed, nil)
		require.NoError(t, err)
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(content)
	}
	first, again := text(7), text(7)
	require.Equal(t, first, again)
	require.NotEqual(t, first, text(8))
	require.Contains(t, text(0), "s1.stage")
	require.NotContains(t, first, "s1.stage")
}
