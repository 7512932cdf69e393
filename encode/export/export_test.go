package export

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/engine/explicit"
	"bmc/frontend/writ"
	"bmc/internal/testing/randwrit"
	"bmc/system/model"
	"bmc/system/source"
)

// awkward has names that would end a comment, a swap, a slot that nothing reads, and a move that does nothing.
const awkward = `
(schema world
  (type colour (red "*/ green" "bl\nue"))
  (type box (arrow "a*/b" (to colour)) (arrow do (to colour)) (arrow unread (to colour) vacatable)))
(instance start world (box é ("a*/b" red) (do "*/ green")))
(use world) (initial start)
(transition "swap */ \n#error \\" (when (and)) (do (set "é.a*/b" é.do) (set é.do "é.a*/b")))
(transition "*\\" (when (is é.do red)) (do (set é.do "bl\nue") (set é.unread red)))
(transition forget (when (and)) (do (vacate é.unread)))
(transition idle (when (and)))`

const awkwardClaims = `
(property "one */ \n(assert false)" (never (is é.do "é.a*/b")))
(property blue (possible (is "é.a*/b" "bl\nue")))
(property returns (live (is é.do red)))
(property missing (never (is ghost.do red)))`

const stateless = `(schema world (type thing)) (instance start world (thing it)) (use world) (initial start)`

func load(t *testing.T, text, claims string) *model.Model {
	t.Helper()
	stem := filepath.Join(t.TempDir(), "m")
	require.NoError(t, os.WriteFile(stem+".writ", []byte(text), 0o600))
	require.NoError(t, os.WriteFile(stem+".claims", []byte(claims), 0o600))
	m, err := writ.Load(stem+".writ", writ.Options{})
	require.NoError(t, err)
	return m
}

// subject loads a model afresh for each export, since a model's System is built only once.
type subject struct {
	name string
	load func(*testing.T) *model.Model
}

func subjects(randomOnes uint64) []subject {
	list := []subject{
		{"awkward", func(t *testing.T) *model.Model { return load(t, awkward, awkwardClaims) }},
		{"stateless", func(t *testing.T) *model.Model { return load(t, stateless, "") }},
	}
	for seed := range randomOnes {
		list = append(list, subject{fmt.Sprint("seed-", seed), func(t *testing.T) *model.Model {
			return randwrit.Load(t, seed, randwrit.Shape(seed%3))
		}})
	}
	return list
}

// truth is explicit search's count of states, and the fewest moves or else -1 for each safety question, by its place.
func (s subject) truth(t *testing.T) (int, map[int]int) {
	m, moves := s.load(t), map[int]int{}
	findings := map[*model.Question]explicit.Finding{}
	totals, err := explicit.Search(t.Context(), m.Machine, m.Questions, explicit.Options{
		Bound: model.Unbounded, Count: true, Settle: func(q *model.Question, f explicit.Finding) { findings[q] = f },
	})
	require.NoError(t, err)
	for i, q := range m.Questions {
		if unfit(q) != nil {
			continue
		}
		if moves[i] = -1; findings[q].Witness != nil {
			moves[i] = len(findings[q].Witness.Edges)
		}
	}
	return totals.States, moves
}

func (s subject) export(t *testing.T, question int, format string, bound int, path string) {
	m := s.load(t)
	var out bytes.Buffer
	require.NoError(t, Write(t.Context(), &out, m, m.Questions[question:question+1], format, bound))
	require.NoError(t, os.WriteFile(path, out.Bytes(), 0o600))
}

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		_, err := exec.LookPath(program)
		if err != nil && os.Getenv("CI") == "" {
			t.Skipf("%s is not installed", program)
		}
		require.NoError(t, err)
	}
}

