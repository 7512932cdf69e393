package refine

import (
	"context"
	"slices"

	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/model"
)

// Product is the model.Machine of a Pair. A state is one of the implementation, and then a word for the belief. The
// moves are the implementation's. A run goes on only while the abstract module allows it.
type Product struct {
	*follower
	own *interp.Machine
	// exported has the place among the exports of each action of the implementation, or -1.
	exported []int
	valued   memo[*value.Value, valuation]
}

// NewProduct compiles a Pair.
func NewProduct(p *Pair) *Product {
	m := &Product{follower: newFollower(p), own: interp.New(p.Own)}
	for _, action := range p.Own.Actions {
		m.exported = append(m.exported, p.exportNamed(action.Name))
	}
	return m
}

func globals(m *interp.Machine, p *tree.Program, s model.State) []*value.Value {
	values := make([]*value.Value, len(p.Globals))
	for i, v := range p.Globals {
		values[i] = m.Value(s, v)
	}
	return values
}

// Words is the length of a state.
func (m *Product) Words() int { return m.own.Words() + 1 }

func (m *Product) split(s model.State) (model.State, *value.Value) {
	return s[: len(s)-1 : len(s)-1], m.Own.ByID(uint32(s[len(s)-1]))
}

func (m *Product) standing(s model.State) standing {
	_, b := m.split(s)
	return standing(b.Number)
}

// Implementation is the Machine of the implementation by itself.
func (m *Product) Implementation() *interp.Machine { return m.own }

// Initial calls yield for each initial state until it returns false.
func (m *Product) Initial(ctx context.Context, yield func(model.State) bool) error {
	var failure error
	err := m.own.Initial(ctx, func(own model.State) bool {
		var s model.State
		s, failure = m.arrive(ctx, nil, own, 0, m.Own.Zero)
		return failure == nil && yield(s)
	})
	if failure != nil {
		return failure
	}
	return err
}

// arrive is the state in which the implementation has come to one of its own, with some events of a caller on the way.
func (m *Product) arrive(ctx context.Context, from *value.Value, own model.State, caller int, events *value.Value) (model.State, error) {
	given, err := m.valuation(ctx, own)
	var b *value.Value
	switch {
	case err != nil:
	case given.images == nil:
		b = m.pack(m.stopped(given))
	case from != nil && events == m.Own.Zero && m.agrees(unpack(from).views[0], given.images):
		b = from // the views are all that invisible steps lead to already
	default:
		b, err = m.follow(ctx, from, step{caller, events, given.images})
	}
	if err != nil {
		return nil, err
	}
	return append(slices.Clip(own), uint64(b.ID)), nil
}

// valuation is what the abstraction function makes of a state: a list of images, or else the first one at fault and its
// outcomes.
type valuation struct {
	images   *value.Value
	faulty   image
	outcomes []interp.Outcome
}

// stopped is the belief in a state that has no images.
func (p *Pair) stopped(v valuation) belief {
	var passed limits
	values := 0
	for _, o := range v.outcomes {
		if passed |= p.limitsOf(o); o.Result != nil {
			values++
		} else if o.Cut == "" {
			return belief{standing: refuted}
		}
	}
	if passed == 0 || values > 1 {
		return belief{standing: refuted}
	}
	return belief{standing: open, limits: passed}
}

func (m *Product) valuation(ctx context.Context, own model.State) (valuation, error) {
	if m.images == nil {
		return valuation{images: m.Own.Zero}, nil
	}
	// Many states differ only in what the function does not read.
	read := make([]*value.Value, len(m.read))
	for i, v := range m.read {
		read[i] = m.own.Value(own, v)
	}
	return m.valued.get(m.Own.List(read), func() (valuation, error) {
		var images []*value.Value
		for _, i := range m.images {
			var outcomes []interp.Outcome
			err := m.own.Invoke(ctx, own, i.function, nil, func(o interp.Outcome) { outcomes = append(outcomes, o) })
			if err != nil || len(outcomes) != 1 || outcomes[0].Result == nil {
				return valuation{faulty: i, outcomes: outcomes}, err
			}
			images = append(images, outcomes[0].Result)
		}
		return valuation{images: m.Own.List(images)}, nil
	})
}

// firing is a step of the implementation.
type firing struct {
	move    int
	outcome interp.Outcome
	// to is where it leads once its events are taken out of the log.
	to     model.State
	caller int
	events *value.Value
}

