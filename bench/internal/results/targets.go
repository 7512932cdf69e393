package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
)

// The targets.
const (
	overTextbook   = 100
	overABC        = 30
	overSpinSpeed  = 1
	overSpinMemory = 2
	overBareStart  = 3
	outsideShare   = 98 // per cent
	countedShare   = 96
	mostMemory     = 2 << 30
)

// Goal is one target and how the run stands against it.
type Goal struct {
	Target, Measured string
	Met              bool
}

// ratio is a quotient of two measurements of one case.
type ratio struct {
	Case
	value float64
}

func byValue(a, b ratio) int { return cmp.Compare(a.value, b.value) }

func geometricMean(ratios []ratio) float64 {
	sum := 0.0
	for _, r := range ratios {
		sum += math.Log(r.value)
	}
	return math.Exp(sum / float64(len(ratios)))
}

// speedup is how many times sooner bmc answers a case than the best of its rivals.
func (r *Results) speedup(c Case, rivals ...string) (float64, bool) {
	best := math.Inf(1)
	for _, tool := range rivals {
		if row, ok := r.find(c, tool); ok && row.Verdict != Broke {
			best = min(best, row.Cost())
		}
	}
	ours, ok := r.find(c, Auto)
	return best / ours.Cost(), ok && !math.IsInf(best, 1)
}

func (r *Results) speedups(rivals ...string) []ratio {
	var ratios []ratio
	for _, c := range r.cases(Target) {
		if value, ok := r.speedup(c, rivals...); ok {
			ratios = append(ratios, ratio{c, value})
		}
	}
	return ratios
}

// Goals measures each target that the rows bear on.
func (r *Results) Goals() []Goal {
	var goals []Goal
	add := func(met bool, target, format string, args ...any) {
		goals = append(goals, Goal{target, fmt.Sprintf(format, args...), met})
	}
	if ratios := r.speedups(Textbook); len(ratios) > 0 {
		mean := geometricMean(ratios)
		add(mean >= overTextbook, fmt.Sprintf("at least %d× as fast as textbook unrolling", overTextbook),
			"%s over %d cases", times(mean), len(ratios))
	}
	if ratios := r.speedups(BMC3, PDR); len(ratios) > 0 {
		mean, worst := geometricMean(ratios), slices.MinFunc(ratios, byValue)
		add(mean >= overABC, fmt.Sprintf("at least %d× as fast as ABC's better engine", overABC),
			"%s over %d cases", times(mean), len(ratios))
		add(worst.value >= 1, "nowhere slower than ABC",
			"at worst %s as fast, on %s", times(worst.value), worst.Case)
	}
	if ratios := r.firstWitnesses(); len(ratios) > 0 {
		worst := slices.MinFunc(ratios, byValue)
		add(worst.value >= 1, "a first witness no later than SPIN's, on shallow bugs in wide models",
			"at worst %s as fast, on %s", times(worst.value), worst.Case)
	}
	for _, goal := range []struct {
		group Group
		share int
		what  string
	}{{Outside, outsideShare, "questions"}, {Counted, countedShare, "questions and counts"}} {
		if settled, asked, broken := r.score(goal.group); asked+broken > 0 {
			add(100*settled >= goal.share*asked && broken == 0, fmt.Sprintf("at least %d%% of the %s of outside models, none wrong", goal.share, goal.what),
				"%d of %d (%.1f%%) over %d models; %d wrong or broken", settled, asked, 100*float64(settled)/float64(max(asked, 1)), len(r.cases(goal.group)), broken)
		}
	}
	if speeds, sizes := r.againstSpin(); len(speeds) > 0 {
		slowest, largest := slices.MinFunc(speeds, byValue), slices.MaxFunc(sizes, byValue)
		add(slowest.value >= overSpinSpeed, "explicit search at least as many states a second as SPIN",
			"at worst %s, on %s", times(slowest.value), slowest.Case)
		add(largest.value <= overSpinMemory, fmt.Sprintf("explicit search in at most %d× SPIN's memory", overSpinMemory),
			"at worst %s, on %s", times(largest.value), largest.Case)
	}
	if ratios := r.startups(); len(ratios) > 0 {
		worst := slices.MaxFunc(ratios, byValue)
		add(worst.value <= overBareStart, fmt.Sprintf("each small model within %d× of a bare start of the solver", overBareStart),
			"at worst %s, on %s; %s over %d models", times(worst.value), worst.Case, times(geometricMean(ratios)), len(ratios))
	}
	if peaks := r.peaks(); len(peaks) > 0 {
		worst := slices.MaxFunc(peaks, byValue)
		add(worst.value <= mostMemory, "at most "+humanize.IBytes(mostMemory)+" for bmc and its solvers",
			"at worst %s, on %s", humanize.IBytes(uint64(worst.value)), worst.Case)
	}
	return goals
}

