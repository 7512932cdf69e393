// Package spec is the front end for Spec, the guarded-command language of Lampson and Weihl.
//
// Text is parsed (syntax), typed (check) and reduced to a small core (lower). The core is then given its meaning
// twice, independently: on concrete values (interp) and as formulas (symbolic).
package spec

import (
	"slices"
	"strings"

	"bmc/frontend/spec/check"
	"bmc/frontend/spec/lower"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
	"bmc/system/source"
)

// Options says which modules to load and how to bound them.
type Options struct {
	// Module is the one module to load, or "" for all of the file's own.
	Module string
	// Scope overrides settings, each written as in a SCOPE section: "SEQ=3".
	Scope []string
	// Set overrides constants, each written "NAME=EXP".
	Set []string
	// Never and Possible are conditions, which become the questions never.1, possible.1 and so on.
	Never, Possible []string
	// Files is where the file and those that it includes are read.
	Files *source.Files
}

// Load reads a .spec or .tex file and returns a model for each of its own modules. If the input is at fault,
// the error is a source.Diagnostics.
func Load(path string, options Options) ([]*model.Model, error) {
	file, err := options.Files.Read(path)
	if err != nil {
		return nil, err
	}
	return load(file, options)
}

func load(file *source.File, options Options) ([]*model.Model, error) {
	lib := &library{modules: map[string]*syntax.Module{}, files: map[string]bool{}, system: options.Files, lenient: options.Module != ""}
	own := lib.add(file)
	overrides, questions := lib.settings(options.Scope), lib.questions(options)
	lib.constants = lib.values(options.Set)
	if own = lib.choose(file, own, options.Module); len(lib.errors) > 0 {
		return nil, lib.errors
	}
	var models []*model.Model
	var settings []string
	for _, module := range own {
		module.Questions = append(module.Questions, questions...)
		if program, warnings := lib.compile(module, overrides); program != nil {
			lib.checkLiveness(module, overrides, program)
			m := lib.model(module, overrides, program)
			m.File, m.Warnings = file.Name, slices.Concat(lib.warnings, warnings)
			models, settings = append(models, m), append(settings, check.Settings(&program.Scope)...)
		}
	}
	for _, override := range overrides {
		if len(models) == len(own) && !slices.Contains(settings, override.Text) {
			lib.report(source.Errorf(override.Pos, "%s is no setting; those are STRING, SEQ, REF, Int, DEPTH and the opaque types%s",
				override.Text, source.DidYouMean(override.Text, settings)))
		}
	}
	if len(models) == len(own) {
		lib.checkConstants(own)
	}
	if len(lib.errors) > 0 {
		return nil, lib.errors
	}
	return models, nil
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
	for _, base := range lib.lineage(module)[1:] {
		if !lib.spend(base.Tokens, module.Extends.Pos) {
			return nil, nil
		}
	}
	if module = lib.extended(module); module == nil {
		return nil, nil
	}
	program, diagnostics := lib.checked(module, overrides)
	if program != nil {
		more, ok := lower.Program(program)
		if diagnostics = append(diagnostics, more...); ok {
			return program, diagnostics
		}
	}
	lib.report(diagnostics...)
	return nil, nil
}
