package certify

import (
	"context"
	"slices"

	"bmc/solver"
	"bmc/system/logic"
	"bmc/system/model"
)

// Induction is a proof for every scope at once: its lemmas hold at the start, no step breaks one, and together they
// rule out the question's goal.
type Induction struct {
	theory *model.Theory
	lemmas []model.Statement
	safe   *logic.Term
}

// Induce puts some lemmas to a question about a Theory.
func Induce(theory *model.Theory, q *model.Question, lemmas []model.Statement) (*Induction, error) {
	safe := theory.Safe(q)
	if safe == nil || !(Question{Modality: q.Modality}).Safety() {
		return nil, errBeside
	}
	return &Induction{theory, lemmas, safe}, nil
}

// counterexample is a formula that no values can make true, unless a proof is wrong.
type counterexample struct {
	meaning string
	formula *logic.Term
}

func (p *Induction) counterexamples() []counterexample {
	b := p.theory.Terms
	var formulas []*logic.Term
	for _, lemma := range p.lemmas {
		formulas = append(formulas, lemma.Term)
	}
	before, open := b.And(formulas...), b.Opener()
	breaks := func(step model.Transition, assumed []*logic.Term) *logic.Term {
		var broken []*logic.Term
		after := b.Replacing(step.Updates)
		for _, formula := range formulas {
			if !slices.Contains(assumed, after(formula)) {
				broken = append(broken, b.Not(open(after(formula))))
			}
		}
		return b.And(step.Guard, b.Or(broken...))
	}
	all := []counterexample{{"a lemma is false at the start", breaks(p.theory.Start, nil)}}
	for _, step := range p.theory.Steps {
		all = append(all, counterexample{step.Name + " breaks a lemma", b.And(before, breaks(step, formulas))})
	}
	all = append(all, counterexample{"the lemmas allow the goal", b.And(before, b.Not(p.safe))})
	return slices.DeleteFunc(all, func(c counterexample) bool { return c.formula == b.False })
}

// Recheck has a solver that knows nothing else confirm the proof. Past some effort (see logic.Limit) it gives
// up, with solver.ErrUnknown or solver.ErrImpatient.
func (p *Induction) Recheck(ctx context.Context, solvers solver.Solvers, effort int) error {
	s := solvers.Converse(ctx, solver.Config{Logic: logic.Logic, Patience: logic.Patience})
	defer s.Close()
	s.Command(logic.Limit(effort))
	w := logic.NewWriter(s.Command)
	s.Command("(assert " + w.Text(p.theory.Given) + ")")
	for _, c := range p.counterexamples() {
		s.Command("(push 1)\n(assert " + w.Text(c.formula) + ")")
		if possible, err := s.Decide("(check-sat)"); err != nil {
			return err
		} else if possible {
			return wrongSince(c.meaning)
		}
		s.Command("(pop 1)")
	}
	return nil
}

// Describe spells the proof out in the model's names.
func (p *Induction) Describe() []string {
	if len(p.lemmas) == 0 {
		return []string{"no state of any scope has the goal"}
	}
	lines := make([]string, len(p.lemmas))
	for i, lemma := range p.lemmas {
		lines[i] = lemma.Text
	}
	return lines
}

// Certificate is what a recheck asks, as one SMT-LIB query whose answer is unsat.
func (p *Induction) Certificate(title string) []byte {
	script := solver.NewScript(logic.Logic)
	script.Comment(title)
	script.Comment("The proof is right if the answer is unsat. It states:")
	for _, line := range p.Describe() {
		script.Comment("  " + line)
	}
	w, query := logic.NewWriter(script.Command), "(assert (or false false"
	script.Command("(assert " + w.Text(p.theory.Given) + ")")
	for _, c := range p.counterexamples() {
		script.Comment("It would be wrong if " + c.meaning + ".")
		query += " " + w.Text(c.formula)
	}
	script.Command(query + "))\n(check-sat)")
	return script.Take()
}
