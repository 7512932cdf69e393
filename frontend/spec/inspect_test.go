package spec

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/system/model"
)

// afterOneStep is a module in the state where T(1) has taken its step.
func afterOneStep(t *testing.T) (*model.Model, model.State) {
	m := mustLoadSections(t, `TYPE N = 0 .. 3
		VAR x: N := 0, names := {"b"}
		APROC Add(n, b: Bool) = << b /\ x + n <= 3 => x + := n >>
		THREAD T(id: 1 .. 2) = << x = 0 => x := id; names + := {"late"} >>
		STEPS Add`)
	var edges model.Edges
	require.NoError(t, m.Machine.Initial(t.Context(), func(s model.State) bool {
		return assert.NoError(t, m.Machine.Next(t.Context(), s, &edges))
	}))
	return m, slices.Clone(edges.At(0).To)
}

func TestAnExpressionIsEvaluatedInAState(t *testing.T) {
	m, state := afterOneStep(t)
	for text, want := range map[string]string{
		"x + 1": "2", "{n | n > x}": "{2, 3}", `names + {"new"}`: `{"b", "late", "new"}`, "(x, x = 1)": "(1, true)",
		"1 / (x - 1)": "no value",
	} {
		got, err := m.Inspector.Evaluate(t.Context(), text, state)
		require.NoError(t, err, text)
		first, _, _ := strings.Cut(got, "\n")
		assert.Equal(t, want, first, text)
	}
	_, err := m.Inspector.Evaluate(t.Context(), "nmaes", state)
	assert.ErrorContains(t, err, "did you mean names?")
}

func TestWhyAMoveIsNotOnOffer(t *testing.T) {
	m, state := afterOneStep(t)
	for move, want := range map[string]string{
		"Add": "", "Add(2, true)": "", "Add(n = 3, b = true)": "x + n <= 3", "Add(4, true)": "not arguments of Add",
		"T(1)": "T(1) has finished", "T(2)": "x = 0 =>",
	} {
		causes, err := m.Inspector.WhyNot(t.Context(), move, state)
		require.NoError(t, err, move)
		assert.Equal(t, want == "", causes == nil, move)
		assert.Contains(t, strings.Join(causes, "\n"), want, move)
	}
	_, err := m.Inspector.WhyNot(t.Context(), "Ad", state)
	assert.ErrorContains(t, err, "did you mean Add?")
}

func TestAGoalIsSoughtFromAState(t *testing.T) {
	m, state := afterOneStep(t)
	for goal, want := range map[string]string{`x = 1 /\ "late" IN names`: "goal.1:0", "x = 3": "goal.1:1", "x = 0": "goal.1"} {
		onward, err := m.Inspector.Seek(t.Context(), goal, state)
		require.NoError(t, err)
		require.Len(t, onward.Questions, 1)
		assertVerdicts(t, onward, want)
	}
}
