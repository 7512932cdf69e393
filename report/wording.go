package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"bmc/system/model"
)

// This file has the sentences that the text report and the page share.

// tone is how an answer should strike the reader.
type tone string

const (
	good        tone = "good"
	goodSoFar   tone = "bounded"
	bad         tone = "bad"
	undecided   tone = "open"
	caution     tone = "caution"
	information tone = "information"
)

func (t tone) mark() string {
	return map[tone]string{good: "✓", goodSoFar: "~", bad: "✗", undecided: "?", caution: "!", information: "·"}[t]
}

func toneOf(answer model.Answer) tone {
	switch status := statusOfAnswer(answer); {
	case answer.Question.Role.Informative():
		return information
	case status == Finding:
		return bad
	case status == Open:
		return undecided
	case answer.Verdict == model.Bounded:
		return goodSoFar
	}
	return good
}

// title names what was checked.
func (c *Check) title() string {
	switch {
	case c.Model.Module != "":
		return "module " + c.Model.Module + " in " + c.Model.File
	case c.Model.Claims != "" && filepath.Dir(c.Model.Claims) == filepath.Dir(c.Model.File):
		return c.Model.File + " with " + filepath.Base(c.Model.Claims)
	case c.Model.Claims != "":
		return c.Model.File + " with " + c.Model.Claims
	}
	return c.Model.File
}

func (c *Check) scope() string {
	return strings.Join(each(c.Model.Scope, func(s model.Setting) string { return s.Name + " = " + s.Value }), ", ")
}

// subject names a question.
func subject(q *model.Question) string {
	switch q.Role {
	case model.Law:
		return "law " + q.Name
	case model.Gap:
		return "gap " + q.Name
	case model.DeadEnd:
		return "dead end"
	case model.Cut:
		return "scope exceeded"
	}
	return q.Name
}

// claim says what a question asks, in its author's words.
func claim(q *model.Question) string {
	switch {
	case q.Role == model.Gap || q.Keyword == "deterministic" || q.Keyword == "terminates" || q.Keyword == "deadlock":
		return q.Description // a sentence by itself
	case q.Role != model.Property || q.Description == "":
		return ""
	}
	return q.Keyword + ": " + q.Description
}

// verdict says what is known about a question and what that is worth.
func (c *Check) verdict(answer model.Answer) string {
	return c.bareVerdict(answer) + assumption(answer.Question)
}

func assumption(q *model.Question) string {
	if len(q.Fair) == 0 {
		return ""
	}
	return ", assuming fair " + Abridged(fairNames(q), 6)
}

func (c *Check) bareVerdict(answer model.Answer) string {
	q := answer.Question
	sought := q.Modality == model.Possible || q.Role.Informative()
	switch {
	case answer.Verdict == model.NotApplicable:
		return "n/a: " + answer.Reason
	case answer.Verdict == model.Unknown:
		return unknownVerdict(answer, sought)
	case answer.Verdict == model.Bounded && sought:
		return "not reached within " + moves(c.Options.Bound)
	case answer.Verdict == model.Bounded:
		return "holds up to " + moves(c.Options.Bound)
	case answer.Witness != nil:
		return witnessedVerdict(answer)
	}
	return c.provedVerdict(q)
}

func unknownVerdict(answer model.Answer, sought bool) string {
	text := "unknown"
	if reason, _, _ := strings.Cut(answer.Reason, "\n"); reason != "" {
		text += ": " + reason
	}
	switch {
	case answer.Depth < 0:
		return text
	case sought:
		return text + "; not reached within " + moves(answer.Depth)
	}
	return text + "; no violation within " + moves(answer.Depth)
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
	scoped := ""
	if c.Model.Language == model.Spec {
		scoped = " within the scope"
	}
	switch {
	case q.Role.Informative():
		return "never reached"
	case q.Modality == model.Possible:
		return "fails: no run of any length reaches it" + scoped
	}
	return "holds for runs of any length" + scoped
}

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
	if answer.Method == "explicit" {
		means = "explicit search"
	} else if command := strings.Fields(c.Options.Solver); len(command) > 0 {
		means += " through " + filepath.Base(command[0])
	}
	return fmt.Sprintf("%s by %s, %s", verb, means, seconds(answer.Elapsed))
}

// ending says what is special about the place where a witness ends, if the verdict leaves that unsaid.
func ending(answer model.Answer) string {
	switch q, loop := answer.Question, answer.Witness.Loop; {
	case loop != model.NoLoop:
		return fmt.Sprintf("back in the state before move %d: this can repeat for ever, and never meets the goal", loop+1)
	case q.Modality == model.Live:
		return "stuck: no run from here reaches the goal"
	case q.Modality == model.Inevitable:
		return "stopped: no move leads on from here, and the goal is not met"
	case q.Role == model.DeadEnd:
		return "dead end: no move is on offer here"
	case q.Role == model.Gap:
		return q.Name + " is on offer here, and has no next state"
	case q.Role == model.Cut:
		return "a move from here would leave the scope"
	case q.Keyword == "deadlock":
		return "deadlock: no thread can move, and not all have finished"
	}
	return ""
}

// action says what a step does: a Writ move's name, or a Spec call and its outcome.
func action(step model.Step) string {
	text := step.Move
	if len(step.Args) > 0 {
		text += arguments(step.Args)
	}
	if step.Outcome != "" {
		text += " " + step.Outcome
	}
	return text
}

func arguments(args []model.Binding) string {
	return "(" + strings.Join(each(args, func(arg model.Binding) string { return arg.Name + " = " + valueText(arg.Value) }), ", ") + ")"
}

func valueText(value *model.Value) string {
	if value.Shape == model.Vacant {
		return "vacant"
	}
	return value.Text
}

func moves(n int) string { return counted(n, "move") }

func counted(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

func seconds(elapsed time.Duration) string { return fmt.Sprintf("%.2fs", elapsed.Seconds()) }

// Abridged lists names, leaving out the middle where there are more than most.
func Abridged(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s, …, %s (%d in all)", strings.Join(names[:most-2], ", "), names[len(names)-1], len(names))
}

func fairNames(q *model.Question) (names []string) {
	for _, fair := range q.Fair {
		names = append(names, fair.Name)
	}
	return names
}
