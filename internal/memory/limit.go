package memory

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"
)

// Within returns a context that also ends once this process and its descendants are seen to hold more than a number
// of bytes. Zero is no limit.
func Within(ctx context.Context, limit uint64) (context.Context, context.CancelFunc) {
	const interval = 20 * time.Millisecond
	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		for limit > 0 {
			select {
			case <-ctx.Done():
				return
			case <-time.After(interval):
				if held, err := Tree(os.Getpid()); err == nil && held > limit {
					stop(fmt.Errorf("reached the memory limit of %s", humanize.IBytes(limit)))
				}
			}
		}
	}()
	return ctx, func() { stop(nil) }
}
