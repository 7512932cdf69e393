package equation

import (
	"errors"
	"maps"
	"slices"

	"bmc/analysis/net"
	"bmc/analysis/sample"
	"bmc/system/term"
)

// open starts the conversation, about the net with those of some presumptions that its own equation bears out
// (Houdini). Without them a move that overwrites a slot unseen loses track of a token, and with it most place invariants.
func (s *search) open(plain *net.Net, presumed map[int]uint64) error {
	const mostRounds = 4
	for round := 0; ; round++ {
		if round == mostRounds {
			clear(presumed)
		}
		s.converse(plain.Presuming(presumed), nil)
		surprises, before := s.Surprises(), len(presumed)
		for len(surprises) > 0 {
			slots := slices.Sorted(maps.Keys(surprises))
			ways, names := make([]*term.Term, len(slots)), make([]string, len(slots))
			for i, slot := range slots {
				ways[i], names[i] = surprises[slot], s.Holds(surprises[slot])
			}
			solved, _, err := s.solve(s.Holds(s.System.Terms.Or(ways...)), effort{rounds: someRounds})
			if gaveUp(err) {
				round, before = mostRounds-1, -1
				break
			} else if err != nil {
				return err
			} else if !solved {
				break
			}
			truths, err := s.values(names)
			if err != nil {
				return err
			}
			if !slices.Contains(truths, 1) {
				return errors.New("self-check failed: the solver's model is no solution of the state equation")
			}
			for i, slot := range slots {
				if truths[i] == 1 {
					delete(surprises, slot)
					delete(presumed, slot)
				}
			}
		}
		if len(presumed) == before {
			return nil
		}
	}
}

// guessOverwritten guesses, for slots that moves overwrite unseen, the one value that they find there: the one that
// a few walks show, or else the last that no transition needs, which then stands for nothing.
func guessOverwritten(n *net.Net) map[int]uint64 {
	const walks, moves, mostWork = 32, 512, 1 << 21
	blind, needed := make([][]int, len(n.System.Moves)), map[net.Place]bool{}
	for _, t := range n.Transitions {
		for _, p := range t.Needs {
			needed[p] = true
		}
		for _, flow := range t.Flows {
			if flow.Blind() && !slices.Contains(blind[t.Move], flow.Slot) {
				blind[t.Move] = append(blind[t.Move], flow.Slot)
			}
		}
	}
	guesses, seen := map[int]uint64{}, map[int]bool{}
	for _, slot := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(blind...)))) {
		for value := range n.System.Slots[slot].Var.Value {
			if !needed[net.Place{Slot: slot, Value: value}] {
				guesses[slot] = value
			}
		}
	}
	w, before := sample.NewWalker(n.System, 1), make([]uint64, len(n.System.Slots))
	for walk := 0; walk < walks && w.Work < mostWork; walk++ {
		for going := w.Begin(); going && w.Len() < moves && w.Work < mostWork; {
			copy(before, w.State())
			move := w.Step(sample.Preferred, 1, nil)
			if move < 0 {
				break
			}
			for _, slot := range blind[move] {
				if !seen[slot] {
					seen[slot], guesses[slot] = true, before[slot]
				} else if guesses[slot] != before[slot] {
					delete(guesses, slot)
				}
			}
		}
	}
	return guesses
}
