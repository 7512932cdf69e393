package spec

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/system/model"
	"bmc/system/source"
)

// assertVerdicts checks with both engines what some questions of a module come to: "safe:2 sound", where a number
// is the length of the shortest witness and a bare name is proved to have none.
func assertVerdicts(t *testing.T, m *model.Model, want string) {
	t.Helper()
	var asked []*model.Question
	for entry := range strings.FieldsSeq(want) {
		name, _, _ := strings.Cut(entry, ":")
		i := slices.IndexFunc(m.Questions, func(q *model.Question) bool { return q.Name == name })
		require.GreaterOrEqual(t, i, 0, name)
		asked = append(asked, m.Questions[i])
	}
	for _, kind := range []portfolio.Kind{portfolio.Explicit, portfolio.Symbolic} {
		result, err := portfolio.Check(t.Context(), m, asked, portfolio.Options{Engine: kind, Bound: model.Unbounded, Solver: "z3"})
		require.NoError(t, err)
		var got []string
		for _, answer := range result.Answers {
			switch name := answer.Question.Name; {
			case answer.Witness != nil:
				got = append(got, fmt.Sprint(name, ":", len(answer.Witness.Steps)))
			case answer.Verdict == model.Unknown:
				got = append(got, name+":unknown")
			default:
				got = append(got, name)
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), "engine %v", kind)
	}
}

// Each new form is compared with the core's way to say the same, in every state of some free variables.
func TestTheNotationMeansWhatTheCoreSays(t *testing.T) {
	t.Parallel()
	const header = `CONST Top = 2
		TYPE N = IN 0 .. Top, Hue = ENUM[red, green], Cell = [n, hue], Maybe = (N + Null)
		FUNC Even(i: Int) -> Bool = i // 2 = 0 => RET true [*] RET false
		SCOPE Int = 0 .. 3, SEQ = 2, DEPTH = 1
		VAR `
	for variables, facts := range map[string][]string{
		"s: SET N, a: N": {
			"(a IN {n :IN s | n > 0}) = (a IN s /\\ a > 0)", "{n | n IN s} = s", "{n :IN s | Even(n)} = s - {1}",
			"(ALL i :IN {n :IN s || n + 10} | i - 10 IN s)", "(EXISTS i :IN {n :IN s | | n + 10} | i = 12) = (2 IN s)",
			"{n1 :IN s, n2 :IN s | n1 < n2}.size * 2 = s.size * (s.size - 1)", "(s \\/ {a}) = s + {a}", "(s /\\ {a}) = s * {a}",
			"s # {} ==> s.max IN s /\\ s.min IN s /\\ s.choose IN s /\\ (ALL n :IN s | s.min <= n /\\ n <= s.max)",
			"((s.max [*] 7) = 7) = (s = {})", "(a .. Top).size = 3 - a", "(a + 1 IN 1 .. 2) = (a < 2)", "s <= N.all /\\ N.all.size = 3",
			"(ALL n :IN 1 .. 0 | false)", "{n | {n2 :IN s | n2 < n} = {}} = {n | (ALL n2 :IN s | n2 >= n)}",
		},
		"f: N -> Hue, a: N": {
			"f + {a -> red} = f{a -> red}", "f.isEmpty = (f = {})", "f.dom = {n | f!n}", "(a IN f.dom) = f!a", "(red IN f.rng) = (EXISTS n | f(n) = Hue.red)", "f.size = f.dom.size",
			"(\\ n | f(n)) = f", "(\\ n :IN f.dom | f(n)) = f", "f{* -> green, a -> red}.rng = Hue.all", "red < green",
			"((\\ n | (f!n => f(n) [*] red))(a) = red) = ~(f!a /\\ f(a) = green)", "(a = 0 => 5 [*] a = 1 => 6 [*] 7) = a + 5",
			"((f!a => a [*] nil) IS Null) # f!a", "(\\ n1, n2 | n1 - n2)(a, 1) = a - 1", "(N -> N -> Hue){* -> {* -> red}}(a)(0) = red",
			"~f!a ==> ((ALL n :IN (f(a) = red => {0} [*] {f(a)}.size .. 1) | true) => false [*] true)",
		},
		"q: SEQ N, a: N": {
			"q.dom = {i: Int | i < q.size}", "q.rng = q.asSet", "q.sub(0, a - 1) + q.sub(a, 9) = q", "(ALL i :IN {a, 3} | (0 .. i).size = i + 1)", "(a IN q) = (a IN q.asSet)", "q!a = (a < q.size)",
			"{n :IN q | true} = q", "{n :IN q ++ 1 | n = 1}.size = {i :IN q.dom | q(i) = 1}.size + 1",
			"SEQ[Int]{i :IN 0 .. q.size - 1 || q(i)} = q", "(ALL i :IN q.dom | {n :IN q || n + 1}(i) = q(i) + 1)",
			"(1 .. (q + q + q).size).size = 3 * q.size",
		},
		"m: (Cell + [n, b: Bool] + Null)": {"(m.n >= 0 [*] false) = (m # nil)"},
		"cell, pair: (N, Maybe), r: SET (Bool, Hue)": {
			"cell{n := 1} = Cell{n := 1, hue := cell.hue}", "pair = (pair(0), pair(1))", "((1, nil) = pair) = (pair(0) = 1 /\\ pair(1) = nil)",
			"{(b, h) :IN r | b | h} = {hue | (true, hue) IN r}", "(ALL (b, h) :IN r | (b, h) IN r)",
		},
	} {
		t.Run(variables, func(t *testing.T) {
			t.Parallel()
			sections, want := header+variables, ""
			for i, fact := range facts {
				sections, want = sections+fmt.Sprintf("\nINVARIANT i%d: %s", i, fact), want+fmt.Sprintf("i%d ", i)
			}
			assertVerdicts(t, mustLoadSections(t, sections+"\nINVARIANT control: false"), want+"control:0")
		})
	}
}

