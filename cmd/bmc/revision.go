package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// revision is the files of a git commit, by their paths in the working tree. A library that the repository does not
// hold is read from the disk, and so are the questions if they are there: both revisions get the same.
type revision struct {
	ctx context.Context
	// folder is the model's, and the repository is the one that holds it.
	folder, commit string
	// asking is the revision whose claims count if the working tree has none.
	asking *revision
}

func openRevision(ctx context.Context, name, model string) (*revision, error) {
	r := &revision{ctx: ctx, folder: filepath.Dir(model)}
	commit, err := r.git("rev-parse", "--verify", "--end-of-options", name+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("cannot find the revision %s: %w", name, err)
	}
	r.commit = strings.TrimSpace(string(commit))
	if _, err := r.read(model); err != nil {
		return nil, fmt.Errorf("%s is not in the revision %s", model, name)
	}
	return r, nil
}

func (r *revision) git(args ...string) ([]byte, error) {
	out, err := exec.CommandContext(r.ctx, "git", append([]string{"-C", r.folder}, args...)...).Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		err = errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return out, err
}

func (r *revision) read(path string) ([]byte, error) {
	folder, noFolder := filepath.Abs(r.folder)
	path, noPath := filepath.Abs(path)
	relative, unrelated := filepath.Rel(folder, path)
	if err := cmp.Or(noFolder, noPath, unrelated); err != nil {
		return nil, err
	}
	return r.git("cat-file", "blob", r.commit+":./"+filepath.ToSlash(relative))
}

func (r *revision) Open(path string) (fs.File, error) {
	if filepath.Ext(path) == ".claims" {
		if file, err := os.Open(path); err == nil {
			return file, nil
		}
		r = r.asking
	}
	if data, err := r.read(path); err == nil {
		return fstest.MapFS{"blob": {Data: data}}.Open("blob")
	}
	return os.Open(path)
}
