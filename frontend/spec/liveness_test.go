package spec

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/system/model"
)

// outcomeOf is a verdict, with the length of its witness and the first words of its remark.
func outcomeOf(answer model.Answer) string {
	text := answer.Verdict.String()
	if w := answer.Witness; w != nil && w.Loop != model.NoLoop {
		text += " by a loop"
	} else if w != nil {
		text += fmt.Sprint(" in ", len(w.Steps))
	}
	if words := strings.Fields(answer.Remark); len(words) > 0 {
		text += ": " + strings.Join(words[:3], " ")
	}
	return text
}

func TestLivenessTwins(t *testing.T) {
	const (
		counter = "VAR n := 0 THREAD T = DO true => << n := n + 1 >> OD "
		spinner = "VAR b := false, done := false, n: 0 .. 1 := 0 THREAD Spin = DO true => << b := ~b >> OD "
	)
	for _, pair := range []twins{
		{"a run goes on while any step can fire", "VAR b := false APROC P() = b := true … EVENTUALLY q: b", "", "holds: it would fail", "FAIR P", "holds"},
		{"a step fires in the end only if it is fair", "VAR b := false APROC P() = b := true APROC Q() = SKIP … EVENTUALLY q: b",
			"", "fails by a loop", "FAIR P", "holds"},
		{"an idle call beyond the first scope is a loop", "VAR b := false APROC P() = b := true APROC Q(i: Int) = 10 <= i /\\ i < … => SKIP EVENTUALLY q: b",
			"11", "fails by a loop", "10", "holds: it would fail"},
		{"a turn that changes nothing is a turn", "VAR b := false APROC P() = b := true … FAIR P EVENTUALLY q: b",
			"[] SKIP", "fails by a loop", "[*] SKIP", "holds"},
		{"each choice is fair by itself", "VAR n: 0 .. 2 := 0 APROC P… FAIR P EVENTUALLY q: n = 2",
			"(i: 1 .. 2) = n := i", "holds", "() = VAR i: 1 .. 2 | n := i", "fails by a loop"},
		{"a flickering step needs strong fairness", spinner + "THREAD T = << b => done := true >> … EVENTUALLY q: done",
			"", "fails by a loop", "FAIR STRONG T", "holds"},
		{"a goal once met is met", "VAR n: 0 .. 2 := 0 THREAD T = n := 1; n := 2 EVENTUALLY q: … n = 1", "", "holds", "n > 0 ~>", "fails in 2"},
		{"a trigger that is never true", "VAR n: 0 .. 2 := 0 THREAD T = n := 1 EVENTUALLY q: n = … ~> n = 1", "2", "holds: the left side", "0", "holds"},
		{"a goal from the start", "VAR n: 0 .. 2 := 0 THREAD T = n := 1 EVENTUALLY q: n = …", "0", "holds: it is true", "1", "holds"},
		{"a stated bound makes no stop", counter + "SCOPE Int = 0 .. 3 EVENTUALLY q: n = …", "4", "holds: some runs do", "3", "holds"},
		{"nor a stuck state", counter + "SCOPE Int = 0 .. 3 LIVE q: n …", "= 0", "holds: from some states", "> 0", "holds"},
		{"nor a thread that looks blocked", spinner + "THREAD T = << n := …; done := true >> EVENTUALLY q: done",
			"2", "holds: fairness rules out", "1", "holds"},
		{"an unstated bound is widened", "VAR n := 0 THREAD T = DO << n < 12 => n := n + 1 >> OD EVENTUALLY q: n = …", "12", "holds", "13", "fails in 13"},
		{"a way back beyond the first scope", "VAR n := 0 APROC P() = n < 12 => n := n + 1 [*] n := … LIVE q: n = 0", "0", "holds", "1", "fails in 1"},
		{"what follows the goal is of no account", "VAR n := 0 THREAD T = DO true => << n := n … >> OD EVENTUALLY q: n = 3", "+ 1", "holds", "* 2", "fails by a loop"},
		{"a choice beyond the first scope is fair too",
			spinner + "APROC P(i: Int) = 10 <= i /\\ i < … => done := true STEPS P FAIR P EVENTUALLY q: done", "11", "holds", "10", "fails by a loop"},
		{"a goal that is past a stated bound to evaluate",
			"VAR n: 0 .. 9 := 0 FUNC F(i: 0 .. 9) -> Bool = i = 0 => RET false [*] RET F(i - 1) THREAD T = n := … SCOPE DEPTH = 3 EVENTUALLY q: F(n)",
			"9", "unknown", "1", "fails in 1"},
	} {
		t.Run(pair.name, func(t *testing.T) {
			t.Parallel()
			for filling, want := range map[string]string{pair.first: pair.firstWant, pair.second: pair.secondWant} {
				models, err := loadSections(strings.Replace(pair.sections, "…", filling, 1))
				require.NoError(t, err)
				answer := ask(t, models[0], portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded})
				assert.Equal(t, want, outcomeOf(answer), filling)
			}
		})
	}
}

func TestAFreeNameIsAskedForEveryValue(t *testing.T) {
	const sections = "VAR seen: SET[I] := {} APROC P(i) = i # 9 => seen + := {i} FAIR P EVENTUALLY q: i IN seen TYPE I = "
	for values, want := range map[string]string{"7 .. 8": "", "8 .. 9": "the goal is missed for i = 9"} {
		models, err := loadSections(sections + values)
		require.NoError(t, err)
		answer, got := ask(t, models[0], portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded}), ""
		if answer.Verdict != model.Holds {
			got = answer.Witness.Evidence.Because[0]
			assert.Equal(t, "i", answer.Witness.Steps[0].Args[0].Name)
		}
		assert.Equal(t, want, got)
	}
}

func TestADistantCutKeepsLiveOpenUnderABound(t *testing.T) {
	models, err := loadSections("VAR n := 0 APROC P() = n < 12 => n := n + 1 LIVE q: n = 0")
	require.NoError(t, err)
	assert.Equal(t, "fails in 1", outcomeOf(ask(t, models[0], portfolio.Options{Engine: portfolio.Explicit, Bound: 2})))
}

func TestTooManyChoicesAreRefused(t *testing.T) {
	const sections = "VAR b := false APROC P(i: 0 .. 2000) = b := true FAIR P "
	_, err := loadSections(sections + "EVENTUALLY q: b")
	require.ErrorContains(t, err, "the choices of a FAIR step, 1024; narrow the type of i")
	_, err = loadSections(sections + "LIVE q: b")
	require.NoError(t, err)
}
