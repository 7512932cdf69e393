package lower_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/frontend/spec/check"
	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/lower"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
	"bmc/system/source"
)

func TestFairnessAndLivenessAreWrittenOutForEachValue(t *testing.T) {
	file, diagnostics := syntax.Parse(&source.File{Name: "m.spec", Text: `MODULE M =
		TYPE N = 1 .. 2
		VAR x: 0 .. 2 := 0
		APROC Put(n) = x := n
		APROC Clear() = x := 0
		THREAD T(n) = x = n => SKIP
		THREAD U = x := 0
		STEPS Put, Clear FAIR Put FAIR STRONG T NEVER Clear
		EVENTUALLY gone: x = n ~> x = 0
		END M`})
	require.Empty(t, append(diagnostics, file.Modules[0].Errors...))
	p, diagnostics := check.Module(file.Modules[0], nil)
	require.Empty(t, diagnostics)
	diagnostics, ok := lower.Program(p)
	require.True(t, ok, diagnostics)

	conduct := map[string]tree.Conduct{}
	for _, action := range p.Actions {
		conduct[action.Name] = action.Conduct
	}
	for _, thread := range p.Threads {
		conduct[thread.Name] = thread.Conduct
	}
	assert.Equal(t, map[string]tree.Conduct{
		"Put": {Fairness: tree.Weak}, "Clear": {Never: true},
		"T(1)": {Fairness: tree.Strong}, "T(2)": {Fairness: tree.Strong}, "U": {Fairness: tree.Weak},
	}, conduct)

	p.Actions, p.Threads = p.Actions[0].Choices, nil
	machine := interp.New(p)
	var edges model.Edges
	require.NoError(t, machine.Initial(t.Context(), func(s model.State) bool { return assert.NoError(t, machine.Next(t.Context(), s, &edges)) }))
	var told []string
	for i, choice := range p.Actions {
		for _, claim := range p.Claims {
			if claim.Kind != tree.Eventually {
				continue
			}
			evidence, err := machine.Claim(claim.Trigger)(t.Context(), edges.At(i).To)
			if require.NoError(t, err); evidence != nil {
				told = append(told, fmt.Sprint(choice.Name, " triggers ", claim.Name))
			}
		}
	}
	assert.Equal(t, []string{"Put(n = 1) triggers gone(1)", "Put(n = 2) triggers gone(2)"}, told)
}
