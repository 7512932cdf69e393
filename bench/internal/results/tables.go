package results

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"bmc/internal/measure"
)

// Section is a piece of Markdown, with the name of its place in the manual.
type Section struct{ Name, Text string }

// Sections renders the results. A section that no row bears on has no text.
func (r *Results) Sections() []Section {
	return []Section{
		{"setup", r.setup()}, {"targets", r.goalTable()}, {"large", r.largeTable()}, {"losses", r.losses()},
		{"shallow", r.shallowTable()}, {"outside", r.outsideTable()},
		{"states", r.statesTable()}, {"sweeps", r.sweepTable()}, {"startup", r.startupTable()},
	}
}

func table(heads []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	var text strings.Builder
	for _, row := range slices.Concat([][]string{heads, slices.Repeat([]string{"---"}, len(heads))}, rows) {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return text.String()
}

// Time is how long a run took to answer, or why it did not.
func (r Row) Time() string {
	switch {
	case r.Answered():
		return measure.Seconds(r.Seconds)
	case r.Verdict == OutOfTime:
		return fmt.Sprintf("> %.3g s", r.Limit)
	case r.Verdict == OutOfMemory:
		return "out of memory"
	}
	return r.Verdict
}

func (r *Results) setup() string {
	text := fmt.Sprintf("Measured on %s, on %s.", r.Date, r.Hardware)
	var versions []string
	for _, tool := range slices.Sorted(maps.Keys(r.Versions)) {
		versions = append(versions, r.Versions[tool])
	}
	if len(versions) > 0 {
		text += "\nPrograms: " + strings.Join(versions, "; ") + "."
	}
	if len(r.Missing) > 0 {
		text += "\nNot installed, so not run: " + strings.Join(r.Missing, ", ") + "."
	}
	if r.Seed != 0 {
		text += fmt.Sprintf("\nEntities were renamed and moves shuffled with seed %d.", r.Seed)
	}
	if r.Mixed {
		text += "\nSome rows are from an earlier run."
	}
	return text + "\n"
}

func (r *Results) goalTable() string {
	var rows [][]string
	for _, goal := range r.Goals() {
		rows = append(rows, []string{goal.Target, goal.Measured, map[bool]string{true: "met", false: "**missed**"}[goal.Met]})
	}
	return table([]string{"Target", "Measured", "Result"}, rows)
}

// cell shows something about a tool's run on a case, or nothing if there was no such run.
func (r *Results) cell(c Case, tool string, show func(Row) string) string {
	if row, ok := r.find(c, tool); ok {
		return show(row)
	}
	return ""
}

func memoryOf(row Row) string { return humanize.IBytes(row.PeakBytes) }

func answerOf(row Row) string {
	text := row.Verdict
	if row.Moves != nil {
		text += fmt.Sprint(" in ", *row.Moves)
	}
	if row.Answered() && row.Note != "" {
		text += " (" + row.Note + ")"
	}
	return text
}

func (r *Results) largeTable() string {
	var rows [][]string
	for _, c := range r.cases(Target) {
		row := []string{c.String(), r.cell(c, Auto, answerOf), r.cell(c, Auto, Row.Time), r.cell(c, Auto, memoryOf)}
		for _, tool := range []string{Textbook, BMC3, PDR} {
			row = append(row, r.cell(c, tool, Row.Time))
		}
		lead := ""
		if value, ok := r.speedup(c, BMC3, PDR); ok {
			lead = times(value)
		}
		rows = append(rows, append(row, lead))
	}
	return table([]string{"Case", "Answer", "bmc", "Memory", "Textbook", "ABC `bmc3`", "ABC `pdr`", "Lead over ABC"}, rows)
}

// losses lists the large cases that a rival answers sooner, and the sweeps in which a rival or a single engine gets further.
func (r *Results) losses() string {
	var rows [][]string
	for _, row := range r.Rows {
		if ours, ok := r.find(row.Case, Auto); ok && row.Group == Target && !slices.Contains(Ours, row.Tool) && row.Answered() && row.Cost() < ours.Cost() {
			rows = append(rows, []string{row.String(), ours.Time(), row.Tool + ": " + row.Time()})
		}
	}
	for _, series := range r.series() {
		ours := r.curve(series, Auto)
		var ahead []string
		for _, tool := range Tools {
			if theirs := furthest(r.curve(series, tool)); len(ours) > 0 && theirs.N > furthest(ours).N {
				ahead = append(ahead, fmt.Sprintf("%s: N = %d", tool, theirs.N))
			}
		}
		if len(ahead) > 0 {
			rows = append(rows, []string{series.String() + ", largest size", fmt.Sprint("N = ", furthest(ours).N), strings.Join(ahead, "; ")})
		}
	}
	return table([]string{"Case", "bmc", "Beaten by"}, rows)
}

func (r *Results) shallowTable() string {
	first := func(row Row) string {
		if row.FirstWitness == 0 {
			return ""
		}
		return measure.Seconds(row.FirstWitness)
	}
	preparation := func(row Row) string { return measure.Seconds(row.Preparation) }
	var rows [][]string
	for _, c := range r.cases(Shallow) {
		rows = append(rows, []string{
			c.String(), r.cell(c, Auto, answerOf), r.cell(c, Auto, first), r.cell(c, Auto, Row.Time),
			r.cell(c, Spin, Row.Time), r.cell(c, Spin, preparation),
		})
	}
	return table([]string{"Case", "Answer", "bmc, first witness", "bmc, whole run", "SPIN", "SPIN's export and compile"}, rows)
}

func (r *Results) outsideTable() string {
	var rows [][]string
	for _, row := range r.Rows {
		if flags, isOutside := map[Group]string{Outside: "", Counted: " `--count`"}[row.Group]; isOutside {
			rows = append(rows, []string{row.Family + flags, fmt.Sprintf("%d of %d", row.Settled, row.Asked), measure.Seconds(row.Seconds), memoryOf(row)})
		}
	}
	return table([]string{"Model", "Answered", "Time", "Memory"}, rows)
}

func (r *Results) statesTable() string {
	var rows [][]string
	for _, row := range r.Rows {
		if row.Group != States {
			continue
		}
		states, rate, preparation := "", "", ""
		if row.States > 0 {
			states, rate = humanize.Comma(int64(row.States)), humanize.Comma(int64(float64(row.States)/row.Seconds/1000)*1000)
		}
		if row.Preparation > 0 {
			preparation = measure.Seconds(row.Preparation)
		}
		rows = append(rows, []string{row.String(), row.Tool, states, row.Time(), rate, memoryOf(row), preparation})
	}
	return table([]string{"Case", "Tool", "States", "Time", "States a second", "Memory", "Export and compile"}, rows)
}

// furthest is the largest size that a curve answers, or the zero Row.
func furthest(curve []Row) Row {
	for _, row := range slices.Backward(curve) {
		if row.Answered() {
			return row
		}
	}
	return Row{}
}

func (r *Results) sweepTable() string {
	tools := slices.DeleteFunc(slices.Clone(Tools), func(tool string) bool {
		return !slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Group == Sweep && row.Tool == tool })
	})
	var rows [][]string
	for _, series := range r.series() {
		row := []string{series.String(), r.crossover(series)}
		for _, tool := range tools {
			switch curve := r.curve(series, tool); {
			case len(curve) == 0:
				row = append(row, "")
			case furthest(curve).N == 0:
				row = append(row, "none")
			default:
				row = append(row, fmt.Sprintf("%d (%s)", furthest(curve).N, furthest(curve).Time()))
			}
		}
		rows = append(rows, row)
	}
	return table(append([]string{"Family and question", "Crossover"}, tools...), rows)
}

func (r *Results) startupTable() string {
	var rows [][]string
	for _, start := range r.startups() {
		rows = append(rows, []string{
			start.Family, r.cell(start.Case, Auto, Row.Time), r.cell(start.Case, Solver, Row.Time), times(start.value),
		})
	}
	return table([]string{"Model", "bmc", "Bare solver", "Ratio"}, rows)
}
