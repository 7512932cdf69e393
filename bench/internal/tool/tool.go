// Package tool runs each checker of the benchmark on one job, and reads its answer.
package tool

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"bmc/bench/internal/results"
	"bmc/internal/measure"
)

// Job is a case made ready to run.
type Job struct {
	results.Case
	// Model is the model's path, and Flags are bmc's flags that select the question.
	Model string
	Flags []string
	// IsPossible says that a witness makes the question hold, and HasWitness that one is known to exist.
	IsPossible, HasWitness bool
	// Folder is for scratch files.
	Folder  string
	Timeout time.Duration
}

// verdict is the answer of a tool that has found a witness, or has shown that there is none.
func (j Job) verdict(witnessed bool) string {
	if witnessed == j.IsPossible {
		return results.Holds
	}
	return results.Fails
}

// Kit knows where the programs are.
type Kit struct {
	BMC, Solver string
	// Memory is the limit for each run, in bytes.
	Memory uint64
}

// Lacks names the program that a tool needs and that is not installed, or returns "".
func (k Kit) Lacks(tool string) string {
	for _, program := range map[string][]string{
		results.Spin: {"spin", "cc"}, results.BMC3: {abcProgram()}, results.PDR: {abcProgram()}, results.Writ: {"writ"},
	}[tool] {
		if _, err := exec.LookPath(program); err != nil {
			return program
		}
	}
	return ""
}

// Versions asks the programs that are installed for their versions.
func (k Kit) Versions(ctx context.Context) map[string]string {
	versions := map[string]string{}
	for name, ask := range map[string]struct {
		command []string
		pattern string
	}{
		"solver": {[]string{strings.Fields(k.Solver)[0], "--version"}, `(?i)\w+ version [\d.]+`},
		"spin":   {[]string{"spin", "-V"}, `Spin Version [\d.]+`},
		"abc":    {[]string{abcProgram(), "-c", "version"}, `ABC [\d.]+ \(compiled \w+ +\d+ \d+`},
	} {
		output, _ := exec.CommandContext(ctx, ask.command[0], ask.command[1:]...).Output() // absent: no version
		if version := regexp.MustCompile(ask.pattern).Find(output); version != nil {
			versions[name] = strings.Replace(strings.Join(strings.Fields(string(version)), " "), "(compiled", "of", 1)
		}
	}
	return versions
}

// Run puts a job to a tool. Whatever goes wrong is in the row.
func (k Kit) Run(ctx context.Context, tool string, job Job) results.Row {
	r := &run{Kit: k, job: job, row: results.Row{Case: job.Case, Tool: tool, Limit: job.Timeout.Seconds()}}
	var err error
	switch tool {
	case results.Spin:
		err = r.spin(ctx)
	case results.BMC3, results.PDR:
		err = r.abc(ctx)
	case results.Writ:
		err = r.writ(ctx)
	case results.Solver:
		err = r.bareSolver(ctx)
	default:
		err = r.bmc(ctx)
	}
	if err != nil && !errors.Is(err, errStopped) {
		r.row.Verdict, r.row.Note = results.Broke, err.Error()
	}
	return r.row
}

// run is one tool at work on one job.
type run struct {
	Kit
	job Job
	row results.Row
}

// errStopped ends a run whose row says which limit it met.
var errStopped = errors.New("stopped at a limit")

// timed runs the command that the row is about.
func (r *run) timed(ctx context.Context, command measure.Command) (measure.Outcome, error) {
	command.Timeout, command.Memory = r.job.Timeout, r.Memory
	outcome, err := measure.Run(ctx, command)
	r.row.Seconds, r.row.PeakBytes = outcome.Elapsed.Seconds(), outcome.Peak
	if err != nil || outcome.Stopped == measure.NoLimit {
		return outcome, err
	}
	r.row.Verdict = results.OutOfTime
	if outcome.Stopped == measure.MemoryLimit {
		r.row.Verdict = results.OutOfMemory
	}
	return outcome, errStopped
}

// prepare runs a command whose time is counted apart, and returns its output.
func (r *run) prepare(ctx context.Context, path string, args ...string) (string, error) {
	const patience = 2 * time.Minute
	outcome, err := measure.Run(ctx, measure.Command{Path: path, Args: args, Dir: r.job.Folder, Timeout: patience, Memory: r.Memory})
	r.row.Preparation += outcome.Elapsed.Seconds()
	if err == nil && outcome.Exit != 0 {
		err = unexpected(path, outcome)
	}
	return outcome.Stdout, err
}

func unexpected(program string, outcome measure.Outcome) error {
	const shown = 400
	output := strings.TrimSpace(outcome.Stdout + outcome.Stderr)
	return fmt.Errorf("%s ended with status %d: %s", program, outcome.Exit, output[max(0, len(output)-shown):])
}

// number finds the number that a pattern's one group matches.
func number(pattern, text string) (int, bool) {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	value, err := strconv.Atoi(match[1])
	return value, err == nil
}
