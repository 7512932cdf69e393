package spec

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bmc/system/model"
	"bmc/system/source"
)

// FuzzLoad checks that any text is either refused at a place, or gives modules whose first steps can be taken,
// described and asked about.
func FuzzLoad(f *testing.F) {
	samples, err := filepath.Glob(filepath.Join("testdata", "modules", "*.spec"))
	require.NoError(f, err)
	for _, path := range append(samples, filepath.Join("testdata", "notes.tex"), filepath.Join("testdata", "notation.spec")) {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(text), filepath.Ext(path) == ".tex")
	}
	f.Fuzz(func(t *testing.T, text string, tex bool) {
		if strings.Contains(text, "INCLUDE") {
			t.Skip("it could name any file")
		}
		models, err := load(&source.File{Name: map[bool]string{false: "m.spec", true: "m.tex"}[tex], Text: text}, Options{})
		if err != nil {
			requireLocated(t, err)
			return
		}
		require.NotEmpty(t, models)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		for _, m := range models {
			if err := walkAndAsk(ctx, m); err != nil && ctx.Err() == nil {
				requireLocated(t, err)
			}
		}
	})
}

func requireLocated(t *testing.T, err error) {
	t.Helper()
	var diagnostics source.Diagnostics
	require.ErrorAs(t, err, &diagnostics)
	require.NotEmpty(t, diagnostics)
	for _, d := range diagnostics {
		require.Regexp(t, `^m\.(spec|tex):\d+:\d+: `, d.String())
	}
}

// walkAndAsk follows one short run, and asks every question on the way.
func walkAndAsk(ctx context.Context, m *model.Model) error {
	var state model.State
	if err := m.Machine.Initial(ctx, func(s model.State) bool { state = s; return false }); err != nil {
		return err
	}
	for step := range 4 {
		m.Machine.Describe(state)
		for _, q := range m.Questions {
			if _, err := q.Explain(ctx, state); err != nil {
				return err
			}
		}
		var edges model.Edges
		if err := m.Machine.Next(ctx, state, &edges); err != nil || len(edges.Moves) == 0 {
			return err
		}
		edge := edges.At(step % len(edges.Moves))
		m.Machine.Step(state, edge)
		state = edge.To
	}
	return nil
}
