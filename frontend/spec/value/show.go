package value

import (
	"fmt"
	"strconv"
	"strings"

	"bmc/frontend/spec/types"
	"bmc/system/model"
)

// Printer writes values as Spec does.
type Printer struct {
	Strings []string
	// Heap names the heap of a REF type.
	Heap func(*types.Type) string
}

// Text is a value as Spec writes it.
func (p Printer) Text(t *types.Type, v *Value) string { return p.Show(t, v).Text }

// Show makes a value ready for a report.
func (p Printer) Show(t *types.Type, v *Value) *model.Value {
	switch t.Kind {
	case types.Bool:
		return &model.Value{Shape: model.Boolean, Text: strconv.FormatBool(v.Number == 1)}
	case types.Int:
		if t.IsEnum() {
			return atom(t.Fields[v.Number])
		}
		return &model.Value{Shape: model.Integer, Text: strconv.FormatInt(v.Number, 10)}
	case types.String:
		return &model.Value{Shape: model.String, Text: `"` + p.Strings[v.Number] + `"`, Name: p.Strings[v.Number]}
	case types.Null:
		return atom("nil")
	case types.Opaque:
		return atom(fmt.Sprintf("%s#%d", t.Name, v.Number+1))
	case types.Ref:
		cell := fmt.Sprintf("%s#%d", p.Heap(t), v.Number+1)
		return &model.Value{Shape: model.Ref, Text: cell, Name: cell + "^"}
	case types.Union:
		return p.member(t, v)
	}
	return p.collection(t, v)
}

func atom(name string) *model.Value { return &model.Value{Shape: model.Atom, Text: name, Name: name} }

// member writes a collection in a union after its type, since two members might look alike without.
func (p Printer) member(t *types.Type, v *Value) *model.Value {
	part := t.Parts[v.Number]
	inner := p.Show(part, v.Items[0])
	shown := &model.Value{Shape: model.Union, Text: inner.Text, Name: part.String(), Items: []*model.Value{inner}}
	if part.Kind >= types.Seq && !part.IsTuple() {
		shown.Text = shown.Name + shown.Text
	}
	return shown
}

func (p Printer) collection(t *types.Type, v *Value) *model.Value {
	shown := &model.Value{Shape: map[types.Kind]model.Shape{
		types.Seq: model.Sequence, types.Set: model.Set, types.Func: model.Function, types.Record: model.Record,
	}[t.Kind]}
	var entries []string
	label := ""
	for i, item := range v.Items {
		part := p.Show(ItemType(t, v, i), item)
		if t.Kind == types.Func && i%2 == 0 {
			shown.Keys, label = append(shown.Keys, part), part.Text+" -> "
			continue
		}
		if t.Kind == types.Record && !t.IsTuple() {
			shown.Keys, label = append(shown.Keys, atom(t.Fields[i])), t.Fields[i]+" := "
		}
		shown.Items, entries = append(shown.Items, part), append(entries, label+part.Text)
	}
	if shown.Text = "{" + strings.Join(entries, ", ") + "}"; t.IsTuple() {
		shown.Shape, shown.Text = model.Sequence, "("+strings.Join(entries, ", ")+")"
	}
	return shown
}
