package engine

import (
	"slices"
	"strings"

	"bmc/certify"
	"bmc/system/flat"
	"bmc/system/term"
)

// claimFacts states the facts as an invariant, with one lemma for all that are renamings of each other.
func (s *Subject) claimFacts() *certify.Invariant {
	cheap, alike := &certify.Invariant{System: s.System}, map[string][]*term.Term{}
	for _, cube := range s.withRenamings(s.Facts().Never) {
		// Of a cube's renamings to the first members, take the same one for all.
		images, _ := s.Group().Images(cube, 0, 2)
		front := slices.MinFunc(images, func(a, b flat.Cube) int { return strings.Compare(a.Key(), b.Key()) })
		if alike[front.Key()] == nil {
			cheap.Lemmas = append(cheap.Lemmas, certify.Lemma{Cube: front})
		}
		alike[front.Key()] = append(alike[front.Key()], s.System.Formula(cube...))
	}
	for i, lemma := range cheap.Lemmas {
		cubes := alike[lemma.Cube.Key()]
		cheap.Lemmas[i].Excluded, cheap.Lemmas[i].Renamed = s.System.Terms.Or(cubes...), len(cubes) > 1
	}
	return cheap
}

// withRenamings closes some cubes under the System's symmetry. Facts are found with limited effort, so they may
// favour some members, yet what is shown of one cube carries over to its orbit only if all that is assumed does.
func (s *Subject) withRenamings(cubes []flat.Cube) []flat.Cube {
	generators, seen := s.Group().Generators(), map[string]bool{}
	for _, cube := range cubes {
		seen[cube.Key()] = true
	}
	cubes = slices.Clip(cubes)
	for i := 0; i < len(cubes); i++ {
		for _, renaming := range generators {
			if image := renaming.Cube(cubes[i]); !seen[image.Key()] {
				seen[image.Key()], cubes = true, append(cubes, image)
			}
		}
	}
	return cubes
}
