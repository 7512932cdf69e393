package widening

import (
	"testing"
	"time"
)

// BePatient keeps the clock from ending any widening, until a test ends.
func BePatient(t *testing.T) {
	usual := patience
	t.Cleanup(func() { patience = usual })
	patience = time.Hour
}