// Next appends the edges out of a state.
func (m *Product) Next(ctx context.Context, from model.State, edges *model.Edges) error {
	return m.steps(ctx, from, func(f firing, to model.State) {
		if last := len(edges.Moves) - 1; last < 0 || edges.Moves[last] != f.move || !slices.Equal(edges.At(last).To, to) {
			edges.Moves, edges.Words = append(edges.Moves, f.move), append(edges.Words, to...)
		}
	})
}

// steps visits the states that all moves can lead to.
func (m *Product) steps(ctx context.Context, from model.State, visit func(firing, model.State)) error {
	own, b := m.split(from)
	if standing(b.Number) != allowed {
		return nil
	}
	var firings []firing
	err := m.own.Outcomes(ctx, own, func(move int, o interp.Outcome) { firings = append(firings, firing{move: move, outcome: o}) })
	if err != nil {
		return err
	}
	return m.take(ctx, from, firings, visit)
}

// Exports names the routines whose calls are visible.
func (p *Pair) Exports() (names []string) {
	for _, e := range p.exports {
		names = append(names, e.own.Name)
	}
	return names
}

// Ends tests whether a step out of a state ends a call of an export.
func (m *Product) Ends(name string) func(context.Context, model.State) (bool, error) {
	export := m.exportNamed(name)
	isEnd := func(event *value.Value) bool { return exportOf(event) == export && phaseOf(event) != starts }
	return func(ctx context.Context, from model.State) (found bool, err error) {
		err = m.steps(ctx, from, func(f firing, _ model.State) { found = found || slices.ContainsFunc(f.events.Items, isEnd) })
		return found, err
	}
}

// outcomes visits the states that one move can lead to.
func (m *Product) outcomes(ctx context.Context, from model.State, move int, visit func(firing, model.State)) error {
	var firings []firing
	own, _ := m.split(from)
	collect := func(o interp.Outcome) { firings = append(firings, firing{move: move, outcome: o}) }
	var err error
	if move < len(m.Own.Threads) {
		err = m.own.Advance(ctx, own, move, collect)
	} else {
		call := m.own.CallOf(move)
		err = m.own.Invoke(ctx, own, m.Own.Actions[call.Action], call.Args, collect)
	}
	if err != nil {
		return err
	}
	return m.take(ctx, from, firings, visit)
}

// take has the abstract module follow each of some firings, of which only the move and the outcome are known.
func (m *Product) take(ctx context.Context, from model.State, firings []firing, visit func(firing, model.State)) error {
	_, b := m.split(from)
	for _, f := range firings {
		if f.outcome.To == nil || standing(b.Number) != allowed {
			continue
		}
		ways, err := m.observe(ctx, unpack(b), f)
		if err != nil {
			return err
		}
		for _, way := range ways {
			to, err := m.arrive(ctx, b, way.to, way.caller, way.events)
			if err != nil {
				return err
			}
			visit(way, to)
		}
	}
	return nil
}

// observe finds a firing's events. Where a thread's call can then end with no more than work on its locals, it does.
func (m *Product) observe(ctx context.Context, b belief, f firing) ([]firing, error) {
	f.to, f.caller, f.events = f.outcome.To, min(f.move, len(m.Own.Threads)), m.Own.Zero
	if f.move >= len(m.Own.Threads) {
		call := m.own.CallOf(f.move)
		if export := m.exported[call.Action]; export >= 0 {
			f.events = m.Own.List([]*value.Value{m.event(export, starts, call.Args...), m.end(export, f.outcome)})
		}
	}
	if f.move >= len(m.Own.Threads) || m.log == nil {
		return []firing{f}, nil
	}
	f.to, f.events = m.emptied(f.to)
	calling := b.calls[f.caller] != m.Own.Zero
	if events := f.events.Items; len(events) > 0 {
		calling = phaseOf(events[len(events)-1]) == starts
	}
	if !calling {
		return []firing{f}, nil
	}
	var ways []firing
	goesOn := false
	err := m.own.Advance(ctx, f.to, f.move, func(o interp.Outcome) {
		if o.To == nil || len(m.own.Value(o.To, m.log).Items) == 0 {
			goesOn = true
			return
		}
		ended := f
		ended.to, ended.events = m.emptied(o.To)
		ended.events = m.Own.List(slices.Concat(f.events.Items, ended.events.Items))
		ways = append(ways, ended)
	})
	if goesOn || ways == nil {
		ways = append(ways, f)
	}
	return ways, err
}

// emptied takes the events out of a state's log.
func (m *Product) emptied(s model.State) (model.State, *value.Value) {
	values := globals(m.own, m.Own, s)
	events := values[m.log.Index]
	values[m.log.Index] = m.Own.Zero
	return m.own.Pack(nil, values), events
}
