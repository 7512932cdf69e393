package spec_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/explicit"
	"bmc/engine/portfolio"
	"bmc/frontend/spec/interp"
	"bmc/internal/testing/randspec"
	"bmc/system/model"
)

// namesHeader starts a module in which N, D, STRING and Cell serve only as names. Its initial state is not symmetric.
const namesHeader = `MODULE Names[D] =
TYPE N = 1 .. 3
     M = 0 .. 3
     Low = 1 .. 2
     Cell = REF[SET[Cell]]
     Msg = RECORD[src: N, dst: N]
     U = UNION[N, D]
VAR s: SET[N] := {}  f: N -> N := {}  m: M := 0  n0: N := 2  q: SEQ[N] := {}  net: SET[Msg] := {}  low: Low := 1
    held: N -> D := {}  us: SET[U] := {}  tags: SET[STRING] := {}  groups: SET[SET[N]] := {}  cells: SET[Cell] := {}  flag: Bool := false
FUNC Next(n) -> N = f(n)
FUNC Reaches(n1, n2) -> Bool = n1 = n2 \/ f!n1 /\ Reaches(f(n1), n2)
FUNC Judge(n) -> Bool RAISES {in, out} = << n IN s => RAISE in [*] RAISE out >>
SCOPE D = 3, SEQ = 2, REF = 3, DEPTH = 3, STRING = {"a", "b", "c"}, Int = 0 .. 3
`

var (
	evenSteps = []string{
		`APROC Add(n) = << s := s + {n} >>`,
		`APROC Drop(n) = << n IN s => s := s - {n}; m := n >>`,
		`APROC Point(n1, n2) = << ~f!n1 => f(n1) := n2 >>`,
		`APROC Cut(n) = << f := f{n -> } >>`,
		`APROC Follow() = << n0 := Next(n0) >>`,
		`APROC Push(n) = << q := q + {n} >>`,
		`APROC Pop() = << n0 := q.head; q := q.tail >>`,
		`APROC Send(n) = << net.size < 2 => net := net + {Msg{src := n0, dst := n}} >>`,
		`APROC Receive() = << VAR msg :IN net | net := net - {msg}; n0 := msg.dst >>`,
		`APROC Hold(d) = << held(n0) := d >>`,
		`APROC Wrap(u) = << us.size < 2 => us := us + {u} >>`,
		`APROC Unwrap(u) = << u IN us /\ u IS N => n0 := u >>`,
		`APROC Tag(t: STRING) = << tags := tags + {t} >>`,
		`APROC Group() = << groups.size < 2 => groups := groups + {s} >>`,
		`APROC Make() = << VAR cell := SET[Cell]{}.new | cells := {cell} >>`,
		`APROC Link(cell1: Cell, cell2: Cell) = << cell1^ := {cell2} >>`,
		`APROC Image() = << s := {n :IN s | f!n | f(n)} >>`,
		`APROC Clear() = << DO VAR n :IN s | s := s - {n}; m := n OD >>`,
		"THREAD T = DO VAR n | << s := s + {n} >>; << m := n >> OD",
	}
	// Each of oddSteps tells some names apart.
	oddSteps = []string{
		`APROC Odd() = << n0 = 3 => flag := true >>`,
		`APROC Odd(n) = << n IN s /\ n < n0 => flag := true >>`,
		`APROC Odd() = << n0 := n0 + 1 >>`,
		`APROC Odd() = << low := n0 >>`,
		`APROC Odd(l: Low) = << s := s - {l}; m := l >>`,
		`APROC Odd() = << n0 IS Low => flag := true >>`,
		`APROC Odd() = << s.size = n0 => flag := true >>`,
		`APROC Odd() = << m := q(m) >>`,
		`APROC Odd() = << "b" IN tags => flag := true >>`,
		`APROC Odd() = << f := {1 -> 2} >>`,
		"THREAD V(n) = << n IN s => m := n >>",
	}
	namesClaims = []string{
		`INVARIANT few: s.size < 3`, `INVARIANT acyclic: f!n ==> ~Reaches(f(n), n)`, `POSSIBLE same: m = n0 /\ n0 IN s`,
		`INVARIANT lowered: ~flag`, `POSSIBLE ring: (EXISTS cell1: Cell, cell2: Cell | cell1 # cell2 /\ cell1 IN cell2^ /\ cell2 IN cell1^)`,
		`INVARIANT distinct: held!n1 /\ held!n2 /\ held(n1) = held(n2) ==> n1 = n2`,
	}
	oddClaims = []string{`POSSIBLE third: 3 IN s \/ n0 = 3`, `INVARIANT rising: f!n ==> f(n) >= n`, `POSSIBLE tagged: tags = {"c"}`}
)

