package lemmas

import (
	"slices"

	"bmc/system/flat"
)

// widen returns few literals of a cube, about few members, that together no sampled state satisfies. The cube
// leads into a target.
func (g *guesser) widen(cube, target flat.Cube) flat.Cube {
	samples := g.samples
	if narrow := g.withFewMembers(cube, target); len(narrow) < len(cube) && !samples.Meets(narrow) {
		cube = narrow
	}
	const mostSubsets = 3000
	subsets := 1
	for size := 1; size < len(cube); size++ {
		if subsets = subsets * (len(cube) - size + 1) / size; subsets > mostSubsets {
			break
		}
		var best flat.Cube
		members := 0
		for subset := range subsetsOf(cube, size) {
			if count := len(g.group.Members(subset...)); (best == nil || count < members) && !samples.Meets(subset) {
				best, members = slices.Clone(subset), count
			}
		}
		if best != nil {
			return best
		}
	}
	for i := len(cube) - 1; i >= 0; i-- {
		if wider := cube.Without(i); !samples.Meets(wider) {
			cube = wider
		}
	}
	return cube
}

// withFewMembers keeps, of the members of whom a cube says the same, just one besides those in the target.
func (g *guesser) withFewMembers(cube, target flat.Cube) flat.Cube {
	group := g.group
	about := map[int]flat.Cube{}
	for _, l := range cube {
		for _, member := range group.Members(l) {
			about[member] = append(about[member], l)
		}
	}
	anchors, said, spare := group.Members(target...), map[string]bool{}, map[int]bool{}
	for _, member := range group.Members(cube...) {
		if !slices.Contains(anchors, member) {
			key := group.Front(about[member]).Key()
			spare[member], said[key] = said[key], true
		}
	}
	return slices.DeleteFunc(slices.Clone(cube), func(l flat.Literal) bool {
		return slices.ContainsFunc(group.Members(l), func(member int) bool { return spare[member] })
	})
}

// subsetsOf yields each way to take some number of a cube's literals, in a buffer that it reuses.
func subsetsOf(cube flat.Cube, size int) func(func(flat.Cube) bool) {
	return func(yield func(flat.Cube) bool) {
		var extend func(taken, rest flat.Cube) bool
		extend = func(taken, rest flat.Cube) bool {
			if len(taken) == size {
				return yield(taken)
			}
			for i := range rest {
				if !extend(append(taken, rest[i]), rest[i+1:]) {
					return false
				}
			}
			return true
		}
		extend(make(flat.Cube, 0, size), cube)
	}
}
