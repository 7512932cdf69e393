package writ_test

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/frontend/writ"
	"bmc/system/source"
)

func TestWhereLibrariesAreFound(t *testing.T) {
	says := func(text string) string { return `(form message "` + text + `")` }
	all := files{
		"m.writ":         cells + `(load "lib/outer.writ") (transition (when (and)) (do (gap message)))`,
		"lib/outer.writ": `(load "inner.writ") (load "stdlib.writ") (load "inner.writ")`,
		"inner.writ":     says("beside the model"),
		"env/inner.writ": says("in WRIT_LIB"),
		"lib/inner.writ": says("beside the library"),
	}
	for _, winner := range []string{"inner.writ", "env/inner.writ", "lib/inner.writ"} {
		path := all.write(t)
		t.Setenv("WRIT_LIB", filepath.Join(filepath.Dir(path), "env"))
		m, err := writ.Load(path, writ.Options{})
		require.NoError(t, err)
		assert.Equal(t, all[winner], says(m.Questions[0].Description))
		delete(all, winner)
	}
}

func TestLoads(t *testing.T) {
	for want, f := range map[string]files{
		"loads itself":                               {"m.writ": `(load "a.writ")`, "a.writ": `(load "b.writ")`, "b.writ": `(load "./a.writ")`},
		"cannot have (use ...)":                      {"m.writ": `(load "a.writ")`, "a.writ": `(use s)`},
		"did you mean lib.writ?":                     {"m.writ": `(load "lob.writ")`, "lib.writ": ""},
		"a.writ:1:2: this is not UTF-8":              {"m.writ": `(load "a.writ")`, "a.writ": ";\xe9"},
		"expected a guard in parentheses, not ready": {"m.writ": cells + "(form ready (and))", "m.claims": "(property p (never ready))"},
	} {
		_, err := writ.Load(f.write(t), writ.Options{})
		assert.ErrorContains(t, err, want)
	}
	_, err := writ.Load(files{
		"m.writ":   cells + `(load "a.writ") (load "./a.writ")`,
		"m.claims": `(load "a.writ") (property p (never ready))`,
		"a.writ":   "(schema other) (form ready (and))",
	}.write(t), writ.Options{})
	assert.NoError(t, err, "one file is loaded once, and a claims file ignores its schemas")
}

func TestWhichClaimsFileIsUsed(t *testing.T) {
	path := files{"m.writ": cells, "m.claims": "", "other.claims": ""}.write(t)
	own, other := filepath.Join(filepath.Dir(path), "m.claims"), filepath.Join(filepath.Dir(path), "other.claims")
	for want, options := range map[string]writ.Options{own: {}, other: {Claims: other}, "": {NoClaims: true}} {
		m, err := writ.Load(path, options)
		require.NoError(t, err)
		assert.Equal(t, want, m.Claims)
		assert.Empty(t, m.OtherClaims)
	}

	path = files{"m.writ": cells, "other.claims": ""}.write(t)
	m, err := writ.Load(path, writ.Options{})
	require.NoError(t, err)
	assert.Empty(t, m.Claims)
	assert.Equal(t, []string{filepath.Join(filepath.Dir(path), "other.claims")}, m.OtherClaims)
}

func TestTextAsEditorsSaveIt(t *testing.T) {
	text := cells + "; größe\n(latch a.hue red blue) ; no final newline"
	for name, saved := range map[string]string{
		"byte-order mark and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"CR in a comment":          strings.Replace(text, "größe", "größe\r)", 1),
		"tabs":                     strings.ReplaceAll(text, " ", "\t"),
	} {
		m, err := writ.Load("-", writ.Options{Stdin: strings.NewReader(saved)})
		require.NoError(t, err, name)
		assert.Equal(t, "a.hue=blue", outcome(t, m, 1), name)
	}
	_, err := writ.Load("-", writ.Options{Stdin: strings.NewReader(strings.ReplaceAll(text, "\n", "\r"))})
	assert.ErrorContains(t, err, "end in a lone carriage return")
}

func TestFilesComeFromTheGivenFileSystem(t *testing.T) {
	from := &source.Files{FS: fstest.MapFS{
		"in/m.writ":   {Data: []byte(cells + `(load "../lib.writ")`)},
		"in/m.claims": {Data: []byte(`(load "../lib.writ") (property p (never ready))`)},
		"lib.writ":    {Data: []byte("(form ready (and))")},
	}}
	m, err := writ.Load("in/m.writ", writ.Options{Files: from})
	require.NoError(t, err)
	assert.Equal(t, "p", m.Questions[0].Name)
	assert.Subset(t, from.Paths(), []string{"in/m.writ", "in/m.claims", "lib.writ"})
	assert.True(t, writ.IsLibrary("lib.writ", from))
	assert.False(t, writ.IsLibrary("in/m.writ", from))
}
