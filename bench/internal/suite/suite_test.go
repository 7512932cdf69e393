package suite

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bmc/bench/internal/family"
	"bmc/bench/internal/results"
	"bmc/bench/internal/tool"
)

func TestFaults(t *testing.T) {
	safe, buggy := known{moves: family.NoWitness}, known{moves: 7}
	for i, c := range []struct {
		known known
		row   results.Row
		want  string
	}{
		{safe, results.Row{Verdict: results.Holds}, ""},
		{safe, results.Row{Verdict: results.OutOfTime}, ""},
		{safe, results.Row{Verdict: results.Fails}, "fails, not holds"},
		{safe, results.Row{Verdict: results.Bounded}, "bounded, not holds"},
		{safe, results.Row{Verdict: results.Broke, Note: "crashed"}, "crashed"},
		{known{moves: family.NoWitness, bound: 5}, results.Row{Verdict: results.Bounded}, ""},
		{known{moves: 7, bound: 6}, results.Row{Verdict: results.Bounded}, ""},
		{known{moves: 7, bound: 6}, results.Row{Verdict: results.Holds}, "holds, not bounded"},
		{known{moves: 7, bound: 7}, results.Row{Verdict: results.Bounded}, "bounded, not fails"},
		{known{moves: 7, bound: 7}, results.Row{Verdict: results.Fails, Moves: new(8)}, "8 moves"},
		{known{moves: 7, isPossible: true}, results.Row{Verdict: results.Holds}, ""},
		{buggy, results.Row{Verdict: results.Fails, Moves: new(9)}, ""},
		{buggy, results.Row{Verdict: results.Fails, Moves: new(9), Shortest: true}, "9 moves"},
		{buggy, results.Row{Verdict: results.Fails, Moves: new(6)}, "6 moves"},
		{known{moves: 7, states: 10}, results.Row{Verdict: results.Fails, States: 11}, "11 states, not 10"},
	} {
		fault := c.known.fault(c.row)
		require.Contains(t, fault, c.want, "case %d", i)
		require.Equal(t, c.want == "", fault == "", "case %d: %s", i, fault)
	}
	counts := []results.Row{{Verdict: results.Holds, States: 5}, {Verdict: results.Holds}, {Verdict: results.Holds, States: 6}}
	require.Len(t, safe.faults(counts), 1, "two tools count differently")
}

func TestSweepWithStandIns(t *testing.T) {
	folder := t.TempDir()
	for name, script := range map[string]string{
		"bmc":  `case "$*" in *explicit*commit-3*) v=unknown;; *) v=holds;; esac; echo '{"properties": [{"verdict": "'$v'"}]}'`,
		"writ": `case "$2" in *commit-4*) exit 1;; esac`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script), 0o700))
	}
	t.Setenv("PATH", folder)
	r := &Runner{
		Kit: tool.Kit{BMC: "bmc", Solver: "z3"}, Scratch: folder, Cases: regexp.MustCompile("sweep commit"), Progress: io.Discard,
		Limits: map[results.Group]time.Duration{results.Sweep: time.Minute}, Results: &results.Results{},
	}
	require.NoError(t, r.Run(t.Context(), []Entry{sweep("commit", "atomic", 2, 3, 4), sweep("german", "coherent", 2)}))

	sizes, all := map[string][]int{}, []int{2, 3, 4}
	for _, row := range r.Results.Rows {
		sizes[row.Tool] = append(sizes[row.Tool], row.N)
	}
	require.Equal(t, map[string][]int{results.Auto: all, results.Symbolic: all, results.Explicit: {2, 3}, results.Diagrams: all, results.Writ: all}, sizes)
	require.Equal(t, []string{"spin", "abc"}, r.Results.Missing)
	require.Equal(t, []string{"commit-4 atomic, writ: the verdict is fails, not holds"}, r.Faults)
}

func TestOutsideModelsAreScored(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"bmc": `#!/bin/sh
echo '{"states": 100000000000000000000, "edges": null, "dead_end": {"verdict": "fails"},
  "properties": [{"name": "a", "verdict": "holds"}, {"name": "b", "verdict": "unknown"}]}'`,
		"expected.json": `{
			"miscounted": {"properties": {}, "states": "7"},
			"right": {"properties": {"a": "holds", "b": null}, "dead_end": true, "states": "100000000000000000000", "edges": "9"},
			"wrong": {"properties": {"a": "fails"}, "dead_end": null, "states": null}}`,
		"miscounted.claims": "", "right.claims": "", "unlisted.claims": "", "wrong.claims": "", "library.writ": "",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o700))
	}
	for count, want := range map[bool][]string{false: {"0/1", "2/3", "2/3", "0/1"}, true: {"0/1", "3/5", "3/5", "0/1"}} {
		r := &Runner{
			Kit: tool.Kit{BMC: filepath.Join(folder, "bmc")}, Cases: regexp.MustCompile(""), Progress: io.Discard, Results: &results.Results{},
			Limits: map[results.Group]time.Duration{results.Outside: time.Minute, results.Counted: time.Minute},
		}
		require.NoError(t, r.Outside(t.Context(), folder, count))
		var scores []string
		for _, row := range r.Results.Rows {
			scores = append(scores, fmt.Sprint(row.Settled, "/", row.Asked))
		}
		require.Equal(t, want, scores)
		require.Equal(t, []string{"miscounted: number of states is 100000000000000000000, not 7", "wrong: a is holds, not fails"}, r.Faults)
	}
}
