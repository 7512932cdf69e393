package writ_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/frontend/writ"
	"bmc/system/source"
)

// A comment such as ";   ^ TEXT" expects an error or warning that contains TEXT, at the caret's column in
// the nearest line above that is no such comment.
var expectation = regexp.MustCompile(`^(; *)\^ (.*)`)

func TestMistakesAreReportedWhereTheyAre(t *testing.T) {
	models, err := filepath.Glob("testdata/errors/*.writ")
	require.NoError(t, err)
	require.NotEmpty(t, models)
	for _, path := range models {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := expectations(path)
			for place, text := range expectations(strings.TrimSuffix(path, "writ") + "claims") {
				want[place] = text
			}
			var got source.Diagnostics
			if m, err := writ.Load(path, writ.Options{}); !errors.As(err, &got) {
				require.NoError(t, err)
				require.Contains(t, path, "warnings")
				got = m.Warnings
			}
			for _, d := range got {
				if text, expected := want[d.Pos.String()]; assert.True(t, expected, "unexpected: %v", d) {
					assert.Contains(t, d.Message, text)
					delete(want, d.Pos.String())
				}
			}
			assert.Empty(t, want, "not reported")
		})
	}
}

func expectations(path string) map[string]string {
	text, _ := os.ReadFile(path) // a model may have no claims
	want, above := map[string]string{}, 0
	for i, line := range strings.Split(string(text), "\n") {
		if match := expectation.FindStringSubmatch(line); match != nil {
			want[fmt.Sprintf("%s:%d:%d", path, above, len(match[1])+1)] = match[2]
		} else {
			above = i + 1
		}
	}
	return want
}

func TestAnErrorInAFormNamesTheCallAndThenTheTemplate(t *testing.T) {
	text := cells + "(form (inner X) (is X.shade red))\n(form (outer X) (not (inner X)))\n(transition (when (outer a)))"
	_, err := writ.Load("-", writ.Options{Stdin: strings.NewReader(text)})
	require.Error(t, err)
	assert.Regexp(t, `(?s)^<stdin>:9:19: type cell has no arrow shade.*<stdin>:7:21: note: in the expansion of form outer`, err.Error())
}

func TestAClashWithTheStandardLibraryAdvisesRenaming(t *testing.T) {
	const library, schema = `(load "stdlib.writ")`, "(schema s (type node))"
	for text, advised := range map[string]bool{library + schema: true, schema + library: true, "(schema r (type node))" + schema: false} {
		_, err := writ.Load("-", writ.Options{Stdin: strings.NewReader(text + "(instance i s) (use s) (initial i)")})
		require.ErrorContains(t, err, "node is already the name of")
		assert.Equal(t, advised, strings.Contains(err.Error(), "stdlib.writ declares that name, so rename yours"), text)
	}
}

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	const start = `(use s) (initial i) (schema s (type t (arrow to-t (to t) vacatable)) `
	entities := func(count int) string { return "(instance i s (t " + repeat(count, "e%[1]d ") + "))" }
	nested := repeat(5, "(some (x%[1]d t) ") + "(or " + repeat(5, "(defined x%[1]d.to-t)") + ")" + strings.Repeat(")", 5)
	nested = strings.Replace(nested, "(or ", "(or (is x0.to-t x4.to-t)", 1)
	for _, c := range []struct{ limit, text, claims string }{
		{"nesting", strings.Repeat("(", 1_000_000), ""},
		{"nesting", "(form (f X) (X X)) (f f)", ""},
		{"nesting", "(form (f X) (and (X X) (X X))) (g (f f))", ""},
		{"form expansion", "(form f0 (and))" + repeat(60, "(form f%[2]d (and f%[1]d f%[1]d))") + "(g f60)", ""},
		{"form expansion", "(form (f0 X) X)" + repeat(60, "(form (f%[2]d X) (f%[1]d (and X X)))") + "(g (f60 a))", ""},
		{"form expansion", "(form (f0 &rest X) (g @X))" + repeat(60, "(form (f%[2]d &rest X) (f%[1]d @X @X))") + "(f60 a)", ""},
		{"slots", start + "(type wide " + repeat(1001, "(arrow a%[1]d (to t) vacatable)") + ")) (instance i s (wide " + repeat(1000, "e%[1]d ") + "))", ""},
		{"grounded size", start + ")" + entities(100) + "(transition (when " + nested + "))", ""},
		{"grounded size", start + ")" + entities(100), "(query q (where " + repeat(6, "(x%[1]d t)") + ") (and))"},
		{"such pairs", start + repeat(1500, "(equation l%[1]d (defined t.to-t))") + ")" + entities(1) +
			strings.Repeat("(transition (when (and)) (do (vacate e0.to-t)))", 1500), ""},
	} {
		_, err := writ.Load(files{"m.writ": c.text, "m.claims": c.claims}.write(t), writ.Options{})
		assert.ErrorContains(t, err, "the limit on "+c.limit)
	}

	m := load(t, start+")"+entities(5000)+"(transition (when (defined e0.to-t.to-t.to-t)))", "")
	_, err := m.System(t.Context())
	assert.ErrorContains(t, err, "the limit on branches")
	assert.ErrorAs(t, err, new(source.Diagnostics))

	// Wiring rules out all but one binding of each variable, so this is small.
	load(t, start+")"+entities(100)+"(transition (when "+repeat(5, "(some (x%[1]d t) (and (is x%[1]d e7) ")+
		"(or "+repeat(5, "(defined x%[1]d.to-t)")+")"+strings.Repeat("))", 5)+"))", "")
}

func TestManyErrorsAreCutShort(t *testing.T) {
	_, err := writ.Load("-", writ.Options{Stdin: strings.NewReader(cells + repeat(1000, "(latch x%[1]d.hue red blue)"))})
	var diagnostics source.Diagnostics
	require.ErrorAs(t, err, &diagnostics)
	assert.Len(t, diagnostics, 26)
	assert.Contains(t, diagnostics[25].Message, "there are more")
}
