// Package spec is the front end for Spec, the guarded-command language of Lampson and Weihl.
package spec

import (
	"errors"

	"bmc/internal/model"
)

// Options says which modules to load and how to bound them.
type Options struct {
	// Module is the one module to load, or "" for all of the file's own.
	Module string
	// Scope overrides settings, each written as in a SCOPE section: "SEQ=3".
	Scope []string
}

// Load reads a .spec or .tex file and returns a model for each of its modules.
func Load(path string, options Options) ([]*model.Model, error) {
	return nil, errors.New("the Spec front end is not built yet")
}
