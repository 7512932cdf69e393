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
	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		for held := uint64(0); limit > 0; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(timeToFill(limit - held)):
			}
			if held, _ = Tree(os.Getpid()); held > limit {
				stop(fmt.Errorf("reached the memory limit of %s", humanize.IBytes(limit)))
				return
			}
		}
	}()
	return ctx, func() { stop(nil) }
}

// timeToFill is how long some free bytes are sure to last. To look takes milliseconds, so it is not done more often.
func timeToFill(free uint64) time.Duration {
	const bytesPerMillisecond = 8 << 20
	return time.Duration(min(max(free/bytesPerMillisecond, 20), 500)) * time.Millisecond
}