// firstWitnesses says how many times sooner than SPIN bmc has some witness.
func (r *Results) firstWitnesses() []ratio {
	var ratios []ratio
	for _, c := range r.cases(Shallow) {
		ours, haveOurs := r.find(c, Auto)
		if spin, haveSpin := r.find(c, Spin); haveOurs && haveSpin && spin.Verdict != Broke {
			ratios = append(ratios, ratio{c, spin.Cost() / cmp.Or(ours.FirstWitness, ours.Cost())})
		}
	}
	return ratios
}

// score adds up the questions of a group of outside models, and counts the runs that broke or were wrong.
func (r *Results) score(group Group) (settled, asked, broken int) {
	for _, row := range r.Rows {
		if row.Group != group {
			continue
		}
		settled, asked = settled+row.Settled, asked+row.Asked
		if row.Verdict == Broke {
			broken++
		}
	}
	return settled, asked, broken
}

// againstSpin compares whole searches. Both visit the same states, so their speeds are inverse to their times.
func (r *Results) againstSpin() (speeds, sizes []ratio) {
	for _, c := range r.cases(States) {
		ours, haveOurs := r.find(c, Explicit)
		spin, haveSpin := r.find(c, Spin)
		if haveOurs && haveSpin && spin.Verdict != Broke {
			speeds = append(speeds, ratio{c, spin.Cost() / ours.Cost()})
			sizes = append(sizes, ratio{c, float64(ours.PeakBytes) / float64(spin.PeakBytes)})
		}
	}
	return speeds, sizes
}

func (r *Results) startups() []ratio {
	var ratios []ratio
	for _, c := range r.cases(Startup) {
		ours, haveOurs := r.find(c, Auto)
		if bare, haveBare := r.find(c, Solver); haveOurs && haveBare {
			ratios = append(ratios, ratio{c, ours.Cost() / bare.Seconds})
		}
	}
	return ratios
}

func (r *Results) peaks() []ratio {
	var peaks []ratio
	for _, row := range r.Rows {
		if row.Group != Sweep && row.Tool == Auto || row.Group == States && row.Tool == Explicit {
			peaks = append(peaks, ratio{row.Case, float64(row.PeakBytes)})
		}
	}
	return peaks
}

// crossover says from which size on the symbolic engine beats explicit search in a sweep.
func (r *Results) crossover(series Case) string {
	symbolic, explicit := r.curve(series, Symbolic), r.curve(series, Explicit)
	if len(symbolic) == 0 || len(explicit) == 0 {
		return "not measured"
	}
	// Both curves start at the first size, and end at the last or at the first without an answer.
	cost := func(curve []Row, i int) float64 {
		if i < len(curve) && curve[i].Answered() {
			return curve[i].Seconds
		}
		return math.Inf(1)
	}
	from := 0
	for i := range max(len(symbolic), len(explicit)) {
		switch ours, theirs := cost(symbolic, i), cost(explicit, i); {
		case ours < theirs && from == 0:
			from = symbolic[i].N
		case ours > theirs:
			from = 0
		}
	}
	if from == 0 {
		return "none: explicit search wins"
	}
	return fmt.Sprint("N = ", from)
}

func times(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f×", value)
	case value >= 2:
		return fmt.Sprintf("%.1f×", value)
	}
	return fmt.Sprintf("%.2f×", value)
}
