package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"bmc"
	"bmc/frontend"
	"bmc/internal/memory"
	"bmc/system/source"
)

// Groups of flags that several commands take.
const (
	modelFlags  = " claims never possible grow module scope set"
	askingFlags = modelFlags + " k only"
	tuningFlags = " solver timeout memory arrays encoding without seed"
)

// command is one thing that bmc can do.
type command struct {
	name, operands, summary, flags, examples string
	run                                      func(*session, context.Context) error
}

// commands starts with the default one.
var commands = []command{{
	name: "check", operands: "FILE", summary: "answer the questions about a model", run: (*session).check,
	flags: askingFlags + tuningFlags + " count engine json html itf certificate v version stdin watch",
	examples: `
   bmc model.writ                              decide the questions in model.claims
   bmc -k 20 model.writ                        look only at runs of up to 20 moves
   bmc model.writ --never '(is door.state open)'
   bmc model.writ --only safe -v               show why one property holds
   bmc queue.spec --scope SEQ=3 --html queue.html
   bmc --json --timeout 30s model.writ
   bmc --watch model.writ                      check again at each save`,
}, {
	name: "run", operands: "FILE", summary: "step through a model", run: (*session).run,
	flags: modelFlags + " moves random replay only seed engine solver timeout memory stdin",
	examples: `
   bmc run model.writ                          choose each move; help lists what else to type
   bmc run model.writ --moves ann-looks,ann-takes
   bmc run queue.spec --random 50 --seed 7
   bmc run fixed.writ --replay report.json     see whether a fix kills an old bug`,
}, {
	name: "induct", operands: "FILE", summary: "say whether the invariants are inductive, or show a step that breaks one", run: (*session).induct,
	flags: "claims never grow module scope set only solver timeout memory json stdin",
	examples: `
   bmc induct ledger.spec
   bmc induct model.writ --never '(is door.state open)'     with one more invariant`,
}, {
	name: "test", operands: "PATH...", summary: "check every model under the paths against what its comments expect", run: (*session).test,
	flags: tuningFlags + " k engine junit",
	examples: `
   bmc test models --timeout 1m --junit report.xml
   ; expect atomic fails                       in a model (% in Spec): this finding is meant
   ; claims shared.claims                      in a model: its claims, where they lack its stem`,
}, {
	name: "graph", operands: "FILE", summary: "write the state graph as Graphviz DOT", run: (*session).graph,
	flags: modelFlags + " by timeout memory stdin",
	examples: `
   bmc graph model.writ | dot -Tsvg > model.svg
   bmc graph large.writ --by leader.phase,p1.state`,
}, {
	name: "query", operands: "MODEL NAME", summary: "answer a query in a Writ model's claims", run: (*session).query,
	flags: "claims grow at timeout memory stdin",
	examples: `
   bmc query model.writ waiting`,
}, {
	name: "compare", operands: "OLD NEW", summary: "say what a change to a Writ model preserved, lost and gained", run: (*session).compare,
	flags: tuningFlags + " k only claims never possible grow engine json git map stdin",
	examples: `
   bmc compare old.writ new.writ               put old.claims to both
   bmc compare --git HEAD~1 HEAD model.writ
   bmc compare old.writ new.writ --map renames.writ`,
}, {
	name: "export", operands: "FILE", summary: "write a model for another tool to standard output", run: (*session).export,
	flags: askingFlags + " timeout memory format stdin",
	examples: `
   bmc export --format smt2 -k 20 --only safe model.writ | z3 -in
   bmc export --format aiger --only safe model.writ > model.aig
   bmc export --format promela model.writ > model.pml
   bmc export --format writ --grow party=50 model.writ > fifty.writ`,
}, {
	name: "bench", operands: "FILE", summary: "put a model to each engine, and show verdict, time and memory", run: (*session).bench,
	flags: askingFlags + tuningFlags + " json stdin",
	examples: `
   bmc bench model.writ --only safe --timeout 1m`,
}}

const help = `{{.Usage}}

Usage:
   {{.UsageText}}{{range .VisibleCommands}}
   {{or .UsageText .FullName}}{{"\t"}}{{.Usage}}{{end}}

Examples:{{.Description}}

Flags:{{template "visibleFlagCategoryTemplate" .}}

Exit status:
   0  everything asked holds, or holds up to the bound
   1  a finding: something fails, or is n/a, unadmitted, stale or lost
   2  bad input or usage
   3  no finding, but something is left open
   4  the solver is missing or broke, or a self-check failed
`

