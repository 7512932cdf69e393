package portfolio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bmc/engine/explicit"
	"bmc/system/model"
)

const (
	methodExplicit = "explicit"
	// What explicit search may use where no limit is given: when it joins the solver, and when it is alone.
	joinedMemory = 1 << 30
	soleMemory   = 4 << 30
)

// join has explicit search take over what the solver leaves open for a second. Only the solver's proofs can be
// shown, so it gets longer when they are wanted. So it does for a bounded search of a Spec module, which it may take
// that second just to read.
func (c *check) join(ctx context.Context, symbolicEnded <-chan struct{}) error {
	const moment = 50 * time.Millisecond
	wait := func(delay time.Duration, settled <-chan struct{}) {
		select {
		case <-time.After(delay):
		case <-settled:
		case <-symbolicEnded:
		case <-ctx.Done():
		}
	}
	memory := cmp.Or(c.Memory/2, joinedMemory)
	switch {
	case c.Certify || c.Explain:
		wait(10*time.Second, nil)
	case c.model.Language == model.Spec && c.Bound != model.Unbounded:
		wait(time.Second, nil)
		wait(9*time.Second, c.board.findingsSettled)
	case c.model.Language == model.Writ && c.Bound == model.Unbounded:
		// A small model is searched whole in less time than a few solvers take to start, so look briefly first.
		wait(moment, nil)
		brief, stop := context.WithTimeout(ctx, moment)
		defer stop()
		if err := c.search(brief, memory); err != nil && brief.Err() == nil {
			return err
		}
		wait(time.Second-2*moment, nil)
	default:
		wait(time.Second, nil)
	}
	return c.search(ctx, memory)
}

// search puts the open questions to explicit search.
func (c *check) search(ctx context.Context, memory uint64) error {
	options := explicit.Options{Bound: c.Bound, Memory: memory, Count: c.counts()}
	questions := c.board.openQuestions()
	if ctx.Err() != nil || len(questions) == 0 && !options.Count {
		return ctx.Err()
	}
	options.Open = func(q *model.Question) bool { return c.board.entryOf[q].ctx.Err() == nil }
	options.Progress = func(depth, states int) {
		for _, q := range questions {
			if q.Modality == model.Never || q.Modality == model.Possible {
				c.board.clearTo(q, depth)
			}
		}
		c.board.progress(Progress{Method: methodExplicit, Count: states, Unit: "states"})
	}
	options.Settle = func(q *model.Question, found explicit.Finding) {
		// No later depth is clear for it, even if there is no time left to tell its witness.
		questions = slices.DeleteFunc(slices.Clone(questions), func(other *model.Question) bool { return other == q })
		if err := c.settleSearched(ctx, q, found); err != nil && ctx.Err() == nil {
			c.fail(err)
		}
	}
	totals, err := explicit.Search(ctx, c.model.Machine, questions, options)
	c.mu.Lock()
	c.totals = totals
	c.mu.Unlock()
	if errors.Is(err, explicit.ErrMemory) {
		for _, q := range questions {
			c.board.giveUp(q, memoryLimit(options.Memory))
		}
		return nil
	}
	return err
}

func (c *check) settleSearched(ctx context.Context, q *model.Question, found explicit.Finding) error {
	answer := model.Answer{Question: q, Verdict: model.Bounded, Depth: c.Bound, Method: methodExplicit}
	if found.Witness != nil {
		return c.settleWitness(ctx, answer, found.Shortest, func(ctx context.Context) (*model.Path, error) {
			return found.Witness, retrace(ctx, c.model.Machine, found.Witness)
		})
	}
	if found.Complete {
		answer.Verdict = q.Verdict(false)
	}
	c.board.settle(answer)
	return nil
}

// retrace checks that a path starts in an initial state and follows the Machine's edges.
func retrace(ctx context.Context, machine model.Machine, path *model.Path) error {
	initial := false
	if err := machine.Initial(ctx, func(s model.State) bool {
		initial = slices.Equal(s, path.Start)
		return !initial
	}); err != nil {
		return err
	}
	if !initial {
		return errors.New("it does not start in an initial state")
	}
	var edges model.Edges
	for i, edge := range path.Edges {
		edges.Reset()
		if err := machine.Next(ctx, path.StateAt(i), &edges); err != nil {
			return err
		}
		found := false
		for j, move := range edges.Moves {
			found = found || move == edge.Move && slices.Equal(edges.At(j).To, edge.To)
		}
		if !found {
			return fmt.Errorf("move %d cannot happen", i+1)
		}
	}
	return nil
}
