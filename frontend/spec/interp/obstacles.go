package interp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/system/model"
	"bmc/system/source"
)

// obstacles notes where the branches of a step end without an outcome. It serves one evaluation at a time.
type obstacles struct {
	met    []obstacle
	passed map[*tree.Cmd]bool
}

type obstacle struct {
	at   *tree.Cmd
	text string
}

// observed compiles a command so that it notes why it has no outcome. Once it has one, what failed within it on the
// way is of no account.
func (c *compiler) observed(cmd *tree.Cmd, out exits) action {
	type activation struct {
		mark   int
		passed bool
	}
	var now activation
	notes := c.obstacles
	pass := func(goOn func()) {
		notes.met, notes.passed[cmd] = notes.met[:now.mark], true
		goOn()
		now = activation{len(notes.met), true}
	}
	var explain func(*run) string
	if len(cmd.Parts) == 0 && cmd.Pos.File != nil {
		explain = c.explanation(cmd)
	}
	start := c.plain(cmd, exits{
		func(r *run) { pass(func() { out.next(r) }) },
		func(r *run, o outcome) { pass(func() { out.leave(r, o) }) },
	})
	return func(r *run) {
		outer := now
		now = activation{mark: len(notes.met)}
		if start(r); !now.passed && len(notes.met) == now.mark && explain != nil {
			notes.met = append(notes.met, obstacle{cmd, explain(r)})
		}
		now = outer
	}
}

// lacks says what is wrong where an operator has no result.
var lacks = map[tree.Op]string{
	tree.At: "the index is outside the sequence", tree.SetAt: "the index is outside the sequence",
	tree.Head: "the sequence is empty", tree.Tail: "the sequence is empty",
	tree.Last: "the sequence is empty", tree.WithoutLast: "the sequence is empty",
	tree.Divide: "it divides by zero", tree.Remainder: "it divides by zero",
	tree.Apply: "the function is undefined there", tree.Convert: "the union holds another member",
}

// explanation says why a command without parts has just had no outcome.
func (c *compiler) explanation(cmd *tree.Cmd) func(*run) string {
	type suspect struct {
		*tree.Expr
		value operand
	}
	var suspects []suspect // operands come before what uses them
	var gather func(*tree.Expr)
	gather = func(e *tree.Expr) {
		if e.Binder.Var != nil {
			return
		}
		for _, arg := range e.Args {
			gather(arg)
		}
		if lacks[e.Op] != "" {
			suspects = append(suspects, suspect{e, c.expr(e)})
		}
	}
	for _, e := range cmd.Operands() {
		gather(e)
	}
	all := c.exprs(cmd.Operands())
	return func(r *run) string {
		pos, why := cmd.Pos, "the guard at %s is false"
		switch i := slices.IndexFunc(suspects, func(s suspect) bool { return s.value(r) == nil }); {
		case i >= 0 && len(all.values(r, nil)) < len(all):
			pos, why = cmp.Or(suspects[i].Pos, pos), "an expression at %s has no value, since "+lacks[suspects[i].Op]
		case cmd.Verb == tree.Pick:
			why = "there is nothing to choose at %s"
		case cmd.Verb != tree.Test:
			why = "the command at %s has no outcome"
		}
		return quoting(fmt.Sprintf(why, placeText(pos)), pos)
	}
}

func quoting(text string, pos source.Pos) string { return text + ": " + sourceLine(pos) }

// Obstacles says, a line for each, what keeps an action or a family of threads from a step in some states. It leaves
// out those that are passed in one of the states, unless all are.
func (m *Machine) Obstacles(ctx context.Context, name string, states []model.State) ([]string, error) {
	notes := &obstacles{passed: map[*tree.Cmd]bool{}}
	noting := newMachine(m.program, notes)
	var met []obstacle
	add := func(o obstacle) {
		if !slices.Contains(met, o) {
			met = append(met, o)
		}
	}
	var err error
	for i := 0; i < len(states) && err == nil; i++ {
		err = noting.in(ctx, states[i], func(r *run) {
			r.eachStepOf(name, func(move int, o outcome) {
				if isCut(o) && !slices.ContainsFunc(met, func(other obstacle) bool { return other.at == nil }) {
					add(obstacle{text: m.cutText(sighting{o, m.moveText(move)})})
				} else if o.ending == loops {
					add(obstacle{text: "it loops for ever"})
				}
			})
		})
		for _, o := range notes.met {
			add(o)
		}
		notes.met = nil
	}
	if firm := slices.DeleteFunc(slices.Clone(met), func(o obstacle) bool { return notes.passed[o.at] }); len(firm) > 0 {
		met = firm
	}
	var lines []string
	for _, o := range met {
		if !slices.Contains(lines, o.text) {
			lines = append(lines, o.text)
		}
	}
	return lines, err
}
