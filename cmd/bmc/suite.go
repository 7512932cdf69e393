package main

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"bmc"
	"bmc/frontend"
	"bmc/report"
	"bmc/system/source"
)

// outcome is how one check of a model went in bmc test.
type outcome struct {
	name    string
	status  report.Status
	elapsed time.Duration
	// tally counts what was in order. There is a line for each surprise, and details has their traces.
	tally, details string
	surprises      []string
}

func (o *outcome) surprise(status report.Status, line, details string) {
	o.status, o.surprises = report.Worst(o.status, status), append(o.surprises, line)
	if details != "" {
		o.details += details + "\n\n"
	}
}

// suite is the files under the paths of bmc test.
type suite struct {
	*session
	paths []string
	// used has the identity of each file that some other loads, as its library or its claims.
	used func() map[string]bool
}

// test checks every model under some paths against what its comments expect.
func (s *session) test(ctx context.Context) error {
	paths, err := modelsUnder(s.files)
	if err == nil {
		err = prepareFile("junit", s.junit, "report.xml")
	}
	if err != nil {
		return err
	}
	all := &suite{session: s, paths: paths}
	all.used = sync.OnceValue(func() map[string]bool { return all.findUsed(ctx) })
	var outcomes []*outcome
	failed := 0
	for _, path := range paths {
		for _, o := range all.try(ctx, path) {
			outcomes = append(outcomes, o)
			if s.conclude(o.status); o.status != report.Clean {
				failed++
			}
		}
	}
	if len(outcomes) == 0 {
		return fmt.Errorf("there is no model in %s", strings.Join(s.files, ", "))
	}
	s.console.say("\n%d passed, %d failed", len(outcomes)-failed, failed)
	if s.junit == "" {
		return nil
	}
	return writeFile(s.junit, func(w io.Writer) error { return writeJUnit(w, outcomes) })
}

