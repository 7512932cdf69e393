package flat

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"bmc/system/model"
	"bmc/system/term"
)

// Literal says that a slot has a value, or that it has another.
type Literal struct {
	Slot  int
	Value uint64
	Equal bool
}

// Admits reports whether the literal is true where its slot has a value.
func (l Literal) Admits(value uint64) bool { return (value == l.Value) == l.Equal }

// Cube is a conjunction of literals, in order of slot and value. It stands for a set of states.
type Cube []Literal

func compareLiterals(a, b Literal) int {
	return cmp.Or(a.Slot-b.Slot, cmp.Compare(a.Value, b.Value), cmp.Compare(a.polarity(), b.polarity()))
}

func (l Literal) polarity() uint64 {
	if l.Equal {
		return 1
	}
	return 0
}

// Sorted puts literals in a cube's order, in place.
func Sorted(literals []Literal) Cube {
	slices.SortFunc(literals, compareLiterals)
	return slices.Compact(literals)
}

// Cube makes a cube of literals, without those that others imply.
func (s *System) Cube(literals []Literal) Cube {
	pinned := map[int]uint64{}
	for i, l := range literals {
		if !l.Equal && s.Slots[l.Slot].Var.Size() == 2 {
			literals[i] = Literal{l.Slot, 1 - l.Value, true}
		}
		if literals[i].Equal {
			pinned[l.Slot] = literals[i].Value
		}
	}
	return slices.DeleteFunc(Sorted(literals), func(l Literal) bool {
		value, isPinned := pinned[l.Slot]
		return isPinned && !l.Equal && l.Value != value
	})
}

// Key is a string that only equal cubes share.
func (c Cube) Key() string {
	key := make([]byte, 0, 4*len(c))
	for _, l := range c {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(l.Slot)<<1|l.polarity()), l.Value)
	}
	return string(key)
}

// Without is the cube less its i-th literal.
func (c Cube) Without(i int) Cube { return slices.Concat(c[:i], c[i+1:]) }

// Covers reports whether every literal of this cube is in another, whose states are then all in this one.
func (c Cube) Covers(other Cube) bool {
	for _, l := range c {
		if _, found := slices.BinarySearchFunc(other, l, compareLiterals); !found {
			return false
		}
	}
	return true
}

// On returns the cube's literals about one slot.
func (c Cube) On(slot int) Cube {
	bySlot := func(l Literal, slot int) int { return l.Slot - slot }
	from, _ := slices.BinarySearchFunc(c, slot, bySlot)
	to, _ := slices.BinarySearchFunc(c, slot+1, bySlot)
	return c[from:to]
}

// Admits reports whether the cube lets a slot have a value.
func (c Cube) Admits(slot int, value uint64) bool {
	return !slices.ContainsFunc(c.On(slot), func(l Literal) bool { return !l.Admits(value) })
}

// Contains reports whether a state is in the cube.
func (c Cube) Contains(state model.Values) bool {
	return !slices.ContainsFunc(c, func(l Literal) bool { return !l.Admits(state[l.Slot]) })
}

// Pin returns the value that the cube gives a slot, if it gives it one.
func (c Cube) Pin(slot int) (uint64, bool) {
	for _, l := range c.On(slot) {
		if l.Equal {
			return l.Value, true
		}
	}
	return 0, false
}

// Formula is the term for a conjunction of literals.
func (s *System) Formula(literals ...Literal) *term.Term {
	parts := make([]*term.Term, len(literals))
	for i, l := range literals {
		if parts[i] = s.Terms.Is(s.Slots[l.Slot].Var, l.Value); !l.Equal {
			parts[i] = s.Terms.Not(parts[i])
		}
	}
	return s.Terms.And(parts...)
}

// Is is the formula that is true in just one state.
func (s *System) Is(state model.Values) *term.Term {
	literals := make([]Literal, len(state))
	for slot, value := range state {
		literals[slot] = Literal{slot, value, true}
	}
	return s.Formula(literals...)
}

// AsLiteral reads a formula as a literal, if it is one.
func (s *System) AsLiteral(t *term.Term) (Literal, bool) {
	l := Literal{Value: 1, Equal: t.Op != term.OpNot}
	if !l.Equal {
		t = t.Args[0]
	}
	if t.Op == term.OpEq && t.Args[1].IsConst() {
		t, l.Value = t.Args[0], t.Args[1].Value
	}
	var ok bool
	l.Slot, ok = s.SlotOf(t)
	return l, ok
}

// Demands returns the literals among a formula's conjuncts, and whether it has no others.
func (s *System) Demands(formula *term.Term) (cube Cube, exact bool) {
	conjuncts := s.Terms.Conjuncts(formula)
	for _, conjunct := range conjuncts {
		if l, ok := s.AsLiteral(conjunct); ok {
			cube = append(cube, l)
		}
	}
	exact = len(cube) == len(conjuncts)
	return s.Cube(cube), exact
}

// ValueName is a slot's value as the model calls it.
func (s *System) ValueName(slot int, value uint64) string {
	switch names := s.Slots[slot].Values; {
	case value < uint64(len(names)):
		return names[value]
	case s.Slots[slot].Var.Sort == term.Bool:
		return strconv.FormatBool(value == 1)
	}
	return strconv.FormatUint(value, 10)
}

// Describe spells a cube in the model's names.
func (s *System) Describe(c Cube) string {
	parts := make([]string, len(c))
	for i, l := range c {
		parts[i] = s.Slots[l.Slot].Name + [...]string{" ≠ ", " = "}[l.polarity()] + s.ValueName(l.Slot, l.Value)
	}
	return strings.Join(parts, " and ")
}
