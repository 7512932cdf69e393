package suite

import (
	"cmp"
	"fmt"

	"bmc/bench/internal/family"
	"bmc/bench/internal/results"
)

// known is the right answer to a case. Tools that all match it agree with each other.
type known struct {
	isPossible bool
	moves      int // in a shortest witness, or family.NoWitness
	bound      int // or 0
	states     int // or 0 if not known beforehand
}

func (k known) hasWitness() bool {
	return k.moves != family.NoWitness && (k.bound == 0 || k.moves <= k.bound)
}

// faults lists the runs of one case that broke, or that contradict the known answer or each other.
func (k known) faults(rows []results.Row) []string {
	var faults []string
	for _, row := range rows {
		k.states = cmp.Or(k.states, row.States)
		if fault := k.fault(row); fault != "" {
			faults = append(faults, fmt.Sprintf("%s, %s: %s", row.Case, row.Tool, fault))
		}
	}
	return faults
}

func (k known) fault(row results.Row) string {
	want := results.Fails
	switch {
	case k.moves != family.NoWitness && !k.hasWitness():
		want = results.Bounded
	case k.hasWitness() == k.isPossible:
		want = results.Holds
	}
	switch {
	case row.Verdict == results.Broke:
		return row.Note
	case !row.Answered():
		return ""
	case row.Verdict != want && (row.Verdict != results.Bounded || k.hasWitness() || k.bound == 0):
		return fmt.Sprintf("the verdict is %s, not %s", row.Verdict, want)
	case row.Moves != nil && (*row.Moves < k.moves || row.Shortest && *row.Moves > k.moves || k.bound > 0 && *row.Moves > k.bound):
		return fmt.Sprintf("a witness of %d moves, where the shortest has %d", *row.Moves, k.moves)
	case row.States != 0 && row.States != k.states:
		return fmt.Sprintf("%d states, not %d", row.States, k.states)
	}
	return ""
}
