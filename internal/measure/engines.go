package measure

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"bmc/system/source"
)

// ErrDisagreement means that the two engines contradict each other, so that one of them is wrong.
var ErrDisagreement = errors.New("the engines disagree")

// RunError is a run of bmc that refused its input or broke.
type RunError struct {
	// Exit is the run's exit status, or -1 after a signal, and Message what it wrote to standard error.
	Exit    int
	Message string
}

func (e *RunError) Error() string { return e.Message }

// The exit statuses of bmc that come with no answers to compare.
const (
	exitBadInput = 2
	exitBroken   = 4
)

type comparison struct {
	Format    int         `json:"format"`
	Engines   []engineRun `json:"engines"`
	Questions []pairing   `json:"questions"`
}

type engineRun struct {
	Engine    string   `json:"engine"`
	Seconds   float64  `json:"seconds"`
	PeakBytes uint64   `json:"peak_bytes"`
	States    *big.Int `json:"states"`
	Exit      int      `json:"exit"`
}

// pairing is one question with each engine's answer.
type pairing struct {
	Module   string  `json:"module,omitempty"`
	Name     string  `json:"name"`
	Symbolic summary `json:"symbolic"`
	Explicit summary `json:"explicit"`
	Agree    bool    `json:"agree"`
}

type summary struct {
	Verdict string  `json:"verdict"`
	Moves   *int    `json:"moves"`
	Seconds float64 `json:"seconds"`
}

// Engines runs bmc with the given arguments once for each engine, one after the other, and writes their
// verdicts, times and memory side by side. Then it returns ErrDisagreement if they contradict each other.
// If a run is refused or breaks, the error is a *RunError. If the context ends, it writes what is settled.
func Engines(ctx context.Context, w io.Writer, executable string, args []string, asJSON bool) error {
	var input []byte
	if slices.Contains(args, "-") { // both runs read the model from standard input
		var err error
		if input, err = io.ReadAll(io.LimitReader(os.Stdin, source.MaxFileSize+1)); err != nil {
			return err
		}
	}
	c := comparison{Format: 1}
	var reports [2][]Report
	for i, engine := range []string{"symbolic", "explicit"} {
		if i > 0 && ctx.Err() != nil {
			break
		}
		run, found, err := runEngine(ctx, executable, engine, args, input)
		if err != nil {
			return err
		}
		c.Engines, reports[i] = append(c.Engines, run), found
	}
	c.Questions = pair(reports[0], reports[1])

	var err error
	if asJSON {
		err = json.NewEncoder(w).Encode(c)
	} else {
		err = c.writeTable(w)
	}
	if err == nil && slices.ContainsFunc(c.Questions, func(p pairing) bool { return !p.Agree }) {
		return ErrDisagreement
	}
	return err
}

func runEngine(ctx context.Context, executable, engine string, args []string, input []byte) (engineRun, []Report, error) {
	outcome, err := Run(ctx, Command{
		Path: executable, Args: append([]string{"--json", "--engine", engine}, args...), Input: bytes.NewReader(input),
	})
	if err != nil && outcome.Stdout == "" {
		return engineRun{}, nil, err
	}
	if outcome.Exit < 0 || outcome.Exit == exitBadInput || outcome.Exit >= exitBroken {
		return engineRun{}, nil, &RunError{outcome.Exit, cmp.Or(strings.TrimSpace(outcome.Stderr), "the "+engine+" engine was killed")}
	}
	reports, err := ReadReports(outcome.Stdout)
	run := engineRun{Engine: engine, Seconds: outcome.Elapsed.Seconds(), PeakBytes: outcome.Peak, Exit: outcome.Exit}
	if len(reports) == 1 {
		run.States = reports[0].States
	}
	return run, reports, err
}

// pair matches answers by their places, since a property, a law and a gap move may share a name. A run that
// was cut short may lack the last ones.
func pair(symbolic, explicit []Report) []pairing {
	pairs := []pairing{}
	for i := range max(len(symbolic), len(explicit)) {
		left, right := at(symbolic, i, Report{}), at(explicit, i, Report{})
		lefts, rights, unknown := left.Answers(), right.Answers(), Answer{Verdict: "unknown"}
		for j := range max(len(lefts), len(rights)) {
			a, b := at(lefts, j, unknown), at(rights, j, unknown)
			pairs = append(pairs, pairing{cmp.Or(left.Module, right.Module), cmp.Or(a.Name, b.Name), summarise(a), summarise(b), !a.Contradicts(b)})
		}
	}
	return pairs
}

func at[T any](list []T, i int, otherwise T) T {
	if i < len(list) {
		return list[i]
	}
	return otherwise
}

func summarise(answer Answer) summary {
	s := summary{Verdict: answer.Verdict, Seconds: answer.Seconds}
	if answer.Witness != nil {
		s.Moves = new(len(answer.Witness))
	}
	return s
}

func (s summary) String() string {
	text := s.Verdict
	if s.Moves != nil {
		text += " in " + english.Plural(*s.Moves, "move", "")
	}
	if s.Verdict == "unknown" || s.Verdict == "n/a" {
		return text
	}
	return text + ", " + Seconds(s.Seconds)
}

func (c comparison) writeTable(w io.Writer) error {
	var text bytes.Buffer
	table := tabwriter.NewWriter(&text, 0, 0, 4, ' ', 0)
	fmt.Fprintln(table, "\tsymbolic\texplicit")
	for _, p := range c.Questions {
		name, flag := p.Name, ""
		if p.Module != "" {
			name = p.Module + ": " + name
		}
		if !p.Agree {
			flag = "    ← DISAGREE"
		}
		fmt.Fprintf(table, "%s\t%s\t%s%s\n", source.Printable(name), p.Symbolic, p.Explicit, flag)
	}
	times, peaks, states := []string{"whole run"}, []string{"peak memory"}, ""
	for _, run := range c.Engines {
		times, peaks = append(times, Seconds(run.Seconds)), append(peaks, humanize.IBytes(run.PeakBytes))
		if run.States != nil {
			states = "states\t\t" + humanize.BigComma(new(big.Int).Set(run.States)) + "\n"
		}
	}
	fmt.Fprintf(table, "\t\t\n%s\n%s\n%s", strings.Join(times, "\t"), strings.Join(peaks, "\t"), states)
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := w.Write(regexp.MustCompile(` +\n`).ReplaceAll(text.Bytes(), []byte("\n")))
	return err
}

// Seconds shows a time to the precision that a single run deserves.
func Seconds(seconds float64) string {
	switch {
	case seconds < 0.9995:
		return fmt.Sprintf("%.0f ms", seconds*1000)
	case seconds < 9.995:
		return fmt.Sprintf("%.2f s", seconds)
	}
	return fmt.Sprintf("%.1f s", seconds)
}
