package spec_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/engine"
	"bmc/engine/portfolio"
	"bmc/frontend/spec/interp"
	"bmc/internal/testing/randspec"
	"bmc/system/model"
)

// withLiveness turns a random module's four claims into liveness, and makes some of its steps fair.
func withLiveness(seed uint64) string {
	text, turn := randspec.Text(seed), seed
	claims := regexp.MustCompile(`(?m)^\w+ q\d: (.*)\n`)
	c := claims.FindAllStringSubmatch(text, -1)
	text = regexp.MustCompile(`(?m)^STEPS (\w+).*\n`).ReplaceAllStringFunc(claims.ReplaceAllString(text, ""), func(line string) string {
		turn++
		return line + regexp.MustCompile(`STEPS (\w+).*`).ReplaceAllString(line, []string{"", "FAIR $1", "FAIR STRONG $1"}[turn%3])
	})
	if len(c) < 4 {
		return text
	}
	asked := fmt.Sprintf("EVENTUALLY a: %s\nEVENTUALLY b: %s ~> ~(%s)\nLIVE c: %s\nEND Random", c[1][1], c[0][1], c[2][1], c[3][1])
	return regexp.MustCompile(`(?m)^END Random`).ReplaceAllLiteralString(text, asked)
}

// isSmall reports whether a Machine has few states, each of which is quick to leave.
func isSmall(t *testing.T, machine model.Machine) bool {
	const mostStates = 150
	ctx := interp.WithAllowance(t.Context(), 20_000)
	var states []model.State
	meet := func(s model.State) bool {
		if !slices.ContainsFunc(states, func(other model.State) bool { return slices.Equal(other, s) }) {
			states = append(states, slices.Clone(s))
		}
		return len(states) < mostStates
	}
	err := machine.Initial(ctx, meet)
	for i := 0; err == nil && i < len(states) && len(states) < mostStates; i++ {
		var edges model.Edges
		err = machine.Next(ctx, states[i], &edges)
		for j := range edges.Moves {
			meet(edges.At(j).To)
		}
	}
	return err == nil && len(states) < mostStates
}

func TestBothFacesAgreeOnLiveness(t *testing.T) {
	t.Parallel()
	verdicts := map[model.Verdict]int{}
	for seed := range uint64(120) {
		text := withLiveness(seed)
		m, err := randspec.Load(t.TempDir(), text)
		if err != nil || !isSmall(t, m.Machine) {
			continue
		}
		for _, q := range m.Questions {
			if q.Subject == nil {
				continue
			}
			var answers []model.Answer
			for _, kind := range []portfolio.Kind{portfolio.Explicit, portfolio.Diagrams} {
				subject, err := q.Subject(t.Context())
				require.NoError(t, err)
				result, err := portfolio.Check(t.Context(), subject, subject.Questions, portfolio.Options{Engine: kind, Bound: model.Unbounded, Memory: 1 << 30})
				require.True(t, err == nil || engine.GaveUp(err), "seed %d, %s: %v\n%s", seed, q.Name, err, text)
				answers = append(answers, result.Answers[0])
			}
			if verdicts[answers[1].Verdict]++; answers[1].Verdict != model.Unknown {
				require.Equal(t, answers[0].Verdict, answers[1].Verdict, "seed %d, %s\n%s", seed, q.Name, text)
			}
		}
	}
	t.Log(verdicts)
	require.Greater(t, min(verdicts[model.Holds], verdicts[model.Fails]), 10)
}