func run(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = folder
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestABCFindsTheSameWitnesses(t *testing.T) {
	need(t, "berkeley-abc")
	for _, s := range subjects(20) {
		t.Run(s.name, func(t *testing.T) {
			folder := t.TempDir()
			_, moves := s.truth(t)
			var script strings.Builder
			var want []string
			for question, fewest := range moves {
				name := fmt.Sprint(question, ".aig")
				s.export(t, question, "aiger", model.Unbounded, filepath.Join(folder, name))
				engine, verdict := "pdr", "Property proved"
				if fewest >= 0 {
					engine, verdict = fmt.Sprint("bmc3 -F ", fewest+1), fmt.Sprintf("asserted in frame %d.", fewest)
				}
				fmt.Fprintf(&script, "read %s; %s; echo finished\n", name, engine)
				want = append(want, verdict)
			}
			require.NoError(t, os.WriteFile(filepath.Join(folder, "script"), []byte(script.String()), 0o600))
			outputs := strings.Split(run(t, folder, "berkeley-abc", "-f", "script"), "finished")
			require.Len(t, outputs, len(want)+1)
			for i, verdict := range want {
				require.Contains(t, outputs[i], verdict)
			}
		})
	}
}

func TestSpinCountsTheSameStates(t *testing.T) {
	need(t, "spin", "cc")
	for i, s := range subjects(8) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			states, moves := s.truth(t)
			question := slices.Sorted(maps.Keys(moves))[i%len(moves)]
			s.export(t, question, "promela", model.Unbounded, filepath.Join(folder, "m.pml"))
			run(t, folder, "spin", "-a", "m.pml")
			run(t, folder, "cc", "-w", "-DSAFETY", "-o", "pan", "pan.c")
			require.Contains(t, run(t, folder, "./pan", "-A", "-w16", "-m100000"), fmt.Sprintf(" %d states, stored", states))
			verdict := "errors: 0"
			if moves[question] >= 0 {
				verdict = "pan:1: assertion violated"
			}
			require.Contains(t, run(t, folder, "./pan", "-w16", "-m100000"), verdict)
		})
	}
}

// One move shifts more slots than a d_step has room for, and a state is longer than SPIN's default.
func TestSpinTakesAWideModelWithItsDefaults(t *testing.T) {
	need(t, "spin", "cc")
	const cells = 1100
	var values, members, shifts strings.Builder
	for i := range 200 {
		fmt.Fprintf(&values, " v%d", i)
	}
	for i := range cells {
		fmt.Fprintf(&members, " (cell c%d (at v%d))", i, i%2)
		fmt.Fprintf(&shifts, " (set c%d.at c%d.at)", i, (i+cells-1)%cells)
	}
	wide := subject{load: func(t *testing.T) *model.Model {
		return load(t, fmt.Sprintf(`(schema world (type value (%s)) (type cell (arrow at (to value))))
			(instance start world %s) (use world) (initial start) (transition shift (when (and)) (do %s))`, &values, &members, &shifts),
			"(property apart (never (is c0.at c1099.at)))")
	}}
	folder := t.TempDir()
	wide.export(t, 0, "promela", model.Unbounded, filepath.Join(folder, "m.pml"))
	run(t, folder, "spin", "-a", "m.pml")
	run(t, folder, "cc", "-w", "-o", "pan", "pan.c")
	output := run(t, folder, "./pan", "-w16")
	require.Contains(t, output, "errors: 0")
	require.Contains(t, output, " 2 states, stored")
}

func TestSolversFindWitnessesExactlyWithinTheBound(t *testing.T) {
	need(t, "z3", "cvc5")
	for i, s := range subjects(8) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			_, moves := s.truth(t)
			for question, fewest := range moves {
				s.checkUnrolling(t, []string{"z3", "cvc5"}[(i+question)%2], question, fewest)
			}
		})
	}
}

func (s subject) checkUnrolling(t *testing.T, solver string, question, fewest int) {
	want := map[int]string{3: "unsat\n"}
	if fewest >= 0 {
		want = map[int]string{fewest - 1: "unsat\n", fewest + question%2: "sat\n"}
		delete(want, -1)
	}
	path := filepath.Join(t.TempDir(), "m.smt2")
	for bound, answer := range want {
		s.export(t, question, "smt2", bound, path)
		require.Equal(t, answer, run(t, "", solver, path), "%s, question %d, bound %d", solver, question, bound)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		format   string
		bound    int
		from, to int
		want     string
	}{
		{"aigre", model.Unbounded, 0, 1, "did you mean aiger?"},
		{"smt2", model.Unbounded, 0, 1, "add -k N"},
		{"aiger", 5, 0, 1, "leave out -k"},
		{"aiger", model.Unbounded, 0, 2, "choose it with --only"},
		{"smt2", 5, 0, 5, "blue, dead-end"},
		{"promela", model.Unbounded, 1, 3, "returns cannot be exported: it is live"},
		{"smt2", 5, 3, 4, "ghost"},
	} {
		m := load(t, awkward, awkwardClaims)
		err := Write(t.Context(), io.Discard, m, m.Questions[c.from:c.to], c.format, c.bound)
		require.ErrorAs(t, err, new(source.Diagnostics))
		require.ErrorContains(t, err, c.want)
	}
}

func TestPromelaAssertsOnlyInvariantsByDefault(t *testing.T) {
	m := load(t, awkward, awkwardClaims)
	var out strings.Builder
	require.NoError(t, Write(t.Context(), &out, m, m.Questions, "promela", model.Unbounded))
	require.Equal(t, 1, strings.Count(out.String(), "-> assert(false)"))
}
