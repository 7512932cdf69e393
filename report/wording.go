package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"bmc/system/model"
)

// This file and verdict.go have the sentences that the text report and the page share.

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
	case answer.Question.Role.Informative(), answer.Question.Role == model.Vacuity && status == Open:
		return information
	case status == Finding:
		return bad
	case status == Open:
		return undecided
	case answer.Remark != "":
		return caution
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

// scope lists the bounds that are part of the model, and then those that are only where the search starts.
func (c *Check) scope() string {
	var parts []string
	if stated := c.bounds(true); len(stated) > 0 {
		parts = append(parts, settingsText(stated))
	}
	if unstated := c.bounds(false); len(unstated) > 0 {
		parts = append(parts, "widened as needed from "+settingsText(unstated))
	}
	return strings.Join(parts, "; ")
}

func (c *Check) bounds(stated bool) []model.Setting {
	return slices.DeleteFunc(slices.Clone(c.Model.Scope), func(s model.Setting) bool { return s.Stated != stated })
}

const acceptBounds = "to accept these bounds, write: "

// acceptingScope is the line that makes an answer's narrow bounds part of the model, or empty if it has none.
func (c *Check) acceptingScope(answer model.Answer) string {
	if len(answer.Narrow) == 0 {
		return ""
	}
	return "SCOPE " + settingsText(append(c.bounds(true), answer.Narrow...))
}

func settingsText(settings []model.Setting) string {
	return strings.Join(each(settings, func(s model.Setting) string { return s.Name + " = " + s.Value }), ", ")
}

// subject names a question.
func subject(q *model.Question) string {
	switch q.Role {
	case model.Law:
		return "law " + q.Name
	case model.Gap:
		return "gap " + q.Name
	case model.Enabling:
		return "move " + q.Name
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
	case q.Role == model.Gap || automatic(q) || q.Keyword == "deadlock":
		return q.Description // a sentence by itself
	case q.Role != model.Property || q.Description == "":
		return ""
	}
	return q.Keyword + ": " + q.Description
}

// ending says what is special about the place where a witness ends, if the verdict leaves that unsaid.
func ending(answer model.Answer) string {
	switch q, loop := answer.Question, answer.Witness.Loop; {
	case loop != model.NoLoop:
		return backAt(loop) + ": this can repeat for ever, and never meets the goal"
	case q.Modality == model.Live:
		return "stuck: no run from here reaches the goal"
	case q.Keyword == "eventually":
		return "stopped: no thread or FAIR step can move, and the goal is not met"
	case q.Modality == model.Inevitable:
		return "stopped: no move leads on from here, and the goal is not met"
	case q.Role == model.DeadEnd:
		return "dead end: no move is on offer here"
	case q.Role == model.Gap:
		return q.Name + " is on offer here, and has no next state"
	case q.Role == model.Enabling:
		return q.Name + " can fire here"
	case q.Role == model.Cut:
		return "a move from here would leave the scope"
	case q.Keyword == "deadlock":
		return "deadlock: no thread can move, and not all have finished"
	}
	return ""
}

func backAt(loop int) string { return fmt.Sprint("back in the state before move ", loop+1) }

// action says what a step does: a move's name, or a call and its outcome.
func action(step model.Step) string {
	text := cmp.Or(step.Label, step.Move)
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
