package symbolic

import (
	"context"
	"slices"

	"bmc/internal/flat"
	"bmc/internal/model"
	"bmc/internal/proof"
	"bmc/internal/term"
)

// The phases of a run that looks for a loop, and the standings of a fair move within the loop.
const (
	onTheWay = iota
	justSaved
	looping
)
const (
	notOffered = iota
	owed
	taken
)

// lassoSystem turns the search for a loop into one for a state (Biere, Artho and Schuppan). Its moves are the
// System's, then one that saves the state, then the System's again for use within the loop, where they keep
// track of the fair moves. The goal is to be back in the saved state with no fair move owed.
func (c *Checker) lassoSystem(ranking *proof.Ranking) (*flat.System, *term.Term) {
	terms, derived := c.system.Terms, c.system.Derive()
	addSlot := func(slot model.Slot) int {
		derived.Slots, derived.Init = append(derived.Slots, slot), terms.And(derived.Init, terms.Is(slot.Var, 0))
		return len(derived.Slots) - 1
	}
	threeWay := term.NewEnum(3)
	set := func(slot int, value uint64) model.Update {
		return model.Update{Slot: slot, Value: terms.Const(threeWay, value)}
	}
	is := func(slot int, value uint64) *term.Term { return terms.Is(derived.Slots[slot].Var, value) }

	phase := addSlot(model.Slot{Name: "the loop", Var: terms.Var(threeWay, 3), Values: []string{"ahead", "entered", "under way"}})
	region := ranking.Region(len(ranking.Rounds))
	save := model.Move{Name: "save", Guard: terms.And(is(phase, onTheWay), region), Updates: []model.Update{set(phase, justSaved)}}
	remaining, closed := ranking.Remaining(), []*term.Term{is(phase, looping)}
	starts := []*term.Term{derived.Init}
	for i, slot := range c.system.Slots {
		if !slices.ContainsFunc(c.system.Writers[i], func(move int) bool { return remaining[move] }) {
			continue
		}
		saved := model.Slot{Name: "saved " + slot.Name, Var: terms.Var(slot.Var.Sort, slot.Var.Size()), Values: slot.Values,
			Tag: model.Tag{Kind: "saved " + slot.Tag.Kind, Members: slot.Tag.Members}}
		// It starts as the slot does, since a fixed value might single out a member.
		derived.Slots, starts = append(derived.Slots, saved), append(starts, terms.Is(saved.Var, c.system.Pinned[i]))
		save.Updates = append(save.Updates, model.Update{Slot: len(derived.Slots) - 1, Value: slot.Var})
		closed = append(closed, terms.Eq(slot.Var, saved.Var))
	}
	derived.Init = terms.And(starts...)
	standings := map[int]int{}
	var offers []model.Update
	for _, move := range slices.Compact(slices.Sorted(slices.Values(ranking.Fair))) {
		if !remaining[move] {
			continue
		}
		slot := addSlot(model.Slot{Name: "fair " + c.system.Moves[move].Name, Var: terms.Var(threeWay, 3), Values: []string{"not offered", "owed", "taken"}})
		standings[move], closed = len(offers), append(closed, terms.Not(is(slot, owed)))
		becomesOwed := terms.And(is(slot, notOffered), c.system.Moves[move].Offered)
		offers = append(offers, model.Update{Slot: slot, Value: terms.Ite(becomesOwed, terms.Const(threeWay, owed), derived.Slots[slot].Var)})
	}
	derived.Moves = append(derived.Moves, save)
	for i, move := range c.system.Moves {
		derived.Moves[i].Guard = terms.And(move.Guard, is(phase, onTheWay))
		within := model.Move{Name: move.Name, Inputs: move.Inputs, Guard: terms.False}
		if remaining[i] {
			within.Guard = terms.And(move.Guard, region, terms.Not(is(phase, onTheWay)))
			within.Updates = slices.Concat(offers, move.Updates, []model.Update{set(phase, looping)})
			if place, fair := standings[i]; fair {
				within.Updates[place] = set(offers[place].Slot, taken)
			}
		}
		derived.Moves = append(derived.Moves, within)
	}
	return flat.New(derived), terms.And(closed...)
}

// loops decides whether a fair loop that avoids the goal can be reached, given that it has no barred move.
func (c *Checker) loops(ctx context.Context, q Query, ranking *proof.Ranking) (*Finding, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	system, closed := c.lassoSystem(ranking)
	inner := q.about(closed, q.Bound)
	if q.Bound != model.Unbounded { // saving is a move too
		inner.Bound++
	}
	inner.Cleared = func(depth int) { q.Cleared(depth - 1) }
	found, err := New(ctx, system, c.Config).reach(ctx, inner)
	if err != nil {
		return nil, err
	}
	result := &Finding{Method: methodLasso, Shortest: found.Shortest}
	if found.Proof != nil {
		result.Proof = append(proof.Proof{ranking}, found.Proof...)
	}
	if found.Witness != nil {
		result.Witness = &flat.Run{Start: found.Witness.Start[:len(c.system.Slots)]}
		for i, firing := range found.Witness.Firings {
			if firing.Move == len(c.system.Moves) {
				result.Loop = i
				continue
			}
			firing.Move %= len(c.system.Moves) + 1
			result.Witness.Firings = append(result.Witness.Firings, firing)
		}
	}
	return result, nil
}
