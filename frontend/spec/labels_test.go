package spec

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/system/model"
)

// randomControl is a command of a thread, over the shared x and the local y, that has … in it once if asked to.
func randomControl(r *rand.Rand, depth int, gap bool) string {
	pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	if depth == 0 && gap {
		return "…"
	} else if depth == 0 {
		return pick("SKIP", "x := ~x", "y := ~y", "y := x", "<< ~x => y := true >>", "Flip()", "y := Get()", "RAISE e")
	}
	first := r.IntN(2) == 0
	a, b := randomControl(r, r.IntN(depth), gap && first), randomControl(r, depth-1, gap && !first)
	form := pick("A; B", "A; B", "G => A [*] B", "G => A [] B", "A [*] B", "BEGIN A END EXCEPT e => B", "DO G => A; y := ~x OD; B")
	return "BEGIN " + strings.NewReplacer("A;", a+";", "A ", a+" ", " B", " "+b, "G =>", pick("x", "~x", "y", "~y", "true")+" =>").Replace(form) + " END"
}

// A labelled command that is never blocked can run just if its thread can come to the label.
func TestAThreadIsSeenAtEachLabelThatItPasses(t *testing.T) {
	t.Parallel()
	verdicts := map[model.Verdict]int{}
	for seed := range uint64(300) {
		text := `VAR x := false, hit := false
			PROC Flip() = VAR z := x | IF z => x := false [*] x := true FI
			PROC Get() -> Bool = x => RET true [*] RET false
			POSSIBLE seen: T AT l
			POSSIBLE passed: hit
			THREAD T = VAR y := false | ` + strings.Replace(randomControl(rand.New(rand.NewPCG(seed, 0)), 4, true), "…", "BEGIN l: hit := true END", 1)
		models, err := loadSections(text)
		if err != nil {
			require.ErrorContains(t, err, "comes to no label", text)
			continue
		}
		answers := answersOf(t, models[0], portfolio.Explicit)
		require.Equal(t, answers["passed"].Verdict, answers["seen"].Verdict, fmt.Sprint("seed ", seed, "\n", text))
		verdicts[answers["seen"].Verdict]++
	}
	require.Greater(t, min(verdicts[model.Holds], verdicts[model.Fails]), 20)
}
