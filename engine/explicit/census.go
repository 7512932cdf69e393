package explicit

import (
	"context"

	"bmc/system/model"
)

// Totals counts what the search saw, gap edges included. Complete says that this was all that is reachable.
type Totals struct {
	States, Edges, DeadEnds int
	Complete                bool
	// Ends has the routes to the first dead ends, and Idle the moves that no state offers. Only Options.Counted gets them.
	Ends []*model.Path
	Idle []int
}

// keptEnds is enough dead ends for a few that differ up to symmetry to be among them.
const keptEnds = 64

// tally is the Totals of some states.
type tally struct {
	edges, deadEnds int
	ends            []id
	offered         []bool
}

func (t *tally) note(state id, edges *model.Edges) {
	t.edges += len(edges.Moves) + len(edges.Gaps)
	if len(edges.Moves)+len(edges.Gaps) == 0 {
		if t.deadEnds++; len(t.ends) < keptEnds {
			t.ends = append(t.ends, state)
		}
	}
	if len(t.offered) > 0 {
		for _, move := range edges.Moves {
			t.offered[move] = true
		}
		for _, move := range edges.Gaps {
			t.offered[move] = true
		}
	}
}

// take moves another's counts into this one.
func (t *tally) take(other *tally) {
	t.edges, t.deadEnds = t.edges+other.edges, t.deadEnds+other.deadEnds
	t.ends = append(t.ends, other.ends[:min(len(other.ends), keptEnds-len(t.ends))]...)
	other.edges, other.deadEnds, other.ends = 0, 0, other.ends[:0]
}

func (s *search) totals() Totals {
	return Totals{States: s.states.count(), Edges: s.tally.edges, DeadEnds: s.tally.deadEnds, Complete: s.exhausted()}
}

// count tells the totals of a search that has seen every state.
func (s *search) count(ctx context.Context) error {
	totals := s.totals()
	const mostMoves = 1 << 16
	for i, moves := 0, 0; i < len(s.tally.ends) && moves < mostMoves; i++ {
		path, err := s.pathTo(ctx, s.tally.ends[i])
		if err != nil {
			return err
		}
		totals.Ends, moves = append(totals.Ends, path), moves+len(path.Edges)
	}
	for move := range s.options.Moves {
		offered := false
		for part := range s.expansions {
			offered = offered || s.expansions[part].tally.offered[move]
		}
		if !offered {
			totals.Idle = append(totals.Idle, move)
		}
	}
	s.options.Counted(totals)
	return nil
}
