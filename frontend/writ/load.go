// Package writ is the front end for Writ models and their claims files.
//
// Text goes through four internal packages. syntax reads it and expands loads and forms. world checks
// names and types. From the checked world, machine and symbolic each make one face of the model, and
// neither knows the other.
package writ

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"bmc/frontend/writ/sexpr"
	"bmc/frontend/writ/world"
	"bmc/system/model"
	"bmc/system/source"
)

// Options says which questions to put to a model.
type Options struct {
	// Claims is the path of the claims file. If it is empty, the .claims file with the model's stem is used
	// where there is one, unless NoClaims is set.
	Claims   string
	NoClaims bool
	// Never and Possible are guards, which become the properties never.1, possible.1 and so on.
	Never, Possible []string
	// Stdin is read where the model's path is "-".
	Stdin io.Reader
}

const stdinPath = "-"

// Load reads a model and its questions. If the text is at fault, the error is a source.Diagnostics.
func Load(path string, options Options) (*model.Model, error) {
	file, err := read(path, options.Stdin)
	if err != nil {
		return nil, err
	}
	m := &model.Model{Language: model.Writ, File: path, Claims: options.Claims}
	if m.Claims == "" && !options.NoClaims && path != stdinPath {
		m.Claims, m.OtherClaims = claimsBeside(path)
	}
	var claimsFile *source.File
	if m.Claims != "" {
		if claimsFile, err = source.ReadFile(m.Claims); err != nil {
			return nil, err
		}
	}
	report := &sexpr.Report{}
	w, claims := check(report, filepath.Dir(path), file, claimsFile, options)
	if report.Failed() {
		return nil, report.Errors
	}
	m.Warnings = report.Warnings
	assemble(m, w, claims)
	return m, nil
}

func read(path string, stdin io.Reader) (*source.File, error) {
	if path == stdinPath && stdin != nil {
		return source.Read("<stdin>", stdin)
	}
	return source.ReadFile(path)
}

// claimsBeside finds the claims file with a model's stem, or else all those in its folder.
func claimsBeside(path string) (own string, others []string) {
	own = strings.TrimSuffix(path, filepath.Ext(path)) + ".claims"
	if _, err := os.Lstat(own); err == nil {
		return own, nil
	}
	folder := filepath.Dir(path)
	for _, name := range sexpr.FilesIn(folder, ".claims") {
		others = append(others, filepath.Join(folder, name))
	}
	return "", others
}

// flag is a guard that was given on its own.
type flag struct {
	name, keyword, text string
	guard               *sexpr.Datum
}

func expandFlags(loader *sexpr.Loader, keyword string, texts []string) []flag {
	flags := make([]flag, len(texts))
	for i, text := range texts {
		guard := loader.Guard(&source.File{Name: "--" + keyword, Text: text})
		flags[i] = flag{fmt.Sprintf("%s.%d", keyword, i+1), keyword, text, guard}
	}
	return flags
}

// check expands and checks a model with its claims file, if any. The results mean nothing if the report fails.
func check(report *sexpr.Report, folder string, file, claimsFile *source.File, options Options) (*world.World, *world.Claims) {
	loader := sexpr.NewLoader(folder, report)
	entries := loader.File(file)
	var claimsEntries []sexpr.Entry
	if claimsFile != nil {
		claimsEntries = sexpr.NewLoader(folder, report).File(claimsFile)
	}
	flags := append(expandFlags(loader, "never", options.Never), expandFlags(loader, "possible", options.Possible)...)
	if report.Failed() {
		return nil, nil
	}
	checker := world.NewChecker(report)
	w, claims := checker.Model(file, entries), &world.Claims{}
	if w == nil {
		return nil, nil
	}
	if claimsFile != nil {
		claims = checker.Claims(claimsEntries)
	}
	for _, f := range flags {
		claims.Properties = append(claims.Properties, checker.Flag(f.name, f.keyword, f.text, f.guard))
	}
	if !report.Failed() {
		checker.CheckSize()
	}
	return w, claims
}
