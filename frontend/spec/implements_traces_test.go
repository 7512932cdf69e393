package spec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
)

// automaton is a module given by its transitions, which a search can follow without reading any Spec.
type automaton struct {
	states int
	starts []int
	arcs   []arc
}

type arc struct {
	from, to int
	label
}

// label is a call of Ask with an argument and an ending, or with the zero ending an invisible step.
type label struct{ argument, ending int }

var endings = []string{"SKIP", "RET 0", "RET 1", "RAISE odd"}

func randomLabel(r *rand.Rand) label {
	if ending := r.IntN(len(endings)); ending > 0 {
		return label{r.IntN(2), ending}
	}
	return label{}
}

func randomAutomaton(r *rand.Rand) automaton {
	a := automaton{states: 2 + r.IntN(3)}
	a.starts = r.Perm(a.states)[:1+r.IntN(2)]
	for range 2*a.states + r.IntN(4) {
		a.arcs = append(a.arcs, arc{r.IntN(a.states), r.IntN(a.states), randomLabel(r)})
	}
	return a
}

// unfolded is an automaton whose states have images in another, and whose arcs mostly copy the other's.
func (a automaton) unfolded(r *rand.Rand) (automaton, []int) {
	own := automaton{states: 2 * a.states, starts: a.starts[:1+r.IntN(len(a.starts))]}
	var images []int
	for s := range own.states {
		images = append(images, s%a.states)
		for _, original := range a.arcs {
			if original.from == s%a.states && r.IntN(3) > 0 {
				own.arcs = append(own.arcs, arc{s, original.to + r.IntN(2)*a.states, original.label})
			}
		}
	}
	for range r.IntN(4) {
		own.arcs = append(own.arcs, arc{r.IntN(own.states), r.IntN(own.states), randomLabel(r)})
	}
	if r.IntN(10) == 0 {
		own.starts = []int{r.IntN(own.states)}
	}
	return own, images
}

// source writes the automaton as a module, whose invisible steps are those of an action or of a thread.
func (a automaton) source(header string, threaded bool) string {
	starts, calls, others := []string{}, []string{"false => RET 0"}, []string{"false => SKIP"}
	for _, s := range a.starts {
		starts = append(starts, fmt.Sprint("s = ", s))
	}
	for _, c := range a.arcs {
		if c.label == (label{}) {
			others = append(others, fmt.Sprintf("s = %d => s := %d", c.from, c.to))
		} else {
			calls = append(calls, fmt.Sprintf("s = %d /\\ x = %d => s := %d; %s", c.from, c.argument, c.to, endings[c.ending]))
		}
	}
	steps := "STEPS Ask, Drift"
	if threaded {
		steps = "THREAD T = DO true => Drift() OD"
	}
	return fmt.Sprintf("MODULE %s EXPORT Ask =\nVAR s: 0 .. %d\nINIT %s => SKIP\nAPROC Ask(x: 0 .. 1) -> Int RAISES odd = %s\nAPROC Drift() = %s\n%s\n",
		header, a.states-1, strings.Join(starts, ` \/ `), strings.Join(calls, "\n [] "), strings.Join(others, "\n [] "), steps)
}

// reaches reports whether some path from a state has a trace, and ends in a state that passes a test.
func (a automaton) reaches(from int, trace []label, final func(int) bool, seen map[[2]int]bool) bool {
	if seen[[2]int{from, len(trace)}] {
		return false
	}
	seen[[2]int{from, len(trace)}] = true
	return len(trace) == 0 && final(from) || slices.ContainsFunc(a.arcs, func(c arc) bool {
		return c.from == from && (c.label == label{} && a.reaches(c.to, trace, final, seen) ||
			len(trace) > 0 && c.label == trace[0] && a.reaches(c.to, trace[1:], final, seen))
	})
}

func (a automaton) allows(starts []int, trace []label, final func(int) bool) bool {
	trace = slices.DeleteFunc(slices.Clone(trace), func(l label) bool { return l == label{} })
	return slices.ContainsFunc(starts, func(s int) bool { return a.reaches(s, trace, final, map[[2]int]bool{}) })
}

const longestRun = 6

// shortestFault goes through every run, up to longestRun, for one that fails a test. It returns its length, or -1.
func (a automaton) shortestFault(passes func(states []int, trace []label) bool) int {
	type run struct {
		states []int
		trace  []label
	}
	var runs []run
	for _, s := range a.starts {
		runs = append(runs, run{states: []int{s}})
	}
	for i := 0; i < len(runs); i++ {
		r := runs[i]
		if !passes(r.states, r.trace) {
			return len(r.trace)
		}
		for _, c := range a.arcs {
			if c.from == r.states[len(r.trace)] && len(r.trace) < longestRun {
				runs = append(runs, run{append(slices.Clip(r.states), c.to), append(slices.Clip(r.trace), c.label)})
			}
		}
	}
	return -1
}

// assertFault compares an engine with a search of the short runs, and returns whether it finds a fault.
func assertFault(t *testing.T, text string, kind portfolio.Kind, want int) bool {
	t.Helper()
	answer := implementsAnswer(t, text, kind)
	got := -1
	if answer.Witness == nil {
		require.Equal(t, "holds", answer.Verdict.String(), "%s\n%s", answer.Reason, text)
	} else if got = len(answer.Witness.Steps); got > longestRun {
		got = -1
	}
	require.Equal(t, want, got, text)
	return answer.Witness != nil
}

func TestImplementsIsInclusionOfTraces(t *testing.T) {
	faults := map[bool]int{}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		abstract := randomAutomaton(r)
		own, _ := abstract.unfolded(r)
		text := abstract.source("A", r.IntN(2) == 0) + "END A\n" + own.source("M IMPLEMENTS A", r.IntN(2) == 0) + "END M\n"
		faults[assertFault(t, text, portfolio.Explicit, own.shortestFault(func(_ []int, trace []label) bool {
			return abstract.allows(abstract.starts, trace, func(int) bool { return true })
		}))]++
	}
	assert.Greater(t, min(faults[true], faults[false]), 50)
}

func TestAnAbstractionFunctionJudgesEachStep(t *testing.T) {
	faults := map[bool]int{}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 2))
		abstract := randomAutomaton(r)
		own, images := abstract.unfolded(r)
		text := abstract.source("A", false) + "END A\n" + own.source("M IMPLEMENTS A", r.IntN(2) == 0) +
			fmt.Sprintf("ABSTRACTION FUNCTION A.s = s // %d\nEND M\n", abstract.states)
		want := own.shortestFault(func(states []int, trace []label) bool {
			final := func(s int) bool { return s == images[states[len(trace)]] }
			if last := len(trace) - 1; last >= 0 {
				return abstract.allows([]int{images[states[last]]}, trace[last:], final)
			}
			return abstract.allows(abstract.starts, nil, final)
		})
		if faults[assertFault(t, text, portfolio.Explicit, want)]++; seed < 20 {
			assertFault(t, text, portfolio.Symbolic, want)
		}
	}
	assert.Greater(t, min(faults[true], faults[false]), 40)
}
