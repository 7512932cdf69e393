package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"syscall"
	"time"

	"bmc/system/source"
	"bmc/system/term"
)

// Config describes a conversation.
type Config struct {
	Logic Logic
	// Cores allows calls of Core.
	Cores bool
	Share Share
}

// Share is how much of the cores a conversation gets while others want them too. Each step up or down the
// scale triples it or cuts it to a third.
type Share int

// The usual shares.
const (
	Background Share = iota - 1
	Normal
	Urgent
)

// Session is one incremental conversation, which starts from nothing and ends with its context.
type Session struct {
	*Script
	// Terms must build every term that the conversation is given.
	Terms *term.Builder

	ctx      context.Context
	pool     *Pool
	config   Config
	process  *process
	served   time.Duration
	sent     int
	patience time.Duration
	// assumed maps the text of the last check's assumptions to them.
	assumed map[string]*term.Term
	// failure ends the conversation for good, and owesReply says that it came in the middle of a query.
	failure   error
	owesReply bool
}

// Open begins a conversation. No process is taken before the first query.
func (p *Pool) Open(ctx context.Context, config Config) *Session {
	script := NewScript(config.Logic)
	options := "(set-option :produce-models true)\n"
	if config.Cores {
		options += "(set-option :produce-unsat-assumptions true)\n"
	}
	script.text = append([]byte(options), script.text...)
	return &Session{Script: script, Terms: term.NewBuilder(), ctx: ctx, pool: p, config: config}
}

// SetShare changes the conversation's share of the cores.
func (s *Session) SetShare(share Share) { s.config.Share = share }

// SetPatience sets how long the solver may work on each query from now on. Zero is no limit.
func (s *Session) SetPatience(patience time.Duration) { s.patience = patience }

// Close ends the conversation.
func (s *Session) Close() {
	if s.process == nil {
		return
	}
	// After heavy work a process would keep its memory, and a reset would take longer than a start.
	light := s.served < 10*quantum && s.sent < 1<<18
	if light && s.failure == nil {
		s.pool.retire(s.process, true, false)
	} else {
		go s.pool.retire(s.process, light && s.owesReply, true)
	}
	s.process = nil
}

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
	answer, err := s.ask("(check-sat-assuming (" + query.String() + "))")
	switch {
	case err != nil:
		return false, err
	case answer.atom == "unknown":
		return false, ErrUnknown
	case answer.atom != "sat" && answer.atom != "unsat":
		return false, s.unexpected(answer)
	}
	return answer.atom == "sat", nil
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
	answer, err := s.ask(string(query) + "))")
	if err != nil {
		return nil, err
	}
	if len(answer.items) != len(asked) {
		return nil, s.unexpected(answer)
	}
	for i, pair := range answer.items {
		if len(pair.items) != 2 {
			return nil, s.unexpected(pair)
		}
		if values[asked[i]], err = pair.items[1].value(); err != nil {
			return nil, s.unexpected(pair)
		}
	}
	return values, nil
}

// Core returns assumptions of the last Check, which failed, that are enough to make it fail.
func (s *Session) Core() (map[*term.Term]bool, error) {
	answer, err := s.ask("(get-unsat-assumptions)")
	if err != nil {
		return nil, err
	}
	if answer.items == nil {
		return nil, s.unexpected(answer)
	}
	core := map[*term.Term]bool{}
	for _, item := range answer.items {
		core[s.assumed[item.String()]] = true
	}
	return core, nil
}

func (s *Session) unexpected(answer reply) error {
	s.failure = fmt.Errorf("the solver gave an unexpected reply: %.200s", source.Printable(answer.String()))
	return s.failure
}

// ask sends all that is pending and one command that has a reply.
func (s *Session) ask(command string) (answer reply, err error) {
	if s.failure == nil {
		s.failure = s.ctx.Err()
	}
	if s.failure == nil {
		s.Command(command)
		answer, s.failure = s.exchange(s.Take())
	}
	return answer, s.failure
}

// exchange runs the solver, in turns, until it replies.
func (s *Session) exchange(text []byte) (reply, error) {
	for before := s.served; ; {
		own, err := cores.take(s.ctx, s.standing())
		if err != nil {
			return reply{}, err
		}
		if err = s.resume(text); err != nil {
			cores.end(own)
			return reply{}, err
		}
		text = nil
		answer, err := s.await(own, before)
		if !errors.Is(err, errInterrupted) {
			cores.end(own)
			return answer, err
		}
		s.process.signal(syscall.SIGSTOP)
		cores.end(own)
	}
}

var errInterrupted = errors.New("another solver is due the core")

// resume sends the solver a query, or without one lets it go on with the last.
func (s *Session) resume(text []byte) (err error) {
	if text == nil {
		s.process.signal(syscall.SIGCONT)
		return nil
	}
	if s.process == nil {
		if s.process, err = s.pool.borrow(); err != nil {
			return err
		}
	}
	s.sent += len(text)
	// A failed write means that the solver has ended, which its replies report.
	go func(p *process) { _, _ = p.input.Write(text) }(s.process)
	return nil
}

// await spends one turn waiting for the reply to a query that began when the session had been served so much.
func (s *Session) await(own *turn, before time.Duration) (reply, error) {
	tick := time.NewTicker(quantum)
	defer tick.Stop()
	for {
		began := time.Now()
		select {
		case answer, open := <-s.process.replies:
			if s.served += time.Since(began); !open {
				return reply{}, cmp.Or(s.ctx.Err(), s.process.failure)
			}
			return answer, nil
		case <-s.ctx.Done():
			s.owesReply = true
			return reply{}, s.ctx.Err()
		case <-tick.C:
		case <-own.wanted:
		}
		if s.served += time.Since(began); s.patience > 0 && s.served-before > s.patience {
			return reply{}, ErrImpatient
		}
		if cores.overdue(own, s.standing()) {
			return reply{}, errInterrupted
		}
	}
}

// standing is the conversation's place in the queue for a core.
func (s *Session) standing() time.Duration {
	return time.Duration(float64(s.served) / math.Pow(3, float64(s.config.Share)))
}
