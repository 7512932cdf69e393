package explicit

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"bmc/internal/cores"
)

const (
	// A batch is long enough to pay for waking the other cores, and short enough to report promptly.
	batchTime    = 4 * time.Millisecond
	worthSharing = 200 * time.Microsecond
	largestBatch = 1 << 14
	// A batch is cut into more parts than there are workers, so that a slow part holds nobody up.
	maxWorkers = 8
	maxParts   = 32
)

// pacer shares one kind of work on states among the cores that are spare. It learns what a state costs, which differs a
// thousandfold between machines.
type pacer struct{ perState time.Duration }

// batch is how many states to take on at once.
func (p *pacer) batch() int {
	if p.perState == 0 {
		return 1
	}
	return int(min(max(batchTime/p.perState, maxWorkers), largestBatch))
}

// share cuts the states in [from, to) into consecutive parts, runs job on each, and returns their number.
func (p *pacer) share(ctx context.Context, from, to int, job func(part, from, to int) error) (int, error) {
	count, parts, workers := to-from, 1, 1
	start := time.Now()
	var err error
	if time.Duration(count)*p.perState < worthSharing {
		err = job(0, from, to)
	} else {
		parts = min(count, maxParts)
		workers = min(parts, 1+cores.Spare(ctx), maxWorkers)
		err = inParallel(workers, parts, func(part int) error {
			return job(part, from+count*part/parts, from+count*(part+1)/parts)
		})
	}
	p.perState = (p.perState+time.Since(start)*time.Duration(workers)/time.Duration(count))/2 + 1
	return parts, err
}

func inParallel(workers, parts int, job func(part int) error) error {
	var next atomic.Int32
	work := func() error {
		for part := int(next.Add(1)) - 1; part < parts; part = int(next.Add(1)) - 1 {
			if err := job(part); err != nil {
				return err
			}
		}
		return nil
	}
	var others errgroup.Group
	for range workers - 1 {
		others.Go(work)
	}
	err := work()
	if otherErr := others.Wait(); err == nil {
		return otherErr
	}
	return err
}
