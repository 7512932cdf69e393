package certify

import (
	"cmp"
	"fmt"
	"slices"

	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Termination is the Proof that runs neither stop nor loop short of the goal. For Inevitable that must go for all
// fair runs. For Live it is enough that it goes for some of the moves, since taking only those leads to the goal.
type Termination struct {
	// Stops proves that the Ranking's moves never all stop short of the goal.
	Stops   Proof
	Ranking *Ranking
	// Loops proves that the Lasso, which has the moves that the Ranking leaves, never closes. Both are nil if it
	// leaves none.
	Lasso *Lasso
	Loops Proof
}

func (t *Termination) claims(q Question) ([]claim, error) {
	r := t.Ranking
	if q.Safety() || !r.Invariant.about(q.System) || r.Goal != q.Goal || len(r.Moves) != len(q.System.Moves) || !assumes(q, r.Fair) ||
		q.Modality == model.Inevitable && slices.Contains(r.Moves, false) {
		return nil, errBeside
	}
	stops, err := t.Stops.claims(q.reaching(q.System.Stops(q.Goal, r.Moves)))
	if err != nil || t.Lasso == nil {
		return append(stops, &loopless{ranking: r}), err
	}
	if t.Lasso.ranking != r || !assumes(q, t.Lasso.fair) {
		return nil, errBeside
	}
	loops, err := t.Loops.claims(Question{System: t.Lasso.system, Goal: t.Lasso.closed})
	return slices.Concat(stops, []claim{r}, loops), err
}

// assumes reports whether a question grants some fairness.
func assumes(q Question, fair []model.Fairness) bool {
	return !slices.ContainsFunc(fair, func(f model.Fairness) bool {
		return !slices.ContainsFunc(q.Fair, func(granted model.Fairness) bool {
			return granted.Weak == f.Weak && slices.Equal(granted.Moves, f.Moves)
		})
	})
}

// Routes is the Proof, for Live, that every reachable state is in the goal or in a cube that leads there.
type Routes struct {
	Legs []Leg
	// Covers proves that no state which Uncovered allows is reached.
	Covers Proof
}

// Leg is a cube with a firing that leads all of it into the cube of an earlier leg, or into the goal.
type Leg struct {
	Cube   flat.Cube
	Firing model.Firing
	// Into is the earlier leg's index, or IntoGoal.
	Into int
}

// IntoGoal is the Into of a leg that leads into the goal itself.
const IntoGoal = -1

// Uncovered is true outside a goal and the cubes of some legs.
func Uncovered(system *flat.System, goal *term.Term, legs []Leg) *term.Term {
	ways := []*term.Term{goal}
	for _, leg := range legs {
		ways = append(ways, system.Formula(leg.Cube...))
	}
	return system.Terms.Not(system.Terms.Or(ways...))
}

func (r *Routes) claims(q Question) ([]claim, error) {
	if q.Modality != model.Live || q.System == nil {
		return nil, errBeside
	}
	covers, err := r.Covers.claims(q.reaching(Uncovered(q.System, q.Goal, r.Legs)))
	return append(covers, &legs{Question: q, legs: r.Legs}), err
}

// legs claims that every state in some cubes can reach a goal.
type legs struct {
	checked
	Question
	legs []Leg
}

func (r *legs) premises() []claim { return nil }

func (r *legs) oblige(o *obligations) {
	terms := r.System.Terms
	faults := make([]*term.Term, len(r.legs))
	for i, leg := range r.legs {
		target := terms.False // a leg that points forward leads nowhere
		if leg.Into == IntoGoal {
			target = r.Goal
		} else if leg.Into < i {
			target = r.System.Formula(r.legs[leg.Into].Cube...)
		}
		move := r.System.Moves[leg.Firing.Move]
		_, after := r.System.EffectsOn(target).Of(leg.Firing.Move)
		fault := []*term.Term{r.System.Formula(leg.Cube...), terms.Not(terms.And(move.Guard, after(target)))}
		for j, input := range move.Inputs {
			if leg.Firing.Inputs[j] < input.Value { // a value out of range would excuse the leg
				fault = append(fault, terms.Is(input, leg.Firing.Inputs[j]))
			}
		}
		faults[i] = terms.And(fault...)
	}
	o.refuteAnywhere("a move does not lead its cube nearer to the goal", r.System, nil, faults...)
}

func (r *legs) describe() []string {
	lines := make([]string, len(r.legs))
	for i, leg := range r.legs {
		target := "the goal"
		if leg.Into != IntoGoal {
			target = fmt.Sprintf("cube %d", leg.Into+1)
		}
		lines[i] = fmt.Sprintf("cube %d: %s leads to %s from %s", i+1, r.System.Moves[leg.Firing.Move].Name, target,
			cmp.Or(r.System.Describe(leg.Cube), "anywhere"))
	}
	return lines
}
