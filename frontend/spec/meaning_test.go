package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
)

const sampleValues = `
TYPE S = SEQ[Int]  F = Int -> Bool  R = RECORD[a: Int, b: Bool]  U = UNION[Int, NULL, S]  P = REF[Int]
VAR s := S{1, 2, 3}, none := S{}, set := {1, 2}, f := F{1 -> true}, r := R{b := false, a := 1}
    u: U := 2, v: U := nil, p: P := 5.new, q: P := 5.new, zero := 0
`

// Each expression is asked about twice, as it is and negated, so one without a value is neither.
func TestExpressions(t *testing.T) {
	t.Parallel()
	for truth, expressions := range map[string][]string{
		"true": {
			`1 + 2 * 3 = 7`, `7 - 2 - 1 = 4`, `-7 / 2 = -4`, `-7 // 2 = 1`, `7 // -2 = -1`, `100 * 100 > 7`, `2 >= 2`,
			`false ==> false ==> false`, `true \/ true /\ false`, `~1 = 2`, `~f!2`, `true \/ f(2)`, `false ==> f(2)`,
			`s(0) = 1`, `s.head = 1`, `s.last = 3`, `s.tail = {2, 3}`, `s.reml = {1, 2}`, `s.size = 3`, `(s + s).size = 6`,
			`s.reml ++ 3 = s`, `{1} + s.tail = s`, `s.reml < s`, `s <= s`, `s > none`, `(s ++ 1).asSet = {3, 2, 1}`, `{2, 1}.head = 2`,
			`set + {3} = s.asSet`, `set * {2, 3} = {2}`, `set - {2, 3} = {1}`, `{1} < set`, `set >= set`, `2 IN set`, `{1, 1}.size = 1`,
			`f(1)`, `f!1`, `f{2 -> false}!2`, `f{1 -> } = {}`, `f{1 -> false}{1 -> true} = f`, `{0 -> "a"}(0) = "a"`, `(Int -> Bool){1 -> true} = f`,
			`r.a = 1`, `r = {a := 1, b := false}`, `u IS Int`, `u + 1 = 3`, `v = nil`, `v # 2`, `u IS (0 .. 2)`, `p^ = q^`, `p = p`,
			`(ALL i: Int | i <= 7)`, `(EXISTS i: Int, j: Int | i * j = 42)`, `(EXISTS p' | p' # p)`, `(ALL p' | p'^ = 5)`,
		},
		"false": {
			`1 > 1`, `false /\ f(2)`, `s < s`, `s.tail <= s`, `set < set`, `{3} <= set`, `3 IN set`, `f{1 -> }!1`, `"a" = "c"`,
			`v IS Int`, `u IS (0 .. 1)`, `v = 2`, `u = s`, `p = q`, `(EXISTS i: Int | i = 8)`, `(ALL i: Int | f(i))`, `(EXISTS i: Int | ~f(i))`,
		},
		"without a value": {
			`f(2)`, `f(2) \/ true`, `none.head = 1`, `none.last = 1`, `none.tail = none`, `none.reml = none`, `s(3) = 1`, `s(-1) = 1`,
			`1 / zero = 1`, `1 // zero = 1`, `v + 1 = 1`, `u.size = 0`,
		},
	} {
		t.Run(truth, func(t *testing.T) {
			t.Parallel()
			sections, want := sampleValues, []string{}
			for i, e := range expressions {
				sections += fmt.Sprintf("INVARIANT is%d: %s\nINVARIANT not%d: ~(%s)\n", i, e, i, e)
				if truth != "true" {
					want = append(want, fmt.Sprintf("is%d:0", i))
				}
				if truth != "false" {
					want = append(want, fmt.Sprintf("not%d:0", i))
				}
			}
			assertWitnesses(t, mustLoadSections(t, sections), strings.Join(want, " "))
		})
	}
}

