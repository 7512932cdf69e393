package randspec_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/internal/testing/randspec"
)

func TestModulesLoadAndUseTheWholeLanguage(t *testing.T) {
	var all strings.Builder
	directory := t.TempDir()
	for seed := range uint64(200) {
		text := randspec.Text(seed)
		require.Equal(t, text, randspec.Text(seed), "a seed has one module")
		_, err := randspec.Load(directory, text)
		require.NoError(t, err, text)
		all.WriteString(text)
	}
	for _, word := range strings.Fields(`STRING NULL SEQ[ SET[ RECORD[ UNION[ REF[ CONST FUNC APROC PROC THREAD INIT WHERE
		[] [*] EXCEPT RAISE DO ALL EXISTS IN IS ==> ++ // ! .new ^ .head .tail .last .reml .asSet .size`) {
		require.True(t, strings.Contains(all.String(), word), word)
	}
}

func TestShrinkingKeepsOnlyWhatTheFaultNeeds(t *testing.T) {
	const text = "VAR g1\nBEGIN BEGIN g2 := (g3 + 1) END; BEGIN g1 := ((g1 + 2) * (g4 / 3)) END END\nVAR g2\n"
	shrunk := randspec.Shrink(text, func(shorter string) bool { return strings.Contains(shorter, "/") })
	require.Equal(t, "BEGIN g1 := (g4 / 3) END\n", shrunk)
}
