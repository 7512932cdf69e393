package certify

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"bmc/analysis/mdd"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Diagram claims that a set of states, held as a decision diagram, has the initial states and that no move leaves it.
// It is the Proof for any goal that the set does not meet.
//
// Its recheck uses nothing of saturation. It reads the set's nodes and the relation of each event, and builds no
// set. The translation of terms into diagrams is shared with the engine, so it is also tried against the evaluator
// of terms, on some states of the set. A recheck works in the engine's Space, which must be idle meanwhile, and
// fails with mdd.ErrMemory if that has no room.
type Diagram struct {
	checked
	// System has the slots and the moves of the Space's, and may start elsewhere.
	System *flat.System
	Space  *mdd.Space
	Set    mdd.Set
}

func (d *Diagram) about(system *flat.System) bool {
	own := d.Space.System
	return system != nil && d.System == system &&
		slices.EqualFunc(own.Slots, system.Slots, func(a, b model.Slot) bool { return a.Var == b.Var }) &&
		slices.EqualFunc(own.Moves, system.Moves, func(a, b flat.Move) bool {
			return a.Guard == b.Guard && a.Offered == b.Offered && slices.Equal(a.Updates, b.Updates)
		})
}

func (d *Diagram) claims(q Question) ([]claim, error) {
	if !q.Safety() || !d.about(q.System) {
		return nil, errBeside
	}
	return d.and("no state in the set is a witness", func() error {
		walker := d.System.NewWalker()
		if d.Space.Some(d.Set, q.Goal) != mdd.Empty || slices.ContainsFunc(d.samples(), func(state mdd.State) bool {
			walker.Load(d.Space.Values(state))
			return walker.Holds(q.Goal)
		}) {
			return wrongSince("the set has a witness")
		}
		return nil
	}), nil
}

// and is a further claim about the set.
func (d *Diagram) and(text string, check func() error) []claim {
	return []claim{&aboutDiagram{diagram: d, text: text, check: check}}
}

type aboutDiagram struct {
	checked
	diagram *Diagram
	text    string
	check   func() error
}

func (a *aboutDiagram) premises() []claim     { return []claim{a.diagram} }
func (a *aboutDiagram) describe() []string    { return []string{a.text} }
func (a *aboutDiagram) oblige(o *obligations) { a.diagram.compute(o, a.check) }

func (d *Diagram) premises() []claim     { return nil }
func (d *Diagram) oblige(o *obligations) { d.compute(o, d.checkClosed) }

func (d *Diagram) describe() []string {
	return []string{fmt.Sprintf("no run leaves a set of states that is held as a decision diagram of %d levels", d.Space.Height())}
}

func (d *Diagram) compute(o *obligations, check func() error) {
	o.computed = append(o.computed, func(context.Context) (wrong error) {
		if err := d.Space.Meter.Try(mdd.Unlimited, func() { wrong = check() }); err != nil {
			return err
		}
		return wrong
	})
}

func (d *Diagram) initial() mdd.Set { return d.Space.Where(d.Space.All(), d.System.Init) }

// checkClosed puts each relation to each node at its top: it leaves the levels above alone, so it keeps the whole set
// exactly if it keeps each of those.
func (d *Diagram) checkClosed() error {
	s := d.Space
	s.Relate()
	passed := s.NewCache()
	// leads reports whether all that a relation leads to from one set is in another.
	var leads func(from mdd.Set, r mdd.Relation, into mdd.Set) bool
	leads = func(from mdd.Set, r mdd.Relation, into mdd.Set) bool {
		if from == mdd.Full || from == into && r == mdd.Identity {
			return into != mdd.Empty
		}
		if _, ok := passed.Get(uint32(from), uint32(r), uint32(into)); ok {
			return true
		}
		for value, child := range s.Children(from) {
			for to, rest := range s.Arcs(r, s.Level(from), value) {
				if !leads(child, rest, s.Child(into, to)) {
					return false
				}
			}
		}
		passed.Put(uint32(from), uint32(r), uint32(into), 0)
		return true
	}
	if !leads(d.initial(), mdd.Identity, d.Set) && d.initial() != mdd.Empty {
		return wrongSince("the set lacks an initial state")
	}
	nodes := s.Nodes(d.Set)
	for _, r := range s.Relations {
		if slices.ContainsFunc(nodes[s.Top(r)], func(node mdd.Set) bool { return !leads(node, r, node) }) {
			return wrongSince("a move leaves the set")
		}
	}
	return d.checkSamples()
}

// samples picks a few states of the set.
func (d *Diagram) samples() (states []mdd.State) {
	const count = 16
	random := rand.New(rand.NewPCG(0, 0))
	for d.Set != mdd.Empty && len(states) < count {
		states = append(states, d.Space.Pick(d.Set, random.IntN))
	}
	return states
}

// checkSamples fires each move in some states of the set, without any diagram.
func (d *Diagram) checkSamples() error {
	s, walker, random := d.Space, d.System.NewWalker(), rand.New(rand.NewPCG(0, 0))
	if d.System.Unique && !s.Contains(d.Set, s.State(d.System.Start())) {
		return wrongSince("the set lacks the initial state")
	}
	for _, state := range d.samples() {
		values := s.Values(state)
		walker.Load(values)
		for i, move := range d.System.Moves {
			s.Meter.Spend(1)
			if !walker.Fire(model.Firing{Move: i, Inputs: anyValues(move.Inputs, random)}) {
				continue
			}
			if !s.Contains(d.Set, s.State(walker.State)) {
				return wrongSince("a move leaves the set, though its relation does not")
			}
			walker.Load(values)
		}
	}
	return nil
}

func anyValues(variables []*term.Term, random *rand.Rand) (values []uint64) {
	for _, variable := range variables {
		values = append(values, random.Uint64N(max(variable.Value, 1)))
	}
	return values
}

// spread returns states that some steps reach from a set, within another, and goes on until no step adds any. It
// only ever joins plain images, so whatever their order, it has no state that cannot be reached.
func spread(s *mdd.Space, steps *mdd.Steps, from, within mdd.Set) mdd.Set {
	done := s.NewCache()
	var grow func(set, within mdd.Set) mdd.Set
	grow = func(set, within mdd.Set) mdd.Set {
		if set == mdd.Empty || set == mdd.Full || set == within {
			return set
		}
		if known, ok := done.Get(uint32(set), uint32(within), 0); ok {
			return mdd.Set(known)
		}
		var row, used mdd.Row[mdd.Set]
		for value, child := range s.Children(set) {
			row.Put(value, grow(child, s.Child(within, value)))
		}
		for level := s.Level(set); row != used; {
			for value := range s.Width(level) {
				source := row.At(value)
				if source == used.At(value) {
					continue
				}
				used.Put(value, source)
				for _, arc := range steps.From(level, value) {
					limit := s.Child(within, arc.To)
					row.Put(arc.To, s.Union(row.At(arc.To), grow(s.Image(source, arc.Rest, limit), limit)))
				}
			}
		}
		result := s.Node(s.Level(set), &row)
		done.Put(uint32(set), uint32(within), 0, uint32(result))
		done.Put(uint32(result), uint32(within), 0, uint32(result))
		return result
	}
	return grow(from, within)
}
