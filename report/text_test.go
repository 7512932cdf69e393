package report

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bmc/system/model"
	"bmc/system/source"
)

func told(structured bool, answer model.Answer) string {
	return Text{}.Answer(checked(structured, answer), answer)
}

func TestAMovedSubtreeIsShownWhereItWent(t *testing.T) {
	assert.Equal(t, `
✗ steady  fails in 2 moves (a shorter run may exist)  [found by bmc through z3, 0.00s]

  initial state
    root: N1
      a: N2
        up: N1
        x: N4
          leaf: nil
      b: N3

    1  Reader: Find  at tree.spec:3
       at := at^(name)
         + Reader.at: N4
    2  Writer: Move(name = x)
         root: N1
           a: N2
             - x: N4
           b: N3
             + y: N4
                 leaf: nil

  final state
    root: N1
      a: N2
        up: N1
      b: N3
        y: N4
          leaf: nil
    Reader.at: N4
`, told(trees, failing("steady", model.Never, regrafting())))
}

func TestAFunctionIsShownByItsChangedKeys(t *testing.T) {
	trace := startingFrom(model.Binding{Name: "f", Value: function(atom("a"), atom("1"), atom("b"), atom("2"))})
	take(trace, model.Step{Move: "Set"}, map[int]*model.Value{0: function(atom("a"), atom("1"), atom("b"), atom("3"))})
	assert.Contains(t, told(trees, failing("p", model.Never, trace)), "1  Set\n         f\n           b: 2 → 3\n\n")
}

func TestCellsThatOnlyReferToEachOtherAreShown(t *testing.T) {
	trace := startingFrom(model.Binding{Name: "A", Value: function(atom("next"), ref("B"))}, model.Binding{Name: "B", Value: function(atom("next"), ref("A"))})
	assert.Contains(t, told(trees, failing("p", model.Never, trace)), "    A\n      next: B\n        next: A\n")
}

func TestEntitiesThatAreAlikeShareALine(t *testing.T) {
	trace := relay(200, "set")
	take(trace, model.Step{Move: "go"}, map[int]*model.Value{6: atom("gone")})
	_, state, _ := strings.Cut(told(slots, failing("p", model.Never, trace)), "final state\n")
	assert.Equal(t, "    r1, r2, …, r200 (199 in all)  stage = set\n    r7                            stage = gone\n", state)
}

func TestNamesCannotActOnTheTerminal(t *testing.T) {
	text := told(slots, failing("\x1b[2J", model.Never, relay(1, "two\nlines")))
	assert.NotContains(t, text, "\x1b")
	assert.Contains(t, text, `vacant → two\nlines`)
}

func TestColourOnlyOnRequest(t *testing.T) {
	answer := failing("p", model.Never, relay(1))
	assert.Contains(t, Text{Colour: true}.Answer(checked(slots, answer), answer), "\x1b[31mfails in the initial state\x1b[0m")
}

func TestStatus(t *testing.T) {
	answer := func(role model.Role, modality model.Modality, verdict model.Verdict) model.Answer {
		return answered("q", role, modality, verdict)
	}
	narrow, sized := answer(model.Sanity, model.Never, model.Bounded), answer(model.Property, model.Never, model.Bounded)
	narrow.Narrow, sized.Extent = []model.Setting{{Name: "SEQ", Value: "4"}}, &model.Extent{Type: "site", Members: 6}
	holds, unknown := answer(model.Property, model.Never, model.Holds), answer(model.Law, model.Never, model.Unknown)
	openGap := answer(model.Gap, model.Never, model.Unknown)
	for name, c := range map[string]struct {
		answers []model.Answer
		err     error
		want    Status
	}{
		"bounded never":            {[]model.Answer{answer(model.Property, model.Never, model.Bounded)}, nil, Clean},
		"bounded possible":         {[]model.Answer{answer(model.Property, model.Possible, model.Bounded)}, nil, Open},
		"unknown law":              {[]model.Answer{holds, unknown}, nil, Open},
		"finding beside unknown":   {[]model.Answer{unknown, answer(model.Property, model.Live, model.NotApplicable)}, nil, Finding},
		"dead end reached":         {[]model.Answer{answer(model.DeadEnd, model.Never, model.Fails)}, nil, Clean},
		"open gap beside property": {[]model.Answer{holds, openGap}, nil, Clean},
		"open gap alone":           {[]model.Answer{openGap}, nil, Open},
		"narrow bound":             {[]model.Answer{holds, narrow}, nil, Open},
		"clear up to a size":       {[]model.Answer{sized}, nil, Open},
		"open vacuity":             {[]model.Answer{answer(model.Vacuity, model.Possible, model.Unknown), openGap}, nil, Clean},
		"failed vacuity":           {[]model.Answer{holds, answer(model.Vacuity, model.Possible, model.Fails)}, nil, Finding},
		"move that never fires":    {[]model.Answer{answer(model.Enabling, model.Possible, model.Fails)}, nil, Clean},
		"broken solver":            {[]model.Answer{holds}, errors.New("died"), Broken},
		"past a limit":             {[]model.Answer{unknown}, source.Diagnostics{{Message: "too large"}}, BadInput},
	} {
		check := checked(slots, c.answers...)
		check.Err = c.err
		assert.Equal(t, c.want, check.Status(), name)
	}
}

func TestTheTallyMentionsAReachableCut(t *testing.T) {
	held := model.Answer{Question: &model.Question{Role: model.Property}, Verdict: model.Holds}
	for verdict, want := range map[model.Verdict]string{model.Holds: "1 held", model.Fails: "1 held, but the scope cuts some runs"} {
		cut := model.Answer{Question: &model.Question{Role: model.Cut}, Verdict: verdict}
		assert.Equal(t, want, checked(trees, held, cut).tally())
	}
}

func TestSetsAndLongSequencesAreShownByWhatCameAndWent(t *testing.T) {
	log := strings.Fields("begin write write write write commit")
	trace := startingFrom(
		model.Binding{Name: "s", Value: listed(model.Set, "a", "b")}, model.Binding{Name: "log", Value: listed(model.Sequence, log...)})
	take(trace, model.Step{Move: "Step"},
		map[int]*model.Value{0: listed(model.Set, "b", "c"), 1: listed(model.Sequence, append(log, "end")...)})
	assert.Equal(t, `  1  Step
       s
         + c
         - a
       log
         + 6: end
`, Text{}.Steps(&model.Model{Structured: true}, trace, 0))
}

func TestALabelStandsForAnUnnamedMove(t *testing.T) {
	trace := relay(1, "set")
	take(trace, model.Step{Move: "#3", Label: "(go r1)"}, map[int]*model.Value{0: atom("gone")})
	assert.Equal(t, "  2  (go r1)  r1.stage  set → gone\n", Text{}.Steps(&model.Model{}, trace, 1))
	assert.Contains(t, jsonOf(t, checked(slots, failing("p", model.Never, trace))), `{"move":"#3","label":"(go r1)",`)
}

func TestARefinementIsShownSideBySide(t *testing.T) {
	assert.Equal(t, `Cache                  │ the abstract module
                       │
initial state          │ initial state
  cached: old          │   Memory.m: old
  main: old            │
                       │
  1  Write(d = new)    │ Write(d = new)
       main: old → new │   Memory.m: old → new
  2  Read RET old      │ it could have done instead:
                       │   Read RET new
                       │
final state            │ final state
  cached: old          │   Memory.m: new
  main: new            │
`, Text{}.Trace(&model.Model{Structured: true, Module: "Cache"}, staleRead()))
}
