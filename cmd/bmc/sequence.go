package main

import (
	"slices"
	"time"

	"bmc"
	"bmc/report"
	"bmc/system/model"
)

// patience is how long a settled verdict waits for earlier ones. So a quick run reads in the order of the
// file, every time, and a hard question holds nothing back for long.
var patience = time.Second

// sequence prints the text reports of checks that run side by side.
type sequence struct {
	console  *console
	text     report.Text
	sections []*section
	// last is the section that was printed from last.
	last *section
}

// section is the part of the output that belongs to one check.
type section struct {
	check *report.Check
	// unprinted has the questions still to print, in order, and settled the answers to some of them.
	unprinted []*model.Question
	settled   map[*model.Question]*model.Answer
	// finished says that the check has ended, and closed that its summary is printed.
	introduced, finished, closed bool
}

// printText prints events until their channel is closed.
func printText(c *console, checks []*report.Check, events <-chan bmc.Event) {
	s := &sequence{console: c, text: c.text()}
	byCheck := map[*report.Check]*section{}
	for _, check := range checks {
		byCheck[check] = &section{check: check, unprinted: slices.Clone(check.Questions), settled: map[*model.Question]*model.Answer{}}
		s.sections = append(s.sections, byCheck[check])
	}
	var overdue <-chan time.Time
	for {
		select {
		case e, open := <-events:
			if !open {
				s.flush(true)
				return
			}
			if section := byCheck[e.Check]; e.Answer == nil {
				section.finish()
			} else {
				section.settled[e.Answer.Question] = e.Answer
			}
			if s.flush(false); !slices.ContainsFunc(s.sections, (*section).waiting) {
				overdue = nil
			} else if overdue == nil {
				overdue = time.After(patience)
			}
		case <-overdue:
			s.flush(true)
			overdue = nil
		}
	}
}

// finish also takes the answers that the engine gave up on without a word.
func (s *section) finish() {
	s.finished = true
	answers := map[*model.Question]*model.Answer{}
	for _, answer := range s.check.Result.Answers {
		answers[answer.Question] = &answer
	}
	for _, q := range s.unprinted {
		s.settled[q] = answers[q]
	}
}

func (s *section) waiting() bool { return len(s.settled) > 0 || s.finished && !s.closed }

// flush prints what is next in turn, or all that is ready.
func (s *sequence) flush(outOfTurn bool) {
	for _, section := range s.sections {
		if outOfTurn {
			section.unprinted = slices.DeleteFunc(section.unprinted, func(q *model.Question) bool { return s.printAnswer(section, q) })
		}
		for len(section.unprinted) > 0 && s.printAnswer(section, section.unprinted[0]) {
			section.unprinted = section.unprinted[1:]
		}
		if section.finished && !section.closed {
			s.print(section, s.text.Closing(section.check))
			section.closed = true
		}
		if !section.closed && !outOfTurn {
			return
		}
	}
}

// printAnswer prints the answer to a question, and reports whether there is one yet.
func (s *sequence) printAnswer(section *section, q *model.Question) bool {
	answer := section.settled[q]
	if answer != nil {
		s.print(section, s.text.Answer(section.check, *answer))
		delete(section.settled, q)
	}
	return answer != nil
}

// print puts text under its section's heading.
func (s *sequence) print(section *section, text string) {
	if text == "" {
		return
	}
	if s.last != section {
		text = s.text.Heading(section.check, section.introduced) + text
		if s.last != nil {
			text = "\n\n" + text
		}
	}
	s.last, section.introduced = section, true
	s.console.print(text)
}

// printJSON prints a line for each check, in order, as soon as it and those before it have finished.
func printJSON(c *console, checks []*report.Check, events <-chan bmc.Event) error {
	finished := map[*report.Check]bool{}
	for _, check := range checks {
		for !finished[check] {
			e := <-events
			finished[e.Check] = e.Answer == nil
		}
		if err := report.WriteJSON(c, check); err != nil {
			return err
		}
	}
	return nil
}
