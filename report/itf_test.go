package report

import (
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
	take(trace, model.Step{Move: "Fill", Thread: "T"}, map[int]*model.Value{0: record})
	take(trace, model.Step{Move: "Clear"}, map[int]*model.Value{0: vacant})
	trace.Loop = 0
	answer := failing("ends", model.Inevitable, trace)

	data, err := ITF(checked(trees, answer), answer)
	require.NoError(t, err)
	const empty, f = `{"tag": "vacant", "value": {"#tup": []}}`, `{"#map": [["w", "nil"]]}`
	assert.JSONEq(t, `{
		"#meta": {"format": "ITF", "source": "example", "description": "ends fails: a loop of 2 moves from the initial state"},
		"vars": ["x", "f"],
		"states": [
			{"#meta": {"index": 0}, "x": `+empty+`, "f": `+f+`},
			{"#meta": {"index": 1, "move": "Fill", "thread": "T"}, "f": `+f+`,
			 "x": {"flag": true, "list": ["w", "N1"], "set": {"#set": []}, "either": {"tag": "Int", "value": {"#bigint": "-1"}}}},
			{"#meta": {"index": 2, "move": "Clear"}, "x": `+empty+`, "f": `+f+`}],
		"loop": 0}`, string(data))
}
