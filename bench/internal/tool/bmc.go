package tool

import (
	"context"
	"encoding/json"
	"math/big"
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

// report is what the benchmark reads of bmc's JSON.
type report struct {
	States, Edges         *big.Int
	Seconds               float64
	Properties, Equations []struct {
		measure.Answer
		FirstWitness float64 `json:"first_witness_seconds"`
	}
	DeadEnd *measure.Answer `json:"dead_end"`
}

// check runs bmc on the job's model, and returns its report and its exit status.
func (r *run) check(ctx context.Context, flags []string) (report, int, error) {
	args := slices.Concat([]string{"--json", "--solver", r.Solver}, flags, r.job.Flags, []string{r.job.Model})
	outcome, err := r.timed(ctx, measure.Command{Path: r.BMC, Args: args})
	if err != nil {
		return report{}, 0, err
	}
	var read report
	if err := json.Unmarshal([]byte(outcome.Stdout), &read); err != nil || outcome.Exit == exitBadInput || outcome.Exit > exitUnknown {
		return report{}, 0, unexpected("bmc", outcome)
	}
	return read, outcome.Exit, nil
}

func (r *run) bmc(ctx context.Context) error {
	args := map[string][]string{
		results.Symbolic: {"--engine", "symbolic"},
		results.Textbook: {"--engine", "symbolic", "--encoding", "textbook"},
		results.Explicit: {"--engine", "explicit"},
		results.Diagrams: {"--engine", "diagrams"},
	}[r.row.Tool]
	if r.job.Bound > 0 {
		args = append(args, "-k", strconv.Itoa(r.job.Bound))
	} else if r.row.Tool == results.Explicit && r.job.HasWitness {
		args = append(args, "-k", strconv.Itoa(farBound))
	}
	report, exit, err := r.check(ctx, args)
	if err != nil {
		return err
	}
	if report.States != nil && report.States.IsInt64() {
		r.row.States = int(report.States.Int64())
	}
	answers := report.Properties
	if len(answers) != 1 {
		r.row.Verdict = [...]string{0: results.Holds, 1: results.Fails, exitUnknown: results.Unknown}[exit]
		return nil
	}
	r.row.Verdict, r.row.Note, r.row.Shortest = answers[0].Verdict, answers[0].Method, answers[0].Shortest
	if answers[0].Witness != nil {
		r.row.Moves = new(len(answers[0].Witness))
	}
	if first := answers[0].FirstWitness; first > 0 {
		// All that the process did outside the check, such as reading the model, counts as before the witness.
		r.row.FirstWitness = r.row.Seconds - report.Seconds + first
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
