package cores_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"bmc/internal/cores"
)

// served has a worker for each account compete for one core for ten seconds, and returns the seconds that each got.
func served(t *testing.T, open func(root *cores.Account) []*cores.Account) (seconds []float64) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), 10*time.Second)
		defer stop()
		accounts := open(cores.New(1, cores.WallClock{}))
		seconds = make([]float64, len(accounts))
		var workers sync.WaitGroup
		for i, account := range accounts {
			workers.Go(func() {
				var seat cores.Seat
				defer seat.Leave()
				for seat.Yield(cores.With(ctx, account)) == nil {
					time.Sleep(time.Millisecond)
					seconds[i] += 0.001
				}
			})
		}
		workers.Wait()
	})
	return seconds
}

func TestTimeIsSharedByBranchAndNotByWorker(t *testing.T) {
	assert.InDeltaSlice(t, []float64{7.5, 1.25, 1.25}, served(t, func(root *cores.Account) []*cores.Account {
		many := root.Open(1, 0)
		return []*cores.Account{root.Open(3, 0).Open(1, 0), many.Open(1, 0), many.Open(1, 0)}
	}), 0.05)
}

func TestWorkThatGetsNowhereLosesItsShare(t *testing.T) {
	// After t seconds the impatient one stands at t + t²/2.
	assert.InDeltaSlice(t, []float64{7.1, 2.9}, served(t, func(root *cores.Account) []*cores.Account {
		return []*cores.Account{root.Open(1, 0), root.Open(1, time.Second)}
	}), 0.05)
}

func TestSmallQueriesLoseNoTimeBetweenThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		root, queries := cores.New(1, cores.WallClock{}), 0
		searching, asking := cores.With(ctx, root.Open(1, 0)), cores.With(ctx, root.Open(100, 0))
		var search sync.WaitGroup
		search.Go(func() {
			var seat cores.Seat
			defer seat.Leave()
			for seat.Yield(searching) == nil {
				time.Sleep(time.Millisecond)
			}
		})
		for ctx.Err() == nil && cores.Do(asking, func() { time.Sleep(time.Millisecond) }) == nil {
			queries++
		}
		search.Wait()
		assert.Greater(t, queries, 900)
	})
}
