package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"bmc/bench/internal/results"
)

type options struct {
	quick, render, reuse, save, count bool
	write, folder, small, models      string
	bmc, solver                       string
	cases                             *regexp.Regexp
	tools                             []string
	seed, memory                      uint64
	limit, sweepLimit, modelLimit     time.Duration
}

func parseOptions(args []string) (*options, error) {
	o := &options{cases: regexp.MustCompile(""), memory: 4 << 30}
	flags := flag.NewFlagSet("go run ./bench", flag.ExitOnError)
	flags.BoolVar(&o.quick, "quick", false, "only check, on small cases, that all tools agree")
	flags.BoolVar(&o.render, "render", false, "run nothing, and redraw the tables and plots from the saved results")
	flags.BoolVar(&o.reuse, "reuse", false, "take the rows that are not run now from the saved results")
	flags.BoolVar(&o.save, "save", false, "save results, tables and plots even though the run is not the standard one")
	flags.StringVar(&o.write, "write", "", "run nothing, and write the files of `FAMILY-N` into the folder given by --out")
	flags.StringVar(&o.folder, "out", "docs", "the `folder` of benchmarks.json, benchmarks.md and plots/")
	flags.StringVar(&o.small, "small", "specs", "the `folder` whose small Writ models measure start-up")
	flags.StringVar(&o.bmc, "bmc", "", "measure this `binary`, not a fresh build")
	flags.StringVar(&o.solver, "solver", cmp.Or(os.Getenv("BMC_SOLVER"), "z3"), "the solver's `command`")
	flags.Uint64Var(&o.seed, "seed", 0, "rename entities and shuffle moves, unless 0")
	flags.DurationVar(&o.limit, "limit", 30*time.Second, "the time for a large case")
	flags.DurationVar(&o.sweepLimit, "sweep-limit", time.Second, "the time for one size of a sweep")
	flags.StringVar(&o.models, "models", "", "only score bmc on a `folder` of NAME.writ and NAME.claims, against its expected.json if it has one")
	flags.DurationVar(&o.modelLimit, "model-limit", 10*time.Second, "the time for one of the --models; twice that with --count")
	flags.BoolVar(&o.count, "count", false, "with --models, ask for the numbers of states and edges too")
	flags.BoolFunc("targets", "run only the cases that the targets are measured on: no sweeps", func(string) error {
		o.cases = regexp.MustCompile(`^(target|shallow|states|startup) `)
		return nil
	})
	flags.Func("memory", "the `size` of memory for one run (default 4GiB)", func(text string) (err error) {
		o.memory, err = humanize.ParseBytes(text)
		return err
	})
	flags.Func("case", "run only the cases that match a `regexp`, such as target, sweep, 'german-4 ' or k=20", func(text string) (err error) {
		o.cases, err = regexp.Compile(text)
		return err
	})
	flags.Func("tool", "run only these `tools`, separated by commas, or ours: "+strings.Join(selectable, ", "), o.addTools)
	if err := flags.Parse(args); err != nil {
		return nil, err
	}

	isStandard, hasFolder := true, false
	flags.Visit(func(f *flag.Flag) {
		hasFolder = hasFolder || f.Name == "out"
		isStandard = isStandard && slices.Contains([]string{"out", "small", "bmc"}, f.Name)
	})
	o.save = o.save || isStandard
	switch {
	case flags.NArg() > 0:
		return nil, fmt.Errorf("unexpected argument %s; select cases with --case", flags.Arg(0))
	case o.write != "" && !hasFolder:
		return nil, errors.New("--write needs --out FOLDER")
	case o.count && o.models == "":
		return nil, errors.New("--count needs --models FOLDER")
	case strings.TrimSpace(o.solver) == "" || o.limit <= 0 || o.sweepLimit <= 0 || o.modelLimit <= 0:
		return nil, errors.New("the solver must have a name, and the limits must be positive")
	}
	return o, nil
}

// selectable leaves out the bare solver, which always runs in turns with auto.
var selectable = slices.DeleteFunc(slices.Clone(results.Tools), func(tool string) bool { return tool == results.Solver })

func (o *options) addTools(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		switch {
		case name == "ours":
			o.tools = append(o.tools, results.Ours...)
		case slices.Contains(selectable, name):
			o.tools = append(o.tools, name)
		default:
			return fmt.Errorf("there is no tool %q", name)
		}
	}
	return nil
}
