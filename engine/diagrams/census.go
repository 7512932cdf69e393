package diagrams

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"

	"bmc/analysis/mdd"
	"bmc/certify"
	"bmc/engine"
	"bmc/system/flat"
)

const (
	// shownEnds is how many dead ends are shown where there are too many to list.
	shownEnds = 5
	// triedEnds is how many are looked at to find those.
	triedEnds = 64
)

// count takes the census, if the System's is the Machine's.
func (s *inquiry) count() func() error {
	if s.Coarse || !s.System.Source.EdgeForEdge {
		return nil
	}
	tally, dead := s.Tally(s.states), s.DeadEnds(s.states)
	counts := certify.Counts{States: tally.States(), DeadEnds: s.Tally(dead).States()}
	census := engine.Census{States: counts.States, DeadEnds: counts.DeadEnds, Edges: new(big.Int)}
	for move := range s.System.Moves {
		offering := tally.Where(s.Function(s.Offered(move)))
		counts.Offering = append(counts.Offering, offering)
		census.Edges.Add(census.Edges, offering)
		if offering.Sign() == 0 {
			census.Idle = append(census.Idle, move)
		}
	}
	for _, end := range s.ends(dead, counts.DeadEnds) {
		census.Ends = append(census.Ends, certify.Witness{Run: s.runTo(s.Single(end))})
	}
	slices.SortStableFunc(census.Ends, func(a, b certify.Witness) int { return len(a.Run.Firings) - len(b.Run.Firings) })
	return func() error {
		err := s.proof.RecheckCounts(s.ctx, counts)
		if err == nil {
			s.sink.Counted(census)
		}
		return err
	}
}

// ends lists all of some dead ends if they are few. Otherwise it picks some, no two of which are renamings.
func (s *inquiry) ends(dead mdd.Set, count *big.Int) (ends []mdd.State) {
	if count.Cmp(big.NewInt(engine.ListedEnds)) <= 0 {
		return slices.Collect(s.States(dead))
	}
	random, kinds := rand.New(rand.NewPCG(s.problem.Seed, 0)), map[string]bool{}
	end := s.Nearest(dead, s.First(s.initial))
	for range triedEnds {
		if kind := s.kind(end); !kinds[kind] && len(ends) < shownEnds {
			kinds[kind], ends = true, append(ends, end)
		}
		end = s.Pick(dead, random.IntN)
	}
	return ends
}

// kind is a text that a state shares with all its renamings: what kinds of fact it has about each member, and how often.
func (s *inquiry) kind(state mdd.State) string {
	const nobody = -1
	group, about := s.problem.Group(), map[int][]string{}
	for slot, value := range s.Values(state) {
		fact := flat.Literal{Slot: slot, Value: value, Equal: true}
		for _, member := range append(group.Members(fact), nobody) {
			about[member] = append(about[member], group.Front(flat.Cube{fact}).Key())
		}
	}
	var members []string
	for _, facts := range about {
		slices.Sort(facts)
		members = append(members, fmt.Sprintf("%q", facts))
	}
	slices.Sort(members)
	return fmt.Sprint(members)
}
