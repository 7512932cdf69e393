package formulas_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/frontend/spec/formulas"
	"bmc/internal/testing/randspec"
	"bmc/system/model"
)

// isSmall reports whether a model has so few states that any engine is quick on it.
func isSmall(t *testing.T, machine model.Machine) bool {
	const most = 1000
	var states []model.State
	seen := map[string]bool{}
	meet := func(s model.State) bool {
		if !seen[fmt.Sprint(s)] {
			seen[fmt.Sprint(s)], states = true, append(states, slices.Clone(s))
		}
		return len(states) <= most
	}
	require.NoError(t, machine.Initial(t.Context(), meet))
	for i := 0; i < len(states) && len(states) <= most; i++ {
		var edges model.Edges
		require.NoError(t, machine.Next(t.Context(), states[i], &edges))
		for j := range edges.Moves {
			meet(edges.At(j).To)
		}
	}
	return len(states) <= most
}

// skipIfPastLimit passes over a random module that the encoding refuses.
func skipIfPastLimit(t *testing.T, reason string) {
	if strings.Contains(reason, "the limit on ") {
		t.Skip(reason)
	}
}

func answers(t *testing.T, m *model.Model, options portfolio.Options) []model.Answer {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	options.Memory = 3 << 30
	result, err := portfolio.Check(ctx, m, m.Questions, options)
	skipIfPastLimit(t, fmt.Sprint(err))
	require.NoError(t, err)
	return result.Answers
}

// agreeOn judges the solver's answers by those of explicit search.
func agreeOn(t *testing.T, m *model.Model, options portfolio.Options) {
	t.Helper()
	for _, q := range m.Questions {
		q.Role = model.Property // so that the cut gets all the time that it needs
	}
	options.Engine = portfolio.Symbolic
	exact := answers(t, m, portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded})
	for i, got := range answers(t, m, options) {
		want, name := exact[i], got.Question.Name
		skipIfPastLimit(t, got.Reason)
		require.NotEqual(t, model.Unknown, got.Verdict, "%s: %s", name, got.Reason)
		inReach := want.Witness != nil && (options.Bound == model.Unbounded || want.Depth <= options.Bound)
		require.Equal(t, inReach, got.Witness != nil, "%s: whether there is a witness", name)
		if got.Verdict != model.Bounded || options.Bound == model.Unbounded {
			require.Equal(t, want.Verdict, got.Verdict, name)
		}
		if got.Witness != nil && got.Shortest {
			require.Equal(t, want.Depth, got.Depth, "%s: a shortest witness", name)
		}
	}
}

// agree compares the engines on so many small random modules. Each test has seeds of its own.
func agree(t *testing.T, series, modules uint64, options portfolio.Options) {
	modules *= *seeds
	first, compared := *firstSeed+series<<32, uint64(0)
	for seed := first; compared < modules && seed < first+3*modules && !t.Failed(); seed++ {
		text := randspec.Text(seed)
		m, err := randspec.Load(t.TempDir(), text)
		require.NoError(t, err, text)
		if !isSmall(t, m.Machine) {
			continue
		}
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { agreeOn(t, m, options); compared++ }) {
			t.Log(text)
		}
	}
	require.True(t, t.Failed() || compared == modules, "many modules are small, and within the limits")
}

func TestTheSolverDecidesAsExplicitSearchDoes(t *testing.T) {
	provers := []string{"lemmas", "induction", "ic3", "run-length", "parallel-bmc"}
	for i, c := range []struct {
		name    string
		options portfolio.Options
	}{
		{"unbounded", portfolio.Options{Bound: model.Unbounded}},
		{"bounded", portfolio.Options{Bound: 3, Without: provers}},
		{"textbook", portfolio.Options{Bound: 2, Textbook: true}},
		{"IC3 alone", portfolio.Options{Bound: model.Unbounded, Without: []string{"bmc", "lemmas", "induction", "parallel-bmc"}}},
	} {
		for j, arrays := range []string{"flat", "native"} {
			c.options.Arrays = portfolio.FlatArrays + portfolio.Arrays(j)
			t.Run(c.name+" "+arrays, func(t *testing.T) { agree(t, uint64(1+2*i+j), 5, c.options) })
		}
	}
}

func TestACoarseEncodingIsRefinedUntilItDecides(t *testing.T) {
	formulas.LimitEffort(t, 0)
	t.Run("unbounded", func(t *testing.T) { agree(t, 20, 8, portfolio.Options{Bound: model.Unbounded}) })
	t.Run("bounded", func(t *testing.T) { agree(t, 21, 8, portfolio.Options{Bound: 3}) })
}
