package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v3"

	"bmc"
)

// The categories of flags.
const (
	questions = "Questions"
	writOnly  = "Questions, for Writ"
	specOnly  = "Questions, for Spec"
	search    = "Search"
	output    = "Writing"
)

// settings is a command line, read and checked.
type settings struct {
	line    *cli.Command
	files   []string
	loading bmc.LoadOptions
	options bmc.Options
	timeout time.Duration

	json, version, stdin, watching, git              bool
	html, itf, certificates, format, junit, replayed string
	moves, by                                        []string
	random, at                                       *int
}

// flags returns all flags, by name. They write to the settings. A word in backquotes names a flag's value.
func (s *settings) flags() map[string]cli.Flag {
	all := map[string]cli.Flag{}
	parsed := func(category, name, usage string, parse func(string) error) {
		all[name] = &cli.StringFlag{Category: category, Name: name, Usage: usage, Action: func(_ context.Context, _ *cli.Command, value string) error {
			// An unset shell variable, as in -k "$K", would otherwise mean the default.
			if strings.TrimSpace(value) == "" {
				return fmt.Errorf("%s needs a value", dashed(name))
			}
			return parse(value)
		}}
	}
	text := func(category, name string, to *string, usage string) {
		parsed(category, name, usage, func(value string) error { *to = value; return nil })
	}
	number := func(category, name string, to **int, of, usage string) {
		parsed(category, name, usage, func(value string) error {
			n, err := strconv.ParseUint(value, 10, 31)
			if *to = new(int(n)); err != nil {
				return fmt.Errorf("%s takes %s from 0 to 2147483647, not %s", dashed(name), of, value)
			}
			return nil
		})
	}
	commas := func(category, name string, to *[]string, usage string) {
		all[name] = &cli.StringSliceFlag{Category: category, Name: name, Usage: usage, Action: func(_ context.Context, _ *cli.Command, values []string) error {
			if *to = splitAtCommas(strings.Join(values, ",")); len(*to) == 0 {
				return fmt.Errorf("%s needs a value", dashed(name))
			}
			return nil
		}}
	}
	list := func(category, name string, to *[]string, usage string) {
		all[name] = &cli.StringSliceFlag{Category: category, Name: name, Destination: to, Usage: usage}
	}
	toggle := func(category, name string, to *bool, usage string) {
		all[name] = &cli.BoolFlag{Category: category, Name: name, Destination: to, Usage: usage, HideDefault: true}
	}

	number(questions, "k", &s.options.Bound, "a number of moves", "look at runs of at most `N` moves; without it, at runs of any length")
	list(questions, "only", &s.options.Only, "ask only the question called `NAME`, or whether the move of that name can fire")
	text(writOnly, "claims", &s.loading.Claims, "read the questions from `FILE`, not from the .claims file named like the model")
	list(questions, "never", &s.loading.Never, "ask that no reachable state satisfies `GUARD`")
	list(questions, "possible", &s.loading.Possible, "ask that some reachable state satisfies `GUARD`")
	list(writOnly, "grow", &s.loading.Grow, "check with `TYPE=N` members, or with TYPE=any for every number of them")
	text(specOnly, "module", &s.loading.Module, "check only the module called `NAME`")
	list(specOnly, "scope", &s.loading.Scope, "override a scope `SETTING`, such as SEQ=3")
	list(specOnly, "set", &s.loading.Set, "override a constant, as `NAME=EXP`")

	text(search, "engine", &s.options.Engine, "`E` is symbolic (the solver), explicit (breadth-first search), diagrams or auto (all, the default)")
	toggle(questions, "count", &s.options.Count, "count the states, edges and dead ends, however long that takes")
	parsed(search, "seed", "vary what is random by the number `S`", s.readSeed)
	text(search, "solver", &s.options.Solver, "run `CMD` as the SMT-LIB 2 solver; the default is $BMC_SOLVER, or else z3")
	parsed(search, "timeout", "stop after `TIME`, such as 30s or 5m; what is open then is unknown", s.readTimeout)
	parsed(search, "memory", "stop when bmc and its solvers hold `SIZE`, such as 4GiB", s.readMemory)
	text(search, "arrays", &s.options.Arrays, "`HOW` the solver gets arrays: flat (one variable a cell), native or auto (by size, the default)")
	text(search, "encoding", &s.options.Encoding, "`HOW` runs are unrolled: tuned, or textbook as a baseline")
	list(search, "without", &s.options.Without, "switch off a `TECHNIQUE`: "+strings.Join(bmc.Techniques(), ", "))

	toggle(output, "json", &s.json, "report in JSON, one line for each model or module")
	text(output, "html", &s.html, "write a page that steps through the traces to `FILE`")
	text(output, "itf", &s.itf, "write each trace to `DIR`/NAME.itf.json")
	text(output, "certificate", &s.certificates, "write each proof to `DIR`/NAME.smt2, for an SMT solver to confirm")
	toggle(output, "v", &s.options.Explain, "print each proof's invariant and ranking")
	text(output, "format", &s.format, "`FORMAT` is smt2, aiger, promela or writ")
	text(output, "junit", &s.junit, "write the report that CI systems show to `FILE`")
	commas(output, "by", &s.by, "draw one node for all states that agree on `SLOT,…`")

	commas("", "moves", &s.moves, "take the moves `A,B,…` and print the trace")
	number("", "random", &s.random, "a number of moves", "take `N` random moves and print the trace")
	text("", "replay", &s.replayed, "follow the witnesses in `REPORT`, which --json wrote")
	number("", "at", &s.at, "the number of a state", "answer in the `N`th state of a breadth-first search; the initial state is 0")
	toggle("", "git", &s.git, "take the operands as REV1 REV2 MODEL: two git revisions of one model")
	text("", "map", &s.loading.Map, "read the (map OLD => NEW) renames between the two models from `FILE`")
	toggle("", "stdin", &s.stdin, "read the Writ model from standard input, in place of the first operand")
	toggle("", "watch", &s.watching, "check again whenever the model, its claims or a file that it loads is saved")
	toggle("", "version", &s.version, "show the versions of bmc and of the solver")
	return all
}

func (s *settings) readSeed(value string) (err error) {
	if s.options.Seed, err = strconv.ParseUint(value, 10, 64); err != nil {
		return fmt.Errorf("--seed takes a whole number from 0 up, not %s", value)
	}
	return nil
}

func (s *settings) readTimeout(value string) (err error) {
	if s.timeout, err = time.ParseDuration(value); err != nil || s.timeout <= 0 {
		return fmt.Errorf("--timeout takes a time with its unit, such as 30s or 5m, not %s", value)
	}
	return nil
}

func (s *settings) readMemory(value string) (err error) {
	if s.options.Memory, err = humanize.ParseBytes(value); err != nil || s.options.Memory < humanize.MByte {
		return fmt.Errorf("--memory takes a size of at least 1MB with its unit, such as 500MB or 4GiB, not %s", value)
	}
	s.loading.Memory = s.options.Memory
	return nil
}

func dashed(name string) string { return "--"[:min(len(name), 2)] + name }

// splitAtCommas splits a list at the commas that are outside brackets and strings.
func splitAtCommas(list string) []string {
	var items []string
	depth, quoted, start := 0, false, 0
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return slices.DeleteFunc(append(items, strings.TrimSpace(list[start:])), func(item string) bool { return item == "" })
}
