package certify_test

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/certify"
	"bmc/internal/testing/systemtest"
	"bmc/system/flat"
	"bmc/system/model"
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

// twin is a proof with the question that it is put to.
type twin struct {
	certify.Question
	certify.Proof
}

// twins returns, for each kind of proof, a right one, wrong ones that differ from it in one detail, and right ones
// that are put to another question.
func twins(s *flat.System) (right, wrong, beside map[string]twin) {
	never := func(s *flat.System, history int, cubes ...flat.Cube) *certify.Invariant {
		invariant := &certify.Invariant{System: s, History: history}
		for _, cube := range cubes {
			invariant.Lemmas = append(invariant.Lemmas, certify.Lemma{Excluded: s.Formula(cube...), Cube: cube})
		}
		return invariant
	}
	isLost, early, isDone := flat.Cube{at(lost)}, flat.Cube{at(waiting), lit}, s.Formula(at(done))
	safe, strong := never(s, 0, isLost, early), []model.Fairness{{Moves: []int{finish}}}
	loses, ends := certify.Question{System: s, Goal: s.Formula(isLost...)}, certify.Question{System: s, Goal: isDone}
	finishes := certify.Question{System: s, Modality: model.Inevitable, Goal: isDone, Fair: strong}
	unfairly, canFinish := finishes, certify.Question{System: s, Modality: model.Live, Goal: isDone}
	unfairly.Fair = nil
	every, helpful := []bool{true, true, true, true, true}, []bool{true, true, false, false, false}
	ranked := func(moves []bool, fair []model.Fairness, rounds ...certify.Round) *certify.Termination {
		return &certify.Termination{Stops: safe, Ranking: &certify.Ranking{Invariant: safe, Goal: isDone, Moves: moves, Fair: fair, Rounds: rounds}}
	}
	stages := func(ranks map[uint64]int, barred ...int) certify.Round {
		return certify.Round{Ranks: []certify.Ranks{{Slot: 0, Of: ranks}}, Barred: barred}
	}
	falling := map[uint64]int{waiting: 2, running: 1}
	first, second := stages(falling, start, finish, lose), certify.Round{Barred: []int{light, dim}}
	routes := func(legs ...certify.Leg) *certify.Routes { return &certify.Routes{Legs: legs, Covers: safe} }
	leg := func(move, into int, literals ...flat.Literal) certify.Leg {
		return certify.Leg{Cube: literals, Firing: model.Firing{Move: move}, Into: into}
	}
	last := leg(finish, certify.IntoGoal, at(running))
	foreign := ranked(every, nil, first)
	foreign.Lasso, foreign.Loops = certify.NewLasso(foreign.Ranking, nil), safe
	right = map[string]twin{
		"invariant":     {loses, safe},
		"k-induction":   {loses, never(s, 1, isLost)},
		"fair ranking":  {finishes, ranked(every, strong, first, second)},
		"helpful moves": {canFinish, ranked(helpful, nil, stages(falling, start, finish))},
		"routes":        {canFinish, routes(last, leg(start, 0, at(waiting)))},
	}
	wrong = map[string]twin{
		"an invariant that lacks a lemma":     {loses, never(s, 0, isLost)},
		"an invariant that is false at first": {loses, never(s, 0, isLost, early, flat.Cube{at(waiting)})},
		"an invariant that is too weak":       {loses, never(s, 0, early)},
		"an invariant for another goal":       {ends, safe},
		"a wrong premise":                     {loses, &certify.Invariant{System: s, Given: []*certify.Invariant{never(s, 0, isLost)}}},
		"k-induction with a false base":       {ends, never(s, 3, flat.Cube{at(done)})},
		"an ending of runs that go on":        {loses, certify.Ending(6)},
		"ranks that a move raises":            {canFinish, ranked(helpful, nil, stages(map[uint64]int{waiting: 1, running: 2}, start, finish))},
		"a barred move that lowers nothing":   {unfairly, ranked(every, nil, stages(falling, start, finish, lose, light, dim))},
		"a fair ranking without its fairness": {unfairly, ranked(every, nil, first, second)},
		"no loop, though moves are left":      {unfairly, ranked(every, nil, first)},
		"helpful moves that stop":             {canFinish, ranked([]bool{true, false, false, false, false}, nil, stages(falling, start))},
		"routes that leave a state out":       {canFinish, routes(last)},
		"a route by a move that cannot fire":  {canFinish, routes(last, leg(finish, 0, at(waiting)))},
		"a route that leads back into itself": {canFinish, routes(leg(light, 1, at(running), flat.Literal{Slot: 1, Equal: true}),
			leg(dim, 0, at(running), lit), leg(start, 0, at(waiting), flat.Literal{Slot: 1, Equal: true}))},
	}
	beside = map[string]twin{
		"an invariant of another System":     {ends, never(s.From(model.Values{lost, 0}), 0, flat.Cube{at(done)}, flat.Cube{at(running)}, flat.Cube{at(waiting)})},
		"an invariant for liveness":          {certify.Question{System: s, Modality: model.Live, Goal: loses.Goal}, safe},
		"fairness that was not granted":      {unfairly, ranked(every, strong, first, second)},
		"helpful moves for inevitable":       {unfairly, ranked(helpful, nil, stages(falling, start, finish))},
		"routes for inevitable":              {unfairly, routes(last, leg(start, 0, at(waiting)))},
		"a ranking for another goal":         {certify.Question{System: s, Modality: model.Live, Goal: loses.Goal}, ranked(helpful, nil, stages(falling, start, finish))},
		"a lasso with a proof of other runs": {unfairly, foreign},
		"exhaustion of a System":             {loses, certify.Exhaustion{}},
	}
	return right, wrong, beside
}

func TestRecheckPassesRightProofsAndRefusesCorruptedOnes(t *testing.T) {
	right, wrong, beside := twins(systemtest.Of(t, systemtest.Writ(t, job, "")).System)
	pool := systemtest.Pool(t)
	for name, twin := range right {
		assert.NoError(t, certify.Recheck(t.Context(), pool, twin.Question, twin.Proof), name)
	}
	maps.Copy(wrong, beside)
	for name, twin := range wrong {
		assert.ErrorIs(t, certify.Recheck(t.Context(), pool, twin.Question, twin.Proof), certify.ErrWrong, name)
	}
}

func TestOtherSolversJudgeCertificatesAlike(t *testing.T) {
	right, wrong, _ := twins(systemtest.Of(t, systemtest.Writ(t, job, "")).System)
	for _, command := range [][]string{{"z3", "-in"}, {"cvc5", "--lang=smt2"}} {
		t.Run(command[0], func(t *testing.T) {
			if _, err := exec.LookPath(command[0]); err != nil && os.Getenv("CI") == "" {
				t.Skip(err)
			}
			for want, twins := range map[string]map[string]twin{"unsat": right, "sat": wrong} {
				for name, twin := range twins {
					argument, err := certify.Argue(twin.Question, twin.Proof)
					require.NoError(t, err, name)
					solver := exec.Command(command[0], command[1:]...)
					solver.Stdin = bytes.NewReader(argument.Certificate("a title\n(assert false)"))
					answer, err := solver.CombinedOutput()
					require.NoError(t, err, "%s: %s", name, answer)
					assert.Equal(t, want, strings.TrimSpace(string(answer)), name)
				}
			}
		})
	}
}
