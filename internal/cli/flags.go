package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"bmc/engine/portfolio"
)

// The categories of flags, in the order of the help.
const (
	questions = "Questions"
	writOnly  = "Writ models"
	specOnly  = "Spec modules"
	search    = "Search"
	output    = "Output"
	general   = "General"
)

const defaultSolver = "z3"

// A word in backquotes names the flag's value.
var (
	boundFlag = text(questions, "k", "", "look at runs of at most `N` moves; without it, at runs of any length")
	onlyFlag  = repeated(questions, "only", "ask only the property, law, gap move or dead-end called `NAME`")

	claimsFlag   = text(writOnly, "claims", "", "read the questions from `FILE`, not from the .claims file named like the model")
	neverFlag    = repeated(writOnly, "never", "ask that no reachable state satisfies `GUARD`")
	possibleFlag = repeated(writOnly, "possible", "ask that some reachable state satisfies `GUARD`")

	moduleFlag = text(specOnly, "module", "", "check only the module called `NAME`")
	scopeFlag  = repeated(specOnly, "scope", "override a scope `SETTING`, such as SEQ=3")

	engineFlag = text(search, "engine", "auto", "`E` is symbolic (the solver), explicit (breadth-first search) or auto (both)")
	solverFlag = &cli.StringFlag{
		Category: search, Name: "solver", Value: defaultSolver, EnvVars: []string{"BMC_SOLVER"},
		Usage: "run `CMD` as the SMT-LIB 2 solver; also $BMC_SOLVER",
	}
	timeoutFlag  = text(search, "timeout", "", "stop after `TIME`, such as 30s or 5m; what is open then is unknown")
	memoryFlag   = text(search, "memory", "", "stop when bmc and its solvers hold `SIZE`, such as 4GiB")
	arraysFlag   = text(search, "arrays", "flat", "`HOW` the solver gets arrays: native, or flat as one variable a cell")
	encodingFlag = text(search, "encoding", "tuned", "`HOW` runs are unrolled: tuned, or textbook as a baseline")
	withoutFlag  = repeated(search, "without", "switch off a `TECHNIQUE`: "+strings.Join(portfolio.Techniques, ", "))

	jsonFlag        = &cli.BoolFlag{Category: output, Name: "json", Usage: "report in JSON, one line for each model or module"}
	htmlFlag        = text(output, "html", "", "write a page that steps through the traces to `FILE`")
	itfFlag         = text(output, "itf", "", "write each trace to `DIR`/NAME.itf.json")
	certificateFlag = text(output, "certificate", "", "write each proof to `DIR`/NAME.smt2, for any solver to confirm")
	verboseFlag     = &cli.BoolFlag{Category: output, Name: "v", Usage: "print each proof's invariant and ranking"}
	formatFlag      = text(output, "format", "", "`FORMAT` is smt2, aiger or promela")

	helpFlag    = &cli.BoolFlag{Category: general, Name: "help", Aliases: []string{"h"}, Usage: "show this help"}
	versionFlag = &cli.BoolFlag{Category: general, Name: "version", Usage: "show the versions of bmc and of the solver"}

	modelFlags  = []cli.Flag{boundFlag, onlyFlag, claimsFlag, neverFlag, possibleFlag, moduleFlag, scopeFlag}
	tuningFlags = []cli.Flag{solverFlag, timeoutFlag, memoryFlag, arraysFlag, encodingFlag, withoutFlag}
)

func text(category, name, value, usage string) *cli.StringFlag {
	return &cli.StringFlag{Category: category, Name: name, Value: value, Usage: usage}
}

func repeated(category, name, usage string) *cli.StringSliceFlag {
	return &cli.StringSliceFlag{Category: category, Name: name, Usage: usage + "; repeatable", KeepSpace: true}
}

// commands starts with the default one.
var commands = []*command{{
	name: "check", summary: "answer the questions about a model", operands: []string{"FILE"},
	flags: slices.Concat(modelFlags, []cli.Flag{engineFlag}, tuningFlags,
		[]cli.Flag{jsonFlag, htmlFlag, itfFlag, certificateFlag, verboseFlag, helpFlag, versionFlag}),
	run: (*session).check,
	examples: `
  bmc model.writ                              decide the questions in model.claims
  bmc -k 20 model.writ                        look only at runs of up to 20 moves
  bmc model.writ --never '(is door.state open)'
  bmc model.writ --only safe -v               show why one property holds
  bmc queue.spec --scope SEQ=3 --html queue.html
  bmc --json --timeout 30s model.writ`,
}, {
	name: "compare", summary: "say what a change to a Writ model preserved, lost and gained", operands: []string{"OLD", "NEW"},
	flags: slices.Concat([]cli.Flag{boundFlag, onlyFlag, claimsFlag, neverFlag, possibleFlag, engineFlag}, tuningFlags,
		[]cli.Flag{jsonFlag, helpFlag}),
	usages: map[cli.Flag]string{onlyFlag: "compare only the property or law called `NAME`; repeatable"},
	run:    (*session).compare,
	examples: `
  bmc compare old.writ new.writ               put old.claims to both
  git show HEAD:model.writ | bmc compare - model.writ --claims model.claims`,
}, {
	name: "export", summary: "write a model for another tool to standard output", operands: []string{"FILE"},
	flags: slices.Concat(modelFlags, []cli.Flag{timeoutFlag, formatFlag, helpFlag}),
	run:   (*session).export,
	examples: `
  bmc export --format smt2 -k 20 --only safe model.writ | z3 -in
  bmc export --format aiger --only safe model.writ > model.aig
  bmc export --format promela model.writ > model.pml`,
}, {
	name: "bench", summary: "put a model to each engine, and show verdict, time and memory", operands: []string{"FILE"},
	flags: slices.Concat(modelFlags, tuningFlags, []cli.Flag{jsonFlag, helpFlag}),
	run:   (*session).bench,
	examples: `
  bmc bench model.writ --only safe --timeout 1m`,
}}
