package writ_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/frontend/writ"
	"bmc/internal/testing/randwrit"
	"bmc/system/source"
)

// FuzzLoad requires that any text is either refused with places that can be shown, or gives a model whose
// faces agree.
func FuzzLoad(f *testing.F) {
	f.Add(cellsWithLaw, `(query q (where (x cell)) (defined x.tint)) (property p (inevitable (and) (fair link)) (show q)) (accept "" matched)`)
	f.Add(cells+"(form (f (on X) &rest E) (transition (when (some (y cell) (is y X.peer))) (do @E))) (f (on a) (set a.peer.tint b.hue))", "")
	randomText, randomClaims := randwrit.Text(1, randwrit.Symmetric)
	f.Add(randomText, randomClaims)
	mistakes, err := filepath.Glob("testdata/errors/*.writ")
	require.NoError(f, err)
	for _, path := range mistakes {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(regexp.MustCompile(";.*\n").ReplaceAllString(string(text), ""), "")
	}
	claimsPath := filepath.Join(f.TempDir(), "m.claims")
	f.Fuzz(func(t *testing.T, text, claims string) {
		if strings.ContainsAny(text+claims, "/") {
			t.Skip("a load could leave the test's folder")
		}
		require.NoError(t, os.WriteFile(claimsPath, []byte(claims), 0o600))
		m, err := writ.Load("-", writ.Options{Claims: claimsPath, Stdin: strings.NewReader(text)})
		if err != nil {
			require.ErrorAs(t, err, new(source.Diagnostics))
			require.NotEmpty(t, err.Error())
			return
		}
		requireFacesAgree(t, m, 4)
		for _, q := range m.Questions {
			if q.Explain != nil {
				_, err := q.Explain(t.Context(), initial(t, m))
				require.NoError(t, err)
			}
		}
	})
}
