// Package certify is the only way from an engine's claim to a verdict.
//
// A witness is replayed on the Machine. A proof is turned into claims by the question that it is to answer, so
// one about something else cannot pass. Each claim comes down to formulas over the plain encoding, with no
// symmetry, ordering or cone of influence, that a fresh solver must find unsatisfiable.
package certify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// ErrWrong is the error for a proof that is false, or is about something else.
var ErrWrong = errors.New("self-check failed: a proof is wrong")

var errBeside = fmt.Errorf("%w, since it is about another question", ErrWrong)

// Question is what a proof must answer.
type Question struct {
	// System is nil for a question that was put to the Machine alone.
	System   *flat.System
	Modality model.Modality
	Goal     *term.Term
	Fair     []model.Fairness
}

// Safety reports whether the question is just whether its goal can be reached.
func (q Question) Safety() bool { return q.Modality.Safety() }

// reaching is the question whether another goal can be reached in the same System.
func (q Question) reaching(goal *term.Term) Question { return Question{System: q.System, Goal: goal} }

// Proof is an argument that a question has no witness. Only this package can define a kind of one.
type Proof interface {
	// claims lists what must be true for the argument to answer a question.
	claims(Question) ([]claim, error)
}

// claim is one step of a proof.
type claim interface {
	// premises are the claims that this one takes for granted.
	premises() []claim
	oblige(*obligations)
	describe() []string
	status() *atomic.Bool
}

// checked remembers that a claim has passed, so that one which many proofs share is checked once.
type checked struct{ passed atomic.Bool }

func (c *checked) status() *atomic.Bool { return &c.passed }

// Exhaustion is the Proof of a search that has seen every reachable state of the Machine, which is the judge of
// all else. It leaves nothing to recheck, and says nothing of a System.
type Exhaustion struct{}

func (Exhaustion) claims(q Question) ([]claim, error) { //nolint:unparam // the signature is Proof's
	if q.System != nil {
		return nil, errBeside
	}
	return nil, nil
}

// Argument is a proof's claims for one question, each once and after what it rests on.
type Argument struct{ claims []claim }

// Argue puts a proof to a question.
func Argue(q Question, p Proof) (*Argument, error) {
	if p == nil {
		return nil, errBeside
	}
	claims, err := p.claims(q)
	return argumentOf(claims...), err
}

func argumentOf(claims ...claim) *Argument {
	a := &Argument{}
	for _, c := range claims {
		a.add(c)
	}
	return a
}

func (a *Argument) add(c claim) {
	if !slices.Contains(a.claims, c) {
		for _, premise := range c.premises() {
			a.add(premise)
		}
		a.claims = append(a.claims, c)
	}
}

// Recheck confirms that a proof answers a question.
func Recheck(ctx context.Context, solvers solver.Solvers, q Question, p Proof) error {
	a, err := Argue(q, p)
	if err != nil {
		return err
	}
	return a.recheck(ctx, solvers)
}

func (a *Argument) recheck(ctx context.Context, solvers solver.Solvers) error {
	for _, c := range a.claims {
		if c.status().Load() {
			continue
		}
		if err := discharge(ctx, solvers, c); err != nil {
			return err
		}
		c.status().Store(true)
	}
	return nil
}

// Describe spells the argument out in the model's names.
func (a *Argument) Describe() []string {
	var lines []string
	for _, c := range a.claims {
		lines = append(lines, c.describe()...)
	}
	return lines
}
