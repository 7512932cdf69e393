package writ_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/system/model"
)

func TestGuards(t *testing.T) {
	for guard, want := range map[string]bool{
		"(and)":                                          true,
		"(or)":                                           false,
		"(is a.next.hue green)":                          true,
		"(is a.tint b.tint)":                             false,
		"(is b.next b.next)":                             false,
		"(= a.tint b.hue)":                               true,
		"(= a.hue b.hue)":                                false,
		"(differ a.tint a.tint)":                         true,
		"(defined a.peer.hue)":                           false,
		"(defined b.next.hue)":                           false,
		"(defined a)":                                    true,
		"(phase-gated a.hue red (is a a))":               true,
		"(some (x cell) (is x a.next))":                  true,
		"(some (c colour) (is c blue))":                  true,
		"(all (x cell) (defined x.next))":                false,
		"(some (node cell) (is node b))":                 true,
		"(some (red cell) (is a.hue red))":               true,
		"(some (x cell) (some (x colour) (is x a.hue)))": true,
		"(all (x cell) (some (y cell) (and (is x.hue red) (is y x.next))))": false,
		"(some (x cell) (all (y cell) (or (is x.hue red) (is y x.next))))":  true,
	} {
		t.Run(guard, func(t *testing.T) {
			m := load(t, cells, `(load "stdlib.writ") (property p (possible `+guard+`))`)
			holds, err := m.Questions[0].Test(t.Context(), initial(t, m))
			require.NoError(t, err)
			assert.Equal(t, want, holds)
			requireFacesAgree(t, m, 1)
		})
	}
}

// outcome says what the last move of a model does after all the others have fired in turn.
func outcome(t *testing.T, m *model.Model, moves int) string {
	state := initial(t, m)
	for move := range moves - 1 {
		edges := next(t, m, state)
		require.Equal(t, move, edges.Moves[0])
		state = edges.At(0).To
	}
	edges := next(t, m, state)
	if len(edges.Gaps) > 0 {
		return "gap: " + m.Questions[0].Description
	}
	if len(edges.Moves) == 0 {
		return "absent"
	}
	var changes []string
	before := m.Machine.Describe(state)
	for i, binding := range m.Machine.Describe(edges.At(0).To) {
		if binding.Value.Text != before[i].Value.Text {
			changes = append(changes, binding.Name+"="+binding.Value.Text)
		}
	}
	return strings.Join(changes, " ")
}

func TestEffects(t *testing.T) {
	const link = "(transition (when (not (defined a.peer))) (do (set a.peer b)))"
	for effects, want := range map[string]string{
		"":                                         "",
		"(set a b)":                                "",
		"(set a.hue b.hue) (set b.hue a.hue)":      "a.hue=green b.hue=red",
		"(set a.hue green) (set a.hue blue)":       "a.hue=blue",
		"(set a.hue b.hue) (set a.hue blue)":       "a.hue=blue",
		"(set a.hue blue) (set a.hue b.hue)":       "a.hue=green",
		"(set a.peer.hue red) (set b.hue blue)":    "b.hue=blue",
		"(set b.hue blue) (set a.peer.hue red)":    "b.hue=red",
		"(set a.peer a) (set a.peer.hue blue)":     "a.peer=a b.hue=blue",
		"(set b.peer.hue blue) (set a.tint green)": "a.tint=green",
		"(set b.next.hue blue) (vacate a.peer)":    "a.peer=vacant",
		"(set a.hue blue) (set a.tint b.tint)":     "absent",
		"(set b.peer.hue a.tint)":                  "absent",
		`(gap "never") (set a.hue a.tint)`:         "absent",
		`(set a.hue blue) (gap "one") (gap "two")`: "gap: one",
	} {
		t.Run(effects, func(t *testing.T) {
			m := load(t, cells+link+"(transition (do "+effects+") (when (defined a.peer)))", "")
			assert.Equal(t, want, outcome(t, m, 2))
			requireFacesAgree(t, m, 3)
		})
	}
}

func TestForms(t *testing.T) {
	for text, want := range map[string]string{
		"(form (f X) (transition (when (and)) (do (set X.hue blue)))) (f a.next)":                          "b.hue=blue",
		"(form (f (on X) to-be C) (set X.hue C)) (transition (when (and)) (do (f (on a) to-be blue)))":     "a.hue=blue",
		"(form (f &rest es) (transition (when (and)) (do @es))) (f (set a.hue blue) (set b.hue red))":      "a.hue=blue b.hue=red",
		"(form early (latch a.hue red late)) (form late blue) early":                                       "a.hue=blue",
		"(form (blue X) X) (latch a.hue red (blue blue))":                                                  "a.hue=blue",
		"(form (f F) (F a.hue red green)) (f latch)":                                                       "a.hue=green",
		`(form (f X) (transition (when (and)) (do (gap "X")))) (f "tab\t, quote\" and \q")`:                "gap: tab\t, quote\" and q",
		"(form (f HUE) (transition (when (some (x cell) (is x.hue HUE))) (do (set a.hue HUE)))) (f green)": "a.hue=green",
	} {
		t.Run(text, func(t *testing.T) { assert.Equal(t, want, outcome(t, load(t, cells+text, ""), 1)) })
	}
}

