package compare

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bmc/system/model"
)

// table has a line for each old verdict and a column for each new one, with - for a row that is left out.
func table(q model.Question, verdicts ...model.Verdict) string {
	var out strings.Builder
	for _, old := range verdicts {
		var cells []string
		for _, updated := range verdicts {
			cell := "-"
			for _, row := range Answers([]model.Answer{{Question: &q, Verdict: old}}, []model.Answer{{Question: &q, Verdict: updated}}) {
				cell = row.Outcome.String()
			}
			cells = append(cells, cell)
		}
		out.WriteString("\n" + strings.Join(cells, " "))
	}
	return out.String()
}

func TestEveryPairOfVerdicts(t *testing.T) {
	all := []model.Verdict{model.Holds, model.Fails, model.Bounded, model.Unknown, model.NotApplicable}
	assert.Equal(t, `
preserved lost bounded unknown lost
gained - bounded unknown -
bounded lost bounded unknown lost
unknown unknown unknown unknown unknown
gained - bounded unknown -`, table(model.Question{Modality: model.Never}, all...))
	assert.Equal(t, `
preserved lost bounded
gained - bounded
bounded bounded bounded`, table(model.Question{Modality: model.Possible}, all[:3]...))
	assert.Equal(t, `
preserved lost bounded
preserved preserved bounded
bounded lost bounded`, table(model.Question{Role: model.Law}, all[:3]...))
}

func TestLawsThatComeGoAndChange(t *testing.T) {
	law := func(name, body string) model.Answer {
		return model.Answer{Question: &model.Question{Name: name, Role: model.Law, Body: body}, Verdict: model.Holds}
	}
	namesake := model.Answer{Question: &model.Question{Name: "gone"}, Verdict: model.Holds}
	var got []string
	for _, row := range Answers(
		[]model.Answer{namesake, law("gone", "a"), law("kept", "b"), law("edited", "c")},
		[]model.Answer{namesake, law("added", "a"), law("edited", "d"), law("kept", "b")},
	) {
		got = append(got, row.Question().Name+" "+row.Outcome.String())
	}
	assert.Equal(t, []string{"gone preserved", "gone lost", "kept preserved", "edited lost", "added gained"}, got)
}

func TestNamesakesArePairedInOrder(t *testing.T) {
	answers := func(verdicts ...model.Verdict) (all []model.Answer) {
		for _, verdict := range verdicts {
			all = append(all, model.Answer{Question: &model.Question{Name: "p"}, Verdict: verdict})
		}
		return all
	}
	var got []Outcome
	for _, row := range Answers(answers(model.Holds, model.Fails, model.Holds), answers(model.Holds, model.Fails, model.Fails)) {
		got = append(got, row.Outcome)
	}
	assert.Equal(t, []Outcome{Preserved, Lost}, got)
}
