package sample

import (
	"context"

	"bmc/analysis/symmetry"
	"bmc/system/flat"
	"bmc/system/model"
)

// Limits on sampling. Walks stop sooner once they find nothing new.
const (
	mostStates = 1 << 13
	mostCells  = 1 << 22 // states times slots
	patience   = 40      // walks in a row without a new state
	mostWork   = 1 << 25
)

// Collect samples a System, from a few of its initial states.
func Collect(ctx context.Context, system *flat.System, group *symmetry.Group) *Set {
	s, starts := None(system, group), 16
	if system.Unique {
		starts = 1
	}
	states := min(mostStates, mostCells/(len(system.Slots)+1))
	for range starts {
		if w := s.walker(); w.Begin() {
			s.explore(ctx, w.Run(), states/starts, mostWork/starts)
		}
	}
	return s
}

// Add takes in an initial state, and some that follow it.
func (s *Set) Add(ctx context.Context, initial model.Values) {
	s.Follow(ctx, &flat.Run{Start: initial})
}

// Follow takes in the end of a run, and some states that follow it.
func (s *Set) Follow(ctx context.Context, run *flat.Run) {
	const followers = 128
	s.mu.Lock()
	defer s.mu.Unlock()
	s.explore(ctx, run, followers, mostWork/10)
}

// Advance adds a state of one cube, given a firing that leads there from all of another that the Set meets.
func (s *Set) Advance(ctx context.Context, from flat.Cube, firing model.Firing, into flat.Cube) {
	run := s.RunInto(from)
	if run == nil {
		return
	}
	walker := s.system.NewWalker()
	walker.Load(run.Start)
	for _, earlier := range run.Firings {
		walker.Fire(earlier)
	}
	for _, firing.Move = range s.group.MoveOrbit(firing.Move) {
		if walker.Allows(firing) {
			if s.Follow(ctx, &flat.Run{Start: run.Start, Firings: append(run.Firings, firing)}); s.Meets(into) {
				return
			}
		}
	}
}

func (s *Set) walker() *Walker {
	if s.walk == nil {
		s.walk = NewWalker(s.system, 1)
		for _, move := range s.system.Moves {
			s.ranks = append(s.ranks, s.group.Rank(move.Needs))
		}
	}
	return s.walk
}

// explore adds up to a number of states by walks on from a run. To reach rare corners, each walk does without some
// kinds of move altogether and keeps to a few members for as long as it can.
func (s *Set) explore(ctx context.Context, from *flat.Run, states, work int) {
	w, length := s.walker(), 32+3*len(s.system.Slots)
	states, work = s.count+states, w.Work+work
	begun := len(from.Firings)
	if w.Replay(from, begun); s.record() {
		s.keep(s.count - 1)
	}
	for idle := 0; idle < patience && s.count < states && w.Work < work && ctx.Err() == nil; idle++ {
		before, members := s.count, []int{1, 2, 2, 2, 3, 3, favoured, 2 * favoured}[w.Random.IntN(8)]
		w.Rewind(begun)
		w.Ban([]float64{0, 0.1, 0.25, 0.4}[w.Random.IntN(4)], func(move int) Tier {
			if s.ranks[move] < members {
				return Preferred
			}
			return Deferred
		})
		for stale := 0; w.Len() < begun+4*length && stale < length && s.count < states && w.Work < work && w.Step(Deferred, 1, nil) >= 0; {
			// In a wide model most steps only bring the other members along, and would crowd the rest out.
			if stale++; (len(w.Offered(Preferred)) > 0 || len(w.Offered(Deferred)) < favoured) && s.record() {
				stale = 0
			}
		}
		if s.count > before {
			idle = 0
			s.keep(before)
		}
	}
}

// keep notes the walker's run as the origin of the states from the first on.
func (s *Set) keep(first int) {
	s.walk.Rewind(s.origins[s.count-1].moves)
	run := s.walk.Run()
	for i := first; i < s.count; i++ {
		s.origins[i].run = run
	}
}

// record adds the walker's state, and reports whether it is new.
func (s *Set) record() bool {
	if s.hashes[s.walk.Hash()] {
		return false
	}
	s.hashes[s.walk.Hash()] = true
	word, bit := s.count/64, uint64(1)<<(s.count%64)
	for slot, value := range s.walk.State() {
		last := &s.recorded[slot]
		if last.column == nil || last.value != value {
			if s.columns[slot][value] == nil {
				s.columns[slot][value] = &column{}
			}
			last.column, last.value = s.columns[slot][value], value
		}
		c := last.column
		for len(*c) <= word {
			*c = append(*c, 0)
		}
		(*c)[word] |= bit
	}
	s.count, s.origins = s.count+1, append(s.origins, origin{moves: s.walk.Len()})
	return true
}
