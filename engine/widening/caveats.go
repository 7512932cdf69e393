package widening

import (
	"context"

	"bmc/engine/portfolio"
	"bmc/system/model"
)

func hasCaveats(q *model.Question) bool { return len(q.Caveats) > 0 }

// qualify gives an answer that holds the remark of the first caveat that is found to apply. That gets as long again as
// the answer took, or the time of information. The verdict stands whatever becomes of it.
func (c *check) qualify(ctx context.Context, answer *model.Answer) {
	if answer.Verdict != model.Holds || !hasCaveats(answer.Question) {
		return
	}
	options := c.Options
	options.Count, options.Explain, options.Certify, options.OnProgress, options.OnProof = false, false, false, nil, nil
	for _, caveat := range answer.Question.Caveats {
		brief, stop := context.WithTimeout(ctx, max(patience/2, answer.Elapsed))
		options.OnAnswer = func(model.Answer) { stop() }
		result := &portfolio.Result{Answers: []model.Answer{{}}}
		if m, _ := caveat.Subject(brief); m != nil {
			result, _ = Check(brief, m, m.Questions[:1], options)
		}
		if stop(); result.Answers[0].Verdict == model.Fails {
			answer.Remark = caveat.Remark(result.Answers[0])
			return
		}
	}
}
