package writ_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/engine/explicit"
	"bmc/frontend/writ"
	"bmc/system/model"
)

// cells is the start of most test models.
const cells = `(load "stdlib.writ")
(schema s
  (type colour (red green blue))
  (type cell (arrow hue (to colour)) (maybe tint colour) (maybe peer cell) (arrow next (to cell) fixed vacatable)))
(instance i s (cell a (hue red) (next b)) (cell b (hue green) (next vacant)))
(use s) (initial i)
`

// files has the texts of some files by their paths. The model is m.writ.
type files map[string]string

func (f files) write(t testing.TB) (modelPath string) {
	t.Helper()
	folder := t.TempDir()
	for name, text := range f {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return filepath.Join(folder, "m.writ")
}

func load(t testing.TB, text, claims string) *model.Model {
	t.Helper()
	f := files{"m.writ": text}
	if claims != "" {
		f["m.claims"] = claims
	}
	m, err := writ.Load(f.write(t), writ.Options{})
	require.NoError(t, err)
	return m
}

func initial(t testing.TB, m *model.Model) (start model.State) {
	t.Helper()
	require.NoError(t, m.Machine.Initial(t.Context(), func(s model.State) bool {
		start = s
		return true
	}))
	return start
}

func next(t testing.TB, m *model.Model, from model.State) *model.Edges {
	t.Helper()
	var edges model.Edges
	require.NoError(t, m.Machine.Next(t.Context(), from, &edges))
	return &edges
}

// verdicts decides every question by explicit search.
func verdicts(t testing.TB, m *model.Model) map[string]string {
	t.Helper()
	all := map[string]string{}
	_, err := explicit.Search(t.Context(), m.Machine, m.Questions, explicit.Options{
		Bound:  model.Unbounded,
		Settle: func(q *model.Question, f explicit.Finding) { all[q.Name] = q.Verdict(f.Witness != nil).String() },
	})
	require.NoError(t, err)
	return all
}
