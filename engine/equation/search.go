package equation

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"bmc/analysis/net"
	"bmc/solver"
	"bmc/system/term"
)

// Limits on the solver's time for one query, and on a search's work.
const (
	patience = 2 * time.Second
	mostWork = 1 << 17
)

// search is a conversation about one net's equation, and all that has refined it.
type search struct {
	*net.Equation
	ctx         context.Context
	solvers     solver.Solvers
	session     *solver.Session
	refinements []net.Refinement
	// tested says that the refinements have a siphon for each place that is tested.
	tested bool
	// told has an assumption for each pair of places that the solver has been told of.
	told map[net.Pair]*term.Term
	// work counts the unknowns of the solutions that were refined.
	work int
}

// converse starts a conversation.
func (s *search) converse(n *net.Net, refinements []net.Refinement) {
	s.close()
	s.session = s.solvers.Converse(s.ctx, solver.Config{Logic: net.Logic, Cores: true, Patience: patience})
	s.Equation, s.refinements, s.told = net.NewEquation(n, "x"), slices.Clip(refinements), map[net.Pair]*term.Term{}
	s.tested = false
	s.Refine(refinements...)
}

func (s *search) close() {
	if s.session != nil {
		s.session.Close()
	}
}

// assumption returns a variable that implies a formula, once all that the equation has written is sent.
func (s *search) assumption(formula string) *term.Term {
	variable := s.session.Terms().BoolVar()
	s.Implies(s.session.Name(variable), formula)
	return variable
}

func gaveUp(err error) bool {
	return errors.Is(err, solver.ErrImpatient) || errors.Is(err, solver.ErrUnknown)
}

// effort is how far to go for one formula.
type effort struct {
	// rounds is how many solutions to rule out.
	rounds int
	// pairs may be nil. The solver is told from the start which of the places exclude each other.
	pairs  *net.Pairs
	places []net.Place
}

// solve reports whether a formula is true of a solution that is left after an effort. If none is left, it returns
// the pairs that this took.
func (s *search) solve(formula string, e effort) (solved bool, pairs []net.Pair, err error) {
	assumptions := []*term.Term{s.assumption(formula)}
	for more := e.pairs.Among(e.places); ; e.rounds-- {
		for _, pair := range more {
			if s.told[pair] == nil {
				s.told[pair] = s.assumption("(not " + s.Holds(s.Formula(pair[:]...)) + ")")
			}
			pairs, assumptions = append(pairs, pair), append(assumptions, s.told[pair])
		}
		declarations, facts := s.Take()
		s.session.Command(declarations + "(assert " + facts + ")")
		if solved, err = s.session.Check(assumptions...); solved && (e.rounds == 0 || s.work > mostWork) || err != nil {
			return solved, nil, err
		}
		if !solved {
			core, err := s.session.Core()
			return false, slices.DeleteFunc(pairs, func(pair net.Pair) bool { return !core[s.told[pair]] }), err
		}
		values, err := s.values(s.Unknowns)
		if err != nil {
			return false, nil, err
		}
		s.work += len(values)
		var marked []net.Place
		for i, place := range s.Places {
			if values[i] > 0 {
				marked = append(marked, place)
			}
		}
		if more = e.pairs.Among(marked); len(more) > 0 {
			continue
		}
		refinements := s.Against(values)
		// One test that a solution has ignored would be followed by the like for each other member.
		if !s.tested && slices.ContainsFunc(refinements, func(r net.Refinement) bool { _, is := r.(net.Siphon); return is }) {
			s.tested, refinements = true, append(refinements, s.Tested()...)
		}
		if len(refinements) == 0 {
			return true, nil, nil
		}
		s.refine(refinements)
	}
}

func (s *search) refine(refinements []net.Refinement) {
	s.refinements = append(s.refinements, refinements...)
	s.Refine(refinements...)
}

// values returns some numbers, or truths as 0 and 1, of the last solution.
func (s *search) values(names []string) ([]float64, error) {
	answer, err := s.session.Ask("(get-value (0 " + strings.Join(names, " ") + "))")
	if err != nil {
		return nil, err
	}
	if len(answer.Items) != 1+len(names) {
		return nil, s.session.Unexpected(answer)
	}
	values := make([]float64, len(names))
	for i, pair := range answer.Items[1:] {
		if len(pair.Items) != 2 {
			return nil, s.session.Unexpected(pair)
		}
		if values[i], err = valueOf(pair.Items[1]); err != nil {
			return nil, s.session.Unexpected(pair)
		}
	}
	return values, nil
}

func valueOf(r solver.Reply) (float64, error) {
	switch {
	case r.Atom == "true":
		return 1, nil
	case r.Atom == "false":
		return 0, nil
	case len(r.Items) == 3 && r.Items[0].Atom == "/":
		above, err := valueOf(r.Items[1])
		below, other := valueOf(r.Items[2])
		return above / below, errors.Join(err, other)
	}
	return strconv.ParseFloat(r.Atom, 64)
}
