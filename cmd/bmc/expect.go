package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"
	"github.com/urfave/cli/v3"

	"bmc"
	"bmc/report"
	"bmc/system/source"
)

// remarks is what a model's comments tell bmc test.
type remarks struct {
	library bool
	claims  string
	runs    []*trial
}

// trial is one check of a model, with what is expected of it.
type trial struct {
	flags    string
	expected []expectation
}

// expectation is the words after "expect": a name, verdicts joined by "|", and perhaps the length of the witness.
type expectation []string

var verdictWords = []string{"holds", "fails", "bounded", "unknown", "n/a", "unadmitted", "stale"}

// readRemarks reads the comments that fill a line.
func readRemarks(text, commentSign string) remarks {
	r := remarks{runs: []*trial{{}}}
	pattern := regexp.MustCompile(`(?m)^[ \t]*` + commentSign + `+[ \t]*(expect|claims|run:|library):?(?:[ \t]+(.*?))?[ \t]*$`)
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		last := r.runs[len(r.runs)-1]
		switch word, rest := match[1], match[2]; {
		case word == "library" && rest == "":
			r.library = true
		case word == "claims" && strings.HasSuffix(rest, ".claims"):
			r.claims = rest
		case word == "run:" && (rest == "" || rest[0] == '-'):
			r.runs = append(r.runs, &trial{flags: rest})
		case word == "expect" && rest != "":
			last.expected = append(last.expected, strings.Fields(rest))
		}
	}
	if len(r.runs) > 1 && !slices.ContainsFunc(r.runs[0].expected, expectation.hasVerdict) {
		r.runs = r.runs[1:]
	}
	return r
}

func (e expectation) verdicts() []string {
	if len(e) < 2 {
		return nil
	}
	return strings.Split(e[1], "|")
}

func (e expectation) hasVerdict() bool {
	return len(e) > 1 && !slices.ContainsFunc(e.verdicts(), func(v string) bool { return !slices.Contains(verdictWords, v) })
}

func (e expectation) isAdmission() bool { return e[1] == "unadmitted" || e[1] == "stale" }

// admits reports whether an answer is as expected. Only a shortest witness must have exactly the length.
func (e expectation) admits(answer bmc.Answer) bool {
	if len(e) > 2 && answer.Trace != nil {
		if moves, err := strconv.Atoi(e[2]); err == nil && (len(answer.Trace.Steps) < moves || answer.Shortest && len(answer.Trace.Steps) > moves) {
			return false
		}
	}
	return slices.Contains(e.verdicts(), answer.Verdict.String())
}

// apply returns the settings for a trial. A comment may say what to ask and how, but not what to run or to write.
func (t *trial) apply(ctx context.Context, s settings, path, claims string) (settings, error) {
	args, err := shlex.Split(t.flags)
	if err != nil {
		return s, fmt.Errorf("run: %w", err)
	}
	s.loading.Claims = claims
	without, flags := s.options.Without, s.flags()
	line := &cli.Command{
		HideHelp: true, DisableSliceFlagSeparator: true, Writer: io.Discard,
		OnUsageError: func(_ context.Context, _ *cli.Command, err error, _ bool) error { return err },
		Action: func(_ context.Context, line *cli.Command) error {
			if line.Args().Present() {
				return errors.New("it takes only flags")
			}
			return nil
		},
	}
	for name := range strings.FieldsSeq(askingFlags + " engine count seed timeout arrays encoding without") {
		line.Flags = append(line.Flags, flags[name])
	}
	// The library would take a command in the context for this one's parent, and inherit its flags.
	if err := line.Run(context.Background(), append([]string{"run"}, args...)); err != nil {
		return s, fmt.Errorf("run: %w", err)
	}
	s.options.Without = append(s.options.Without, without...)
	if s.loading.Claims != "" && !filepath.IsAbs(s.loading.Claims) {
		s.loading.Claims = filepath.Join(filepath.Dir(path), s.loading.Claims)
	}
	return s, ctx.Err()
}

// sift drops what is only prose, which names neither a question nor a verdict, and refuses what is half right.
func (t *trial) sift(questions []bmc.Question, o *outcome) {
	var names []string
	for _, q := range questions {
		names = append(names, q.Name, q.String())
	}
	t.expected = slices.DeleteFunc(t.expected, func(e expectation) bool {
		switch known := slices.Contains(names, e[0]); {
		case known && e.hasVerdict():
			return false
		case known:
			o.surprise(report.BadInput, fmt.Sprintf("expect %s needs one of %s", e[0], strings.Join(verdictWords, ", ")), "")
		case e.hasVerdict():
			o.surprise(report.Finding, fmt.Sprintf("%s is expected, and is not asked%s", e[0], source.DidYouMean(e[0], names)), "")
		}
		return true
	})
}

// judge holds a result against what is expected, which is that all else is in order.
func (t *trial) judge(result *bmc.Result, o *outcome) {
	held, meant, used := 0, 0, map[int]bool{}
	find := func(test func(expectation) bool) (found expectation) {
		for i, e := range t.expected {
			if test(e) {
				used[i] = true
				if found == nil || len(e[0]) > len(found[0]) { // with its module, a name says more
					found = e
				}
			}
		}
		return found
	}
	for _, answer := range result.Answers {
		e := find(func(e expectation) bool { return answer.Is(e[0]) && !e.isAdmission() })
		status := report.Finding
		if answer.Verdict == bmc.Unknown || answer.Verdict == bmc.Bounded {
			status = report.Open
		}
		switch {
		case e != nil && !e.admits(answer):
			o.surprise(status, fmt.Sprintf("%v %s, where the comment expects %s", answer.Question, says(answer), strings.Join(e[1:], " ")), answer.String())
		case e == nil && !answer.OK:
			o.surprise(status, fmt.Sprintf("%v %s", answer.Question, says(answer)), answer.String())
		case e != nil && answer.Verdict != bmc.Holds:
			meant++
		case answer.Kind == bmc.Property || answer.Kind == bmc.Law || e != nil:
			held++
		}
	}
	for i, admissions := range [][]bmc.Admission{result.Unadmitted, result.Stale} {
		word := []string{"unadmitted", "stale"}[i]
		for _, a := range admissions {
			if find(func(e expectation) bool { return e[0] == a.Law && e[1] == word }) != nil {
				meant++
			} else {
				o.surprise(report.Finding, fmt.Sprintf("%s is %s on law %s", a.Move, word, a.Law), "")
			}
		}
	}
	for i, e := range t.expected {
		if !used[i] {
			o.surprise(report.Finding, fmt.Sprintf("%s is not %s, as the comment expects", e[0], map[bool]string{true: e[1], false: "asked"}[e.isAdmission()]), "")
		}
	}
	o.tally = fmt.Sprintf("%d in order", held)
	if meant > 0 {
		o.tally = strings.TrimPrefix(fmt.Sprintf("%s, %d as expected", o.tally, meant), "0 in order, ")
	}
}

func says(answer bmc.Answer) string {
	if answer.Verdict == bmc.Holds || answer.Verdict == bmc.Fails {
		return answer.Verdict.String()
	}
	return "is " + answer.Verdict.String()
}
