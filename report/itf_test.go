package report

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/system/model"
)

func TestITFHasEveryVariableInEveryState(t *testing.T) {
	one := &model.Value{Shape: model.Integer, Text: "-1"}
	word := &model.Value{Shape: model.String, Text: `"w"`, Name: "w"}
	record := &model.Value{
		Shape: model.Record,
		Keys:  []*model.Value{atom("flag"), atom("list"), atom("set"), atom("either")},
		Items: []*model.Value{
			{Shape: model.Boolean, Text: "true"},
			{Shape: model.Sequence, Items: []*model.Value{word, ref("N1")}},
			{Shape: model.Set},
			{Shape: model.Union, Name: "Int", Items: []*model.Value{one}},
		},
	}
	trace := startingFrom(model.Binding{Name: "x", Value: vacant}, model.Binding{Name: "f", Value: function(word, atom("nil"))})
	take(trace, model.Step{Move: "Fill", Thread: "T", Args: []model.Binding{{Name: "n", Value: one}}}, map[int]*model.Value{0: record})
	take(trace, model.Step{Move: "Clear"}, map[int]*model.Value{0: vacant})
	trace.Loop = 0
	answer := failing("ends", model.Inevitable, trace)

	var out strings.Builder
	require.NoError(t, WriteITF(t.Context(), &out, checked(trees, answer), answer))
	const empty, f = `{"tag": "vacant", "value": {}}`, `{"#map": [["w", "nil"]]}`
	assert.JSONEq(t, `{
		"#meta": {"format": "ITF", "source": "example", "description": "ends fails: a loop of 2 moves from the initial state"},
		"vars": ["x", "f"],
		"states": [
			{"#meta": {"index": 0}, "x": `+empty+`, "f": `+f+`},
			{"#meta": {"index": 1, "move": "Fill(n = -1)", "thread": "T", "routine": "Fill", "args": {"n": {"#bigint": "-1"}}}, "f": `+f+`,
			 "x": {"flag": true, "list": ["w", "N1"], "set": {"#set": []}, "either": {"tag": "Int", "value": {"value": {"#bigint": "-1"}}}}},
			{"#meta": {"index": 2, "move": "Clear", "routine": "Clear", "args": {}}, "x": `+empty+`, "f": `+f+`}],
		"loop": 0}`, out.String())
}

func TestITFNamesSuitPython(t *testing.T) {
	record := func(fields ...string) *model.Value {
		return &model.Value{Shape: model.Record, Keys: each(fields, atom), Items: each(fields, atom)}
	}
	for want, value := range map[string]*model.Value{
		`{"from__": "from", "from_": "from_", "x0": "0"}`: record("from", "from_", "0"),
		`{"tag_": "tag", "value": "value"}`:               record("tag", "value"),
		`{"tag": "SEQ_Int_", "value": {"a": "a"}}`:        {Shape: model.Union, Name: "SEQ[Int]", Items: []*model.Value{record("a")}},
	} {
		got, err := json.Marshal(valueITF(value))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got))
	}
}

// interrupting ends a context at its first write, and counts the bytes.
type interrupting struct {
	cancel func()
	bytes  int
}

func (w *interrupting) Write(data []byte) (int, error) {
	w.cancel()
	w.bytes += len(data)
	return len(data), nil
}

func TestLongOutputsStopWithTheirContext(t *testing.T) {
	answer := failing("wide", model.Never, relay(300, "ready", "set", "go", "done"))
	c := checked(slots, answer)
	for name, write := range map[string]func(context.Context, io.Writer) error{
		"ITF":  func(ctx context.Context, w io.Writer) error { return WriteITF(ctx, w, c, answer) },
		"page": func(ctx context.Context, w io.Writer) error { return WritePage(ctx, w, []*Check{c}) },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		whole, cut := &interrupting{cancel: func() {}}, &interrupting{cancel: cancel}
		require.NoError(t, write(ctx, whole), name)
		require.ErrorIs(t, write(ctx, cut), context.Canceled, name)
		assert.Less(t, cut.bytes, whole.bytes/3, name)
	}
}
