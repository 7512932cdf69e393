package tool

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"bmc/bench/internal/results"
	"bmc/internal/measure"
)

// abcProgram is ABC under its Debian name, or else its own.
func abcProgram() string {
	if _, err := exec.LookPath("berkeley-abc"); err == nil {
		return "berkeley-abc"
	}
	return "abc"
}

func (r *run) abc(ctx context.Context) error {
	if err := r.export(ctx, "aiger", "model.aig"); err != nil {
		return err
	}
	script := "read model.aig; strash; zero; dc2; " + r.row.Tool
	if r.job.Bound > 0 {
		script += fmt.Sprint(" -F ", r.job.Bound+1) // frame 0 is the initial state
	}
	outcome, err := r.timed(ctx, measure.Command{Path: abcProgram(), Args: []string{"-c", script}, Dir: r.job.Folder})
	if err != nil {
		return err
	}
	frame, witnessed := number(`asserted in frame (\d+)`, outcome.Stdout)
	says := func(text string) bool { return strings.Contains(outcome.Stdout, text) }
	switch {
	case witnessed && r.job.Bound > 0 && frame > r.job.Bound && !r.job.HasWitness:
		r.row.Verdict, r.row.Note = results.Unknown, "found a witness past the bound, which says nothing of shorter ones"
	case witnessed && r.row.Tool == results.BMC3:
		r.row.Verdict, r.row.Moves, r.row.Shortest = r.job.verdict(true), &frame, true
	case witnessed:
		// pdr's witness may have frames in which no move fires, so it tells no length.
		r.row.Verdict = r.job.verdict(true)
	case says("Property proved") || says("Explored all reachable states"):
		r.row.Verdict = r.job.verdict(false)
	case r.job.Bound > 0 && (says(fmt.Sprintf("No output asserted in %d frames", r.job.Bound+1)) || says("Reached limit on the number of timeframes")):
		r.row.Verdict = results.Bounded
	default:
		return unexpected("ABC", outcome)
	}
	return nil
}
