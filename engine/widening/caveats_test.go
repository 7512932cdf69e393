package widening_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/frontend"
	"bmc/system/model"
)

func TestFairnessToAGapIsRemarkedOnOnlyIfItDecides(t *testing.T) {
	const lamp = `(schema s (type bit (no yes)) (type box (arrow lamp (to bit)) (arrow done (to bit))))
		(instance i s (box b (lamp no) (done no))) (use s) (initial i)
		(transition on    (when (is b.lamp no))  (do (set b.lamp yes)))
		(transition off   (when (is b.lamp yes)) (do (set b.lamp no)))
		(transition cross (when (is b.lamp yes)) (do (set b.done yes)))
		(transition hole  (when (is b.done no))  (do (gap "unknown")))`
	for fairness, want := range map[string]string{
		"(weak-fair cross)":             "fails: ",
		"(fair cross) (weak-fair hole)": "holds: ",
		"(weak-fair cross hole)":        "holds: fairness rules out a loop only because no loop can take a gap: hole",
	} {
		path := filepath.Join(t.TempDir(), "lamp")
		require.NoError(t, os.WriteFile(path+".writ", []byte(lamp), 0o600))
		require.NoError(t, os.WriteFile(path+".claims", []byte(`(property p "" (inevitable (is b.done yes) `+fairness+"))"), 0o600))
		models, err := frontend.Load(path+".writ", frontend.Options{})
		require.NoError(t, err)
		result, err := widening.Check(t.Context(), models[0], models[0].Questions[:1], portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded})
		require.NoError(t, err)
		assert.Equal(t, want, result.Answers[0].Verdict.String()+": "+result.Answers[0].Remark, fairness)
	}
}
