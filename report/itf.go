package report

import (
	"encoding/json"

	"bmc/system/model"
)

// ITF returns an answer's witness in the Informal Trace Format of Apalache and Quint.
func ITF(c *Check, answer model.Answer) ([]byte, error) {
	trace := answer.Witness
	state := append(object{{"#meta", object{{"index", 0}}}},
		each(trace.Initial, func(variable model.Binding) field { return field{variable.Name, valueITF(variable.Value)} })...)
	// A wide state changes little from step to step, so each variable is encoded only when it does.
	encoded := make([][]byte, len(state))
	var failure error
	set := func(i int, value any) {
		var err error
		if encoded[i], err = (field{state[i].name, value}).encode(); err != nil {
			failure = err
		}
	}
	for i, f := range state {
		set(i, f.value)
	}
	states := []json.RawMessage{braced(encoded)}
	for i, step := range trace.Steps {
		meta := object{{"index", i + 1}, {"move", action(step)}}
		if step.Thread != "" {
			meta = append(meta, field{"thread", step.Thread})
		}
		set(0, meta)
		for _, change := range step.Changes {
			set(1+change.Index, valueITF(change.New))
		}
		states = append(states, braced(encoded))
	}
	if failure != nil {
		return nil, failure
	}

	data, err := json.Marshal(struct {
		Meta   object            `json:"#meta"`
		Vars   []string          `json:"vars"`
		States []json.RawMessage `json:"states"`
		Loop   any               `json:"loop,omitempty"`
	}{
		Meta: object{
			{"format", "ITF"}, {"source", c.Model.File},
			{"description", subject(answer.Question) + " " + c.Verdict(answer)},
		},
		Vars:   each(trace.Initial, func(variable model.Binding) string { return variable.Name }),
		States: states,
		Loop:   nullUnless(trace.Loop != model.NoLoop, trace.Loop),
	})
	return append(data, '\n'), err
}

func valueITF(value *model.Value) any {
	items := each(value.Items, valueITF)
	switch value.Shape {
	case model.Vacant: // the format has no null, so this is a variant that carries nothing
		return object{{"tag", "vacant"}, {"value", object{{"#tup", []any{}}}}}
	case model.Boolean:
		return value.Text == "true"
	case model.Integer:
		return object{{"#bigint", value.Text}}
	case model.String, model.Ref:
		return value.Name
	case model.Sequence:
		return items
	case model.Set:
		return object{{"#set", items}}
	case model.Function:
		for i, key := range value.Keys {
			items[i] = []any{valueITF(key), items[i]}
		}
		return object{{"#map", items}}
	case model.Record:
		record := object{}
		for i, key := range value.Keys {
			record = append(record, field{key.Text, items[i]})
		}
		return record
	case model.Union:
		return object{{"tag", value.Name}, {"value", items[0]}}
	}
	return value.Text
}
