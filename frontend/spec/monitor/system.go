package monitor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
	"bmc/system/term"
)

// Encoding is the System of the watched module. What a step offers must be known exactly, so it is never coarse.
type Encoding struct {
	*Monitor
	*formulas.Encoder
	System *model.System
	// Goal, Going and Idling are the Monitor's Test, Goes and Idle as formulas.
	Goal, Going, Idling *term.Term

	// The watch's slots come after the module's, in this order.
	which, owed, cut *term.Term
	cutSlot          int
	// owners has each move's Edge.Move if it is fair, and otherwise -1.
	owners []int
	slots  map[*term.Term]bool
	err    error
}

type inexact struct{}

func (inexact) Error() string {
	return "it is too much work to say in a formula when each step can fire; use --engine explicit"
}
func (inexact) Unwrap() error { return errors.ErrUnsupported }

// Encode puts the watch on the System that an Encoder has built for the module.
func (m *Monitor) Encode(ctx context.Context, encoder *formulas.Encoder, module *model.System) (*Encoding, error) {
	e := &Encoding{Monitor: m, Encoder: encoder, System: module, slots: map[*term.Term]bool{}}
	if e.watch(ctx); e.err == nil && !e.Exact() {
		return nil, inexact{}
	}
	return e, e.err
}

// built is a goal's formula, or false after an error.
func (e *Encoding) built(ctx context.Context, goal formulas.Goal) (formula *term.Term) {
	if e.err == nil && e.Exact() {
		formula, e.err = goal(ctx)
	}
	if formula == nil || e.err != nil {
		return e.False
	}
	return formula
}

// some says that some values of the variables in a formula that are no slots make it true.
func (e *Encoding) some(ctx context.Context, formula *term.Term) *term.Term {
	return e.built(ctx, e.Some(formula, slices.DeleteFunc(term.Vars(formula), func(v *term.Term) bool { return e.slots[v] })))
}

func (e *Encoding) closed(ctx context.Context, goal formulas.Goal) *term.Term {
	return e.some(ctx, e.built(ctx, goal))
}

func (e *Encoding) watch(ctx context.Context) {
	s := e.System
	for _, slot := range s.Slots {
		e.slots[slot.Var] = true
	}
	var cases []string
	for i, c := range e.Cases {
		cases = append(cases, fmt.Sprint(i+1, ": ", listed(c.Names)))
	}
	e.which, e.owed, e.cut = e.Var(term.NewEnum(len(cases)), len(cases)), e.BoolVar(), e.BoolVar()
	s.Slots = append(s.Slots, model.Slot{Name: "the case", Var: e.which, Values: cases},
		model.Slot{Name: "the goal is owed", Var: e.owed}, model.Slot{Name: "the run is cut", Var: e.cut})
	e.cutSlot, s.Init = len(s.Slots)-1, e.And(s.Init, e.Not(e.owed), e.Not(e.cut))

	trigger, goal := e.conditions(ctx)
	due := e.And(e.Or(e.owed, trigger), e.Not(goal))
	e.Goal = e.Or(e.cut, e.Not(due))
	for move := range s.Moves {
		owner := e.Owner(move)
		if !owner.IsThread {
			owner.Index += len(e.Threads)
		}
		if !e.isFair(owner.Index) {
			owner.Index = -1
		}
		e.owners, s.Moves[move].Offered = append(e.owners, owner.Index), e.some(ctx, s.Moves[move].Guard)
		if e.Temporal.Claim.Trigger != nil {
			e.noteDebt(&s.Moves[move], due, e.Or(trigger, goal))
		}
	}
	e.addMoves(ctx)
	e.restrict(due)
}

// conditions returns the trigger, and the goal or a doubt about it, of the case in hand.
func (e *Encoding) conditions(ctx context.Context) (trigger, goal *term.Term) {
	var triggers, goals []*term.Term
	for i, c := range e.Cases {
		is := e.Is(e.which, uint64(i))
		doubt := e.closed(ctx, e.Cut([]tree.Site{{Kind: tree.Claimed, Claim: c.Goal}}, e.heeds))
		goals = append(goals, e.And(is, e.Or(e.closed(ctx, e.Claim(c.Goal)), doubt)))
		if c.Trigger != nil {
			triggers = append(triggers, e.And(is, e.closed(ctx, e.Claim(c.Trigger))))
		}
	}
	return e.Or(append(triggers, e.Truth(triggers == nil))...), e.Or(goals...)
}

