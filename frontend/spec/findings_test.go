package spec

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/system/model"
	"bmc/system/source"
)

func TestAStoreOutsideARangeIsAFinding(t *testing.T) {
	t.Parallel()
	const step = `TYPE Few = 0 .. 1 R = RECORD[n: Few]
		VAR x := 1, r := R{n := 0}, s: SEQ[Few] := {}, n: Nat := 0 STEPS P APROC Q(arg: Few) = SKIP APROC P() = …`
	assertTwins(t, []twins{
		{"a field", step, "r.n := x + 1", "in-range.r:0", "r.n := x", ""},
		{"an element", step, "s := {x + 1}", "in-range.s:0", "s := {x}", ""},
		{"a Nat", step, "n := x - 2", "in-range.n:0", "n := x - 1", ""},
		{"a local", step, "VAR k: Few := x + 1 | SKIP", "in-range.k:0", "VAR k: Few | k = x + 1 => SKIP", ""},
		{"an argument", step, "Q(x + 1)", "in-range.arg:0", "Q(x)", ""},
		{"an inferred type", step, "VAR k: Few := r.n | k := k + 2", "in-range.k:0", "VAR k := r.n | k := k + 2", ""},
	})
}

func firing(t *testing.T, m *model.Model) map[string]model.Answer {
	t.Helper()
	var questions []*model.Question
	for _, q := range m.Questions {
		if q.Keyword == "fires" {
			q.Role, questions = model.Property, append(questions, q)
		}
	}
	result, err := widening.Check(t.Context(), m, questions, portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded})
	require.NoError(t, err)
	answers := map[string]model.Answer{}
	for _, answer := range result.Answers {
		answers[strings.TrimPrefix(answer.Question.Name, "fires.")] = answer
	}
	return answers
}

func TestAStepThatCannotFireSaysWhy(t *testing.T) {
	const state = "VAR x := 0, s := SEQ[Bool]{}\n"
	for sections, want := range map[string]string{
		"APROC P() = x = 0 /\\\n x > 0 => SKIP":      "the guard at m.spec:4 is false: x > 0 => SKIP",
		"APROC P() = s(s.size) => SKIP":              "has no value, since the index is outside the sequence",
		"APROC P() = x := 8":                         "x would hold 8, outside Int = 0 .. 7",
		"APROC Q() = x = 1 => SKIP\nTHREAD P = Q()":  "the guard at m.spec:3 is false",
		"APROC P() = x := 1 THREAD T = x := 2":       "P never runs, since no thread calls it",
		"APROC Q() = x := 1 APROC P() = Q() STEPS Q": "P never runs, since STEPS leaves it out",
		"FUNC P() -> Int = ASSERT x > 0; RET x":      "its ASSERT is never tried",
		"PROC P() = x := 1; x := 2":                  "P never runs, since its body is not one << >>",
	} {
		answer := firing(t, mustLoadSections(t, state+sections))["P"]
		assert.Equal(t, model.Fails, answer.Verdict, sections)
		assert.Contains(t, answer.Reason, want, sections)
	}
}

func TestNeverTurnsFiresRound(t *testing.T) {
	answers := firing(t, mustLoadSections(t, "VAR x := 0 APROC P() = x := 1 APROC Q() = x = 1 => SKIP APROC R() = x = 2 => SKIP NEVER Q, R"))
	assert.Equal(t, model.Holds, answers["P"].Verdict)
	assert.Equal(t, model.Fails, answers["Q"].Verdict)
	assert.Equal(t, model.Holds, answers["R"].Verdict)
}

func TestOnlyTheDeclaringModuleAsksOfARoutineThatNoneRuns(t *testing.T) {
	file := &source.File{Name: "m.spec", Text: `
		MODULE Base EXPORT P = VAR x := 0 APROC P() = x := 1 APROC Later() = x := 2 APROC Spare() = x := 3 END Base
		MODULE Last EXTENDS Base = THREAD T = Later() END Last
		MODULE Broken EXTENDS Base = THREAD T = Missing() END Broken`}
	for module, asked := range map[string]bool{"Base": true, "Last": false} {
		models, err := load(file, Options{Module: module})
		require.NoError(t, err)
		answers := firing(t, models[0])
		assert.NotContains(t, answers, "Later")
		assert.Equal(t, asked, strings.Contains(answers["Spare"].Reason, "Spare never runs, since it is not exported"))
	}
}
