package spec

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/system/model"
)

// limitsReached searches a module in its first scope. It lists the witnesses of a question and of the limits on it.
func limitsReached(t *testing.T, sections, name string) string {
	t.Helper()
	models, err := loadSections(sections)
	require.NoError(t, err)
	m := models[0]
	var questions []*model.Question
	labels := map[*model.Question]string{}
	for _, q := range m.Questions {
		if q.Name != name {
			continue
		}
		questions, labels[q] = append(questions, q), "witness"
		for _, limit := range m.Widening.LimitsOn(q) {
			if limit.Reached != nil {
				questions, labels[limit.Reached] = append(questions, limit.Reached), limit.Bound
			}
		}
	}
	require.NotEmpty(t, questions)
	m.Questions = questions
	for _, q := range questions {
		q.Role = model.Property
	}
	result, err := portfolio.Check(context.Background(), m, questions, portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded})
	require.NoError(t, err)
	var found []string
	for _, answer := range result.Answers {
		if label := labels[answer.Question]; answer.Witness != nil && !strings.Contains(fmt.Sprint(found), label) {
			found = append(found, label)
		}
	}
	return strings.Join(found, " ")
}

func TestAnUnstatedBoundCutsJustWhatItCouldDecide(t *testing.T) {
	const state = `TYPE R = RECORD[n: Int, b: Bool]
		VAR x := 0, b := false, s: SEQ[Int] := {1, 2}, names := {"a"}, f: STRING -> Int := {"a" -> 1}, wide: SET[0 .. 20] := {9}
		FUNC Small(i: Int) -> Bool = 0 <= i /\ i < 3 `
	const calm = " INVARIANT q: ~b"
	for sections, want := range map[string]string{
		`APROC P(i: Int) = 0 <= i /\ i < 3 => x := i` + calm:                             "",
		`APROC P(i: Int) = i < 3 => x := i` + calm:                                       "Int",
		`APROC P(i: Nat) = i < 3 => x := i` + calm:                                       "",
		`APROC P(i: Int) = Small(i) => x := i [*] SKIP` + calm:                           "",
		`APROC P(i: Int) = i < 0 \/ i > 3 => RAISE bad [*] x := i` + calm:                "",
		`APROC P(i: Int) = i < 0 \/ i > 8 => RAISE bad [*] x := i` + calm:                "Int",
		`APROC P(i: Int) = x := s(i)` + calm:                                             "",
		`APROC P(i: Int) = i IN wide => b := true` + calm:                                "Int",
		`APROC P(r: R) = r.n = x => x := r.n` + calm:                                     "",
		`APROC P(n: STRING) = x := f(n)` + calm:                                          "",
		`APROC P(n: STRING) = ~(n IN names) => x := 1` + calm:                            "STRING",
		`APROC P(t: SEQ[Bool]) = t.size < 2 => x := t.size` + calm:                       "",
		`APROC P(t: SEQ[Bool]) = t.size < 4 => x := t.size` + calm:                       "SEQ",
		`APROC P() = BEGIN VAR i: Int | i > 7 => SKIP END [*] b := true` + calm:          "Int",
		`APROC P() = BEGIN VAR i: Int | i > 2 /\ i < 2 => SKIP END [*] b := true` + calm: "witness",
		`APROC P() = VAR i: Int | i = 100 => b := true` + calm:                           "witness",
		`APROC P() = ~(EXISTS i: Int | i > 7) => b := true` + calm:                       "Int",
		`APROC P() = (EXISTS i: Int | i > 6) => b := true` + calm:                        "witness",
		`APROC P() = (ALL n: STRING | n IN {"a", "b"}) => b := true` + calm:              "STRING",
		`APROC P() = (ALL i: Int | Small(i) ==> Small(i)) => b := true` + calm:           "witness",
		`APROC P() = (ALL i: Int | Small(i) \/ i < 8) => b := true` + calm:               "Int",
		`VAR y: Int INIT 0 <= y /\ y < 3 => SKIP` + calm:                                 "",
		`VAR y: Int` + calm: "Int",
		`INVARIANT q: (ALL i: Int, j: Int | 0 <= i /\ i < j /\ j < s.size ==> s(i) < s(j))`: "",
		`INVARIANT q: (ALL n: STRING | f!n ==> f(n) > 0)`:                                   "",
		`INVARIANT q: (ALL i: Int | i IN wide ==> i < 5)`:                                   "Int",
		`INVARIANT q: (ALL n: STRING | n IN names ==> (EXISTS i: Int | f(n) + 9 = i))`:      "Int",
		`POSSIBLE q: (EXISTS i: Int | 2 * i = 40)`:                                          "Int",
		`POSSIBLE q: (EXISTS i: Int | 2 * i = 5)`:                                           "",
	} {
		assert.Equal(t, want, limitsReached(t, state+sections, "q"), sections)
	}
}

func TestAThreadThatWaitsForAValueBeyondIsNotDeadlocked(t *testing.T) {
	const thread = "VAR x := 0 THREAD T = << VAR i: Int | i > 7 … => x := 1 >>"
	assert.Equal(t, "Int", limitsReached(t, strings.Replace(thread, "…", "", 1), "deadlock"))
	assert.Equal(t, "witness", limitsReached(t, strings.Replace(thread, "…", `/\ i < 3`, 1), "deadlock"))
}

func TestTheFirstScopeFitsTheInitialStateAndHasOnlyWhatIsUsed(t *testing.T) {
	for sections, want := range map[string]string{
		"VAR b := false":                                     "[]",
		"VAR x := 100":                                       "[{Int -256 .. 256 false}]",
		"VAR x := 0 SCOPE Int = 0 .. 1, REF = 2":             "[{Int 0 .. 1 true}]",
		"VAR s := SEQ[Bool]{true, true} INIT s := s + s":     "[{SEQ 5 false}]",
		"VAR f: Key -> Bool INIT (ALL k: Key | f!k) => SKIP": "[{Key 1 false}]",
		"VAR b := false THREAD T = DO true => b := ~b OD":    "[]",
		"VAR b := false APROC P() = DO ~b => b := true OD":   "[{DEPTH 8 false}]",
	} {
		models, err := loadSections(sections)
		require.NoError(t, err, sections)
		assert.Equal(t, want, fmt.Sprint(models[0].Scope), sections)
	}
}
