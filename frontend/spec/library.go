package spec

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"bmc/frontend/spec/check"
	"bmc/frontend/spec/syntax"
	"bmc/system/source"
)

// Limits on what one file brings in.
const (
	maxFiles   = 256
	maxModules = 256
	maxTokens  = 2 * syntax.MaxTokens
)

// library holds the modules of a file and of all that it includes, and what is wrong with them.
type library struct {
	modules map[string]*syntax.Module
	files   map[string]bool
	system  *source.Files
	// constants has the values that override those of the modules.
	constants []syntax.Decl
	// lenient says that an error within a module counts only if that module is used.
	lenient bool
	// tokens counts those of all files, and those of a module again each time that it is extended.
	tokens int
	errors source.Diagnostics
	// warnings has those on the files, which belong to no one module.
	warnings source.Diagnostics
}

// report keeps the errors among some diagnostics, each once: modules that extend one another share them.
func (lib *library) report(diagnostics ...source.Diagnostic) {
	for _, d := range diagnostics {
		repeats := func(other source.Diagnostic) bool { return other.Pos == d.Pos && other.Message == d.Message }
		if d.Severity == source.Error && len(lib.errors) < syntax.MaxErrors && !slices.ContainsFunc(lib.errors, repeats) {
			d.Notes = slices.Concat(d.Notes, syntax.RemainderNotes(d.Pos))
			lib.errors = append(lib.errors, d)
		}
	}
}

// add parses a file and those that it includes, and returns its own modules.
func (lib *library) add(file *source.File) []*syntax.Module {
	lib.files[lib.system.Identity(file.Name)] = true
	parsed, diagnostics := syntax.Parse(file)
	if lib.report(diagnostics...); parsed == nil {
		return nil
	}
	if len(lib.errors) == 0 {
		lib.warnings = append(lib.warnings, diagnostics...)
	}
	if !lib.spend(parsed.Tokens, source.Pos{File: file}) {
		return nil
	}
	for _, include := range parsed.Includes {
		lib.include(include)
	}
	for _, module := range parsed.Modules {
		if !lib.lenient {
			lib.report(module.Errors...)
		}
		if first := lib.modules[module.Name.Text]; first != nil {
			d := source.Errorf(module.Name.Pos, "the module %s is declared twice", module.Name.Text)
			d.Notes = []source.Diagnostic{source.Notef(first.Name.Pos, "it is first declared here")}
			lib.report(d)
		}
		if lib.modules[module.Name.Text] = module; len(lib.modules) == maxModules+1 {
			lib.report(source.Errorf(module.Name.Pos, "this is past the limit on modules, %d", maxModules))
		}
	}
	return parsed.Modules
}

// spend counts some tokens, and reports whether the total is still within its limit.
func (lib *library) spend(tokens int, pos source.Pos) bool {
	within := lib.tokens <= maxTokens
	if lib.tokens += tokens; within && lib.tokens > maxTokens {
		lib.report(source.Errorf(pos, "this is past the limit on text with all that is included and extended, %d tokens", maxTokens))
	}
	return lib.tokens <= maxTokens
}

// include adds a file, unless it is there already.
func (lib *library) include(include syntax.Name) {
	path := include.Text
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(include.Pos.File.Name), path)
	}
	if lib.files[lib.system.Identity(path)] || lib.tokens > maxTokens || len(lib.errors) == syntax.MaxErrors {
		return
	}
	if len(lib.files) >= maxFiles {
		lib.report(source.Errorf(include.Pos, "this is past the limit on included files, %d", maxFiles))
		return
	}
	if !lib.system.Has(path) {
		lib.report(source.Errorf(include.Pos, "cannot include %s: there is no such file, or it is not a regular file", path))
		return
	}
	var diagnostics source.Diagnostics
	var pathError *fs.PathError
	switch file, err := lib.system.Read(path); {
	case err == nil:
		lib.add(file)
	case errors.As(err, &diagnostics):
		lib.report(diagnostics...)
	case errors.As(err, &pathError):
		lib.report(source.Errorf(include.Pos, "cannot include %s: %v", path, pathError.Err))
	default:
		lib.report(source.Errorf(include.Pos, "cannot include %v", err))
	}
}

// extended returns a module with all that it takes over, or nil after an error.
func (lib *library) extended(module *syntax.Module) *syntax.Module {
	chain := []*syntax.Module{module}
	for module.Extends.Text != "" {
		name := module.Extends
		switch module = lib.modules[name.Text]; {
		case module == nil:
			lib.report(source.Errorf(name.Pos, "there is no module %s to extend%s",
				name.Text, source.DidYouMean(name.Text, slices.Sorted(maps.Keys(lib.modules)))))
			return nil
		case slices.Contains(chain, module):
			lib.report(source.Errorf(name.Pos, "%s extends itself", name.Text))
			return nil
		}
		chain = append(chain, module)
	}
	for _, link := range chain {
		if lib.report(link.Errors...); link.Errors != nil {
			return nil
		}
	}
	for _, own := range slices.Backward(chain[:len(chain)-1]) {
		module = check.Extend(module, own)
	}
	return lib.overridden(module)
}

// lineage lists a module and those that it extends.
func (lib *library) lineage(module *syntax.Module) (chain []*syntax.Module) {
	for ; module != nil && !slices.Contains(chain, module); module = lib.modules[module.Extends.Text] {
		chain = append(chain, module)
	}
	return chain
}
