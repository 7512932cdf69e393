package flat

import "bmc/system/term"

// Effects rewrites some formulas about the state after a move into formulas about the state before it. The work
// for one move is in proportion to the parts that it affects.
type Effects struct {
	system *System
	users  map[*term.Term][]*term.Term
	roots  map[*term.Term]bool
}

// EffectsOn prepares to rewrite some formulas.
func (s *System) EffectsOn(formulas ...*term.Term) *Effects {
	e := &Effects{system: s, users: map[*term.Term][]*term.Term{}, roots: map[*term.Term]bool{}}
	for _, formula := range formulas {
		e.roots[formula] = true
	}
	term.Walk(func(t *term.Term) bool {
		for _, arg := range t.Args {
			e.users[arg] = append(e.users[arg], t)
		}
		return true
	}, formulas...)
	return e
}

// Of lists the formulas that mention a slot which a move updates, and returns a way to rewrite any of the
// formulas for that move.
func (e *Effects) Of(move int) (affected []*term.Term, after func(*term.Term) *term.Term) {
	values := map[*term.Term]*term.Term{} // nil for a term above an updated slot
	var work []*term.Term
	for _, update := range e.system.Moves[move].Updates {
		variable := e.system.Slots[update.Slot].Var
		values[variable], work = update.Value, append(work, variable)
	}
	for ; len(work) > 0; work = work[1:] {
		if e.roots[work[0]] {
			affected = append(affected, work[0])
		}
		for _, user := range e.users[work[0]] {
			if _, seen := values[user]; !seen {
				values[user], work = nil, append(work, user)
			}
		}
	}
	return affected, term.NewRewriter(e.system.Terms, func(t *term.Term) *term.Term {
		if value, changes := values[t]; changes {
			return value
		}
		return t
	}).Rewrite
}

// Breaking has, for each move, a formula that is true where it would make a clause of a true formula false. A clause
// that a move does not touch keeps its truth, so it is not written for that move. The formulas of a Native
// System are over its arrays.
func (s *System) Breaking(formula *term.Term) []*term.Term {
	ways := make([]*term.Term, len(s.Moves))
	if s.Native {
		clauses := s.Terms.Conjuncts(s.Original(formula))
		for i, move := range s.Source.Moves {
			ways[i] = s.Terms.And(move.Guard, s.Terms.Not(s.changedBy(i, clauses)))
		}
		return ways
	}
	effects := s.EffectsOn(s.Terms.Conjuncts(formula)...)
	for i, move := range s.Moves {
		affected, after := effects.Of(i)
		for j, clause := range affected {
			affected[j] = after(clause)
		}
		ways[i] = s.Terms.And(move.Guard, s.Terms.Not(s.Terms.And(affected...)))
	}
	return ways
}
