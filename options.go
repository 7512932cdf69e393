package bmc

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"bmc/engine/portfolio"
	"bmc/internal/memory"
	"bmc/system/model"
)

// Options says how to check. The zero value is the command's default. A time limit is the context's deadline.
type Options struct {
	// Bound is the most moves in a run to look at, as in Bound: new(20). Without it, runs have any length.
	Bound *int
	// Only names the questions to ask, or moves to ask whether they can fire. Without it all questions are asked.
	Only []string
	// NoInformation leaves out what is never a finding, such as gaps and the dead end.
	NoInformation bool

	// Engine is "auto", "symbolic", "explicit" or "diagrams".
	Engine string
	// Solver is the solver's command line. The default is $BMC_SOLVER, or else z3.
	Solver string
	// Memory is the most bytes for this whole process and its solvers. The default is three quarters of what the
	// machine or its container has.
	Memory uint64
	// Arrays is "auto", "flat" or "native", and Encoding "tuned" or "textbook". Without names techniques to switch off.
	Arrays, Encoding string
	Without          []string
	// Count goes on until the states are counted. Seed varies the random walks.
	Count bool
	Seed  uint64

	// Explain and Certify ask for Answer.Proof and Answer.Certificate.
	Explain, Certify bool
}

// Techniques lists the names that Options.Without takes.
func Techniques() []string { return slices.Clone(portfolio.Techniques) }

func solverOr(commandLine string) string { return cmp.Or(commandLine, os.Getenv("BMC_SOLVER"), "z3") }

func (o Options) forPortfolio() (portfolio.Options, error) {
	var err error
	// choose returns the index of a value, where the first choice is the default.
	choose := func(what, value string, choices ...string) int {
		i := slices.Index(choices, cmp.Or(value, choices[0]))
		if i < 0 {
			err = unknownName(what, value, choices)
		}
		return i
	}
	p := portfolio.Options{
		Engine:   portfolio.Kind(choose("--engine", o.Engine, "auto", "symbolic", "explicit", "diagrams")),
		Arrays:   portfolio.Arrays(choose("--arrays", o.Arrays, "auto", "flat", "native")),
		Textbook: choose("--encoding", o.Encoding, "tuned", "textbook") == 1,
		Bound:    *cmp.Or(o.Bound, new(model.Unbounded)),
		Solver:   solverOr(o.Solver), Memory: cmp.Or(o.Memory, memory.Ceiling()), Without: o.Without, Explain: o.Explain, Certify: o.Certify,
		Count: o.Count, Seed: o.Seed,
	}
	for _, technique := range o.Without {
		choose("technique", technique, portfolio.Techniques...)
	}
	switch {
	case o.Bound != nil && *o.Bound < 0:
		err = errors.New("a bound cannot be negative")
	case o.Certify && (p.Engine == portfolio.Explicit || p.Engine == portfolio.Diagrams):
		err = fmt.Errorf("--certificate needs the solver: --engine %s leaves no certificate", o.Engine)
	}
	return p, err
}