func TestCommands(t *testing.T) {
	t.Parallel()
	// A step runs the gap from x = 0, and must not leave x = 2.
	const step = "VAR x := 0, f: Int -> Int := {}\nINVARIANT i: x # 2\nAPROC P() = x = 0 => BEGIN … END\n"
	assertTwins(t, []twins{
		{"guard", step, "x = 1 => x := 2", "", "x = 0 => x := 2", "i:1"},
		{"a guard takes in a sequence", step, "false => SKIP; x := 2", "", "BEGIN false => SKIP [] SKIP END; x := 2", "i:1"},
		{"else", step, "x := 1 [*] x := 2", "", "x := 1 [] x := 2", "i:1"},
		{"else looks at the whole command", step, "x := 1; x = 1 => SKIP [*] x := 2", "", "x := 1; x = 0 => SKIP [*] x := 2", "i:1"},
		{"else ignores what follows", step, "BEGIN x := 1 [*] x := 2 END; x = 2 => SKIP", "", "x := 1; x = 2 => SKIP [*] x := 2", "i:1"},
		{"else looks at every choice", step, "VAR y: Int | y = 7 => SKIP [*] x := 2", "", "VAR y: Int | y > 7 => SKIP [*] x := 2", "i:1"},
		{"choices group to the left", step, "SKIP [] false => SKIP [*] x := 2", "", "SKIP [*] SKIP [] x := 2", "i:1"},
		{"no value blocks", step, "x := f(0); x := 2", "", "x := f(0) [*] x := 2", "i:1"},
		{"a raise is an outcome", step, "RAISE e [*] x := 2", "", "RAISE e EXCEPT e => x := 2", "i:1"},
		{"a raise keeps what came before", step, "RAISE e; x := 2", "", "x := 2; RAISE e", "i:1"},
		{"handlers go by name", step, "RAISE e EXCEPT d => x := 2", "", "RAISE e EXCEPT d => SKIP EXCEPT c, e => x := 2", "i:1"},
		{"a guard can raise", step + "FUNC G() -> Bool = RAISE e", "G() => SKIP [*] x := 2", "", "BEGIN G() => SKIP END EXCEPT e => x := 2", "i:1"},
		{"return", step, "RET; x := 2", "", "SKIP; x := 2", "i:1"},
		{"a loop runs to its end", step, "DO x < 3 => x := x + 1 OD", "", "DO x < 2 => x := x + 1 OD", "i:1"},
		{"a place", step, "f(1) := 2; f[1] := 1; x := f(1)", "", "f(1) := 2; f[0] := 1; x := f(1)", "i:1"},
		{"values are copied", step, "VAR s := SEQ[Int]{1}, t := s | t(0) := 2; x := s(0)", "", "VAR s := 1.new, t := s | t^ := 2; x := s^", "i:1"},
		{"parameters are copied", step + "APROC Q(y: Int) -> Int = y := 2; RET y STEPS P", "Q(x)", "", "x := Q(x)", "i:1"},
		{"operands go left to right", step + "APROC Q() -> Int = x := 1; RET 1 STEPS P", "x := x + Q()", "", "x := Q() + x", "i:1"},
		{"each outcome of a call goes on", step + "APROC Q() -> Int = RET 0 [] RET 1 STEPS P", "x := Q()", "", "x := Q() + Q()", "i:1"},
		{"looping is no step, and no else", step + "APROC Q() = Q() STEPS P", "Q() [*] x := 2", "", "Q() [] x := 2", "i:1"},
	})
}

