package mdd

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// orderingEffort is about how many elementary operations go into the search for one kind of order.
const orderingEffort = 1 << 19

// Declared is the order in which the System lists its slots.
func (r *Rules) Declared() []int {
	order := make([]int, len(r.now))
	for i := range order {
		order[i] = i
	}
	return order
}

// Orders proposes orders in which slots that depend on each other lie close together. The size of a diagram hangs on
// that, but no measure of it is reliable, so there are several, and each may be better upside down.
func (r *Rules) Orders(seed uint64) (orders [][]int) {
	t, random, n := r.ties(), rand.New(rand.NewPCG(seed, 0)), len(r.now)
	starts := min(max(orderingEffort/(n*(n+len(t.groups))), 1), 12)
	best := func(start func() []int) (best []int) {
		least := math.Inf(1)
		for range starts {
			if order := t.sift(start()); t.spans(order) < least {
				best, least = order, t.spans(order)
			}
		}
		return best
	}
	for range 2 {
		orders = append(orders, best(func() []int { return t.sweep(random.IntN(n)) }), t.sift(r.Declared()),
			best(func() []int { return t.force(random.Perm(n)) }), t.force(r.Declared()))
		for i, group := range t.groups {
			t.weights[i] = 1 / float64(len(group)-1) // a large group is wide in any order
		}
	}
	return orders
}

// ties says which slots belong near each other: those that one event touches, and those in one of its parts.
type ties struct {
	groups  [][]int
	weights []float64
	of      [][]int // each slot's groups
	meter   *Meter
}

func (r *Rules) ties() *ties {
	t := &ties{of: make([][]int, len(r.now)), meter: r.Meter}
	known := map[uint64]bool{}
	add := func(group []int) {
		if len(group) < 2 {
			return
		}
		r.Meter.Spend(1 + len(group)/16)
		key := uint64(0)
		for _, slot := range group {
			key = (key>>32 ^ key + uint64(slot) + 1) * golden
		}
		if known[key] {
			return
		}
		known[key] = true
		for _, slot := range group {
			t.of[slot] = append(t.of[slot], len(t.groups))
		}
		t.groups, t.weights = append(t.groups, group), append(t.weights, 1)
	}
	for _, event := range r.Events {
		add(r.under(event.step).slots)
		for _, part := range r.terms.Conjuncts(event.step) {
			add(r.under(part).slots)
		}
	}
	return t
}

func places(order []int) []int {
	place := make([]int, len(order))
	for i, slot := range order {
		place[slot] = i
	}
	return place
}

// ends gives the lowest and the highest slot of a group, leaving one out.
func (t *ties) ends(group int, place []int, except int) (low, high int) {
	low, high = -1, -1
	for _, slot := range t.groups[group] {
		if slot != except && (low < 0 || place[slot] < place[low]) {
			low = slot
		}
		if slot != except && (high < 0 || place[slot] > place[high]) {
			high = slot
		}
	}
	return low, high
}

// spans adds up how far the slots of each group lie apart.
func (t *ties) spans(order []int) (sum float64) {
	place := places(order)
	for group, weight := range t.weights {
		low, high := t.ends(group, place, -1)
		sum += weight * float64(place[high]-place[low])
	}
	return sum
}

// force moves each slot to the mean of its groups' centres, again and again (Aloul, Markov and Sakallah's FORCE).
func (t *ties) force(order []int) []int {
	order = slices.Clone(order)
	best, least := slices.Clone(order), math.Inf(1)
	centres, wanted := make([]float64, len(t.groups)), make([]float64, len(order))
	for stale := 0; stale < 5; stale++ {
		if spans := t.spans(order); spans < least {
			copy(best, order)
			if spans < 0.999*least {
				stale = 0
			}
			least = spans
		}
		place := places(order)
		for i, group := range t.groups {
			sum := 0
			for _, slot := range group {
				sum += place[slot]
			}
			centres[i] = float64(sum) / float64(len(group))
		}
		for slot, groups := range t.of {
			t.meter.Spend(1)
			sum, total := 1e-6*float64(place[slot]), 1e-6
			for _, group := range groups {
				sum, total = sum+t.weights[group]*centres[group], total+t.weights[group]
			}
			wanted[slot] = sum / total
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(wanted[a], wanted[b]) })
	}
	return best
}

