package refine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
)

// maxShown is the most alternatives that a trace spells out in one place.
const maxShown = 6

// Describe lists the implementation's variables, and then the abstract module's: as the function gives them, or else
// with each value that they may have.
func (m *Product) Describe(s model.State) []model.Binding {
	own, b := m.split(s)
	bindings := slices.DeleteFunc(m.own.Describe(own), func(b model.Binding) bool { return slices.Contains(m.waiting, b.Name) })
	given, _ := m.valuation(context.Background(), own) // it has been worked out for this state before
	for _, v := range m.varying {
		if v.Thread != nil {
			continue
		}
		var values []*value.Value
		if i := slices.IndexFunc(m.images, func(i image) bool { return i.variable == v }); i >= 0 && given.images != nil {
			values = given.images.Items[i : i+1]
		} else {
			for _, view := range unpack(b).views {
				values = append(values, view.Items[0].Items[v.Index])
			}
		}
		bindings = append(bindings, model.Binding{Name: m.Abstract.Name + "." + v.Name, Abstract: true, Value: m.anyOf(v.Type, values)})
	}
	return bindings
}

func (m *Product) show(t *types.Type, v *value.Value) *model.Value {
	printer := m.Abstract.Printer()
	printer.Heap = func(ref *types.Type) string { return m.Abstract.Name + "." + m.Abstract.HeapOf(ref).Name }
	return printer.Show(t, v)
}

// anyOf shows some values as one. Functions that have the same keys are told apart only where they differ.
func (m *Product) anyOf(t *types.Type, values []*value.Value) *model.Value {
	values = slices.Compact(slices.SortedFunc(slices.Values(values), value.Compare))
	if len(values) == 0 {
		return &model.Value{Shape: model.Vacant}
	}
	shown := m.show(t, values[0])
	if len(values) == 1 {
		return shown
	}
	column := func(i int) []*value.Value {
		items := make([]*value.Value, len(values))
		for j, v := range values {
			items[j] = v.Items[i]
		}
		return slices.Compact(items)
	}
	alike := t.Kind == types.Func && len(values[0].Items) == len(values[len(values)-1].Items)
	for i := 0; alike && i < len(values[0].Items); i += 2 {
		alike = len(column(i)) == 1
	}
	var texts []string
	if alike {
		for i, key := range shown.Keys {
			shown.Items[i] = m.anyOf(t.Elem, column(2*i+1))
			texts = append(texts, key.Text+" -> "+shown.Items[i].Text)
		}
		shown.Text = "{" + strings.Join(texts, ", ") + "}"
		return shown
	}
	for _, v := range values {
		texts = append(texts, m.show(t, v).Text)
	}
	text := strings.Join(few(texts), " or ")
	return &model.Value{Shape: model.Atom, Text: text, Name: text}
}

func few(texts []string) []string {
	if len(texts) > maxShown {
		return append(texts[:maxShown-1], fmt.Sprint(len(texts)-maxShown+1, " others"))
	}
	return texts
}

// Step describes an edge, with the calls that the abstract module sees start and end in it.
func (m *Product) Step(from model.State, edge model.Edge) model.Step {
	var taken firing
	_ = m.outcomes(context.Background(), from, edge.Move, func(f firing, to model.State) { // the edge has been found, so this cannot fail
		if taken.to == nil && slices.Equal(to, edge.To) {
			taken = f
		}
	})
	own, b := m.split(from)
	step := m.own.Step(own, model.Edge{Move: edge.Move, To: taken.outcome.To})
	call := unpack(b).calls[taken.caller]
	var texts []string
	for i, event := range taken.events.Items {
		switch {
		case phaseOf(event) != starts:
			texts = append(texts, strings.TrimSpace(m.callText(call)+" "+m.endText(event, step.Thread != "")))
		case i == len(taken.events.Items)-1:
			texts = append(texts, m.callText(event)+" starts")
		default:
			call = event
		}
		if step.Thread == "" && phaseOf(event) != starts {
			step.Outcome = m.endText(event, false) // the implementation's state does not tell its outcomes apart
		}
	}
	switch step.Abstract = strings.Join(texts, "; "); {
	case m.standing(edge.To) == refuted && texts == nil:
		step.Abstract = "cannot match this step"
	case m.standing(edge.To) == refuted:
		step.Abstract = "cannot match " + step.Abstract
	case texts == nil:
		step.Abstract = "no call"
	}
	return step
}

func (m *Product) callText(event *value.Value) string {
	r := m.exports[exportOf(event)].abstract
	args := make([]string, len(r.Params))
	for i, param := range r.Params {
		args[i] = param.Name + " = " + m.show(param.Type, detailsOf(event)[i]).Text
	}
	return r.Name + "(" + strings.Join(args, ", ") + ")"
}

