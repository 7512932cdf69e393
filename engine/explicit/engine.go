package explicit

import (
	"cmp"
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
//
// Once there are many states, it starts again on a Quotient if the open questions allow one, and again whenever those
// that are left allow a much smaller one. The states are always counted on the Machine itself.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	r := &runner{Problem: p, sink: sink, goals: map[*model.Question]*engine.Goal{}, told: -1}
	for _, g := range p.Goals {
		r.open, r.goals[g.Question] = append(r.open, g.Question), g
	}
	states, err := 0, errSmaller
	for errors.Is(err, errSmaller) {
		states, err = r.search(ctx)
	}
	if err == nil && r.symmetry != nil && r.counts() {
		if !r.Count && float64(states)*r.symmetry.Order() > tooManyToCount {
			return engine.Withdrawal("they were searched up to symmetry; add --count")
		}
		r.symmetry = nil
		_, err = r.search(ctx)
	}
	if errors.Is(err, ErrMemory) {
		return engine.Withdrawal(fmt.Sprintf("reached the memory limit of %s", humanize.IBytes(p.Memory)))
	}
	return err
}

var errSmaller = errors.New("there is a smaller quotient to search")

const (
	// manyStates is when symmetry is first looked for.
	manyStates = 1 << 12
	// tooManyToCount is the most states that a quotient may stand for, if they are to be counted unasked.
	tooManyToCount = 10_000_000
)

type runner struct {
	*engine.Problem
	sink  engine.Sink
	goals map[*model.Question]*engine.Goal
	// open has the questions for which every state so far has been tested, and told the depth that the sink knows of.
	open []*model.Question
	told int

	// symmetry is nil while the Machine itself is searched. It was last looked for when so many questions were open,
	// and this search had so many states.
	symmetry               model.Symmetry
	lookedOpen, lookedWith int
	failure                error
}

func (r *runner) counts() bool { return r.Count || r.Bound == model.Unbounded }

// search returns how many states it met.
func (r *runner) search(ctx context.Context) (int, error) {
	machine := r.Machine
	options := Options{Bound: r.Bound, Memory: r.Memory, Open: r.isOpen, Progress: r.progress, Yield: r.sink.Yield}
	options.Dear = func(q *model.Question) {
		r.close(q)
		r.sink.Release(r.goals[q])
	}
	options.Settle = func(q *model.Question, found Finding) { r.settle(ctx, q, found) }
	if r.lookedWith = 0; r.symmetry != nil {
		machine = Quotient{machine, r.symmetry}
	} else {
		options.Count, options.Counted, options.Moves = r.counts(), r.counted, r.Moves
	}
	totals, err := Search(ctx, machine, slices.Clone(r.open), options)
	return totals.States, cmp.Or(r.failure, err)
}

func (r *runner) close(q *model.Question) {
	r.open = slices.DeleteFunc(r.open, func(other *model.Question) bool { return other == q })
}

func (r *runner) isOpen(q *model.Question) bool {
	open := r.sink.Standing(r.goals[q]).Open
	if !open {
		r.close(q)
	}
	return open
}

func (r *runner) progress(depth, states int) error {
	for ; r.told < depth; r.told = depth {
		for _, q := range r.open {
			if q.Modality.Safety() {
				r.sink.Cleared(r.goals[q], depth)
			}
		}
	}
	r.sink.Progress(states, "states")
	return cmp.Or(r.failure, r.sink.Yield(), r.lookForSymmetry(states))
}

// lookForSymmetry returns errSmaller if it finds one that is worth a new start.
func (r *runner) lookForSymmetry(states int) error {
	const leastGain = 3 // a representative costs about as much as a state
	if r.Symmetry == nil || states < max(manyStates, 2*r.lookedWith) || len(r.open) == r.lookedOpen || len(r.open) == 0 ||
		slices.ContainsFunc(r.open, func(q *model.Question) bool { return !q.Modality.Safety() }) {
		return nil
	}
	r.lookedOpen, r.lookedWith = len(r.open), states
	order := 1.0
	if r.symmetry != nil {
		order = r.symmetry.Order()
	}
	if found := r.Symmetry(r.open); found != nil && found.Order()/order >= leastGain {
		r.symmetry = found
		return errSmaller
	}
	return nil
}

func (r *runner) settle(ctx context.Context, q *model.Question, found Finding) {
	g := r.goals[q]
	r.close(q)
	if found.Witness != nil && r.symmetry != nil {
		var err error
		if found.Witness, err = (Quotient{r.Machine, r.symmetry}).Lift(ctx, found.Witness); err != nil {
			r.failure = err
			return
		}
	}
	switch {
	case found.Witness != nil:
		if found.Shortest {
			r.sink.Cleared(g, len(found.Witness.Edges)-1)
		}
		r.sink.Found(engine.Finding{Witness: certify.Witness{Path: found.Witness}}, g)
	case found.Complete:
		r.sink.Found(engine.Finding{Proof: certify.Exhaustion{}}, g)
	default:
		r.sink.Cleared(g, r.Bound)
	}
}

func (r *runner) counted(totals Totals) {
	census := engine.Census{States: big.NewInt(int64(totals.States)), Edges: big.NewInt(int64(totals.Edges)),
		DeadEnds: big.NewInt(int64(totals.DeadEnds)), Idle: totals.Idle}
	for _, path := range totals.Ends {
		census.Ends = append(census.Ends, certify.Witness{Path: path})
	}
	r.sink.Counted(census)
}
