// Package engine decides a model's questions, and shares the machine's cores among them.
package engine

import (
	"context"
	"errors"

	"bmc/internal/model"
)

// Techniques lists the names that Options.Without takes.
var Techniques = []string{"symmetry", "order"}

// Check answers the given questions of a model. When the context ends or a limit is reached it returns
// promptly, with no solver left running and the open questions Unknown for that cause. The Result is never
// nil. An error means that the solver is missing or broke or that a self-check failed, unless it is a
// source.Diagnostics: then the model is past a limit.
func Check(context.Context, *model.Model, []*model.Question, Options) (*Result, error) {
	return &Result{}, errors.New("no engine yet")
}

// SolverVersion starts a solver and returns its name and version.
func SolverVersion(context.Context, string) (string, error) { return "", errors.New("no engine yet") }
