package spec

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/system/source"
)

func TestARoutineThatWritesButNeverRunsDrawsAWarning(t *testing.T) {
	assertMarked(t, source.Warning, `APROC @P() = x := 1 THREAD T = SKIP`, "P never runs, since no thread calls it")
	assertMarked(t, source.Warning, `APROC P() = x := 1 APROC @Q() = P() STEPS P`, "Q never runs, since STEPS leaves it out")
	assertMarked(t, source.Warning, `PROC @P() = x := 1; x := 2`, "P never runs, since its body is not one << >>")
	assertMarked(t, source.Warning, `APROC P() = x := 1 PROC Q() = P(); P() THREAD T = Q()`)
	assertMarked(t, source.Warning, `APROC P() = x := 1 INIT P() THREAD T = SKIP`)
	assertMarked(t, source.Warning, `APROC P() = b => SKIP THREAD T = SKIP`)
}

func TestOnlyTheDeclaringModuleIsWarnedOfARoutineThatNoneRuns(t *testing.T) {
	file := &source.File{Name: "m.spec", Text: `
		MODULE Base EXPORT P = VAR x := 0 APROC P() = x := 1 APROC Later() = x := 2 APROC Never() = x := 3 END Base
		MODULE Middle EXTENDS Base = END Middle
		MODULE Last EXTENDS Middle = THREAD T = Later() END Last
		MODULE Broken EXTENDS Base = THREAD T = Missing() END Broken`}
	for module, count := range map[string]int{"Base": 1, "Middle": 0, "Last": 0} {
		models, err := load(file, Options{Module: module})
		require.NoError(t, err)
		require.Len(t, models[0].Warnings, count, module)
		for _, warning := range models[0].Warnings {
			assert.Contains(t, warning.Message, "Never never runs, since it is not exported")
		}
	}
}

func TestAChoiceOverIntThatMissesValuesDrawsAWarning(t *testing.T) {
	assertMarked(t, source.Warning, `VAR r: 0 .. 20 INVARIANT (ALL @i: Int | i = r ==> i < 10)`,
		"i sees only the integers of Int = 0 .. 7, but r can hold 20; widen it with SCOPE Int = 0 .. 20")
	assertMarked(t, source.Warning, `CONST Keys := {9, 1} APROC P() = VAR @i: Int | i IN Keys => x := 1`, "Keys can hold 9")
	assertMarked(t, source.Warning, `CONST N := 3 M := N * N Low := -1 APROC P(@i: Int) = x := i`, "SCOPE Int = -1 .. 9")
	assertMarked(t, source.Warning, `VAR r: 0 .. 20 INVARIANT (ALL i: Int | i = r ==> i < 10) SCOPE Int = 0 .. 20`)
	assertMarked(t, source.Warning, `VAR r: 0 .. 20 INVARIANT (ALL i: 0 .. 20 | i = r ==> i < 10)`)
	assertMarked(t, source.Warning, `CONST N := 10 - 4 APROC P(i: Int) = VAR j := i | x := j`)
	assertMarked(t, source.Warning, `CONST N := 10 APROC P() = VAR j := N | x := j`)
}

func TestAPercentSignMeantAsRemainderIsExplained(t *testing.T) {
	for sections, explained := range map[string]bool{
		"INVARIANT x % 2 = 0":                     true,
		"APROC P() = << x % 2 = 0 => x := 1 >>":   true,
		"APROC P() = << x := (x + 1) % 4 >>":      true,
		"INVARIANT x % the counter is never zero": false,
	} {
		_, err := loadSections(someVariables + sections)
		require.Error(t, err)
		assert.Equal(t, explained, strings.Contains(err.Error(), "% starts a comment; the remainder is //"), "%v", err)
	}
}