func TestModules(t *testing.T) {
	t.Parallel()
	const counter = "VAR x := 0\nINVARIANT i: x # 2\n"
	assertTwins(t, []twins{
		{"no initialiser is any value", "VAR x: Int … INVARIANT i: x # 2", ":= 0", "", "", "i:0"},
		{"initialisers find their order", "VAR x := y + 1, y := … INVARIANT i: x # 2", "2", "", "1", "i:0"},
		{"INIT follows them", counter + "INIT x := x + …", "1", "", "1 [] x := 2", "i:0"},
		{"a knot", "TYPE P = REF[RECORD[p]] VAR p := {p := p}.new, q: P := … INVARIANT i: q^.p = q", "p", "", "{p := p}.new", "i:0"},
		{"a PROC is a step if it is atomic", counter + "PROC P() = …", "x := 2", "", "<< x := 2 >>", "i:1"},
		{"STEPS", counter + "APROC P() = x := 1 APROC Q() = x := 2 STEPS …", "P", "", "P, Q", "i:1"},
		{"WHERE", counter + "APROC P(y: Int) = x := y STEPS P(z) WHERE …", "z # 2", "", "z = x + 1", "i:2"},
		{"threads displace calls", counter + "APROC P() = x := 2 THREAD T = SKIP …", "", "", "STEPS P", "i:1"},
		{"free names", "TYPE N = 0 .. 3 INVARIANT i: n1 + n' < …", "7", "", "6", "i:0"},
		{"an invariant that raises", "FUNC F() -> Bool = … INVARIANT i: F()", "RET true", "", "RAISE e", "i:0"},
		{"possible", "VAR x := 0 APROC P() = x := 3 - x POSSIBLE p: x = …", "2", "", "3", "p:1"},
		{"determinism", "FUNC F(y: Int) -> Int = RET y [] y > 6 => RET …", "7", "", "0", "deterministic.F:0"},
		{"termination", "FUNC F(y: 0 .. 3) = y = 0 => RET 0 [*] RET F(…)", "y - 1", "", "y // 3", "terminates.F:0"},
		{"a result's type from the first RET", "FUNC F(i: 0 .. 3) = i = 0 => RET 0 [*] RET F(i - 1) + 2 INVARIANT i: F(3) = …", "6", "", "5", "i:0"},
		{"opaque types", "VAR a: T, b: T INVARIANT i: a = b …", "", "", "SCOPE T = 2", "i:0"},
		{"strings", `VAR s: STRING INVARIANT i: s = "z" SCOPE STRING = …`, "{}", "", `{"y"}`, "i:0"},
	})
}

func TestTheReachOfVar(t *testing.T) {
	t.Parallel()
	const step = "VAR x := 0\nINVARIANT i: x # 2\nAPROC P() = …"
	assertTwins(t, []twins{
		{"a use stretches it over an else", step, "VAR y: Int | y = 1 => SKIP [*] x := 2", "", "VAR y: Int | y = 1 => SKIP [*] y = y => x := 2", "i:1"},
		{"through the last use and no further", step,
			"VAR y: Int | y = 1 => SKIP [] y = 3 => SKIP [*] x := 2", "", "VAR y: Int | y = 1 => SKIP [*] x := 2 [] y = 3 => SKIP", "i:1"},
		{"a name that is bound anyway", step, "VAR x := 2 | false => SKIP [] x := x", "", "VAR y := 2 | false => SKIP [] x := y", "i:1"},
		{"a name that is declared again", step,
			"VAR y: Int | y = 1 => SKIP [*] VAR y := 2 | x := y", "", "VAR y: Int | y = 1 => SKIP [*] VAR z := y | x := z", "i:1"},
	})
}