// endText says how a call ends. Of one that just returns it says so only if asked.
func (m *Product) endText(event *value.Value, always bool) string {
	switch r := m.exports[exportOf(event)].abstract; {
	case phaseOf(event) == raises:
		return "raises " + m.exceptions[detailsOf(event)[0].Number]
	case r.Result != nil:
		return "returns " + m.show(r.Result, detailsOf(event)[0]).Text
	case always:
		return "returns"
	}
	return ""
}

// Refuted reports whether the abstract module does not allow the runs that lead to a state.
func (m *Product) Refuted(_ context.Context, s model.State) (bool, error) {
	return m.standing(s) == refuted, nil
}

// Explain says why the abstract module could not match the step into a refuted state, and what it could have done.
func (m *Product) Explain(ctx context.Context, s model.State) (model.Evidence, error) {
	own, b := m.split(s)
	given, err := m.valuation(ctx, own)
	if err != nil || m.standing(s) != refuted {
		return model.Evidence{}, err
	}
	if given.images == nil {
		return model.Evidence{Because: []string{m.faultText(given)}}, nil
	}
	var from *value.Value
	last := step{events: m.Own.Zero, images: given.images}
	if cause := unpack(b).last; cause != nil {
		from, last.caller, last.events = cause[0], int(cause[1].Number), cause[2]
	}
	_, why, err := m.attempt(ctx, from, last)
	if err != nil {
		return model.Evidence{}, err
	}
	var evidence model.Evidence
	switch {
	case why.event != nil:
		evidence = m.wrongEnd(why, last.caller)
	case m.images == nil:
		evidence.Because = []string{m.Abstract.Name + " has no initial state"}
	default:
		evidence = m.wrongState(why, from == nil, last)
	}
	if m.images != nil {
		evidence.Because = append(evidence.Because, "the fault is in "+m.Own.Name+" or in its abstraction function")
	}
	slices.Sort(evidence.Allowed)
	evidence.Allowed = few(slices.Compact(evidence.Allowed))
	return evidence, nil
}

func (m *Product) faultText(given valuation) string {
	var texts []string
	for _, o := range given.outcomes {
		switch {
		case o.Result != nil:
			texts = append(texts, "gives "+m.show(given.faulty.variable.Type, o.Result).Text)
		case o.Raised != "":
			texts = append(texts, "raises "+o.Raised)
		case o.Loops:
			texts = append(texts, "loops")
		}
	}
	if texts == nil {
		texts = []string{"has no value"}
	}
	return "the abstraction function for " + given.faulty.function.Name + " " + strings.Join(few(texts), " or ")
}

// wrongEnd explains a call that ends as it can in no view.
func (m *Product) wrongEnd(why refusal, caller int) (e model.Evidence) {
	call := m.callText(why.call)
	for _, v := range why.views {
		if end := v.Items[1].Items[caller]; end != m.Own.Zero {
			e.Allowed = append(e.Allowed, call+" "+m.endText(end, true))
		}
	}
	if e.Allowed == nil {
		e.Allowed = []string{"nothing: " + call + " is blocked"}
	}
	if m.log == nil {
		e.Because = []string{fmt.Sprintf("after these calls, %s never %s in %s", call, m.endText(why.event, true), m.Abstract.Name)}
	} else {
		e.Because = []string{fmt.Sprintf("%s has no order of these calls, each between its start and its end, in which %s %s",
			m.Abstract.Name, call, m.endText(why.event, true))}
	}
	return e
}

// wrongState explains a step, or a start, after which no view agrees with the function.
func (m *Product) wrongState(why refusal, initial bool, last step) (e model.Evidence) {
	state := func(held func(int, *tree.Var) *value.Value) string {
		texts := make([]string, len(m.images))
		for i, image := range m.images {
			texts[i] = image.variable.Name + " = " + m.show(image.variable.Type, held(i, image.variable)).Text
		}
		return strings.Join(texts, ", ")
	}
	verb, which := "end with ", "which the same call cannot lead to"
	switch {
	case initial:
		verb, which = "start with ", "which is no initial state"
	case m.log != nil:
		which = "which the calls in progress cannot lead to"
	case last.events == m.Own.Zero:
		which = "which no invisible step leads to"
	}
	for _, v := range why.views {
		e.Allowed = append(e.Allowed, verb+state(func(_ int, held *tree.Var) *value.Value { return v.Items[0].Items[held.Index] }))
	}
	given := state(func(i int, _ *tree.Var) *value.Value { return last.images.Items[i] })
	e.Because = []string{"the abstraction function gives " + given + ", " + which + " in " + m.Abstract.Name}
	return e
}
