package walks

import (
	"context"
	"slices"

	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// shortener takes out of a run what its end does not need.
type shortener struct {
	*flat.Walker
	system *flat.System
	// work is counted as a sample.Walker counts it, and pause is called between pieces of it.
	work  int
	pause func() error
}

// ending is a formula that a run must end in, with the values of its free variables.
type ending struct {
	formula *term.Term
	size    int
	free    map[*term.Term]uint64
}

func (s *shortener) holds(e ending) bool {
	for variable, value := range e.free {
		s.Set(variable, value)
	}
	s.work += 4 * e.size
	return s.Holds(e.formula)
}

// cut slices a run for as long as that gains much. It takes time in proportion to the run.
func (s *shortener) cut(run *flat.Run, e ending) *flat.Run {
	for again := true; again && s.pause() == nil; {
		before := len(run.Firings)
		changes, firsts := s.replay(run)
		s.holds(e)
		s.work += 32 * e.size
		run = s.slice(run, changes, firsts, s.Implicant(e.formula))
		again = len(run.Firings) < before*3/4
	}
	return run
}

type change struct {
	slot     int
	old, new uint64
}

// replay goes to the end of a run, and lists what it changes. The changes of firing i begin at firsts[i].
func (s *shortener) replay(run *flat.Run) (changes []change, firsts []int) {
	s.Load(run.Start)
	for _, firing := range run.Firings {
		first := len(changes)
		firsts = append(firsts, first)
		for _, update := range s.system.Moves[firing.Move].Updates {
			changes = append(changes, change{slot: update.Slot, old: s.State[update.Slot]})
		}
		s.Fire(firing)
		s.work += 32 + 8*(len(changes)-first)
		made := slices.DeleteFunc(changes[first:], func(c change) bool { return c.old == s.State[c.slot] })
		for i, c := range made {
			made[i].new = s.State[c.slot]
		}
		changes = changes[:first+len(made)]
	}
	return changes, append(firsts, len(changes))
}

// slice works backward from the end of a run, with a cube from which the firings kept so far lead to the goal. It
// skips to the earliest state that is in the cube, which cuts loops and whatever the goal does not depend on alike.
func (s *shortener) slice(run *flat.Run, changes []change, firsts []int, goal flat.Cube) *flat.Run {
	const mostWork = 1 << 21
	needs, window := make([]flat.Cube, len(s.State)), 1+mostWork/(1+len(changes))
	require := func(cube flat.Cube) {
		for _, l := range cube {
			if !slices.Contains(needs[l.Slot], l) {
				needs[l.Slot] = append(needs[l.Slot], l)
			}
		}
	}
	require(goal)
	var kept []model.Firing
	for at := len(run.Firings); ; {
		earliest, broken := at, 0
		for i := at - 1; i >= 0 && (broken == 0 || firsts[earliest]-firsts[i] <= window); i-- {
			for _, c := range changes[firsts[i]:firsts[i+1]] {
				for _, l := range needs[c.slot] {
					if before := l.Admits(c.old); before && !l.Admits(c.new) {
						broken--
					} else if !before && l.Admits(c.new) {
						broken++
					}
				}
			}
			if s.work += 8; broken == 0 {
				earliest = i
			}
		}
		if earliest == 0 {
			slices.Reverse(kept)
			return &flat.Run{Start: run.Start, Firings: kept}
		}
		for _, c := range slices.Backward(changes[firsts[earliest-1]:firsts[at]]) {
			s.Put(c.slot, c.old)
		}
		at = earliest - 1
		var written flat.Cube
		for _, update := range s.system.Moves[run.Firings[at].Move].Updates {
			written, needs[update.Slot] = append(written, needs[update.Slot]...), needs[update.Slot][:0]
		}
		require(s.Regress(run.Firings[at], written))
		kept = append(kept, run.Firings[at])
		s.work += 512
	}
}

// eliminate drops firings for as long as the run still ends in a state that serves, with limited effort.
func (s *shortener) eliminate(ctx context.Context, run *flat.Run, work int, serves func() bool) *flat.Run {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	limit := s.work + work
	return s.TrimWhile(ctx, run, func(firings []model.Firing) bool {
		if s.work += 2*len(s.State) + 32*len(firings); s.work > limit || s.pause() != nil {
			stop()
		}
		return serves()
	})
}
