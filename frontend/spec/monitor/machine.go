// Package monitor turns a module and one of its liveness claims into a model that is Live or Inevitable just if the
// claim holds. The model is the module with a watch on it, which has three parts:
//
//   - the case, which gives the free names their values and never changes;
//   - for p ~> q, whether q is owed though p is true no longer. The goal is that nothing is due;
//   - whether the run has been cut. A cut is a step to a state that has the goal and leads nowhere. So it makes no stop,
//     keeps a fair step on offer and leaves the goal within reach, and a witness is one in every wider scope.
//
// Under an EVENTUALLY without a trigger nothing that follows the goal can matter, so the model stops there.
package monitor

import (
	"context"
	"slices"
	"strings"

	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/lower"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
)

// The watch is the last word of a state: these flags, and the case above them.
const (
	cutFlag uint64 = 1 << iota
	owedFlag
	caseUnit
)

// Monitor is the Machine of the watched module. It numbers moves as the interpreter does, so the fair ones come first:
// the threads, and then the choices of the fair actions.
type Monitor struct {
	*lower.Temporal
	Module *interp.Machine
	// MayRest lets a run stop wherever no fair step is on offer, as it can in TLA+. If something is due there, that is a
	// witness whatever might follow, so the model stops too.
	MayRest bool
	// heeds picks the cuts that lead to the goal. Any other branch that is cut counts as blocked.
	heeds func(cut string) bool
	// stepCut is nil if no step can have such a cut.
	stepCut interp.Finder
	cases   []tests
}

// tests has the Finders of a case. Doubt finds where a cut keeps its goal from being evaluated. All but goal may be nil.
type tests struct{ trigger, goal, doubt interp.Finder }

// New watches a module.
func New(t *lower.Temporal, heeds func(cut string) bool) *Monitor {
	m := &Monitor{Temporal: t, Module: interp.New(t.Program), heeds: heeds}
	cutAt := func(site tree.Site) interp.Finder {
		if !slices.ContainsFunc(t.CutsAt(site), heeds) {
			return nil
		}
		return m.Module.Cut([]tree.Site{site}, heeds)
	}
	m.stepCut = cutAt(tree.Site{Kind: tree.Steps})
	for _, c := range t.Cases {
		own := tests{goal: m.Module.Claim(c.Goal), doubt: cutAt(tree.Site{Kind: tree.Claimed, Claim: c.Goal})}
		if c.Trigger != nil {
			own.trigger = m.Module.Claim(c.Trigger)
		}
		m.cases = append(m.cases, own)
	}
	return m
}

func (m *Monitor) eventually() bool { return m.Claim.Kind == tree.Eventually }

// endsAtGoal reports whether nothing that follows the goal can matter.
func (m *Monitor) endsAtGoal() bool { return m.eventually() && m.Claim.Trigger == nil }

// Fair has an assumption for each fair move, at its Edge.Move. Only the System knows their Moves.
func (m *Monitor) Fair() (all []model.Fairness) {
	if !m.eventually() {
		return nil
	}
	add := func(name string, conduct tree.Conduct) {
		all = append(all, model.Fairness{Name: name, Weak: conduct.Fairness == tree.Weak, Edges: []int{len(all)}})
	}
	for _, thread := range m.Threads {
		add(thread.Name, thread.Conduct)
	}
	for i, args := range m.Choices {
		name := m.Actions[i].Name
		if args != nil {
			name += "(" + listed(args) + ")"
		}
		add(name, m.Actions[i].Conduct)
	}
	return all
}

func listed(bindings []model.Binding) string {
	texts := make([]string, len(bindings))
	for i, b := range bindings {
		texts[i] = b.Name + " = " + b.Value.Text
	}
	return strings.Join(texts, ", ")
}

func (m *Monitor) isFair(move int) bool {
	return m.eventually() && move < len(m.Threads)+len(m.Choices)
}

func split(s model.State) (module model.State, watch uint64) { return Unwatched(s), s[len(s)-1] }

// finds reports whether one of some Finders, which may be nil, finds something in a state of the module.
func finds(ctx context.Context, s model.State, finders ...interp.Finder) (bool, error) {
	for _, find := range finders {
		if find != nil {
			if evidence, err := find(ctx, s); evidence != nil || err != nil {
				return err == nil, err
			}
		}
	}
	return false, nil
}

// Test reports whether a state has the goal, which is that nothing is due.
func (m *Monitor) Test(ctx context.Context, s model.State) (bool, error) {
	module, watch := split(s)
	own := m.cases[watch/caseUnit]
	if watch&cutFlag != 0 {
		return true, nil
	}
	if own.trigger != nil && watch&owedFlag == 0 {
		if triggered, err := finds(ctx, module, own.trigger); !triggered {
			return true, err
		}
	}
	return finds(ctx, module, own.goal, own.doubt)
}

