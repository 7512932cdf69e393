package spec

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPercentSignMeantAsRemainderIsExplained(t *testing.T) {
	for sections, explained := range map[string]bool{
		"INVARIANT x % 2 = 0":                     true,
		"APROC P() = << x % 2 = 0 => x := 1 >>":   true,
		"APROC P() = << x := (x + 1) % 4 >>":      true,
		"INVARIANT x % the counter is never zero": false,
	} {
		_, err := loadSections(someVariables + sections)
		require.Error(t, err)
		assert.Equal(t, explained, strings.Contains(err.Error(), "% starts a comment; the remainder is //"), "%v", err)
	}
}
