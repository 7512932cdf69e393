package equation_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/analysis/net"
	"bmc/certify"
	"bmc/engine/equation"
	"bmc/internal/testing/enginetest"
	"bmc/internal/testing/systemtest"
	"bmc/system/model"
)

func TestProofsLemmasAndClearedDepthsAgreeWithSearch(t *testing.T) {
	var unreachable, proved, lemmas, cleared int
	enginetest.Random(t, 18, func(_ *testing.T, trial *enginetest.Trial) {
		// Some witnesses are taken as found, and some of those as too long, so that depths are tried.
		for i, g := range trial.Goals {
			if o := trial.Outcomes[g.Question.Name]; o.Nearest > 0 && i%3 > 0 {
				o.Best = o.Nearest + i%3 - 1
			}
		}
		trial.Run(equation.Run)
		lemmas += len(trial.Shared)
		for _, o := range trial.Outcomes {
			if o.Searched && o.Nearest < 0 {
				unreachable++
			}
			if o.Proof != nil {
				proved++
			}
			if o.Clear >= 0 {
				cleared++
			}
		}
	})
	t.Log(unreachable, proved, lemmas, cleared)
	assert.Greater(t, proved, unreachable/2)
	assert.Positive(t, lemmas)
	assert.Positive(t, cleared)
}

func explained(t *testing.T, trial *enginetest.Trial, name string) *certify.Argument {
	t.Helper()
	o := trial.Outcomes[name]
	require.NotNil(t, o.Proof, name)
	argument, err := certify.Argue(trial.Question(o.Goal), o.Proof)
	require.NoError(t, err)
	return argument
}

func TestFactsThatCountAreProvedAndCertified(t *testing.T) {
	for line, text := range map[string]string{
		"(free - 3)": `TYPE P = 1 .. 30
			VAR inside: SET[P] := {}
			    free: 0 .. 3 := 3
			APROC Enter(p: P) = << ~ (p IN inside) /\ free > 0 => inside := inside + {p}; free := free - 1 >>
			APROC Leave(p: P) = << p IN inside => inside := inside - {p}; free := free + 1 >>
			INVARIANT counted: inside.size <= 3`,
		"(held[3] - 4)": `TYPE A = 1 .. 3
			VAR held: A -> 0 .. 12 := {1 -> 4, 2 -> 4, 3 -> 4}
			APROC Pay(a: A, b: A, n: 1 .. 3) = << a # b /\ held(a) >= n => held(a) := held(a) - n; held(b) := held(b) + n >>
			INVARIANT counted: held(1) + held(2) + held(3) = 12`,
	} {
		trial := enginetest.New(t, enginetest.Spec(t, "MODULE M =\n"+text+"\nSCOPE Int = 0 .. 40\nEND M"), "counted")
		trial.Run(equation.Run)
		argument := explained(t, trial, "counted")
		assert.Contains(t, strings.Join(argument.Describe(), "\n"), line)
		for _, command := range [][]string{{"z3", "-in"}, {"cvc5", "--lang=smt2"}} {
			if _, err := exec.LookPath(command[0]); err == nil {
				solver := exec.CommandContext(t.Context(), command[0], command[1])
				solver.Stdin = strings.NewReader(string(argument.Certificate("counted")))
				answer, err := solver.Output()
				require.NoError(t, err)
				assert.Equal(t, "unsat\n", string(answer), command[0])
			}
		}
	}
}

// hall has a key that lets one guest in. A guest who enters overwrites the seat unseen.
func hall(t *testing.T, guests int) *enginetest.Trial {
	var entities, moves strings.Builder
	for i := range guests {
		fmt.Fprintf(&entities, "(guest g%d (at out))", i)
		moves.WriteString(strings.ReplaceAll(`(transition #-in (when (and (is #.at out) (is h.key hung))) (do (set #.at in) (set h.key taken) (set h.seat #)))
			(transition #-out (when (and (is #.at in) (is h.seat #))) (do (set #.at out) (set h.key hung) (vacate h.seat)))`, "#", fmt.Sprint("g", i)))
	}
	return enginetest.New(t, systemtest.Writ(t, `(schema s (type side (out in)) (type hook (hung taken)) (type guest (arrow at (to side)))
		(type hall (arrow key (to hook)) (maybe seat guest))) (instance i s (hall h (key hung)) `+entities.String()+") (use s) (initial i)"+moves.String(),
		"(property alone (never (and (is g0.at in) (is g1.at in)))) (property used (possible (is g0.at in)))"))
}

