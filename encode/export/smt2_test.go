package export

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/frontend/spec"
	"bmc/system/model"
)

func module(text string) subject {
	return subject{"module", func(t *testing.T) *model.Model {
		path := filepath.Join(t.TempDir(), "m.spec")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		models, err := spec.Load(path, spec.Options{})
		require.NoError(t, err)
		return models[0]
	}}
}

func TestASpecModuleIsExportedWithItsArrays(t *testing.T) {
	need(t, "z3", "cvc5")
	s := module(`MODULE Shelf =
VAR stock: STRING -> 0 .. 3 := {"a" -> 0, "b" -> 0}
APROC Add(item: STRING) = stock(item) < 3 => stock[item] := stock(item) + 1
INVARIANT few: stock("a") + stock("b") < 4
END Shelf`)
	s.checkUnrolling(t, "z3", 0, 4)
	s.checkUnrolling(t, "cvc5", 0, 4)
}

func TestACoarseExportSaysWhatItsAnswerIsWorth(t *testing.T) {
	const text = `MODULE Trees =
VAR n: 0 .. 40 := 0
SCOPE DEPTH = %d
FUNC Count(k: Int) -> Int = k < 3 => RET 1 [*] RET (Count(k - 1) + Count(k - 2) + Count(k - 3)) // 7
APROC Grow() = n < 40 => n := n + 1
INVARIANT odd: Count(n) # 2
END Trees`
	for depth, first := range map[int]string{3: "; sat: odd fails, with a witness", 16: "; sat: perhaps odd fails; the encoding is coarse"} {
		path := filepath.Join(t.TempDir(), "m.smt2")
		module(fmt.Sprintf(text, depth)).export(t, 0, "smt2", 1, path)
		script, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, first, string(script[:len(first)]))
	}
}
