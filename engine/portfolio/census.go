package portfolio

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"bmc/certify"
	"bmc/engine"
	"bmc/system/flat"
	"bmc/system/model"
)

// census is the question how many states there are.
type census struct {
	entry *entry
	// awaited says that the model as a whole is asked about, so that a cheap census is worth waiting for.
	awaited bool
	// large says that explicit search has met more than alwaysCounted states.
	large  atomic.Bool
	result Result
}

// alwaysCounted is how many states the reference checker for Writ can enumerate.
const alwaysCounted = 200_000

func (c *check) noteStates(states int) {
	if states > alwaysCounted && !c.census.large.Swap(true) {
		c.race.signal()
	}
}

// censusExpiry lets a census that nobody asked for keep the report waiting for a moment. A small model with a fixed
// list of moves, whose states are cheap, is counted in any case.
func (c *check) censusExpiry() (time.Time, bool) {
	const moment = 50 * time.Millisecond
	switch {
	case c.Count || c.questionsAt.IsZero():
		return time.Time{}, false
	case !c.census.awaited || c.Bound != model.Unbounded:
		return c.questionsAt, true
	}
	return c.questionsAt.Add(moment), len(c.model.Moves) == 0 || c.census.large.Load()
}

// count takes in a census. Two that differ are a failed self-check.
func (c *check) count(ctx context.Context, j *job, found engine.Census) error {
	census := &model.Census{States: found.States, Edges: found.Edges, DeadEnds: found.DeadEnds, Method: j.name()}
	var system *flat.System
	if subject := j.offers[0].subject; subject != nil {
		system = subject.System
	}
	const few = 5
	listed, seen := found.DeadEnds.Cmp(big.NewInt(engine.ListedEnds)) <= 0, map[string]bool{}
	for _, end := range found.Ends {
		if !listed && len(census.Ends) == few {
			break
		}
		trace, err := certify.ReplayDeadEnd(ctx, c.model.Machine, system, end)
		if err != nil {
			return err
		}
		if key := outline(trace.Final); listed || !seen[key] {
			census.Ends, seen[key] = append(census.Ends, trace), true
		}
	}
	var err error
	c.race.update(func() {
		if first := c.census.result.Census; first != nil {
			if cmp.Or(first.States.Cmp(census.States), first.Edges.Cmp(census.Edges), first.DeadEnds.Cmp(census.DeadEnds)) != 0 {
				err, c.census.result = fmt.Errorf("self-check failed: %s and %s count the states differently", first.Method, census.Method), Result{}
			}
			return
		}
		c.census.result.Census, c.census.entry.settled = census, true
		for _, move := range found.Idle {
			if move < len(c.model.Moves) {
				c.census.result.Idle = append(c.census.result.Idle, c.model.Moves[move])
			}
		}
	})
	return err
}

// outline is the same for two states if one is the other with its members renamed.
func outline(state []model.Binding) string {
	owned := map[string]string{}
	for _, b := range state {
		owned[b.Owner] = ""
	}
	for _, b := range state {
		value := b.Value.Text
		if _, isMember := owned[value]; isMember {
			value = "a member"
		}
		owned[b.Owner] += strings.TrimPrefix(b.Name, b.Owner) + "=" + value + ","
	}
	var parts []string
	for _, part := range owned {
		parts = append(parts, part)
	}
	slices.Sort(parts)
	return strings.Join(parts, ";")
}
