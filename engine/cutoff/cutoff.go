// Package cutoff answers questions about every size of a model.
package cutoff

import (
	"context"

	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/system/model"
)

// Check answers the given questions of a model as portfolio.Check does.
func Check(ctx context.Context, m *model.Model, questions []*model.Question, options portfolio.Options) (*portfolio.Result, error) {
	return widening.Check(ctx, m, questions, options)
}
