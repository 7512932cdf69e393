package report

import (
	"cmp"
	"context"
	_ "embed" // for the page's template, style and script
	"fmt"
	"html/template"
	"io"
	"slices"

	"bmc/system/model"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle template.CSS
	//go:embed page/page.js
	pageScript template.JS
)

// pageCheck and pageAnswer are what the template shows. The template escapes all of it.
type pageCheck struct {
	Title, Scope, Tally, Effort, Trouble string
	Answers                              []pageAnswer
	Queries                              []model.Table
}

type pageAnswer struct {
	Tone                                  tone
	Mark, Subject, Verdict, Credit, Claim string
	Details, Proof                        []string
	// Anchor names the section with the answer's trace, if it has one.
	Anchor   string
	Module   string
	Evidence model.Evidence
	Call     string

	answer     model.Answer
	structured bool
}

// WritePage writes one self-contained HTML page with the verdicts of finished checks and their traces. It holds one
// state at a time, and stops with the context's error.
func WritePage(ctx context.Context, w io.Writer, checks []*Check) error {
	page := struct {
		Title  string
		Style  template.CSS
		Script template.JS
		Checks []pageCheck
		Traced []pageAnswer
	}{Title: checks[0].Model.File, Style: pageStyle, Script: pageScript}

	for _, c := range checks {
		shown := pageCheck{Title: c.title(), Scope: c.scope(), Tally: c.tally(), Effort: c.effort(), Trouble: c.trouble(), Queries: c.queries()}
		for _, answer := range c.Result.Answers {
			row := c.pageAnswer(answer)
			if answer.Witness != nil {
				row.Anchor = fmt.Sprint("trace-", len(page.Traced)+1)
				page.Traced = append(page.Traced, row)
			}
			shown.Answers = append(shown.Answers, row)
		}
		for _, note := range append(c.admissionNotes(), c.spaceNotes()...) {
			shown.Answers = append(shown.Answers, pageAnswer{
				Tone: note.tone, Mark: note.tone.mark(), Subject: note.subject, Verdict: note.text, Details: note.details,
			})
		}
		page.Checks = append(page.Checks, shown)
	}

	// The traces of findings come first.
	rank := map[tone]int{bad: -1}
	slices.SortStableFunc(page.Traced, func(a, b pageAnswer) int { return rank[a.Tone] - rank[b.Tone] })

	parsed, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	out := newStream(ctx, w)
	out.err = cmp.Or(out.err, parsed.ExecuteTemplate(out.out, "page", page))
	out.write([]byte(`<script type="application/json" id="timelines">{`))
	for i, row := range page.Traced {
		if i > 0 && !out.next() {
			break
		}
		out.write(out.encode(row.Anchor), []byte(":"))
		out.timeline(row.structured, row.answer)
	}
	out.write([]byte("}</script>"))
	out.err = cmp.Or(out.err, parsed.ExecuteTemplate(out.out, "end", page))
	return out.flush()
}

func (c *Check) pageAnswer(answer model.Answer) pageAnswer {
	tone := toneOf(answer)
	row := pageAnswer{
		Tone: tone, Mark: tone.mark(), Subject: subject(answer.Question), Verdict: c.Verdict(answer),
		Credit: c.credit(answer), Claim: claim(answer.Question), Proof: answer.Proof, Module: c.Model.Module,
		Details: remarks(answer), answer: answer, structured: c.Model.Structured,
	}
	if line := c.acceptingScope(answer); line != "" {
		row.Details = append(row.Details, acceptBounds+line)
	}
	if answer.Witness != nil {
		row.Evidence = answer.Witness.Evidence
	}
	if call := row.Evidence.Call; call != nil {
		row.Call = call.Name + arguments(call.Args)
	}
	return row
}