func TestAnOverwrittenSlotKeepsItsPlaceInvariants(t *testing.T) {
	trial := hall(t, 3)
	trial.Run(equation.Run)
	assert.NotNil(t, trial.Outcomes["dead-end"].Proof)
	require.NotEmpty(t, trial.Shared)
	assert.True(t, slices.ContainsFunc(trial.Shared[0].Lemmas, func(l certify.Lemma) bool {
		return strings.Contains(l.Name, "[h.seat = g1]") && strings.Contains(l.Name, "[g1.at = in]")
	}))
}

func TestACorruptedProofIsRejected(t *testing.T) {
	trial := hall(t, 3)
	alone, used := trial.Question(trial.Outcomes["alone"].Goal), trial.Question(trial.Outcomes["used"].Goal)
	newNet := func() *net.Net {
		return net.New(t.Context(), trial.System, func() [][]uint64 { return trial.Facts().Ranges })
	}
	recheck := func(q certify.Question, p certify.Proof) error {
		return certify.Recheck(t.Context(), trial.Solvers, q, p)
	}
	seat := slices.IndexFunc(trial.System.Slots, func(s model.Slot) bool { return s.Name == "h.seat" })
	right := certify.NewEquation(newNet().Presuming(map[int]uint64{seat: 3}), nil)
	require.NoError(t, recheck(alone, right))

	for name, corrupt := range map[string]func(*net.Net){
		"a missing transition": func(n *net.Net) { n.Transitions = n.Transitions[1:] },
		"a missing flow":       func(n *net.Net) { n.Transitions[0].Flows = n.Transitions[0].Flows[1:] },
		"a repeated flow":      func(n *net.Net) { n.Transitions[0].Flows = append(n.Transitions[0].Flows, n.Transitions[0].Flows[0]) },
		"a wrong arc":          func(n *net.Net) { n.Transitions[0].Flows[0].Arcs[0].To = 0 },
		"a false need":         func(n *net.Net) { n.Transitions[0].Needs = append(n.Transitions[0].Needs, net.Place{Slot: seat}) },
		"a false presumption":  func(n *net.Net) { *n = *n.Presuming(map[int]uint64{seat: 0}) },
	} {
		n := newNet()
		corrupt(n)
		assert.ErrorIs(t, recheck(alone, certify.NewEquation(n, nil)), certify.ErrWrong, name)
	}
	assert.ErrorIs(t, recheck(used, right), certify.ErrWrong, "another goal")
	assert.ErrorIs(t, recheck(hall(t, 3).Question(trial.Goals[0]), right), certify.ErrWrong, "another System")

	inside := net.Place{Slot: trial.System.Support(used.Goal)[0], Value: 1}
	untrue := []net.Refinement{net.Trap{{Slot: inside.Slot}}, net.Siphon{inside}, net.Siphon{{Slot: inside.Slot}}}
	assert.ErrorIs(t, recheck(used, right.Refined(untrue, nil, 0)), certify.ErrWrong, "sets that are no traps or siphons")
	lemmas := []certify.Lemma{{Excluded: used.Goal}}
	assert.ErrorIs(t, recheck(used, right.Refined(nil, &certify.Invariant{System: trial.System, Lemmas: lemmas}, 1)), certify.ErrWrong, "a false premise")
	assert.ErrorIs(t, right.Implies(lemmas).Recheck(t.Context(), trial.Solvers, trial.System), certify.ErrWrong, "a false lemma")
}
