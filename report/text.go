package report

import (
	"fmt"
	"strings"

	"bmc/system/model"
)

// Text writes the report for a terminal, in pieces, so that verdicts can appear as they are settled.
type Text struct {
	Colour bool
}

func (t Text) printer() *printer { return &printer{colour: t.Colour} }

// Heading introduces a model. It is repeated, as resumed, when another model's output came between.
func (t Text) Heading(c *Check, resumed bool) string {
	p := t.printer()
	if resumed {
		p.line(bold.of(c.title()), faint.of(", continued"))
		return p.String()
	}
	p.line(bold.of(c.title()))
	if len(c.Model.Scope) > 0 {
		p.line(plain.of("scope: " + c.scope()))
	}
	return p.String()
}

// Answer is a verdict with its witness or proof. It is empty for information that Closing gives in brief.
func (t Text) Answer(c *Check, answer model.Answer) string {
	if c.inBrief(answer.Question) {
		return ""
	}
	p := t.printer()
	p.line()
	p.verdict(c, answer)
	p.indented("  ", func() {
		if text := claim(answer.Question); text != "" {
			p.line(faint.of(text))
		}
		if answer.Witness != nil {
			p.witness(c.Model.Language, answer)
		}
		if len(answer.Proof) > 0 {
			p.line()
			p.line(faint.of("proof"))
		}
		for _, part := range answer.Proof {
			p.line(plain.of("  " + part))
		}
	})
	return p.String()
}

// inBrief reports whether a question gets only a line, because it is information beside what was asked.
func (c *Check) inBrief(q *model.Question) bool {
	if !q.Role.Informative() {
		return false
	}
	return !c.onlyInformation() || q.Role == model.Gap && !c.Narrowed
}

func (p *printer) verdict(c *Check, answer model.Answer) {
	tone := toneOf(answer)
	p.line(tone.ink().of(tone.mark()+" "), bold.of(subject(answer.Question)), plain.of("  "),
		tone.ink().of(c.verdict(answer)), bracketed(c.credit(answer)))
}

// bracketed sets apart what differs from run to run: methods and times.
func bracketed(text string) span {
	if text == "" {
		return span{}
	}
	return faint.of("  [" + text + "]")
}

// Closing ends the report on a finished check: admissions, information, a hint and the summary.
func (t Text) Closing(c *Check) string {
	var out strings.Builder
	for _, paragraph := range []func(*printer, *Check){
		(*printer).admissions, (*printer).information, (*printer).hint, (*printer).summary,
	} {
		p := t.printer()
		if paragraph(p, c); p.Len() > 0 {
			out.WriteString("\n" + p.String())
		}
	}
	return out.String()
}

func (p *printer) admissions(c *Check) {
	for _, note := range c.admissionNotes() {
		p.line(red.of(bad.mark()+" "), bold.of(note.subject), plain.of("  "), red.of(note.text))
	}
}

type note struct{ subject, text string }

func (c *Check) admissionNotes() []note {
	var notes []note
	for _, a := range c.unadmitted() {
		notes = append(notes, note{"unadmitted", fmt.Sprintf("%s can break law %s; if that is meant, claim (accept %[1]s %[2]s)", a.Move, a.Law)})
	}
	for _, a := range c.stale() {
		notes = append(notes, note{"stale", fmt.Sprintf("%s cannot break law %s, so (accept %[1]s %[2]s) can go", a.Move, a.Law)})
	}
	return notes
}

func (p *printer) information(c *Check) {
	lead := func(name, text string) { p.line(plain.of(information.mark()+" "), bold.of(name), plain.of("  "+text)) }
	// Gaps that nothing reaches come in hundreds, so those with one verdict share a line.
	var unreached groups
	for _, answer := range c.Result.Answers {
		if q := answer.Question; c.inBrief(q) && q.Role == model.Gap && answer.Witness == nil {
			unreached.add(c.verdict(answer), q.Name)
		}
	}
	for _, group := range unreached.inOrder {
		lead("gap "+Abridged(group.members, 5), group.key)
	}
	for _, answer := range c.Result.Answers {
		q := answer.Question
		if !c.inBrief(q) || q.Role == model.Gap && answer.Witness == nil {
			continue
		}
		text := c.verdict(answer)
		if answer.Witness != nil && len(answer.Witness.Steps) > 0 {
			text += ": " + Abridged(each(answer.Witness.Steps, action), 6)
		}
		lead(subject(q), text)
		if q.Role == model.Gap {
			p.line(faint.of("  " + q.Description))
		} else if q.Role == model.Cut && answer.Witness != nil {
			for _, fact := range answer.Witness.Evidence.Because {
				p.line(faint.of("  " + fact))
			}
			p.line(faint.of("  runs that leave the scope were not followed; --scope widens it"))
		}
	}
	if c.Model.Language == model.Spec && c.Narrowed && !c.asks(model.Cut) {
		lead("scope exceeded", "not asked; add --only scope-exceeded to see whether the scope cuts a run short")
	}
	for _, table := range c.queries() {
		lead("query "+table.Name, counted(len(table.Rows), "row")+" in the initial state")
		p.rows(table)
	}
}

