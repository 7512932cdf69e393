package spec

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/system/source"
)

const someVariables = "VAR x := 0, b := true, s := {1}, q := SEQ[Int]{}, f := {0 -> 0}\n"

// assertMarked checks that the diagnostics of some sections are at the places marked with @, and have some texts.
func assertMarked(t *testing.T, severity source.Severity, marked string, texts ...string) {
	t.Helper()
	models, err := loadSections(someVariables + strings.ReplaceAll(marked, "@", ""))
	var got source.Diagnostics
	if severity == source.Error {
		require.ErrorAs(t, err, &got, marked)
	} else {
		require.NoError(t, err, marked)
		got = models[0].Warnings
	}
	require.Len(t, got, len(texts), "%s\n%v", marked, got)
	offset := len("MODULE M =\n" + someVariables)
	for i, before := range strings.Split(marked, "@")[:len(texts)] {
		offset += len(before)
		assert.Equal(t, source.Pos{File: got[i].Pos.File, Offset: offset}.String(), got[i].Pos.String(), marked)
		assert.Equal(t, severity, got[i].Severity, marked)
		assert.Contains(t, got[i].String(), texts[i], marked)
	}
}

func TestWhatIsOutsideTheSubsetIsNamed(t *testing.T) {
	for marked, construct := range map[string]string{
		`@CLASS C = VAR y: Int END C`:            "CLASS",
		`APROC P() = << x := 1; @HAVOC >>`:       "HAVOC",
		`PROC P() = @FORK(P())`:                  "FORK",
		`PROC P() = @FORK P()`:                   "FORK",
		`PROC P() = @WHILE b DO SKIP OD`:         "WHILE",
		`VAR g := (@LAMBDA (y: Int) -> Int = y)`: "LAMBDA",
		`TYPE T = SEQ[Int] @WITH {add := Add}`:   "WITH",
		`TYPE T = Int @SUCHTHAT (\ i | i > 0)`:   "SUCHTHAT",
		`TYPE T = @PROC (Int) -> Int`:            "the type of a routine",
		`INVARIANT @Other.x = 1`:                 "a name in another module",
		`FUNC F() = 1 VAR g := @F`:               "a routine as a value",
		`INVARIANT x @AS Int = 1`:                "AS",
		`@IMPORT Other`:                          "IMPORT",
	} {
		assertMarked(t, source.Error, marked, construct+" is outside the supported subset of Spec")
	}
}

func TestErrors(t *testing.T) {
	for marked, text := range map[string]string{
		`INVARIANT x @== 1`:                              "== is no part of Spec; write =",
		`INVARIANT b @∧ b`:                               `write /\`,
		`INVARIANT @not b`:                               "write ~",
		`INVARIANT b @=> b`:                              "implication is ==>",
		`INVARIANT 0 < x @< 2`:                           "comparisons do not chain",
		`INVARIANT @ALL y: Int | b`:                      "written in parentheses",
		`VAR t := @"open`:                                "not closed",
		`VAR t := @“a”`:                                  "plain double quotes",
		`@INVARIENT x > 0`:                               "did you mean INVARIANT?",
		`@aproc P() = SKIP`:                              "did you mean APROC?",
		`APROC P() = << x := 1 @x := 2 >>`:               "expected `;` or `>>`, found `x`",
		`APROC P() = x @= 1; SKIP`:                       "did you mean :=?",
		`APROC P() = b @==> x := 1`:                      "did you mean the guard =>?",
		`APROC P() = @P; SKIP`:                           "did you mean P()?",
		`APROC P() = @nil := nil`:                        "cannot be assigned to",
		`APROC P() = q.@head := 1`:                       "cannot be assigned to",
		`POSSIBLE @x = 1`:                                "needs a name",
		`% INVARIANT x @is small`:                        "a % INVARIANT comment is read as a formula",
		`VAR count := 0 INVARIANT @cuont = 0`:            "cuont is not declared; did you mean count?",
		`VAR @y`:                                         "y has no type",
		`VAR @x := 1`:                                    "declared twice",
		`VAR y: REF[Int] := @nil`:                        "UNION[REF[Int], NULL]",
		`VAR y := @{}`:                                   "type of these braces is not clear",
		`VAR @y: Int := z, z: Int := y`:                  "depends on itself",
		`INVARIANT x @= b`:                               "Int cannot be compared with Bool",
		`INVARIANT q.@tial = q`:                          "did you mean tail?",
		`INVARIANT x @IS Bool`:                           "never Bool",
		`TYPE L = RECORD[next: @L]`:                      "only through REF",
		`TYPE U = @UNION[Int, 0 .. 1]`:                   "cannot tell its members",
		`TYPE N = @3 .. 1`:                               "is empty",
		`TYPE R = RECORD[a: Int] VAR r := R@{}`:          "the field a of R is not given",
		`CONST c := 1 APROC P() = @c := 2`:               "c is a CONST",
		`FUNC F() -> Int = @x := 1; RET x`:               "a FUNC changes nothing, but this changes x",
		`FUNC F(y: Int) = @F(y)`:                         "write the type of its result",
		`FUNC F(y: Int) = y INVARIANT @F() = 1`:          "takes 1 argument, not 0",
		`APROC P() = x := 1; RET b INVARIANT @P()`:       "a question changes nothing",
		`APROC Put() = SKIP STEPS @Putt`:                 "did you mean Put?",
		`SCOPE @Seq = 3`:                                 "did you mean SEQ?",
		`PROC P() = x := 1; @P(); x := 2 THREAD T = P()`: "recurse only in tail position",
		`VAR y := @9 SCOPE Int = 0 .. 7`:                 "no initial state: y would hold 9, outside Int = 0 .. 7",
		`VAR y := q.@head`:                               "no initial state: this has no value",
		`VAR @y: REF[Int]`:                               "no initial state: no cell has been allocated",
		`INIT x := 1; x @= 5 => SKIP`:                    "no initial state: this has no outcome",
		`INIT @RAISE oops`:                               "no initial state: nothing handles oops",
	} {
		assertMarked(t, source.Error, marked, text)
	}
}

