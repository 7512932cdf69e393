package report

import (
	"context"
	"io"
	"slices"
	"strings"
	"unicode"

	"bmc/system/model"
)

// WriteITF writes an answer's witness in the Informal Trace Format of Apalache and Quint. It holds one state at a
// time, and stops with the context's error.
func WriteITF(ctx context.Context, w io.Writer, c *Check, answer model.Answer) error {
	trace, out := answer.Witness, newStream(ctx, w)
	head := object{
		{"#meta", object{{"format", "ITF"}, {"source", c.Model.File}, {"description", subject(answer.Question) + " " + c.Verdict(answer)}}},
		{"vars", each(trace.Initial, func(variable model.Binding) string { return variable.Name })},
	}
	if trace.Loop != model.NoLoop {
		head = append(head, field{"loop", trace.Loop})
	}
	out.open(head, "states")

	// A wide state changes little from step to step, so each variable is encoded only when it does.
	encoded := each(trace.Initial, func(variable model.Binding) []byte { return out.field(variable.Name, valueITF(variable.Value)) })
	writeState := func(meta object) {
		out.write([]byte("{"), out.field("#meta", meta))
		for _, variable := range encoded {
			out.write([]byte(","), variable)
		}
		out.write([]byte("}"))
	}
	writeState(object{{"index", 0}})
	for i, step := range trace.Steps {
		if !out.next() {
			break
		}
		for _, change := range step.Changes {
			encoded[change.Index] = out.field(change.Name, valueITF(change.New))
		}
		writeState(append(object{{"index", i + 1}}, c.stepITF(step)...))
	}
	out.write([]byte("]}\n"))
	return out.flush()
}

func (c *Check) stepITF(step model.Step) object {
	label := step.Label
	step.Label = ""
	meta := object{{"move", action(step)}}
	for _, f := range []field{{"label", label}, {"thread", step.Thread}, {"outcome", step.Outcome}} {
		if f.value != "" {
			meta = append(meta, f)
		}
	}
	if c.Model.Structured {
		args := each(step.Args, func(arg model.Binding) field { return field{arg.Name, valueITF(arg.Value)} })
		meta = append(meta, field{"routine", step.Move}, field{"args", recordITF(args)})
	}
	return meta
}

func valueITF(value *model.Value) any {
	switch value.Shape {
	case model.Vacant: // the format has no null, so this is a variant that carries nothing
		return variantITF("vacant", object{})
	case model.Boolean:
		return value.Text == "true"
	case model.Integer:
		return object{{"#bigint", value.Text}}
	case model.String, model.Ref:
		return value.Name
	case model.Sequence:
		return each(value.Items, valueITF)
	case model.Set:
		return object{{"#set", each(value.Items, valueITF)}}
	case model.Function:
		pairs := each(value.Items, valueITF)
		for i, key := range value.Keys {
			pairs[i] = []any{valueITF(key), pairs[i]}
		}
		return object{{"#map", pairs}}
	case model.Record:
		record := make(object, len(value.Keys))
		for i, key := range value.Keys {
			record[i] = field{key.Text, valueITF(value.Items[i])}
		}
		return recordITF(record)
	case model.Union:
		member := value.Items[0]
		if member.Shape == model.Record {
			return variantITF(value.Name, valueITF(member))
		}
		return variantITF(value.Name, object{{"value", valueITF(member)}})
	}
	return value.Text
}

// The format's Python reader, itf-py, makes a named tuple of each record and variant. So a variant must carry a record,
// tags and fields must be Python identifiers, and no record may pass for a variant.

func variantITF(tag string, record any) object {
	return object{{"tag", pythonName(tag)}, {"value", record}}
}

func recordITF(record object) object {
	has := func(name string) bool {
		return slices.ContainsFunc(record, func(f field) bool { return f.name == name })
	}
	likeVariant := len(record) == 2 && has("tag") && has("value")
	for i, f := range record {
		name := pythonName(f.name)
		if name == f.name && (!likeVariant || name != "tag") {
			continue
		}
		for has(name) {
			name += "_"
		}
		record[i].name = name
	}
	return record
}

var pythonKeywords = strings.Fields(`False None True and as assert async await break class continue def del elif else except
	finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

func pythonName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
	switch {
	case strings.IndexFunc(name, unicode.IsLetter) != 0:
		return "x" + name
	case slices.Contains(pythonKeywords, name):
		return name + "_"
	}
	return name
}
