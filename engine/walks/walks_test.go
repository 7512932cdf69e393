package walks_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/walks"
	"bmc/internal/testing/enginetest"
	"bmc/internal/testing/systemtest"
	"bmc/system/model"
)

func TestWalksFindNearlyEveryWitnessAndNoOther(t *testing.T) {
	var reachable, found, shortest, stops, stranded int
	enginetest.Random(t, 45, func(_ *testing.T, trial *enginetest.Trial) {
		trial.Yields = 3
		trial.Run(walks.Run)
		for _, o := range trial.Outcomes {
			switch {
			case o.Nearest > 0:
				if reachable++; o.Best >= 0 {
					found++
				}
				if o.Best == o.Nearest {
					shortest++
				}
			case o.Stuck != nil:
				stranded++
			case o.Best >= 0 && !o.Searched:
				stops++
			}
		}
	})
	t.Log(reachable, found, shortest, stops, stranded)
	assert.Greater(t, reachable, 100)
	assert.Greater(t, found, reachable*95/100)
	assert.Greater(t, shortest, reachable*90/100)
	assert.Positive(t, stops)
	assert.Positive(t, stranded)
}

func TestOnlyOneWitnessPastTheBoundIsTold(t *testing.T) {
	var within, past int
	enginetest.Random(t, 20, func(_ *testing.T, trial *enginetest.Trial) {
		trial.Yields, trial.Bound, trial.MayPassBound = 1, 1, true
		trial.Run(walks.Run)
		for _, o := range trial.Outcomes {
			assert.LessOrEqual(t, o.Beyond, 1)
			if past += o.Beyond; o.Best == 1 {
				within++
			}
		}
	})
	assert.Positive(t, within)
	assert.Positive(t, past)
}

// relay has runners that may each give up, and a race that may be called off. It is won if all start and none does.
func relay(t *testing.T, runners int, claims string) *model.Model {
	var entities, moves strings.Builder
	for i := range runners {
		fmt.Fprintf(&entities, "(runner r%d (at home))", i)
		moves.WriteString(strings.ReplaceAll(`(transition #-line (when (is #.at home)) (do (set #.at line)))
			(transition #-quit (when (not (is #.at home))) (do (set #.at home)))
			(transition #-hurt (when (is #.at line)) (do (set #.at out)))
			(transition #-run (when (and (is #.at line) (is race.is on))) (do (set #.at done)))`, "#", fmt.Sprint("r", i)))
	}
	return systemtest.Writ(t, `(schema s (type place (home line done out)) (type stage (due on off))
		(type runner (arrow at (to place))) (type event (arrow is (to stage))))
		(instance i s (event race (is due)) `+entities.String()+`) (use s) (initial i)
		(transition start (when (and (is race.is due) (all (r runner) (is r.at line)))) (do (set race.is on)))
		(transition cancel (when (not (is race.is off))) (do (set race.is off)))`+moves.String(), claims)
}

const won = "(all (r runner) (is r.at done))"

func TestAGoalThatChanceNeverMeetsGetsAWitnessWithNoNeedlessMove(t *testing.T) {
	trial := enginetest.New(t, relay(t, 80, "(property won (possible "+won+")) (property winnable (live "+won+"))"))
	trial.Yields = 40
	trial.Run(walks.Run)
	assert.Equal(t, 161, trial.Outcomes["won"].Best)
	assert.Equal(t, 1, trial.Outcomes["winnable"].Best)
}

func TestTheSeedDecidesTheWalks(t *testing.T) {
	m := relay(t, 12, "(property won (possible (some (r runner) (is r.at done))))")
	witness := func(seed uint64) []model.Firing {
		trial := enginetest.New(t, m)
		trial.Yields, trial.Seed = 2, seed
		trial.Run(walks.Run)
		require.NotNil(t, trial.Outcomes["won"].Run)
		return trial.Outcomes["won"].Run.Firings
	}
	first := witness(1)
	assert.Equal(t, first, witness(1))
	assert.NotEqual(t, first, witness(2))
}

func TestArgumentsAndInitialStatesAreChosenNotDrawn(t *testing.T) {
	trial := enginetest.New(t, enginetest.Spec(t, `MODULE Safe =
		TYPE Code = 0 .. 99999
		VAR secret: Code := 0
		    opened: 0 .. 3 := 0
		INIT << VAR c: Code | c > 99990 => secret := c >>
		APROC Try(a: Code, b: Code) = << a = secret /\ b + opened = 4321 /\ opened < 3 => opened := opened + 1 >>
		INVARIANT shut: opened < 3
		SCOPE Int = 0 .. 200000
		END Safe`), "shut")
	trial.Yields = 3
	trial.Run(walks.Run)
	assert.Equal(t, 3, trial.Outcomes["shut"].Best)
}
