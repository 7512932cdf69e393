// Package results holds what the benchmark measured, and turns it into tables, ratios and plots.
package results

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// Group is the part of the benchmark that a case belongs to.
type Group string

// The groups.
const (
	Target  Group = "target"  // the large cases, against textbook unrolling and ABC
	Shallow Group = "shallow" // bugs that are quick to reach in wide models, against SPIN
	States  Group = "states"  // whole state spaces, against SPIN
	Sweep   Group = "sweep"   // one question at growing sizes
	Startup Group = "startup" // small models, against a bare start of the solver
	Outside Group = "outside" // models that others wrote, each with all its questions
	Counted Group = "counted" // the same, with their states and edges to count
)

// The tools.
const (
	Symbolic = "symbolic"
	Textbook = "textbook"
	Explicit = "explicit"
	Diagrams = "diagrams"
	Spin     = "spin"
	BMC3     = "bmc3"
	PDR      = "pdr"
	Writ     = "writ"
	Auto     = "auto"   // bmc with no flags
	Solver   = "solver" // a bare start of the solver
)

// Ours lists bmc's engines.
var Ours = []string{Auto, Symbolic, Explicit, Diagrams}

// Tools lists the tools in the order of the tables.
var Tools = slices.Concat(Ours, []string{Textbook, Spin, BMC3, PDR, Writ, Solver})

// The verdicts: three answers, then the ways to have none.
const (
	Holds       = "holds"
	Fails       = "fails"
	Bounded     = "bounded"
	Unknown     = "unknown"
	OutOfTime   = "time"
	OutOfMemory = "memory"
	Broke       = "error"
)

// Case is one question about one model.
type Case struct {
	Group  Group  `json:"group"`
	Family string `json:"family"`
	// N is the family's size, or 0 for a model that has none.
	N        int    `json:"n,omitempty"`
	Question string `json:"question,omitempty"`
	// Bound is k, or 0 for runs of any length.
	Bound int `json:"bound,omitempty"`
}

func (c Case) String() string {
	text := c.Family
	if c.N > 0 {
		text += fmt.Sprint("-", c.N)
	}
	if c.Question != "" {
		text += " " + c.Question
	}
	if c.Bound > 0 {
		text += fmt.Sprint(" k=", c.Bound)
	}
	return text
}

// Series is the case without its size.
func (c Case) Series() Case {
	c.N = 0
	return c
}

// Row is one tool's run on one case.
type Row struct {
	Case
	Tool    string `json:"tool"`
	Verdict string `json:"verdict"`
	// Moves is the length of a witness, where the tool tells it, and Shortest the tool's claim about it.
	Moves    *int `json:"moves,omitempty"`
	Shortest bool `json:"shortest,omitempty"`
	// States is the number of reachable states, where the tool saw them all.
	States  int     `json:"states,omitempty"`
	Seconds float64 `json:"seconds"`
	// FirstWitness is the seconds until bmc had some witness, before it looked for a shorter one.
	FirstWitness float64 `json:"first_witness_seconds,omitempty"`
	// Asked and Settled count the questions of an outside model, and those that got a right answer.
	Asked   int `json:"asked,omitempty"`
	Settled int `json:"settled,omitempty"`
	// Preparation is the seconds spent on exporting and compiling, which Seconds leaves out.
	Preparation float64 `json:"preparation_seconds,omitempty"`
	Limit       float64 `json:"limit_seconds"`
	PeakBytes   uint64  `json:"peak_bytes"`
	// Note is the method that settled the question, or what went wrong.
	Note string `json:"note,omitempty"`
}

// Answered reports whether the run ended in an answer.
func (r Row) Answered() bool { return r.Verdict == Holds || r.Verdict == Fails || r.Verdict == Bounded }

// Cost is the time that counts in a ratio: a run without an answer counts as its limit.
func (r Row) Cost() float64 {
	if r.Answered() {
		return r.Seconds
	}
	return r.Limit
}

// Results is a run of the benchmark.
type Results struct {
	Date     string            `json:"date"`
	Hardware string            `json:"hardware"`
	Versions map[string]string `json:"versions"`
	Missing  []string          `json:"missing"`
	Seed     uint64            `json:"seed"`
	// Mixed says that some rows were measured again after the others.
	Mixed bool  `json:"mixed"`
	Rows  []Row `json:"rows"`
}

// Load reads saved results.
func Load(path string) (*Results, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r := &Results{}
	if err := json.Unmarshal(text, r); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Inherit adds the rows of an earlier run, except where this run put the same tool to the same case. A sweep
// is replaced whole, since a tool may now stop at another size.
func (r *Results) Inherit(earlier *Results) {
	type key struct {
		Case
		tool string
	}
	keyOf := func(row Row) key {
		if row.Group == Sweep {
			return key{row.Series(), row.Tool}
		}
		return key{row.Case, row.Tool}
	}
	fresh := map[key][]Row{}
	for _, row := range r.Rows {
		fresh[keyOf(row)] = append(fresh[keyOf(row)], row)
	}
	var merged []Row
	placed := map[key]bool{}
	for _, row := range slices.Concat(earlier.Rows, r.Rows) {
		switch k := keyOf(row); {
		case fresh[k] == nil:
			merged, r.Mixed = append(merged, row), true
		case !placed[k]:
			merged, placed[k] = append(merged, fresh[k]...), true
		}
	}
	r.Rows = merged
	r.Missing = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Missing, earlier.Missing))))
	for tool, version := range earlier.Versions {
		if r.Versions[tool] == "" {
			r.Versions[tool] = version
		}
	}
}

func (r *Results) find(c Case, tool string) (Row, bool) {
	i := slices.IndexFunc(r.Rows, func(row Row) bool { return row.Case == c && row.Tool == tool })
	if i < 0 {
		return Row{}, false
	}
	return r.Rows[i], true
}

// cases lists a group's cases in the order in which they ran.
func (r *Results) cases(group Group) []Case {
	var cases []Case
	for _, row := range r.Rows {
		if row.Group == group && !slices.Contains(cases, row.Case) {
			cases = append(cases, row.Case)
		}
	}
	return cases
}

// series lists the sweeps.
func (r *Results) series() []Case {
	var series []Case
	for _, c := range r.cases(Sweep) {
		if !slices.Contains(series, c.Series()) {
			series = append(series, c.Series())
		}
	}
	return series
}

// curve lists a tool's rows in a sweep, smallest first.
func (r *Results) curve(series Case, tool string) []Row {
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.Series() != series || row.Tool != tool })
	slices.SortFunc(rows, func(a, b Row) int { return a.N - b.N })
	return rows
}
