package invariant

import (
	"context"
	"maps"
	"math/bits"
	"slices"

	"bmc/system/flat"
	"bmc/system/term"
)

// Limits on the search for pairs.
const (
	// mostValues is how many values a slot may have and still take part: one for each bit of a mask.
	mostValues = 64
	// Up to fewSlots, every two slots are compared. Beyond, only those that meet in a move are, which keeps
	// the invariant of a wide model linear in its size.
	fewSlots = 48
	// mostCases is into how many cases a move is split by the values that it reads.
	mostCases = 32
	mostPairs = 20_000
)

// pairs grows the set of pairs of values that may occur together, from the initial ones until no move can add
// any (Haslum and Geffner's h², Rintanen's invariant synthesis). The other pairs never occur. A set of one
// slot's values is a mask over its range.
type pairs struct {
	abstraction
	ranges []set
	// reached has each slot's values so far; it is 0 for a slot that takes no part.
	reached []uint64
	links   []map[int]link
	grew    bool
}

// link has, for each value of a slot, the values of another slot that it has met.
type link []uint64

// unreachablePairs returns cubes of one or two literals, or none if finding them takes too long.
func unreachablePairs(ctx context.Context, system *flat.System, ranges []set) []flat.Cube {
	p := &pairs{abstraction: abstraction{system: system}, ranges: ranges,
		reached: make([]uint64, len(ranges)), links: make([]map[int]link, len(ranges))}
	p.start()
	for p.grew = true; p.grew; {
		p.grew = false
		for i := range system.Moves {
			if p.work > effort || ctx.Err() != nil {
				return nil
			}
			p.apply(&system.Moves[i])
		}
	}
	if cubes := p.missing(); len(cubes) <= mostPairs {
		return cubes
	}
	return nil
}

func (p *pairs) start() {
	var all []int
	for slot, values := range p.ranges {
		if len(values) >= 2 && len(values) <= mostValues {
			all, p.links[slot] = append(all, slot), map[int]link{}
			p.reached[slot] = p.mask(slot, initialValues(p.system, slot))
		}
	}
	if len(all) <= fewSlots {
		for _, slot := range all {
			p.connect(slot, all)
		}
		return
	}
	for _, move := range p.system.Moves {
		partners := move.Touches
		if len(move.Updates) > fewSlots {
			partners = p.singular(partners)
		}
		for _, update := range move.Updates {
			if p.work < effort {
				p.connect(update.Slot, partners)
			}
		}
	}
}

// singular picks the slots whose sort few of the others have. Where a move writes to a crowd, those steer it.
func (p *pairs) singular(slots []int) []int {
	const few = 4
	alike := map[*term.Sort]int{}
	for _, slot := range slots {
		alike[p.system.Slots[slot].Var.Sort]++
	}
	return slices.DeleteFunc(slices.Clone(slots), func(slot int) bool { return alike[p.system.Slots[slot].Var.Sort] > few })
}

// connect starts to compare a slot with others.
func (p *pairs) connect(slot int, others []int) {
	p.work += 8 * len(others)
	for _, other := range others {
		if other != slot && p.reached[slot] != 0 && p.reached[other] != 0 && p.links[slot][other] == nil {
			p.links[slot][other], p.links[other][slot] = make(link, len(p.ranges[slot])), make(link, len(p.ranges[other]))
			p.meet(slot, p.reached[slot], other, p.reached[other])
		}
	}
}

func (p *pairs) mask(slot int, values set) uint64 {
	var mask uint64
	for i, value := range p.ranges[slot] {
		if values == nil || contains(values, value) {
			mask |= 1 << i
		}
	}
	return mask
}

// places yields the numbers of the bits that are set in a mask.
func places(mask uint64) func(func(int) bool) {
	return func(yield func(int) bool) {
		for mask != 0 && yield(bits.TrailingZeros64(mask)) {
			mask &= mask - 1
		}
	}
}

// meet records that any of one slot's values may occur with any of another's.
func (p *pairs) meet(slot int, values uint64, other int, otherValues uint64) {
	forth := p.links[slot][other]
	for i := range places(values) {
		for j := range places(otherValues &^ forth[i]) {
			forth[i] |= 1 << j
			p.links[other][slot][j] |= 1 << i
			p.grew = true
		}
	}
}

