// Command bench measures bmc against textbook unrolling, SPIN and ABC. Run it from the repository's root with
// "go run ./bench"; docs/benchmarks.md has the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"bmc/bench/internal/family"
	"bmc/bench/internal/results"
	"bmc/bench/internal/suite"
	"bmc/bench/internal/tool"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	o, err := parseOptions(os.Args[1:])
	if err == nil {
		err = run(ctx, o)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o *options) error {
	if o.write != "" {
		return writeFamily(o)
	}
	var saved *results.Results
	if o.render || o.reuse {
		var err error
		if saved, err = results.Load(filepath.Join(o.folder, results.DataFile)); err != nil {
			return err
		}
	}
	if o.render {
		return saved.Save(o.folder)
	}
	runner, err := measureAll(ctx, o)
	if err != nil {
		return err
	}
	if len(runner.Results.Rows) == 0 {
		return errors.New("nothing was run: no case and installed tool match the selection")
	}
	if !o.quick {
		if err := report(o, runner, saved); err != nil {
			return err
		}
	}
	if len(runner.Faults) > 0 {
		return errors.New("these runs broke or disagree:\n" + strings.Join(runner.Faults, "\n"))
	}
	fmt.Printf("No disagreement in %d runs.\n", len(runner.Results.Rows))
	return nil
}

func report(o *options, runner *suite.Runner, saved *results.Results) error {
	if saved != nil {
		runner.Results.Inherit(saved)
	}
	for _, section := range runner.Results.Sections() {
		if section.Text != "" {
			fmt.Println(section.Text)
		}
	}
	if !o.save {
		return nil
	}
	return runner.Results.Save(o.folder)
}

// mayGiveUp lists the tools that need not answer even a small case.
var mayGiveUp = []string{results.Writ, results.PDR, results.Diagrams}

func measureAll(ctx context.Context, o *options) (*suite.Runner, error) {
	scratch, err := os.MkdirTemp("", "bmc-bench")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	kit := tool.Kit{Solver: o.solver, Memory: o.memory}
	if kit.BMC, err = findBMC(ctx, o.bmc, scratch); err != nil {
		return nil, err
	}
	runner := &suite.Runner{
		Kit: kit, Scratch: scratch, Seed: o.seed, Cases: o.cases, Tools: o.tools, Progress: os.Stderr,
		Limits: map[results.Group]time.Duration{
			results.Target: o.limit, results.Shallow: o.limit, results.States: o.limit, results.Startup: o.limit,
			results.Sweep: o.sweepLimit, results.Outside: o.modelLimit, results.Counted: 2 * o.modelLimit,
		},
		Results: &results.Results{
			Date: time.Now().Format(time.DateOnly), Hardware: hardware(), Versions: kit.Versions(ctx), Seed: o.seed,
		},
	}
	if o.models != "" {
		return runner, runner.Outside(ctx, o.models, o.count)
	}
	if o.quick {
		runner.Limits[results.Sweep] = o.limit
		if err := runner.Run(ctx, suite.Quick()); err != nil {
			return nil, err
		}
		for _, row := range runner.Results.Rows {
			if !row.Answered() && row.Verdict != results.Broke && !slices.Contains(mayGiveUp, row.Tool) {
				runner.Faults = append(runner.Faults, fmt.Sprintf("%s, %s: no answer (%s)", row.Case, row.Tool, row.Time()))
			}
		}
		return runner, nil
	}
	if err := runner.Startup(ctx, o.small); err != nil {
		return nil, err
	}
	return runner, runner.Run(ctx, suite.Full())
}

// findBMC returns the absolute path of the given binary, or of one that it builds.
func findBMC(ctx context.Context, given, scratch string) (string, error) {
	if given != "" {
		path, err := exec.LookPath(given)
		if err != nil {
			return "", err
		}
		return filepath.Abs(path)
	}
	path := filepath.Join(scratch, "bmc")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", path, "./cmd/bmc").CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build ./cmd/bmc; run the benchmark from the repository's root\n%s", output)
	}
	return path, nil
}

// writeFamily writes one member of a family, given as NAME-N, with all its questions.
func writeFamily(o *options) error {
	var names []string
	for _, f := range family.All {
		names = append(names, f.Name)
		size, isMember := strings.CutPrefix(o.write, f.Name+"-")
		if n, err := strconv.Atoi(size); isMember && err == nil {
			path, err := f.Write(o.folder, n, o.seed, f.Questions)
			if err == nil {
				fmt.Println(path)
			}
			return err
		}
	}
	return fmt.Errorf("--write takes FAMILY-N, such as commit-7; the families are %s", strings.Join(names, ", "))
}
