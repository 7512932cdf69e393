package spec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/system/model"
)

// loadAmong writes files, given as names and texts in turn, and loads the first.
func loadAmong(t *testing.T, options Options, files ...string) ([]*model.Model, error) {
	t.Helper()
	folder := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(folder, files[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
	return Load(filepath.Join(folder, files[0]), options)
}

const baseModule = `MODULE Base EXPORT Up =
CONST Top := 2
VAR x := 0
FUNC Next() = x + 1
APROC Up() = x < Top => x := Next()
APROC Spoil() = x := 7
INVARIANT small: x < 3
INIT x := 1
END Base`

func TestExtendsReplacesByName(t *testing.T) {
	t.Parallel()
	for own, want := range map[string]string{
		"=":                                   "",
		"= CONST Top := 3":                    "small:2",
		"= CONST Top := 3 INIT SKIP":          "small:3",
		"= FUNC Next() = x + 2":               "small:1",
		"= INVARIANT small: x < 2":            "small:1",
		"= INVARIANT x < 2":                   "invariant.1:1",
		"= VAR x: 0 .. 1 := 0":                "in-range.x:0",
		"= SCOPE Int = 0 .. 1":                "scope-exceeded:0",
		"= STEPS Spoil":                       "small:1",
		"EXPORT Spoil =":                      "small:1",
		"= THREAD T = Up(); Spoil(); Spoil()": "small:2",
	} {
		models, err := loadAmong(t, Options{}, "own.spec", `INCLUDE "my lib/base.spec" MODULE Own EXTENDS Base `+own+" END Own",
			"my lib/base.spec", `INCLUDE "../own.spec" `+baseModule)
		require.NoError(t, err, own)
		require.Len(t, models, 1, "an included module is not checked")
		assertWitnesses(t, models[0], want)
	}
}

func TestOptions(t *testing.T) {
	const text = baseModule + " MODULE Own EXTENDS Base = SCOPE Int = 0 .. 5 END Own"
	models, err := loadAmong(t, Options{Module: "Own", Scope: []string{"Int=0..1", `STRING={"x"}`}}, "m.spec", text)
	require.NoError(t, err)
	require.Len(t, models, 1)
	assert.Equal(t, []model.Setting{{Name: "Int", Value: "0 .. 1", Stated: true}}, models[0].Scope)
	assertWitnesses(t, models[0], "scope-exceeded:0")

	for want, options := range map[string]Options{
		"did you mean Base?": {Module: "Bsae"},
		"did you mean SEQ?":  {Scope: []string{"seq=1"}},
		"--scope:1:5":        {Scope: []string{"SEQ="}},
	} {
		_, err := loadAmong(t, options, "m.spec", text)
		assert.ErrorContains(t, err, want)
	}
}

func TestErrorsAmongFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                                           "m.spec:1:1: there is no MODULE",
		"MODULE A = % c\rINVARIANT false\nEND A":     "m.spec:1:15: this line ends in CR alone",
		`INCLUDE "gone.spec"`:                        "m.spec:1:9: cannot include",
		`INCLUDE "."`:                                "not a regular file",
		`INCLUDE "bad.spec" MODULE A = END A`:        "bad.spec:2:5: expected",
		`INCLUDE "base.spec" ` + baseModule:          "m.spec:1:28: the module Base is declared twice",
		`MODULE A EXTENDS A = END A`:                 "A extends itself",
		`MODULE A = SCOPE STRING = {} END A`:         "STRING would have no values",
		`MODULE A = END B`:                           "expected `A` after the END",
		`MODULE A EXTENDS Bas = END A ` + baseModule: "did you mean Base?",
	} {
		_, err := loadAmong(t, Options{}, "m.spec", text, "base.spec", baseModule, "bad.spec", "MODULE Bad =\nVAR 1\nEND Bad")
		assert.ErrorContains(t, err, want)
	}
}

func TestInheritedTextCountsEachTime(t *testing.T) {
	text := "MODULE A = INVARIANT 1 IN {" + strings.Repeat("1,", 180_000) + "1} END A MODULE B EXTENDS A = END B MODULE C EXTENDS A = END C"
	_, err := loadAmong(t, Options{Module: "C"}, "m.spec", text+" MODULE D EXTENDS B = END D")
	require.NoError(t, err)
	_, err = loadAmong(t, Options{}, "m.spec", text)
	assert.ErrorContains(t, err, "limit on text with all that is included and extended")
}

func TestTex(t *testing.T) {
	text, err := os.ReadFile(filepath.Join("testdata", "notes.tex"))
	require.NoError(t, err)
	for name, saved := range map[string]string{
		"notes.tex":     string(text),
		"Mes Notes.TEX": "\uFEFF" + strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", "\r\n"),
	} {
		models, err := loadAmong(t, Options{}, name, saved)
		require.NoError(t, err)
		require.Len(t, models, 2)
		assertWitnesses(t, models[0], "")
		assertWitnesses(t, models[1], "invariant.2:2")

		_, err = loadAmong(t, Options{}, name, strings.Replace(saved, "lit := lit +", "lit := lot +", 1))
		assert.ErrorContains(t, err, name+":21:29: lot is not declared")
	}
}

func TestAnInvariantCommentOutsideEveryModule(t *testing.T) {
	for text, place := range map[string]string{
		"% INVARIANT false\nMODULE A = END A": "m.spec:1:13", "MODULE A = END A\n% INVARIANT false": "m.spec:2:13",
	} {
		models, err := loadAmong(t, Options{}, "m.spec", text)
		require.NoError(t, err)
		assert.ErrorContains(t, models[0].Warnings, place+": warning: this % INVARIANT comment is outside every module")
	}
}
