package report

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"bmc/system/model"
)

func TestBoundsAreNamedBesideTheVerdict(t *testing.T) {
	stated := model.Setting{Name: "SEQ", Value: "2", Stated: true}
	answer := answered("small", model.Property, model.Never, model.Bounded)
	answer.Reached, answer.Narrow = []model.Setting{stated}, []model.Setting{{Name: "Int", Value: "0 .. 63"}}
	c := checked(trees, answer)
	c.Model.Scope, c.Options.Bound = []model.Setting{stated, {Name: "Int", Value: "0 .. 7"}}, 5

	assert.Equal(t, "example\nscope: SEQ = 2; widened as needed from Int = 0 .. 7\n", Text{}.Heading(c, false))
	assert.Equal(t, `
? small  bounded: no violation within 5 moves as far as Int = 0 .. 63, which the module does not state; runs are cut at the stated bound SEQ = 2
  to accept these bounds, write: SCOPE SEQ = 2, Int = 0 .. 63
`, Text{}.Answer(c, answer))
	assert.Equal(t, "1 bounded, but the scope cuts some runs", c.tally())
	assert.Contains(t, jsonOf(t, c), `"reached":{"SEQ":"2"},"narrow":{"Int":"0 .. 63"},"accepting_scope":"SCOPE SEQ = 2, Int = 0 .. 63"`)
	assert.Equal(t, Open, c.Status())
}

func TestVerdictsAboutEverySize(t *testing.T) {
	for want, answer := range map[string]model.Answer{
		"holds for runs of any length, with any number of members of site from 3 up":  answered("p", model.Property, model.Never, model.Holds),
		"bounded: not reached with up to 3 members of site":                           answered("p", model.Property, model.Possible, model.Bounded),
		"fails in the initial state, with 3 members of site, the fewest that show it": failing("p", model.Never, relay(1)),
	} {
		answer.Extent = &model.Extent{Type: "site", Members: 3}
		assert.Equal(t, want, checked(slots, answer).Verdict(answer))
		assert.Contains(t, jsonOf(t, checked(slots, answer)), `"extent":{"type":"site","members":3,"loose":false}`)
	}
}

func TestAComparisonThatStopsAtASizeIsOpen(t *testing.T) {
	answer := answered("p", model.Property, model.Never, model.Bounded)
	assert.Equal(t, Clean, Compare(checked(slots, answer), checked(slots, answer)).Status())
	answer.Extent = &model.Extent{Type: "site", Members: 3}
	assert.Equal(t, Open, Compare(checked(slots, answer), checked(slots, answer)).Status())
}

func TestFairnessAndRemarks(t *testing.T) {
	answer := answered("ends", model.Property, model.Inevitable, model.Holds)
	answer.Question.Fair = []model.Fairness{{Name: "Put"}, {Name: "Put"}, {Name: "Get", Weak: true}}
	answer.Remark = "no loop is fair"
	assert.Equal(t, "\n! ends  holds for runs of any length, assuming fair Put and weakly fair Get\n  no loop is fair\n", told(slots, answer))
	assert.Contains(t, jsonOf(t, checked(slots, answer)), `"weak_fair":["Get"],"fair":["Put"]`)
}

func TestAutomaticQuestionsFoldUnlessTheyFailOrAreNamed(t *testing.T) {
	fires, blocked := failing("fires.Fill", model.Possible, relay(1, "on")), answered("fires.Drain", model.Vacuity, model.Possible, model.Fails)
	fires.Question.Role, fires.Verdict, blocked.Reason = model.Vacuity, model.Holds, "its guard is never true"
	c := checked(trees, answered("kept", model.Property, model.Never, model.Holds),
		answered("in-range.a", model.Sanity, model.Never, model.Holds), answered("in-range.b", model.Sanity, model.Never, model.Holds),
		fires, blocked, answered("fires.Rare", model.Vacuity, model.Possible, model.Unknown))

	assert.Empty(t, Text{}.Answer(c, fires))
	assert.Equal(t, "\n✗ fires.Drain  fails: no run of any length reaches it\n  its guard is never true\n", Text{}.Answer(c, blocked))
	assert.Equal(t, "\n✓ in-range.* (2), fires.Fill  all hold\n· fires.Rare  unknown\n\n1 failed, 4 held  [0.00s]\n", Text{}.Closing(c))
	assert.Regexp(t, `"properties":\[.*"name":"fires.Fill",[^}]*"automatic":true.*\],"equations"`, jsonOf(t, c))
	c.Narrowed = true
	assert.Contains(t, Text{}.Answer(c, fires), "fires.Fill  holds: reached in 1 move")
}

func TestOnlySomeMethodsGoThroughTheSolver(t *testing.T) {
	answer := failing("p", model.Never, relay(1))
	c := checked(slots, answer)
	c.Options.Solver = "nice /opt/z3 -T:5"
	for method, want := range map[string]string{"walks": "found by random walks, 0.00s", "bmc": "found by bmc through z3, 0.00s"} {
		answer.Method = method
		assert.Equal(t, want, c.credit(answer))
	}
}

func TestTheStateSpace(t *testing.T) {
	c := checked(slots, answered("p", model.Property, model.Never, model.Holds), answered("dead-end", model.DeadEnd, model.Never, model.Unknown))
	huge := new(big.Int).Lsh(big.NewInt(1), 70)
	c.Result.Census = &model.Census{States: huge, Edges: big.NewInt(1), DeadEnds: big.NewInt(3), Ends: []*model.Trace{relay(2, "go")}}
	c.Model.Moves, c.Result.Idle, c.Model.Untouched = []string{"r1-go", "r2-go", "r3-go"}, []string{"r3-go"}, []string{"r4"}
	assert.Equal(t, `
· dead end  unknown
· state space  1,180,591,620,717,411,303,424 states, 1 edge, 3 dead ends
    dead end after r1-go, r2-go
    and 2 others
· never fires  r3-go
· untouched by any move  r4

1 held  [0.00s]
`, Text{}.Closing(c))
	assert.Contains(t, jsonOf(t, c), `"states":1180591620717411303424,"edges":1,"dead_ends":3,`)

	c.Result.Idle = c.Model.Moves[1:]
	assert.Contains(t, Text{}.Closing(c), "! never fires  r2-go, r3-go\n")
	assert.Equal(t, "1 held, but 2 of the 3 moves never fire", c.tally())
	c.Result.Census.States = big.NewInt(1)
	assert.Equal(t, "1 held, but no move ever changes the state", c.tally())

	c.Options.Count, c.Result.Census, c.Result.Idle = true, nil, nil
	assert.Equal(t, "1 held, but the states were not counted", c.tally())
	assert.Equal(t, Open, c.Status())
}
