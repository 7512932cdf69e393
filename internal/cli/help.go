package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"bmc/engine/portfolio"
	"bmc/system/source"
)

const introduction = `bmc checks a model with an SMT solver: it proves each property, or shows a run that breaks it.
FILE is a Writ model (.writ, or - for standard input) or has Spec modules (.spec, .tex).
Flags may come before or after it.
`

const exitStatuses = `
Exit status:
  0  everything asked holds, or holds up to the bound
  1  a finding: something fails, or is n/a, unadmitted, stale or lost
  2  bad input or usage
  3  no finding, but something is unknown, or a possible was not reached within the bound
  4  the solver is missing or broke, or a self-check failed
`

func (c *command) usage() string {
	name := c.name
	if name == "check" {
		name = "[check]"
	}
	return "bmc " + name + " [flags] " + strings.Join(c.operands, " ")
}

// help describes the command on a line, and the whole program if the line names none.
func help(line *commandLine) string {
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	described := []*command{line.command}
	if !line.named {
		described = commands
		fmt.Fprint(columns, introduction, "\n")
	}
	fmt.Fprintln(columns, "Usage:")
	for _, c := range described {
		fmt.Fprintf(columns, "  %s\t%s\n", c.usage(), c.summary)
	}
	fmt.Fprintf(columns, "\nExamples:%s\n", line.command.examples)

	category := ""
	for _, flag := range line.command.flags {
		if category != categoryOf(flag) {
			category = categoryOf(flag)
			fmt.Fprintf(columns, "\n%s:\n", category)
		}
		fmt.Fprintln(columns, line.command.flagHelp(flag))
	}
	fmt.Fprint(columns, exitStatuses)
	_ = columns.Flush() // a strings.Builder cannot fail
	return out.String()
}

func (c *command) flagHelp(flag cli.Flag) string {
	name, usage := dashed(flag.Names()[0]), cmp.Or(c.usages[flag], flag.(cli.DocGenerationFlag).GetUsage())
	if parts := strings.Split(usage, "`"); len(parts) > 1 {
		name, usage = name+" "+parts[1], strings.Join(parts, "")
	}
	if single, ok := flag.(*cli.StringFlag); ok && single.Value != "" {
		usage += " (default " + single.Value + ")"
	}
	return fmt.Sprintf("  %-21s %s", name, usage)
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
	found, err := portfolio.SolverVersion(ctx, solver)
	if err != nil {
		found = "no solver: " + strings.ReplaceAll(err.Error(), "\n", " ")
	}
	return "bmc " + own + "\n" + source.Printable(found) + "\n"
}
