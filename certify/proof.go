// Package certify says why a question has no witness, in a form that can be checked without trusting whatever
// found it. Each claim comes down to formulas over the plain encoding, with no symmetry, ordering or cone of
// influence, that must be unsatisfiable.
package certify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/term"
)

// ErrWrong is Recheck's error for a claim that is false.
var ErrWrong = errors.New("self-check failed: a proof is wrong")

// Proof is some claims that together answer a question.
type Proof []Claim

// Claim is an *Invariant, an *Exclusion, an *Ending, a *Ranking, a *Loopless or a *Routes.
type Claim interface {
	// premise is the invariant that the claim takes for granted, or nil.
	premise() *Invariant
	oblige(*checker)
	describe() []string
	status() *atomic.Bool
}

// checked remembers that a claim has passed, so that one which many proofs share is checked once.
type checked struct{ passed atomic.Bool }

func (c *checked) status() *atomic.Bool { return &c.passed }

// claims lists the proof's claims and their premises, each once and after what it rests on.
func (p Proof) claims() []Claim {
	var all []Claim
	var add func(Claim)
	add = func(claim Claim) {
		if premise := claim.premise(); premise != nil {
			add(premise)
		}
		if !slices.Contains(all, claim) {
			all = append(all, claim)
		}
	}
	for _, claim := range p {
		add(claim)
	}
	return all
}

// checker collects the ways in which claims could be false.
type checker struct {
	terms  *term.Builder
	sink   encode.Sink
	faults []fault
}

// fault is a way in which a claim could be false: a setting and any one of some cases can be true together.
type fault struct {
	meaning string
	setting *term.Term
	cases   []*term.Term
}

func (c *checker) unroll(system *flat.System, anywhere bool) *encode.Unrolling {
	return encode.New(system, c.terms, c.sink, encode.Options{Style: encode.Plain, Anywhere: anywhere})
}

// refuteAnywhere asks for a state, reachable or not, that an invariant allows and in which some case is true.
func (c *checker) refuteAnywhere(meaning string, system *flat.System, inv *Invariant, cases ...*term.Term) {
	u := c.unroll(system, true)
	f := fault{meaning: meaning, setting: inv.at(u, 0)}
	for _, formula := range cases {
		if !formula.IsFalse() {
			f.cases = append(f.cases, u.At(0, formula))
		}
	}
	c.faults = append(c.faults, f)
}

func (c *checker) refute(meaning string, conjuncts ...*term.Term) {
	c.faults = append(c.faults, fault{meaning, c.terms.True, []*term.Term{c.terms.And(conjuncts...)}})
}

// Recheck has a solver that knows nothing else confirm the proof.
func (p Proof) Recheck(ctx context.Context, pool *solver.Pool) error {
	for _, claim := range p.claims() {
		if claim.status().Load() {
			continue
		}
		if err := recheck(ctx, pool, claim); err != nil {
			return err
		}
		claim.status().Store(true)
	}
	return nil
}

func recheck(ctx context.Context, pool *solver.Pool, claim Claim) error {
	session := pool.Open(ctx, solver.Config{Logic: solver.BitVectors, Share: solver.Urgent + 1})
	defer session.Close()
	c := &checker{terms: session.Terms, sink: session}
	claim.oblige(c)
	for i, f := range c.faults {
		if i == len(c.faults)-1 { // no later fault needs to do without it
			session.Assert(c.terms.Conjuncts(f.setting)...)
			f.setting = c.terms.True
		}
		// Z3 takes many times longer over all cases at once, since every decision touches all of them.
		const casesAtOnce = 12
		for cases := range slices.Chunk(append(f.cases, c.terms.False), casesAtOnce) {
			possible, err := session.Check(f.setting, c.terms.Or(cases...))
			if err != nil {
				return err
			}
			if possible {
				return fmt.Errorf("%w, since %s", ErrWrong, f.meaning)
			}
		}
	}
	return nil
}

// Certificate is what Recheck asks, as one SMT-LIB query whose answer is unsat.
func (p Proof) Certificate(title string) []byte {
	script := solver.NewScript(solver.BitVectors)
	script.Comment(title)
	script.Comment("The proof is right if the answer is unsat. It states:")
	for _, line := range p.Describe() {
		script.Comment("  " + line)
	}
	c := &checker{terms: term.NewBuilder(), sink: script}
	for _, claim := range p.claims() {
		claim.oblige(c)
	}
	query, asked := "(assert (or false false", []*term.Term{}
	for _, f := range c.faults {
		script.Comment("It would be wrong if " + f.meaning + ".")
		wrong := c.terms.And(f.setting, c.terms.Or(f.cases...))
		query, asked = query+" "+script.Name(wrong), append(asked, wrong)
	}
	script.Comment("These are true of any variable, and only spare a solver from finding that out.")
	script.Assert(oneValueEach(c.terms, asked)...)
	script.Command(query + "))\n(check-sat)")
	return script.Take()
}

// oneValueEach says that each small variable under some formulas has exactly one of its values. cvc5 leaves
// bit-vectors to a second solver, and without these is very slow to learn them one conflict at a time.
func oneValueEach(terms *term.Builder, formulas []*term.Term) []*term.Term {
	const small = 32
	var truths []*term.Term
	for _, variable := range term.Vars(formulas...) {
		if variable.Sort == term.Bool || variable.Size() < 2 || variable.Size() > small {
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

// Describe spells the proof out in the model's names.
func (p Proof) Describe() []string {
	var lines []string
	for _, claim := range p.claims() {
		lines = append(lines, claim.describe()...)
	}
	return lines
}