// namesModule has a few steps and claims, and in half of the modules one that breaks the symmetry.
func namesModule(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 1))
	lines := []string{namesHeader}
	var steps []string
	draw := func(from []string, count int) {
		for _, i := range random.Perm(len(from))[:count] {
			if lines = append(lines, from[i]); strings.HasPrefix(from[i], "APROC") {
				steps = append(steps, from[i][len("APROC "):strings.Index(from[i], "(")])
			}
		}
	}
	draw(evenSteps, 3+random.IntN(2))
	if seed%2 == 0 {
		draw(oddSteps[seed/2%uint64(len(oddSteps)):][:1], 1)
	}
	if draw(namesClaims, 3); seed%4 == 1 {
		draw(oddClaims, 1)
	}
	return strings.Join(lines, "\n") + "\nSTEPS " + strings.Join(steps, ", ") + "\nEND Names\n"
}

func safetyOf(m *model.Model) []*model.Question {
	return slices.DeleteFunc(slices.Clone(m.Questions), func(q *model.Question) bool { return q.Subject != nil })
}

// firstStates lists up to so many states, breadth first, and the depth to which that is all of them.
func firstStates(ctx context.Context, machine model.Machine, most int) (states []model.State, depth int, err error) {
	depths, seen := []int{}, map[string]bool{}
	meet := func(s model.State, depth int) bool {
		if key := fmt.Sprint(s); !seen[key] && len(states) < most {
			seen[key], states, depths = true, append(states, slices.Clone(s)), append(depths, depth)
		}
		return len(states) < most
	}
	err = machine.Initial(ctx, func(s model.State) bool { return meet(s, 0) })
	for i := 0; i < len(states) && len(states) < most && err == nil; i++ {
		var edges model.Edges
		err = machine.Next(ctx, states[i], &edges)
		for j := range edges.Moves {
			meet(edges.At(j).To, depths[i]+1)
		}
	}
	if len(states) < most {
		return states, model.Unbounded, err
	}
	return states, depths[most-1] - 1, err
}

// modest is the first states of a module on which little work is needed, or nil.
func modest(t *testing.T, m *model.Model, most int) ([]model.State, int) {
	ctx := interp.WithAllowance(t.Context(), 100_000)
	states, depth, err := firstStates(ctx, m.Machine, most)
	for _, q := range safetyOf(m) {
		for i := 0; i < len(states) && err == nil; i++ {
			_, err = q.Test(ctx, states[i])
		}
	}
	if err != nil || len(states) == most && depth < 0 {
		return nil, 0
	}
	return states, depth
}

// looks is what can be seen of a state whatever its names are.
func looks(ctx context.Context, m *model.Model, s model.State) string {
	var edges model.Edges
	seen := []any{m.Machine.Next(ctx, s, &edges)}
	targets := map[string]bool{}
	for i := range edges.Moves {
		targets[fmt.Sprint(edges.At(i))] = true
	}
	for _, q := range safetyOf(m) {
		met, err := q.Test(ctx, s)
		seen = append(seen, q.Name, met, err)
	}
	return fmt.Sprintln(len(targets), seen)
}

// compareQuotient returns what a symmetry gets wrong, and how many states it saves.
func compareQuotient(ctx context.Context, m *model.Model, symmetry model.Symmetry, states []model.State, bound int) (saved int, err error) {
	for _, s := range states {
		other := slices.Clone(s)
		if symmetry.Reduce(other); looks(ctx, m, s) != looks(ctx, m, other) {
			return 0, fmt.Errorf("a state has %s and its representative %s", looks(ctx, m, s), looks(ctx, m, other))
		}
	}
	quotient := explicit.Quotient{Machine: m.Machine, Symmetry: symmetry}
	witnesses := [2]map[*model.Question]*model.Path{{}, {}}
	var totals [2]explicit.Totals
	for i, machine := range []model.Machine{m.Machine, quotient} {
		settle := func(q *model.Question, found explicit.Finding) { witnesses[i][q] = found.Witness }
		if totals[i], err = explicit.Search(ctx, machine, safetyOf(m), explicit.Options{Bound: bound, Settle: settle}); err != nil {
			return 0, err
		}
	}
	for q, want := range witnesses[0] {
		got := witnesses[1][q]
		if (got == nil) != (want == nil) || got != nil && len(got.Edges) != len(want.Edges) {
			return 0, fmt.Errorf("the witnesses of %s differ", q.Name)
		} else if got == nil {
			continue
		}
		if got, err = quotient.Lift(ctx, got); err != nil {
			return 0, err
		}
		if met, err := q.Test(ctx, got.StateAt(len(got.Edges))); !met {
			return 0, errors.Join(err, fmt.Errorf("the witness of %s does not end in its goal", q.Name))
		}
	}
	return totals[0].States - totals[1].States, nil
}

