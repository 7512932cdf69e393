package mdd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

const (
	// mostValues is the most values of a variable that may have to be gone through one by one.
	mostValues = 1 << 16
	// mostCases is how many events one move is split into, at most.
	mostCases = 1 << 12
	// termBytes is about what a term costs, with all that is remembered of it.
	termBytes = 256
)

// Rules are a System's moves as events. They have a Builder of their own, so that their terms go when they do.
type Rules struct {
	System *flat.System
	Events []Event
	// Coarse says that the moves or the initial states allow more than the model does.
	Coarse bool

	Meter *Meter

	terms     *term.Builder
	importer  *term.Rewriter
	now, next []*term.Term // each slot before and after a step
	roles     map[*term.Term]role
	leaves    []*leaves // by term
	closed    map[*term.Term]*term.Term
}

// role says which slot a variable stands for, and whether after a step.
type role struct {
	slot  int
	after bool
}

// Event is a move with values for those of its inputs that decide what it writes, and so touches few slots.
type Event struct {
	Move int

	bound   map[*term.Term]uint64
	written []int
	// open relates a state to the next by way of the other inputs, and step is the same without them.
	open, step, guard *term.Term
}

// NewRules splits a System's moves. Like the operations of a Space, it runs within a Try.
func NewRules(system *flat.System, meter *Meter) *Rules {
	r := &Rules{System: system, Meter: meter, terms: term.NewBuilder(),
		roles: map[*term.Term]role{}, closed: map[*term.Term]*term.Term{}}
	r.importer = term.NewRewriter(r.terms, func(t *term.Term) *term.Term {
		if t.Op != term.OpVar {
			return nil
		}
		return r.terms.Var(t.Sort, t.Size())
	})
	for i, slot := range system.Slots {
		if slot.Var.Size() < 1 {
			unfit("%s has too many values", slot.Name)
		}
		now, next := r.importer.Rewrite(slot.Var), r.terms.Var(slot.Var.Sort, slot.Var.Size())
		r.now, r.next = append(r.now, now), append(r.next, next)
		r.roles[now], r.roles[next] = role{i, false}, role{i, true}
	}
	r.Coarse = r.Guesses(system.Init)
	for i, move := range system.Moves {
		updates := slices.Clone(move.Updates)
		for j := range updates {
			updates[j].Value = r.importer.Rewrite(updates[j].Value)
		}
		r.split(Event{Move: i, bound: map[*term.Term]uint64{}}, r.importer.Rewrite(move.Guard), updates, mostCases)
		r.Coarse = r.Coarse || r.Guesses(move.Inputs...)
	}
	if len(system.Slots) == 0 && len(r.Events) > 0 {
		unfit("its moves have no state to change")
	}
	return r
}

// Offered is the formula of the System that says that one of some moves is not absent.
func (r *Rules) Offered(moves ...int) *term.Term {
	offers := make([]*term.Term, len(moves))
	for i, move := range moves {
		offers[i] = cmp.Or(r.System.Moves[move].Offered, r.System.Moves[move].Guard)
	}
	return r.System.Terms.Or(offers...)
}

// EventsOf lists the events of some moves.
func (r *Rules) EventsOf(moves []int) (events []int) {
	for _, move := range moves {
		i, _ := slices.BinarySearchFunc(r.Events, move, func(e Event, move int) int { return e.Move - move })
		for ; i < len(r.Events) && r.Events[i].Move == move; i++ {
			events = append(events, i)
		}
	}
	return events
}

func unfit(format string, args ...any) {
	panic(halt{fmt.Errorf("%w: %s", ErrUnfit, fmt.Sprintf(format, args...))})
}

// Guesses reports whether some terms of the System allow more than the model does.
func (r *Rules) Guesses(terms ...*term.Term) bool {
	isGuess := r.System.Source.IsGuess
	return isGuess != nil && slices.ContainsFunc(term.Vars(terms...), isGuess)
}

// formula imports a formula of the System, as true wherever some values of its free variables make it so.
func (r *Rules) formula(t *term.Term) *term.Term { return r.exists(r.importer.Rewrite(t)) }

// split adds the events of a move, by cases on the input that the most updates depend on.
func (r *Rules) split(event Event, guard *term.Term, updates []model.Update, cases int) {
	if guard.IsFalse() {
		return
	}
	updates = slices.DeleteFunc(updates, func(u model.Update) bool { return u.Value == r.now[u.Slot] })
	values := make([]*term.Term, len(updates))
	for i, update := range updates {
		values[i] = update.Value
	}
	if input := r.commonest(values); input != nil && input.Size() > 0 && input.Size() <= cases {
		for value := range uint64(input.Size()) {
			assign, narrower, rest := r.assign(input, value), event, slices.Clone(updates)
			if assign.Rewrite(guard).IsFalse() {
				continue
			}
			for i := range rest {
				rest[i].Value = assign.Rewrite(rest[i].Value)
			}
			narrower.bound = maps.Clone(event.bound)
			narrower.bound[input] = value
			r.split(narrower, assign.Rewrite(guard), rest, cases/input.Size())
		}
		return
	}
	for i, update := range updates {
		event.written, values[i] = append(event.written, update.Slot), r.terms.Eq(r.next[update.Slot], update.Value)
	}
	event.open = r.terms.And(append(values, guard)...)
	if event.step, event.guard = r.exists(event.open), r.exists(guard); !event.step.IsFalse() {
		r.Events = append(r.Events, event)
	}
}