func TestTheNotationInCommands(t *testing.T) {
	t.Parallel()
	const lock = "TYPE Id = 1 .. 2 VAR held := false\nINVARIANT i: T(id1) AT cs /\\ T(id2) AT cs ==> id1 = id2 POSSIBLE p: T(2) AT cs\n"
	const waits = "VAR x := 0 SCOPE Int = 0 .. 3 POSSIBLE p: x = 2 APROC Take() = << x = 1 => x := 0 >> THREAD T = "
	const pops = "VAR x := 0, q: SEQ Int := {1} POSSIBLE p: x = 2 APROC Pop() = x := q.head; q := q.tail THREAD T = "
	for sections, want := range map[string]string{
		"VAR a := 1, b := 2 APROC P() = (a, b) := (b, a) INVARIANT i: a + b = 3 POSSIBLE p: a = 2":                             "i p:1",
		"VAR k: IN 0 .. 1 := 0, f := (IN 0 .. 1 -> Int){* -> 0} INIT (k, f(k)) := (1, 5) POSSIBLE p: f(0) = 5":                 "p:0",
		"VAR g: (Bool, Bool) -> Int := {* -> 1} APROC P(b: Bool) = IF g(b, b) < 3 => g(b, b) * := 2 FI POSSIBLE p: 4 IN g.rng": "p:2",
		"VAR x :IN {1, 3} INVARIANT i: x // 2 = 1 POSSIBLE p: x = 3":                                                           "i p:0",
		"VAR s := {1, 2}, x := 0 APROC P(n :IN s) = s - := {n}; x + := n INVARIANT i: x <= 3 POSSIBLE p: x = 3":                "i p:2",
		"VAR x := 0 APROC P() = VAR (a, b) :IN {(20, 18), (9, 9)} | a > b => x := a - b INVARIANT i: x # 1 POSSIBLE p: x = 2":  "i p:1",
		"VAR n: Nat, t: String := \"a\" SCOPE Int = -2 .. 2 INVARIANT i: n >= 0 POSSIBLE p: n = 2":                             "i p:0",
		"FUNC F(b: Bool) -> Int = RET 1 [] RET 2 POSSIBLE p: {b: Bool || F(b)} = {1, 2} POSSIBLE q: {b: Bool || F(b)} = {}":    "p:0 q",
		"VAR x := 0 FUNC F(b: Bool) -> Bool RAISES e = b => RAISE e [*] RET b\n" +
			"APROC P() = x := {b: Bool | F(b)}.size + 1 EXCEPT e => x := 3 INVARIANT i: x # 1 POSSIBLE p: x = 3": "i p:1",
		"CONST LIVE := 1 VAR IF := 0, AT := 0 APROC FAIR() = IF := LIVE POSSIBLE p: IF - AT = 1": "p:1",

		lock + "THREAD T(id) = DO true => << ~held => held := true >>; cs: SKIP; held := false OD":        "i p:1 deadlock",
		lock + "THREAD T(id) = DO true => ~held => held := true; cs: SKIP; held := false OD":              "i:4 p:2",
		lock + "PROC P() = cs: BEGIN held := true; held := false END THREAD T(id) = held => SKIP [*] P()": "i:2 p:1",
		lock + "THREAD T(id) = VAR got := false | DO ~got => got := ~held OD; cs: held := true":           "i:2 p:1",

		pops + "DO Pop() OD":                    "p deadlock:1",
		pops + "DO x := q.head; q := q.tail OD": "p deadlock:2",
		pops + "DO << Pop() >> OD":              "p deadlock",
		pops + "DO Pop() OD; x := 2":            "p:3 deadlock",

		waits + "DO true => Take() OD; x := 2":                           "p deadlock:0",
		waits + "DO << Take() >> OD; x := 2":                             "p:2 deadlock",
		waits + "VAR y := 0 | BEGIN y = 0 => Take() [*] x := 2 END":      "p deadlock:0",
		waits + "VAR y := 1 | BEGIN y = 0 => Take() [*] x := 2 END":      "p:1 deadlock",
		waits + "true => Take() [] true => x := 2":                       "p:1 deadlock",
		waits + "P() [*] x := 2 PROC P() = true => Take()":               "p deadlock:0",
		waits + "VAR a: 0 .. 1 := 1 | VAR y :IN {a, 2} | x := 0; x := y": "p:2 scope-exceeded",
		waits + "VAR y :IN {x, 2} | y > 0 => x := y":                     "p:2 deadlock",

		"VAR x := 0 THREAD T(b: Bool) = x := 1; IF b => RAISE e [*] SKIP FI THREAD U = RAISE e EXCEPT e => SKIP": "handles.T:2 handles.U deadlock",
		"VAR x := 0, y := 0 APROC P() = x < 2 => x + := 1; ASSERT x < 2; y + := 1 INVARIANT i: x = y":            "i assert.1:2",
		"VAR x := 0 FUNC F() -> Int = ASSERT safe: x > 0; RET 2 / x THREAD T = x := F() THREAD U = ASSERT x < 3": "safe:1 assert.2 handles.T deadlock",
		"THREAD T(n: 0 .. 1) = VAR y := n | ASSERT y = 0":                                                        "assert.1:1",
	} {
		t.Run(sections, func(t *testing.T) {
			t.Parallel()
			assertVerdicts(t, mustLoadSections(t, sections), want)
		})
	}
}

