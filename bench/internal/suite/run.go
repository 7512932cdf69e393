package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"bmc/bench/internal/family"
	"bmc/bench/internal/results"
	"bmc/bench/internal/tool"
	"bmc/internal/measure"
)

// Runner runs entries one tool at a time, so that each has the machine to itself.
type Runner struct {
	Kit tool.Kit
	// Scratch is an empty folder, by its absolute path.
	Scratch string
	Seed    uint64
	// Limits has the time for one run in each group.
	Limits map[results.Group]time.Duration
	// Cases selects by a case's group and name, as in "target commit-30 atomic k=20". Tools selects unless empty.
	Cases    *regexp.Regexp
	Tools    []string
	Progress io.Writer

	// Results gathers the rows, and Faults the errors and disagreements.
	Results *results.Results
	Faults  []string
}

// Run runs the selected parts of the entries.
func (r *Runner) Run(ctx context.Context, entries []Entry) error {
	for i, entry := range entries {
		tools := entry.Tools
		for _, n := range entry.Sizes {
			entry.N = n
			if tools = r.usable(tools); len(tools) == 0 || !r.selects(entry.Case) {
				continue
			}
			job, known, err := r.prepare(ctx, entry.Case)
			if errors.Is(err, errAbsent) {
				r.miss(hierDirFile)
				break
			}
			if err != nil {
				return err
			}
			var rows []results.Row
			for _, name := range tools {
				fmt.Fprintf(r.Progress, "[%2d/%d] %-36s %-9s", i+1, len(entries), entry.Case, name)
				job.Timeout = r.limit(entry.Group, name, rows)
				row := r.Kit.Run(ctx, name, job)
				if ctx.Err() != nil {
					return ctx.Err()
				}
				if rows = append(rows, row); !row.Answered() {
					tools = without(tools, name)
				}
				r.record(row)
			}
			r.Faults = append(r.Faults, known.faults(rows)...)
		}
	}
	return nil
}

// limit is a tool's time for a case on which others have run. Only ABC's better engine counts, so bmc3 gets no longer
// than pdr took. Textbook unrolling gets less too, so that the whole run stays short.
func (r *Runner) limit(group results.Group, name string, earlier []results.Row) time.Duration {
	limit := r.Limits[group]
	if name == results.Textbook {
		return limit * 2 / 3
	}
	for _, row := range earlier {
		if name == results.BMC3 && row.Tool == results.PDR {
			limit = min(limit, max(time.Second, time.Duration(row.Cost()*float64(time.Second))))
		}
	}
	return limit
}

func (r *Runner) selects(c results.Case) bool {
	return r.Cases.MatchString(fmt.Sprint(c.Group, " ", c))
}

func (r *Runner) wants(name string) bool { return len(r.Tools) == 0 || slices.Contains(r.Tools, name) }

// usable keeps the tools that are selected and installed.
func (r *Runner) usable(tools []string) []string {
	return slices.DeleteFunc(slices.Clone(tools), func(name string) bool {
		program := r.Kit.Lacks(name)
		if program != "" && r.wants(name) {
			r.miss(program)
		}
		return program != "" || !r.wants(name)
	})
}

func (r *Runner) miss(name string) {
	if !slices.Contains(r.Results.Missing, name) {
		r.Results.Missing = append(r.Results.Missing, name)
		fmt.Fprintf(r.Progress, "%s is missing, and is skipped\n", name)
	}
}

func (r *Runner) record(row results.Row) {
	r.Results.Rows = append(r.Results.Rows, row)
	fmt.Fprintf(r.Progress, " %-8s %8s %9s  %s\n", row.Verdict, measure.Seconds(row.Seconds), humanize.IBytes(row.PeakBytes), row.Note)
}

// prepare writes a case's files, and says what is known of its answer.
func (r *Runner) prepare(ctx context.Context, c results.Case) (tool.Job, known, error) {
	job := tool.Job{Case: c, Folder: r.Scratch}
	if c.Family == hierDir {
		job.Model, job.Flags = filepath.FromSlash(hierDirFile), []string{"--module", "Flat", "--scope", fmt.Sprint("SEQ=", c.N)}
		only, err := r.hierDirInvariants(ctx)
		job.Flags = append(job.Flags, only...)
		return job, known{moves: family.NoWitness}, err
	}
	f := family.Named(c.Family)
	q := f.Question(c.Question)
	k := known{isPossible: q.Modality == "possible", moves: q.Moves(c.N), bound: c.Bound, states: f.States[c.N]}
	job.Flags, job.IsPossible, job.HasWitness = []string{"--only", q.Name}, k.isPossible, k.hasWitness()
	var err error
	job.Model, err = f.Write(r.Scratch, c.N, r.Seed, []family.Question{q})
	return job, k, err
}

var errAbsent = errors.New("the model is absent")

// hierDirInvariants returns the flags that select the flat directory's invariants.
func (r *Runner) hierDirInvariants(ctx context.Context) ([]string, error) {
	if _, err := os.Stat(hierDirFile); errors.Is(err, fs.ErrNotExist) {
		return nil, errAbsent
	}
	// The exit status is about the answers, and only the names matter here.
	output, failure := exec.CommandContext(ctx, r.Kit.BMC,
		"--json", "--engine", "explicit", "-k", "0", "--module", "Flat", "--scope", "SEQ=1", hierDirFile).Output()
	reports, err := measure.ReadReports(string(output))
	var flags []string
	for _, report := range reports {
		for _, answer := range report.Properties {
			if answer.Modality == "invariant" {
				flags = append(flags, "--only", answer.Name)
			}
		}
	}
	if len(flags) == 0 {
		return nil, errors.Join(errors.New(hierDirFile+" has no module Flat with invariants"), failure, err)
	}
	return flags, nil
}
