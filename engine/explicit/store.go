package explicit

import (
	"math"
	"math/bits"
	"runtime"
	"slices"
)

// id is a state's number in a store.
type id = uint32

const (
	none id = math.MaxUint32

	maxStates       = 3 << 30 // what a table indexed by 32 bits of hash holds
	firstTableBits  = 8
	chunkWordsBits  = 13
	largeTableSlots = 1 << 20
)

// store is a set of packed states that numbers them as they come and remembers where each came from.
//
// The states lie end to end in chunks. An open-addressing table finds them: a slot holds 32 bits of a state's
// hash and its number plus one. The hash's top bits choose the slot, so a probe seldom reads a state in vain
// and growing the table reads none.
type store struct {
	budget     *budget
	words      int
	chunks     [][]uint64
	chunkShift uint
	parents    column[id]
	slots      []uint64
	slotShift  uint
}

func newStore(b *budget, words int) (*store, error) {
	slots, err := allocate[uint64](b, 1<<firstTableBits)
	return &store{
		budget:     b,
		words:      words,
		chunkShift: uint(max(0, chunkWordsBits-bits.Len(uint(words-1)))),
		slots:      slots,
		slotShift:  32 - firstTableBits,
	}, err
}

func (s *store) count() int { return s.parents.length }

func (s *store) parent(state id) id { return *s.parents.at(int(state)) }

func (s *store) state(state id) []uint64 {
	start := int(state&(1<<s.chunkShift-1)) * s.words
	return s.chunks[state>>s.chunkShift][start : start+s.words : start+s.words]
}

// route lists the states from one without a parent to the given one.
func (s *store) route(to id) []id {
	var states []id
	for ; to != none; to = s.parent(to) {
		states = append(states, to)
	}
	slices.Reverse(states)
	return states
}

func hashOf(state []uint64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	var hash uint64
	for _, word := range state {
		hash = (hash ^ word) * golden
		hash ^= hash >> 32
	}
	return uint32(hash * golden >> 32)
}

// firstSlot reads the slot where a probe starts. Reading many in a row lets their cache misses overlap.
func (s *store) firstSlot(hash uint32) uint64 { return s.slots[hash>>s.slotShift] }

// probe returns a state's number, or else none and the slot where it belongs.
func (s *store) probe(state []uint64, hash uint32) (id, int) {
	for at := int(hash >> s.slotShift); ; at = (at + 1) & (len(s.slots) - 1) {
		slot := s.slots[at]
		if slot == 0 {
			return none, at
		}
		if uint32(slot>>32) == hash && slices.Equal(s.state(id(slot)-1), state) {
			return id(slot) - 1, at
		}
	}
}

// add returns a state's number, and stores it with its parent if it is new.
func (s *store) add(state []uint64, hash uint32, parent id) (id, error) {
	found, at := s.probe(state, hash)
	if found != none {
		return found, nil
	}
	if uint64(s.count()) >= maxStates {
		return none, ErrMemory
	}
	added := id(s.count())
	if int(added>>s.chunkShift) == len(s.chunks) {
		chunk, err := allocate[uint64](s.budget, s.words<<s.chunkShift)
		if err != nil {
			return none, err
		}
		s.chunks = append(s.chunks, chunk)
	}
	if err := s.parents.push(s.budget, parent); err != nil {
		return none, err
	}
	copy(s.state(added), state)
	s.slots[at] = uint64(hash)<<32 | uint64(added+1)
	if s.count() > len(s.slots)/4*3 {
		return added, s.grow()
	}
	return added, nil
}

func (s *store) grow() error {
	slots, err := allocate[uint64](s.budget, 2*len(s.slots))
	if err != nil {
		return err
	}
	s.slotShift--
	for _, slot := range s.slots {
		if slot == 0 {
			continue
		}
		at := int(slot >> 32 >> s.slotShift)
		for slots[at] != 0 {
			at = (at + 1) & (len(slots) - 1)
		}
		slots[at] = slot
	}
	s.budget.release(8 * len(s.slots))
	s.slots = slots
	if len(slots) > largeTableSlots {
		runtime.GC() // so that the next chunks reuse the old table, as the budget assumes
	}
	return nil
}
