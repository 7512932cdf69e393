package bmc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bmc/system/model"
	"bmc/system/source"
)

// NotOnOfferError says that a [Walk] could not follow a move. The Walk stands before it.
type NotOnOfferError struct {
	Move string
	// Why has a line for each cause that is known.
	Why []string
}

func (e *NotOnOfferError) Error() string {
	return strings.Join(append([]string{e.Move + " is not on offer"}, e.Why...), "\n  ")
}

// cue is a move to follow.
type cue struct {
	name string
	// If the move has several outcomes, those are followed that give these values, unless none does.
	values map[string]string
}

// Follow takes moves by their names. A Spec call may leave out its thread, its arguments or their names, as in Add,
// Add(2) or Add(k = 2), and a thread's name stands for its next step. Where that leaves a choice, of the initial state
// too in a new Walk, Follow chooses so that all the moves can be taken and, if it can, something breaks.
func (w *Walk) Follow(ctx context.Context, moves ...string) error {
	cues := make([]cue, len(moves))
	for i, move := range moves {
		cues[i].name = move
	}
	return w.pursue(ctx, w.here.from == nil && !w.chosen, nil, cues)
}

// follow goes on from here, or afresh from the initial states that have some values.
func (w *Walk) follow(ctx context.Context, afresh bool, initial map[string]string, cues []cue) error {
	open := []*place{w.here}
	if afresh {
		open = nil
		for _, state := range preferred(w.starts, func(s model.State) bool { return w.agrees(s, initial) }) {
			p, err := w.arrive(ctx, nil, model.Edge{To: state})
			if err != nil {
				return err
			}
			open = append(open, p)
		}
	}
	for _, c := range cues {
		next, err := w.advance(ctx, open, c)
		if err != nil {
			return err
		}
		if len(next) == 0 {
			w.here = open[0]
			return w.refuse(ctx, c.name)
		}
		open = next
	}
	w.here = slices.MaxFunc(open, func(a, b *place) int { return cmp.Compare(len(a.broken), len(b.broken)) })
	return nil
}

// advance returns the places that a move leads to from some others, one for each state.
func (w *Walk) advance(ctx context.Context, open []*place, c cue) ([]*place, error) {
	var offers []Offer
	listed := slices.Index(w.module.Moves, c.name) // which saves describing each step
	for _, p := range open {
		edges := &model.Edges{}
		if err := w.module.Machine.Next(ctx, p.state, edges); err != nil {
			return nil, err
		}
		for i := 0; i < len(edges.Moves) && len(offers) < mostStates && ctx.Err() == nil; i++ {
			if edge := edges.At(i); edge.Move == listed || listed < 0 && includes(spellings(w.module.Machine.Step(p.state, edge)), c.name) {
				offers = append(offers, Offer{from: p, edge: edges.At(i)})
			}
		}
	}
	var next []*place
	index := map[string]int{}
	for _, offer := range preferred(offers, func(o Offer) bool { return w.agrees(o.edge.To, c.values) }) {
		p, err := w.arrive(ctx, offer.from, offer.edge)
		if err != nil {
			return nil, err
		}
		key := fmt.Sprint(p.state)
		if i, seen := index[key]; !seen {
			index[key], next = len(next), append(next, p)
		} else if len(p.broken) > len(next[i].broken) {
			next[i] = p
		}
	}
	return next, ctx.Err()
}

// includes reports whether a name is among others, white space apart.
func includes(names []string, name string) bool {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	return slices.ContainsFunc(names, func(other string) bool { return squeezed(other) == squeezed(name) })
}

// preferred keeps the items that pass a test, or all if none does.
func preferred[T any](items []T, test func(T) bool) []T {
	if len(items) > 1 {
		if kept := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) }); len(kept) > 0 {
			return kept
		}
	}
	return items
}

// agrees reports whether a state has the given values, for those variables that it has.
func (w *Walk) agrees(state model.State, values map[string]string) bool {
	return len(values) == 0 || !slices.ContainsFunc(w.module.Machine.Describe(state), func(b model.Binding) bool {
		want, given := values[b.Name]
		return given && want != textOf(b.Value)
	})
}

func textOf(value *model.Value) string {
	if value.Shape == model.Vacant {
		return ""
	}
	return value.Text
}

func (w *Walk) refuse(ctx context.Context, move string) error {
	var why []string
	var err error
	if w.module.Inspector != nil { // the product of two modules has none
		why, err = w.WhyNot(ctx, move)
	}
	if unknown := source.Diagnostics(nil); errors.As(err, &unknown) {
		why, err = []string{unknown[0].Message}, nil
	}
	narrow, unknown := w.Narrow(ctx)
	for _, bound := range narrow {
		why = append(why, "the module does not state "+bound+", and more room there may offer it; --scope gives that")
	}
	return cmp.Or(err, unknown, error(&NotOnOfferError{move, why}))
}

// spellings lists the names that a step goes by, the fullest first.
func spellings(step model.Step) []string {
	names := []string{step.Move}
	if len(step.Args) > 0 {
		var named, bare []string
		for _, arg := range step.Args {
			named, bare = append(named, arg.Name+" = "+arg.Value.Text), append(bare, arg.Value.Text)
		}
		names = []string{step.Move + "(" + strings.Join(named, ", ") + ")", step.Move + "(" + strings.Join(bare, ", ") + ")", step.Move}
	} else {
		names = append(names, step.Move+"()")
	}
	if step.Thread != "" && step.Thread != step.Move {
		var threaded []string
		for _, name := range names {
			threaded = append(threaded, step.Thread+": "+name)
		}
		names = append(append(threaded, names...), step.Thread)
	}
	if step.Label != "" {
		names = append([]string{step.Label}, names...)
	}
	return names
}

// cuesOf returns the cues that repeat some steps.
func cuesOf(steps []model.Step) []cue {
	cues := make([]cue, len(steps))
	for i, step := range steps {
		step.Label = "" // which several moves may share
		cues[i] = cue{spellings(step)[0], map[string]string{}}
		for _, change := range step.Changes {
			cues[i].values[change.Name] = textOf(change.New)
		}
	}
	return cues
}
