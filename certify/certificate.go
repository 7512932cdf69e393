package certify

import (
	"slices"

	"bmc/solver"
	"bmc/system/term"
)

// Certificate is what a recheck asks, as one SMT-LIB query whose answer is unsat. It is nil for an argument that
// no solver can confirm.
func (a *Argument) Certificate(title string) []byte {
	head, body := &solver.Script{}, &solver.Script{}
	o := &obligations{terms: term.NewBuilder(), script: body}
	logic := solver.BitVectors
	for _, c := range a.claims {
		o.logic = logicOf(c)
		if c.oblige(o); o.logic != solver.BitVectors {
			logic = "ALL"
		}
	}
	if len(a.claims) == 0 || len(o.computed) > 0 {
		return nil
	}
	query, asked := "(assert (or false false", []*term.Term{}
	for _, f := range o.faults {
		body.Comment("It would be wrong if " + f.meaning + ".")
		wrong := o.terms.And(f.setting, o.terms.Or(f.cases...))
		query, asked = query+" "+body.Name(wrong), append(asked, wrong)
	}
	body.Comment("These are true of any variable, and only spare a solver from finding that out.")
	body.Assert(oneValueEach(o.terms, asked)...)
	body.Command(query + "))\n(check-sat)")

	head.Command("(set-logic " + string(logic) + ")")
	head.Comment(title)
	head.Comment("The proof is right if the answer is unsat. It states:")
	for _, line := range a.Describe() {
		head.Comment("  " + line)
	}
	return slices.Concat(head.Take(), body.Take())
}

// oneValueEach says that each small variable under some formulas has exactly one of its values. cvc5 leaves
// bit-vectors to a second solver, and without these is very slow to learn them one conflict at a time.
func oneValueEach(terms *term.Builder, formulas []*term.Term) []*term.Term {
	const small = 32
	var truths []*term.Term
	for _, variable := range term.Vars(formulas...) {
		if variable.Sort == term.Bool || variable.Sort.Kind == term.KindArray || variable.Size() < 2 || variable.Size() > small {
			continue
		}
		var values []*term.Term
		for value := range variable.Size() {
			is := terms.Is(variable, uint64(value))
			for _, other := range values {
				truths = append(truths, terms.Not(terms.And(is, other)))
			}
			values = append(values, is)
		}
		truths = append(truths, terms.Or(values...))
	}
	return truths
}
