package report

import (
	"fmt"
	"strings"

	"bmc/engine/portfolio"
	"bmc/system/model"
	"bmc/system/source"
)

func atom(text string) *model.Value { return &model.Value{Shape: model.Atom, Text: text} }
func ref(cell string) *model.Value  { return &model.Value{Shape: model.Ref, Text: cell, Name: cell} }

var vacant = &model.Value{Shape: model.Vacant}

// function takes keys and values in turn.
func function(pairs ...*model.Value) *model.Value {
	value := &model.Value{Shape: model.Function}
	var texts []string
	for i := 0; i < len(pairs); i += 2 {
		value.Keys, value.Items = append(value.Keys, pairs[i]), append(value.Items, pairs[i+1])
		texts = append(texts, pairs[i].Text+" -> "+pairs[i+1].Text)
	}
	value.Text = "{" + strings.Join(texts, ", ") + "}"
	return value
}

func startingFrom(state ...model.Binding) *model.Trace {
	return &model.Trace{Initial: state, Final: state, Loop: model.NoLoop}
}

// take adds a step that gives new values to the variables with the given indices.
func take(trace *model.Trace, step model.Step, values map[int]*model.Value) {
	for i, variable := range trace.Final {
		if value := values[i]; value != nil {
			step.Changes = append(step.Changes, model.Change{Index: i, Name: variable.Name, Old: variable.Value, New: value})
		}
	}
	trace.Steps, trace.Final = append(trace.Steps, step), after(trace.Final, step)
}

// The two forms of state.
const slots, trees = false, true

func checked(structured bool, answers ...model.Answer) *Check {
	return &Check{
		Model:     &model.Model{Structured: structured, File: "example"},
		Questions: each(answers, func(answer model.Answer) *model.Question { return answer.Question }),
		Options:   portfolio.Options{Bound: model.Unbounded, Solver: "z3"},
		Result:    portfolio.Result{Answers: answers},
	}
}

func failing(name string, modality model.Modality, trace *model.Trace) model.Answer {
	return model.Answer{Question: &model.Question{Name: name, Modality: modality}, Verdict: model.Fails, Witness: trace, Method: "bmc"}
}

// relay has each of some runners go through the given stages in turn.
func relay(runners int, stages ...string) *model.Trace {
	var state []model.Binding
	for i := range runners {
		owner := fmt.Sprint("r", i+1)
		state = append(state, model.Binding{Name: owner + ".stage", Owner: owner, Value: vacant})
	}
	trace := startingFrom(state...)
	for _, stage := range stages {
		for i, slot := range state {
			move := slot.Owner + "-" + stage
			take(trace, model.Step{Move: move, Lane: slot.Owner, Source: "(transition " + move + ")"}, map[int]*model.Value{i: atom(stage)})
		}
	}
	return trace
}

// regrafting moves a subtree from one parent to another while a thread points into it.
func regrafting() *model.Trace {
	trace := startingFrom(
		model.Binding{Name: "root", Value: ref("N1")},
		model.Binding{Name: "N1", Value: function(atom("a"), ref("N2"), atom("b"), ref("N3"))},
		model.Binding{Name: "N2", Value: function(atom("up"), ref("N1"), atom("x"), ref("N4"))},
		model.Binding{Name: "N3", Value: function()},
		model.Binding{Name: "N4", Value: function(atom("leaf"), atom("nil"))},
		model.Binding{Name: "Reader.at", Owner: "Reader", Value: vacant},
	)
	file := &source.File{Name: "folder/tree.spec", Text: "\n\nat := at^(name)"}
	take(trace, model.Step{Move: "Find", Thread: "Reader", Pos: source.Pos{File: file, Offset: 2}, Source: "at := at^(name)"},
		map[int]*model.Value{5: ref("N4")})
	take(trace, model.Step{Move: "Move", Thread: "Writer", Args: []model.Binding{{Name: "name", Value: atom("x")}}},
		map[int]*model.Value{2: function(atom("up"), ref("N1")), 3: function(atom("y"), ref("N4"))})
	return trace
}

// staleRead has a cache return a value that the memory which it implements has lost.
func staleRead() *model.Trace {
	trace := startingFrom(
		model.Binding{Name: "cached", Value: atom("old")},
		model.Binding{Name: "main", Value: atom("old")},
		model.Binding{Name: "Memory.m", Abstract: true, Value: atom("old")},
	)
	take(trace, model.Step{Move: "Write", Args: []model.Binding{{Name: "d", Value: atom("new")}}, Abstract: "Write(d = new)"},
		map[int]*model.Value{1: atom("new"), 2: atom("new")})
	take(trace, model.Step{Move: "Read", Outcome: "RET old"}, nil)
	trace.Evidence.Allowed = []string{"Read RET new"}
	return trace
}

// listed is a set or a sequence of atoms.
func listed(shape model.Shape, items ...string) *model.Value {
	return &model.Value{Shape: shape, Text: "{" + strings.Join(items, ", ") + "}", Items: each(items, atom)}
}

// answered has no witness.
func answered(name string, role model.Role, modality model.Modality, verdict model.Verdict) model.Answer {
	return model.Answer{Question: &model.Question{Name: name, Role: role, Modality: modality}, Verdict: verdict, Depth: -1}
}