// knowledge has the values that slots may have before a firing, where those are fewer than all reached.
type knowledge map[int]uint64

func (p *pairs) allowed(known knowledge, slot int) uint64 {
	if mask, narrowed := known[slot]; narrowed {
		return mask
	}
	return p.reached[slot]
}

// narrow confines a slot to some values, and other slots to those that have met one of them. It reports
// whether every slot still has a value.
func (p *pairs) narrow(known knowledge, slot int, values uint64) bool {
	return p.confine(known, slot, values, true)
}

// confine is narrow, but goes on to other slots only if told to. In a wide model every move would reach every slot.
func (p *pairs) confine(known knowledge, slot int, values uint64, onward bool) bool {
	before := p.allowed(known, slot)
	if values &= before; values == before || values == 0 {
		return values != 0
	}
	if known[slot] = values; !onward {
		return true
	}
	p.work += 2 * len(p.links[slot])
	for other, l := range p.links[slot] {
		var met uint64
		for i := range places(values) {
			met |= l[i]
		}
		if !p.confine(known, other, met, len(known)+len(p.links[other]) <= 2*fewSlots) {
			return false
		}
	}
	return true
}

func (p *pairs) apply(move *flat.Move) {
	known := knowledge{}
	for _, l := range move.Needs {
		if p.reached[l.Slot] != 0 && !p.narrow(known, l.Slot, p.mask(l.Slot, admitted(p.ranges[l.Slot], flat.Cube{l}))) {
			return
		}
	}
	var sources []int // slots that are copied come first, since splitting on those gains the most
	for _, update := range move.Updates {
		if slot, isSlot := p.system.SlotOf(update.Value); isSlot {
			sources = append(sources, slot)
		}
	}
	p.split(move, known, append(sources, move.Reads...), mostCases)
}

// split fires a move once for each value of each slot in turn, as far as a number of cases allows.
func (p *pairs) split(move *flat.Move, known knowledge, slots []int, cases int) {
	for i, slot := range slots {
		values := p.allowed(known, slot)
		if count := bits.OnesCount64(values); count > 1 && count <= cases && len(slots) <= mostCases {
			for place := range places(values) {
				p.work += len(known)
				if narrower := maps.Clone(known); p.narrow(narrower, slot, 1<<place) {
					p.split(move, narrower, slots[i+1:], cases/count)
				}
			}
			return
		}
	}
	p.fire(move, known)
}

func (p *pairs) fire(move *flat.Move, known knowledge) {
	fires := p.assume(move, func(slot int) set {
		if p.reached[slot] == 0 {
			return p.ranges[slot]
		}
		var values set
		for i := range places(p.allowed(known, slot)) {
			values = append(values, p.ranges[slot][i])
		}
		return values
	})
	if !fires {
		return
	}
	after := knowledge{}
	for _, update := range move.Updates {
		if p.reached[update.Slot] != 0 {
			after[update.Slot] = p.mask(update.Slot, p.may(update.Value))
		}
	}
	for slot, values := range after {
		p.work += 2 * len(p.links[slot])
		for other := range p.links[slot] {
			otherValues, written := after[other]
			if !written {
				otherValues = p.allowed(known, other)
			}
			p.meet(slot, values, other, otherValues)
		}
		p.grew = p.grew || values&^p.reached[slot] != 0
		p.reached[slot] |= values
	}
}

// missing lists the values that were not reached, and the pairs of reached values that did not meet.
func (p *pairs) missing() []flat.Cube {
	var cubes []flat.Cube
	has := func(slot, place int) flat.Literal {
		return flat.Literal{Slot: slot, Value: p.ranges[slot][place], Equal: true}
	}
	for slot, reached := range p.reached {
		if reached == 0 {
			continue
		}
		for i := range places(p.mask(slot, nil) &^ reached) {
			cubes = append(cubes, flat.Cube{has(slot, i)})
		}
		for _, other := range slices.Sorted(maps.Keys(p.links[slot])) {
			for i := range places(reached) {
				for j := range places(p.reached[other] &^ p.links[slot][other][i]) {
					if slot < other {
						cubes = append(cubes, flat.Cube{has(slot, i), has(other, j)})
					}
				}
			}
		}
	}
	return cubes
}
