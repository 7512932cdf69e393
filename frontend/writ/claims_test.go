package writ_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/frontend/writ"
	"bmc/system/model"
)

var cellsWithLaw = strings.Replace(cells, "(schema s", "(schema s (equation matched (= cell.hue cell.tint))", 1) + `
(transition paint (when (and)) (do (set b.tint red)))
(transition link (when (and)) (do (set a.peer b)))
(transition unsure (when (defined a.peer)) (do (gap "who knows")))
(latch a.hue red blue)`

func TestQuestionsComeInTheOrderOfTheReport(t *testing.T) {
	path := files{"m.writ": cellsWithLaw + "(form painted (defined b.tint))", "m.claims": `(property p "text" (inevitable (and) (fair link paint link)))`}.write(t)
	m, err := writ.Load(path, writ.Options{Never: []string{"painted", "(or)"}, Possible: []string{"(all (x cell) (defined x.tint))"}})
	require.NoError(t, err)
	var names []string
	for _, q := range m.Questions {
		names = append(names, q.Name+": "+q.Description)
	}
	assert.Equal(t, []string{
		"p: text", "never.1: painted", "never.2: (or)", "possible.1: (all (x cell) (defined x.tint))", "matched: ", "unsure: who knows", "dead-end: ",
	}, names)
	assert.Equal(t, []int{1, 0}, append(m.Questions[0].Fair[0].Moves, m.Questions[0].Fair[1].Moves...))
	assert.Equal(t, []string{"paint", "#3"}, m.Questions[4].Breakers)
	assert.Equal(t, map[string]string{
		"p": "holds", "never.1": "fails", "never.2": "holds", "possible.1": "fails", "matched": "fails", "unsure": "fails", "dead-end": "holds",
	}, verdicts(t, m))
}

func TestAMistakeInAFlagIsAnError(t *testing.T) {
	path := files{"m.writ": cells}.write(t)
	for guard, want := range map[string]string{
		"(is a.hue gren)": "--never:1:11: gren is not a member of colour, the type of a.hue; did you mean green?",
		"is a.hue red":    "expected one guard",
		"":                "expected one guard",
		"(is a.hue":       "never closed",
	} {
		_, err := writ.Load(path, writ.Options{Never: []string{guard}})
		assert.ErrorContains(t, err, want)
	}
}

func TestAdmissions(t *testing.T) {
	pairs := func(moves ...string) (all []model.Admission) {
		for _, move := range moves {
			all = append(all, model.Admission{Move: move, Law: "matched"})
		}
		return all
	}
	for claims, want := range map[string][2][]model.Admission{
		"":          {},
		"; nothing": {pairs("paint", "#3")},
		`(accept paint matched) (accept "" matched)`:   {},
		`(accept link matched) (accept #3 matched)`:    {pairs("paint", "#3"), pairs("link")},
		`(accept paint lost matched) (accept no lost)`: {pairs("#3")},
	} {
		m := load(t, cellsWithLaw, claims)
		assert.Equal(t, want, [2][]model.Admission{m.Unadmitted, m.Stale}, claims)
	}
}

func TestPropertiesThatDoNotApply(t *testing.T) {
	for modality, want := range map[string]string{
		"(never (is a.shade red))":          "type cell has no arrow shade",
		"(possible (is a.hue pink))":        "pink is not a member of colour",
		"(live (is z.hue red))":             "there is no entity or variable z",
		"(never (some (x cel) (and)))":      "there is no type cel; did you mean cell?",
		"(never (is a.hue a.peer))":         "a.hue is of type colour, but a.peer is of type cell",
		"(inevitable (and) (fair pain #3))": "there is no move named pain; did you mean paint?",
		"(inevitable (and) (fair #3))":      "there is no move named #3",
	} {
		q := load(t, cellsWithLaw, "(property p "+modality+")").Questions[0]
		assert.Contains(t, q.NotApplicable, want)
		assert.Nil(t, q.Goal)
	}
}

func TestQueriesAndEvidence(t *testing.T) {
	m := load(t, cellsWithLaw, `
		(property p (never (or (and (is a.hue red) (is b.hue green) (defined b.tint)) (is a.next.tint red))) (show tinted))
		(property l (live (or (defined a.peer) (and (is a.hue red) (is b.hue blue)))))
		(query tinted (where (x cell)) (defined x.tint))
		(query unlike (where (x cell) (c colour)) (not (is c x.hue)))
		(query stranger (where (x cell)) (not (is x.next nobody)))
		(query nothing (where (x ghost)) (defined x.chains))`)
	assert.Equal(t, []model.Table{
		{Name: "tinted", Columns: []string{"x"}, Rows: [][]string{}},
		{Name: "unlike", Columns: []string{"x", "c"}, Rows: [][]string{{"a", "green"}, {"a", "blue"}, {"b", "red"}, {"b", "blue"}}},
		{Name: "stranger", Columns: []string{"x"}, Rows: [][]string{{"a"}, {"b"}}},
		{Name: "nothing", Columns: []string{"x"}, Rows: [][]string{}},
	}, m.Queries)
	assert.Len(t, m.Warnings, 2)

	painted := next(t, m, initial(t, m)).At(0).To
	for i, want := range []model.Evidence{
		{Because: []string{"b.tint = red"}, Shown: []model.Table{{Name: "tinted", Columns: []string{"x"}, Rows: [][]string{{"b"}}}}},
		{Because: []string{"a.peer = vacant", "b.hue = green"}},
		{Because: []string{"b.hue = green", "b.tint = red"}},
	} {
		evidence, err := m.Questions[i].Explain(t.Context(), painted)
		require.NoError(t, err)
		assert.Equal(t, want, evidence)
	}
}

// The comments in the examples promise these verdicts.
func TestExamples(t *testing.T) {
	for example, want := range map[[2]string]string{
		{"commit/commit", "commit/commit"}:                 "can-finish must-finish dead-end",
		{"commit/commit-timeout", "commit/commit-timeout"}: "atomic dead-end",
		{"lease/lease", "lease/lease"}:                     "one-writer progress",
		{"lease/lease-guarded", "lease/lease"}:             "progress",
		{"migration/migration", "migration/migration"}:     "writes-have-a-table roll-back-after-drop",
		{"access/access", "access/access"}:                 "managers-only four-eyes payment-falls-due unadmitted:deputy-approves",
	} {
		const specs = "../../specs/"
		m, err := writ.Load(specs+example[0]+".writ", writ.Options{Claims: specs + example[1] + ".claims"})
		require.NoError(t, err)
		assert.Empty(t, m.Warnings)
		assert.Empty(t, m.Stale)
		var failing []string
		all := verdicts(t, m)
		for _, q := range m.Questions {
			if all[q.Name] != "holds" {
				failing = append(failing, q.Name+q.NotApplicable)
			}
		}
		for _, pair := range m.Unadmitted {
			failing = append(failing, "unadmitted:"+pair.Move)
		}
		assert.Equal(t, want, strings.Join(failing, " "), example[0])
		requireFacesAgree(t, m, 50)
	}
}
