package formulas_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/frontend/spec/formulas"
	"bmc/internal/testing/randspec"
	"bmc/system/model"
)

// corners are modules of kinds that random ones never are, or seldom.
var corners = map[string]string{
	"arrays of truth values, and indexed by them": `
		VAR s: SET[Bool] := {}  f: Bool -> Bool := {}
		APROC Add(b: Bool) = << s := s + {b}; f(b) := ~b >>
		APROC Flip(b: Bool) = << b IN s => f(b) := ~f(b) >>
		POSSIBLE flipped: s.size = 2 /\ f(true) /\ ~f(false)
		INVARIANT keys: (ALL b: Bool | (b IN s) = f!b)`,
	"bindings that raise different exceptions, in a set whose order varies": `
		VAR g: 0 .. 3 := 1  got: 0 .. 3 := 0
		FUNC F(x: Int) -> Bool RAISES {low, high} = x < 2 => RAISE low [*] RAISE high
		APROC Set(k: 0 .. 3) = << g := k >>
		APROC All() = << BEGIN (ALL x :IN SET[Int]{2, g} | F(x)) => SKIP END EXCEPT low => got := 1 EXCEPT high => got := 2 >>
		APROC Members() = << got := {x :IN SET[Int]{2, g} || F(x)}.size EXCEPT low => got := 1 EXCEPT high => got := 2 >>
		APROC Elements() = << got := {x :IN SEQ[Int]{g, 2} || F(x)}.size EXCEPT low => got := 3 EXCEPT high => got := 2 >>
		POSSIBLE first: got = 3
		INVARIANT byName: got # 1`,
	"a cut beside two results": `
		TYPE Result = UNION[Int, Bool]
		VAR n: 0 .. 1 := 0
		FUNC Same(x: 0 .. 2) -> Result = RET x
		FUNC Any(x: 0 .. 2) -> Result = RET 0 [] RET 1 [] RET Same(x - 1)
		APROC Flip() = << n := 1 - n >>`,
	"an index past the last cell": `
		TYPE K = 1 .. 3  V = 0 .. 2
		VAR f: K -> V := {}  last: V := 0
		APROC Put(k: K, v: V) = << v # 1 => f(k) := v >>
		APROC Get(i: Int) = << last := f(i) [*] last := 0 >>
		INVARIANT stored: last # 1`,
	"too many bindings to write out": `
		TYPE Wide = 0 .. 20000
		VAR n: 0 .. 2 := 0
		APROC Next() = << n := (n + 1) // 3 >>
		INVARIANT (ALL w: Wide | w + n # 2 \/ n # 2)`,
	"a wide range that does not start at 0": `
		VAR n: -300 .. 70000 := -300
		APROC Leap() = << n := n * n - 20300 [] n := n / -7 >>
		POSSIBLE far: n = 69700`,
	"numbers near the limit": `
		VAR n: -2 .. 2  m: -2 .. 2 := 0
		APROC Mix(k: -2 .. 2) = << m := (n * 288230376151711743 + k) / (k * 144115188075855872 + 1) // 5 - 2 >>
		POSSIBLE top: n * 536870912 * (m * 536870911) > 576460752303423488`,
	"the narrowest scope": `
		SCOPE SEQ = 1, REF = 1, Int = 3 .. 3, DEPTH = 1, STRING = {"a"}
		VAR q: SEQ[STRING] := {}  f: Int -> Int := {}  s: SET[NULL] := {}  u: UNION[Int, STRING] := 3
		FUNC Count(r: SEQ[STRING]) -> Int = r = {} => RET 3 [*] RET Count(r.tail) + 1
		APROC Go(t: STRING, i: Int) = << q := q ++ t [] f(i) := Count(q) [] f(i + q.size) := i [] s := s + {nil} [] u := t >>
		POSSIBLE full: q # {} /\ f!3 /\ nil IN s /\ u IS STRING`,
	"two heaps that refer to each other": `
		SCOPE REF = 2
		TYPE A = REF[UNION[NULL, B]]  B = REF[SET[A]]
		VAR a: A := nil.new
		APROC Grow() = << VAR s: SET[A] := {a} | a^ := s.new >>
		APROC Move() = << a := a^.new >>
		APROC Link(b: B, other: A) = << b^ := b^ + {other} >>
		INVARIANT owned: a^ IS B ==> (EXISTS other: A | other IN a^^)
		POSSIBLE shared: (EXISTS b: B | b^.size = 2)`,
	"keys that leave the scope on the way": `
		SCOPE Int = 0 .. 2
		TYPE F = Int -> Int
		VAR f: F := {}  n: Int := 0
		APROC Shift(i: Int, j: Int) = << VAR g := f{i + j -> i}{i + n -> j} |
			BEGIN i < j => g := g{3 -> n} [*] g := g{2 * j -> } END;
			BEGIN n := g(3) [*] g = f{4 -> 2} => n := 2 [*] SKIP END;
			f := g{3 -> }{4 -> } >>
		POSSIBLE both: n = 2 /\ f!2`,
	"tables within tables": `
		TYPE S = SET[Bool]  F = S -> S
		VAR f: Bool -> F := {}
		APROC Put(b: Bool, s: S) = << ~f!b => f(b) := F{s -> s} [*] f(b)(s * f(b)({b})) := s - {b} >>
		POSSIBLE same: f(true) = f(false) /\ f(true)!{}`,
	"free names in an invariant": `
		TYPE K = 0 .. 2  P = SEQ[Bool]
		VAR f: P -> K := {}
		APROC Put(p, k) = << p = {} \/ f(p.reml) < k => f(p) := k >>
		INVARIANT rises: f!p /\ f!p1 /\ p < p1 ==> f(p) < f(p1)`,
	"a sequence that is split at each level of a recursion": `
		SCOPE SEQ = 2, DEPTH = 3
		TYPE P = SEQ[Bool]
		VAR links: P -> P := {}  at: P := {}
		FUNC Follow(p) -> P = VAR p1, p2 | p = p1 + p2 /\ links!p1 => RET Follow(links(p1) + p2) [*] RET p
		APROC Link(p, p1) = << p.size = 1 /\ ~links!p => links(p) := p1 >>
		APROC Go(p) = << at := Follow(p) >>
		POSSIBLE long: Follow(at).size > 2`,
	"a loop that fills a function in any order": `
		TYPE K = 0 .. 2
		VAR f: K -> K := {}
		INIT DO VAR k | ~f!k => f(k) := 2 - k OD
		APROC Turn(k) = << f(k) := f(f(k)) >>
		INVARIANT moved: f(0) # 0`,
	"a constant key out of scope, and then one that is computed": `
		SCOPE Int = 0 .. 2
		VAR s: SET[Int]  size: 0 .. 5 := 0
		APROC Count(i: Int) = << size := (s + {3} + {i + 1}).size >>`,
	"sets with different bounds on their keys": `
		TYPE Few = 0 .. 1  More = 0 .. 2
		VAR few: SET[Few]  more: SET[More]
		APROC Copy(b: Bool, k: More) = << VAR s: SET[Int] := {} |
			BEGIN b => s := few + {k} [*] s := more END; more := s >>`,
	"pieces whose lengths depend on one condition": `
		TYPE P = SEQ[Bool]
		VAR p  size: 0 .. 7 := 0
		APROC Join(b: Bool) = << VAR p1, p2 | p = p1 + p2 =>
			BEGIN b => p1 := p1 ++ b; p2 := p2 ++ b [*] p1 := p1.tail; p2 := p2.tail END;
			VAR p3 := p1 + p2 | p3.size < 4 => size := p3.size [*] size := 7 >>`,
	"a sequence that is known to be a key": `
		TYPE P = SEQ[Bool]
		VAR s: SET[P] := {{true, false}, {true}}  at: P := {}
		APROC Find(p, b: Bool) = << VAR p1 := p ++ b | p1 IN s => at := p1 >>`,
	"arguments and results that grow below the first level": `
		SCOPE Int = 0 .. 3, DEPTH = 4
		VAR n: 0 .. 40 := 0
		FUNC Down(i: Int, sum: Int) -> Int = i = 0 => RET sum [*] RET Down(i - 1, sum + 10)
		FUNC Up(i: Int) -> Int = i = 0 => RET 0 [*] i = 1 => RET Up(0) [*] RET Up(i - 1) + 10
		FUNC Mixed(i: Int) -> Int = i = 3 => RET Mixed(2) + 1 [*] i = 2 => RET Mixed(1) + 1 [*] i = 1 => RET 30 [*] RET Mixed(i)
		APROC Go(i: Int) = << n := Down(i, 0) >>
		APROC Come(i: Int) = << n := Up(i) >>
		APROC Stay(i: Int) = << n := Mixed(i) >>`,
	"a tail call without an outcome, before an alternative": `
		SCOPE Int = 0 .. 3, DEPTH = 4
		VAR n: Int := 0
		FUNC Last(i: Int) -> Int = i > 0 => BEGIN RET Last(i - 1) [*] RET i END
		APROC Go(i: Int) = << n := Last(i) [*] n := 3 >>`,
	"a call that comes again in another state": `
		SCOPE DEPTH = 4
		VAR n: 0 .. 3
		APROC Drain() = << n = 0 => SKIP [*] n := n - 1; Drain() >>`,
	"one call on both sides of an assignment": `
		VAR n: 0 .. 3 := 0  m: 0 .. 6 := 0
		FUNC Get() -> Int = RET n
		APROC Twice() = << VAR before := Get() | n := (n + 1) // 4; m := before + Get() >>`,
	"a cut under a quantifier": `
		SCOPE Int = 0 .. 3, DEPTH = 2
		VAR n: Int
		FUNC Even(i: Int) -> Bool = i = 0 => RET true [*] RET ~Even(i - 1)
		APROC Go() = << (EXISTS i: 0 .. 1 | n > 0 /\ Even(n + i)) => n := 0 [*] n := 1 >>`,
	"a recursion whose sets leave the scope, so that it has no summary": `
		SCOPE Int = 0 .. 3, DEPTH = 4
		VAR n: 0 .. 9 := 0
		FUNC F(i: Int, s: SET[Int]) -> Int = i = 0 => RET s.size [*] RET F(i - 1, s + {i + 1}) + F(i - 1, s) // 2
		APROC Go(i: Int) = << n := F(i, {}) >>`,
	"a local that is another constant in the next round": `
		VAR n: 0 .. 3 := 0
		THREAD t = VAR k := 1 | DO n := k; k := 3 - k OD`,
}

func TestCornersAreEncodedAsTheyAreInterpreted(t *testing.T) {
	most := limits{states: 24, work: 2_000_000}
	for name, body := range corners {
		text := "MODULE Corner =\n" + body + "\nEND Corner"
		t.Run(name, func(t *testing.T) {
			t.Cleanup(func() { assert.False(t, t.Skipped(), "a corner is within the limits") })
			var counts tally
			require.NoError(t, compare(t.Context(), text, most, &counts))
			require.Positive(t, counts.edges)
			require.Zero(t, counts.unfinished)
			for _, arrays := range []portfolio.Arrays{portfolio.FlatArrays, portfolio.NativeArrays} {
				m, err := randspec.Load(t.TempDir(), text)
				require.NoError(t, err)
				agreeOn(t, m, portfolio.Options{Bound: model.Unbounded, Arrays: arrays})
			}
			formulas.LimitEffort(t, 0)
			require.NoError(t, compare(t.Context(), text, limits{most.states, most.work / 4}, &counts))
		})
	}
}
