// Package spec is the front end for Spec, the guarded-command language of Lampson and Weihl.
//
// Text is parsed (syntax), typed (check) and reduced to a small core (lower). The core is then given its meaning
// twice, independently: on concrete values (interp) and as formulas (symbolic).
package spec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bmc/internal/frontend/spec/check"
	"bmc/internal/frontend/spec/interp"
	"bmc/internal/frontend/spec/lower"
	"bmc/internal/frontend/spec/syntax"
	"bmc/internal/frontend/spec/tree"
	"bmc/internal/model"
	"bmc/internal/source"
)

// Options says which modules to load and how to bound them.
type Options struct {
	// Module is the one module to load, or "" for all of the file's own.
	Module string
	// Scope overrides settings, each written as in a SCOPE section: "SEQ=3".
	Scope []string
}

// Load reads a .spec or .tex file and returns a model for each of its own modules. If the input is at fault,
// the error is a source.Diagnostics.
func Load(path string, options Options) ([]*model.Model, error) {
	file, err := source.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return load(file, options)
}

func load(file *source.File, options Options) ([]*model.Model, error) {
	lib := &library{modules: map[string]*syntax.Module{}, files: map[string]bool{}}
	own := lib.add(file)
	overrides := lib.settings(options.Scope)
	idle := newIdleness(*lib, own, overrides)
	if own = lib.choose(file, own, options.Module); len(lib.errors) > 0 {
		return nil, lib.errors
	}
	var models []*model.Model
	var settings []string
	for _, module := range own {
		if program, warnings := lib.compile(module, overrides); program != nil {
			machine := interp.New(program)
			lib.checkInitial(machine)
			m := newModel(program, machine, 0)
			m.File, m.Warnings = file.Name, slices.Concat(lib.warnings, warnings, idle.warnings(module, program))
			models, settings = append(models, m), append(settings, check.Settings(&program.Scope)...)
		}
	}
	for _, override := range overrides {
		if len(models) == len(own) && !slices.Contains(settings, override.Text) {
			lib.report(source.Errorf(override.Pos, "%s is no setting; those are STRING, SEQ, REF, Int, DEPTH and the opaque types%s",
				override.Text, source.DidYouMean(override.Text, settings)))
		}
	}
	if len(lib.errors) > 0 {
		return nil, lib.errors
	}
	return models, nil
}

func (lib *library) settings(texts []string) []syntax.Setting {
	var all []syntax.Setting
	for _, text := range texts {
		settings, diagnostics := syntax.ParseSettings(&source.File{Name: "--scope", Text: text})
		lib.report(diagnostics...)
		all = append(all, settings...)
	}
	return all
}

// choose returns the modules to check.
func (lib *library) choose(file *source.File, own []*syntax.Module, name string) []*syntax.Module {
	var names []string
	for _, module := range own {
		if names = append(names, module.Name.Text); module.Name.Text == name {
			return []*syntax.Module{module}
		}
	}
	switch start := (source.Pos{File: file}); {
	case len(lib.errors) > 0:
	case len(own) == 0 && syntax.IsTex(file):
		lib.report(source.Errorf(start, "there is no MODULE here; in a .tex file one must be inside a verbatim block"))
	case len(own) == 0:
		lib.report(source.Errorf(start, "there is no MODULE here; only a file's own modules are checked"))
	case name != "":
		lib.report(source.Errorf(start, "there is no module %s in this file, which has %s%s",
			name, strings.Join(names, ", "), source.DidYouMean(name, names)))
	}
	return own
}

// compile returns a module's core and its warnings, or nil after an error.
func (lib *library) compile(module *syntax.Module, overrides []syntax.Setting) (*tree.Program, source.Diagnostics) {
	if module = lib.extended(module); module == nil {
		return nil, nil
	}
	program, diagnostics := check.Module(module, overrides)
	if program != nil {
		more, ok := lower.Program(program)
		if diagnostics = append(diagnostics, more...); ok {
			return program, diagnostics
		}
	}
	lib.report(diagnostics...)
	return nil, nil
}

// checkInitial reports a module that has no initial state. Loading must be quick, so it gives up on a long search.
func (lib *library) checkInitial(machine *interp.Machine) {
	ctx, cancel := context.WithTimeout(context.Background(), maxInitialSearch)
	defer cancel()
	var diagnostics source.Diagnostics
	if err := machine.CheckInitial(ctx); errors.As(err, &diagnostics) {
		lib.report(diagnostics...)
	} else if err != nil {
		lib.report(source.Errorf(machine.Pos(), "no initial state was found within the limit, %v; give the variables initialisers", maxInitialSearch))
	}
}

const maxInitialSearch = 10 * time.Second

func scopeOf(p *tree.Program) []model.Setting {
	s := &p.Scope
	quoted := make([]string, len(s.Strings))
	for i, text := range s.Strings {
		quoted[i] = `"` + text + `"`
	}
	values := map[string]any{
		"STRING": "{" + strings.Join(quoted, ", ") + "}", "SEQ": s.Seq, "REF": s.Refs, "DEPTH": s.Depth,
		"Int": fmt.Sprintf("%d .. %d", s.Low, s.High),
	}
	for name, count := range s.Opaque {
		values[name] = count
	}
	var settings []model.Setting
	for _, name := range check.Settings(s) {
		settings = append(settings, model.Setting{Name: name, Value: fmt.Sprint(values[name])})
	}
	return settings
}
