// Package allscopes proves that a question has no witness in any scope, by induction over a model.Theory.
//
// It starts from many guesses, and drops each that the start or a step can make false while all the others are true.
// What is left is the strongest inductive invariant that they can form (Houdini, by Flanagan and Leino). Linear
// equations are not dropped but weakened, to those that also fit the state which broke them (Karr; Reps, Sagiv and
// Yorsh). A proof is the few lemmas that its question needs, and package certify rechecks it.
package allscopes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bmc/certify"
	"bmc/engine/portfolio"
	"bmc/solver"
	"bmc/system/logic"
	"bmc/system/model"
)

// Wanted reports whether some options allow the method.
func Wanted(options portfolio.Options) bool {
	return options.Engine < portfolio.Explicit && !options.Textbook && !slices.Contains(options.Without, portfolio.AllScopes)
}

// Prove tells options.OnAnswer of each question that it can prove, and says nothing of the others. An error
// is a failed self-check or a broken solver.
func Prove(ctx context.Context, theory *model.Theory, questions []*model.Question, options portfolio.Options) error {
	if theory == nil {
		return nil
	}
	pool := solver.NewPool(options.Solver)
	defer pool.Close()
	p := &prover{Builder: theory.Terms, theory: theory, opened: theory.Terms.Opener(), options: options, safe: map[*model.Question]*logic.Term{}}
	p.oracle = &oracle{ctx: ctx, pool: pool, theory: theory, opened: theory.Terms.Opener()}
	defer p.oracle.close()
	for _, q := range questions {
		if q.Subject == nil && (q.Modality == model.Never || q.Modality == model.Possible) {
			if p.safe[q] = theory.Safe(q); p.safe[q] != nil {
				p.open = append(p.open, q)
			}
		}
	}
	if err := p.rounds(); ctx.Err() == nil && !gaveUp(err) {
		return err
	}
	return nil
}

func gaveUp(err error) bool {
	return errors.Is(err, solver.ErrUnknown) || errors.Is(err, solver.ErrImpatient)
}

type prover struct {
	*logic.Builder
	theory  *model.Theory
	opened  func(*logic.Term) *logic.Term
	oracle  *oracle
	options portfolio.Options
	// open has the questions without a proof, and safe what each of them needs.
	open []*model.Question
	safe map[*model.Question]*logic.Term
	// moves has the start and then the steps.
	moves []*move
}

// move is a transition, which remembers what each formula comes to after it.
type move struct {
	model.Transition
	start bool
	after func(*logic.Term) *logic.Term
}

// rounds adds guesses for as long as a question is open. A guess that failed may hold once later ones support it.
func (p *prover) rounds() error {
	for i, step := range append([]model.Transition{p.theory.Start}, p.theory.Steps...) {
		p.moves = append(p.moves, &move{step, i == 0, p.Replacing(step.Updates)})
	}
	var guesses, proved []model.Statement
	seen := map[*logic.Term]bool{p.True: true, p.False: true}
	for round := 0; len(p.open) > 0; round++ {
		more := p.theory.Guesses(round)
		if more == nil {
			break
		}
		for _, guess := range slices.Concat(p.theory.Expected, more) {
			if !seen[guess.Term] {
				seen[guess.Term], guesses = true, append(guesses, guess)
			}
		}
		h := newHoudini(p, proved, guesses, round > 0)
		if err := h.run(); gaveUp(err) && round == 0 {
			continue
		} else if err != nil {
			return err
		}
		proved = h.lemmas()
		if err := p.conclude(proved); err != nil {
			return err
		}
	}
	return nil
}

// conclude answers the questions that an inductive invariant settles.
func (p *prover) conclude(invariant []model.Statement) error {
	var open []*model.Question
	for _, q := range p.open {
		proof, err := p.proof(q, invariant)
		if proof != nil {
			err = proof.Recheck(p.oracle.ctx, p.oracle.pool, 4*Effort)
		}
		if err != nil && !gaveUp(err) {
			return err
		} else if proof == nil || err != nil {
			open = append(open, q)
			continue
		}
		answer := model.Answer{Question: q, Verdict: q.Verdict(false), Depth: -1, Method: portfolio.AllScopes}
		if p.options.Explain {
			answer.Proof = proof.Describe()
		}
		if p.options.Certify {
			answer.Certificate = proof.Certificate(fmt.Sprintf("%s %s", q.Name, answer.Verdict))
		}
		p.options.OnAnswer(answer)
	}
	p.open = open
	return nil
}

// proof picks the lemmas that rule out a question's goal, and those that they need in turn. It is nil if they do not.
func (p *prover) proof(q *model.Question, invariant []model.Statement) (*certify.Induction, error) {
	all := terms(invariant)
	needed := []*logic.Term{p.safe[q]}
	if !slices.Contains(all, p.safe[q]) {
		var implied bool
		var err error
		if needed, implied, err = p.oracle.support(p.Not(p.safe[q]), nil, all); !implied {
			return nil, err
		}
	}
	for done := 0; done < len(needed); {
		fresh := slices.Clone(needed[done:])
		done = len(needed)
		for _, m := range p.moves[1:] {
			var broken []*logic.Term
			for _, lemma := range fresh {
				if m.after(lemma) != lemma {
					broken = append(broken, p.Not(p.opened(m.after(lemma))))
				}
			}
			more, kept, err := p.oracle.support(p.And(m.Guard, p.Or(broken...)), needed, all)
			if !kept {
				return nil, err
			}
			needed = append(needed, more...)
		}
	}
	lemmas := slices.DeleteFunc(slices.Clone(invariant), func(lemma model.Statement) bool { return !slices.Contains(needed, lemma.Term) })
	return certify.Induce(p.theory, q, lemmas)
}

func terms(statements []model.Statement) []*logic.Term {
	list := make([]*logic.Term, len(statements))
	for i, statement := range statements {
		list[i] = statement.Term
	}
	return list
}
