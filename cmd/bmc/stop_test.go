package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/report"
	"bmc/system/model"
)

// stuck returns bmc on a solver that never answers, and a function that lists the solvers started so far.
func stuck(t *testing.T, args ...string) (*exec.Cmd, func() []int) {
	folder := t.TempDir()
	command := exec.CommandContext(t.Context(), "bmc", append(args, "--engine", "symbolic", "--solver", "stand-in hangs")...)
	command.Dir = "testdata/models"
	command.Env = append(os.Environ(), "SOLVER_IDS="+folder, "IMPATIENT=1")
	return command, func() []int {
		var ids []int
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			id, _ := strconv.Atoi(entry.Name())
			ids = append(ids, id)
		}
		return ids
	}
}

func requireGone(t *testing.T, solvers []int) {
	t.Helper()
	require.NotEmpty(t, solvers)
	for _, id := range solvers {
		require.ErrorIs(t, syscall.Kill(id, 0), syscall.ESRCH, "solver %d is still there", id)
	}
}

func TestSignalLeavesValidJSONAndNoSolver(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			command, solvers := stuck(t, "lock.writ", "--json", "--only", "exclusive")
			var out bytes.Buffer
			command.Stdout = &out
			require.NoError(t, command.Start())
			require.Eventually(t, func() bool { return len(solvers()) > 0 }, time.Minute, 10*time.Millisecond)
			require.NoError(t, command.Process.Signal(signal))

			assert.Equal(t, 3, exitStatus(command.Wait()))
			requireGone(t, solvers())
			var got struct {
				Properties []struct{ Verdict, Reason string }
				Exit       int
			}
			require.NoError(t, json.Unmarshal(out.Bytes(), &got))
			assert.Equal(t, []struct{ Verdict, Reason string }{{"unknown", "interrupted"}}, got.Properties)
			assert.Equal(t, 3, got.Exit)
		})
	}
}

// In this run the last question is n/a, and so is settled while all before it stay open.
var lastSettledFirst = []string{"lock.writ", "--claims", "late.claims"}

func TestOpenQuestionsDoNotHoldBackASettledOne(t *testing.T) {
	t.Parallel()
	command, solvers := stuck(t, lastSettledFirst...)
	out, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	var rest []string
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if rest = append(rest, lines.Text()); strings.Contains(lines.Text(), "misspelt  n/a") {
			require.NoError(t, command.Process.Signal(syscall.SIGINT))
			rest = nil
		}
	}
	assert.Equal(t, 1, exitStatus(command.Wait()))
	assert.Contains(t, strings.Join(rest, "\n"), "? exclusive  unknown: interrupted")
	requireGone(t, solvers())
}

func TestClosedOutputEndsTheRun(t *testing.T) {
	t.Parallel()
	command, solvers := stuck(t, lastSettledFirst...)
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	var complaints bytes.Buffer
	command.Stdout, command.Stderr = writer, &complaints

	assert.Equal(t, 1, exitStatus(command.Run()))
	assert.Empty(t, complaints.String())
	requireGone(t, solvers())
	require.NoError(t, writer.Close())
}

func TestTimeoutCoversReading(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	command := exec.Command("bmc", "-", "--timeout", "50ms", "--json")
	command.Stdin = reader
	out, err := command.Output()
	assert.Equal(t, 3, exitStatus(err))
	assert.True(t, json.Valid(out))
	assert.Contains(t, string(out), `"error":"timed out after 50ms while reading -"`)
	require.NoError(t, errors.Join(reader.Close(), writer.Close()))
}

func TestPanicIsNotBadInput(t *testing.T) {
	complaints, err := os.Create(t.TempDir() + "/complaints")
	require.NoError(t, err)
	s := &session{console: newConsole(complaints, complaints, func(error) {})}
	s.attempt(func() error { panic("lost") })
	assert.Equal(t, report.Broken, s.status)
	require.NoError(t, complaints.Close())
}

func TestAKilledBenchLeavesNoChildren(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux ends a process with its parent")
	}
	t.Parallel()
	command, solvers := stuck(t)
	command.Args = []string{"bmc", "bench", "lock.writ", "--solver", "stand-in hangs"}
	require.NoError(t, command.Start())
	require.Eventually(t, func() bool { return len(solvers()) > 0 }, time.Minute, 10*time.Millisecond)
	require.NoError(t, command.Process.Kill())
	require.Error(t, command.Wait())
	// A solver dies with the engine's process. An orphan may be left unreaped, and then has no command line.
	require.Eventually(t, func() bool {
		return !slices.ContainsFunc(solvers(), func(id int) bool {
			line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", id))
			return len(line) > 0
		})
	}, 30*time.Second, 10*time.Millisecond)
}

func TestAStoppedRunLeavesOutAnEndlessTrace(t *testing.T) {
	// Every state of it is written whole, which makes some hundred gigabytes.
	trace := &model.Trace{Steps: make([]model.Step, 200_000), Loop: model.NoLoop}
	for i := range 50_000 {
		trace.Initial = append(trace.Initial, model.Binding{Name: fmt.Sprint("v", i), Value: &model.Value{Shape: model.Atom, Text: "x"}})
	}
	check := &report.Check{Model: &model.Model{}}
	check.Result.Answers = []model.Answer{{Question: &model.Question{Name: "long"}, Witness: trace, Certificate: []byte("small")}}
	complaints, err := os.Create(t.TempDir() + "/complaints")
	require.NoError(t, err)
	folder := t.TempDir()
	s := &session{console: newConsole(complaints, complaints, func(error) {}), settings: settings{itf: folder, certificates: folder}}
	ctx, stop := context.WithCancelCause(t.Context())
	stop(errors.New("interrupted"))
	lastWords = 0

	require.NoError(t, s.writeOutputs(ctx, []*report.Check{check}))
	assert.Equal(t, report.Open, s.status)
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Len(t, left, 1)
	assert.Equal(t, "long.smt2", left[0].Name())
	said, err := os.ReadFile(complaints.Name())
	require.NoError(t, errors.Join(err, complaints.Close()))
	assert.Regexp(t, `interrupted; .*long.itf.json was not written`, string(said))
}
