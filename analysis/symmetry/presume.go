package symmetry

import (
	"slices"

	"bmc/system/flat"
	"bmc/system/model"
)

// Presume returns the group that a System's Likeness proposes, as far as it permutes the slots. It renames cubes, but
// knows nothing of moves and may be no symmetry, so whatever is found with it must be checked without it.
func Presume(system *flat.System) *Group {
	if system.Source.Likeness == nil {
		return &Group{}
	}
	likeness := system.Source.Likeness()
	tags := append(likeness.Slots, make([]model.Tag, len(system.Slots)-len(likeness.Slots))...)
	slots, distinct := newTagged(tags)
	if !distinct {
		return &Group{}
	}
	s := &structure{system: system, slots: slots, slotsOf: map[int][]int{}, slotValues: make([]*tagged, len(tags))}
	byFirstMember := map[int]*tagged{}
	for slot, values := range likeness.Values {
		for _, member := range tags[slot].Members {
			s.slotsOf[member] = append(s.slotsOf[member], slot)
		}
		if values != nil {
			first := values[0].Members[0]
			if byFirstMember[first] == nil {
				byFirstMember[first], _ = newTagged(values)
			}
			s.slotValues[slot] = byFirstMember[first]
		}
	}
	return newGroup(s, slices.DeleteFunc(likeness.Families, func(family []int) bool {
		return len(family) < 2 || slices.ContainsFunc(generators(family), func(r renaming) bool { return !s.permutes(r) })
	}))
}

// valuesIn has the tags of the values of a slot, or nil.
func (s *structure) valuesIn(slot int) *tagged {
	if s.slotValues != nil {
		return s.slotValues[slot]
	}
	return s.values[s.system.Slots[slot].Var.Sort]
}
