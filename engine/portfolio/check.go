// Package portfolio decides a model's questions: it sets the solver and explicit search to work on them, replays
// their witnesses, and keeps the run within its limits.
package portfolio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"bmc/engine/explicit"
	"bmc/engine/symbolic"
	"bmc/internal/memory"
	"bmc/internal/panics"
	"bmc/solver"
	"bmc/system/model"
)

// Techniques lists the names that Options.Without takes.
var Techniques = symbolic.Techniques

// searchBeforeRefusal is how long explicit search gets with a model that the solver cannot be given.
const searchBeforeRefusal = 3 * time.Second

// Check answers the given questions of a model. When the context ends or a limit is reached it returns
// promptly, with no solver left running and the open questions Unknown for that cause. The Result is never
// nil. An error means that the solver is missing or broke or that a self-check failed, unless it is a
// source.Diagnostics: then the model is past a limit.
func Check(ctx context.Context, m *model.Model, questions []*model.Question, options Options) (*Result, error) {
	c := &check{Options: options, model: m, pool: solver.NewPool(options.Solver), board: newBoard(questions, options)}
	ctx, c.stop = context.WithCancelCause(ctx)
	defer c.stop(nil)
	c.board.open(ctx)

	symbolicEnded := make(chan struct{})
	if options.Engine != Explicit {
		c.start(ctx, func() error {
			err := c.solve(ctx)
			if close(symbolicEnded); options.Engine == Auto && limitIn(err) != nil {
				// A model that is too large to encode may still have few states.
				select {
				case <-time.After(searchBeforeRefusal):
				case <-ctx.Done():
				}
			}
			return err
		})
	}
	switch options.Engine {
	case Auto:
		c.start(ctx, func() error { return c.join(ctx, symbolicEnded) })
	case Explicit:
		c.start(ctx, func() error { return c.search(ctx, cmp.Or(c.Memory, soleMemory)) })
	}
	if options.Memory != 0 {
		go c.watchMemory(ctx)
	}
	c.wait(ctx)
	reason := context.Cause(ctx)
	c.stop(nil)
	c.pool.Close()

	c.mu.Lock()
	defer c.mu.Unlock()
	result := &Result{Answers: c.board.close(reason), Solver: c.pool.Version(), Elapsed: time.Since(c.board.began)}
	if c.totals.Complete {
		result.Census = &model.Census{States: big.NewInt(int64(c.totals.States)), Edges: big.NewInt(int64(c.totals.Edges)), DeadEnds: new(big.Int)}
	}
	return result, c.failure
}

// SolverVersion starts a solver and returns its name and version.
func SolverVersion(ctx context.Context, commandLine string) (string, error) {
	pool := solver.NewPool(commandLine)
	defer pool.Close()
	err := pool.Greet(ctx)
	return pool.Version(), err
}

// check is the work on one model.
type check struct {
	Options
	model   *model.Model
	pool    *solver.Pool
	board   *board
	stop    context.CancelCauseFunc
	workers sync.WaitGroup

	mu      sync.Mutex
	failure error
	totals  explicit.Totals
}

// start runs some work in the background. Its failure ends the whole check.
func (c *check) start(ctx context.Context, work func() error) {
	c.workers.Go(func() {
		if err := panics.Catch(work); err != nil && ctx.Err() == nil {
			c.fail(err)
		}
	})
}

func (c *check) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure == nil {
		c.failure = err
	}
	if limit := limitIn(err); limit != nil {
		c.stop(limit)
	}
	c.stop(errors.New("the check failed"))
}

// counts reports whether explicit search is to see every state, whatever is settled on the way.
func (o *Options) counts() bool { return o.Engine == Explicit && o.Bound == model.Unbounded }

// wait returns when there is no more to do, or no more time to do it.
func (c *check) wait(ctx context.Context) {
	// lastWords is how long workers get, once stopped, to hand in the witnesses that they hold.
	const lastWords = 250 * time.Millisecond
	ended := make(chan struct{})
	go func() {
		c.workers.Wait()
		close(ended)
	}()
	findings, all := c.board.findingsSettled, c.board.allSettled
	if c.counts() {
		findings, all = nil, nil
	} else if !slices.ContainsFunc(c.board.entries, func(e *entry) bool { return !e.Question.Role.Informative() }) {
		findings = nil
	}
	var overtime <-chan time.Time
	for {
		select {
		case <-ended:
			return
		case <-all:
			return
		case <-findings:
			findings, overtime = nil, time.After(max(2*time.Second, time.Since(c.board.began)))
		case <-overtime:
			c.stop(errors.New("not settled in the time given to information; ask for it alone with --only"))
		case <-ctx.Done():
			select {
			case <-ended:
			case <-all:
			case <-time.After(lastWords):
			}
			return
		}
	}
}

// watchMemory stops the check when this process and its solvers hold more than they may.
func (c *check) watchMemory(ctx context.Context) {
	const interval = 40 * time.Millisecond
	for ctx.Err() == nil {
		if used, err := memory.Tree(os.Getpid()); err != nil {
			c.fail(fmt.Errorf("cannot keep to the memory limit: %w", err))
		} else if used > c.Memory {
			c.stop(memoryLimit(c.Memory))
		}
		time.Sleep(interval)
	}
}

func memoryLimit(bytes uint64) error {
	return fmt.Errorf("reached the memory limit of %s", humanize.IBytes(bytes))
}
