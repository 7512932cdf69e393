package main

import (
	"context"

	"bmc/system/model"
)

// project draws a model by some variables.
func project(ctx context.Context, m *model.Model, by []string, _ uint64) (*picture, error) {
	return drawStates(ctx, m, by, 0)
}
