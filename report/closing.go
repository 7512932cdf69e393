package report

import (
	"fmt"
	"slices"
	"strings"

	"bmc/system/model"
)

// Closing ends the report on a finished check: automatic questions, admissions, information, a hint and the summary.
func (t Text) Closing(c *Check) string {
	var out strings.Builder
	for _, paragraph := range []func(*printer, *Check){
		(*printer).folded, (*printer).admissions, (*printer).information, (*printer).hint, (*printer).summary,
	} {
		p := t.printer()
		if paragraph(p, c); p.Len() > 0 {
			out.WriteString("\n" + p.String())
		}
	}
	return out.String()
}

// folded gives the automatic questions that found nothing a line for each verdict.
func (p *printer) folded(c *Check) {
	var alike groups
	samples := map[string]model.Answer{}
	for _, answer := range c.Result.Answers {
		if c.folds(answer) {
			key := string(toneOf(answer)) + c.foldedVerdict(answer)
			alike.add(key, answer.Question.Name)
			samples[key] = answer
		}
	}
	for _, group := range alike.inOrder {
		answer := samples[group.key]
		tone, names := toneOf(answer), Abridged(group.members, 6)
		if answer.Verdict == model.Holds {
			names = kinds(group.members)
		}
		p.line(tone.ink().of(tone.mark()+" "), bold.of(names), plain.of("  "), tone.ink().of(c.foldedVerdict(answer)))
		p.indented("  ", func() { p.caveats(c, answer) })
	}
}

// foldedVerdict leaves out how a question holds, which differs between a proof and a witness.
func (c *Check) foldedVerdict(answer model.Answer) string {
	if answer.Verdict == model.Holds {
		return "all hold" + c.withinScope()
	}
	return c.Verdict(answer)
}

// kinds lists names such as fires.Put and fires.Get by what stands before the dot.
func kinds(names []string) string {
	var byKind groups
	for _, name := range names {
		kind, _, _ := strings.Cut(name, ".")
		byKind.add(kind, name)
	}
	return strings.Join(each(byKind.inOrder, func(g *group) string {
		if len(g.members) == 1 {
			return g.members[0]
		}
		return fmt.Sprintf("%s.* (%d)", g.key, len(g.members))
	}), ", ")
}

func (p *printer) admissions(c *Check) { p.notes(c.admissionNotes()) }

func (p *printer) notes(notes []note) {
	for _, n := range notes {
		p.line(n.tone.ink().of(n.tone.mark()+" "), bold.of(n.subject), plain.of("  "), n.tone.ink().of(n.text))
		for _, detail := range n.details {
			p.line(plain.of("    " + detail))
		}
	}
}

// note is a line of the report that answers no question.
type note struct {
	tone          tone
	subject, text string
	details       []string
}

func (c *Check) admissionNotes() []note {
	var notes []note
	for _, a := range c.unadmitted() {
		notes = append(notes, note{tone: bad, subject: "unadmitted", text: fmt.Sprintf("%s can break law %s; if that is meant, claim (accept %[1]s %[2]s)", a.Move, a.Law)})
	}
	for _, a := range c.stale() {
		notes = append(notes, note{tone: bad, subject: "stale", text: fmt.Sprintf("%s cannot break law %s, so (accept %[1]s %[2]s) can go", a.Move, a.Law)})
	}
	return notes
}

func (p *printer) information(c *Check) {
	lead := func(name, text string) { p.line(plain.of(information.mark()+" "), bold.of(name), plain.of("  "+text)) }
	// Gaps that nothing reaches come in hundreds, so those with one verdict share a line.
	var unreached groups
	for _, answer := range c.Result.Answers {
		if q := answer.Question; c.inBrief(q) && q.Role == model.Gap && answer.Witness == nil {
			unreached.add(c.Verdict(answer), q.Name)
		}
	}
	for _, group := range unreached.inOrder {
		lead("gap "+Abridged(group.members, 5), group.key)
	}
	for _, answer := range c.Result.Answers {
		q := answer.Question
		if !c.inBrief(q) || q.Role == model.Gap && answer.Witness == nil || q.Role == model.Cut && c.isForEveryScope() {
			continue
		}
		text := c.Verdict(answer)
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
	p.notes(c.spaceNotes())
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
	case c.Model.Module != "":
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
	ink := c.Status().ink()
	if ink == green && c.suspicion() != "" {
		ink = yellow
	}
	p.line(ink.of(c.tally()), bracketed(c.effort()))
}

// tally counts the verdicts, and says what keeps them from meaning all that they seem to.
func (c *Check) tally() string {
	if c.Unread != "" {
		return "Nothing was checked: " + c.Unread
	}
	counts := map[string]int{"unadmitted": len(c.unadmitted()), "stale": len(c.stale())}
	bounded, unreached := "clear up to "+moves(c.Options.Bound), "not reached"
	for _, answer := range c.Result.Answers {
		switch {
		case !c.counts(answer):
		case answer.Verdict == model.Holds:
			counts["held"]++
		case answer.Verdict == model.Fails:
			counts["failed"]++
		case answer.Verdict != model.Bounded || partial(answer):
			counts[answer.Verdict.String()]++
		case answer.Question.Modality == model.Possible:
			counts[unreached]++
		default:
			counts[bounded]++
		}
	}
	text := tallied(counts, "failed", "n/a", "unadmitted", "stale", "unknown", "bounded", unreached, bounded, "held")
	var caveats []string
	if slices.ContainsFunc(c.Result.Answers, showsCut) && !c.isForEveryScope() {
		caveats = append(caveats, "the scope cuts some runs")
	}
	if suspicion := c.suspicion(); suspicion != "" {
		caveats = append(caveats, suspicion)
	}
	if c.uncounted() {
		caveats = append(caveats, strings.TrimSuffix("the states were not counted: "+c.Result.Uncounted, ": "))
	}
	if len(caveats) > 0 {
		text += ", but " + strings.Join(caveats, ", and ")
	}
	return text
}

// isForEveryScope reports whether no bound is stated and none is left that matters, so that a cut is no news.
func (c *Check) isForEveryScope() bool {
	return len(c.Model.Scope) > 0 && len(c.bounds(true)) == 0 && !c.onlyInformation() &&
		!slices.ContainsFunc(c.Result.Answers, func(answer model.Answer) bool { return c.StatusOf(answer) == Open })
}

func showsCut(answer model.Answer) bool {
	return len(answer.Reached) > 0 || answer.Question.Role == model.Cut && answer.Verdict == model.Fails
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
	if c.Result.Solver == "" {
		return seconds(c.Result.Elapsed)
	}
	return c.Result.Solver + ", " + seconds(c.Result.Elapsed)
}
