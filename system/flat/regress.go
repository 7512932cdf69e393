package flat

import (
	"bmc/system/model"
	"bmc/system/term"
)

// Implicant widens the walker's state, where a formula is true, to a cube in all of which it is true for
// the same values of its free variables.
func (w *Walker) Implicant(formula *term.Term) Cube {
	r := newReasons(w)
	r.exact(formula)
	return w.system.Cube(r.literals)
}

// Regress widens the walker's state, from which a firing leads into a cube, to a cube from all of which
// it does.
func (w *Walker) Regress(firing model.Firing, target Cube) Cube {
	w.Allows(firing)
	move, r := &w.system.Moves[firing.Move], newReasons(w)
	for _, l := range target {
		switch value := move.Written(l.Slot); {
		case value == nil:
			r.literals = append(r.literals, l)
		case l.Equal:
			r.exact(value)
		default:
			r.differs(value, l.Value)
		}
	}
	r.exact(move.Guard)
	return w.system.Cube(r.literals)
}

// reasons collects literals, true in a walker's state, that fix the values of terms.
type reasons struct {
	*Walker
	literals []Literal
	// fixed has the terms whose value the literals fix, and costs an estimate of what fixing others takes.
	fixed map[*term.Term]bool
	costs map[*term.Term]float32
}

func newReasons(w *Walker) *reasons {
	return &reasons{Walker: w, fixed: map[*term.Term]bool{}, costs: map[*term.Term]float32{}}
}

// exact makes sure that a term keeps its value.
func (r *reasons) exact(t *term.Term) {
	if t.IsConst() || r.fixed[t] {
		return
	}
	r.fixed[t] = true
	if slot, ok := r.system.SlotOf(t); ok {
		r.literals = append(r.literals, Literal{slot, r.Value(t), true})
		return
	}
	if t.Op == term.OpEq && !r.Holds(t) {
		loose, tight := t.Args[0], t.Args[1]
		if r.cost(loose) < r.cost(tight) {
			loose, tight = tight, loose
		}
		r.exact(tight)
		r.differs(loose, r.Value(tight))
		return
	}
	for _, arg := range r.deciders(t) {
		r.exact(arg)
	}
}

// differs makes sure that a term does not get a value that it does not have.
func (r *reasons) differs(t *term.Term, value uint64) {
	switch slot, isSlot := r.system.SlotOf(t); {
	case isSlot && value < t.Value:
		r.literals = append(r.literals, Literal{slot, value, false})
	case t.Op == term.OpIte || t.Op == term.OpCase:
		r.exact(t.Args[0])
		r.differs(t.Branch(r.Value(t.Args[0])), value)
	default:
		r.exact(t)
	}
}

// deciders returns operands whose values alone give a term its value.
func (r *reasons) deciders(t *term.Term) []*term.Term {
	switch {
	case t.Op == term.OpIte || t.Op == term.OpCase:
		return []*term.Term{t.Args[0], t.Branch(r.Value(t.Args[0]))}
	case t.Op == term.OpAnd && !r.Holds(t), t.Op == term.OpOr && r.Holds(t):
		best := -1
		for i, arg := range t.Args {
			if r.Value(arg) == r.Value(t) && (best < 0 || r.cost(arg) < r.cost(t.Args[best])) {
				best = i
			}
		}
		return t.Args[best : best+1]
	}
	return t.Args
}

func (r *reasons) cost(t *term.Term) float32 {
	if t.IsConst() || r.fixed[t] {
		return 0
	}
	cost, known := r.costs[t]
	if !known {
		if _, isSlot := r.system.SlotOf(t); isSlot {
			cost = 1
		}
		for _, arg := range r.deciders(t) {
			cost += r.cost(arg)
		}
		r.costs[t] = cost
	}
	return cost
}
