// Package bmc checks Writ models and Spec modules. [Load] reads one, and [Model.Check] or [Model.Answers] decides its
// questions. Package bmc/bmctest does the same in a test.
//
// The package holds no global state, installs no signal handler and prints nothing. Any number of checks may run at
// once, of one model too. Errors name an option by the command's flag for it.
package bmc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync/atomic"

	"bmc/frontend"
	"bmc/internal/memory"
	"bmc/internal/panics"
	"bmc/report"
	"bmc/system/model"
	"bmc/system/source"
)

var (
	// ErrStopped is in the error of work that its context or the memory limit ended.
	ErrStopped = errors.New("stopped")
	// ErrInternal is in the error for a bug in this package.
	ErrInternal = errors.New("internal error")
)

// LoadOptions says what to read and what to ask of it. An option for another language than the file's is an error.
type LoadOptions struct {
	// Claims is the path of a Writ model's questions. By default that is the .claims file with the model's stem, if
	// there is one and NoClaims is not set.
	Claims   string
	NoClaims bool
	// Never and Possible are guards, which become the properties never.1, possible.1 and so on.
	Never, Possible []string
	// Module is the one Spec module to load. Scope overrides bounds, as in "SEQ=3", and Set constants, as in "N=5".
	Module     string
	Scope, Set []string
	// Grow gives a Writ type more members, as in "party=50", or every number of them, as in "party=any".
	Grow []string
	// Map is the path of the renames between two Writ models that are compared, of which one IsOld.
	Map   string
	IsOld bool

	// Stdin is the text of a Writ model whose path is "-".
	Stdin io.Reader
	// Memory is as in [Options].
	Memory uint64
}

// Model is a Writ model, or the modules of a Spec file, with their questions.
type Model struct {
	path    string
	files   *source.Files
	modules []*model.Model
	// err is why there are no modules.
	err error
	// A module's encoding serves one check. Each later check has rebuild make its own.
	checked atomic.Bool
	rebuild func() ([]*model.Model, error)
}

// Load reads the model at a path, in the language that its extension names. A fault in the text gives an error with
// file:line:col, the line and a caret. The Model is never nil.
func Load(ctx context.Context, path string, options LoadOptions) (*Model, error) {
	return LoadFS(ctx, nil, path, options)
}

// LoadFS is [Load] for a model that lies in a file system, such as an embed.FS, with its claims and all that it loads.
func LoadFS(ctx context.Context, fsys fs.FS, path string, options LoadOptions) (*Model, error) {
	var stdin bytes.Buffer
	files := &source.Files{FS: fsys}
	build := func(input io.Reader) (modules []*model.Model, err error) {
		err = guarded(func() error {
			modules, err = frontend.Load(path, frontend.Options{
				Claims: options.Claims, NoClaims: options.NoClaims, Never: options.Never, Possible: options.Possible,
				Module: options.Module, Scope: options.Scope, Set: options.Set, Grow: options.Grow, Map: options.Map, IsOld: options.IsOld,
				Stdin: input, Files: files,
			})
			return err
		})
		return modules, err
	}
	if options.Stdin == nil {
		options.Stdin = bytes.NewReader(nil)
	}
	loaded := make(chan *Model, 1)
	go func() {
		m := &Model{path: path, files: files, rebuild: func() ([]*model.Model, error) { return build(bytes.NewReader(stdin.Bytes())) }}
		m.modules, m.err = build(io.TeeReader(options.Stdin, &stdin))
		loaded <- m
	}()
	ctx, cancel := memory.Within(ctx, cmp.Or(options.Memory, memory.Ceiling()))
	defer cancel()
	select {
	case m := <-loaded:
		return m, m.err
	case <-ctx.Done(): // the front end runs on to its limits on size, unheard
		err := marked{fmt.Errorf("%w while reading %s", context.Cause(ctx), path), ErrStopped}
		return &Model{path: path, files: files, err: err}, err
	}
}

// Files lists the paths that were read or looked for. A change to any of them may change the model.
func (m *Model) Files() []string { return m.files.Paths() }

// Claims is the path of the claims file in use, or "".
func (m *Model) Claims() string {
	if len(m.modules) == 0 {
		return ""
	}
	return m.modules[0].Claims
}

// Warnings has what is suspicious in the text, each with its place.
func (m *Model) Warnings() []string {
	var warnings []string
	listed := map[string]bool{} // modules that extend one another share theirs
	for _, module := range m.modules {
		for _, warning := range module.Warnings {
			if text := warning.String(); !listed[text] {
				warnings, listed[text] = append(warnings, text), true
			}
		}
	}
	return warnings
}

// marked is an error that errors.Is also takes for one of this package's.
type marked struct {
	error
	mark error
}

func (m marked) Unwrap() []error { return []error{m.error, m.mark} }

// guarded runs work and returns its error, or its panic as an ErrInternal.
func guarded(work func() error) (err error) {
	if cause := panics.Catch(func() error { err = work(); return nil }); cause != nil {
		return marked{cause, ErrInternal}
	}
	return err
}

// unknownName is the error for a name that is none of those on offer.
func unknownName(what, name string, known []string) error {
	if hint := source.DidYouMean(name, known); hint != "" {
		return fmt.Errorf("unknown %s %s%s", what, name, hint)
	}
	return fmt.Errorf("unknown %s %s; choose from %s", what, name, report.Abridged(known, 24))
}
