package spec

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/system/model"
	"bmc/system/source"
)

func loadM(text string) ([]*model.Model, error) {
	return load(&source.File{Name: "m.spec", Text: text}, Options{Module: "M"})
}

// implementsAnswer asks whether the module M of some text implements its abstract module.
func implementsAnswer(t *testing.T, text string, kind portfolio.Kind) model.Answer {
	t.Helper()
	models, err := loadM(text)
	require.NoError(t, err, text)
	questions := models[0].Questions
	result, err := widening.Check(t.Context(), models[0], questions[len(questions)-1:], portfolio.Options{Engine: kind, Bound: model.Unbounded, Solver: "z3"})
	require.NoError(t, err, text)
	return result.Answers[0]
}

// pairOf makes an abstract module A and its implementation M, each from what follows its name.
func pairOf(abstract, own string) string {
	return "MODULE A " + abstract + "\nEND A\nMODULE M " + own + "\nEND M\n"
}

func summary(answer model.Answer) string {
	text := answer.Verdict.String()
	if answer.Witness != nil {
		text += fmt.Sprint(" ", len(answer.Witness.Steps))
	}
	for _, setting := range answer.Reached {
		text += " at " + setting.Name
	}
	return text
}

const (
	queue = `[D] EXPORT Put, Take =
		VAR q: SEQ[D] := {}
		APROC Put(d) = q := q ++ d
		APROC Take() -> D RAISES empty = q = {} => RAISE empty [*] VAR d := q.head | q := q.tail; RET d`
	twoLists = `[D] IMPLEMENTS A EXPORT Put, Take =
		VAR front: SEQ[D] := {}, back: SEQ[D] := {}
		APROC Put(d) = back.size < 2 => back := back ++ d
		APROC Shift() = front = {} => front := back; back := {}
		APROC Take() -> D RAISES empty = front + back = {} => RAISE empty [] front # {} => VAR d := front.head | front := front.tail; … RET d
		STEPS Put, Take, Shift
		SCOPE D = 2, SEQ = 2`
	register = `[D] EXPORT Get, Set = VAR v: D  FUNC Get() -> D = v  APROC Set(d) = v := d`
	counter  = `EXPORT Next = CONST one := 1  VAR n: 0 .. 3 := 0  APROC Next() -> Int = n < 3 => n := n + one; RET n`
)

