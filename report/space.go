package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"bmc/system/model"
)

// spaceNotes tell of the state space: its size, its dead ends, and the parts of the model that play no part in it.
func (c *Check) spaceNotes() []note {
	var notes []note
	suspect := information
	if c.suspicion() != "" {
		suspect = caution
	}
	if census := c.Result.Census; census != nil {
		size := note{tone: information, subject: "state space", text: censusText(census)}
		if still(census) {
			size.tone = suspect
		}
		if c.asks(model.DeadEnd) {
			size.details = deadEndLines(census)
		}
		notes = append(notes, size)
	}
	if idle := c.Result.Idle; len(idle) > 0 {
		notes = append(notes, note{tone: suspect, subject: "never fires", text: Abridged(idle, 12)})
	}
	if untouched := c.Model.Untouched; len(untouched) > 0 && !c.Narrowed {
		notes = append(notes, note{tone: information, subject: "untouched by any move", text: Abridged(untouched, 12)})
	}
	return notes
}

func censusText(census *model.Census) string {
	parts := []string{countedExactly(census.States, "state"), countedExactly(census.Edges, "edge"), countedExactly(census.DeadEnds, "dead end")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// countedExactly is like counted for a number of any size. It is empty for nil.
func countedExactly(n *big.Int, noun string) string {
	switch {
	case n == nil:
		return ""
	case n.IsInt64():
		return counted(int(n.Int64()), noun)
	}
	return humanize.BigComma(new(big.Int).Set(n)) + " " + noun + "s"
}

// deadEndLines gives each dead end a line with the moves that lead to it.
func deadEndLines(census *model.Census) []string {
	const mostEnds, mostMoves = 32, 10
	shown := census.Ends[:min(len(census.Ends), mostEnds)]
	lines := each(shown, func(trace *model.Trace) string {
		if len(trace.Steps) == 0 {
			return "dead end in the initial state"
		}
		return "dead end after " + Abridged(each(trace.Steps, action), mostMoves)
	})
	if len(shown) > 0 && census.DeadEnds != nil {
		if rest := new(big.Int).Sub(census.DeadEnds, big.NewInt(int64(len(shown)))); rest.Sign() > 0 {
			lines = append(lines, "and "+countedExactly(rest, "other"))
		}
	}
	return lines
}

// still reports whether a model never leaves the state that it starts in.
func still(census *model.Census) bool {
	return census != nil && (census.States.Cmp(big.NewInt(1)) <= 0 || census.Edges != nil && census.Edges.Sign() == 0)
}

// suspicion says why a proof may hold only because the model can do little. It is empty if there is no such proof or cause.
func (c *Check) suspicion() string {
	proved := slices.ContainsFunc(c.Result.Answers, func(answer model.Answer) bool {
		return answer.Verdict == model.Holds && answer.Witness == nil && (answer.Question.Role == model.Property || answer.Question.Role == model.Law)
	})
	idle, all := len(c.Result.Idle), len(c.Model.Moves)
	switch {
	case !proved:
		return ""
	case idle > 0 && idle == all:
		return "no move can ever fire"
	case still(c.Result.Census):
		return "no move ever changes the state"
	case 2*idle > all && all > 0:
		return fmt.Sprintf("%s of the %s never fire", humanize.Comma(int64(idle)), moves(all))
	}
	return ""
}
