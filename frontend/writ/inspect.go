package writ

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bmc/frontend/writ/sexpr"
	"bmc/frontend/writ/world"
	"bmc/system/model"
	"bmc/system/source"
)

// typed expands a text that a person has typed, and has it checked against a copy of the world.
func (f *faces) typed(text string, check func(*world.Checker, *sexpr.Datum)) (*world.World, error) {
	report := &sexpr.Report{}
	checker, w := f.checker.Fork(report)
	if d := f.text.loader.Guard(&source.File{Name: "<input>", Text: text}, report); !report.Failed() {
		check(checker, d)
	}
	if !report.Failed() {
		checker.CheckSize()
	}
	if report.Failed() {
		return nil, report.Errors
	}
	return w, nil
}

// Evaluate implements model.Inspector. It takes a guard, a chain or the name of a query.
func (f *faces) Evaluate(_ context.Context, text string, s model.State) (string, error) {
	state := f.machine.Unpack(s)
	if at := slices.IndexFunc(f.claims.Queries, func(q *world.Query) bool { return q.Name == strings.TrimSpace(text) }); at >= 0 {
		var rows []string
		for _, row := range f.world.Rows(f.claims.Queries[at], state) {
			rows = append(rows, "("+strings.Join(row, " ")+")")
		}
		return "(" + strings.Join(rows, " ") + ")", nil
	}
	var guard *world.Guard
	var chain world.Chain
	w, err := f.typed(text, func(c *world.Checker, d *sexpr.Datum) {
		if d.IsList {
			guard = c.Flag("", "", "", d).Guard
		} else {
			chain = c.Chain(d)
		}
	})
	switch {
	case err != nil:
		return "", err
	case guard != nil:
		return strconv.FormatBool(w.Holds(guard, state)), nil
	}
	return chain.Type().ValueName(w.Value(&chain, state)), nil
}

// WhyNot implements model.Inspector. It gives each part of the guard that is false, with the facts that make it so.
func (f *faces) WhyNot(_ context.Context, name string, s model.State) (causes []string, err error) {
	at := slices.Index(f.moves, name)
	if at < 0 {
		return nil, source.Diagnostics{{Message: "there is no move named " + name + source.DidYouMean(name, f.moves)}}
	}
	move, state := f.world.Moves[at], f.machine.Unpack(s)
	for _, part := range move.Offered.Conjuncts() {
		if !f.world.Holds(part, state) {
			cause := part.Spell().String() + " is false"
			if facts := f.world.Because(part, state); len(facts) > 0 {
				cause += ": " + strings.Join(facts, ", ")
			}
			if !slices.Contains(causes, cause) {
				causes = append(causes, cause)
			}
		}
	}
	if causes == nil && move.IsGap {
		causes = []string{fmt.Sprintf("it is a gap, with no next state: %s", move.Message)}
	}
	return causes, nil
}

// Seek implements model.Inspector. The model's queries are answered in the given state.
func (f *faces) Seek(_ context.Context, goal string, from model.State) (*model.Model, error) {
	onward := *f.checked
	onward.claims = &world.Claims{Queries: f.claims.Queries}
	w, err := f.typed(goal, func(c *world.Checker, d *sexpr.Datum) {
		onward.claims.Properties = []*world.Property{c.Flag("goal", "possible", goal, d)}
	})
	if err != nil {
		return nil, err
	}
	onward.world, w.Start = w, f.machine.Unpack(from)
	m, _ := onward.assemble()
	m.Questions = m.Questions[:1]
	return m, nil
}
