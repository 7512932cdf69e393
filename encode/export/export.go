// Package export writes a model in the input formats of other checkers: SMT-LIB, AIGER and Promela.
package export

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"bmc/system/model"
	"bmc/system/source"
	"bmc/system/term"
)

// Formats lists the formats that Write takes.
var Formats = []string{"smt2", "aiger", "promela"}

// target is a safety question with its goal: the peer looks for a reachable state that has it.
type target struct {
	*model.Question
	goal *term.Term
}

// Write exports a model with the given questions, which are all of the model's unless the user chose some.
// Only smt2 takes a bound, and it needs one. A request that cannot be met is a source.Diagnostics.
func Write(ctx context.Context, w io.Writer, m *model.Model, questions []*model.Question, format string, bound int) error {
	if err := checkRequest(m, format, bound); err != nil {
		return err
	}
	chosen, err := choose(m, questions, format)
	if err != nil {
		return err
	}
	if format == "smt2" {
		return writeUnrolling(ctx, w, m, chosen[0], bound)
	}
	system, targets, err := build(ctx, m, chosen...)
	if err != nil {
		return err
	}
	initial, err := initialValues(system, targets)
	if err != nil {
		return err
	}
	if format == "aiger" {
		return writeAiger(ctx, w, system, initial, targets[0])
	}
	return writePromela(ctx, w, system, initial, targets)
}

// build makes a model's System and the goals of some of its questions.
func build(ctx context.Context, m *model.Model, questions ...*model.Question) (*model.System, []target, error) {
	system, err := m.System(ctx)
	if err != nil {
		return nil, nil, err
	}
	targets := make([]target, len(questions))
	for i, q := range questions {
		goal, err := q.Goal(ctx)
		if err != nil {
			return nil, nil, err
		}
		targets[i] = target{q, goal}
	}
	return system, targets, nil
}

func refuse(format string, args ...any) error {
	return source.Diagnostics{source.Errorf(source.Pos{}, format, args...)}
}

func checkRequest(m *model.Model, format string, bound int) error {
	switch {
	case !slices.Contains(Formats, format):
		return refuse("%q is no format (there are %s)%s", format, strings.Join(Formats, ", "), source.DidYouMean(format, Formats))
	case format == "smt2" && bound == model.Unbounded:
		return refuse("smt2 is an unrolling, and needs its number of moves: add -k N")
	case m.Sizes != nil:
		return refuse("%s describes one size of a model: give --grow %s a number", format, m.Sizes.Type)
	case m.System == nil:
		return refuse("this model has no symbolic form to export")
	case format != "smt2" && bound != model.Unbounded:
		return refuse("%s describes runs of every length: leave out -k, and give the bound to the tool that reads it", format)
	}
	return nil
}

// choose picks the questions to export. What the user named is exported or refused, never dropped.
func choose(m *model.Model, questions []*model.Question, format string) ([]*model.Question, error) {
	if len(questions) > 1 && len(questions) == len(m.Questions) {
		questions = slices.DeleteFunc(slices.Clone(questions), func(q *model.Question) bool {
			// SPIN stops at the first violation, and reaching a possible goal would hide the real ones.
			return unfit(q) != nil || q.Role != model.Property && q.Role != model.Law || format == "promela" && q.Modality == model.Possible
		})
	}
	for _, q := range questions {
		if err := unfit(q); err != nil {
			return nil, err
		}
	}
	if format == "promela" || len(questions) == 1 {
		return questions, nil
	}
	var names []string
	for _, q := range m.Questions {
		if unfit(q) == nil {
			names = append(names, q.Name)
		}
	}
	const listed = 12
	if len(names) > listed {
		names = append(names[:listed], "…")
	}
	return nil, refuse("%s holds one question: choose it with --only, from %s", format, strings.Join(names, ", "))
}

func unfit(q *model.Question) error {
	switch {
	case q.NotApplicable != "":
		return refuse("%s cannot be exported: %s", q.Name, q.NotApplicable)
	case q.Subject != nil:
		return refuse("%s cannot be exported: it is about more than this model", q.Name)
	case q.Modality != model.Never && q.Modality != model.Possible:
		return refuse("%s cannot be exported: it is %s, and only safety questions can be", q.Name, q.Keyword)
	}
	return nil
}

// meaning says what it means that a peer reaches a target's goal.
func (t target) meaning() string {
	return fmt.Sprintf("%s %s", source.Printable(t.Name), t.Verdict(true))
}