// Goes reports whether the module's steps out of a state can matter.
func (m *Monitor) Goes(ctx context.Context, s model.State) (bool, error) {
	if _, watch := split(s); !m.endsAtGoal() {
		return watch&cutFlag == 0, nil
	}
	met, err := m.Test(ctx, s)
	return !met, err
}

// Unwatched is the module's part of a state.
func Unwatched(s model.State) model.State { return s[: len(s)-1 : len(s)-1] }

// Words implements model.Machine.
func (m *Monitor) Words() int { return m.Module.Words() + 1 }

// Initial implements model.Machine.
func (m *Monitor) Initial(ctx context.Context, yield func(model.State) bool) error {
	return m.Module.Initial(ctx, func(s model.State) bool {
		for i := range uint64(len(m.cases)) {
			if !yield(append(slices.Clip(s), i*caseUnit)) {
				return false
			}
		}
		return true
	})
}

// Next implements model.Machine.
func (m *Monitor) Next(ctx context.Context, from model.State, edges *model.Edges) error {
	module, watch := split(from)
	met, err := m.Test(ctx, from)
	if err != nil || watch&cutFlag != 0 || met && m.endsAtGoal() {
		return err
	}
	var steps model.Edges
	if err := m.Module.Next(ctx, module, &steps); err != nil {
		return err
	}
	cuts, err := m.cuts(ctx, module)
	if err != nil || m.MayRest && !met && !slices.ContainsFunc(slices.Concat(steps.Moves, cuts), m.isFair) {
		return err
	}
	add := func(move int, to model.State, watch uint64) {
		edges.Moves, edges.Words = append(edges.Moves, move), append(append(edges.Words, to...), watch)
	}
	own := m.cases[watch/caseUnit]
	for i := range steps.Moves {
		step, next := steps.At(i), watch&^owedFlag
		if own.trigger != nil && !met {
			if shown, err := finds(ctx, step.To, own.trigger, own.goal, own.doubt); err != nil {
				return err
			} else if !shown {
				next |= owedFlag
			}
		}
		add(step.Move, step.To, next)
	}
	for _, move := range cuts {
		add(move, module, watch|cutFlag)
	}
	return nil
}

// cuts lists the moves that lead to the goal by being cut: the fair ones, and one that is not fair and stands for all.
func (m *Monitor) cuts(ctx context.Context, module model.State) ([]int, error) {
	if some, err := finds(ctx, module, m.stepCut); !some {
		return nil, err
	} else if !m.eventually() {
		return []int{0}, nil
	}
	moves, err := m.Module.CutMoves(ctx, module, m.heeds)
	return append(slices.DeleteFunc(moves, func(move int) bool { return !m.isFair(move) }), len(m.Threads)+len(m.Choices)), err
}

// Idle reports whether something is due in a state and no fair step is on offer, so that any step which changes nothing
// is a fair loop by itself.
func (m *Monitor) Idle(ctx context.Context, s model.State) (bool, error) {
	if met, err := m.Test(ctx, s); met || err != nil {
		return false, err
	}
	var edges model.Edges
	err := m.Next(ctx, s, &edges)
	return !slices.ContainsFunc(edges.Moves, m.isFair), err
}

// Describe implements model.Machine. The free names come first.
func (m *Monitor) Describe(s model.State) []model.Binding {
	module, watch := split(s)
	return slices.Concat(m.Cases[watch/caseUnit].Names, m.Module.Describe(module))
}

// Step implements model.Machine.
func (m *Monitor) Step(from model.State, edge model.Edge) model.Step {
	module, _ := split(from)
	to, watch := split(edge.To)
	if watch&cutFlag != 0 {
		return model.Step{Move: "a step that is cut", Pos: m.Pos}
	}
	step := m.Module.Step(module, model.Edge{Move: edge.Move, To: to})
	if choice := edge.Move - len(m.Threads); choice >= 0 && choice < len(m.Choices) {
		step.Args = m.Choices[choice]
	}
	return step
}

// Explain names the case of a witness and, if it stops, says what keeps it from going on.
func (m *Monitor) Explain(ctx context.Context, s model.State) (evidence model.Evidence, err error) {
	module, watch := split(s)
	if names := m.Cases[watch/caseUnit].Names; names != nil {
		evidence.Because = []string{"the goal is missed for " + listed(names)}
	}
	var own, steps model.Edges
	if err = m.Next(ctx, s, &own); err != nil || len(own.Moves) > 0 {
		return evidence, err
	}
	blocked, err := m.Module.Deadlock()(ctx, module)
	if blocked != nil {
		evidence.Because = append(evidence.Because, blocked.Because...)
	}
	if err == nil {
		err = m.Module.Next(ctx, module, &steps)
	}
	var unfair []string
	for _, move := range steps.Moves {
		unfair = append(unfair, m.Actions[m.Module.CallOf(move).Action].Name)
	}
	if unfair = slices.Compact(unfair); unfair != nil {
		evidence.Because = append(evidence.Because, "only steps that are not FAIR can fire: "+strings.Join(unfair, ", "))
	}
	return evidence, err
}