func TestSeveralErrorsAreReportedTogether(t *testing.T) {
	assertMarked(t, source.Error, "APROC P() = x := @;\nAPROC Q() = << SKIP @OD", "expected an expression", "expected `;` or `>>`")
	assertMarked(t, source.Error, "APROC P() = x := @b; b := @x\nINVARIANT @y", "expected Int", "expected Bool", "not declared")
}

func TestAnErrorShowsItsLine(t *testing.T) {
	_, err := loadSections("VAR größe := 0\nINVARIANT größe = große")
	assert.EqualError(t, err, `m.spec:3:19: große is not declared; did you mean größe?
    INVARIANT größe = große
                      ^`)
}

func TestWarnings(t *testing.T) {
	assertMarked(t, source.Warning, `APROC P() = q := q @+ 1`, "is read as ++")
	assertMarked(t, source.Warning, `FUNC F() -> Int RAISES e = RAISE e FUNC @G() = F()`, "G can raise e, so RAISES e is implied")
	assertMarked(t, source.Note, `VAR y: @Opaque`, "Opaque is never declared, so it is an opaque type")
	assertMarked(t, source.Warning, `TYPE File = Int VAR y: @Fiel`, "Fiel is never declared, so it is an opaque type; did you mean File?")
	assertMarked(t, source.Warning, `PROC P() = q := q ++ 1; RAISE e EXCEPT e => SKIP APROC Q() = P();`)
}

func TestSlipsMeanWhatWasIntended(t *testing.T) {
	assertWitnesses(t, mustLoadSections(t, `VAR q := SEQ[Int]{}
		APROC Put() = q := q + 1; RAISE e
		APROC P() = q = {} => Put() EXCEPT e => q := q + 2
		STEPS P POSSIBLE p: q = {1, 2}`), "p:1")
}

func TestLimitsAreNamed(t *testing.T) {
	// each joins a format, given each number below a count and the next.
	each := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, strings.NewReplacer("#", "%[1]d", "$", "%[2]d").Replace(format)+"\n", i, i+1)
		}
		return text.String()
	}
	for _, limit := range []struct{ name, sections string }{
		{"limit for Spec, 4 MiB", strings.Repeat(" ", 4<<20)},
		{"limit on text", strings.Repeat("(", 500_000)},
		{"limit on nesting", "INVARIANT " + strings.Repeat("(", 100_000)},
		{"limit on nesting", "INVARIANT 0 = 0" + strings.Repeat(" + 0", 501)},
		{"limit on nesting", "INIT " + strings.Repeat("BEGIN ", 501)},
		{"limit on nesting", "TYPE T = " + strings.Repeat("SET[", 501)},
		{"limit on declarations, 2000", "VAR " + each(2001, "v# := 0")},
		{"limit on declarations, 2000", "VAR " + each(1001, "v#: T#")},
		{"each wait for a later one", each(101, "FUNC F#() = F$()") + "FUNC F101() = 0"},
		{"limit on a type's parts", "TYPE T0 = Bool " + each(60, "T$ = RECORD[a: T#, b: T#]")},
		{"limit on different REF types", "TYPE " + each(65, "T# = REF[0 .. #]")},
		{"limit on a place's selectors", "VAR f: " + strings.Repeat("Int -> ", 33) + "Int INIT f" + strings.Repeat("(0)", 33) + " := 0"},
		{"limit on places where they can rest", "VAR x := 0 THREAD T = P60() PROC P0() = x := 1\n" + each(60, "PROC P$() = P#(); P#()")},
		{"limit on their size", "THREAD T = P60() PROC P0() = SKIP\n" + each(60, "PROC P$() = P#() [] P#()")},
		{"limit on their size", "INIT P(0) SCOPE DEPTH = 256 APROC P(i: Int) = VAR y := 0 | " +
			strings.Repeat("BEGIN "+strings.Repeat("y := i; ", 100)+"END; ", 30) + "P(i + 1)"},
		{"limit on integers", "CONST c := 1152921504606846976"},
		{"limit on integers", "CONST c := 2000000000 * 2000000000"},
		{"limit on length", "CONST c0 := SEQ[Int]{1} " + each(60, "c$ := c# + c#")},
		{"limit on a value's parts", "TYPE T0 = Int " + each(60, "T$ = SEQ[T#]") + "VAR c0 := 1 " + each(60, "c$ := T${c#, c#}")},
		{"limit on strings", "CONST c := {" + each(4096, `"#",`) + `""}`},
		{"limit for listing them", "VAR f: 0 .. 99 -> Bool INIT f(0) /\\ ~f(0) => SKIP"},
		{"its limit, 64", "SCOPE SEQ = 65"},
		{"its limit, 256", "SCOPE DEPTH = 257"},
		{"its limit, 4096", "SCOPE REF = 4097"},
		{"limit on modules", "END M " + each(256, "MODULE M# = END M#") + "MODULE M ="},
	} {
		_, err := loadSections(limit.sections)
		assert.ErrorContains(t, err, limit.name)
	}
}

func TestDiagnosticsAreCapped(t *testing.T) {
	for _, mistake := range []string{"INVARIANT (\n", "INVARIANT y\n"} {
		_, err := loadSections(strings.Repeat(mistake, 100))
		assert.Len(t, err, 20)
	}
	assert.Len(t, mustLoadSections(t, someVariables+"APROC P() = "+strings.Repeat("q := q + 1; ", 100)).Warnings, 20)
}