// Each case has a gap, "…", and two ways to fill it. One with a whole abstraction function goes to both engines.
func TestImplements(t *testing.T) {
	for _, c := range []struct{ name, abstract, own, first, firstWant, second, secondWant string }{
		{"the abstract module has more room", queue, twoLists, "", "holds", "IF back.size = 2 => back := back.tail [*] SKIP FI;", "fails 7"},
		{
			"so has the function", queue, twoLists + "\nABSTRACTION FUNCTION A.q = front + back",
			"", "holds", "IF back.size = 2 => back := back.tail [*] SKIP FI;", "fails 5",
		},
		{
			"an exported FUNC is called", register, "[D] IMPLEMENTS A = VAR v: D, old: D  FUNC Get() -> D = …  APROC Set(d) = old := v; v := d  SCOPE D = 2",
			"v", "holds", "old", "fails 2",
		},
		{
			"a parameter is a type of the same name", register, "IMPLEMENTS A = TYPE D = 0 .. 2  VAR v: D := 0  FUNC Get() -> D = v  APROC Set(d) = v := …",
			"d", "holds", "d // 2", "fails 2",
		},
		{
			"or the parameter in its place", register, "[E] IMPLEMENTS A = VAR v: E  FUNC Get() -> E = v  APROC Set(e) = …  SCOPE E = 2",
			"v := e", "holds", "SKIP", "fails 2",
		},
		{
			"an unstated parameter hides no failure", register, "[D] IMPLEMENTS A = VAR v: D  FUNC Get() -> D = v  APROC Set(d) = SKIP …",
			"", "fails 2", "SCOPE D = 1", "holds",
		},
		{
			"the function must start right", counter, "IMPLEMENTS A = VAR k: 1 .. 4 := 1  APROC Next() -> Int = k < 4 => k := k + 1; RET k - 1  ABSTRACTION FUNCTION A.n = …",
			"k - 1", "holds", "k", "fails 0",
		},
		{
			"and have one value", counter, `IMPLEMENTS A = VAR k: 0 .. 3 := 0  APROC Next() -> Int = k < 3 => k := k + 1; RET k
			FUNC F() -> Int = …  ABSTRACTION FUNCTION A.n = F()`,
			"k < 2 => RET k", "fails 2", "RET k [] k = 1 => RET 0", "fails 1",
		},
		{
			"a call that loops matches nothing", "EXPORT P = VAR b := true  APROC P() = …", "IMPLEMENTS A = APROC P() = SKIP  ABSTRACTION FUNCTION A.b = true",
			"P()", "fails 1", "P() [] SKIP", "holds",
		},
		{
			"a call that is cut decides nothing", "EXPORT P = VAR b := true  APROC P() = VAR i := 0 | DO i < 4 => i := i + 1 OD",
			"IMPLEMENTS A = APROC P() = SKIP  ABSTRACTION FUNCTION A.b = true  SCOPE DEPTH = …", "2", "unknown", "6", "holds",
		},
		{
			"nor does an invisible step", "EXPORT Get = VAR n := 0  FUNC Get() -> Int = n  APROC Tick() = n := n + 1  STEPS Tick",
			"IMPLEMENTS A = FUNC Get() -> Int = 20 …", "SCOPE Int = 0 .. 3", "unknown", "", "holds",
		},
		{
			"a run that outgrows a bound names it", "EXPORT Add, Last = VAR log: SEQ[Bool] := {true}  APROC Add(b: Bool) = log := log ++ b  FUNC Last() -> Bool = log.last",
			"IMPLEMENTS A = VAR v := true  APROC Add(b: Bool) = v := …  FUNC Last() -> Bool = v  SCOPE SEQ = 1", "b", "holds at SEQ", `b /\ v`, "fails 3",
		},
		{
			"an unstated bound is widened", "EXPORT Next = VAR n := 0  APROC Next() -> Int = n := n + 1; RET n",
			"IMPLEMENTS A = VAR k: 0 .. 30 := 0  APROC Next() -> Int = k < 30 => k := k + 1; RET …", "k", "holds", "k // 25", "fails 25",
		},
		{
			"a function may leave variables out", "EXPORT Get = VAR x: Bool, y: Bool  FUNC Get() -> Bool = x # y",
			"IMPLEMENTS A = VAR b := true  APROC Get() -> Bool = b := …; RET b\nABSTRACTION FUNCTION A.x = false", "b", "holds", "~b", "fails 2",
		},
		{
			"the abstract module's clients are left out", counter + "\nTHREAD Client = Next()",
			"IMPLEMENTS A = VAR k: 0 .. 3 := …  APROC Next() -> Int = k < 3 => k := k + 1; RET k", "0", "holds", "1", "fails 1",
		},
		{
			"a PROC that nothing calls gets a caller", counter,
			"IMPLEMENTS A = VAR k: 0 .. 3 := 0, busy := false  APROC Reset() = busy => …  STEPS Reset\n" +
				"PROC Next() -> Int = << k < 3 => busy := true >>; << k := k + 1; busy := false; RET k >>", "SKIP", "holds", "k := 0", "fails 5",
		},
		{
			"calls in one atomic command each count", counter,
			"IMPLEMENTS A = VAR k: 0 .. 3 := 0  APROC Next() -> Int = k := k + 1; RET …  PROC Twice() = << Next(); Next() >>  THREAD T = Twice()",
			"k", "holds", "1", "fails 1",
		},
		{
			"a call within a call does not", counter,
			"IMPLEMENTS A = VAR k: 0 .. 3 := 0  APROC Next() -> Int = k < 3 => k := k + 1; RET k  APROC Skip() = … => Next()  THREAD T = Skip()",
			"false", "holds", "true", "fails 2",
		},
		{
			"a call takes effect where the function changes", counter, `IMPLEMENTS A = VAR k: 0 .. 3 := 0, done: 0 .. 3 := 0
			PROC Next() -> Int = VAR mine: 0 .. 3 := 0 | << k := k + 1; mine := k >>; << done := done + 1 >>; RET mine
			THREAD T(id: 1 .. 2) = Next()  ABSTRACTION FUNCTION A.n = …`, "k", "holds", "done", "fails 3",
		},
		{
			"an ASSERT plays no part", counter, "IMPLEMENTS A = VAR k: 0 .. 3 := 0  APROC Next() -> Int = k < 3 => ASSERT k = 0; k := k + 1; RET …",
			"k", "holds", "1", "fails 2",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			for filling, want := range map[string]string{c.first: c.firstWant, c.second: c.secondWant} {
				text := strings.Replace(pairOf(c.abstract, c.own), "…", filling, 1)
				assert.Equal(t, want, summary(implementsAnswer(t, text, portfolio.Explicit)), text)
				if strings.Contains(text, "ABSTRACTION") && !strings.Contains(text, "A.x") && !strings.Contains(text, "THREAD") {
					assert.Equal(t, want, summary(implementsAnswer(t, text, portfolio.Symbolic)), text)
				}
			}
		})
	}
}

