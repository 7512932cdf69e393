package certify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Ranking claims that some moves are on no fair loop that avoids a goal. Round by round, no move still in play
// raises a rank, so along a loop none falls either, and a move that always lowers one is barred from loops.
type Ranking struct {
	checked
	Invariant *Invariant
	Goal      *term.Term
	// Moves marks the moves that loops may use to begin with.
	Moves  []bool
	Fair   []model.Fairness
	Rounds []Round
}

// Round ranks the values of some slots and bars some moves.
type Round struct {
	Ranks  []Ranks
	Barred []int
}

// Ranks orders one slot's values. A value that is not listed has rank 0.
type Ranks struct {
	Slot int
	Of   map[uint64]int
}

// Remaining marks the moves that no round has barred.
func (r *Ranking) Remaining() []bool {
	remaining := slices.Clone(r.Moves)
	for _, round := range r.Rounds {
		for _, move := range round.Barred {
			remaining[move] = false
		}
	}
	return remaining
}

// Region is true in every state of a loop that the first rounds have left possible. Such a state is outside
// the goal, and offers no strongly fair moves that are all barred, since the loop could not take them.
func (r *Ranking) Region(rounds int) *term.Term {
	system, barred := r.Invariant.System, map[int]bool{}
	for _, round := range r.Rounds[:rounds] {
		for _, move := range round.Barred {
			barred[move] = true
		}
	}
	outside := []*term.Term{r.Goal}
	for _, fair := range r.Fair {
		if !fair.Weak && !slices.ContainsFunc(fair.Moves, func(move int) bool { return !barred[move] }) {
			outside = append(outside, system.Offers(fair))
		}
	}
	return system.Terms.Not(system.Terms.Or(outside...))
}

// Recheck confirms the ranking.
func (r *Ranking) Recheck(ctx context.Context, solvers solver.Solvers) error {
	return argumentOf(r).recheck(ctx, solvers)
}

func (r *Ranking) premises() []claim { return []claim{r.Invariant} }

func (r *Ranking) oblige(o *obligations) {
	system, terms := r.Invariant.System, r.Invariant.System.Terms
	inPlay := slices.Clone(r.Moves)
	var faults []*term.Term
	for i, round := range r.Rounds {
		var thresholds []*term.Term
		for _, ranks := range round.Ranks {
			thresholds = append(thresholds, ranks.thresholds(system)...)
		}
		region, barred := r.Region(i), make([]bool, len(inPlay))
		for _, move := range round.Barred {
			barred[move] = true
		}
		onRanks, onRegion := system.EffectsOn(thresholds...), system.EffectsOn(region)
		for move := range inPlay {
			if !inPlay[move] {
				continue
			}
			var rises, falls []*term.Term
			affected, after := onRanks.Of(move)
			for _, above := range affected {
				rises, falls = append(rises, terms.And(terms.Not(above), after(above))), append(falls, terms.And(above, terms.Not(after(above))))
			}
			if fault := terms.Or(append(rises, terms.And(terms.Truth(barred[move]), terms.Not(terms.Or(falls...))))...); !fault.IsFalse() {
				_, after = onRegion.Of(move)
				faults = append(faults, terms.And(system.Moves[move].Guard, region, after(region), fault))
			}
			inPlay[move] = !barred[move]
		}
	}
	o.refuteAnywhere("a move raises a rank, or a barred move lowers none", system, r.Invariant, faults...)
}

// falling lists the ranked values from the highest down.
func (r Ranks) falling() []uint64 {
	return slices.SortedFunc(maps.Keys(r.Of), func(a, b uint64) int { return cmp.Or(r.Of[b]-r.Of[a], cmp.Compare(a, b)) })
}

// thresholds has, for each rank above 0, a formula that is true where the slot has that rank or more.
func (r Ranks) thresholds(system *flat.System) []*term.Term {
	var thresholds []*term.Term
	values, above := r.falling(), system.Terms.False
	for i, value := range values {
		above = system.Terms.Or(above, system.Terms.Is(system.Slots[r.Slot].Var, value))
		if r.Of[value] > 0 && (i+1 == len(values) || r.Of[values[i+1]] < r.Of[value]) {
			thresholds = append(thresholds, above)
		}
	}
	return thresholds
}

func (r *Ranking) describe() []string {
	system := r.Invariant.System
	var lines []string
	if slices.Contains(r.Moves, false) {
		var names []string
		for move, allowed := range r.Moves {
			if allowed {
				names = append(names, system.Moves[move].Name)
			}
		}
		lines = append(lines, "the goal is reached by taking only "+strings.Join(names, ", "))
	}
	for i, round := range r.Rounds {
		var names []string
		for _, move := range round.Barred {
			names = append(names, system.Moves[move].Name)
		}
		lines = append(lines, fmt.Sprintf("round %d: no loop that avoids the goal takes %s", i+1, strings.Join(names, ", ")))
		for _, ranks := range round.Ranks {
			line, values := "  "+system.Slots[ranks.Slot].Name+" only falls: ", ranks.falling()
			for j, value := range values {
				if j > 0 && ranks.Of[value] == ranks.Of[values[j-1]] {
					line += ", "
				} else if j > 0 {
					line += " > "
				}
				line += system.ValueName(ranks.Slot, value)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// loopless claims that a Ranking leaves no move for a loop.
type loopless struct {
	checked
	ranking *Ranking
}

func (l *loopless) premises() []claim { return []claim{l.ranking} }

func (l *loopless) oblige(o *obligations) {
	r, system := l.ranking, l.ranking.Invariant.System
	var left []*term.Term
	for move, remains := range r.Remaining() {
		if remains {
			left = append(left, system.Terms.And(system.Moves[move].Guard, r.Region(len(r.Rounds))))
		}
	}
	o.refuteAnywhere("a move that is not barred can fire outside the goal", system, r.Invariant, left...)
}

func (l *loopless) describe() []string { return []string{"that leaves no move for a loop"} }
