package sample

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bmc/analysis/symmetry"
	"bmc/system/flat"
	"bmc/system/model"
)

// Limits on sampling. Walks stop sooner once they find nothing new.
const (
	mostStates = 1 << 13
	mostCells  = 1 << 22 // states times slots
	patience   = 40      // walks in a row without a new state
	longest    = 250 * time.Millisecond
)

// Collect samples a System. Where there are several initial states it starts from those that it hits by chance.
func Collect(ctx context.Context, system *flat.System, group *symmetry.Group) *Set {
	s, starts := None(system, group), 16
	if system.Unique {
		starts = 1
	}
	states := min(mostStates, mostCells/(len(system.Slots)+1))
	walker, deadline := system.NewWalker(), time.Now().Add(longest)
	walker.Load(system.Start())
	for range starts {
		if walker.Holds(system.Init) {
			s.explore(ctx, walker.State, states/starts, deadline)
		}
		for i, slot := range system.Slots {
			if _, pinned := system.Pinned[i]; !pinned {
				walker.Put(i, s.random.Uint64N(slot.Var.Value))
			}
		}
	}
	return s
}

// Add takes in a state that is known to be reachable, and some that follow it.
func (s *Set) Add(ctx context.Context, state model.Values) {
	const followers = 128
	s.mu.Lock()
	defer s.mu.Unlock()
	s.explore(ctx, state, followers, time.Now().Add(longest/10))
}

// Advance adds a state of one cube, given a firing that leads there from all of another that the Set meets.
func (s *Set) Advance(ctx context.Context, from flat.Cube, firing model.Firing, into flat.Cube) {
	s.mu.Lock()
	index := s.find(from)
	var state model.Values
	if index >= 0 {
		state = s.state(index)
	}
	s.mu.Unlock()
	if state == nil {
		return
	}
	walker := s.system.NewWalker()
	for _, move := range s.group.MoveOrbit(firing.Move) {
		walker.Load(state)
		if walker.Fire(model.Firing{Move: move, Inputs: firing.Inputs}) {
			if s.Add(ctx, walker.State); s.Meets(into) {
				return
			}
		}
	}
}

// walk is one random run. To reach rare corners, each walk does without some kinds of move altogether and
// keeps to a few members for as long as it can (Groce's swarm testing).
type walk struct {
	*flat.Walker
	// kinds groups moves that look alike, and ranks has the last member in its class that each one asks about.
	kinds, ranks []int
	readers      [][]int
	// tiers has the moves on offer: the preferred ones, then the others. places has each move's index there, or -1.
	tiers  [2][]int
	tierOf []int8
	places []int
	// current has each slot's column, and hash is that of the state.
	current []*column
	hash    uint64
}

const banned = -1

func (s *Set) newWalk() *walk {
	moves := s.system.Moves
	w := &walk{Walker: s.system.NewWalker(), readers: make([][]int, len(s.system.Slots)), tierOf: make([]int8, len(moves)),
		places: make([]int, len(moves)), current: make([]*column, len(s.system.Slots))}
	kinds := map[string]int{}
	for i, move := range moves {
		kind := s.kindOf(&move)
		if _, known := kinds[kind]; !known {
			kinds[kind] = i
		}
		w.kinds, w.ranks = append(w.kinds, kinds[kind]), append(w.ranks, s.group.Rank(move.Needs))
		for _, slot := range move.Reads {
			w.readers[slot] = append(w.readers[slot], i)
		}
	}
	return w
}

// kindOf is the same for moves that do the same to different members.
func (s *Set) kindOf(move *flat.Move) string {
	const fewValues = 10
	var parts []string
	describe := func(slot int, what any) {
		if s.system.Slots[slot].Var.Size() > fewValues {
			what = nil
		}
		kind := s.system.Slots[slot].Tag.Kind
		if kind == "" {
			kind = s.system.Slots[slot].Name
		}
		parts = append(parts, fmt.Sprint(kind, what))
	}
	for _, l := range move.Needs {
		describe(l.Slot, 2*l.Value)
	}
	for _, update := range move.Updates {
		describe(update.Slot, 2*update.Value.Value+1)
	}
	slices.Sort(parts)
	return fmt.Sprint(slices.Compact(parts))
}

