package bmc_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc"
)

func inMemory(texts map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

var explicit = bmc.Options{Engine: "explicit"}

func TestAFileSystemHoldsAllThatAModelLoads(t *testing.T) {
	files := inMemory(map[string]string{
		"m/parts/lamp.writ": `(schema s (type level (off on)) (type lamp (arrow state (to level))))`,
		"m/lamp.writ": `(load "parts/lamp.writ") (instance i s (lamp a (state off))) (use s) (initial i)
			(transition light (when (is a.state off)) (do (set a.state on)))`,
		"m/lamp.claims": `(property dark (never (is a.state on)))`,
		"m/base.spec":   `MODULE Base = VAR on: Bool := false APROC Light() = << on := true >> END Base`,
		"m/lamp.spec":   "INCLUDE \"base.spec\"\nMODULE Lamp EXTENDS Base = INVARIANT dark: ~ on END Lamp",
	})
	var models []*bmc.Model
	for _, path := range []string{"m/lamp.writ", "m/lamp.spec"} {
		model, err := bmc.LoadFS(t.Context(), files, path, bmc.LoadOptions{})
		require.NoError(t, err)
		models = append(models, model)
	}
	// What is loaded stays as it was read, and serves several checks at once.
	clear(files)
	var checks sync.WaitGroup
	for _, model := range models {
		for _, options := range []bmc.Options{{}, explicit, {Engine: "symbolic"}} {
			checks.Go(func() {
				result, err := model.Check(t.Context(), options)
				assert.NoError(t, err)
				assert.Equal(t, bmc.Fails, result.Answer("dark").Verdict)
				assert.False(t, result.OK)
				assert.Contains(t, result.String(), "dark  fails in 1 move")
			})
		}
	}
	checks.Wait()
}

func TestValuesArePlain(t *testing.T) {
	files := inMemory(map[string]string{"v.spec": `MODULE Values =
		TYPE R = RECORD[on: Bool, name: STRING]
		VAR r: R := R{on := true, name := "a"}
		    s: SEQ[0 .. 3] := {}
		    f: 0 .. 1 -> Bool := {}
		APROC Fill() = << s = {} => s := s ++ 3; f(1) := false >>
		END Values`})
	model, err := bmc.LoadFS(t.Context(), files, "v.spec", bmc.LoadOptions{})
	require.NoError(t, err)
	walk, err := model.Walk(t.Context())
	require.NoError(t, err)
	require.NoError(t, walk.Follow(t.Context(), "Fill"))
	assert.Equal(t, bmc.State{"r": map[string]any{"on": true, "name": "a"}, "s": []any{3}, "f": map[any]any{1: false}}, walk.Trace().Final)
	assert.ErrorAs(t, walk.Follow(t.Context(), "Fill"), new(*bmc.NotOnOfferError))
}

func TestAnEndedContextLeavesAllUnknown(t *testing.T) {
	model, err := bmc.Load(t.Context(), "specs/tutorial/printer.writ", bmc.LoadOptions{})
	require.NoError(t, err)
	ctx, stop := context.WithCancelCause(t.Context())
	stop(errors.New("enough"))
	result, err := model.Check(ctx, bmc.Options{Engine: "symbolic"})
	require.NoError(t, err)
	assert.False(t, result.OK)
	assert.Equal(t, bmc.Unknown, result.Answer("ann-can-print").Verdict)
	assert.Equal(t, "enough", result.Answer("ann-can-print").Reason)
}

func TestErrors(t *testing.T) {
	absent, err := bmc.Load(t.Context(), "absent.writ", bmc.LoadOptions{})
	require.ErrorIs(t, err, os.ErrNotExist)
	_, err = absent.Check(t.Context(), explicit)
	require.ErrorIs(t, err, os.ErrNotExist)

	model, err := bmc.Load(t.Context(), "specs/tutorial/printer.writ", bmc.LoadOptions{})
	require.NoError(t, err)
	for want, options := range map[string]bmc.Options{
		"did you mean one-at-a-time?": {Only: []string{"one-at-time"}},
		"cannot be negative":          {Bound: new(-1)},
		"no-such-solver":              {Engine: "symbolic", Solver: "no-such-solver"},
	} {
		var last error
		for _, last = range model.Answers(t.Context(), options) {
			continue
		}
		assert.ErrorContains(t, last, want)
	}
	answers := 0
	for range model.Answers(t.Context(), explicit) {
		answers++
		break
	}
	assert.Equal(t, 1, answers)
}

// TestTheManualsProgram sets up a module outside the checkout as docs/go.md says, and runs the page's first program.
func TestTheManualsProgram(t *testing.T) {
	page, err := os.ReadFile("docs/go.md")
	require.NoError(t, err)
	block := func(language string) []byte {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)[1]
	}
	checkout, err := os.Getwd()
	require.NoError(t, err)
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "main.go"), block("go"), 0o600))
	command := exec.CommandContext(t.Context(), "sh", "-ec", string(block("sh")))
	command.Dir, command.Env = folder, append(os.Environ(), "BMC="+checkout)
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "one-at-a-time fails\n")
	assert.Contains(t, string(out), "ann-can-print holds\n")
}
