package report

import (
	"cmp"
	"encoding/json"
	"io"

	"bmc/system/model"
	"bmc/system/source"
)

// jsonFormat changes only if a field changes its meaning.
const jsonFormat = 1

// WriteJSON writes a finished check as one line of JSON.
func WriteJSON(w io.Writer, c *Check) error {
	byRole := map[model.Role][]object{}
	for _, answer := range c.Result.Answers {
		role := answer.Question.Role
		byRole[role] = append(byRole[role], append(questionJSON(answer), answerJSON(c.Model.Language, answer)...))
	}
	only := func(role model.Role) any {
		if len(byRole[role]) == 0 {
			return nil
		}
		return byRole[role][0]
	}

	out := object{{"format", jsonFormat}, {"file", c.Model.File}}
	if c.Model.Language == model.Spec {
		scope := each(c.Model.Scope, func(s model.Setting) field { return field{s.Name, s.Value} })
		out = append(out, object{{"module", textOrNull(c.Model.Module)}, {"scope", object(scope)}, {"scope_exceeded", only(model.Cut)}}...)
	}
	return json.NewEncoder(w).Encode(append(out, object{
		{"engine", c.Options.Engine.String()},
		{"solver", textOrNull(c.Result.Solver)},
		{"bound", c.boundJSON()},
		{"states", cmp.Or(c.Result.Census, &model.Census{}).States},
		{"edges", cmp.Or(c.Result.Census, &model.Census{}).Edges},
		{"properties", list(byRole[model.Property])},
		{"equations", list(byRole[model.Law])},
		{"gaps", list(byRole[model.Gap])},
		{"dead_end", only(model.DeadEnd)},
		{"unadmitted", each(c.unadmitted(), admissionJSON)},
		{"stale", each(c.stale(), admissionJSON)},
		{"queries", each(c.queries(), tableJSON)},
		{"warnings", warningsJSON(c.Model)},
		{"error", textOrNull(c.trouble())},
		{"exit", c.Status()},
	}...))
}

func (c *Check) boundJSON() any {
	return nullUnless(c.Options.Bound != model.Unbounded, c.Options.Bound)
}

// trouble says what kept a check from running its course, other than a limit met while searching.
func (c *Check) trouble() string {
	if c.Err != nil {
		return c.Err.Error()
	}
	return c.Unread
}

// warningsJSON lists the warnings on some models, each once. It leaves notes out.
func warningsJSON(models ...*model.Model) []object {
	warnings, listed := []object{}, map[string]bool{}
	for _, m := range models {
		for _, d := range m.Warnings {
			if text := d.String(); d.Severity == source.Warning && !listed[text] {
				listed[text] = true
				warnings = append(warnings, append(placeJSON(d.Pos), field{"message", d.Message}))
			}
		}
	}
	return warnings
}

func placeJSON(pos source.Pos) object {
	if pos.File == nil {
		return object{{"file", nil}, {"line", nil}, {"column", nil}}
	}
	return object{{"file", pos.File.Name}, {"line", pos.Line()}, {"column", pos.Column()}}
}

func questionJSON(answer model.Answer) object {
	switch q := answer.Question; q.Role {
	case model.Property:
		var shown []model.Table
		if answer.Witness != nil {
			shown = answer.Witness.Evidence.Shown
		}
		return append(propertyJSON(q), field{"show", each(shown, tableJSON)})
	case model.Law:
		return object{{"name", q.Name}, {"breakers", list(q.Breakers)}}
	case model.Gap:
		return object{{"move", q.Name}, {"message", q.Description}}
	}
	return nil
}

func propertyJSON(q *model.Question) object {
	return object{{"name", q.Name}, {"description", q.Description}, {"modality", q.Keyword}, {"fair", list(fairNames(q))}}
}

func answerJSON(language model.Language, answer model.Answer) object {
	trace, witnessed := answer.Witness, answer.Witness != nil
	if !witnessed {
		trace = &model.Trace{Loop: model.NoLoop}
	}
	steps := each(trace.Steps, func(step model.Step) object { return stepJSON(language, step) })
	// How far a search had got when a proof ended it is a matter of timing.
	proved := !witnessed && (answer.Verdict == model.Holds || answer.Verdict == model.Fails)
	out := object{
		{"verdict", answer.Verdict.String()},
		{"reason", textOrNull(answer.Reason)},
		{"depth", nullUnless(!proved, answer.Depth)},
		{"method", textOrNull(answer.Method)},
		{"seconds", float64(answer.Elapsed.Microseconds()) / 1e6},
		{"witness", nullUnless(witnessed, steps)},
		{"shortest", witnessed && answer.Shortest},
		{"loop", nullUnless(trace.Loop != model.NoLoop, trace.Loop)},
		{"because", list(trace.Evidence.Because)},
		{"proof", nullUnless(len(answer.Proof) > 0, answer.Proof)},
	}
	if language == model.Spec {
		out = append(out, field{"initial", nullUnless(witnessed, bindingsJSON(trace.Initial))})
	}
	if call := trace.Evidence.Call; call != nil {
		out = append(out, field{"call", object{{"name", call.Name}, {"args", bindingsJSON(call.Args)}, {"outcomes", list(call.Outcomes)}}})
	}
	return out
}

func stepJSON(language model.Language, step model.Step) object {
	out := object{{"move", step.Move}}
	if language == model.Spec {
		out = append(out, object{{"thread", textOrNull(step.Thread)}, {"args", bindingsJSON(step.Args)}, {"outcome", textOrNull(step.Outcome)}}...)
	}
	changes := each(step.Changes, func(change model.Change) field { return field{change.Name, valueJSON(change.New)} })
	return append(out, field{"changes", object(changes)})
}

func bindingsJSON(bindings []model.Binding) object {
	return each(bindings, func(binding model.Binding) field { return field{binding.Name, valueJSON(binding.Value)} })
}

func valueJSON(value *model.Value) any { return nullUnless(value.Shape != model.Vacant, value.Text) }

func admissionJSON(admission model.Admission) object {
	return object{{"move", admission.Move}, {"law", admission.Law}}
}

func tableJSON(table model.Table) object {
	return object{{"name", table.Name}, {"rows", each(table.Rows, func(members []string) object {
		var row object
		for i, member := range members {
			row = append(row, field{table.Columns[i], member})
		}
		return row
	})}}
}
