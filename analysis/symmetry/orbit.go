package symmetry

import (
	"maps"
	"slices"

	"bmc/system/flat"
	"bmc/system/term"
)

func (g *Group) rename(cube flat.Cube, r renaming) flat.Cube {
	image := make([]flat.Literal, len(cube))
	for i, l := range cube {
		slot, _ := g.slots.image(l.Slot, r)
		value, _ := g.valuesIn(l.Slot).image(int(l.Value), r)
		image[i] = flat.Literal{Slot: slot, Value: uint64(value), Equal: l.Equal}
	}
	return flat.Sorted(image)
}

// Members lists, in order of place, the interchangeable members that some literals mention.
func (g *Group) Members(literals ...flat.Literal) []int {
	if g.Trivial() {
		return nil
	}
	var members []int
	for _, l := range literals {
		members = append(members, g.slots.members(l.Slot)...)
		members = append(members, g.valuesIn(l.Slot).members(int(l.Value))...)
	}
	members = slices.DeleteFunc(members, func(member int) bool {
		_, interchangeable := g.places[member]
		return !interchangeable
	})
	slices.SortFunc(members, g.byPlace)
	return slices.Compact(members)
}

// Rank is how far from the front of its class the last of the few members in a cube stands. It is 0 for a
// cube that is about none, or about many.
func (g *Group) Rank(cube flat.Cube) int {
	const few = 3
	rank := 0
	if members := g.Members(cube...); len(members) <= few {
		for _, member := range members {
			rank = max(rank, g.places[member].rank)
		}
	}
	return rank
}

// Front renames a cube's members to the first ones of their classes.
func (g *Group) Front(cube flat.Cube) flat.Cube {
	r, next := renaming{}, map[int]int{}
	for _, member := range g.Members(cube...) {
		class := g.places[member].class
		r[member] = g.classes[class][next[class]]
		next[class]++
	}
	if len(r) == 0 {
		return cube
	}
	return g.rename(cube, r)
}

// Images lists up to limit cubes that a cube becomes when its members are replaced by others among the first
// width of their classes, and reports whether those are all.
func (g *Group) Images(cube flat.Cube, width, limit int) ([]flat.Cube, bool) {
	counts := map[int]int{}
	for _, member := range g.Members(cube...) {
		counts[g.places[member].class]++
	}
	var renamings []renaming
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		members := g.classes[class]
		renamings = append(renamings, generators(members[:min(len(members), max(width, counts[class]))])...)
	}
	images := []flat.Cube{g.Front(cube)}
	seen := map[string]bool{images[0].Key(): true}
	for i := 0; i < len(images); i++ {
		for _, r := range renamings {
			image := g.rename(images[i], r)
			if key := image.Key(); !seen[key] {
				if len(images) == limit {
					return images, false
				}
				seen[key], images = true, append(images, image)
			}
		}
	}
	return images, true
}

// The sizes up to which an orbit is written out cube by cube: by choice, and where there is no other way.
const (
	shortOrbit = 48
	longOrbit  = 40_000
)

// Orbit returns a formula that is true in every renaming of a cube and nowhere else, or nil if it would be
// too large.
func (g *Group) Orbit(system *flat.System, cube flat.Cube) *term.Term {
	images, all := g.Images(cube, len(g.places), shortOrbit)
	if !all {
		if counted := g.counted(cube); counted != nil {
			return counted
		}
		if images, all = g.Images(cube, len(g.places), longOrbit); !all {
			return nil
		}
	}
	formulas := make([]*term.Term, len(images))
	for i, image := range images {
		formulas[i] = system.Formula(image...)
	}
	return system.Terms.Or(formulas...)
}

// part is what a cube says of some members alike, spelt for the first member of their class.
type part struct {
	literals flat.Cube
	count    int
}

// counted writes an orbit as "there are distinct members to play each part", in a size linear in the number
// of members. It returns nil if a literal mentions two members, or if there are too many parts.
func (g *Group) counted(cube flat.Cube) *term.Term {
	var common flat.Cube
	about := map[int]flat.Cube{}
	for _, l := range cube {
		switch members := g.Members(l); len(members) {
		case 0:
			common = append(common, l)
		case 1:
			about[members[0]] = append(about[members[0]], l)
		default:
			return nil
		}
	}
	parts := make([][]part, len(g.classes))
	for _, member := range g.Members(cube...) {
		class, literals := g.places[member].class, g.Front(about[member])
		if i := slices.IndexFunc(parts[class], func(p part) bool { return slices.Equal(p.literals, literals) }); i >= 0 {
			parts[class][i].count++
		} else {
			parts[class] = append(parts[class], part{literals, 1})
		}
	}
	conjuncts := []*term.Term{g.system.Formula(common...)}
	for class, members := range g.classes {
		cast := g.cast(members, parts[class])
		if cast == nil {
			return nil
		}
		conjuncts = append(conjuncts, cast)
	}
	return g.system.Terms.And(conjuncts...)
}

// cast is true where distinct members can play all the parts. It returns nil if that takes too much to say.
func (g *Group) cast(members []int, parts []part) *term.Term {
	tallies := 1
	for _, p := range parts {
		if tallies *= p.count + 1; tallies*len(members) > longOrbit {
			return nil
		}
	}
	return g.casts(members[0], members, parts, tallies)[tallies-1]
}

// casts has, for each tally of parts, whether some members can play them. A tally is a number with a digit for
// each part. Halving the members keeps the formula shallow, so that one member's move changes little of it.
func (g *Group) casts(first int, members []int, parts []part, tallies int) []*term.Term {
	terms := g.system.Terms
	can := slices.Repeat([]*term.Term{terms.False}, tallies)
	if len(members) == 1 {
		can[0] = terms.True
		for i, unit := 0, 1; i < len(parts); i, unit = i+1, unit*(parts[i].count+1) {
			can[unit] = g.system.Formula(g.rename(parts[i].literals, renaming{first: members[0]})...)
		}
		return can
	}
	left, right := g.casts(first, members[:len(members)/2], parts, tallies), g.casts(first, members[len(members)/2:], parts, tallies)
	ways := make([][]*term.Term, tallies)
	for a, some := range left {
		for b := 0; a+b < tallies && !some.IsFalse(); b++ {
			if !right[b].IsFalse() && addsUp(a, b, parts) {
				ways[a+b] = append(ways[a+b], terms.And(some, right[b]))
			}
		}
	}
	for tally := range can {
		can[tally] = terms.Or(ways[tally]...)
	}
	return can
}

// addsUp reports whether two tallies together stay within the count of each part.
func addsUp(a, b int, parts []part) bool {
	for _, p := range parts {
		if a%(p.count+1)+b%(p.count+1) > p.count {
			return false
		}
		a, b = a/(p.count+1), b/(p.count+1)
	}
	return true
}
