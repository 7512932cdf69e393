package export

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"bmc/system/model"
	"bmc/system/source"
	"bmc/system/term"
)

// latch is one bit of a slot. AIGER's latches start low, so a bit that starts high is stored inverted.
type latch struct {
	name      string
	initial   uint64
	now, next literal
	// The conditions under which a move sets the bit, and under which one clears it.
	sets, clears []literal
}

// writeAiger writes a circuit whose inputs spell a move's number and whose output is the target's goal.
// A move that is not on offer changes nothing, so frame k has the states within k moves.
func writeAiger(ctx context.Context, w io.Writer, system *model.System, initial []uint64, t target) error {
	c := &circuit{known: map[[2]literal]literal{}, words: map[*term.Term][]literal{}}
	selector := make([]literal, term.WidthFor(uint64(len(system.Moves))))
	for i := range selector {
		selector[i] = c.leaf()
	}
	var latches []*latch
	slots := make([][]*latch, len(system.Slots))
	for i, slot := range system.Slots {
		word := constant(0, slot.Var.Sort.Width)
		for bit := range slotWidth(slot) {
			l := &latch{name: fmt.Sprintf("%s[%d]", source.Printable(slot.Name), bit), initial: initial[i] >> bit}
			l.now = c.leaf().invertIf(l.initial)
			word[bit], slots[i] = l.now, append(slots[i], l)
		}
		c.words[slot.Var], latches = word, append(latches, slots[i]...)
	}
	if len(latches) == 0 { // ABC's sequential engines refuse a circuit without state
		latches = append(latches, &latch{name: "unused", now: c.leaf()})
	}

	for number, move := range system.Moves {
		if err := ctx.Err(); err != nil {
			return err
		}
		fires := c.and(c.equal(selector, constant(uint64(number), len(selector))), c.truth(move.Guard))
		for _, update := range move.Updates {
			value := c.word(update.Value)
			for bit, l := range slots[update.Slot] {
				l.sets, l.clears = append(l.sets, c.and(fires, value[bit])), append(l.clears, c.and(fires, value[bit].not()))
			}
		}
	}
	for _, l := range latches {
		l.next = c.or(c.any(l.sets), c.and(l.now, c.any(l.clears).not())).invertIf(l.initial)
	}
	bad := c.truth(t.goal)

	out := bufio.NewWriter(w)
	writeGates(out, c, len(selector), latches, bad)
	writeSymbols(out, system, len(selector), latches, t)
	return out.Flush()
}

func writeGates(out *bufio.Writer, c *circuit, inputs int, latches []*latch, bad literal) {
	fmt.Fprintf(out, "aig %d %d %d 1 %d\n", c.leaves+len(c.gates), inputs, len(latches), len(c.gates))
	for _, l := range latches {
		fmt.Fprintln(out, l.next)
	}
	fmt.Fprintln(out, bad)
	for i, gate := range c.gates {
		output := literal(2 * (c.leaves + i + 1))
		deltas := binary.AppendUvarint(out.AvailableBuffer(), uint64(output-gate[0]))
		_, _ = out.Write(binary.AppendUvarint(deltas, uint64(gate[0]-gate[1]))) // Flush reports a failure
	}
}

func writeSymbols(out *bufio.Writer, system *model.System, inputs int, latches []*latch, t target) {
	for bit := range inputs {
		fmt.Fprintf(out, "i%d move[%d]\n", bit, bit)
	}
	for i, l := range latches {
		fmt.Fprintf(out, "l%d %s%s\n", i, [...]string{"", "!"}[l.initial&1], l.name)
	}
	fmt.Fprintf(out, "o0 bad\nc\nIf the output can be true, %s. The moves by number:\n", t.meaning())
	for number, move := range system.Moves {
		fmt.Fprintln(out, number, source.Printable(move.Name))
	}
}
