package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// watched starts a command, and returns what reads its output up to the end of a check.
func watched(t *testing.T, command *exec.Cmd) func() string {
	out, err := command.StdoutPipe()
	require.NoError(t, err)
	command.Stderr = command.Stdout
	require.NoError(t, command.Start())
	lines := bufio.NewScanner(out)
	return func() (text string) {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "watching") {
			text += lines.Text() + "\n"
		}
		return text
	}
}

// saveByRename saves a file as many editors do.
func saveByRename(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path+"~", []byte(text), 0o600))
	require.NoError(t, os.Rename(path+"~", path))
}

func TestWatchFollowsEveryInput(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save := func(name, text string) { saveByRename(t, filepath.Join(folder, name), text) }
	save("lib/rule.writ", "(form allowed (is a.state off))")
	save("lamp.writ", `(load "lib/rule.writ") (schema s (type level (off on)) (type lamp (arrow state (to level))))
		(instance i s (lamp a (state off))) (use s) (initial i) (transition light (when allowed) (do (set a.state on)))`)
	command := exec.CommandContext(t.Context(), "bmc", "--watch", "lamp.writ", "--engine", "explicit")
	command.Dir = folder
	next := watched(t, command)

	assert.Contains(t, next(), "No property was asked")
	save("lamp.claims", "(property dark (never (is a.state on)))")
	assert.Contains(t, next(), "changed: dark  absent → fails")
	save("lib/rule.writ", "(form allowed")
	assert.Contains(t, next(), "rule.writ:1:1")
	save("lib/rule.writ", "(form allowed (is a.state on))")
	assert.Contains(t, next(), "changed: dark  fails → holds")
	save("lamp.claims", "(property dark (never (is a.state on))) ; the same")
	assert.Contains(t, next(), "no verdict changed")

	require.NoError(t, command.Process.Signal(syscall.SIGINT))
	next()
	assert.Equal(t, 0, exitStatus(command.Wait()))
}

func TestASaveCancelsTheCheckInProgress(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "m.spec")
	saveByRename(t, path, "MODULE M = VAR n: 0 .. 3 := 0 APROC Up() = << n < 3 => n := n + 1 >> INVARIANT low: n <= 3 /\\ n * n # 5 END M")
	command, solvers := stuck(t, "--watch", path)
	next := watched(t, command)
	require.Eventually(t, func() bool { return len(solvers()) > 0 }, time.Minute, 10*time.Millisecond)

	saveByRename(t, path, "MODULE")
	said := next()
	assert.Contains(t, said, "m.spec:1:")
	assert.NotContains(t, said, "unknown")
	requireGone(t, solvers())
	require.NoError(t, command.Process.Signal(syscall.SIGTERM))
	next()
	assert.Equal(t, 2, exitStatus(command.Wait()))
}
