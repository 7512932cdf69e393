package certify

import (
	"slices"

	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Lasso turns the search for a loop into one for a state: liveness-to-safety (Biere, Artho and Schuppan). Proofs
// rest on its being built rightly, which is why it is built here.
//
// Its moves are the System's, then one that saves the state, then the System's again for use within the loop. The
// goal is to be back in the saved state after some move. A strong fairness is either waived from the start, and then
// no state of the loop may offer its moves, or one must be taken within the loop. A weak one is met by taking a
// move, or by leaving a state that offers none.
type Lasso struct {
	ranking *Ranking
	fair    []model.Fairness
	system  *flat.System
	closed  *term.Term
}

// Problem returns the System and its goal.
func (l *Lasso) Problem() (*flat.System, *term.Term) { return l.system, l.closed }

// NewLasso looks for fair loops of the moves that a ranking leaves.
func NewLasso(ranking *Ranking, fair []model.Fairness) *Lasso {
	system := ranking.Invariant.System
	terms, derived, remaining := system.Terms, system.Derive(), ranking.Remaining()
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
	remains := func(move int) bool { return remaining[move] }
	for i, slot := range system.Slots {
		if !slices.ContainsFunc(system.Writers[i], remains) {
			continue
		}
		saved := model.Slot{Name: "saved " + slot.Name, Var: terms.Var(slot.Var.Sort, slot.Var.Size()), Values: slot.Values,
			Tag: model.Tag{Kind: "saved " + slot.Tag.Kind, Members: slot.Tag.Members}}
		// It starts as the slot does, since any fixed value might single out a member.
		starts, closed = append(starts, terms.Is(saved.Var, system.Pinned[i])), append(closed, terms.Eq(slot.Var, saved.Var))
		save.Updates = append(save.Updates, model.Update{Slot: addSlot(saved), Value: slot.Var})
	}

	notes, someMove, allowed := map[int]model.Update{}, []*term.Term{moved}, []*term.Term{inLoop, region}
	var excuses []model.Update
	for _, f := range fair {
		if !f.Weak && !slices.ContainsFunc(f.Moves, remains) { // the region does not offer them
			continue
		}
		taken, note := addFlag("taken " + f.Name)
		for _, move := range f.Moves {
			notes[move] = note
		}
		var excused *term.Term
		if f.Weak {
			var excuse model.Update
			excused, excuse = addFlag("withheld " + f.Name)
			excuses = append(excuses, model.Update{Slot: excuse.Slot, Value: terms.Or(excused, terms.Not(system.Offers(f)))})
		} else {
			excused = terms.BoolVar()
			addSlot(model.Slot{Name: "waived " + f.Name, Var: excused})
			allowed = append(allowed, terms.Not(terms.And(excused, system.Offers(f))))
		}
		someMove, closed = append(someMove, taken), append(closed, terms.Or(excused, taken))
	}

	derived.Init, derived.Moves = terms.And(starts...), append(derived.Moves, save)
	within := terms.And(allowed...)
	for i, move := range system.Moves {
		note, isFair := notes[i]
		if !isFair {
			note = noteMove
		}
		derived.Moves[i].Guard = terms.And(move.Guard, terms.Not(inLoop))
		derived.Moves = append(derived.Moves, model.Move{Name: move.Name, Inputs: move.Inputs,
			Guard: terms.And(terms.Truth(remaining[i]), move.Guard, within), Updates: slices.Concat(move.Updates, excuses, []model.Update{note})})
	}
	return &Lasso{ranking, slices.Clone(fair), flat.New(derived), terms.And(append(closed, terms.Or(someMove...))...)}
}

// Witness reads a run that closes the Lasso as one of the original System.
func (l *Lasso) Witness(run *flat.Run) Witness {
	system := l.ranking.Invariant.System
	w := Witness{Run: &flat.Run{Start: run.Start[:len(system.Slots)]}}
	for i, firing := range run.Firings {
		if firing.Move == len(system.Moves) {
			w.Loop = len(run.Firings) - i - 1
			continue
		}
		firing.Move %= len(system.Moves) + 1
		w.Run.Firings = append(w.Run.Firings, firing)
	}
	return w
}
