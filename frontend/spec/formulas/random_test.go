package formulas_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/frontend/spec/formulas"
	"bmc/internal/testing/randspec"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the first random module to compare the encoding on")
	seeds     = flag.Uint64("seeds", 1, "multiplies the number of random modules")
)

// complaint is the kind of a disagreement, which shrinking keeps.
func complaint(err error) string {
	kind, _, _ := strings.Cut(fmt.Sprint(err), ":")
	return kind
}

// compareRandom compares so many random modules, and shows each that fails as short as it can be made.
func compareRandom(t *testing.T, modules uint64) (counts tally) {
	const mostFailures = 3
	most, failures := limits{states: 12, work: 200_000}, 0
	for seed := *firstSeed; seed < *firstSeed+modules**seeds && failures < mostFailures; seed++ {
		text := randspec.Text(seed)
		err := compare(t.Context(), text, most, &counts)
		if err == nil {
			continue
		}
		if kind := complaint(err); kind != errInvalid.Error() {
			text = randspec.Shrink(text, func(shorter string) bool { return complaint(compare(t.Context(), shorter, most, &tally{})) == kind })
		}
		failures++
		t.Errorf("seed %d: %v\n%s", seed, compare(t.Context(), text, most, &tally{}), text)
	}
	t.Logf("%+v", counts)
	require.Less(t, counts.unfinished, counts.modules/3, "most modules are small enough to compare")
	require.Greater(t, min(counts.edges, counts.goalsMet, counts.goalsMissed), counts.states/2)
	return counts
}

func TestTheEncodingAllowsWhatTheInterpreterDoes(t *testing.T) {
	counts := compareRandom(t, 110)
	require.Less(t, counts.coarse, counts.modules/10, "most encodings are exact")
}

func TestACoarseEncodingAllowsNoLess(t *testing.T) {
	for _, operations := range []int{0, 200} {
		t.Run(fmt.Sprint("effort ", operations), func(t *testing.T) {
			formulas.LimitEffort(t, operations)
			counts := compareRandom(t, 40)
			require.Greater(t, counts.coarse, counts.modules/10, "many encodings are coarse")
		})
	}
}