func (p *printer) rows(table model.Table) {
	const most = 20
	for i, row := range table.Rows {
		if i == most {
			p.line(faint.of(fmt.Sprintf("    and %d more, which --json lists", len(table.Rows)-most)))
			break
		}
		p.line(plain.of("    " + rowText(table, row)))
	}
}

func rowText(table model.Table, row []string) string {
	if len(row) == 0 {
		return "true"
	}
	cells := make([]string, len(row))
	for i, member := range row {
		cells[i] = table.Columns[i] + " = " + member
	}
	return strings.Join(cells, ", ")
}

func (p *printer) hint(c *Check) {
	switch {
	case c.Narrowed || c.Unread != "" || c.asks(model.Property):
	case c.Model.Language == model.Spec:
		p.line(plain.of("This module asks nothing. Add INVARIANT name: condition, or POSSIBLE name: condition."))
	case len(c.Model.OtherClaims) > 0:
		p.line(plain.of("No property was asked. Beside the model are questions that you can pass with --claims:"))
		for _, path := range c.Model.OtherClaims {
			p.line(plain.of("  " + path))
		}
	default:
		p.line(plain.of("No property was asked. Try --never '(is ENTITY.ARROW VALUE)' or --possible likewise,"))
		p.line(plain.of("or write properties in a .claims file with the model's name."))
	}
}

func (p *printer) summary(c *Check) {
	p.line(c.Status().ink().of(c.tally()), bracketed(c.effort()))
}

// tally counts the verdicts, and says if a Spec scope keeps them from covering every run.
func (c *Check) tally() string {
	if c.Unread != "" {
		return "Nothing was checked: " + c.Unread
	}
	counts := map[string]int{"unadmitted": len(c.unadmitted()), "stale": len(c.stale())}
	bounded, unreached := "clear up to "+moves(c.Options.Bound), "not reached"
	onlyInformation, caveat := c.onlyInformation(), ""
	for _, answer := range c.Result.Answers {
		if answer.Question.Role == model.Cut && answer.Verdict == model.Fails {
			caveat = ", but the scope cuts some runs"
		}
		switch {
		case answer.Question.Role.Informative() && (!onlyInformation || answer.Verdict != model.Unknown):
		case answer.Verdict == model.Holds:
			counts["held"]++
		case answer.Verdict == model.Fails:
			counts["failed"]++
		case answer.Verdict == model.Bounded && answer.Question.Modality == model.Possible:
			counts[unreached]++
		case answer.Verdict == model.Bounded:
			counts[bounded]++
		default:
			counts[answer.Verdict.String()]++
		}
	}
	return tallied(counts, "failed", "n/a", "unadmitted", "stale", "unknown", unreached, bounded, "held") + caveat
}

func tallied(counts map[string]int, order ...string) string {
	var parts []string
	for _, label := range order {
		if counts[label] > 0 {
			parts = append(parts, fmt.Sprint(counts[label], " ", label))
		}
	}
	if len(parts) == 0 {
		return "No findings"
	}
	return strings.Join(parts, ", ")
}

// effort says what the check took.
func (c *Check) effort() string {
	var parts []string
	if census := c.Result.Census; census != nil {
		parts = append(parts, counted(int(census.States.Int64()), "state"), counted(int(census.Edges.Int64()), "edge"))
	}
	if c.Result.Solver != "" {
		parts = append(parts, c.Result.Solver)
	}
	return strings.Join(append(parts, seconds(c.Result.Elapsed)), ", ")
}

// groups gathers members by key, with the keys in the order in which they first came.
type groups struct {
	inOrder []*group
	byKey   map[string]*group
}

type group struct {
	key     string
	members []string
}

func (g *groups) add(key, member string) {
	if g.byKey == nil {
		g.byKey = map[string]*group{}
	}
	if g.byKey[key] == nil {
		g.byKey[key] = &group{key: key}
		g.inOrder = append(g.inOrder, g.byKey[key])
	}
	g.byKey[key].members = append(g.byKey[key].members, member)
}
