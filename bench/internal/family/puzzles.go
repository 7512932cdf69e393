package family

import (
	"fmt"
	"strings"
)

// queens places n queens, one on each file, in any order.
var queens = &Family{
	Name: "queens",
	Questions: []Question{{"solvable", "possible", func(n int) int {
		if n == 2 || n == 3 {
			return NoWitness
		}
		return n
	}, "(all (u piece) (defined u.square))"}},
	States: map[int]int{6: 2_635},
	build: func(d *draft, n int) {
		heights := make([]string, n)
		for i := range heights {
			heights[i] = fmt.Sprint("h", i+1)
		}
		d.schema = "\n\t\t(type height (" + strings.Join(heights, " ") + "))\n\t\t(type piece (maybe square height))"
		pieces := d.names("q", n)
		for file, piece := range pieces {
			d.entity("(piece $Q)", "$Q", piece)
			for rank, height := range heights {
				var threats []string
				for otherFile, other := range pieces {
					for _, otherRank := range []int{rank - (otherFile - file), rank, rank + (otherFile - file)} {
						if otherFile != file && otherRank >= 0 && otherRank < n {
							threats = append(threats, fmt.Sprintf("(is %s.square %s)", other, heights[otherRank]))
						}
					}
				}
				d.add([]move{
					{"$Q-to-$H", "(not (defined $Q.square)) (not (or " + strings.Join(threats, " ") + "))", "(set $Q.square $H)"},
				}, "$Q", piece, "$H", height)
			}
		}
	},
}

// hanoi moves a tower of n rings. It has few states and a very long witness, which suits explicit search.
var hanoi = &Family{
	Name:      "hanoi",
	Questions: []Question{{"solvable", "possible", func(n int) int { return 1<<n - 1 }, "(all (u ring) (is u.rod east))"}},
	States:    map[int]int{2: 9, 6: 729, 10: 59_049},
	build: func(d *draft, n int) {
		d.schema = `
		(type post (west middle east))
		(type ring (arrow rod (to post)))`
		rings, posts := d.names("r", n), []string{"west", "middle", "east"}
		for size, ring := range rings {
			d.entity("(ring $R (rod west))", "$R", ring)
			uncovered := each("(not (is $each.rod $A)) (not (is $each.rod $B))", rings[:size])
			for _, from := range posts {
				for _, to := range posts {
					if from != to {
						d.add([]move{{"$R-$A-$B", "(is $R.rod $A) " + uncovered, "(set $R.rod $B)"}}, "$R", ring, "$A", from, "$B", to)
					}
				}
			}
		}
	},
}
