package report

import (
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

// Answer is a verdict with its witness or proof. It is empty for what Closing gives in brief.
func (t Text) Answer(c *Check, answer model.Answer) string {
	if c.inBrief(answer.Question) || c.folds(answer) {
		return ""
	}
	p := t.printer()
	p.line()
	p.verdict(c, answer)
	p.indented("  ", func() {
		if text := claim(answer.Question); text != "" {
			p.line(faint.of(text))
		}
		p.caveats(c, answer)
		if answer.Witness != nil {
			p.trace(c.Model, answer.Witness, ending(answer))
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

// folds reports whether an answer shares a line with its like, because it was not asked for and found nothing.
func (c *Check) folds(answer model.Answer) bool {
	return automatic(answer.Question) && !c.Narrowed && statusOfAnswer(answer) != Finding && answer.Remark == "" && len(answer.Proof) == 0
}

func (p *printer) caveats(c *Check, answer model.Answer) {
	p.inductionHint(answer)
	for _, text := range remarks(answer) {
		p.line(yellow.of(text))
	}
	if line := c.acceptingScope(answer); line != "" {
		p.line(plain.of(acceptBounds), bold.of(line))
	}
}

func (p *printer) verdict(c *Check, answer model.Answer) {
	tone := toneOf(answer)
	p.line(tone.ink().of(tone.mark()+" "), bold.of(subject(answer.Question)), plain.of("  "),
		tone.ink().of(c.Verdict(answer)), bracketed(c.credit(answer)))
}

// bracketed sets apart what differs from run to run: methods and times.
func bracketed(text string) span {
	if text == "" {
		return span{}
	}
	return faint.of("  [" + text + "]")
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
