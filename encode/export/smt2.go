package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"bmc/encode"
	"bmc/system/model"
	"bmc/system/source"
)

// writeUnrolling writes the first exact encoding of a question. If there is none within the limits it writes the
// smallest coarse one, and says what that is worth.
func writeUnrolling(ctx context.Context, w io.Writer, m *model.Model, q *model.Question, bound int) error {
	system, targets, err := build(ctx, m, q)
	if err != nil {
		return err
	}
	meaning := "sat: %s, with a witness of at most %d moves. unsat: there is none so short."
	exact, goals, err := refined(ctx, m, slices.Index(slices.Concat(m.Questions, m.OnRequest), q))
	if _, pastLimit := errors.AsType[source.Diagnostics](err); pastLimit {
		meaning = "sat: perhaps %s; the encoding is coarse, and allows more than the model. unsat: no witness has at most %d moves."
	} else if err != nil {
		return err
	} else if exact != nil {
		system, targets = exact, goals
	}
	head := fmt.Sprintf("; "+meaning+"\n", targets[0].meaning(), bound)
	for _, setting := range m.Scope {
		head += "; Both answers are within the bound " + source.Printable(setting.Name+" = "+setting.Value) + "\n"
	}
	if _, err := io.WriteString(w, head); err != nil {
		return err
	}
	return encode.WriteUnrolling(w, system, targets[0].goal, bound)
}

// refined encodes a question, given by its index, ever more closely until that is exact. It returns no System if
// the model's own encoding is.
func refined(ctx context.Context, m *model.Model, question int) (system *model.System, targets []target, err error) {
	_, err = m.Refined(func(m *model.Model) (_ bool, err error) {
		system, targets, err = build(ctx, m, slices.Concat(m.Questions, m.OnRequest)[question])
		return false, err
	})
	return system, targets, err
}
