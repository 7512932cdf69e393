package report

import (
	"cmp"
	"io"
	"strings"

	"bmc/report/compare"
	"bmc/system/model"
)

// Comparison is the finished checks of an old and a new model against the same claims.
type Comparison struct {
	Old, New *Check
	rows     []compare.Row
}

// Compare pairs the answers of two finished checks.
func Compare(old, updated *Check) *Comparison {
	c := &Comparison{Old: old, New: updated}
	if c.unread() == "" {
		c.rows = compare.Answers(old.Result.Answers, updated.Result.Answers)
	}
	return c
}

func (c *Comparison) unread() string { return cmp.Or(c.Old.Unread, c.New.Unread) }

// Status is the exit status that a comparison calls for. Only a loss is a finding.
func (c *Comparison) Status() Status {
	status := Worst(StatusOfError(c.Old.Err), StatusOfError(c.New.Err))
	if c.unread() != "" {
		return Worst(status, Open)
	}
	for _, row := range c.rows {
		switch toneOfRow(row) {
		case bad:
			status = Worst(status, Finding)
		case undecided:
			status = Worst(status, Open)
		}
	}
	return status
}

func toneOfRow(row compare.Row) tone {
	switch {
	case row.Outcome == compare.Lost:
		return bad
	case row.Outcome == compare.Preserved || row.Outcome == compare.Gained:
		return good
	case row.Outcome == compare.Bounded && row.Question().Modality != model.Possible && !partial(*row.Old) && !partial(*row.New):
		return goodSoFar
	}
	return undecided
}

// shownTone is a row's tone in the report. A new law is gained whatever its verdict, and counts for nothing
// in the exit status, but it is marked as good only if it holds.
func shownTone(row compare.Row) tone {
	switch {
	case row.Old != nil:
		return toneOfRow(row)
	case row.New.Verdict == model.Fails:
		return caution
	}
	return toneOf(*row.New)
}

// Comparison is the whole report on a comparison: a line for each row, then the witness of each loss and of
// each new law that is violated.
func (t Text) Comparison(c *Comparison) string {
	p := t.printer()
	p.line(faint.of("old "), bold.of(c.Old.title()))
	p.line(faint.of("new "), bold.of(c.New.Model.File))
	p.line()
	if c.unread() != "" {
		p.line(yellow.of("Nothing was compared: " + c.unread()))
		return p.String()
	}
	if len(c.rows) == 0 {
		p.line(plain.of(c.whyEmpty()))
		return p.String()
	}

	counts := map[string]int{}
	width := widthOf(each(c.rows, func(row compare.Row) string { return subject(row.Question()) }))
	for _, row := range c.rows {
		tone, label := shownTone(row), row.Outcome.String()
		counts[label]++
		if row.Outcome == compare.Lost {
			label = strings.ToUpper(label)
		}
		p.line(tone.ink().of(tone.mark()+" "+padded(label, len("preserved"))+"  "),
			bold.of(padded(subject(row.Question()), width)), plain.of("  "+c.sides(row)))
	}
	for _, row := range c.rows {
		if (row.Outcome == compare.Lost || row.Old == nil) && row.New != nil && row.New.Witness != nil {
			p.line()
			p.line(faint.of("In " + c.New.Model.File + ":"))
			p.WriteString(strings.TrimPrefix(t.Answer(c.New, *row.New), "\n"))
		}
	}
	p.line()
	p.line(c.Status().ink().of(tallied(counts, "lost", "unknown", "bounded", "gained", "preserved")))
	return p.String()
}

// whyEmpty explains a comparison without rows.
func (c *Comparison) whyEmpty() string {
	switch {
	case c.Old.asks(model.Property):
		return "No property that was asked holds in either model, so none was lost or gained."
	case c.Old.Model.Claims != "":
		return "No law is in either model, and no property is in " + c.Old.Model.Claims + "."
	}
	return "No law is in either model, and no property was asked. --claims names the properties."
}

// sides says how a row stands in each model.
func (c *Comparison) sides(row compare.Row) string {
	brief := func(check *Check, answer *model.Answer) string {
		switch {
		case answer == nil:
			return "absent"
		case answer.Verdict == model.Holds || answer.Verdict == model.Fails:
			return answer.Verdict.String()
		}
		return check.bareVerdict(*answer)
	}
	text := brief(c.Old, row.Old) + " → " + brief(c.New, row.New)
	if row.Rewritten {
		text += ", but with another body"
	}
	return text + assumption(row.Question())
}

// WriteJSON writes a comparison as one line of JSON.
func (c *Comparison) WriteJSON(w io.Writer) error {
	side := func(answer *model.Answer) any {
		if answer == nil {
			return nil
		}
		return c.Old.answerJSON(*answer)
	}
	var properties, laws []object
	for _, row := range c.rows {
		q := row.Question()
		sides := object{{"status", row.Outcome.String()}, {"old", side(row.Old)}, {"new", side(row.New)}}
		if q.Role == model.Law {
			laws = append(laws, append(object{{"name", q.Name}, {"rewritten", row.Rewritten}}, sides...))
		} else {
			properties = append(properties, append(propertyJSON(q), sides...))
		}
	}
	return writeLine(w, object{
		{"format", jsonFormat}, {"old", c.Old.Model.File}, {"new", c.New.Model.File},
		{"engine", c.Old.Options.Engine.String()},
		{"solver", textOrNull(cmp.Or(c.Old.Result.Solver, c.New.Result.Solver))},
		{"bound", c.Old.boundJSON()},
		{"properties", list(properties)}, {"equations", list(laws)},
		{"warnings", warningsJSON(c.Old.Model, c.New.Model)},
		{"error", textOrNull(cmp.Or(c.Old.trouble(), c.New.trouble()))},
		{"exit", c.Status()},
	})
}
