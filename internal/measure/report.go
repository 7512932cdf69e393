package measure

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// Report is what a comparison needs from one line of bmc's JSON.
type Report struct {
	Module     string   `json:"module"`
	States     *big.Int `json:"states"`
	Properties []Answer `json:"properties"`
	Equations  []Answer `json:"equations"`
	Gaps       []Answer `json:"gaps"`
	Moves      []Answer `json:"moves"`
	DeadEnd    *Answer  `json:"dead_end"`
	Cut        *Answer  `json:"scope_exceeded"`
}

// Answer is one answer of a Report.
type Answer struct {
	Name     string     `json:"name"`
	Move     string     `json:"move"`
	Modality string     `json:"modality"`
	Verdict  string     `json:"verdict"`
	Method   string     `json:"method"`
	Seconds  float64    `json:"seconds"`
	Witness  []struct{} `json:"witness"`
	Shortest bool       `json:"shortest"`
	// Narrow has the unstated bounds at which a bounded answer stopped. Another run may get further.
	Narrow map[string]string `json:"narrow"`
}

// ReadReports reads the output of bmc --json.
func ReadReports(output string) ([]Report, error) {
	var reports []Report
	for line := range strings.Lines(output) {
		var report Report
		if err := json.Unmarshal([]byte(line), &report); err != nil {
			return nil, fmt.Errorf("cannot read bmc's report: %w", err)
		}
		reports = append(reports, report)
	}
	return reports, nil
}

// Answers lists all the answers, each under the name that --only takes.
func (r Report) Answers() []Answer {
	var answers []Answer
	answers = append(append(answers, r.Properties...), r.Equations...)
	add := func(name string, answer *Answer) {
		if answer != nil {
			answer.Name = name
			answers = append(answers, *answer)
		}
	}
	for _, gap := range slices.Concat(r.Gaps, r.Moves) {
		add(gap.Move, &gap)
	}
	add("dead-end", r.DeadEnd)
	add("scope-exceeded", r.Cut)
	return answers
}

// Contradicts reports whether two answers to one question, under one bound, cannot both be right.
func (a Answer) Contradicts(b Answer) bool {
	switch {
	case a.Verdict == "unknown" || b.Verdict == "unknown" || len(a.Narrow)+len(b.Narrow) > 0:
		return false
	case a.Witness == nil && b.Witness == nil:
		return a.Verdict != b.Verdict && a.Verdict != "bounded" && b.Verdict != "bounded"
	case a.Witness == nil || b.Witness == nil:
		return true
	}
	return a.Shortest && len(b.Witness) < len(a.Witness) || b.Shortest && len(a.Witness) < len(b.Witness)
}
