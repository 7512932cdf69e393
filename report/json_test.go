package report

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/system/model"
	"bmc/system/source"
)

func jsonOf(t *testing.T, c *Check) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, WriteJSON(&out, c))
	return out.String()
}

func TestAProvedAnswerHasNoDepth(t *testing.T) {
	for verdict, depth := range map[model.Verdict]string{model.Holds: "null", model.Fails: "null", model.Bounded: "2", model.Unknown: "2"} {
		answer := model.Answer{Question: &model.Question{}, Verdict: verdict, Depth: 2}
		assert.Contains(t, jsonOf(t, checked(slots, answer)), `"depth":`+depth+",", verdict)
	}
	witnessed := failing("p", model.Never, relay(1, "on"))
	witnessed.Depth = 1
	assert.Contains(t, jsonOf(t, checked(slots, witnessed)), `"depth":1,`)
}

func TestJSONHasProofsAndWarnings(t *testing.T) {
	c := checked(slots, model.Answer{Question: &model.Question{}, Verdict: model.Holds})
	assert.Regexp(t, `"proof":null.*"warnings":\[\]`, jsonOf(t, c))

	place := source.Pos{File: &source.File{Name: "m.writ", Text: "a\nbcd"}, Offset: 4}
	c.Model.Warnings = source.Diagnostics{source.Notef(place, "plain"), source.Warningf(place, "odd")}
	c.Result.Answers[0].Proof = []string{"one", "two"}
	assert.Contains(t, jsonOf(t, c), `"proof":["one","two"]`)
	assert.Contains(t, jsonOf(t, c), `"warnings":[{"file":"m.writ","line":2,"column":3,"message":"odd"}]`)
}

func TestJSONCannotActOnTheTerminal(t *testing.T) {
	const name = "é\u009b\u202e\x7f\U000e0041"
	line := jsonOf(t, checked(slots, failing(name, model.Never, relay(1))))
	assert.Contains(t, line, `"name":"é\u009b\u202e\u007f\udb40\udc41"`)
	var read struct{ Properties []struct{ Name string } }
	require.NoError(t, json.Unmarshal([]byte(line), &read))
	assert.Equal(t, name, read.Properties[0].Name)
}
