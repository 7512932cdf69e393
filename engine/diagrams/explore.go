package diagrams

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"

	"bmc/analysis/mdd"
	"bmc/system/flat"
)

const (
	// firstLap is the steps of an order's first lap. Each later lap is twice as long as the last.
	firstLap = 1 << 13
	// freshFrom is the lap from which on each brings in more orders, since those at hand are slow.
	freshFrom = 10
)

// race builds the reachable states under many orders at once, since one can take a thousand times the work of another
// and nothing tells which beforehand. An order that has found more states in as many steps tends to end sooner, so
// the one in n-th place gets about 1/n of the leader's steps, as in successive halving (Jamieson and Talwalkar).
type race struct {
	rules *mdd.Rules
	field []*runner // the best first
	tried [][]int
}

type runner struct {
	reachable
	begun mdd.Mark
	// found has how many states it had after each lap, or minus how many relations it still lacked.
	found []float64
}

// explore builds the reachable states of a System.
func explore(system *flat.System, meter *mdd.Meter, seed uint64) (*reachable, error) {
	r := &race{}
	for lap := 0; ; lap++ {
		if err := meter.Try(mdd.Unlimited, func() {
			if lap == 0 {
				r.rules = mdd.NewRules(system, meter)
				r.enter(r.rules.Declared())
			} else if lap == 2 || lap >= freshFrom {
				r.enter(r.rules.Orders(seed + uint64(lap))...)
			}
		}); err != nil {
			return nil, err
		}
		if winner, err := r.advance(lap); winner != nil || err != nil {
			return winner, err
		}
	}
}

// enter adds orders to the field, both ways up.
func (r *race) enter(orders ...[]int) {
	for _, order := range orders {
		reversed := slices.Clone(order)
		slices.Reverse(reversed)
		for _, order := range [][]int{order, reversed} {
			if !slices.ContainsFunc(r.tried, func(other []int) bool { return slices.Equal(other, order) }) {
				r.tried, r.field = append(r.tried, order), append(r.field, &runner{reachable: reachable{Space: mdd.NewSpace(r.rules, order)}})
			}
		}
	}
}

// advance takes the leader to the end of a lap and the others as far as is their due. It returns the first to
// finish, if any.
func (r *race) advance(lap int) (*reachable, error) {
	for {
		var next *runner
		for place, runner := range r.field {
			if due := max(0, lap+1-bits.Len(uint(place+1))); len(runner.found) <= due && (next == nil || len(runner.found) == 0) {
				next = runner
			}
		}
		if next == nil {
			return nil, nil
		}
		switch err := r.rules.Meter.Try(firstLap<<len(next.found), next.build); {
		case err == nil:
			for _, other := range r.field {
				if other != next {
					other.Close()
				}
			}
			return &next.reachable, nil
		case errors.Is(err, mdd.ErrEffort):
			r.place(next)
		case errors.Is(err, mdd.ErrMemory) && len(r.field) > 1:
			r.field[len(r.field)-1].Close()
			r.field = slices.Delete(r.field, len(r.field)-1, len(r.field))
		default:
			return nil, err
		}
	}
}

// place notes how far a runner has come, and ranks it among the others.
func (r *race) place(next *runner) {
	found := float64(len(next.Relations) - len(next.Events))
	if next.forward != nil {
		found = next.Largest(next.begun)
	}
	next.found = append(next.found, found)
	slices.SortStableFunc(r.field, func(a, b *runner) int {
		laps := min(len(a.found), len(b.found))
		if laps == 0 {
			return len(b.found) - len(a.found)
		}
		return cmp.Compare(b.promise(laps), a.promise(laps))
	})
}

// promise is how many states a runner would have if, after some laps, it grew once more as it did in the last two.
func (r *runner) promise(laps int) float64 {
	found := r.found[laps-1]
	if laps < 3 || r.found[laps-3] < 1 {
		return found
	}
	return found * (found / r.found[laps-3])
}

// build saturates the initial states. If it is cut short, the caches let it go on about where it was.
func (r *runner) build() {
	if r.forward == nil {
		r.Relate()
		r.initial, r.forward = r.Where(r.All(), r.System.Init), r.Steps(r.Relations)
		r.begun = r.Mark()
	}
	r.states = r.forward.Reach(r.initial, mdd.Full)
}
