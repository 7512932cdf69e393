// Package ranking bars moves from loops by ranking the values of slots, round by round: a lexicographic ranking
// function, found greedily (Bradley, Manna and Sipma).
package ranking

import (
	"context"
	"maps"
	"slices"

	"bmc/analysis/invariant"
	"bmc/certify"
	"bmc/engine"
	"bmc/system/term"
)

// Name credits a proof by ranking alone, and switches ranking off.
const Name = "ranking"

// effect covers some firings of a move. For each slot that the move updates, it lists the changes that they
// may make to it; nil means that they are too many to list, and an empty list that they leave it alone.
type effect [][]invariant.Change

// Barrier bars moves from the loops that avoid a goal. A move is barred if each of its firings changes some
// slot in a way that the moves still in play cannot undo.
type Barrier struct {
	subject *engine.Subject
	Ranking *certify.Ranking
	// effects covers, for each move still in play, all its firings within the ranking's region.
	effects map[int][]effect
}

// Bar ranks what it can by reading the moves. Loops may use the marked moves, or all if that is nil.
func Bar(s *engine.Subject, g *engine.Goal, moves []bool) *Barrier {
	if moves == nil {
		moves = slices.Repeat([]bool{true}, len(s.System.Moves))
	}
	b := &Barrier{subject: s, effects: map[int][]effect{},
		Ranking: &certify.Ranking{Invariant: s.Cheap(), Goal: g.Formula, Moves: slices.Clone(moves), Fair: g.Fair}}
	changesOf := s.Facts().Changes(s.System)
	for move, allowed := range moves {
		if !allowed {
			continue
		}
		b.effects[move] = nil
		if changes, fires := changesOf(move); fires {
			b.effects[move] = []effect{changes}
		}
	}
	b.playRounds()
	return b
}

// InPlay counts the moves that are not barred. Without any there is no loop.
func (b *Barrier) InPlay() int { return len(b.effects) }

// playRounds bars moves until no more can be.
func (b *Barrier) playRounds() {
	for b.subject.Uses(Name) && b.InPlay() > 0 {
		ranks, used := b.ranks(), map[int]bool{}
		var round certify.Round
		for _, move := range slices.Sorted(maps.Keys(b.effects)) {
			if slots, lowers := b.lowered(move, ranks); lowers {
				round.Barred = append(round.Barred, move)
				delete(b.effects, move)
				for _, slot := range slots {
					used[slot] = true
				}
			}
		}
		if round.Barred == nil {
			break
		}
		for _, slot := range slices.Sorted(maps.Keys(used)) {
			round.Ranks = append(round.Ranks, certify.Ranks{Slot: slot, Of: ranks[slot]})
		}
		b.Ranking.Rounds = append(b.Ranking.Rounds, round)
	}
}

// ranks gives each value of a slot the number of others that the moves in play can turn it into, in any
// number of steps. No change raises that, and a change lowers it exactly if it cannot be undone.
func (b *Barrier) ranks() map[int]map[uint64]int {
	graphs, unlisted := map[int]map[uint64][]uint64{}, map[int]bool{}
	for move, effects := range b.effects {
		for _, e := range effects {
			for i, update := range b.subject.System.Moves[move].Updates {
				if unlisted[update.Slot] = unlisted[update.Slot] || e[i] == nil; graphs[update.Slot] == nil {
					graphs[update.Slot] = map[uint64][]uint64{}
				}
				for _, change := range e[i] {
					if graph := graphs[update.Slot]; !slices.Contains(graph[change.From], change.To) {
						graph[change.From] = append(graph[change.From], change.To)
					}
				}
			}
		}
	}
	ranks := map[int]map[uint64]int{}
	for slot, graph := range graphs {
		if unlisted[slot] {
			continue
		}
		ranks[slot] = map[uint64]int{}
		for value := range graph {
			reached, seen := []uint64{value}, map[uint64]bool{value: true}
			for i := 0; i < len(reached); i++ {
				for _, next := range graph[reached[i]] {
					if !seen[next] {
						seen[next], reached = true, append(reached, next)
					}
				}
			}
			for _, other := range reached[1:] { // one that leads nowhere is listed too, for the reader
				ranks[slot][other] = max(ranks[slot][other], 0)
			}
			ranks[slot][value] = len(reached) - 1
		}
	}
	return ranks
}

// lowered returns, for each effect of a move, a slot whose rank it surely lowers, if every effect has one.
func (b *Barrier) lowered(move int, ranks map[int]map[uint64]int) ([]int, bool) {
	var slots []int
	updates := b.subject.System.Moves[move].Updates
	for _, e := range b.effects[move] {
		i := 0
		for ; i < len(e); i++ {
			rank := ranks[updates[i].Slot]
			if len(e[i]) > 0 && !slices.ContainsFunc(e[i], func(c invariant.Change) bool { return rank[c.To] >= rank[c.From] }) {
				break
			}
		}
		if i == len(e) {
			return nil, false
		}
		slots = append(slots, updates[i].Slot)
	}
	return slots, true
}

// Refine bars more moves by having the solver list what those in play really do within the region, which
// shrinks whenever a fair move is barred.
func (b *Barrier) Refine(ctx context.Context) error {
	for region := (*term.Term)(nil); b.subject.Uses(Name) && b.InPlay() > 0; {
		next := b.Ranking.Region(len(b.Ranking.Rounds))
		if next == region {
			break
		}
		region = next
		if err := b.listEffects(ctx, region); err != nil {
			return err
		}
		b.playRounds()
	}
	return nil
}

func (b *Barrier) listEffects(ctx context.Context, region *term.Term) error {
	const mostEffects = 64
	s := b.subject.NewStepper(ctx, b.subject.Cheap(), b.Ranking.Remaining())
	defer s.Close()
	s.Assert(s.Before(region), s.After(region), s.Step().Moved)
	listed := map[int][]effect{}
	for {
		if found, err := s.Check(); err != nil {
			return err
		} else if !found {
			break
		}
		firing, err := s.Firing()
		if err != nil {
			return err
		}
		e, alike := effect{}, []*term.Term{s.Step().Fires[firing.Move]}
		for _, update := range b.subject.System.Moves[firing.Move].Updates {
			change := invariant.Change{From: s.Walker.State[update.Slot], To: s.Walker.Value(update.Value)}
			if variable := b.subject.System.Slots[update.Slot].Var; change.From != change.To {
				e = append(e, []invariant.Change{change})
				alike = append(alike, s.Before(b.subject.System.Terms.Is(variable, change.From)), s.After(b.subject.System.Terms.Is(variable, change.To)))
			} else {
				e, alike = append(e, []invariant.Change{}), append(alike, s.Keeps(update.Slot))
			}
		}
		if listed[firing.Move] = append(listed[firing.Move], e); len(listed[firing.Move]) > mostEffects {
			listed[firing.Move], alike = b.effects[firing.Move], alike[:1]
		}
		s.Assert(s.Terms().Not(s.Terms().And(alike...)))
	}
	for move := range b.effects {
		b.effects[move] = listed[move]
	}
	return nil
}
