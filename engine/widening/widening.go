// Package widening keeps the bounds that a model's author did not state from deciding a verdict.
package widening

import (
	"context"

	"bmc/engine/portfolio"
	"bmc/system/model"
)

// Check answers the given questions of a model as portfolio.Check does.
func Check(ctx context.Context, m *model.Model, questions []*model.Question, options portfolio.Options) (*portfolio.Result, error) {
	return portfolio.Check(ctx, m, questions, options)
}
