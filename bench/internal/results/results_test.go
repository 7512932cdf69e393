package results

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

const limit = 30

// timed is a row that took so many seconds, or that ran out of time if that is the limit.
func timed(group Group, n int, tool string, seconds float64) Row {
	row := Row{Case: Case{group, "ring", n, "safe", 0}, Tool: tool, Verdict: Holds, Seconds: seconds, Limit: limit, PeakBytes: 1 << 20}
	if seconds == limit {
		row.Verdict, row.Seconds = OutOfTime, limit+1
	}
	return row
}

func TestGoals(t *testing.T) {
	r := &Results{Rows: []Row{
		timed(Target, 1, Auto, 0.1), timed(Target, 1, Textbook, limit), timed(Target, 1, BMC3, limit), timed(Target, 1, PDR, 10),
		timed(Target, 2, Auto, 3), timed(Target, 2, Textbook, 1), timed(Target, 2, PDR, 1.08),
		{Case: Case{Group: Shallow, Family: "wide"}, Tool: Auto, Verdict: Fails, Seconds: 3, FirstWitness: 0.1},
		{Case: Case{Group: Shallow, Family: "wide"}, Tool: Spin, Verdict: Fails, Seconds: 0.2},
		{Case: Case{Group: Outside, Family: "net"}, Tool: Auto, Verdict: Unknown, Asked: 100, Settled: 97},
		{Case: Case{Group: Counted, Family: "net"}, Tool: Auto, Verdict: Unknown, Asked: 100, Settled: 97},
		timed(States, 1, Explicit, 2), timed(States, 1, Spin, 1),
		timed(Startup, 0, Auto, 0.1), timed(Startup, 0, Solver, 0.02),
	}}
	var got []string
	for _, goal := range r.Goals()[1:] {
		got = append(got, map[bool]string{true: "met: ", false: "missed: "}[goal.Met]+goal.Measured)
	}
	require.Equal(t, "10.0× over 2 cases", r.Goals()[0].Measured)
	require.Equal(t, []string{
		"missed: 6.0× over 2 cases",
		"missed: at worst 0.36× as fast, on ring-2 safe",
		"met: at worst 2.0× as fast, on wide",
		"missed: 97 of 100 (97.0%) over 1 models; 0 wrong or broken",
		"met: 97 of 100 (97.0%) over 1 models; 0 wrong or broken",
		"missed: at worst 0.50×, on ring-1 safe",
		"met: at worst 1.00×, on ring-1 safe",
		"missed: at worst 5.0×, on ring safe; 5.0× over 1 models",
		"met: at worst 1.0 MiB, on ring-1 safe",
	}, got)
	require.Contains(t, r.losses(), "| ring-2 safe | 3.00 s | pdr: 1.08 s |")
}

func swept(symbolic, explicit []float64) *Results {
	r := &Results{Versions: map[string]string{}}
	for tool, times := range map[string][]float64{Symbolic: symbolic, Explicit: explicit} {
		for i, seconds := range times {
			r.Rows = append(r.Rows, timed(Sweep, i+1, tool, seconds))
		}
	}
	return r
}

func TestCrossover(t *testing.T) {
	for want, r := range map[string]*Results{
		"N = 3":                      swept([]float64{1, 2, 2, 3, limit}, []float64{2, 1, 5, limit}),
		"N = 2":                      swept([]float64{2, 2, 2}, []float64{1, limit}),
		"none: explicit search wins": swept([]float64{1, limit}, []float64{2, 2, limit}),
		"not measured":               swept([]float64{1}, nil),
	} {
		require.Equal(t, want, r.crossover(r.series()[0]))
	}
}

func TestInheritReplacesWholeCurves(t *testing.T) {
	earlier, r := swept([]float64{5, 6, 7}, []float64{1, 2}), swept([]float64{limit}, nil)
	r.Inherit(earlier)
	series := r.series()[0]
	require.Equal(t, []Row{timed(Sweep, 1, Symbolic, limit)}, r.curve(series, Symbolic))
	require.Equal(t, earlier.curve(series, Explicit), r.curve(series, Explicit))
	require.True(t, r.Mixed)
}

func TestSaveRewritesOnlyBetweenMarkers(t *testing.T) {
	folder, r := t.TempDir(), swept([]float64{0.1, 0.2}, []float64{0.01, limit})
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		return string(text)
	}
	page := "Before.\n<!-- begin sweeps -->\nstale\n<!-- end sweeps -->\nAfter.\n"
	require.NoError(t, os.WriteFile(filepath.Join(folder, "benchmarks.md"), []byte(page), 0o600))
	require.NoError(t, r.Save(folder))
	page = read("benchmarks.md")
	require.Regexp(t, `(?s)^Before.\n<!-- begin sweeps -->\n\|.*N = 2.*<!-- end sweeps -->\nAfter.\n`, page)
	require.NotContains(t, page, "stale")
	require.Contains(t, read("plots/ring-safe.svg"), "bmc explicit")

	loaded, err := Load(filepath.Join(folder, DataFile))
	require.NoError(t, err)
	require.Equal(t, r, loaded)
	require.NoError(t, loaded.Save(folder))
	require.Equal(t, page, read("benchmarks.md"))
}