func TestARefutationShowsBothModules(t *testing.T) {
	text := pairOf("EXPORT Get = VAR v: 1 .. 3  APROC Get() -> Int = v # 3 => RET v", "IMPLEMENTS A = VAR k: 1 .. 3 := 1  APROC Get() -> Int = k := k + 1; RET k")
	trace := implementsAnswer(t, text, portfolio.Explicit).Witness
	require.Len(t, trace.Steps, 2)
	assert.Equal(t, model.Binding{Name: "A.v", Abstract: true, Value: &model.Value{Shape: model.Atom, Text: "1 or 2 or 3", Name: "1 or 2 or 3"}}, trace.Initial[1])
	assert.Equal(t, "Get() returns 2", trace.Steps[0].Abstract)
	assert.Equal(t, "cannot match Get() returns 3", trace.Steps[1].Abstract)
	assert.Equal(t, []string{"Get() returns 2"}, trace.Evidence.Allowed)
}

func TestImplementsErrors(t *testing.T) {
	const abstract = "EXPORT P = CONST c := 1  VAR v := 0  APROC P(b: Bool) -> Int = RET v  APROC Q() = SKIP"
	const p = " APROC P(b: Bool) -> Int = RET 0 "
	for own, want := range map[string]string{
		"IMPLEMENTS B =" + p:                                   "there is no module B to implement",
		"IMPLEMENTS A EXPORT P, Q = APROC Q() = SKIP" + p:      "M exports Q, but A does not",
		"IMPLEMENTS A = APROC Q() = SKIP":                      "A exports P, so M must too",
		"IMPLEMENTS A = APROC P() -> Int = RET 0":              "the parameters of P number 0 here, but 1 in A",
		"IMPLEMENTS A = APROC P(b: Int) -> Int = RET 0":        "the parameter b of P is Int here, but Bool in A",
		"IMPLEMENTS A = APROC P(b: Bool) = SKIP":               "P returns nothing here, but Int in A",
		"= ABSTRACTION FUNCTION A.v = 0":                       "needs IMPLEMENTS A",
		"IMPLEMENTS A = ABSTRACTION FUNCTION B.v = 0" + p:      "M implements A, not B",
		"IMPLEMENTS A = ABSTRACTION FUNCTION A.w = 0" + p:      "A has no variable w",
		"IMPLEMENTS A = ABSTRACTION FUNCTION A.c = 0" + p:      "c is a CONST of A",
		"IMPLEMENTS A = ABSTRACTION FUNCTION A.v = true" + p:   "expected Int, found Bool",
		"IMPLEMENTS M = APROC Q() = SKIP":                      "neither M nor M exports a routine",
		"IMPLEMENTS M EXPORT Q = APROC Q(r: REF[Bool]) = SKIP": "Q passes a REF",
	} {
		_, err := loadM(pairOf(abstract, own))
		assert.ErrorContains(t, err, want, own)
	}
}

func TestAnExportThatNeverAnswersIsRemarkedOn(t *testing.T) {
	t.Parallel()
	const own = "IMPLEMENTS A = VAR n: 0 .. 3 := 0  "
	const remark = "no call of Next ever returns or raises, so this says nothing of it"
	for sections, want := range map[string]string{
		"APROC Next() -> Int = n < 3 => n + := 1; RET n":                         "",
		"APROC Next() -> Int = n > 3 => RET 9":                                   remark,
		"PROC Next() -> Int = n + := 1; RET n  THREAD T = Next()":                "",
		"PROC Next() -> Int = n + := 1; << n > 1 => RET 9 >>  THREAD T = Next()": remark,
		"APROC Next() -> Int = RET 9  THREAD T = n := 1; << n > 1 => Next() >>":  remark,
	} {
		answer := implementsAnswer(t, pairOf(counter, own+sections), portfolio.Explicit)
		assert.Equal(t, "holds", summary(answer), sections)
		assert.Equal(t, want, answer.Remark, sections)
	}
}

func TestTheOtherQuestionsSeeTheCallsThatImplementsMakes(t *testing.T) {
	t.Parallel()
	for _, sections := range []string{
		"PROC Next() -> Int = n + := 1; RET n",
		"APROC Next() -> Int = n + := 1; RET n  APROC Tidy() = SKIP  STEPS Tidy",
	} {
		models, err := loadM(pairOf(counter, "IMPLEMENTS A EXPORT Next = VAR n: 0 .. 3 := 0  INVARIANT small: n < 2  "+sections))
		require.NoError(t, err)
		assertVerdicts(t, models[0], "small:2 in-range.n:3")
	}
	models, err := loadM(pairOf("EXPORT Get = FUNC Get() -> Int = RET 0 [] RET 1",
		"IMPLEMENTS A = VAR n: 0 .. 2 := 0  THREAD T = n := 2  FUNC Get() -> Int = VAR bit: 0 .. 1 := n | RET bit"))
	require.NoError(t, err)
	assertVerdicts(t, models[0], "in-range.bit:1")
}
