// Package translate translates a Writ world into terms: the symbolic face of a model.
//
// Each type is an enumeration with one more value, the last, for "vacant". Wiring folds to constants and a
// chain through state is a Case, so no term depends on the order of a type's members, and renaming entities
// maps the terms of a symmetric model exactly onto each other.
package translate

import (
	"context"
	"maps"
	"slices"

	"bmc/frontend/writ/world"
	"bmc/system/model"
	"bmc/system/term"
)

// Translation is a world's System, and the means to put further guards in its terms.
type Translation struct {
	// System lacks only its Bridge.
	System *model.System

	world *world.World
	sorts []*term.Sort // by type
}

// Translate builds the System of a world.
func Translate(ctx context.Context, w *world.World) (*Translation, error) {
	terms := term.NewBuilder()
	system := &model.System{Terms: terms, Slots: make([]model.Slot, len(w.Slots)), Moves: make([]model.Move, len(w.Moves)), EdgeForEdge: true}
	t := &Translation{System: system, world: w}
	names := make([][]string, len(w.Types))
	for i, of := range w.Types {
		t.sorts = append(t.sorts, term.NewEnum(of.Vacant()+1))
		names[i] = append(slices.Clone(of.Members), of.ValueName(of.Vacant()))
	}
	initial := make([]*term.Term, len(w.Slots))
	for i, value := range w.Initial() {
		slot := w.Slots[i]
		target, size := slot.Arrow.Target.Index, slot.Arrow.Size()
		system.Slots[i] = model.Slot{Name: slot.Name(), Var: terms.Var(t.sorts[target], size), Values: names[target][:size:size]}
		initial[i] = terms.Is(system.Slots[i].Var, uint64(value))
	}
	system.Init = terms.And(initial...)
	g := t.newGrounder(ctx)
	for i, move := range w.Moves {
		if system.Moves[i] = g.move(move); g.stopped() {
			return nil, g.err
		}
	}
	t.proposeSymmetry()
	return t, nil
}

// Guard translates a guard.
func (t *Translation) Guard(ctx context.Context, guard *world.Guard) (*term.Term, error) {
	g := t.newGrounder(ctx)
	result := g.guard(guard)
	if g.err != nil {
		return nil, g.err
	}
	return result, nil
}

// DeadEnd is true where every move is absent.
func (t *Translation) DeadEnd() *term.Term {
	absent := make([]*term.Term, len(t.System.Moves))
	for i, move := range t.System.Moves {
		absent[i] = t.System.Terms.Not(move.Offered)
	}
	return t.System.Terms.And(absent...)
}

func (g *grounder) move(m *world.Move) model.Move {
	move := model.Move{Name: m.Name, Guard: g.terms.False, Offered: g.guard(m.Offered)}
	if m.IsGap || move.Offered.IsFalse() {
		return move
	}
	move.Guard = move.Offered
	next := map[int]*term.Term{}
	for _, effect := range m.Effects {
		owner, value, slots := g.chain(&effect.Owner), g.chain(&effect.Value), effect.Arrow.Slots
		if owner.IsConst() {
			if int(owner.Value) < len(slots) {
				next[slots[owner.Value]] = value
			}
			continue
		}
		if !g.afford(len(slots) * (1 + len(owner.Args))) {
			break
		}
		for member, slot := range slots {
			old := next[slot]
			if old == nil {
				old = g.System.Slots[slot].Var
			}
			next[slot] = g.terms.Ite(g.terms.Is(owner, uint64(member)), value, old)
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(next)) {
		if next[slot] != g.System.Slots[slot].Var {
			move.Updates = append(move.Updates, model.Update{Slot: slot, Value: next[slot]})
		}
	}
	return move
}
