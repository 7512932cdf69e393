package explicit

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/dustin/go-humanize"

	"bmc/certify"
	"bmc/engine"
	"bmc/system/model"
)

// Run is Search as an Engine. Without a bound it goes on to count the states, for as long as it is left running.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	var questions []*model.Question
	goals := map[*model.Question]*engine.Goal{}
	for _, g := range p.Goals {
		questions, goals[g.Question] = append(questions, g.Question), g
	}
	// testing has the goals for which every state so far has been tested in vain.
	testing, told := slices.DeleteFunc(slices.Clone(p.Goals), func(g *engine.Goal) bool { return g.Modality > model.Possible }), -1
	options := Options{Bound: p.Bound, Memory: p.Memory, Count: p.Count || p.Bound == model.Unbounded, Moves: p.Moves}
	options.Open = func(q *model.Question) bool {
		open := sink.Standing(goals[q]).Open
		if !open {
			testing = slices.DeleteFunc(testing, func(g *engine.Goal) bool { return g.Question == q })
		}
		return open
	}
	options.Progress = func(depth, states int) error {
		if depth > told {
			for _, g := range testing {
				sink.Cleared(g, depth)
			}
		}
		told = depth
		sink.Progress(states, "states")
		return sink.Yield()
	}
	options.Settle = func(q *model.Question, found Finding) {
		g := goals[q]
		testing = slices.DeleteFunc(testing, func(other *engine.Goal) bool { return other == g })
		switch {
		case found.Witness != nil:
			if found.Shortest {
				sink.Cleared(g, len(found.Witness.Edges)-1)
			}
			sink.Found(engine.Finding{Witness: certify.Witness{Path: found.Witness}}, g)
		case found.Complete:
			sink.Found(engine.Finding{Proof: certify.Exhaustion{}}, g)
		default:
			sink.Cleared(g, p.Bound)
		}
	}
	options.Counted = func(totals Totals) {
		census := engine.Census{States: big.NewInt(int64(totals.States)), Edges: big.NewInt(int64(totals.Edges)),
			DeadEnds: big.NewInt(int64(totals.DeadEnds)), Idle: totals.Idle}
		for _, path := range totals.Ends {
			census.Ends = append(census.Ends, certify.Witness{Path: path})
		}
		sink.Counted(census)
	}
	_, err := Search(ctx, p.Machine, questions, options)
	if errors.Is(err, ErrMemory) {
		return engine.Withdrawal(fmt.Sprintf("reached the memory limit of %s", humanize.IBytes(p.Memory)))
	}
	return err
}