func TestAQuotientHasTheSameShortestWitnesses(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]func(uint64) string{"names": namesModule, "any": randspec.Text} {
		reduced, caught := 0, 0
		for seed := range uint64(48) {
			m, err := randspec.Load(t.TempDir(), text(seed))
			require.NoError(t, err, text(seed))
			symmetry := m.Symmetry(safetyOf(m))
			if symmetry == nil {
				continue
			}
			states, bound := modest(t, m, 60)
			if states == nil {
				continue
			}
			saved, err := compareQuotient(t.Context(), m, symmetry, states, bound)
			require.NoError(t, err, "seed %d\n%s", seed, text(seed))
			if saved > 0 {
				reduced++
			}
			if spoilt := m.Symmetry(nil); spoilt != nil && spoilt.Order() > symmetry.Order() { // it ignores what the questions tell apart
				if _, err := compareQuotient(t.Context(), m, spoilt, states, bound); err != nil {
					caught++
				}
			}
		}
		t.Log(name, reduced, "reduced,", caught, "spoilt ones caught")
		if name == "names" {
			assert.Greater(t, reduced, 30)
			assert.Greater(t, caught, 4)
		}
	}
}

func TestEachWayToTellNamesApartIsSeen(t *testing.T) {
	t.Parallel()
	order := func(extra string) float64 {
		m, err := randspec.Load(t.TempDir(), namesHeader+strings.Join(evenSteps[:len(evenSteps)-1], "\n")+"\n"+extra+"\nEND Names\n")
		require.NoError(t, err, extra)
		return m.Symmetry(safetyOf(m)).Order()
	}
	even := order(strings.Join(namesClaims, "\n"))
	assert.GreaterOrEqual(t, even, 6.0*6*6*6, "N, D, STRING and Cell")
	for _, odd := range slices.Concat(oddSteps[:len(oddSteps)-1], oddClaims) {
		assert.Less(t, order(odd), order(""), odd)
	}
	raising := `APROC Even() = << BEGIN flag := (EXISTS n | Judge(n)) EXCEPT in => flag := true END EXCEPT out => SKIP >>`
	assert.Equal(t, order(""), order(raising), "the exception of a quantifier does not depend on the order of names")
}

func TestTheMemoChangesNoEdgeAndNoAnswer(t *testing.T) {
	t.Parallel()
	compared := 0
	for seed := range uint64(60) {
		text := []func(uint64) string{namesModule, randspec.Text}[seed%2](seed / 2)
		m, err := randspec.Load(t.TempDir(), text)
		require.NoError(t, err, text)
		states, _ := modest(t, m, 60)
		for _, s := range states {
			var remembered, evaluated model.Edges
			counted := interp.WithAllowance(t.Context(), 1<<30) // counted work is never remembered
			require.NoError(t, errors.Join(m.Machine.Next(t.Context(), s, &remembered), m.Machine.Next(counted, s, &evaluated)))
			require.Equal(t, evaluated, remembered, text)
			require.Equal(t, looks(counted, m, s), looks(t.Context(), m, s), text)
			compared++
		}
	}
	assert.Greater(t, compared, 1500)
}

func TestALargeSearchUsesSymmetryAndStillCountsEveryState(t *testing.T) {
	t.Parallel()
	m, err := randspec.Load(t.TempDir(), `MODULE Large =
TYPE N = 1 .. 7
VAR level: N -> 0 .. 3 := {* -> 0}
    first: N := 3
APROC Raise(n) = << level(n) < 3 /\ (n = first \/ level(first) > 0) => level(n) := level(n) + 1 >>
POSSIBLE high: (ALL n | level(n) > 1)
INVARIANT below: (EXISTS n | level(n) < 3)
INVARIANT led: level(n) > 0 ==> level(first) > 0
END Large`)
	require.NoError(t, err)
	symmetry := m.Symmetry
	for _, without := range [][]string{nil, {"symmetry"}} {
		used := false
		m.Symmetry = func(questions []*model.Question) model.Symmetry {
			found := symmetry(questions)
			used = used || found != nil
			return found
		}
		result, err := portfolio.Check(t.Context(), m, m.Questions[:3], portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded, Without: without})
		require.NoError(t, err)
		assert.Equal(t, without == nil, used)
		assert.Len(t, result.Answers[0].Witness.Steps, 14)
		assert.Len(t, result.Answers[1].Witness.Steps, 21)
		assert.Equal(t, model.Holds, result.Answers[2].Verdict)
		assert.EqualValues(t, 3*4096+1, result.Census.States.Int64())
	}
}