func TestTracesShowValuesAndThreadsAsWritten(t *testing.T) {
	m := mustLoadSections(t, `TYPE Hue = ENUM[red, green] VAR seen: SET (Hue, Bool) := {}
		THREAD T(hue, b: Bool) = seen + := {(hue, b)} POSSIBLE p: (green, true) IN seen`)
	trace := answersOf(t, m, portfolio.Explicit)["p"].Witness
	assert.Equal(t, "T(green, true)", trace.Steps[0].Thread)
	assert.Equal(t, "{(green, true)}", trace.Final[0].Value.Text)
}

func TestErrorsInTheNotation(t *testing.T) {
	const take = "APROC Take() = << x = 1 => x := 0 >> "
	for marked, text := range map[string]string{
		take + `THREAD T = @DO Take(); x := 1 OD`:                  "write DO true => BEGIN Take(); … END OD, and to leave write DO << Take() >>; … OD",
		take + `PROC P() = Take() THREAD T = @DO P() [] Take() OD`: "would end whenever P is blocked",
		`TYPE H = ENUM[red] INVARIANT H.@rde = red`:                "did you mean red?",
		`TYPE H = ENUM[red] INVARIANT red @+ red = red`:            "+ does not apply to H",
		`TYPE H = ENUM[a, c], G = ENUM[a] VAR y := @a`:             "write the type before it",
		`TYPE H = @{red, green}`:                                   "ENUM[a, b]",
		`VAR t := (1, 2) INVARIANT @t(x) = 1`:                      "a number from 0 to 1",
		`INVARIANT (ALL @(y, z) :IN s | y = z)`:                    "expected a tuple of 2 parts, found Int",
		`VAR g := @{* -> 0}`:                                       "type of these braces is not clear",
		`VAR y := (b => 1 @[*] b)`:                                 "one side of this [*] is Int, and the other Bool",
		`INVARIANT (ALL y :IN s | b @=> b)`:                        "implication is ==>",
		`VAR t := {@y + 1 | y IN s}`:                               "a comprehension is written",
		`VAR t: SEQ Int := @{y :IN s | b}`:                         "ranges over a sequence or lo .. hi",
		`THREAD T(y: Bool) = @y := b`:                              "says which thread this is",
		`THREAD T(@y :IN s) = SKIP`:                                "needs a type",
		`THREAD @T(y: 0 .. 5000) = SKIP`:                           "limit on the threads of a family",
		`THREAD T = wait: x := 1 INVARIANT T AT @wiat`:             "did you mean wait?",
		`THREAD T = l: T AT @l => x := 1`:                          "only a question can ask where a thread is",
		`INIT @ASSERT b`:                                           "state an INVARIANT instead",
		`PROC P() = x := 1 THREAD T = P() FAIR @P`:                 "P is no step",
		`THREAD Tick = SKIP NEVER @Tock`:                           "did you mean Tick?",
		`INVARIANT b @~> b`:                                        "only an EVENTUALLY",
	} {
		assertMarked(t, source.Error, marked, text)
	}
}

