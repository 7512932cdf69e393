// Package specs_test checks that the example modules get the answers that their guides give.
package specs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/frontend"
	"bmc/system/model"
)

// answers has, by question, a verdict and the length of its witness if it has one.
type answers map[string]string

// checkWith answers the questions of one module that a filter accepts.
func checkWith(t *testing.T, kind portfolio.Kind, path string, options frontend.Options, wanted func(*model.Question) bool) *portfolio.Result {
	t.Helper()
	models, err := frontend.Load(path, options)
	require.NoError(t, err)
	require.Len(t, models, 1)
	questions := slices.DeleteFunc(slices.Clone(models[0].Questions), func(q *model.Question) bool { return !wanted(q) })
	result, err := widening.Check(t.Context(), models[0], questions, portfolio.Options{Engine: kind, Bound: model.Unbounded, Solver: "z3"})
	require.NoError(t, err)
	return result
}

func check(t *testing.T, kind portfolio.Kind, path, module string, wanted func(*model.Question) bool, scope ...string) *portfolio.Result {
	t.Helper()
	return checkWith(t, kind, path, frontend.Options{Module: module, Scope: scope}, wanted)
}

func ask(t *testing.T, kind portfolio.Kind, path, module string, wanted func(*model.Question) bool, scope ...string) answers {
	t.Helper()
	return summarise(check(t, kind, path, module, wanted, scope...))
}

func summarise(result *portfolio.Result) answers {
	got := answers{}
	for _, answer := range result.Answers {
		got[answer.Question.Name] = answer.Verdict.String()
		if answer.Witness != nil {
			got[answer.Question.Name] += fmt.Sprint(" in ", len(answer.Witness.Steps))
		}
	}
	return got
}

func (a answers) has(q *model.Question) bool { return a[q.Name] != "" }

// The comments in race.spec give its verdicts. Its guide also counts the moves of each failure.
func TestRacesFailAsSoonAsTheGuideSays(t *testing.T) {
	for _, race := range []struct {
		module, scenario, question string
		moves                      int
	}{
		{"Unix", "lecture", "implements.Atomic", 5},
		{"Unix", "link", "implements.Atomic", 4},
		{"Unix", "lift", "implements.Atomic", 5},
		{"Coupling", "link", "implements.Atomic", 7},
		{"Levels", "link", "implements.Atomic", 7},
		{"Levels", "lift", "implements.Atomic", 10},
		{"Rewalk", "lecture", "deadlock", 3},
	} {
		t.Run(race.module+" "+race.scenario, func(t *testing.T) {
			t.Parallel()
			options := frontend.Options{Module: race.module, Set: []string{"scenario=" + race.scenario}}
			want := answers{race.question: fmt.Sprint("fails in ", race.moves)}
			assert.Equal(t, want, summarise(checkWith(t, portfolio.Explicit, "hierdir/race.spec", options, want.has)))
		})
	}
}
