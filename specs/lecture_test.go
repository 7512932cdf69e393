package specs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
)

// lecture returns the path of one of the lecture's own files. They are other people's work, so they are not in the
// project, and these tests run only if LECTURE names their folder.
func lecture(t *testing.T, file string) string {
	t.Helper()
	folder := os.Getenv("LECTURE")
	if folder == "" {
		t.Skip("LECTURE does not name a folder with lecture.tex and guarded.spec")
	}
	return filepath.Join(folder, file)
}

// lectureScope is the one that the right answers are for. The lecture itself states none.
var lectureScope = []string{`STRING = {"a", "b", ".", ".."}`, "SEQ = 2", "File = 1", "REF = 4", "DEPTH = 8"}

func TestTheSolverFindsTheLecturesFaults(t *testing.T) {
	for _, example := range []struct {
		file, module string
		want         answers
	}{
		{"lecture.tex", "HierDir1", answers{
			"invariant.1": "holds", "invariant.2": "fails in 1", "invariant.3": "holds",
			"deterministic.Normalize": "fails in 0", "terminates.Normalize": "fails in 1",
		}},
		{"lecture.tex", "HierDir2", answers{"deterministic.Normalize": "fails in 0"}},
		{"guarded.spec", "CreateGuarded", answers{"invariant.2": "fails in 2"}},
		{"guarded.spec", "Guarded", answers{
			"invariant.1": "holds", "invariant.2": "holds", "invariant.3": "holds", "nested": "holds in 4", "rootResolves": "holds",
		}},
	} {
		t.Run(example.module, func(t *testing.T) {
			assert.Equal(t, example.want, ask(t, portfolio.Symbolic, lecture(t, example.file), example.module, example.want.has, lectureScope...))
		})
	}
}

func TestTheLecturesStatesAreCounted(t *testing.T) {
	for module, states := range map[string]int{"NoLinks": 121, "ShortLinks": 5041} {
		result := check(t, portfolio.Explicit, lecture(t, "guarded.spec"), module, answers{"invariant.3": "holds"}.has, lectureScope...)
		require.NotNil(t, result.Census)
		assert.EqualValues(t, states, result.Census.States.Int64(), module)
	}
}