// sweep grows an order from one slot, each time by the slot that opens the fewest groups and closes the most, as
// Sloan does to narrow the front of a matrix.
func (t *ties) sweep(start int) []int {
	left, gain := make([]int, len(t.groups)), make([]float64, len(t.of))
	worth := func(group int) float64 {
		if left[group] == len(t.groups[group]) {
			return -t.weights[group] / float64(left[group])
		}
		return t.weights[group] / float64(left[group])
	}
	for group, slots := range t.groups {
		left[group] = len(slots)
		for _, slot := range slots {
			gain[slot] += worth(group)
		}
	}
	var order, front []int
	seen, unseen := make([]bool, len(t.of)), 0
	for front, seen[start] = append(front, start), true; len(order) < len(t.of); {
		t.meter.Spend(1)
		for ; len(front) == 0; unseen++ {
			if !seen[unseen] {
				front, seen[unseen] = append(front, unseen), true
			}
		}
		at := 0
		for i, slot := range front {
			if gain[slot] > gain[front[at]]+1e-9 {
				at = i
			}
		}
		next := front[at]
		order, front = append(order, next), slices.Delete(front, at, at+1)
		for _, group := range t.of[next] {
			before := worth(group)
			if left[group]--; left[group] == 0 {
				continue
			}
			change := worth(group) - before
			for _, slot := range t.groups[group] {
				if gain[slot] += change; !seen[slot] {
					front, seen[slot] = append(front, slot), true
				}
			}
		}
	}
	return order
}

// sift takes each slot in turn to the place where the spans add up to least, until none moves.
func (t *ties) sift(order []int) []int {
	const mostRounds = 10
	n, place := len(order), places(order)
	lows, highs := make([]int, len(t.groups)), make([]int, len(t.groups))
	for group := range t.groups {
		lows[group], highs[group] = t.ends(group, place, -1)
	}
	// The cost of a place is the sum of jumps up to it, and of slopes summed twice.
	jumps, slopes := make([]float64, n+1), make([]float64, n+1)
	for round, moved := 0, true; moved && round < min(mostRounds, 64*orderingEffort/(n*(n+len(t.groups)))); round++ {
		moved = false
		for slot := range n {
			t.meter.Spend(1 + (n+len(t.groups))/64)
			at := place[slot]
			above := func(other int) int { // the first place above another slot, once this one is taken out
				if place[other] > at {
					return place[other]
				}
				return place[other] + 1
			}
			clear(jumps)
			clear(slopes)
			for _, group := range t.of[slot] {
				if lows[group] == slot || highs[group] == slot {
					lows[group], highs[group] = t.ends(group, place, slot)
				}
				low, high, weight := above(lows[group]), above(highs[group]), t.weights[group]
				slopes[0] -= weight
				slopes[low-1] += weight
				slopes[high] += weight
				jumps[low] -= weight // a group of its own is not widened by it, as all are below
				jumps[high] += weight
			}
			for group, weight := range t.weights {
				jumps[above(lows[group])] += weight
				jumps[above(highs[group])] -= weight
			}
			if best := cheapest(jumps, slopes, at); best != at {
				order, moved = slices.Insert(slices.Delete(order, at, at+1), best, slot), true
				for i := min(at, best); i <= max(at, best); i++ {
					place[order[i]] = i
				}
			}
			for _, group := range t.of[slot] {
				if place[slot] < place[lows[group]] {
					lows[group] = slot
				} else if place[slot] > place[highs[group]] {
					highs[group] = slot
				}
			}
		}
	}
	return order
}

// cheapest is the place with the least cost, or the present one if that is as good.
func cheapest(jumps, slopes []float64, present int) (best int) {
	least, cost, slope := math.Inf(1), 0.0, 0.0
	for place := range len(jumps) - 1 {
		cost += jumps[place] + slope
		slope += slopes[place]
		if cost < least-1e-9 || place == present && cost < least+1e-9 {
			best, least = place, cost
		}
	}
	return best
}
