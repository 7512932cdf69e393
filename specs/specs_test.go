// Package specs_test checks that the example modules get the answers that their guides give.
package specs_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/frontend"
	"bmc/system/model"
)

// answers has, by question, a verdict and the length of its witness if it has one.
type answers map[string]string

// check answers the questions of one module that a filter accepts. A relative path starts from hierdir.
func check(t *testing.T, kind portfolio.Kind, path, module string, wanted func(*model.Question) bool, scope ...string) *portfolio.Result {
	t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join("hierdir", path)
	}
	models, err := frontend.Load(path, frontend.Options{Module: module, Scope: scope})
	require.NoError(t, err)
	require.Len(t, models, 1)
	questions := slices.DeleteFunc(slices.Clone(models[0].Questions), func(q *model.Question) bool { return !wanted(q) })
	result, err := portfolio.Check(t.Context(), models[0], questions, portfolio.Options{Engine: kind, Bound: model.Unbounded, Solver: "z3"})
	require.NoError(t, err)
	return result
}

func ask(t *testing.T, kind portfolio.Kind, path, module string, wanted func(*model.Question) bool, scope ...string) answers {
	t.Helper()
	got := answers{}
	for _, answer := range check(t, kind, path, module, wanted, scope...).Answers {
		got[answer.Question.Name] = answer.Verdict.String()
		if answer.Witness != nil {
			got[answer.Question.Name] += fmt.Sprint(" in ", len(answer.Witness.Steps))
		}
	}
	return got
}

func (a answers) has(q *model.Question) bool { return a[q.Name] != "" }

func isProperty(q *model.Question) bool { return q.Role == model.Property }

func TestRaces(t *testing.T) {
	for _, race := range []struct{ file, module, atomic, deadlock string }{
		{"race.spec", "Race", "holds", "holds"},
		{"unix.spec", "Unix", "fails in 5", "holds"},
		{"unix.spec", "UnixLink", "fails in 4", "holds"},
		{"unix.spec", "UnixLift", "fails in 5", "holds"},
		{"coupling.spec", "Coupling", "holds", "holds"},
		{"coupling.spec", "CouplingLink", "fails in 7", "holds"},
		{"coupling.spec", "CouplingLift", "holds", "holds"},
		{"coupling.spec", "Rewalk", "holds", "fails in 3"},
		{"levels.spec", "Levels", "holds", "holds"},
		{"levels.spec", "LevelsLink", "fails in 7", "holds"},
		{"levels.spec", "LevelsLift", "fails in 10", "holds"},
		{"levels.spec", "Repaired", "holds", "holds"},
		{"levels.spec", "RepairedLink", "holds", "holds"},
		{"levels.spec", "RepairedLift", "holds", "holds"},
		{"levels.spec", "OnlyWaiting", "fails in 7", "holds"},
		{"levels.spec", "OnlyCrossing", "fails in 10", "holds"},
	} {
		t.Run(race.module, func(t *testing.T) {
			t.Parallel()
			// A cut would hide runs, and could make a protocol look right.
			want := answers{"atomic": race.atomic, "deadlock": race.deadlock, "scope-exceeded": "holds"}
			assert.Equal(t, want, ask(t, portfolio.Explicit, race.file, race.module, want.has))
		})
	}
}

func TestEveryQuestionOfTheDirectoriesHolds(t *testing.T) {
	links := answers{"throughLink": "holds in 2", "linkLoop": "holds in 1"}
	for _, directory := range []struct {
		file, module string
		scope        []string
		some         answers
	}{
		{"flat.spec", "Flat", []string{"SEQ=1"}, links},
		{"small.spec", "SmallFlat", nil, links},
		{"small.spec", "SmallTree", nil, links},
		{"small.spec", "SmallBoth", nil, answers{
			"sameTree": "holds", "sameLookup": "holds", "emptyPath": "holds in 0", "emptyLink": "holds in 1",
			"upFromMissing": "holds in 0", "upFromFile": "holds in 1", "upFromRoot": "holds in 0",
		}},
	} {
		t.Run(directory.module, func(t *testing.T) {
			t.Parallel()
			got := ask(t, portfolio.Explicit, directory.file, directory.module, isProperty, directory.scope...)
			assert.Subset(t, got, directory.some)
			for name, answer := range got {
				assert.Regexp(t, "^holds", answer, name)
			}
		})
	}
}

func TestTheSolverGivesTheSameAnswers(t *testing.T) {
	for _, example := range []struct {
		file, module string
		want         answers
	}{
		{"flat.spec", "Flat", answers{"rooted": "holds", "dotless": "holds", "connected": "holds", "linkLoop": "holds in 1"}},
		{"tree.spec", "Tree", answers{"oneName": "holds", "attached": "holds", "terminates.Under": "holds"}},
		{"both.spec", "Both", answers{"sameTree": "holds", "sameLookup": "holds", "upFromFile": "holds in 1"}},
		{"unix.spec", "Unix", answers{"atomic": "fails in 5"}},
		{"coupling.spec", "Coupling", answers{"atomic": "holds"}},
		{"coupling.spec", "CouplingLink", answers{"atomic": "fails in 7"}},
		{"coupling.spec", "Rewalk", answers{"deadlock": "fails in 3"}},
	} {
		t.Run(example.module, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, example.want, ask(t, portfolio.Symbolic, example.file, example.module, example.want.has))
		})
	}
}
