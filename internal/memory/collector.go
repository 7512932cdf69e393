package memory

import (
	"context"
	"math"
	"os"
	"runtime/debug"
	"time"
)

// SteerCollector has the garbage collector work harder as this process nears what its descendants leave of a limit, so
// that garbage does not count against it. The setting is the whole process's, so this is for a command to call.
func SteerCollector(ctx context.Context, limit uint64) {
	leave := func(room uint64) { debug.SetMemoryLimit(int64(min(max(room/4*3, 64<<20), math.MaxInt64))) }
	leave(limit)
	go func() {
		for tick := time.Tick(250 * time.Millisecond); ctx.Err() == nil; {
			<-tick
			if _, others, err := resident(os.Getpid()); err == nil {
				leave(limit - min(others, limit))
			}
		}
	}()
}
