package solver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bmc/system/source"
	"bmc/system/term"
)

// Session is a Solver that writes SMT-LIB to a process. Its Script also takes text, for theories that terms cannot
// express, such as linear arithmetic.
type Session struct {
	*Script
	conversation
	terms *term.Builder
	// assumed maps the text of the last check's assumptions to them.
	assumed map[string]*term.Term
}

// Open begins a conversation.
func (p *Pool) Open(ctx context.Context, config Config) Solver { return p.Converse(ctx, config) }

// Converse begins a conversation. No process is taken before the first query.
func (p *Pool) Converse(ctx context.Context, config Config) *Session {
	s := &Session{Script: &Script{}, conversation: conversation{ctx: ctx, pool: p, patience: config.Patience}, terms: term.NewBuilder()}
	s.Command("(set-option :produce-models true)")
	if config.Cores {
		s.Command("(set-option :produce-unsat-assumptions true)")
	}
	s.Command("(set-logic " + string(config.Logic) + ")")
	return s
}

// Ask sends all that is pending and one command that has a reply.
func (s *Session) Ask(command string) (answer Reply, err error) {
	if s.failure = cmp.Or(s.failure, s.ctx.Err()); s.failure == nil {
		s.Command(command)
		answer, s.failure = s.exchange(s.Take())
	}
	return answer, s.failure
}

// Decide asks a command such as (check-sat), and reports whether the answer is sat.
func (s *Session) Decide(command string) (bool, error) {
	answer, err := s.Ask(command)
	switch {
	case err != nil:
		return false, err
	case answer.Atom == "unknown":
		return false, ErrUnknown
	case answer.Atom != "sat" && answer.Atom != "unsat":
		return false, s.Unexpected(answer)
	}
	return answer.Atom == "sat", nil
}

// Unexpected ends the conversation for a reply that makes no sense.
func (s *Session) Unexpected(answer Reply) error {
	s.failure = fmt.Errorf("the solver gave an unexpected reply: %.200s", source.Printable(answer.String()))
	return s.failure
}

// Terms must build every term that the Session is given.
func (s *Session) Terms() *term.Builder { return s.terms }

// Check reports whether the assertions and the assumptions can all be true.
func (s *Session) Check(assumptions ...*term.Term) (bool, error) {
	s.assumed = make(map[string]*term.Term, len(assumptions))
	var query strings.Builder
	for _, assumption := range assumptions {
		if name := s.Name(assumption); s.assumed[name] == nil && !assumption.IsTrue() {
			s.assumed[name] = assumption
			query.WriteString(" " + name)
		}
	}
	if query.Len() == 0 {
		query.WriteString("true")
	}
	return s.Decide("(check-sat-assuming (" + query.String() + "))")
}

// Values returns the values of scalar terms in the model that the last Check found.
func (s *Session) Values(terms ...*term.Term) ([]uint64, error) {
	values := make([]uint64, len(terms))
	var asked []int
	query := []byte("(get-value (")
	for i, t := range terms {
		if t.IsConst() {
			values[i] = t.Value
		} else {
			asked, query = append(asked, i), append(s.appendTerm(query, t), ' ')
		}
	}
	if len(asked) == 0 {
		return values, nil
	}
	answer, err := s.Ask(string(query) + "))")
	if err != nil {
		return nil, err
	}
	if len(answer.Items) != len(asked) {
		return nil, s.Unexpected(answer)
	}
	for i, pair := range answer.Items {
		if len(pair.Items) != 2 {
			return nil, s.Unexpected(pair)
		}
		if values[asked[i]], err = pair.Items[1].value(); err != nil {
			return nil, s.Unexpected(pair)
		}
	}
	return values, nil
}

// Core returns assumptions of the last Check, which failed, that are enough to make it fail.
func (s *Session) Core() (map[*term.Term]bool, error) {
	answer, err := s.Ask("(get-unsat-assumptions)")
	if err != nil {
		return nil, err
	}
	if answer.Items == nil {
		return nil, s.Unexpected(answer)
	}
	core := map[*term.Term]bool{}
	for _, item := range answer.Items {
		core[s.assumed[item.String()]] = true
	}
	return core, nil
}
