// Package frontend loads a file into models, in the language that the file's extension names.
package frontend

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"bmc/frontend/spec"
	"bmc/frontend/writ"
	"bmc/system/model"
)

// Stdin is the path that stands for a Writ model on standard input.
const Stdin = "-"

// Options says what to ask of a file. Only the options of the file's language are read.
type Options struct {
	// For Writ; see writ.Options.
	Claims          string
	NoClaims        bool
	Never, Possible []string
	Stdin           io.Reader

	// For Spec; see spec.Options.
	Module string
	Scope  []string
}

// LanguageOf tells the language of a file from its path.
func LanguageOf(path string) (model.Language, error) {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".writ" || path == Stdin:
		return model.Writ, nil
	case extension == ".spec" || extension == ".tex":
		return model.Spec, nil
	case extension == ".claims":
		return 0, fmt.Errorf("%s holds questions, not a model; name the .writ file, and pass this one with --claims", path)
	}
	return 0, fmt.Errorf("cannot tell the language of %s; name a .writ, .spec or .tex file, or - for Writ on standard input", path)
}

// Load reads a Writ model, or the modules of a Spec file in their order.
func Load(path string, options Options) ([]*model.Model, error) {
	language, err := LanguageOf(path)
	if err != nil {
		return nil, err
	}
	if language == model.Spec {
		return spec.Load(path, spec.Options{Module: options.Module, Scope: options.Scope})
	}
	loaded, err := writ.Load(path, writ.Options{
		Claims: options.Claims, NoClaims: options.NoClaims, Never: options.Never, Possible: options.Possible, Stdin: options.Stdin,
	})
	if err != nil {
		return nil, err
	}
	return []*model.Model{loaded}, nil
}
