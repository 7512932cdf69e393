// Package symmetry finds the members of a model that are interchangeable, and what follows from that.
//
// A front end only proposes which slots and values belong to which members. Members are interchangeable if
// renaming them in the terms themselves maps the initial states and the set of moves to themselves; names
// and order of declaration play no part. Such a renaming maps every run to a run (Ip and Dill's scalarsets,
// found instead of declared).
package symmetry

import (
	"context"
	"slices"
	"sync"

	"bmc/system/flat"
	"bmc/system/term"
)

// Group is every renaming that permutes members within their classes. Its zero value has no classes.
type Group struct {
	*structure
	// classes are disjoint and have at least two members each.
	classes [][]int
	places  map[int]place
	// generators has those of each class.
	generators func() [][]Generator
}

// Generator is one of the renamings from which all of a Group's are composed.
type Generator struct {
	group   *Group
	members renaming
	moves   map[int]int
}

// Move is the move that the renaming turns a move into.
func (r Generator) Move(move int) int {
	if image, moved := r.moves[move]; moved {
		return image
	}
	return move
}

// Cube is the cube that the renaming turns a cube into.
func (r Generator) Cube(cube flat.Cube) flat.Cube { return r.group.rename(cube, r.members) }

// Generators lists the group's generators.
func (g *Group) Generators() []Generator {
	if g.Trivial() {
		return nil
	}
	return slices.Concat(g.generators()...)
}

// MoveOrbit lists a move and those that the group turns it into.
func (g *Group) MoveOrbit(move int) []int {
	orbit, seen, renamings := []int{move}, map[int]bool{move: true}, g.Generators()
	for i := 0; i < len(orbit); i++ {
		for _, r := range renamings {
			if image := r.Move(orbit[i]); !seen[image] {
				seen[image], orbit = true, append(orbit, image)
			}
		}
	}
	return orbit
}

// place is where a member stands in a Group's classes.
type place struct{ class, rank int }

func newGroup(s *structure, classes [][]int) *Group {
	g := &Group{structure: s, classes: classes, places: map[int]place{}}
	for i, class := range classes {
		for rank, member := range class {
			g.places[member] = place{i, rank}
		}
	}
	g.generators = sync.OnceValue(func() [][]Generator {
		all := make([][]Generator, len(classes))
		for i, class := range classes {
			for _, r := range generators(class) {
				all[i] = append(all[i], Generator{g, r, s.moveImages(r)})
			}
		}
		return all
	})
	return g
}

// Find returns a group of symmetries of a System.
func Find(ctx context.Context, system *flat.System) *Group {
	members := slices.Concat(system.Source.Families...)
	slices.Sort(members)
	if system.HasInputs || len(members) == 0 || len(members) != len(slices.Compact(slices.Clone(members))) {
		return &Group{}
	}
	s := newStructure(system)
	if s == nil {
		return &Group{}
	}
	var families [][]int
	for _, family := range system.Source.Families {
		// Members that no move mentions would only make orbits longer to list.
		families = append(families, slices.DeleteFunc(slices.Clone(family), func(m int) bool { return len(s.movesOf[m]) == 0 }))
	}
	return newGroup(s, split(families, func(r renaming) bool { return ctx.Err() == nil && s.moveImages(r) != nil }))
}

// Keeping returns the subgroup whose renamings also map a goal to itself.
func (g *Group) Keeping(ctx context.Context, goal *term.Term) *Group {
	if g.Trivial() || len(g.system.Free(goal)) > 0 {
		return &Group{}
	}
	return newGroup(g.structure, split(g.classes, func(r renaming) bool {
		return ctx.Err() == nil && g.rewriter(r).Rewrite(goal) == goal
	}))
}

// Trivial reports whether the group has no classes.
func (g *Group) Trivial() bool { return len(g.classes) == 0 }

// split divides families into classes within which every permutation is accepted. What is accepted is closed
// under composition, so it is enough to try two generators, or each member's swap with one other.
func split(families [][]int, accepted func(renaming) bool) [][]int {
	// rivals bounds the swaps tried for one member. Without it a ring would try every pair.
	const rivals = 6
	var classes [][]int
	for _, family := range families {
		if len(family) < 2 {
			continue
		}
		if !slices.ContainsFunc(generators(family), func(r renaming) bool { return !accepted(r) }) {
			classes = append(classes, family)
			continue
		}
		var found [][]int // most recently joined first
		for _, member := range family {
			class := []int{member}
			fits := func(class []int) bool { return accepted(swap(class[0], member)) }
			if i := slices.IndexFunc(found[:min(len(found), rivals)], fits); i >= 0 {
				class, found = append(found[i], member), slices.Delete(found, i, i+1)
			}
			found = slices.Insert(found, 0, class)
		}
		classes = append(classes, slices.DeleteFunc(found, func(class []int) bool { return len(class) < 2 })...)
	}
	return classes
}
