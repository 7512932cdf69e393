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
	"bmc/system/model"
)

// registers are two shared variables and a call's one local, which it returns.
type registers struct{ x, y, r int }

// instruction is an atomic command, in Spec and in Go.
type instruction struct {
	text string
	run  func(*registers)
}

var instructions = []instruction{
	{"r := x", func(s *registers) { s.r = s.x }},
	{"r := (r + y) // 3", func(s *registers) { s.r = (s.r + s.y) % 3 }},
	{"x := (r + 1) // 3", func(s *registers) { s.x = (s.r + 1) % 3 }},
	{"y := 1", func(s *registers) { s.y = 1 }},
	{"y := x", func(s *registers) { s.y = s.x }},
	{"x := (x + 1) // 3; r := x", func(s *registers) { s.x = (s.x + 1) % 3; s.r = s.x }},
}

// object has some operations, and for each thread the ones that it calls. In the abstract module an operation is
// atomic, and has its own instructions.
type object struct {
	own, abstract [][]instruction
	threads       [][]int
}

func randomObject(r *rand.Rand) (o object) {
	random := func() instruction { return instructions[r.IntN(len(instructions))] }
	for range 2 {
		operation := []instruction{random(), random(), random()}[:1+r.IntN(3)]
		if o.own = append(o.own, operation); r.IntN(8) == 0 {
			operation = []instruction{random()}
		}
		o.abstract = append(o.abstract, operation)
	}
	for _, calls := range [][]int{{2, 2}, {1, 1, 1}, {2, 1}}[r.IntN(3)] {
		o.threads = append(o.threads, []int{r.IntN(2), r.IntN(2)}[:calls])
	}
	return o
}

func (o object) source() string {
	var text strings.Builder
	module := func(header, keyword string, operations [][]instruction) {
		fmt.Fprintf(&text, "MODULE %s EXPORT Op0, Op1 =\nVAR x: 0 .. 2 := 0, y: 0 .. 2 := 0\n", header)
		for i, operation := range operations {
			fmt.Fprintf(&text, "%s Op%d() -> Int RAISES two = VAR r: 0 .. 2 := 0 | ", keyword, i)
			for _, step := range operation {
				fmt.Fprintf(&text, "<< %s >>; ", step.text)
			}
			text.WriteString("IF r = 2 => RAISE two [*] RET r FI\n")
		}
	}
	module("A", "APROC", o.abstract)
	text.WriteString("END A\n")
	module("M IMPLEMENTS A", "PROC", o.own)
	text.WriteString("STEPS Op0 WHERE false, Op1 WHERE false\n")
	for i, calls := range o.threads {
		fmt.Fprintf(&text, "THREAD T%d = SKIP", i)
		for _, operation := range calls {
			fmt.Fprintf(&text, "; BEGIN Op%d() EXCEPT two => SKIP END", operation)
		}
		text.WriteString("\n")
	}
	return text.String() + "END M\n"
}

// interval is a call in a history, from its first step to its last.
type interval struct{ operation, start, end, result int }

// linearizable tries every order of some calls in which none comes before one that had ended when it started.
func (o object) linearizable(calls []interval, s registers) bool {
	for i, call := range calls {
		next := registers{x: s.x, y: s.y}
		for _, step := range o.abstract[call.operation] {
			step.run(&next)
		}
		if next.r == call.result && !slices.ContainsFunc(calls, func(other interval) bool { return other.end < call.start }) &&
			o.linearizable(slices.Concat(calls[:i], calls[i+1:]), next) {
			return true
		}
	}
	return len(calls) == 0
}

// progress is how far a thread has come: the calls that it has made, and the steps, start and local of the next.
type progress struct{ calls, steps, start, r int }

// alwaysLinearizable goes through every interleaving to its end. No call ever waits, so that covers the unfinished ones.
func (o object) alwaysLinearizable(s registers, threads []progress, history []interval, clock int) bool {
	finished := true
	for i, p := range threads {
		if p.calls == len(o.threads[i]) {
			continue
		}
		finished = false
		operation, next, longer := o.threads[i][p.calls], registers{s.x, s.y, p.r}, history
		if p.steps == 0 {
			p.start = clock
		}
		o.own[operation][p.steps].run(&next)
		if p.steps, p.r = p.steps+1, next.r; p.steps == len(o.own[operation]) {
			longer, p = append(slices.Clip(history), interval{operation, p.start, clock, p.r}), progress{calls: p.calls + 1}
		}
		if !o.alwaysLinearizable(next, slices.Concat(threads[:i], []progress{p}, threads[i+1:]), longer, clock+1) {
			return false
		}
	}
	return !finished || o.linearizable(history, registers{})
}

func TestImplementsIsLinearizabilityWhereThreadsCall(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(300) {
		o := randomObject(rand.New(rand.NewPCG(seed, 3)))
		want := o.alwaysLinearizable(registers{}, make([]progress, len(o.threads)), nil, 0)
		answer := implementsAnswer(t, o.source(), portfolio.Explicit)
		require.Equal(t, map[bool]model.Verdict{true: model.Holds, false: model.Fails}[want], answer.Verdict, o.source())
		verdicts[want]++
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 50)
}
