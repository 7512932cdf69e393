package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/google/renameio/v2"

	"bmc/frontend"
	"bmc/internal/memory"
	"bmc/report"
	"bmc/system/model"
)

// prepareOutputs makes the output folders, and fails now for a path that would fail after the work.
func (s *settings) prepareOutputs() error {
	for flag, folder := range map[string]string{"itf": s.itf, "certificate": s.certificates} {
		if folder == "" {
			continue
		}
		if err := cmp.Or(os.MkdirAll(folder, 0o777), probe(folder)); err != nil {
			return fmt.Errorf("%s: cannot write in %s: %w", dashed(flag), folder, withoutPath(err))
		}
	}
	return prepareFile("html", s.html, "report.html")
}

// prepareFile does the same for a flag that names one file, if it is given.
func prepareFile(flag, path, example string) error {
	if path == "" {
		return nil
	}
	if _, err := frontend.For(path); err == nil || strings.EqualFold(filepath.Ext(path), ".claims") {
		return fmt.Errorf("%s names the file to write, such as %s, and %s looks like an input", dashed(flag), example, path)
	}
	// The file is moved into place, which would replace a link or a device and not write through it.
	info, err := os.Lstat(path)
	switch {
	case err == nil && !info.Mode().IsRegular() || os.IsPathSeparator(path[len(path)-1]):
		err = errors.New("it is not a plain file")
	case err == nil || errors.Is(err, fs.ErrNotExist):
		err = cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), probe(filepath.Dir(path)))
	}
	if err != nil {
		return fmt.Errorf("%s: cannot write %s: %w", dashed(flag), path, withoutPath(err))
	}
	return nil
}

// probe tries to make a file in a folder.
func probe(folder string) error {
	file, err := os.CreateTemp(folder, ".bmc")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// withoutPath drops the name of a file that the user did not choose from an error.
func withoutPath(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// writeFile writes a file whole or not at all.
func writeFile(path string, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err == nil {
		defer func() { _ = file.Cleanup() }() // there is nothing to clean up after success
		buffer := bufio.NewWriter(file)
		if err = cmp.Or(write(buffer), buffer.Flush()); err == nil {
			err = file.CloseAtomicallyReplace()
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
	}
	return nil
}

// outputFile is a file to write. Its size is a rough one, for ordering.
type outputFile struct {
	path  string
	size  int
	write func(context.Context, io.Writer) error
}

// outputFiles lists the files that the flags ask for, and names each proof that has no certificate to write.
func (s *session) outputFiles(checks []*report.Check) (files []outputFile) {
	names := fileNames{}
	for _, check := range checks {
		for _, answer := range check.Result.Answers {
			name := answer.Question.Name
			if len(checks) > 1 {
				name = check.Model.Module + "." + name
			}
			if s.certificates != "" && answer.Certificate == nil && answer.Witness == nil && answer.Verdict == answer.Question.Verdict(false) &&
				(answer.Question.Role == model.Property || answer.Question.Role == model.Law) {
				s.console.complain(fmt.Errorf("%s has no certificate, since the method %s settled it; try --engine symbolic", name, answer.Method))
			}
			name = names.take(name)
			if s.itf != "" && answer.Witness != nil {
				files = append(files, outputFile{filepath.Join(s.itf, name+".itf.json"), len(answer.Witness.Steps),
					func(ctx context.Context, w io.Writer) error { return report.WriteITF(ctx, w, check, answer) }})
			}
			if s.certificates != "" && answer.Certificate != nil {
				files = append(files, outputFile{filepath.Join(s.certificates, name+".smt2"), -2,
					func(_ context.Context, w io.Writer) error { _, err := w.Write(answer.Certificate); return err }})
			}
		}
	}
	if s.html != "" { // which holds what each step changes, where a trace has whole states
		files = append(files, outputFile{s.html, -1, func(ctx context.Context, w io.Writer) error { return report.WritePage(ctx, w, checks) }})
	}
	slices.SortStableFunc(files, func(a, b outputFile) int { return cmp.Compare(a.size, b.size) })
	return files
}

// lastWords is how long the output files get once a run is stopped.
var lastWords = time.Second

// writeOutputs writes the certificates, the page and the traces. A run that has met a limit still gets a moment and a
// little memory for them, so the small ones go first.
func (s *session) writeOutputs(run context.Context, checks []*report.Check) error {
	files := s.outputFiles(checks)
	if len(files) == 0 || errors.Is(context.Cause(run), errSaved) {
		return nil
	}
	ctx, stop := context.WithCancelCause(context.WithoutCancel(run))
	defer stop(nil)
	defer context.AfterFunc(run, func() { time.AfterFunc(lastWords, func() { stop(context.Cause(run)) }) })()
	debug.FreeOSMemory()
	held, _ := memory.Tree(os.Getpid()) // if it cannot be read, the limit cannot be met either
	ctx, release := memory.Within(ctx, max(s.ceiling(), held+32<<20))
	defer release()

	var failures []error
	for _, file := range files {
		err := writeFile(file.path, func(w io.Writer) error { return file.write(ctx, w) })
		if err != nil && ctx.Err() != nil {
			s.console.complain(fmt.Errorf("%w; %s was not written", context.Cause(ctx), file.path))
			s.conclude(report.Open)
		} else {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// fileNames hands out names that stay inside a folder and differ even where a file system ignores case.
type fileNames map[string]int

func (taken fileNames) take(name string) string {
	const longest = 160 // bytes, leaving room for an extension and for the name of the temporary file
	var safe strings.Builder
	for i, r := range name {
		switch {
		case safe.Len() >= longest:
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || i > 0 && (r == '-' || r == '.'):
			safe.WriteRune(r)
		default:
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&safe, "%%%02X", b)
			}
		}
	}
	name = cmp.Or(safe.String(), "%")
	key := strings.ToLower(name)
	if taken[key]++; taken[key] > 1 {
		return fmt.Sprintf("%s~%d", name, taken[key])
	}
	return name
}
