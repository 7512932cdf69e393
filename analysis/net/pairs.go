package net

import (
	"math/bits"
	"slices"
)

// Pair is two places, or one place twice.
type Pair [2]Place

// Pairs knows places that are never marked together. It grows the pairs that may be, from the initial ones until no
// transition adds any (Haslum and Geffner's h²). This follows the order of moves, to which counting is blind.
type Pairs struct {
	*Equation
	// together has a row of bits for each place.
	together [][]uint64
}

// Pairs returns nil for a net that is too large.
func (e *Equation) Pairs() *Pairs {
	const mostPlaces, mostWork = 1 << 12, 1 << 27
	if len(e.Places) > mostPlaces {
		return nil
	}
	words := (len(e.Places) + 63) / 64
	p, reached, beside := &Pairs{e, make([][]uint64, len(e.Places))}, make([]uint64, words), make([]uint64, words)
	mark := func(row []uint64, i int) { row[i/64] |= 1 << (i % 64) }
	// meet notes that a place can be marked beside some others, of which those of its own slot do not count.
	meet := func(i int, others []uint64) (grew bool) {
		row, slot := p.together[i], e.Places[i].Slot
		for w, word := range others {
			for fresh := word &^ row[w]; fresh != 0; fresh &= fresh - 1 {
				if j := 64*w + bits.TrailingZeros64(fresh); e.Places[j].Slot != slot || j == i {
					mark(row, j)
					mark(p.together[j], i)
					grew = true
				}
			}
		}
		return grew
	}
	for i, place := range e.Places {
		if p.together[i] = make([]uint64, words); e.mayStart(place) {
			mark(reached, i)
		}
	}
	for i, place := range e.Places {
		if e.mayStart(place) {
			meet(i, reached)
		}
	}
	live, gives := make([][]int, len(e.Transitions)), make([][]int, len(e.Transitions))
	for grew, work := true, 0; grew; {
		grew = false
		for n, t := range e.Transitions {
			if work += 16 * (1 + len(t.Needs)); live[n] == nil {
				if work += len(t.Needs) * len(t.Needs); len(t.Flows) == 0 || len(p.among(t.Needs, 1)) > 0 {
					continue
				}
				live[n], gives[n] = e.indices(t.Needs), e.indices(e.gives(t))
			}
			copy(beside, reached)
			for _, need := range live[n] {
				for w, word := range p.together[need] {
					beside[w] &= word
				}
			}
			for _, flow := range t.Flows {
				for i := e.first[flow.Slot]; i < e.first[flow.Slot+1]; i++ {
					beside[i/64] &^= 1 << (i % 64)
				}
			}
			for _, i := range gives[n] {
				mark(beside, i)
				mark(reached, i)
			}
			for _, i := range gives[n] {
				grew = meet(i, beside) || grew
			}
			if work += words * (len(live[n]) + len(gives[n])); work > mostWork {
				return nil
			}
		}
	}
	return p
}

func (e *Equation) indices(places []Place) []int {
	indices := make([]int, len(places))
	for i, p := range places {
		indices[i] = e.index[p]
	}
	return indices
}

// gives lists the places to which a transition may move a token.
func (e *Equation) gives(t Transition) (places []Place) {
	for _, flow := range t.Flows {
		for _, arc := range flow.Arcs {
			if arc.To == Any {
				places = append(places, e.placesOf(flow.Slot)...)
				break
			}
			places = append(places, Place{flow.Slot, arc.To})
		}
	}
	return places
}

// apart returns the simplest Pair that keeps two places of different slots, or one place, from being marked.
func (p *Pairs) apart(a, b Place) (Pair, bool) {
	meet := func(a, b Place) bool {
		i, first := p.index[a]
		j, second := p.index[b]
		return first && second && p.together[i][j/64]>>(j%64)&1 == 1
	}
	switch {
	case meet(a, b):
		return Pair{}, false
	case !meet(a, a):
		return Pair{a, a}, true
	case !meet(b, b):
		return Pair{b, b}, true
	case a.Slot > b.Slot:
		return Pair{b, a}, true
	}
	return Pair{a, b}, a.Slot != b.Slot
}

