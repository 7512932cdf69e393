package tool

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bmc/bench/internal/results"
	"bmc/internal/measure"
)

const (
	// farBound is past every witness here. Under it explicit search stops at a witness, as its rivals do,
	// where without a bound it would go on to count the states.
	farBound     = 1 << 30
	exitUnknown  = 3
	exitBadInput = 2
)

func (r *run) bmc(ctx context.Context) error {
	args := slices.Concat([]string{"--json", "--solver", r.Solver}, map[string][]string{
		results.Symbolic: {"--engine", "symbolic"},
		results.Textbook: {"--engine", "symbolic", "--encoding", "textbook"},
		results.Explicit: {"--engine", "explicit"},
	}[r.row.Tool], r.job.Flags)
	if r.job.Bound > 0 {
		args = append(args, "-k", strconv.Itoa(r.job.Bound))
	} else if r.row.Tool == results.Explicit && r.job.HasWitness {
		args = append(args, "-k", strconv.Itoa(farBound))
	}
	outcome, err := r.timed(ctx, measure.Command{Path: r.BMC, Args: append(args, r.job.Model)})
	if err != nil {
		return err
	}
	reports, err := measure.ReadReports(outcome.Stdout)
	if err != nil || len(reports) != 1 || outcome.Exit == exitBadInput || outcome.Exit > exitUnknown {
		return unexpected("bmc", outcome)
	}
	if reports[0].States != nil {
		r.row.States = *reports[0].States
	}
	answers := reports[0].Properties
	if len(answers) != 1 {
		r.row.Verdict = [...]string{0: results.Holds, 1: results.Fails, exitUnknown: results.Unknown}[outcome.Exit]
		return nil
	}
	r.row.Verdict, r.row.Note, r.row.Shortest = answers[0].Verdict, answers[0].Method, answers[0].Shortest
	if answers[0].Witness != nil {
		r.row.Moves = new(len(answers[0].Witness))
	}
	return nil
}

// export writes the job's question into its folder in a peer's format.
func (r *run) export(ctx context.Context, format, name string) error {
	text, err := r.prepare(ctx, r.BMC, slices.Concat([]string{"export", "--format", format}, r.job.Flags, []string{r.job.Model})...)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.job.Folder, name), []byte(text), 0o644)
}

// bareSolver starts the solver and has it answer an empty question.
func (r *run) bareSolver(ctx context.Context) error {
	script := filepath.Join(r.job.Folder, "empty.smt2")
	if err := os.WriteFile(script, []byte("(check-sat)\n"), 0o644); err != nil {
		return err
	}
	program := strings.Fields(r.Solver)[0]
	outcome, err := r.timed(ctx, measure.Command{Path: program, Args: []string{script}})
	if err == nil && strings.TrimSpace(outcome.Stdout) != "sat" {
		return unexpected(program, outcome)
	}
	if err == nil {
		r.row.Verdict = results.Holds
	}
	return err
}

// writ runs Writ's own checker, on a claims file that has the one question. It gives up past its cap on states.
func (r *run) writ(ctx context.Context) error {
	claims := strings.TrimSuffix(r.job.Model, ".writ") + ".claims"
	outcome, err := r.timed(ctx, measure.Command{Path: "writ", Args: []string{"check", r.job.Model, "--claims", claims}})
	if err != nil {
		return err
	}
	switch outcome.Exit {
	case 0:
		r.row.Verdict = results.Holds
	case 1:
		r.row.Verdict = results.Fails
	default:
		r.row.Verdict, r.row.Note = results.Unknown, unexpected("writ", outcome).Error()
	}
	return nil
}
