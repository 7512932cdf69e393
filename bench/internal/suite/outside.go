package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bmc/bench/internal/results"
	"bmc/bench/internal/tool"
)

// Outside scores bmc on each NAME.writ of a folder that has a NAME.claims. The folder's expected.json, if it has one,
// gives the right answers by NAME.
func (r *Runner) Outside(ctx context.Context, folder string, count bool) error {
	var expected map[string]*tool.Expected
	path := filepath.Join(folder, "expected.json")
	if text, err := os.ReadFile(path); err == nil {
		if err := json.Unmarshal(text, &expected); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	group := results.Outside
	if count {
		group = results.Counted
	}
	for _, file := range files {
		name, isClaims := strings.CutSuffix(file.Name(), ".claims")
		c := results.Case{Group: group, Family: name}
		if !isClaims || !r.selects(c) {
			continue
		}
		fmt.Fprintf(r.Progress, "%-44s", name)
		row := r.Kit.Score(ctx, tool.Job{Case: c, Model: filepath.Join(folder, name+".writ"), Timeout: r.Limits[group]}, count, expected[name])
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if r.record(row); row.Verdict == results.Broke {
			r.Faults = append(r.Faults, name+": "+row.Note)
		}
	}
	return nil
}