// commands returns the program for the flag library. Its root is the default command once more.
func (s *session) commands() *cli.Command {
	flags := s.flags()
	build := func(c command) *cli.Command {
		built := &cli.Command{
			Name: c.name, Usage: c.summary, UsageText: "bmc " + c.name + " [flags] " + c.operands, Description: c.examples,
			CustomHelpTemplate: help, DisableSliceFlagSeparator: true,
			Action: func(ctx context.Context, line *cli.Command) error { return s.perform(ctx, c, line) },
			// As in "bmc model.writ --help".
			CommandNotFound: func(_ context.Context, line *cli.Command, _ string) { cli.HelpPrinter(s.console, help, line) },
			OnUsageError: func(_ context.Context, _ *cli.Command, err error, _ bool) error {
				return explainUsage(err, c, slices.Sorted(maps.Keys(flags)))
			},
		}
		for name := range strings.FieldsSeq(c.flags) {
			built.Flags = append(built.Flags, flags[name])
		}
		return built
	}
	root := build(commands[0])
	root.Name, root.UsageText, root.CustomRootCommandHelpTemplate = "bmc", "bmc [flags] FILE\tthe same as bmc check", help
	root.Usage = `bmc checks a model with an SMT solver: it proves each property, or shows a run that breaks it.
FILE is a Writ model (.writ, or - for standard input) or has Spec modules (.spec, .tex).
Flags may come before or after it.`
	root.Writer, root.HideVersion, root.ExitErrHandler = s.console, true, func(context.Context, *cli.Command, error) {}
	root.EnableShellCompletion, root.ConfigureShellCompletionCommand = true, func(c *cli.Command) {
		c.Hidden, c.UsageText, c.Usage = false, "bmc completion SHELL", "write the script that completes bmc's words in bash, zsh or fish"
	}
	for _, c := range commands {
		root.Commands = append(root.Commands, build(c))
		root.Command(c.name).HideHelpCommand = true
	}
	for name := range strings.FieldsSeq("sql derive control schema show") {
		root.Commands = append(root.Commands, &cli.Command{Name: name, Hidden: true, SkipFlagParsing: true, Action: func(context.Context, *cli.Command) error {
			return fmt.Errorf("there is no bmc %s; writ itself has it, as writ %[1]s\n"+
				"bmc checks the models that writ writes, as in: writ sql schema.sql | bmc --stdin", name)
		}})
	}
	return root
}

// perform runs a command if its flags and operands are right.
func (s *session) perform(ctx context.Context, c command, line *cli.Command) error {
	// The root's flags are taken before and after the name of any command.
	for _, flag := range line.Root().Flags {
		if name := flag.Names()[0]; flag.IsSet() && !slices.Contains(strings.Fields(c.flags), name) {
			return fmt.Errorf("%s does not apply to bmc %s", dashed(name), c.name)
		}
	}
	if s.version {
		s.console.print(version(ctx, s.options.Solver))
		return nil
	}
	s.line, s.files, s.options.Certify = line, line.Args().Slice(), s.certificates != ""
	if s.git {
		c.operands = "REV1 REV2 MODEL"
	}
	operands := strings.Fields(c.operands)
	if s.stdin && (s.git || len(s.files) == len(operands)) {
		return errors.New("--stdin stands for the model; name no file for it")
	} else if s.stdin {
		s.files = slices.Insert(s.files, 0, frontend.Stdin)
	}
	memory.SteerCollector(ctx, s.ceiling())
	if len(s.files) != len(operands) && (len(s.files) == 0 || !strings.HasSuffix(c.operands, "...")) {
		hint := ""
		if line == line.Root() && len(s.files) > 0 {
			var names []string
			for _, other := range line.VisibleCommands() {
				names = append(names, other.Name)
			}
			hint = source.DidYouMean(s.files[0], names)
		}
		return fmt.Errorf("expected %s, but got %s%s\nusage: bmc %s [flags] %s\nbmc --help has the flags and examples",
			strings.Join(operands, " and "), cmp.Or(strings.Join(s.files, ", "), "no file"), hint, c.name, c.operands)
	}
	return c.run(s, ctx)
}

// explainUsage adds what would be right to the flag library's complaint.
func explainUsage(err error, c command, flags []string) error {
	if flag, found := strings.CutPrefix(err.Error(), "flag needs an argument: "); found {
		return fmt.Errorf("%s needs a value", flag)
	}
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	number := strings.TrimPrefix(name, "k")
	switch {
	case !unknown:
		return err
	case slices.Contains(flags, name):
		return fmt.Errorf("%s does not apply to bmc %s", dashed(name), c.name)
	case strings.Trim(number, "0123456789") == "":
		return fmt.Errorf("unknown flag -%s; did you mean -k %s?", name, number)
	}
	for i := range flags {
		flags[i] = dashed(flags[i])
	}
	return fmt.Errorf("unknown flag %s%s", dashed(name), cmp.Or(source.DidYouMean(dashed(name), flags), "; bmc --help lists the flags"))
}

// release is set by scripts/release. Other builds go by the version that the Go toolchain stamps.
var release string

// version names this build and the solver that it would use.
func version(ctx context.Context, solver string) string {
	own := release
	if build, ok := debug.ReadBuildInfo(); ok && own == "" {
		own = build.Main.Version
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	found, err := bmc.SolverVersion(ctx, solver)
	if err != nil {
		found = "no solver: " + strings.ReplaceAll(err.Error(), "\n", " ")
	}
	return "bmc " + own + "\n" + source.Printable(found) + "\n"
}
