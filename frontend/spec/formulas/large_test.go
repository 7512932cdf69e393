package formulas_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/frontend/spec/formulas"
	"bmc/internal/testing/randspec"
	"bmc/system/flat"
	"bmc/system/model"
)

// tablesModule writes a module that edits a function and a set, with invariants that may or may not hold. One of them
// rules out most keys.
func tablesModule(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 7))
	oneOf := func(ways ...string) string { return ways[random.IntN(len(ways))] }
	keys := [][]string{ // the type, a key that is allowed, another key that depends on k, and which keys are allowed
		{"1 .. 3", "1", "k + 1", "k < 2"},
		{"RECORD[a: 1 .. 2, b: Bool]", "K{a := 1, b := true}", "K{a := 3 - k.a, b := ~k.b}", "k.a = 1"},
		{"RECORD[b: Bool, a: 0 .. 1]", "K{b := false, a := 1}", "K{b := k.b, a := k.a + 1}", "~k.b"},
		{"SEQ[Bool]", "K{}", "k ++ true", "k.size = 0"},
	}[random.IntN(4)]
	key := func() string { return "(" + oneOf("k", "k", "k", "k2", keys[1], keys[2]) + ")" }
	guard := func() string {
		return oneOf(keys[3], keys[3], "m!"+key(), "~m!"+key(), key()+" IN s", "m"+key()+" = 0", "true", "m # m{k -> 1}", "s + {k} = s")
	}
	var command func(depth int) string
	command = func(depth int) string {
		if depth > 0 {
			return "BEGIN " + guard() + " => " + command(depth-1) + oneOf("; ", "; ", " [] ", " [*] ") + command(depth-1) + " END"
		}
		return oneOf("m(k) := 0; s := s + {k}", "m := m{k -> }; s := s - {k}", "m(k) := 0; s := s + {k}", "m"+key()+" := m(k) + 1",
			"s := s - {"+key()+", k2}", "s := s + {"+key()+"}", "m := m{"+key()+" -> 1}", "s := s * {k}", "SKIP")
	}
	lines := []string{"MODULE Tables =", "TYPE K = " + keys[0], "VAR m: K -> 0 .. 1 := {}", "s: SET[K] := {}"}
	for i := range 2 {
		lines = append(lines, fmt.Sprintf("APROC Step%d(k, k2) = << %s => %s >>", i, oneOf(keys[3], keys[3], "true"), command(random.IntN(3))))
	}
	return strings.Join(append(lines,
		"INVARIANT allowed: m!k \\/ k IN s ==> "+keys[3],
		"INVARIANT related: "+oneOf("m!k = (k IN s)", "k IN s ==> m!k", "m!k /\\ m!k2 ==> m(k) = m(k2)"),
		"INVARIANT closed: (ALL k | m!k ==> m(k) = 0)",
		"POSSIBLE some: (EXISTS k | k IN s /\\ ~m!k)", "SCOPE SEQ = 1", "END Tables"), "\n")
}

func TestJournalsAllowWhatTheInterpreterDoes(t *testing.T) {
	formulas.TakeForLarge(t)
	compareRandom(t, 30)
	var counts tally
	for seed := *firstSeed; seed < *firstSeed+40**seeds; seed++ {
		require.NoError(t, compare(t.Context(), tablesModule(seed), limits{states: 8, work: 200_000}, &counts), tablesModule(seed))
	}
	require.Less(t, counts.unfinished, counts.modules/10)
}

func TestLargeTablesAreDecidedAsExplicitSearchDoes(t *testing.T) {
	formulas.TakeForLarge(t)
	sparse, general := 0, 0
	for seed := *firstSeed; seed < *firstSeed+16**seeds; seed++ {
		text := tablesModule(seed)
		load := func() *model.Model {
			m, err := randspec.Load(t.TempDir(), text)
			require.NoError(t, err, text)
			return m
		}
		// Induction can miss a proof of a claim with variables, but then only says so.
		options := portfolio.Options{Bound: 4, Arrays: portfolio.FlatArrays + portfolio.Arrays(seed%2)}
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { agreeOn(t, load(), options) }) {
			t.Fatal(text)
		}
		m := load()
		source, err := m.System(t.Context())
		require.NoError(t, err)
		goal, err := m.Questions[1].Goal(t.Context())
		require.NoError(t, err)
		sparse += strings.Count(source.Slots[len(source.Slots)-1].Name, "rules out")
		general += min(1, len(flat.New(source).Free(goal)))
	}
	require.Greater(t, min(sparse, general), 2, "many encodings are sparse, and many lemmas have variables")
}

func TestAWideTableIsNotWrittenOutForTheSolver(t *testing.T) {
	const module = `MODULE Wide =
		TYPE K = 1 .. 1000
		VAR next: K -> K := {}
		    live: SET[K] := {}
		APROC Add(k) = << live := live + {k} >>
		APROC Link(k, k2) = << k IN live /\ %s => next(k) := k2 >>
		APROC Skip(k) = << next(k) := next(next(k)) >>
		INVARIANT linked: (ALL k | next!k ==> k IN live /\ next(k) IN live)
		END Wide`
	for guard, verdict := range map[string]model.Verdict{"k2 IN live": model.Holds, "k2 = 700": model.Fails} {
		m, err := randspec.Load(t.TempDir(), fmt.Sprintf(module, guard))
		require.NoError(t, err)
		m.Questions = m.Questions[:1]
		answer := answers(t, m, portfolio.Options{Engine: portfolio.Symbolic, Bound: model.Unbounded, Certify: true})[0]
		require.Equal(t, verdict, answer.Verdict, answer.Reason)
		require.Less(t, len(answer.Certificate), 10_000)
	}
}
