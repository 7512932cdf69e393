package suite

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bmc/bench/internal/results"
	"bmc/bench/internal/tool"
)

const (
	smallStates    = 2000
	startupRepeats = 5
)

// Startup times bmc with no flags on each small Writ model under a folder, in turns with a bare start of the
// solver. Each time is the median of a few runs.
func (r *Runner) Startup(ctx context.Context, folder string) error {
	if !r.wants(results.Auto) {
		return nil
	}
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		c := results.Case{Group: results.Startup, Family: name}
		if err != nil || filepath.Ext(name) != ".writ" || !r.selects(c) {
			return cmp.Or(err, ctx.Err())
		}
		path := filepath.Join(folder, name)
		job := tool.Job{Case: c, Model: path, Flags: claimsFor(path), Folder: r.Scratch, Timeout: time.Second}
		// A library has no states, and a large model takes too long to count.
		counted := r.Kit.Run(ctx, results.Explicit, job)
		if counted.States == 0 || counted.States > smallStates {
			return ctx.Err()
		}
		job.Timeout = r.Limits[results.Startup]
		tools, runs := []string{results.Auto, results.Solver}, map[string][]results.Row{}
		for _, name := range slices.Repeat(tools, startupRepeats) {
			runs[name] = append(runs[name], r.Kit.Run(ctx, name, job))
		}
		for _, name := range tools {
			slices.SortFunc(runs[name], func(a, b results.Row) int { return cmp.Compare(a.Cost(), b.Cost()) })
			median := runs[name][startupRepeats/2]
			fmt.Fprintf(r.Progress, "[start] %-36s %-9s", c, name)
			r.record(median)
			if median.Verdict == results.Broke || name == results.Auto && median.Answered() && median.Verdict != counted.Verdict {
				r.Faults = append(r.Faults, fmt.Sprintf("%s, %s: %s, where explicit search says %s. %s", c, name, median.Verdict, counted.Verdict, median.Note))
			}
		}
		return ctx.Err()
	})
}

// claimsFor names the only claims file beside a model that has none of its own, as variants of a model share one.
func claimsFor(model string) []string {
	if _, err := os.Stat(strings.TrimSuffix(model, ".writ") + ".claims"); err == nil {
		return nil
	}
	folder := filepath.Dir(model)
	if beside, _ := fs.Glob(os.DirFS(folder), "*.claims"); len(beside) == 1 {
		return []string{"--claims", filepath.Join(folder, beside[0])}
	}
	return nil
}
