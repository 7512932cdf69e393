package certify

import (
	"context"
	"fmt"
	"slices"

	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// mostRenamings is the most cubes that one size's invariant may be written out to.
const mostRenamings = 50_000

// Size is a question put to a model with some number of members, and an invariant that is to answer it.
type Size struct {
	// Question's System comes from model.Sizes.Tagged.
	Question
	Members int
	// Never has cubes of which no renaming can be reached.
	Never []flat.Cube
}

// Arity is the most members that one of the cubes is about.
func (s *Size) Arity() (most int) {
	for _, cube := range s.Never {
		most = max(most, len(s.membersOf(cube)))
	}
	return most
}

// Fits reports whether the invariant is small enough to be written out.
func (s *Size) Fits() bool {
	total := 0.0
	for _, cube := range s.Never {
		renamings := 1.0
		for i := range s.membersOf(cube) {
			renamings *= float64(s.Members - i)
		}
		total += renamings
	}
	return total <= mostRenamings
}

// valueTags has a Tag for each value of a slot, or for none.
func (s *Size) valueTags(slot int) []model.Tag {
	return s.System.Source.ValueTags[s.System.Slots[slot].Var.Sort]
}

func (s *Size) membersOf(cube flat.Cube) (members []int) {
	for _, l := range cube {
		members = append(members, s.System.Slots[l.Slot].Tag.Members...)
		if tags := s.valueTags(l.Slot); tags != nil {
			members = append(members, tags[l.Value].Members...)
		}
	}
	slices.Sort(members)
	return slices.Compact(members)
}

// invariant says of every choice of different members what each cube says of its own. It is written out from the tags
// alone, whatever symmetry the search relied on.
func (s *Size) invariant() (*Invariant, error) {
	var slotTags []model.Tag
	for _, slot := range s.System.Slots {
		slotTags = append(slotTags, slot.Tag)
	}
	inv := &Invariant{System: s.System}
	for _, cube := range s.Never {
		from, lacking := s.membersOf(cube), false
		var images []*term.Term
		s.choose(nil, len(from), func(to []int) {
			image := func(tags []model.Tag, i int) int {
				if tags == nil || len(tags[i].Members) == 0 {
					return i
				}
				at := slices.IndexFunc(tags, func(tag model.Tag) bool {
					return tag.Kind == tags[i].Kind &&
						slices.EqualFunc(tags[i].Members, tag.Members, func(old, member int) bool { return to[slices.Index(from, old)] == member })
				})
				lacking = lacking || at < 0
				return max(at, 0)
			}
			literals := slices.Clone(cube)
			for i, l := range cube {
				literals[i].Slot, literals[i].Value = image(slotTags, l.Slot), uint64(image(s.valueTags(l.Slot), int(l.Value)))
			}
			if !lacking {
				images = append(images, s.System.Formula(literals...))
			}
		})
		if lacking || len(images) == 0 {
			return nil, wrongSince("the members do not all have the same slots")
		}
		inv.Lemmas = append(inv.Lemmas, Lemma{Excluded: s.System.Terms.Or(images...), Cube: cube, Renamed: len(from) > 0})
	}
	return inv, nil
}

// choose extends a sequence of different members to a length, in every way.
func (s *Size) choose(chosen []int, length int, visit func([]int)) {
	if len(chosen) == length {
		visit(chosen)
		return
	}
	for member := range s.Members {
		if !slices.Contains(chosen, member) {
			s.choose(append(chosen, member), length, visit)
		}
	}
}

// AllSizes rechecks that a goal cannot be reached at each of some sizes, nor at any size above the last. The argument
// describes only the last size's invariant.
func AllSizes(ctx context.Context, solvers solver.Solvers, d model.Dependence, sizes []*Size) (*Argument, error) {
	last := sizes[len(sizes)-1]
	if d.Outside != "" || last.Members < d.Cutoff(last.Arity()) {
		return nil, wrongSince("a larger model could break the invariant")
	}
	whole := &Argument{}
	for _, size := range sizes {
		inv, err := size.invariant()
		if err != nil {
			return nil, err
		}
		a, err := Argue(size.Question, inv)
		if err != nil {
			return nil, err
		}
		for _, c := range a.claims {
			if size != last {
				c = unspoken{c}
			}
			whole.claims = append(whole.claims, c)
		}
	}
	whole.claims = append(whole.claims, &cutoff{Dependence: d, members: last.Members, arity: last.Arity()})
	return whole, whole.recheck(ctx, solvers)
}

// unspoken is a claim that a description leaves out.
type unspoken struct{ claim }

func (unspoken) describe() []string { return nil }

// cutoff claims that what would break an invariant among more members would break it among these.
type cutoff struct {
	checked
	model.Dependence
	members, arity int
}

func (c *cutoff) premises() []claim { return nil }

// oblige has nothing for a solver: the claim is the arithmetic that AllSizes has done.
func (c *cutoff) oblige(*obligations) {}

func (c *cutoff) describe() []string {
	return []string{fmt.Sprintf("this is checked with %d members, and so holds with more: a lemma is about at most %d, "+
		"a move needs %d, the goal %d, and shared slots point at %d", c.members, c.arity, c.Step, c.Goal, c.Pointers)}
}
