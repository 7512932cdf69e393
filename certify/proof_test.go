package certify_test

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/certify"
	"bmc/internal/testing/systemtest"
	"bmc/system/flat"
)

// A job goes from waiting to running to done, while a lamp can be switched on and off once it has started.
const job = `(schema s (type stage (waiting running done lost)) (type bit (off on))
	(type job (arrow at (to stage)) (arrow lamp (to bit))))
	(instance i s (job j (at waiting) (lamp off))) (use s) (initial i)
	(transition start (when (is j.at waiting)) (do (set j.at running)))
	(transition finish (when (is j.at running)) (do (set j.at done)))
	(transition light (when (and (not (is j.at waiting)) (is j.lamp off))) (do (set j.lamp on)))
	(transition dim (when (is j.lamp on)) (do (set j.lamp off)))
	(transition lose (when (and (is j.at waiting) (is j.lamp on))) (do (set j.at lost)))`

const (
	waiting, running, done, lost    = 0, 1, 2, 3
	start, finish, light, dim, lose = 0, 1, 2, 3, 4
)

func at(stage uint64) flat.Literal { return flat.Literal{Slot: 0, Value: stage, Equal: true} }

var lit = flat.Literal{Slot: 1, Value: 1, Equal: true}

// twins returns, for each kind of claim, a right one and wrong ones that differ from it in one detail.
func twins(s *flat.System) (right, wrong map[string]certify.Claim) {
	never := func(history int, cubes ...flat.Cube) *certify.Invariant {
		invariant := &certify.Invariant{System: s, History: history}
		for _, cube := range cubes {
			invariant.Lemmas = append(invariant.Lemmas, certify.Lemma{Excluded: s.Formula(cube...), Cube: cube})
		}
		return invariant
	}
	isLost, early, isDone := flat.Cube{at(lost)}, flat.Cube{at(waiting), lit}, s.Formula(at(done))
	ranking := func(fair []int, rounds ...certify.Round) *certify.Ranking {
		return &certify.Ranking{Invariant: never(0, isLost, early), Goal: isDone, Moves: []bool{true, true, true, true, true}, Fair: fair, Rounds: rounds}
	}
	stages := func(ranks map[uint64]int, barred ...int) certify.Round {
		return certify.Round{Ranks: []certify.Ranks{{Slot: 0, Of: ranks}}, Barred: barred}
	}
	falling := map[uint64]int{waiting: 2, running: 1}
	routes := func(legs ...certify.Leg) *certify.Routes { return &certify.Routes{System: s, Goal: isDone, Legs: legs} }
	last := certify.Leg{Cube: flat.Cube{at(running)}, Move: finish, Into: certify.IntoGoal}
	right = map[string]certify.Claim{
		"invariant":    &certify.Exclusion{Invariant: never(0, isLost, early), Goal: s.Formula(isLost...)},
		"k-induction":  never(1, isLost),
		"ranking":      ranking(nil, stages(falling, start, finish, lose)),
		"fair ranking": ranking([]int{finish}, stages(falling, start, finish, lose), certify.Round{Barred: []int{light, dim}}),
		"no loop":      &certify.Loopless{Ranking: ranking([]int{finish}, stages(falling, start, finish, lose), certify.Round{Barred: []int{light, dim}})},
		"routes":       routes(last, certify.Leg{Cube: flat.Cube{at(waiting)}, Move: start, Into: 0}),
	}
	wrong = map[string]certify.Claim{
		"an invariant that lacks a lemma":     never(0, isLost),
		"an invariant that is false at first": never(0, flat.Cube{at(waiting)}),
		"an invariant that is too weak":       &certify.Exclusion{Invariant: never(0, early), Goal: s.Formula(isLost...)},
		"a wrong premise":                     &certify.Exclusion{Invariant: &certify.Invariant{System: s, Given: never(0, isLost)}, Goal: s.Formula(isLost...)},
		"k-induction with a false base":       never(3, flat.Cube{at(done)}),
		"an ending of runs that go on":        &certify.Ending{System: s, Goal: s.Formula(isLost...), Moves: 6},
		"ranks that a move raises":            ranking(nil, stages(map[uint64]int{waiting: 1, running: 2})),
		"a barred move that lowers nothing":   ranking(nil, stages(falling, start, light)),
		"a fair ranking without its fairness": ranking(nil, stages(falling, start, finish, lose), certify.Round{Barred: []int{light, dim}}),
		"no loop, though moves are left":      &certify.Loopless{Ranking: ranking(nil, stages(falling, start, finish, lose))},
		"a route by a move that cannot fire":  routes(last, certify.Leg{Cube: flat.Cube{at(lost)}, Move: start, Into: 0}),
		"a route that leads back into itself": routes(certify.Leg{Cube: flat.Cube{at(running), {Slot: 1, Equal: true}}, Move: light, Into: 1},
			certify.Leg{Cube: flat.Cube{at(running), lit}, Move: dim, Into: 0}),
	}
	return right, wrong
}

func TestRecheckPassesRightProofsAndRefusesCorruptedOnes(t *testing.T) {
	right, wrong := twins(systemtest.Of(t, systemtest.Writ(t, job, "")).System)
	pool := systemtest.Pool(t)
	for name, claim := range right {
		assert.NoError(t, certify.Proof{claim}.Recheck(t.Context(), pool), name)
	}
	for name, claim := range wrong {
		assert.ErrorContains(t, certify.Proof{claim}.Recheck(t.Context(), pool), "self-check failed", name)
	}
}

func TestOtherSolversJudgeCertificatesAlike(t *testing.T) {
	right, wrong := twins(systemtest.Of(t, systemtest.Writ(t, job, "")).System)
	for _, command := range [][]string{{"z3", "-in"}, {"cvc5", "--lang=smt2"}} {
		t.Run(command[0], func(t *testing.T) {
			if _, err := exec.LookPath(command[0]); err != nil && os.Getenv("CI") == "" {
				t.Skip(err)
			}
			for want, claims := range map[string]map[string]certify.Claim{"unsat": right, "sat": wrong} {
				for name, claim := range claims {
					solver := exec.Command(command[0], command[1:]...)
					solver.Stdin = bytes.NewReader(certify.Proof{claim}.Certificate("a title\n(assert false)"))
					answer, err := solver.CombinedOutput()
					require.NoError(t, err, "%s: %s", name, answer)
					assert.Equal(t, want, strings.TrimSpace(string(answer)), name)
				}
			}
		})
	}
}
