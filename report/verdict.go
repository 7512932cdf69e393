package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bmc/system/model"
)

// Verdict says what is known about a question and what that is worth.
func (c *Check) Verdict(answer model.Answer) string {
	text := c.bareVerdict(answer) + assumption(answer.Question)
	if n := len(answer.Reached); n > 0 {
		text += "; runs are cut at the stated " + english.PluralWord(n, "bound", "") + " " + settingsText(answer.Reached)
	}
	return text
}

func assumption(q *model.Question) string {
	var parts []string
	if names := fairNames(q, false); len(names) > 0 {
		parts = append(parts, "fair "+Abridged(names, 6))
	}
	if names := fairNames(q, true); len(names) > 0 {
		parts = append(parts, "weakly fair "+Abridged(names, 6))
	}
	if len(parts) == 0 {
		return ""
	}
	return ", assuming " + strings.Join(parts, " and ")
}

// fairNames names a question's strong or weak assumptions. Those for each choice of a step's arguments may share a name.
func fairNames(q *model.Question, weak bool) []string {
	var names groups
	for _, fair := range q.Fair {
		if fair.Weak == weak {
			names.add(fair.Name, "")
		}
	}
	return each(names.inOrder, func(g *group) string { return g.key })
}

func (c *Check) bareVerdict(answer model.Answer) string {
	q := answer.Question
	sought := q.Modality == model.Possible || q.Role.Informative()
	switch {
	case answer.Verdict == model.NotApplicable:
		return "n/a: " + answer.Reason
	case answer.Verdict == model.Unknown:
		return unknownVerdict(answer, sought)
	case partial(answer):
		return c.partialVerdict(answer, sought)
	case answer.Verdict == model.Bounded && sought:
		return "not reached within " + moves(c.Options.Bound)
	case answer.Verdict == model.Bounded:
		return "holds up to " + moves(c.Options.Bound)
	case answer.Witness != nil && answer.Extent != nil && answer.Extent.Loose:
		return witnessedVerdict(answer) + ", with " + members(answer.Extent) + " (fewer may do)"
	case answer.Witness != nil && answer.Extent != nil:
		return witnessedVerdict(answer) + ", with " + members(answer.Extent) + ", the fewest that show it"
	case answer.Witness != nil:
		return witnessedVerdict(answer)
	case answer.Extent != nil:
		return fmt.Sprintf("%s, with any number of members of %s from %d up", c.provedVerdict(q), answer.Extent.Type, answer.Extent.Members)
	}
	return c.provedVerdict(q)
}

func members(extent *model.Extent) string {
	return counted(extent.Members, "member") + " of " + extent.Type
}

func noWitness(sought bool) string {
	if sought {
		return "not reached"
	}
	return "no violation"
}

func unknownVerdict(answer model.Answer, sought bool) string {
	text := "unknown"
	if reason, _, _ := strings.Cut(answer.Reason, "\n"); reason != "" {
		text += ": " + reason
	}
	if answer.Depth < 0 {
		return text
	}
	return text + "; " + noWitness(sought) + " within " + moves(answer.Depth)
}

func (c *Check) partialVerdict(answer model.Answer, sought bool) string {
	text := "bounded: " + noWitness(sought)
	if c.Options.Bound != model.Unbounded {
		text += " within " + moves(c.Options.Bound)
	}
	if answer.Extent != nil {
		text += " with up to " + members(answer.Extent)
	}
	if len(answer.Narrow) > 0 {
		text += " as far as " + settingsText(answer.Narrow) + ", which the module does not state"
	}
	return text
}

func witnessedVerdict(answer model.Answer) string {
	q, length := answer.Question, len(answer.Witness.Steps)
	if loop := answer.Witness.Loop; loop != model.NoLoop {
		if loop == 0 {
			return "fails: a loop of " + moves(length) + " from the initial state"
		}
		return "fails: a loop of " + moves(length-loop) + " after " + moves(loop)
	}
	var text string
	switch {
	case q.Role == model.Enabling:
		text = "can fire " + reached("after", length)
	case q.Role.Informative():
		text = "reached " + reached("in", length)
	case q.Modality == model.Possible:
		text = "holds: reached " + reached("in", length)
	case q.Modality == model.Live:
		text = "fails: stuck " + reached("after", length)
	case q.Modality == model.Inevitable:
		text = "fails: a run stops " + reached("after", length)
	default:
		text = "fails " + reached("in", length)
	}
	switch {
	case length == 0:
		return text
	case answer.Shortest:
		return text + " (shortest)"
	}
	return text + " (a shorter run may exist)"
}

func reached(preposition string, length int) string {
	if length == 0 {
		return "in the initial state"
	}
	return preposition + " " + moves(length)
}

func (c *Check) provedVerdict(q *model.Question) string {
	switch {
	case q.Role == model.Enabling:
		return "never fires"
	case q.Role.Informative():
		return "never reached"
	case q.Modality == model.Possible:
		return "fails: no run of any length reaches it" + c.withinScope()
	}
	return "holds for runs of any length" + c.withinScope()
}

// withinScope qualifies a proof about a model that states bounds.
func (c *Check) withinScope() string {
	if len(c.bounds(true)) == 0 {
		return ""
	}
	return " within the scope"
}

// remarks are the lines of an answer's reason, unless its verdict gives that, and those of its remark.
func remarks(answer model.Answer) []string {
	text := answer.Remark
	if answer.Verdict != model.Unknown && answer.Verdict != model.NotApplicable {
		text = answer.Reason + "\n" + text
	}
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return line == "" })
}

// solverless has the methods that need no solver, as they read in a sentence.
var solverless = map[string]string{"explicit": "explicit search", "walks": "random walks", "diagrams": "decision diagrams"}

// credit says what settled a question and when, or is empty if nothing did.
func (c *Check) credit(answer model.Answer) string {
	if answer.Method == "" || answer.Verdict == model.Unknown || answer.Verdict == model.NotApplicable {
		return ""
	}
	verb, means := "proved", answer.Method
	if answer.Witness != nil {
		verb = "found"
	} else if answer.Verdict == model.Bounded {
		verb = "checked"
	}
	if words, ok := solverless[means]; ok {
		means = words
	} else if name := c.solverName(); name != "" {
		means += " through " + name
	}
	return fmt.Sprintf("%s by %s, %s", verb, means, seconds(answer.Elapsed))
}

// solverName is the program in the solver's command line: its last word before any flag, since "nice z3" runs z3.
func (c *Check) solverName() string {
	name := ""
	for _, word := range strings.Fields(c.Options.Solver) {
		if strings.HasPrefix(word, "-") || strings.Contains(word, "=") && name != "" {
			break
		}
		name = filepath.Base(word)
	}
	return name
}
