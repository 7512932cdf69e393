package spec

import (
	"context"
	"slices"
	"strings"

	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/source"
)

// Evaluate implements model.Inspector. It gives one outcome of an expression that has several.
func (s *scoped) Evaluate(ctx context.Context, text string, state model.State) (string, error) {
	p, globals, err := s.typed(text, state, func(m *syntax.Module, e *syntax.Expr) { m.Probe = e })
	if err != nil {
		return "", err
	}
	probe := p.Routines[len(p.Routines)-1]
	p.Actions, p.Threads = []*tree.Routine{probe}, nil
	machine := interp.New(p)
	here := machine.Pack(nil, globals)
	var edges model.Edges
	if err := machine.Next(ctx, here, &edges); err != nil {
		return "", err
	}
	if len(edges.Moves) > 0 {
		return strings.TrimPrefix(machine.Step(here, edges.At(0)).Outcome, "returns "), nil
	}
	causes, err := machine.Obstacles(ctx, probe.Name, []model.State{here})
	return strings.Join(append([]string{"no value"}, causes...), "\n"), err
}

// Seek implements model.Inspector. The search keeps to the scope that the state is in.
func (s *scoped) Seek(_ context.Context, goal string, from model.State) (*model.Model, error) {
	const name = "goal.1" // no name in the source can be spelt so
	p, globals, err := s.typed(goal, from, func(m *syntax.Module, e *syntax.Expr) {
		question := syntax.Question{Name: syntax.Name{Text: name, Pos: e.Pos}, Keyword: "POSSIBLE", Claim: e, Text: goal}
		m.Questions = append(slices.Clone(m.Questions), question)
	})
	if err != nil {
		return nil, err
	}
	p.Init = tree.Then(given(p.Globals, globals), &tree.Cmd{Verb: tree.Return, Pos: p.Pos})
	return askingOnly(newModel(p, interp.New(p), 0), name), nil
}

func askingOnly(m *model.Model, name string) *model.Model {
	narrowed := *m
	narrowed.Questions = slices.DeleteFunc(slices.Clone(m.Questions), func(q *model.Question) bool { return q.Name != name })
	narrowed.Refine = func() (*model.Model, error) {
		closer, err := m.Refine()
		if closer == nil {
			return nil, err
		}
		return askingOnly(closer, name), nil
	}
	return &narrowed
}

// typed compiles the module again with an expression that a person has typed, and carries a state over to it.
func (s *scoped) typed(text string, state model.State, add func(*syntax.Module, *syntax.Expr)) (*tree.Program, []*value.Value, error) {
	e, diagnostics := syntax.ParseExpr(&source.File{Name: "<input>", Text: text})
	if diagnostics != nil {
		return nil, nil, diagnostics
	}
	lib, module := s.lib, *s.module
	add(&module, e)
	p, _ := lib.compile(&module, s.overrides)
	if p == nil {
		return nil, nil, lib.errors
	}
	var carried func(*value.Value) *value.Value
	carried = func(v *value.Value) *value.Value {
		items := make([]*value.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = carried(item)
		}
		return p.Make(v.Number, items)
	}
	globals := make([]*value.Value, len(p.Globals))
	for i, v := range p.Globals {
		globals[i] = p.First(v.Type) // for a heap that only the expression has
		if at := slices.IndexFunc(s.program.Globals, func(old *tree.Var) bool { return old.Name == v.Name && old.Heap == v.Heap }); at >= 0 {
			globals[i] = carried(s.machine.Value(state, s.program.Globals[at]))
		}
	}
	return p, globals, nil
}

// given assigns some values to some variables.
func given(vars []*tree.Var, values []*value.Value) *tree.Cmd {
	stores := make([]*tree.Cmd, len(vars))
	for i, v := range vars {
		stores[i] = tree.Assignment(v, &tree.Expr{Op: tree.Literal, Pos: v.Pos, Type: v.Type, Value: values[i]})
	}
	return tree.Then(stores...)
}

// WhyNot implements model.Inspector. A move is a thread, a family of them, a step, or a step with its arguments.
func (s *scoped) WhyNot(ctx context.Context, move string, state model.State) ([]string, error) {
	name, arguments, _ := strings.Cut(withoutSpaces(move), "(")
	alone := *s.program
	alone.Actions, alone.Threads = nil, nil
	var names []string
	for _, thread := range s.program.Threads {
		if names = append(names, thread.Name); thread.Family == move || withoutSpaces(thread.Name) == withoutSpaces(move) {
			alone.Threads = append(alone.Threads, thread)
		}
	}
	for _, action := range s.program.Actions {
		if names = append(names, action.Name); action.Name != name {
			continue
		}
		if arguments != "" {
			values := s.arguments(action.Params, arguments)
			if values == nil {
				return []string{"those are not arguments of " + name + " in this scope"}, nil
			}
			call := *action
			call.Params, call.Body = nil, tree.Then(given(action.Params, values), action.Body)
			action = &call
		}
		alone.Actions = append(alone.Actions, action)
	}
	if alone.Actions == nil && alone.Threads == nil {
		return nil, source.Diagnostics{{Message: "there is no step or thread named " + move + source.DidYouMean(name, names)}}
	}
	machine := interp.New(&alone)
	var edges model.Edges
	if err := machine.Next(ctx, state, &edges); err != nil || len(edges.Moves) > 0 {
		return nil, err
	}
	causes, err := machine.Obstacles(ctx, name, []model.State{state})
	if len(causes) == 0 && alone.Threads != nil {
		causes = []string{move + " has finished"}
	} else if len(causes) == 0 {
		causes = []string{"there are no arguments to call it with"}
	}
	return causes, err
}

// arguments reads "a,b)" or "x=a,y=b)" as values in scope, written as a trace shows them. It returns nil if it cannot.
func (s *scoped) arguments(params []*tree.Var, text string) []*value.Value {
	values, printer := []*value.Value{}, s.program.Printer()
	text = strings.TrimSuffix(text, ")")
	for _, param := range params {
		text = strings.TrimPrefix(text, param.Name+"=") + ","
		domain := s.program.Domain(param.Type)
		at := slices.IndexFunc(domain, func(v *value.Value) (found bool) {
			text, found = strings.CutPrefix(text, withoutSpaces(printer.Text(param.Type, v))+",")
			return found
		})
		if at < 0 {
			return nil
		}
		values, text = append(values, domain[at]), strings.TrimSuffix(text, ",")
	}
	if text != "" {
		return nil
	}
	return values
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }
