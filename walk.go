package bmc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"bmc/engine/cutoff"
	"bmc/report"
	"bmc/system/model"
)

// mostStates is how many initial states a Walk knows of, and how many ways to follow some moves it keeps open.
const mostStates = 1 << 16

// Walk is a run of a model that grows move by move, with no solver. It is not safe for concurrent use.
type Walk struct {
	// about names the question whose witness is followed, if any. The run is one of module, which is origin unless
	// that question has a Subject.
	about          string
	question       *model.Question
	origin, module *model.Model

	starts []model.State
	// chosen says that the initial state is settled.
	chosen bool
	here   *place
}

// place is a state together with the run that led to it.
type place struct {
	from  *place
	state model.State
	move  int
	step  model.Step
	depth int
	// broken has the questions that the run is a witness against, each at the first place that shows it.
	broken []Breach
}

// Breach is a never, a law or an invariant that a Walk has broken, first after a number of moves.
type Breach struct {
	Name  string
	Moves int
	// Because has the facts that break it there.
	Because []string
}

// Walk starts in the model's first initial state. Of several modules, LoadOptions.Module must have chosen one.
func (m *Model) Walk(ctx context.Context) (*Walk, error) {
	module, err := m.Sole()
	if err != nil {
		return nil, err
	}
	w := &Walk{}
	return w, w.enter(ctx, module)
}

// enter starts afresh in a module.
func (w *Walk) enter(ctx context.Context, module *model.Model) error {
	w.origin, w.module, w.question, w.starts = module, module, nil, nil
	if i := slices.IndexFunc(module.Questions, func(q *model.Question) bool { return q.Name == w.about }); i >= 0 {
		w.question = module.Questions[i]
	}
	if w.question != nil && w.question.Subject != nil {
		subject, err := w.question.Subject(ctx)
		if err != nil {
			return err
		}
		w.module, w.question = subject, subject.Questions[0]
	}
	err := w.module.Machine.Initial(ctx, func(s model.State) bool {
		w.starts = append(w.starts, slices.Clone(s))
		return len(w.starts) < mostStates
	})
	if err != nil {
		return err
	}
	if len(w.starts) == 0 {
		return errors.New("the model has no initial state")
	}
	return w.goTo(w.arrive(ctx, nil, model.Edge{To: w.starts[0]}))
}

// Starts is the number of initial states, up to 65,536.
func (w *Walk) Starts() int { return len(w.starts) }

// Restart forgets all moves and goes to one of the initial states, counted from 0.
func (w *Walk) Restart(ctx context.Context, start int) error {
	w.chosen = true
	return w.goTo(w.arrive(ctx, nil, model.Edge{To: w.starts[start]}))
}

func (w *Walk) goTo(p *place, err error) error {
	if err == nil {
		w.here = p
	}
	return err
}

// arrive makes the place after an edge, or without a place to come from an initial one.
func (w *Walk) arrive(ctx context.Context, from *place, edge model.Edge) (*place, error) {
	state := slices.Clone(edge.To)
	p := &place{from: from, state: state, move: edge.Move}
	if from != nil {
		p.depth, p.broken = from.depth+1, slices.Clip(from.broken)
		p.step = w.module.Machine.Step(from.state, edge)
		p.step.Changes = w.changes(from.state, state)
	}
	for _, q := range w.module.Questions {
		if q.Modality != model.Never || q.Role.Incidental() || q.Test == nil ||
			slices.ContainsFunc(p.broken, func(b Breach) bool { return b.Name == q.Name }) {
			continue
		}
		met, err := q.Test(ctx, state)
		var evidence model.Evidence
		if met && err == nil && q.Explain != nil {
			evidence, err = q.Explain(ctx, state)
		}
		if err != nil {
			return nil, err
		}
		if met {
			p.broken = append(p.broken, Breach{q.Name, p.depth, slices.Concat(evidence.Because, w.assumptions(q))})
		}
	}
	return p, nil
}

func (w *Walk) changes(from, to model.State) (changes []model.Change) {
	before := w.module.Machine.Describe(from)
	for i, after := range w.module.Machine.Describe(to) {
		if old := before[i].Value; old.Text != after.Value.Text {
			changes = append(changes, model.Change{Index: i, Name: after.Name, Old: old, New: after.Value})
		}
	}
	return changes
}

// Offer is a move that can be taken next. A Spec call with several outcomes is on offer once for each.
type Offer struct {
	// Name is what [Walk.Follow] takes, such as ann-looks or Add(k = 2).
	Name, Outcome string

	from  *place
	edge  model.Edge
	names []string
}

// Is reports whether [Walk.Follow] would take a name for the move.
func (o Offer) Is(name string) bool { return includes(o.names, name) }

// Offers lists the moves on offer, and names the Writ moves that are on offer as gaps, with no next state.
func (w *Walk) Offers(ctx context.Context) (offers []Offer, gaps []string, err error) {
	var edges model.Edges
	if err := w.module.Machine.Next(ctx, w.here.state, &edges); err != nil {
		return nil, nil, err
	}
	for i := range edges.Moves {
		edge := edges.At(i)
		step := w.module.Machine.Step(w.here.state, edge)
		names := spellings(step)
		if offers = append(offers, Offer{names[0], step.Outcome, w.here, edge, names}); ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
	}
	for _, move := range edges.Gaps {
		gaps = append(gaps, w.module.Moves[move])
	}
	return offers, gaps, nil
}

// Effects lists what a move would change, as the language writes it: "ann.at = looked".
func (w *Walk) Effects(offer Offer) (effects []string) {
	for _, change := range w.changes(offer.from.state, offer.edge.To) {
		effects = append(effects, change.Name+" = "+cmp.Or(change.New.Text, "vacant"))
	}
	return effects
}

// Take takes a move, from the place where it was on offer.
func (w *Walk) Take(ctx context.Context, offer Offer) error {
	return w.goTo(w.arrive(ctx, offer.from, offer.edge))
}

// Random takes up to a number of random moves. It stops early where there is none, and at a move that breaks something.
func (w *Walk) Random(ctx context.Context, moves int, random *rand.Rand) error {
	var edges model.Edges
	widenings := 0
	for broken := len(w.here.broken); moves > 0 && len(w.here.broken) == broken; moves-- {
		edges.Reset()
		if err := errors.Join(ctx.Err(), w.module.Machine.Next(ctx, w.here.state, &edges)); err != nil {
			return err
		}
		if len(edges.Moves) == 0 {
			wider := w.regrown(ctx)
			if wider == nil || widenings == mostWidenings {
				return ctx.Err()
			}
			*w, moves, widenings = *wider, moves+1, widenings+1
			continue
		}
		widenings = 0
		if err := w.Take(ctx, Offer{from: w.here, edge: edges.At(random.IntN(len(edges.Moves)))}); err != nil {
			return err
		}
	}
	return nil
}

// Back undoes the last move, and reports whether there was one.
func (w *Walk) Back() bool {
	if w.here.from == nil {
		return false
	}
	w.here = w.here.from
	return true
}

// Len is the number of moves taken.
func (w *Walk) Len() int { return w.here.depth }

// Broken lists what the run has broken so far.
func (w *Walk) Broken() []Breach { return slices.Clone(w.here.broken) }

// Trace is the run so far.
func (w *Walk) Trace() *Trace { return newTrace(w.Detail()) }

// Detail is the model and the run so far in the terms of the packages behind this one; see [Job].
func (w *Walk) Detail() (*model.Model, *model.Trace) {
	describe, p := w.module.Machine.Describe, w.here
	trace := &model.Trace{Final: describe(p.state), Steps: make([]model.Step, p.depth), Loop: model.NoLoop}
	for ; p.from != nil; p = p.from {
		trace.Steps[p.depth-1] = p.step
	}
	trace.Initial = describe(p.state)
	return w.module, trace
}

// Evaluate returns the present value of a guard or an expression, as the language writes it.
func (w *Walk) Evaluate(ctx context.Context, text string) (string, error) {
	return w.module.Inspector.Evaluate(ctx, text, w.here.state)
}

// WhyNot says, a line for each cause, what keeps a move from being taken now. It is empty for a move on offer.
func (w *Walk) WhyNot(ctx context.Context, move string) ([]string, error) {
	return w.module.Inspector.WhyNot(ctx, move, w.here.state)
}

// Seek checks whether a guard can be reached from here. If it can, the verdict is Holds and the Walk goes there.
func (w *Walk) Seek(ctx context.Context, goal string, options Options) (Answer, error) {
	how, err := options.forPortfolio()
	if err != nil {
		return Answer{}, err
	}
	onward, err := w.onward(ctx, goal)
	if err != nil {
		return Answer{}, err
	}
	result, err := cutoff.Check(ctx, onward, onward.Questions, how)
	if err != nil {
		return Answer{}, err
	}
	answer := result.Answers[0]
	if answer.Witness != nil {
		if err := w.pursue(ctx, false, nil, cuesOf(answer.Witness.Steps)); err != nil {
			return Answer{}, fmt.Errorf("cannot follow the way to the goal: %w", err)
		}
	}
	return newAnswer(&report.Check{Model: onward, Questions: onward.Questions, Options: how, Result: *result}, answer), nil
}
