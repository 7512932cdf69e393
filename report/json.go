package report

import (
	"cmp"
	"io"
	"time"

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
		if automatic(answer.Question) {
			role = model.Property
		}
		byRole[role] = append(byRole[role], append(questionJSON(answer), c.answerJSON(answer)...))
	}
	only := func(role model.Role) any {
		if len(byRole[role]) == 0 {
			return nil
		}
		return byRole[role][0]
	}

	census := cmp.Or(c.Result.Census, &model.Census{})
	out := object{{"format", jsonFormat}, {"file", c.Model.File}}
	if c.Model.Structured {
		out = append(out, object{
			{"module", textOrNull(c.Model.Module)},
			{"scope", settingsJSON(c.Model.Scope)},
			{"stated", each(c.bounds(true), func(s model.Setting) string { return s.Name })},
			{"scope_exceeded", only(model.Cut)},
		}...)
	}
	return writeLine(w, append(out, object{
		{"engine", c.Options.Engine.String()},
		{"solver", textOrNull(c.Result.Solver)},
		{"bound", c.boundJSON()},
		{"states", census.States},
		{"edges", census.Edges},
		{"dead_ends", census.DeadEnds},
		{"seconds", secondsJSON(c.Result.Elapsed)},
		{"seed", c.Options.Seed},
		{"claims", textOrNull(c.Model.Claims)},
		{"properties", list(byRole[model.Property])},
		{"equations", list(byRole[model.Law])},
		{"gaps", list(byRole[model.Gap])},
		{"moves", list(byRole[model.Enabling])},
		{"dead_end", only(model.DeadEnd)},
		{"dead_end_runs", each(census.Ends, c.runJSON)},
		{"idle", list(c.Result.Idle)},
		{"untouched", list(c.Model.Untouched)},
		{"unadmitted", each(c.unadmitted(), admissionJSON)},
		{"stale", each(c.stale(), admissionJSON)},
		{"queries", each(c.queries(), tableJSON)},
		{"warnings", warningsJSON(c.Model)},
		{"error", textOrNull(c.trouble())},
		{"exit", c.Status()},
	}...))
}

func secondsJSON(elapsed time.Duration) float64 { return float64(elapsed.Microseconds()) / 1e6 }

func settingsJSON(settings []model.Setting) object {
	return each(settings, func(s model.Setting) field { return field{s.Name, s.Value} })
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
	case model.Property, model.Sanity, model.Vacuity:
		var shown []model.Table
		if answer.Witness != nil {
			shown = answer.Witness.Evidence.Shown
		}
		return append(propertyJSON(q), field{"show", each(shown, tableJSON)})
	case model.Law:
		return object{{"name", q.Name}, {"breakers", list(q.Breakers)}}
	case model.Gap:
		return object{{"move", q.Name}, {"message", q.Description}}
	case model.Enabling:
		return object{{"move", q.Name}}
	}
	return nil
}

func propertyJSON(q *model.Question) object {
	return object{
		{"name", q.Name}, {"description", q.Description}, {"modality", q.Keyword}, {"automatic", automatic(q)},
		{"weak_fair", fairNames(q, true)}, {"fair", fairNames(q, false)},
	}
}

func (c *Check) answerJSON(answer model.Answer) object {
	trace, witnessed := answer.Witness, answer.Witness != nil
	if !witnessed {
		trace = &model.Trace{Loop: model.NoLoop}
	}
	// How far a search had got when a proof ended it is a matter of timing.
	proved := !witnessed && (answer.Verdict == model.Holds || answer.Verdict == model.Fails)
	out := object{
		{"verdict", answer.Verdict.String()},
		{"reason", textOrNull(answer.Reason)},
		{"depth", nullUnless(!proved, answer.Depth)},
		{"method", textOrNull(answer.Method)},
		{"seconds", secondsJSON(answer.Elapsed)},
		{"witness", nullUnless(witnessed, each(trace.Steps, c.stepJSON))},
		{"shortest", witnessed && answer.Shortest},
		{"loop", nullUnless(trace.Loop != model.NoLoop, trace.Loop)},
		{"because", list(trace.Evidence.Because)},
		{"proof", nullUnless(len(answer.Proof) > 0, answer.Proof)},
		{"first_witness_seconds", nullUnless(witnessed, secondsJSON(cmp.Or(answer.FirstWitness, answer.Elapsed)))},
		{"remark", textOrNull(answer.Remark)},
		{"extent", extentJSON(answer.Extent)},
	}
	if c.Model.Structured {
		out = append(out, object{
			{"initial", nullUnless(witnessed, bindingsJSON(trace.Initial))},
			{"reached", settingsJSON(answer.Reached)},
			{"narrow", settingsJSON(answer.Narrow)},
			{"accepting_scope", textOrNull(c.acceptingScope(answer))},
		}...)
	}
	if refines(trace) {
		_, abstract := sides(trace.Initial)
		names := each(abstract, func(variable model.Binding) string { return variable.Name })
		out = append(out, field{"abstract", object{{"variables", names}, {"allowed", list(trace.Evidence.Allowed)}}})
	}
	if call := trace.Evidence.Call; call != nil {
		out = append(out, field{"call", object{{"name", call.Name}, {"args", bindingsJSON(call.Args)}, {"outcomes", list(call.Outcomes)}}})
	}
	return out
}

func extentJSON(extent *model.Extent) any {
	if extent == nil {
		return nil
	}
	return object{{"type", extent.Type}, {"members", extent.Members}, {"loose", extent.Loose}}
}

// runJSON has the fields of an answer from which a run can be replayed.
func (c *Check) runJSON(trace *model.Trace) object {
	out := object{{"witness", each(trace.Steps, c.stepJSON)}}
	if c.Model.Structured {
		out = append(out, field{"initial", bindingsJSON(trace.Initial)})
	}
	return out
}

func (c *Check) stepJSON(step model.Step) object {
	out := object{{"move", step.Move}}
	if step.Label != "" {
		out = append(out, field{"label", step.Label})
	}
	if step.Abstract != "" {
		out = append(out, field{"abstract", step.Abstract})
	}
	if c.Model.Structured {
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