func TestFlagsChangeAModule(t *testing.T) {
	files := &source.Files{FS: fstest.MapFS{
		"a/base.spec": {Data: []byte("MODULE Base = CONST Top = 1 VAR x: 0 .. Top := 0 APROC Up() = x < Top => x + := 1 END Base")},
		"a/m.spec":    {Data: []byte(`INCLUDE "base.spec" MODULE Broken = VAR := END Broken MODULE M EXTENDS Base = END M`)},
	}}
	models, err := Load("a/m.spec", Options{Files: files, Module: "M", Set: []string{"Top=3"}, Never: []string{"x = 3", "x = 4"}, Possible: []string{"x = 2"}})
	require.NoError(t, err)
	assertVerdicts(t, models[0], "never.1:3 never.2 possible.1:2")
	answers := answersOf(t, models[0], portfolio.Explicit)
	assert.Equal(t, []model.Verdict{model.Fails, model.Holds}, []model.Verdict{answers["never.1"].Verdict, answers["possible.1"].Verdict})

	for text, options := range map[string]Options{
		"a/m.spec:1:41":                  {},
		"expected a":                     {Module: "Broken"},
		"did you mean Top?":              {Module: "M", Set: []string{"Tpo=3"}},
		"--never:1:1: y is not declared": {Module: "M", Never: []string{"y"}},
	} {
		options.Files = files
		_, err := Load("a/m.spec", options)
		assert.ErrorContains(t, err, text)
	}
}
