package measure

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func shell(script string) Command { return Command{Path: "sh", Args: []string{"-c", script}} }

func TestRunRecordsOutputAndStatus(t *testing.T) {
	command := shell("cat; echo trouble >&2; exit 3")
	command.Input = strings.NewReader("hello")
	outcome, err := Run(t.Context(), command)
	require.NoError(t, err)
	require.Positive(t, outcome.Elapsed)
	outcome.Elapsed, outcome.Peak = 0, 0
	require.Equal(t, Outcome{Stdout: "hello", Stderr: "trouble\n", Exit: 3}, outcome)

	_, err = Run(t.Context(), Command{Path: filepath.Join(t.TempDir(), "absent")})
	require.Error(t, err)
}

func TestTimeLimitEndsTheWholeTree(t *testing.T) {
	command := shell("trap wait TERM; sleep 600 & echo $!; wait")
	command.Timeout = 500 * time.Millisecond
	outcome, err := Run(t.Context(), command)
	require.NoError(t, err)
	require.Equal(t, TimeLimit, outcome.Stopped)
	child, err := strconv.Atoi(strings.TrimSpace(outcome.Stdout))
	require.NoError(t, err)
	require.ErrorIs(t, syscall.Kill(child, 0), syscall.ESRCH)
}

func TestMemoryLimitCountsChildren(t *testing.T) {
	command := shell("dd if=/dev/zero bs=104857600 count=1 2>/dev/null | sleep 600; true")
	command.Memory, command.Timeout = 40<<20, time.Minute
	outcome, err := Run(t.Context(), command)
	require.NoError(t, err)
	require.Equal(t, MemoryLimit, outcome.Stopped)
	require.Greater(t, outcome.Peak, command.Memory)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := Run(ctx, shell("sleep 600"))
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

// standIn is a bmc that runs one script for each engine.
func standIn(t *testing.T, symbolic, explicit string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bmc")
	script := "#!/bin/sh\ncase $3 in\nsymbolic) " + symbolic + ";;\nexplicit) " + explicit + ";;\nesac\n"
	require.NoError(t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

func TestEnginesFlagsContradictionsOnly(t *testing.T) {
	const (
		proved  = `"verdict": "holds", "witness": null`
		bounded = `"verdict": "bounded", "witness": null`
		unknown = `"verdict": "unknown", "witness": null`
		atOnce  = `"verdict": "fails", "witness": [], "shortest": true`
		best    = `"verdict": "fails", "witness": [{}], "shortest": true`
		long    = `"verdict": "fails", "witness": [{}, {}], "shortest": false`
	)
	answering := func(answer string) string {
		return `echo '{"states": 1234, "properties": [{"name": "safe", ` + answer + `}]}'`
	}
	for _, c := range []struct {
		left, right string
		want        error
	}{
		{proved, proved, nil}, {proved, bounded, nil}, {unknown, best, nil}, {long, best, nil},
		{proved, atOnce, ErrDisagreement}, {long, bounded, ErrDisagreement}, {atOnce, best, ErrDisagreement},
	} {
		bmc := standIn(t, answering(c.left), answering(c.right))
		var table, line strings.Builder
		require.Equal(t, c.want, Engines(t.Context(), &table, bmc, []string{"m.writ"}, false), c)
		require.Equal(t, c.want != nil, strings.Contains(table.String(), "DISAGREE"))
		require.Contains(t, table.String(), "1,234")
		require.Equal(t, c.want, Engines(t.Context(), &line, bmc, []string{"m.writ"}, true))
		require.Contains(t, line.String(), `"agree":`+strconv.FormatBool(c.want == nil))
	}
}

func TestEnginesPassesOnARefusal(t *testing.T) {
	var out strings.Builder
	err := Engines(t.Context(), &out, standIn(t, "echo 'm.writ:1:1: no' >&2; exit 2", "true"), nil, false)
	require.Equal(t, &RunError{2, "m.writ:1:1: no"}, err)
	require.Empty(t, out.String())
}
