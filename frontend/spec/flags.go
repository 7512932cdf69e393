package spec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bmc/frontend/spec/syntax"
	"bmc/system/source"
)

func (lib *library) settings(texts []string) []syntax.Setting {
	var all []syntax.Setting
	for _, text := range texts {
		settings, diagnostics := syntax.ParseSettings(&source.File{Name: "--scope", Text: text})
		lib.report(diagnostics...)
		all = append(all, settings...)
	}
	return all
}

// questions parses the conditions of --never and --possible.
func (lib *library) questions(options Options) []syntax.Question {
	var all []syntax.Question
	ask := func(flag string, texts []string) {
		for i, text := range texts {
			file := &source.File{Name: "--" + flag, Text: text}
			condition, diagnostics := syntax.ParseExpr(file)
			lib.report(diagnostics...)
			name := syntax.Name{Text: fmt.Sprint(flag, ".", i+1), Pos: source.Pos{File: file}}
			all = append(all, syntax.Question{Name: name, Keyword: strings.ToUpper(flag), Claim: condition, Text: text})
		}
	}
	ask("never", options.Never)
	ask("possible", options.Possible)
	return all
}

// values parses the constants of --set.
func (lib *library) values(texts []string) []syntax.Decl {
	var all []syntax.Decl
	for _, text := range texts {
		constant, diagnostics := syntax.ParseConstant(&source.File{Name: "--set", Text: text})
		lib.report(diagnostics...)
		all = append(all, constant)
	}
	return all
}

// overridden is a module whose constants have the values that --set gives them.
func (lib *library) overridden(module *syntax.Module) *syntax.Module {
	changed := *module
	changed.Globals = slices.Clone(module.Globals)
	for _, constant := range lib.constants {
		for i, global := range changed.Globals {
			if global.Const && global.Text == constant.Text {
				changed.Globals[i].Init = constant.Init
			}
		}
	}
	return &changed
}

// checkConstants reports each --set that names no constant of some modules, or of those that they extend or implement.
func (lib *library) checkConstants(modules []*syntax.Module) {
	declared, seen := map[string]bool{}, map[*syntax.Module]bool{}
	for open := slices.Clone(modules); len(open) > 0; open = open[1:] {
		if module := open[0]; module != nil && !seen[module] {
			seen[module], open = true, append(open, lib.modules[module.Extends.Text], lib.modules[module.Implements.Text])
			for _, global := range module.Globals {
				if global.Const {
					declared[global.Text] = true
				}
			}
		}
	}
	for _, constant := range lib.constants {
		if !declared[constant.Text] {
			lib.report(source.Errorf(constant.Pos, "there is no CONST %s%s", constant.Text,
				source.DidYouMean(constant.Text, slices.Sorted(maps.Keys(declared)))))
		}
	}
}
