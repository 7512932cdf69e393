package replay

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc"
	"bmc/bmctest"
)

type lock interface {
	TryRead() bool
	TryWrite() bool
	EndRead()
	EndWrite()
}

// drive returns what makes a model's step on a lock, and compares their answers.
func drive(l lock) func(bmc.Step, bmc.State) error {
	return func(step bmc.Step, _ bmc.State) error {
		outcome := ""
		switch step.Move {
		case "TryRead":
			outcome = fmt.Sprint("returns ", l.TryRead())
		case "TryWrite":
			outcome = fmt.Sprint("returns ", l.TryWrite())
		case "EndRead":
			l.EndRead()
		case "EndWrite":
			l.EndWrite()
		default:
			return fmt.Errorf("the lock has no %s", step.Move)
		}
		if outcome != step.Outcome {
			return fmt.Errorf("the lock %s, where the model %s", outcome, step.Outcome)
		}
		return nil
	}
}

// runs returns the model's witness of two readers, and some random runs.
func runs(t *testing.T) []*bmc.Trace {
	model := bmctest.Load(t, "lock.spec", bmc.LoadOptions{})
	traces := []*bmc.Trace{bmctest.Witness(t, model, "shared")}
	for seed := range uint64(20) {
		walk, err := model.Walk(t.Context())
		require.NoError(t, err)
		require.NoError(t, walk.Random(t.Context(), 30, rand.New(rand.NewPCG(seed, 0))))
		traces = append(traces, walk.Trace())
	}
	return traces
}

func TestTheModelIsRight(t *testing.T) {
	bmctest.Check(t, bmctest.Load(t, "lock.spec", bmc.LoadOptions{}), bmc.Options{})
}

func TestTheLockFollowsTheModel(t *testing.T) {
	for _, trace := range runs(t) {
		bmctest.Replay(t, trace, drive(&Lock{}))
	}
}

func TestThePlantedBugIsCaught(t *testing.T) {
	for _, trace := range runs(t) {
		do := drive(&HastyLock{})
		for step, state := range trace.All() {
			if err := do(step, state); err != nil {
				require.ErrorContains(t, err, "the lock returns true, where the model returns false")
				return
			}
		}
	}
	t.Fatal("the hasty lock followed every run")
}