func TestTheInvariantComment(t *testing.T) {
	t.Parallel()
	assertTwins(t, []twins{
		{"each line is a conjunct", "% INVARIANT\n%    false ==> true\n% … false\n", `\/`, "", `/\`, "invariant.2:0"},
		{"but not within parentheses", "% INVARIANT (… ==> true\n% /\\ false)\n", "false", "", "true", "invariant.1:0"},
		{"it ends with the comment", "% INVARIANT true\n…% /\\ false\n", "\n", "", "%\n", "invariant.2:0"},
		{"other comments are skipped", "% … false\n", "The INVARIANT", "", "INVARIANT", "invariant.1:0"},
	})
}

func TestCuts(t *testing.T) {
	t.Parallel()
	const step = "VAR x := 0, s := SEQ[Int]{}\nINVARIANT i: x # 2\nAPROC P() = …\n"
	assertTwins(t, []twins{
		{"only what is stored is bounded", step, "VAR y := 8 | x := y - 6", "i:1", "x := 8; x := x - 6", "scope-exceeded:0"},
		{"a cut takes one branch", step, "x := 8 [] x := 2", "i:1 scope-exceeded:0", "x := 8 [*] x := 2", "scope-exceeded:0"},
		{"sequences", step, "x := (s ++ 1 ++ 1 ++ 1).size - 1", "i:1", "s := s ++ 1", "scope-exceeded:2"},
		{"a pinned piece may be long", step,
			"VAR a: SEQ[Int], b: SEQ[Int] | s ++ 1 ++ 1 ++ 1 = a + b /\\ a.size = 3 => x := 2", "i:1", "VAR a: SEQ[Int] | a.size = 3 => x := 2", ""},
		{"cells", "VAR p := 0.new APROC P() = p… SCOPE REF = 3", "^ := 1", "", " := 1.new", "scope-exceeded:2"},
		{"rounds", step, "VAR y := 0 | DO y < 8 => y := y + 1 OD; x := 2", "i:1", "VAR y := 0 | DO y < 9 => y := y + 1 OD; x := 2", "scope-exceeded:0"},
		{"recursion", step + "APROC Q(y: Int) = y = 0 => x := 2 [*] Q(y - 1) STEPS P", "Q(7)", "i:1", "Q(8)", "scope-exceeded:0"},
		{"a cut is no second outcome", "FUNC F() -> Int = RET 1 [] …", "DO SKIP OD; RET 2", "scope-exceeded:0", "RET 2", "deterministic.F:0"},
		{"a thread's loop on locals", "THREAD T = DO … OD", "SKIP", "scope-exceeded:0", "<< SKIP >>", ""},
		{"a choice is never cut", step, "VAR y: Int | y = 8 => x := y [*] x := 2", "i:1", "VAR y := 8 | BEGIN x := y [*] x := 2 END", "scope-exceeded:0"},
		{"a cut is no deadlock", "VAR x := 0 THREAD T = …", "x := 8", "scope-exceeded:0", "x = 8 => SKIP", "deadlock:0"},
	})
}

func TestACutNamesItsBound(t *testing.T) {
	for step, want := range map[string]string{
		"x := 8":             "x would hold 8, outside Int = 0 .. 7",
		"p^ := 2":            "a cell of R would hold 2, outside its range 0 .. 1",
		"s := {1} + {2} ++3": "s would hold a sequence of length 3, past SEQ = 2",
		"p := 0.new":         "a new cell would pass REF = 1",
		"DO SKIP OD":         "the loop would pass DEPTH = 8",
		"Q(0)":               "the recursion would pass DEPTH = 8",
	} {
		m := mustLoadSections(t, "TYPE R = REF[0 .. 1] VAR x := 0, s := SEQ[Int]{}, p: R := 0.new SCOPE REF = 1 STEPS P\n"+
			"APROC Q(y: Int) = Q(y + 1) APROC P() = "+step)
		answers := answersOf(t, m, portfolio.Explicit)
		witness := cmp.Or(answers["scope-exceeded"].Witness, answers["in-range.R"].Witness)
		assert.Equal(t, []string{"a branch of P() is cut at m.spec:3, where " + want}, witness.Evidence.Because)
	}
}

func TestTheStepsOfThreads(t *testing.T) {
	t.Parallel()
	// Two threads add one each, and must not lose either.
	const adders = "VAR x := 0, done := 0\nPROC Add() = …\nTHREAD A = Add(); done := done + 1\nTHREAD B = Add(); done := done + 1\n" +
		"INVARIANT i: done = 2 ==> x = 2\n"
	const one = "VAR x := 0, fixed := 1\nPOSSIBLE p: x = 2\nTHREAD T = …\n"
	assertTwins(t, []twins{
		{"an assignment is one step", adders, "x := x + 1", "", "VAR y := x | x := y + 1", "i:6"},
		{"brackets make one step", adders, "<< VAR y := x | x := y + 1 >>", "", "VAR y := 0 | << y := x >>; << x := y + 1 >>", "i:6"},
		{"an APROC is one step", "… Inc() = VAR y := x | x := y + 1\n" + strings.Replace(adders, "…", "Inc()", 1), "APROC", "", "PROC", "i:6"},
		{"a guard is a step of its own", adders, "<< x = 0 => x := 1 [*] x := 2 >>", "", "x = 0 => x := 1 [*] x := 2", "i:6"},
		{"locals take no step", one, "VAR y := 0 | DO y < 2 => y := y + 1 OD; x := y", "p:1", "DO x < 2 => x := x + 1 OD", "p:4"},
		{"nor does a variable that no step writes", one, "fixed = 1 => x := 2", "p:1", "fixed = 1 => x := 2; fixed := 0", "p:2"},
		{"leaving a loop", one, "DO fixed = 0 => SKIP OD; x := 2", "p:1", "DO x = 1 => SKIP OD; x := 2", "p:2"},
		{"a choice waits for a first command", one, "x = 1 => SKIP [] x := 2", "p:1", "x = 0 => x = 1 => SKIP [] x := 2", "p:1 deadlock:1"},
		{"else passes a blocked first command", one, "<< x = 1 => SKIP >> [*] x := 2", "p:1", "x = 0 => << x = 1 => SKIP >> [*] x := 2", "deadlock:1"},
		{"an exception ends the thread", one, "RAISE e; x := 2", "handles.T:1", "RAISE e EXCEPT e => x := 2", "p:1"},
		{"tail calls go on for ever", one + "PROC Up() = x := (x + 1) // 3; Up() PROC Flip() = x := 1 - x; Flip()", "Flip()", "", "Up()", "p:2"},
		{"a thread waits for another", "VAR x := 0 THREAD A = x = 1 => SKIP THREAD B = x := …", "1", "", "2", "deadlock:1"},
	})
}

func TestAThreadsStepsAreDescribed(t *testing.T) {
	m := mustLoadSections(t, `VAR x := 0
		APROC Swap(y: Int) -> Int = VAR old := x | x := y; RET old
		PROC Twice(y: Int) = x := y;
			x := x + y
		THREAD T = VAR y := Swap(1) | Twice(y + 2); x := y
		POSSIBLE p: x = 2`)
	trace := answersOf(t, m, portfolio.Explicit)["p"].Witness
	var told []string
	for _, step := range trace.Steps {
		told = append(told, fmt.Sprintf("%d %s %s(%s) %s", step.Pos.Line(), step.Thread, step.Move, step.Args[0].Value.Text, step.Outcome))
	}
	for _, binding := range trace.Final {
		told = append(told, binding.Name+" = "+binding.Value.Text)
	}
	assert.Equal(t, []string{"6 T Swap(1) returns 0", "4 T Twice(2) ", "x = 2", "T.y = 0", "T.Twice.y = 2"}, told)
}

func TestSampleModules(t *testing.T) {
	t.Parallel()
	for file, want := range map[string][]string{
		"cache":        {"stale:1", "invariant.1:2 stale:1"},
		"channel":      {"delivered:10", "inOrder:8 delivered:10 scope-exceeded:11"},
		"counter":      {"three:6", "exact:4 three:6"},
		"list":         {"scope-exceeded:3", "same:3 terminates.Contents:3 scope-exceeded:3"},
		"messages":     {"commits:5", "agreed:5 commits:5"},
		"numbers":      {"", "members:2 divides:0 terminates.Gcd:0 deterministic.Least:0"},
		"peterson":     {"enters:4", "exclusive:8 enters:4"},
		"philosophers": {"deadlock:3", ""},
		"queue":        {"wraps:6", "refines:4 agrees:5 placed:4 wraps:6"},
		"transfers":    {"broke:2", "conserved:2 broke:2"},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join("testdata", "modules", file+".spec")
			models, err := Load(path, Options{})
			require.NoError(t, err)
			require.Len(t, models, len(want))
			for i, m := range models {
				stated, err := Load(path, stating(m))
				require.NoError(t, err)
				assertWitnessesBy(t, stated[0], want[i], portfolio.Explicit)
			}
		})
	}
}