// Among lists some of the pairs among some places that are never marked together.
func (p *Pairs) Among(places []Place) []Pair {
	const mostPlaces, mostPairs = 1 << 9, 1 << 10
	if p == nil {
		return nil
	}
	return p.among(places[:min(len(places), mostPlaces)], mostPairs)
}

func (p *Pairs) among(places []Place, most int) (pairs []Pair) {
	for i, a := range places {
		for _, b := range places[:i+1] {
			if pair, ok := p.apart(a, b); ok && (a == b || pair[0] != pair[1]) {
				if pairs = append(pairs, pair); len(pairs) == most {
					return pairs
				}
			}
		}
	}
	return pairs
}

// Closure is some pairs that are never marked together, with all those that their induction needs.
type Closure struct {
	pairs *Pairs
	// Pairs are in the order in which they were added.
	Pairs  []Pair
	chosen map[Pair]bool
	// slots counts the pairs of each two slots.
	slots map[[2]int]int
	// givers has the transitions that may mark each place, and dead some pairs that each transition needs in vain.
	givers map[Place][]int
	dead   [][]Pair
}

// NewClosure returns an empty Closure.
func (p *Pairs) NewClosure() *Closure {
	c := &Closure{pairs: p, chosen: map[Pair]bool{}, slots: map[[2]int]int{}, givers: map[Place][]int{}}
	for n, t := range p.Transitions {
		c.dead = append(c.dead, p.among(t.Needs, 4))
		for _, place := range p.gives(t) {
			c.givers[place] = append(c.givers[place], n)
		}
	}
	return c
}

// Add takes in some pairs, unless that would add more than so many, and reports whether it did.
func (c *Closure) Add(wanted []Pair, most int) bool {
	first := len(c.Pairs)
	slotsOf := func(pair Pair) [2]int { return [2]int{pair[0].Slot, pair[1].Slot} }
	// One of some reasons will do. Staying among the same slots keeps the closure small.
	choose := func(reasons ...Pair) {
		if len(reasons) > 0 && !slices.ContainsFunc(reasons, func(pair Pair) bool { return c.chosen[pair] }) {
			pair := slices.MaxFunc(reasons, func(a, b Pair) int { return c.slots[slotsOf(a)] - c.slots[slotsOf(b)] })
			c.chosen[pair], c.Pairs = true, append(c.Pairs, pair)
			c.slots[slotsOf(pair)]++
		}
	}
	for _, pair := range wanted {
		choose(pair)
	}
	for i := first; i < len(c.Pairs); i++ {
		if len(c.Pairs)-first > most {
			for _, pair := range c.Pairs[first:] {
				delete(c.chosen, pair)
				c.slots[slotsOf(pair)]--
			}
			c.Pairs = c.Pairs[:first]
			return false
		}
		for side, given := range c.Pairs[i] {
			for _, n := range c.givers[given] {
				choose(c.reasons(n, c.Pairs[i][1-side])...)
			}
		}
	}
	return true
}

// reasons lists pairs, each of which shows that a place is empty after a transition, or none if that is plain.
func (c *Closure) reasons(transition int, place Place) []Pair {
	t, reasons := c.pairs.Transitions[transition], slices.Clip(c.dead[transition])
	switch {
	case slices.Contains(c.givers[place], transition):
		return reasons
	case t.changes(place.Slot), slices.ContainsFunc(t.Needs, func(need Place) bool { return need.Slot == place.Slot && need != place }):
		return nil
	}
	for _, need := range t.Needs {
		if pair, ok := c.pairs.apart(need, place); ok {
			reasons = append(reasons, pair)
		}
	}
	return reasons
}
