package symbolic

import (
	"context"
	"slices"

	"bmc/certify"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// lassoSystem turns the search for a loop into one for a state (Biere, Artho and Schuppan). Its moves are the
// System's, then one that saves the state, then the System's again for use within the loop. The goal is to be
// back in the saved state after some move. Each fair move is either waived from the start, and then no state of
// the loop may offer it, or must be taken within the loop.
func (c *Checker) lassoSystem(ranking *certify.Ranking, fair []int) (*flat.System, *term.Term) {
	terms, derived, remaining := c.system.Terms, c.system.Derive(), ranking.Remaining()
	starts := []*term.Term{derived.Init}
	addSlot := func(slot model.Slot) int {
		derived.Slots = append(derived.Slots, slot)
		return len(derived.Slots) - 1
	}
	// addFlag adds a slot that starts false, and returns it with the update that raises it.
	addFlag := func(name string) (*term.Term, model.Update) {
		flag := terms.BoolVar()
		starts = append(starts, terms.Not(flag))
		return flag, model.Update{Slot: addSlot(model.Slot{Name: name, Var: flag}), Value: terms.True}
	}
	inLoop, enter := addFlag("in the loop")
	moved, noteMove := addFlag("moved in the loop")

	region := ranking.Region(len(ranking.Rounds))
	save := model.Move{Name: "save", Guard: terms.And(terms.Not(inLoop), region), Updates: []model.Update{enter}}
	var closed []*term.Term
	for i, slot := range c.system.Slots {
		if !slices.ContainsFunc(c.system.Writers[i], func(move int) bool { return remaining[move] }) {
			continue
		}
		saved := model.Slot{Name: "saved " + slot.Name, Var: terms.Var(slot.Var.Sort, slot.Var.Size()), Values: slot.Values,
			Tag: model.Tag{Kind: "saved " + slot.Tag.Kind, Members: slot.Tag.Members}}
		// It starts as the slot does, since any fixed value might single out a member.
		starts, closed = append(starts, terms.Is(saved.Var, c.system.Pinned[i])), append(closed, terms.Eq(slot.Var, saved.Var))
		save.Updates = append(save.Updates, model.Update{Slot: addSlot(saved), Value: slot.Var})
	}

	notes, someMove, allowed := map[int]model.Update{}, []*term.Term{moved}, []*term.Term{inLoop, region}
	for _, move := range slices.Compact(slices.Sorted(slices.Values(fair))) {
		if !remaining[move] { // the region does not offer it
			continue
		}
		waived := terms.BoolVar()
		addSlot(model.Slot{Name: "waived " + c.system.Moves[move].Name, Var: waived})
		taken, note := addFlag("taken " + c.system.Moves[move].Name)
		notes[move], someMove, closed = note, append(someMove, taken), append(closed, terms.Or(waived, taken))
		allowed = append(allowed, terms.Not(terms.And(waived, c.system.Moves[move].Offered)))
	}

	derived.Init, derived.Moves = terms.And(starts...), append(derived.Moves, save)
	within := terms.And(allowed...)
	for i, move := range c.system.Moves {
		note, isFair := notes[i]
		if !isFair {
			note = noteMove
		}
		derived.Moves[i].Guard = terms.And(move.Guard, terms.Not(inLoop))
		derived.Moves = append(derived.Moves, model.Move{Name: move.Name, Inputs: move.Inputs,
			Guard: terms.And(terms.Truth(remaining[i]), move.Guard, within), Updates: append(slices.Clip(move.Updates), note)})
	}
	return flat.New(derived), terms.And(append(closed, terms.Or(someMove...))...)
}

// loops decides whether a loop that avoids the goal, has no barred move and is fair to some moves can be reached.
func (c *Checker) loops(ctx context.Context, q Query, ranking *certify.Ranking, fair []int) (*Finding, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	system, closed := c.lassoSystem(ranking, fair)
	inner := q.about(closed, q.Bound)
	if q.Bound != model.Unbounded { // saving is a move too
		inner.Bound++
	}
	inner.ofLoop, inner.anyWitness = true, q.anyWitness
	inner.Cleared = func(depth int) { q.Cleared(depth - 1) }
	found, err := New(ctx, system, c.Config).reach(ctx, inner)
	if err != nil {
		return nil, err
	}
	result := &Finding{Method: methodLasso, Shortest: found.Shortest}
	if found.Proof != nil {
		result.Proof = append(certify.Proof{ranking}, found.Proof...)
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
