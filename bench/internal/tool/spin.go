package tool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bmc/internal/measure"
)

// SPIN must be told the depth of its stack, and clears all of it at the start. So that it is charged for no
// more than it needs, the depth starts small and grows until a search fits, and only that search counts.
const (
	firstSpinDepth  = 10_000
	spinDepthGrowth = 4
)

// briefSearch is how long a verifier may run without optimisation. Optimising a large one takes up to a minute,
// and gains little on a search that is mostly the clearing of its hash table.
const briefSearch = 200 * time.Millisecond

func (r *run) spin(ctx context.Context) error {
	if err := r.export(ctx, "promela", "model.pml"); err != nil {
		return err
	}
	if _, err := r.prepare(ctx, "spin", "-a", "model.pml"); err != nil {
		return err
	}
	limit, prepared := r.job.Timeout, r.row.Preparation
	r.job.Timeout = min(limit, briefSearch)
	if err := r.verify(ctx, "-O0"); !errors.Is(err, errStopped) {
		return err
	}
	r.job.Timeout, r.row.Preparation = limit, prepared
	return r.verify(ctx, "-O2")
}

// verify compiles SPIN's verifier and runs it.
func (r *run) verify(ctx context.Context, optimisation string) error {
	if _, err := r.prepare(ctx, "cc", optimisation, "-w", "-DSAFETY", "-DNOFAIR", "-DNOBOUNDCHECK", "-o", "pan", "pan.c"); err != nil {
		return err
	}
	for depth := firstSpinDepth; ; depth *= spinDepthGrowth {
		outcome, err := r.timed(ctx, measure.Command{
			Path: filepath.Join(r.job.Folder, "pan"), Args: []string{"-n", "-b", fmt.Sprint("-m", depth)}, Dir: r.job.Folder,
		})
		if err != nil {
			return err
		}
		says := func(text string) bool { return strings.Contains(outcome.Stdout, text) }
		switch {
		case says("pan:1: assertion violated"):
			r.row.Verdict = r.job.verdict(true)
			return nil
		case says("max search depth too small") || says("depth limit reached"):
			// The trail of a search that went too deep is as long as the stack, and of no use.
			if err := os.RemoveAll(filepath.Join(r.job.Folder, "model.pml.trail")); err != nil {
				return err
			}
		case says("errors: 0") && !says("Search not completed"):
			r.row.Verdict = r.job.verdict(false)
			r.row.States, _ = number(`(\d+) states, stored`, outcome.Stdout)
			return nil
		default:
			return unexpected("SPIN's verifier", outcome)
		}
	}
}