func TestQuantifierOverNothing(t *testing.T) {
	m := load(t, strings.Replace(cells, "(schema s", "(schema s (type ghost)", 1)+
		"(transition (when (or (some (g ghost) (is a.hue red)) (some (g nothing) (is g.size big)))))", "")
	assert.Equal(t, "absent", outcome(t, m, 1))
}

func TestAValueCalledVacantIsNotAnEmptySlot(t *testing.T) {
	m := load(t, `(schema s (type sign (vacant taken)) (type room (arrow door (to sign) vacatable)))
		(instance i s (room r (door vacant))) (use s) (initial i)
		(transition (when (not (defined r.door))) (do (set r.door vacant)))`, "")
	assert.Equal(t, "r.door=vacant", outcome(t, m, 1))
	requireFacesAgree(t, m, 3)
}

func TestStepNamesItsMoveLaneAndSource(t *testing.T) {
	m := load(t, cells+`(latch b.hue green red)
		(transition "two words" (when (and (is a.hue red) (defined b.hue))) (do (set b.tint a.hue)))`, "")
	first, second := m.Machine.Step(nil, model.Edge{Move: 0}), m.Machine.Step(nil, model.Edge{Move: 1})
	assert.Equal(t, []any{"#0", "b", 7}, []any{first.Move, first.Lane, first.Pos.Line()})
	assert.Equal(t, "(transition\n  (when (is b.hue green))\n  (do (set b.hue red)))", first.Source)
	assert.True(t, strings.HasPrefix(second.Source, `(transition "two words"`), second.Source)
}

func TestARepeatedBlankBindsItsFirstArgument(t *testing.T) {
	assert.Equal(t, "a.hue=blue", outcome(t, load(t, cells+"(form (paint X X) (latch a.hue red X)) (paint blue green)", ""), 1))
}

func TestAFixedSlotMayBeVacant(t *testing.T) {
	m := load(t, `(schema s (type cell (arrow next (to cell) fixed))) (instance i s (cell a (next b)) (cell b (next vacant)))
		(use s) (initial i)`, "(property ends (possible (and (defined a.next) (not (defined a.next.next)))))")
	assert.Equal(t, "holds", verdicts(t, m)["ends"])
}

func TestLabelsOfUnnamedMoves(t *testing.T) {
	m := load(t, cells+`(form (dims C) (latch C.hue red blue)) (form (twice C)
		(transition (when (and)) (do (vacate C.tint))) (transition (when (defined C.tint))))
		(dims a) (toggle b.hue red green) (twice a) (transition (when (and)) (do (set a.hue red) (vacate a.tint))) (transition named (when (and)))`, "")
	var labels []string
	for move := range m.Moves {
		labels = append(labels, m.Machine.Step(nil, model.Edge{Move: move}).Label)
	}
	assert.Equal(t, []string{
		"dims a", "latch b.hue red green", "latch b.hue green red", "twice a: vacate a.tint", "twice a: when (defined a.tint)",
		"set a.hue red, vacate a.tint", "",
	}, labels)
	assert.Equal(t, "#3", m.OnRequest[3].Name)
}

func TestUntouchedMembers(t *testing.T) {
	for moves, want := range map[string][]string{
		"(latch a.hue red blue)":      {"b"},
		"(latch a.next.hue red blue)": {"a"},
		"(latch a.peer.hue red blue)": nil,
		"(transition (when (all (x cell) (is x.hue red))) (do (vacate a.tint)))": {"b"},
	} {
		assert.Equal(t, want, load(t, cells+moves, "").Untouched, moves)
	}
}

func TestIndexedMovesAreOfferedInOrder(t *testing.T) {
	m := load(t, "(schema s (type n ("+repeat(300, "v%[1]d ")+")) (type dial (arrow at (to n))))"+
		"(instance i s (dial a (at v70)) (dial b (at v2))) (use s) (initial i)"+
		repeat(299, "(transition (when (is a.at v%[1]d)) (do (set a.at v%[2]d))) (transition (when (is b.at v%[1]d)))")+
		"(transition (when (not (is a.at b.at)))) (transition (when (and (is a.at v70) (is b.at v3))))", "")
	edges := next(t, m, initial(t, m))
	assert.Equal(t, []int{5, 140, 598}, edges.Moves)
	assert.Equal(t, []int{5, 142, 598}, next(t, m, edges.At(1).To).Moves)
}
