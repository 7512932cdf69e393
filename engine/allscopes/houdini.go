package allscopes

import (
	"slices"

	"bmc/solver"
	"bmc/system/logic"
	"bmc/system/model"
)

// houdini thins some guesses until they are inductive.
type houdini struct {
	*prover
	// proved is inductive already. Guesses and equations are what is left of the rest.
	proved, guesses []model.Statement
	equations       *equations
}

func newHoudini(p *prover, proved, guesses []model.Statement, withEquations bool) *houdini {
	known := map[*logic.Term]bool{}
	for _, lemma := range proved {
		known[lemma.Term] = true
	}
	h := &houdini{prover: p, proved: proved, equations: newEquations(p.Builder, nil)}
	h.guesses = slices.DeleteFunc(slices.Clone(guesses), func(guess model.Statement) bool { return known[guess.Term] })
	if withEquations {
		h.equations = newEquations(p.Builder, p.theory.Measures)
	}
	return h
}

// lemmas lists all that stands, each once.
func (h *houdini) lemmas() []model.Statement {
	seen := map[*logic.Term]bool{}
	return slices.DeleteFunc(slices.Concat(h.proved, h.guesses, h.equations.statements()), func(lemma model.Statement) bool {
		defer func() { seen[lemma.Term] = true }()
		return seen[lemma.Term]
	})
}

// run goes round the moves until none breaks a guess.
func (h *houdini) run() error {
	for i, quiet := 0, 0; quiet < len(h.moves); i = (i + 1) % len(h.moves) {
		for quiet++; ; quiet = 1 {
			if thinned, err := h.thin(h.moves[i]); err != nil {
				return err
			} else if !thinned {
				break
			}
		}
	}
	return nil
}

func (h *houdini) assumed(m *move) []*logic.Term {
	if m.start {
		return nil
	}
	return terms(h.lemmas())
}

// thin asks for a way in which a move breaks any guess, and drops all that it breaks. A solver evaluates no quantifier,
// so a variable stands for each term that has one.
func (h *houdini) thin(m *move) (thinned bool, err error) {
	var before, after, ties []*logic.Term
	for _, guess := range h.guesses {
		next := m.after(guess.Term)
		if !m.start && next == guess.Term {
			continue
		}
		if next = h.opened(next); next.Quantified {
			kept := h.Var("kept", logic.Bool)
			ties, next = append(ties, h.Or(kept, h.Not(next))), kept
		}
		before, after = append(before, guess.Term), append(after, next)
	}
	measures := make([]*logic.Term, len(h.equations.measures))
	for i, measure := range h.equations.measures {
		if measures[i] = m.after(measure.Term); measures[i].Quantified {
			value := h.Var("value", logic.Int)
			ties, measures[i] = append(ties, h.Equal(value, measures[i])), value
		}
	}
	breaks := h.And(m.Guard, h.And(ties...), h.Not(h.And(h.And(after...), h.equations.holdOf(measures))))
	found, err := h.oracle.ask(breaks, h.assumed(m), slices.Concat(after, measures), false)
	if gaveUp(err) {
		return h.retreat(m, before)
	} else if err != nil || !found.possible {
		return false, err
	}
	broken := map[*logic.Term]bool{}
	for i, guess := range before {
		broken[guess] = found.values[i] == 0
	}
	if weakened := h.equations.admit(found.values[len(before):]); !h.drop(broken) && !weakened {
		return h.retreat(m, before)
	}
	return true, nil
}

func (h *houdini) drop(broken map[*logic.Term]bool) bool {
	count := len(h.guesses)
	h.guesses = slices.DeleteFunc(h.guesses, func(guess model.Statement) bool { return broken[guess.Term] })
	return len(h.guesses) < count
}

// retreat asks about a few guesses one at a time, and drops those that the solver cannot show a move to keep.
func (h *houdini) retreat(m *move, guesses []*logic.Term) (thinned bool, err error) {
	const few = 16
	if len(guesses) > few || len(h.equations.rows) > 0 {
		return false, solver.ErrUnknown
	}
	for _, guess := range guesses {
		found, err := h.oracle.ask(h.And(m.Guard, h.Not(h.opened(m.after(guess)))), h.assumed(m), nil, false)
		if err != nil && !gaveUp(err) {
			return false, err
		} else if err != nil || found.possible {
			thinned = h.drop(map[*logic.Term]bool{guess: true})
		}
	}
	return thinned, nil
}
