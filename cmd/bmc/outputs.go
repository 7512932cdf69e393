package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/google/renameio/v2"

	"bmc/frontend"
	"bmc/report"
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
	if s.html == "" {
		return nil
	}
	if _, err := frontend.For(s.html); err == nil || strings.EqualFold(filepath.Ext(s.html), ".claims") {
		return fmt.Errorf("--html names the page to write, such as report.html, and %s looks like an input", s.html)
	}
	// The page is moved into place, which would replace a link or a device and not write through it.
	info, err := os.Lstat(s.html)
	switch {
	case err == nil && !info.Mode().IsRegular():
		err = errors.New("it is not a plain file")
	case err == nil || errors.Is(err, fs.ErrNotExist):
		err = probe(filepath.Dir(s.html))
	}
	if err != nil {
		return fmt.Errorf("--html: cannot write %s: %w", s.html, withoutPath(err))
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

// writeOutputs writes the page, the traces and the certificates, each whole or not at all.
func (s *settings) writeOutputs(checks []*report.Check) error {
	var failures []error
	write := func(path string, data []byte, err error) {
		if err == nil {
			err = renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path)))
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("cannot write %s: %w", path, withoutPath(err)))
		}
	}
	names := fileNames{}
	for _, check := range checks {
		for _, answer := range check.Result.Answers {
			name := answer.Question.Name
			if len(checks) > 1 {
				name = check.Model.Module + "." + name
			}
			name = names.take(name)
			if s.itf != "" && answer.Witness != nil {
				data, err := report.ITF(check, answer)
				write(filepath.Join(s.itf, name+".itf.json"), data, err)
			}
			if s.certificates != "" && answer.Certificate != nil {
				write(filepath.Join(s.certificates, name+".smt2"), answer.Certificate, nil)
			}
		}
	}
	if s.html != "" {
		data, err := report.Page(checks)
		write(s.html, data, err)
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
