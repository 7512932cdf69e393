package bmc

import (
	"iter"
	"maps"
	"math/big"
	"strconv"

	"bmc/report"
	"bmc/system/model"
)

// State has the values of variables by their names, such as "ann.at" in Writ. A value is
//
//	nil             for a vacant slot
//	string          for a Writ value, a Spec string, a member of an opaque type or a REF
//	bool, int       as such, and *big.Int where an int is too small
//	[]any           for a sequence or a set
//	map[string]any  for a record
//	map[any]any     for a function; a key that would be a slice or a map is its text in Spec
type State map[string]any

// Trace is a run of a model.
type Trace struct {
	Initial, Final State
	Steps          []Step
	// Loop is the index of the first step of the loop that ends the run, or -1.
	Loop int

	module *model.Model
	trace  *model.Trace
}

// Step is one move of a run.
type Step struct {
	// Move is the name of a Writ move or of a Spec routine.
	Move string
	// Thread, Args and Outcome are for Spec: who moved, with what, and "returns 3", "raises full" or the like.
	Thread  string
	Args    map[string]any
	Outcome string
	// Changes has the variables that the step changed, with their new values.
	Changes State
}

// All yields each step with the whole state after it.
func (t *Trace) All() iter.Seq2[Step, State] {
	return func(yield func(Step, State) bool) {
		state := t.Initial
		for _, step := range t.Steps {
			state = maps.Clone(state)
			if maps.Copy(state, step.Changes); !yield(step, state) {
				return
			}
		}
	}
}

// String is the run as the command prints it.
func (t *Trace) String() string { return report.Text{}.Trace(t.module, t.trace) }

func newTrace(module *model.Model, trace *model.Trace) *Trace {
	if trace == nil {
		return nil
	}
	t := &Trace{Initial: plainState(trace.Initial), Final: plainState(trace.Final), Loop: trace.Loop, module: module, trace: trace}
	for _, step := range trace.Steps {
		changes := State{}
		for _, change := range step.Changes {
			changes[change.Name] = plain(change.New)
		}
		t.Steps = append(t.Steps, Step{step.Move, step.Thread, plainState(step.Args), step.Outcome, changes})
	}
	return t
}

func plainState(bindings []model.Binding) State {
	state := make(State, len(bindings))
	for _, binding := range bindings {
		state[binding.Name] = plain(binding.Value)
	}
	return state
}

func plain(v *model.Value) any {
	switch v.Shape {
	case model.Vacant:
		return nil
	case model.Boolean:
		return v.Text == "true"
	case model.Integer:
		if n, err := strconv.Atoi(v.Text); err == nil {
			return n
		}
		n, _ := new(big.Int).SetString(v.Text, 10)
		return n
	case model.String, model.Ref:
		return v.Name
	case model.Union:
		return plain(v.Items[0])
	case model.Sequence, model.Set:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = plain(item)
		}
		return items
	case model.Record:
		fields := map[string]any{}
		for i, key := range v.Keys {
			fields[key.Text] = plain(v.Items[i])
		}
		return fields
	case model.Function:
		entries := map[any]any{}
		for i, key := range v.Keys {
			switch k := plain(key); k.(type) {
			case nil, bool, int, string:
				entries[k] = plain(v.Items[i])
			default:
				entries[key.Text] = plain(v.Items[i])
			}
		}
		return entries
	}
	return v.Text
}
