package spec

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/system/model"
	"bmc/system/source"
)

// loadSections loads a module M that has some sections, which start on line 2.
func loadSections(sections string) ([]*model.Model, error) {
	return load(fileOf(sections), Options{})
}

func fileOf(sections string) *source.File {
	return &source.File{Name: "m.spec", Text: "MODULE M =\n" + sections + "\nEND M\n"}
}

// mustLoadSections states the bounds that the module starts with, so that the portfolio alone decides its questions.
func mustLoadSections(t *testing.T, sections string) *model.Model {
	t.Helper()
	models, err := loadSections(sections)
	require.NoError(t, err)
	models, err = load(fileOf(sections), stating(models[0]))
	require.NoError(t, err)
	return models[0]
}

func stating(m *model.Model) Options {
	options := Options{Module: m.Module}
	for _, setting := range m.Scope {
		options.Scope = append(options.Scope, setting.Name+" = "+setting.Value)
	}
	return options
}

func answersOf(t *testing.T, m *model.Model, kind portfolio.Kind) map[string]model.Answer {
	t.Helper()
	questions := slices.DeleteFunc(slices.Clone(m.Questions), func(q *model.Question) bool { return q.Role == model.Vacuity })
	for _, q := range questions {
		q.Role = model.Property // the search for a cut would otherwise be timed
	}
	result, err := portfolio.Check(t.Context(), m, questions, portfolio.Options{Engine: kind, Bound: model.Unbounded, Solver: "z3"})
	require.NoError(t, err)
	answers := map[string]model.Answer{}
	for _, answer := range result.Answers {
		answers[answer.Question.Name] = answer
	}
	return answers
}

// assertWitnesses checks with both engines which questions have a witness: a broken invariant, a POSSIBLE that is
// reached, a cut. Want lists them in order, each with its shortest witness's length: "safe:2 scope-exceeded:0".
// All other questions must be proved to have none.
func assertWitnesses(t *testing.T, m *model.Model, want string) {
	t.Helper()
	assertWitnessesBy(t, m, want, portfolio.Explicit, portfolio.Symbolic)
}

func assertWitnessesBy(t *testing.T, m *model.Model, want string, kinds ...portfolio.Kind) {
	t.Helper()
	for _, kind := range kinds {
		var got []string
		answers := answersOf(t, m, kind)
		for _, q := range m.Questions {
			if answer, asked := answers[q.Name]; answer.Witness != nil {
				got = append(got, fmt.Sprint(q.Name, ":", len(answer.Witness.Steps)))
			} else if asked && answer.Verdict == model.Unknown {
				got = append(got, q.Name+":unknown")
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), "engine %v", kind)
	}
}

// twins is a module with a gap, "…", and two ways to fill it that must differ in their witnesses.
type twins struct{ name, sections, first, firstWant, second, secondWant string }

func assertTwins(t *testing.T, table []twins) {
	t.Helper()
	for _, pair := range table {
		t.Run(pair.name, func(t *testing.T) {
			t.Parallel()
			require.NotEqual(t, pair.firstWant, pair.secondWant)
			assertWitnesses(t, mustLoadSections(t, strings.Replace(pair.sections, "…", pair.first, 1)), pair.firstWant)
			assertWitnesses(t, mustLoadSections(t, strings.Replace(pair.sections, "…", pair.second, 1)), pair.secondWant)
		})
	}
}
