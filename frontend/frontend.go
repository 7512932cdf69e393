// Package frontend loads a file into models, in the language that the file's extension names. A language is a folder
// here and an entry in Languages.
package frontend

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"bmc/frontend/spec"
	"bmc/frontend/writ"
	"bmc/system/model"
	"bmc/system/source"
)

// Stdin is the path that stands for a model on standard input, in the first of the Languages.
const Stdin = "-"

// Options says what to ask of a file. Each field is the flag of its name.
type Options struct {
	Claims           string
	NoClaims         bool
	Never, Possible  []string
	Module           string
	Scope, Set, Grow []string
	// Map and IsOld are for a comparison; see writ.Options.
	Map   string
	IsOld bool

	Stdin io.Reader
	// Files may be nil.
	Files *source.Files
}

// Frontend is an input language.
type Frontend struct {
	// Name says what its files hold, and Extensions how their names end.
	Name       string
	Extensions []string
	// Own names the flags that no other language takes.
	Own []string
	// Comment starts a comment.
	Comment string
	// Structured is the Model.Structured of its models.
	Structured bool
	// Load returns a file's models in their order. If the text is at fault, the error is a source.Diagnostics.
	Load func(path string, o Options) ([]*model.Model, error)
	// IsLibrary reports whether a file is plainly not meant to be checked by itself.
	IsLibrary func(*source.File, *source.Files) bool
}

// Languages lists the front ends.
var Languages = []Frontend{
	{"Writ models", []string{".writ"}, []string{"claims", "grow", "map"}, ";", false, loadWrit, isWritLibrary},
	{"Spec modules", []string{".spec", ".tex"}, []string{"module", "scope", "set"}, "%", true, loadSpec, isPlainTeX},
}

func loadWrit(path string, o Options) ([]*model.Model, error) {
	m, err := writ.Load(path, o.forWrit())
	return []*model.Model{m}, err
}

func (o Options) forWrit() writ.Options {
	return writ.Options{
		Claims: o.Claims, NoClaims: o.NoClaims, Never: o.Never, Possible: o.Possible, Grow: o.Grow, Map: o.Map, IsOld: o.IsOld,
		Stdin: o.Stdin, Files: o.Files,
	}
}

func isWritLibrary(file *source.File, files *source.Files) bool {
	return writ.IsLibrary(file.Name, files)
}

// ExportWrit writes a Writ model as plain Writ, grown if the options say so.
func ExportWrit(out io.Writer, path string, o Options) error {
	if language, err := For(path); err != nil {
		return err
	} else if language.Structured {
		return fmt.Errorf("--format writ is for Writ models, and %s is not one", path)
	}
	return writ.Export(out, path, o.forWrit())
}

func isPlainTeX(file *source.File, _ *source.Files) bool {
	return strings.EqualFold(filepath.Ext(file.Name), ".tex") && !strings.Contains(file.Text, "MODULE")
}

func loadSpec(path string, o Options) ([]*model.Model, error) {
	return spec.Load(path, spec.Options{Module: o.Module, Scope: o.Scope, Set: o.Set, Never: o.Never, Possible: o.Possible, Files: o.Files})
}

// For tells the language of a file from its path.
func For(path string) (Frontend, error) {
	extension := strings.ToLower(filepath.Ext(path))
	var known []string
	for _, language := range Languages {
		if known = append(known, language.Extensions...); path == Stdin || slices.Contains(language.Extensions, extension) {
			return language, nil
		}
	}
	if extension == ".claims" {
		return Frontend{}, fmt.Errorf("%s holds questions, not a model; name the .writ file, and pass this one with --claims", path)
	}
	return Frontend{}, fmt.Errorf("cannot tell the language of %s; name a file that ends in %s, or - for Writ on standard input",
		path, strings.Join(known, ", "))
}

// Load reads a file in its language, and refuses options that are meant for another.
func Load(path string, o Options) ([]*model.Model, error) {
	language, err := For(path)
	if err != nil {
		return nil, err
	}
	given := map[string]bool{
		"claims": o.Claims != "", "set": len(o.Set) > 0,
		"module": o.Module != "", "scope": len(o.Scope) > 0, "grow": len(o.Grow) > 0, "map": o.Map != "",
	}
	for _, other := range Languages {
		for _, flag := range other.Own {
			if given[flag] && other.Name != language.Name {
				return nil, fmt.Errorf("--%s is for %s, and does not apply to %s", flag, other.Name, path)
			}
		}
	}
	models, err := language.Load(path, o)
	if err != nil {
		return nil, err
	}
	return models, nil
}
