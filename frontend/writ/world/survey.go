package world

import (
	"slices"
	"strings"

	"bmc/frontend/writ/sexpr"
)

// Label is what to read for an unnamed move: the call that made it, and its effects where those are needed to
// tell it from the others. A named move has none.
func (w *World) Label(index int) string {
	const longest = 80
	move := w.Moves[index]
	if !move.Unnamed {
		return ""
	}
	var words []string
	if move.Call != nil {
		words = append(words, bare(move.Call))
	}
	shares := func(other int) bool {
		return other >= 0 && other < len(w.Moves) && w.Moves[other].Call != nil && w.Moves[other].Call.String() == move.Call.String()
	}
	if move.Call == nil || shares(index-1) || shares(index+1) {
		words = append(words, move.summary())
	}
	label := []rune(strings.Join(words, ": "))
	if len(label) > longest {
		label = append(label[:longest], '…')
	}
	return string(label)
}

// summary spells a move's effects, or its guard if it has none.
func (m *Move) summary() string {
	var when string
	var effects []string
	for _, clause := range m.Text.Items {
		for i := 1; i < len(clause.Items); i++ {
			if clause.Head() == "do" {
				effects = append(effects, bare(&clause.Items[i]))
			} else {
				when = bare(&clause)
			}
		}
	}
	if effects == nil {
		return when
	}
	return strings.Join(effects, ", ")
}

// bare spells a datum without its outer parentheses.
func bare(d *sexpr.Datum) string {
	if text := d.String(); d.IsList {
		return text[1 : len(text)-1]
	}
	return d.String()
}

// Untouched names the entities that have state, of which no move reads or writes any. A quantifier that reads
// every member of a type singles out none, so it does not count.
func (w *World) Untouched() (names []string) {
	touched := map[Slot]bool{}
	whole := map[*Arrow]bool{} // reached through state, so at any member
	touch := func(c Chain) {
		first := slices.IndexFunc(c.Arrows, func(a *Arrow) bool { return !a.Fixed })
		if first < 0 {
			return
		}
		if c.Variable == NoVariable {
			if member, left := c.Wired(nil); len(left) > 0 {
				touched[Slot{left[0], member}] = true
			}
		}
		for _, arrow := range c.Arrows[first+1:] {
			whole[arrow] = true
		}
	}
	for _, move := range w.Moves {
		move.Offered.chains(touch)
		for _, effect := range move.Effects {
			touch(effect.Target())
			touch(effect.Value)
		}
	}
	for _, t := range w.Types {
		state := slices.DeleteFunc(slices.Clone(t.Arrows), func(a *Arrow) bool { return a.Fixed })
		for member, name := range t.Members {
			if len(state) > 0 && !slices.ContainsFunc(state, func(a *Arrow) bool { return whole[a] || touched[Slot{a, member}] }) {
				names = append(names, name)
			}
		}
	}
	return names
}