// modelsUnder lists the files in a language that we read, each once. It does not enter hidden folders.
func modelsUnder(roots []string) (paths []string, err error) {
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil {
			return nil, err
		} else if info.IsDir() {
			root += string(filepath.Separator) // so that a link to a folder is followed
		} else if _, err := frontend.For(root); err != nil {
			return nil, err
		}
		if err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if hidden := path != root && strings.HasPrefix(filepath.Base(path), "."); hidden && entry.IsDir() {
				return fs.SkipDir
			} else if hidden || err != nil || entry.IsDir() {
				return err
			}
			if _, unknown := frontend.For(path); unknown == nil && path != frontend.Stdin && !slices.Contains(paths, filepath.Clean(path)) {
				paths = append(paths, filepath.Clean(path))
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func remarksOf(path string) (remarks, error) {
	language, _ := frontend.For(path)
	files := &source.Files{}
	file, err := files.Read(path)
	if err != nil {
		return remarks{runs: []*trial{{}}}, err
	}
	r := readRemarks(file.Text, language.Comment)
	// A model that has lost its text is no library.
	hasQuestions := r.claims != "" || files.Has(strings.TrimSuffix(path, filepath.Ext(path))+".claims") ||
		slices.ContainsFunc(r.runs, func(t *trial) bool { return slices.ContainsFunc(t.expected, expectation.hasVerdict) })
	r.library = r.library || !hasQuestions && language.IsLibrary(file, files)
	return r, nil
}

func (s *suite) findUsed(ctx context.Context) map[string]bool {
	used, files := map[string]bool{}, &source.Files{}
	for _, path := range s.paths {
		r, _ := remarksOf(path) // each fault is reported with its own file
		for _, t := range r.runs {
			settings, _ := t.apply(ctx, s.settings, path, r.claims)
			model, _ := bmc.Load(ctx, path, settings.loading)
			for _, file := range model.Files() {
				used[files.Identity(file)] = used[files.Identity(file)] || file != path
			}
		}
	}
	return used
}

// try makes and prints each run of a file. A library has none.
func (s *suite) try(ctx context.Context, path string) (outcomes []*outcome) {
	r, unread := remarksOf(path)
	for _, t := range r.runs {
		o, began := &outcome{name: strings.TrimSpace(path + " " + t.flags)}, time.Now()
		err := unread
		if r.library {
			return nil
		} else if err == nil {
			err = s.perform(ctx, path, r.claims, t, o)
		}
		switch {
		case errors.Is(err, errLibrary):
			return nil
		case ctx.Err() != nil && err != nil:
			o.surprise(report.Open, context.Cause(ctx).Error(), "")
		case errors.Is(err, bmc.ErrStopped):
			o.surprise(report.Open, err.Error(), "")
		case errors.Is(err, bmc.ErrInternal):
			o.surprise(report.Broken, "cannot be checked", err.Error())
		case err != nil:
			o.surprise(report.BadInput, "is refused", err.Error())
		}
		o.elapsed, outcomes = time.Since(began), append(outcomes, o)
		mark, line := "✓", o.tally
		if o.status != report.Clean {
			mark, line = map[bool]string{true: "?", false: "✗"}[o.status == report.Open], strings.Join(o.surprises, "; ")
		}
		s.console.say("%s %s  %s  [%.2fs]", mark, o.name, line, o.elapsed.Seconds())
		for line := range strings.Lines(o.details) {
			s.console.say("%s", strings.TrimRight("    "+line, " \n"))
		}
	}
	return outcomes
}

var errLibrary = errors.New("the file is there for others to load")

func (s *suite) perform(ctx context.Context, path, claims string, t *trial, o *outcome) error {
	settings, err := t.apply(ctx, s.settings, path, claims)
	if err != nil {
		return err
	}
	ctx, cancel := settings.limited(ctx)
	defer cancel()
	model, err := bmc.Load(ctx, path, settings.loading)
	if err != nil {
		return err
	}
	questions := model.Questions()
	t.sift(questions, o)
	asks := func(kind bmc.Kind) bool {
		return slices.ContainsFunc(questions, func(q bmc.Question) bool { return q.Kind == kind })
	}
	var files source.Files
	switch {
	case asks(bmc.Property) || len(o.surprises) > 0:
	case asks(bmc.Law) || len(t.expected) > 0:
		// These would pass without the claims, so claims that nothing uses may be the model's, renamed.
		for _, name := range files.In(filepath.Dir(path), ".claims") {
			if claims := filepath.Join(filepath.Dir(path), name); asks(bmc.Law) && model.Claims() == "" && !s.used()[files.Identity(claims)] &&
				!files.Has(strings.TrimSuffix(claims, ".claims")+filepath.Ext(path)) {
				o.surprise(report.Finding, fmt.Sprintf("has no claims, and nothing uses %s; a comment can name them: ; claims %[1]s", name), "")
			}
		}
	case s.used()[files.Identity(path)]:
		return errLibrary
	default:
		o.surprise(report.Finding, "asks nothing of its own; give it a property, name its claims in a comment, or mark it as a library", "")
		return nil
	}
	settings.options.NoInformation = len(settings.options.Only) == 0 && !slices.ContainsFunc(questions, func(q bmc.Question) bool {
		return q.Kind == bmc.Information && slices.ContainsFunc(t.expected, func(e expectation) bool { return q.Is(e[0]) })
	})
	result, err := model.Check(ctx, settings.options)
	if err != nil && len(result.Answers) > 0 {
		o.surprise(report.StatusOfError(err), "cannot be checked", err.Error())
		return nil
	} else if err == nil {
		t.judge(result, o)
	}
	return err
}

// writeJUnit writes the report that CI systems show, with a case for each run.
func writeJUnit(w io.Writer, outcomes []*outcome) error {
	type fault struct {
		Message string `xml:"message,attr"`
		Details string `xml:",chardata"`
	}
	type testcase struct {
		Name    string `xml:"name,attr"`
		Class   string `xml:"classname,attr"`
		Time    string `xml:"time,attr"`
		Failure *fault `xml:"failure"`
		Error   *fault `xml:"error"`
	}
	var suite struct {
		Name     string     `xml:"name,attr"`
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Errors   int        `xml:"errors,attr"`
		Time     string     `xml:"time,attr"`
		Cases    []testcase `xml:"testcase"`
	}
	var elapsed time.Duration
	for _, o := range outcomes {
		c := testcase{Name: printable(o.name), Class: "bmc", Time: fmt.Sprintf("%.3f", o.elapsed.Seconds())}
		switch why := (&fault{printable(strings.Join(o.surprises, "; ")), printable(o.details)}); o.status {
		case report.Clean:
		case report.Finding, report.Open:
			c.Failure, suite.Failures = why, suite.Failures+1
		default:
			c.Error, suite.Errors = why, suite.Errors+1
		}
		suite.Cases, elapsed = append(suite.Cases, c), elapsed+o.elapsed
	}
	suite.Name, suite.Tests, suite.Time = "bmc", len(outcomes), fmt.Sprintf("%.3f", elapsed.Seconds())
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   any      `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