// noteDebt has a move note that the goal is owed, if it was due and the next state shows neither it nor the trigger.
func (e *Encoding) noteDebt(move *model.Move, due, shown *term.Term) {
	values := map[*term.Term]*term.Term{}
	for _, update := range move.Updates {
		values[e.System.Slots[update.Slot].Var] = update.Value
	}
	after := term.NewRewriter(e.Builder, func(t *term.Term) *term.Term { return values[t] }).Rewrite(shown)
	if after != shown {
		move.Updates = append(slices.Clip(move.Updates), model.Update{Slot: e.cutSlot - 1, Value: e.And(due, e.Not(after))})
	}
}

// addMoves adds those for cuts, and for the turns of actions that change nothing.
func (e *Encoding) addMoves(ctx context.Context) {
	add := func(owner int, name string, where formulas.Goal, updates ...model.Update) {
		if guard := e.closed(ctx, where); !guard.IsFalse() {
			e.System.Moves = append(e.System.Moves, model.Move{Name: name, Guard: guard, Offered: guard, Updates: updates})
			e.owners = append(e.owners, owner)
		}
	}
	cut := model.Update{Slot: e.cutSlot, Value: e.True}
	add(-1, "a cut", e.Cut([]tree.Site{{Kind: tree.Steps}}, e.heeds), cut)
	for _, action := range e.Unfair() {
		add(-1, action.Name+" changes nothing", e.Idles(action))
	}
	for move, fair := range e.Fair() {
		if move < len(e.Threads) {
			add(move, fair.Name+" is cut", e.ThreadCut(move, e.heeds), cut)
			continue
		}
		action := e.Actions[move-len(e.Threads)]
		add(move, fair.Name+" is cut", e.Cut([]tree.Site{{Kind: tree.Calls, Routine: action}}, e.heeds), cut)
		add(move, fair.Name+" changes nothing", e.Idles(action))
	}
}

// restrict takes the moves away where the model stops, and says which are fair.
func (e *Encoding) restrict(due *term.Term) {
	s := e.System
	s.Fair = e.Fair()
	var fairOffers []*term.Term
	for move, owner := range e.owners {
		if owner >= 0 {
			s.Fair[owner].Moves, fairOffers = append(s.Fair[owner].Moves, move), append(fairOffers, s.Moves[move].Offered)
		}
	}
	e.Going = e.And(e.Not(e.cut), e.Or(due, e.Truth(!e.endsAtGoal())))
	e.Idling = e.And(e.Not(e.Goal), e.Not(e.Or(fairOffers...)))
	for i, owner := range e.owners {
		move, allowed := &s.Moves[i], e.Going
		if owner < 0 && e.MayRest {
			allowed = e.And(allowed, e.Not(e.Idling))
		}
		move.Guard, move.Offered = e.And(move.Guard, allowed), e.And(move.Offered, allowed)
	}
	s.Bridge = bridge{e, s.Bridge}
}

// bridge carries runs over to the Monitor.
type bridge struct {
	*Encoding
	module model.Bridge
}

// watchIn packs the last three values.
func watchIn(values model.Values) uint64 {
	own := values[len(values)-3:]
	return own[0]*caseUnit | own[1]*owedFlag | own[2]*cutFlag
}

func (b bridge) Start(ctx context.Context, values model.Values) (model.State, error) {
	start, err := b.module.Start(ctx, values[:len(values)-3])
	if err == nil && watchIn(values)%caseUnit != 0 {
		err = errors.New("the watch has begun before the run")
	}
	return append(start, watchIn(values)), err
}

func (b bridge) Follow(ctx context.Context, from model.State, firing model.Firing, next model.Values) (model.Edge, error) {
	to := append(b.Module.Pack(nil, b.Globals(next[:len(next)-3])), watchIn(next))
	var edges model.Edges
	if err := b.Next(ctx, from, &edges); err != nil {
		return model.Edge{}, err
	}
	for i, move := range edges.Moves {
		if owner := b.owners[firing.Move]; (move == owner || owner < 0 && !b.isFair(move)) && slices.Equal(edges.At(i).To, to) {
			return edges.At(i), nil
		}
	}
	return model.Edge{}, errors.New("the interpreter has no such step")
}
