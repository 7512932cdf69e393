package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"bmc/bench/internal/results"
	"bmc/internal/measure"
)

// Expected has the right answers about a model that others wrote. What nobody knows is empty or nil.
type Expected struct {
	Properties map[string]string `json:"properties"`
	// DeadEnd says whether a dead end is reached.
	DeadEnd *bool       `json:"dead_end"`
	States  json.Number `json:"states"`
	Edges   json.Number `json:"edges"`
}

// windDown is how long after its own time limit bmc may take to report.
const windDown = 5 * time.Second

// Score gives bmc one run with all of a model's questions, and counts its answers. With count, the numbers of states
// and edges are questions too. Expected may be nil. A wrong answer makes the row one that broke.
func (k Kit) Score(ctx context.Context, job Job, count bool, expected *Expected) results.Row {
	r := &run{Kit: k, job: job, row: results.Row{Case: job.Case, Tool: results.Auto, Limit: job.Timeout.Seconds()}}
	args := []string{"--timeout", job.Timeout.String(), "--memory", strconv.FormatUint(k.Memory, 10)}
	if count {
		args = append(args, "--count")
	}
	r.job.Timeout += windDown
	report, _, err := r.check(ctx, args)

	given, right := report.verdicts(), expected.verdicts()
	if expected == nil {
		for name := range given {
			right[name] = ""
		}
	}
	for name, number := range map[string]*big.Int{"number of states": report.States, "number of edges": report.Edges} {
		if number != nil {
			given[name] = number.String()
		}
		if count && expected == nil {
			right[name] = ""
		} else if !count && (given[name] == "" || given[name] == right[name]) {
			delete(right, name) // unasked, so it counts only if it is wrong
		}
	}

	var open, wrong []string
	for _, name := range slices.Sorted(maps.Keys(right)) {
		if given[name] == "" {
			open = append(open, name)
		} else if right[name] != "" && given[name] != right[name] {
			wrong = append(wrong, fmt.Sprintf("%s is %s, not %s", name, given[name], right[name]))
		}
	}
	r.row.Asked, r.row.Settled = len(right), len(right)-len(open)-len(wrong)
	switch {
	case err != nil:
		r.row.Verdict, r.row.Note = results.Broke, err.Error()
	case len(wrong) > 0:
		r.row.Verdict, r.row.Note = results.Broke, strings.Join(wrong, "; ")
	case len(open) > 0:
		r.row.Verdict, r.row.Note = results.Unknown, "open: "+strings.Join(open, ", ")
	default:
		r.row.Verdict = results.Holds
	}
	return r.row
}

// verdicts has each question's full verdict by its name, or "" where it is open.
func (r report) verdicts() map[string]string {
	verdicts := map[string]string{}
	add := func(name string, a measure.Answer) {
		if verdicts[name] = ""; a.Verdict == results.Holds || a.Verdict == results.Fails {
			verdicts[name] = a.Verdict
		}
	}
	for _, a := range slices.Concat(r.Properties, r.Equations) {
		add(a.Name, a.Answer)
	}
	if r.DeadEnd != nil {
		add("dead-end", *r.DeadEnd)
	}
	return verdicts
}

func (e *Expected) verdicts() map[string]string {
	verdicts := map[string]string{}
	if e == nil {
		return verdicts
	}
	maps.Copy(verdicts, e.Properties)
	if e.DeadEnd != nil {
		verdicts["dead-end"] = Job{}.verdict(*e.DeadEnd)
	}
	for name, number := range map[string]json.Number{"number of states": e.States, "number of edges": e.Edges} {
		if number != "" {
			verdicts[name] = number.String()
		}
	}
	return verdicts
}
