package symmetry

import (
	"cmp"
	"slices"
)

// Breaking says how to search only one of the runs that a Group maps to each other.
//
// A move involves the members that it singles out; swapping two that it does not involve leaves it as it is.
// Number the moves in Order, and take the run that is least, move by move, among all those of one length that
// end in a goal which the group keeps. In it no member is involved before the one ranked just below it: at the
// first such move, swapping the two would keep the earlier moves and turn this one into one with a lower
// number. Nor does that run have two adjacent independent moves in falling order, so both reductions hold at
// once.
type Breaking struct {
	// Order lists all moves.
	Order []int
	// Involves has, for each move, the members that it involves. After has those that some earlier move must
	// have involved.
	Involves, After [][]int
}

// Breaking works out which members each of a System's moves involves.
func (g *Group) Breaking(moves int) *Breaking {
	b := &Breaking{Order: make([]int, moves), Involves: make([][]int, moves), After: make([][]int, moves)}
	for i, class := range g.classes {
		for move, members := range g.involvement(i) {
			b.Involves[move] = append(b.Involves[move], members...)
			for _, member := range members {
				rank := g.places[member].rank
				if rank > 0 && !slices.Contains(members, class[rank-1]) {
					b.After[move] = append(b.After[move], class[rank-1])
				}
			}
		}
	}
	for move := range b.Order {
		b.Order[move] = move
	}
	slices.SortStableFunc(b.Order, func(x, y int) int { return slices.CompareFunc(b.Involves[x], b.Involves[y], g.byPlace) })
	return b
}

func (g *Group) byPlace(a, b int) int {
	return cmp.Or(g.places[a].class-g.places[b].class, g.places[a].rank-g.places[b].rank)
}

// involvement returns, by move, the members of one class that it involves, in order of rank. Renaming a move
// renames these, so they are worked out for one move of each orbit and carried to the others.
func (g *Group) involvement(class int) map[int][]int {
	renamings, involved := g.generators()[class], map[int][]int{}
	mentioning := renamings[len(renamings)-1].moves // the last generator renames every member
	for start := range mentioning {
		if _, done := involved[g.first[start]]; done {
			continue
		}
		involved[g.first[start]] = g.singledOut(start, class)
		for work := []int{g.first[start]}; len(work) > 0; work = work[1:] {
			for _, r := range renamings {
				image, moved := r.moves[work[0]]
				if _, done := involved[image]; done || !moved {
					continue
				}
				members := make([]int, 0, len(involved[work[0]]))
				for _, member := range involved[work[0]] {
					members = append(members, r.members.of(member))
				}
				slices.SortFunc(members, g.byPlace)
				involved[image], work = members, append(work, image)
			}
		}
	}
	for move := range mentioning {
		involved[move] = involved[g.first[move]]
	}
	return involved
}

// singledOut returns the members of a class that a move mentions. If those are most of them, it returns the
// ones outside the largest set whose members the move treats alike, provided that one set is the largest.
func (g *Group) singledOut(move, class int) []int {
	members := g.classes[class]
	mentioned := slices.DeleteFunc(slices.Clone(members), func(member int) bool {
		_, found := slices.BinarySearch(g.mentions[move], member)
		return !found
	})
	if len(mentioned) < len(members) && len(mentioned) <= max(2, len(members)/2) {
		return mentioned
	}
	fixes := func(r renaming) bool {
		image, _ := g.moveImage(move, r, g.rewriter(r))
		return image == g.first[move]
	}
	if !slices.ContainsFunc(generators(members), func(r renaming) bool { return !fixes(r) }) {
		return nil
	}
	var alike [][]int
	for _, member := range members {
		if i := slices.IndexFunc(alike, func(set []int) bool { return fixes(swap(set[0], member)) }); i >= 0 {
			alike[i] = append(alike[i], member)
		} else {
			alike = append(alike, []int{member})
		}
	}
	slices.SortFunc(alike, func(a, b []int) int { return len(b) - len(a) })
	if len(alike[0]) == len(alike[1]) {
		return members
	}
	return slices.SortedFunc(slices.Values(slices.Concat(alike[1:]...)), g.byPlace)
}