// explore adds up to a number of states by walks from one.
func (s *Set) explore(ctx context.Context, start model.Values, states int, deadline time.Time) {
	if s.walk == nil {
		s.walk = s.newWalk()
	}
	limit := s.count + states
	length := 32 + 3*len(s.system.Slots)
	s.begin(start) // however little time is left
	for idle := 0; idle < patience && s.count < limit && ctx.Err() == nil && time.Now().Before(deadline); idle++ {
		before := s.count
		s.begin(start)
		for steps, stale := 0, 0; steps < 4*length && stale < length && s.count < limit && s.step(); steps++ {
			// In a wide model most steps only bring the other members along, and would crowd the rest out.
			if stale++; (len(s.walk.tiers[0]) > 0 || len(s.walk.tiers[1]) < favoured) && s.record() {
				stale = 0
			}
			if steps%16 == 15 && time.Now().After(deadline) {
				return
			}
		}
		if s.count > before {
			idle = 0
		}
	}
}

// begin draws a walk's preferences and puts it in a state.
func (s *Set) begin(start model.Values) {
	w := s.walk
	w.Load(start)
	w.hash = 0
	for slot, value := range start {
		w.hash ^= hashOf(slot, value)
		w.current[slot] = s.columnOf(slot, value)
	}
	s.record()
	members := []int{1, 2, 2, 2, 3, 3, favoured, 2 * favoured}[s.random.IntN(8)]
	banning := []float64{0, 0.1, 0.25, 0.4}[s.random.IntN(4)]
	w.tiers[0], w.tiers[1] = w.tiers[0][:0], w.tiers[1][:0]
	for move, kind := range w.kinds {
		switch w.places[move] = -1; {
		case kind == move && s.random.Float64() < banning, kind != move && w.tierOf[kind] == banned:
			w.tierOf[move] = banned
		case w.ranks[move] < members:
			w.tierOf[move] = 0
		default:
			w.tierOf[move] = 1
		}
		s.refresh(move)
	}
}

// refresh notes whether a move is on offer. One with inputs always may be.
func (s *Set) refresh(move int) {
	w := s.walk
	if w.tierOf[move] == banned {
		return
	}
	m, tier, place := &s.system.Moves[move], &w.tiers[w.tierOf[move]], w.places[move]
	offered := m.Needs.Contains(w.State) && (len(m.Inputs) > 0 || w.Holds(m.Guard))
	if offered && place < 0 {
		w.places[move], *tier = len(*tier), append(*tier, move)
	} else if !offered && place >= 0 {
		last := (*tier)[len(*tier)-1]
		(*tier)[place], w.places[last] = last, place
		*tier, w.places[move] = (*tier)[:len(*tier)-1], -1
	}
}

// step fires a random move, and reports whether it found one.
func (s *Set) step() bool {
	const tries = 64
	w := s.walk
	for range tries {
		tier := w.tiers[0]
		if len(tier) == 0 {
			tier = w.tiers[1]
		}
		if len(tier) == 0 {
			return false
		}
		firing := model.Firing{Move: tier[s.random.IntN(len(tier))]}
		move := &s.system.Moves[firing.Move]
		for _, input := range move.Inputs {
			firing.Inputs = append(firing.Inputs, s.random.Uint64N(input.Value))
		}
		old := make([]uint64, 0, 8)
		for _, update := range move.Updates {
			old = append(old, w.State[update.Slot])
		}
		if !w.Fire(firing) {
			continue
		}
		for i, update := range move.Updates {
			if slot, value := update.Slot, w.State[update.Slot]; value != old[i] {
				w.hash ^= hashOf(slot, old[i]) ^ hashOf(slot, value)
				w.current[slot] = s.columnOf(slot, value)
				for _, reader := range w.readers[slot] {
					s.refresh(reader)
				}
			}
		}
		return true
	}
	return false
}

func (s *Set) columnOf(slot int, value uint64) *column {
	if s.columns[slot][value] == nil {
		s.columns[slot][value] = &column{}
	}
	return s.columns[slot][value]
}

// record adds the walk's state, and reports whether it is new.
func (s *Set) record() bool {
	if s.hashes[s.walk.hash] {
		return false
	}
	s.hashes[s.walk.hash] = true
	word, bit := s.count/64, uint64(1)<<(s.count%64)
	for _, c := range s.walk.current {
		for len(*c) <= word {
			*c = append(*c, 0)
		}
		(*c)[word] |= bit
	}
	s.count++
	return true
}

func hashOf(slot int, value uint64) uint64 {
	const odd = 0x9E3779B97F4A7C15
	hash := (uint64(slot+1)<<32 ^ value) * odd
	hash = (hash ^ hash>>31) * odd
	return hash ^ hash>>29
}
