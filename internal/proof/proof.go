// Package proof says why a question has no witness, in a form that can be checked without trusting whatever
// found it. Each claim comes down to formulas over the plain encoding, with no symmetry, ordering or cone of
// influence, that must be unsatisfiable.
package proof

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"bmc/internal/encode"
	"bmc/internal/flat"
	"bmc/internal/solver"
	"bmc/internal/term"
)

// Proof is some claims that together answer a question.
type Proof []Claim

// Claim is an *Invariant, an *Exclusion, an *Ending, a *Ranking or a *Routes.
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

// fault is a formula that is satisfiable only if a claim is false, and what that would mean.
type fault struct {
	meaning string
	formula *term.Term
}

func (c *checker) unroll(system *flat.System, anywhere bool) *encode.Unrolling {
	return encode.New(system, c.terms, c.sink, encode.Options{Style: encode.Plain, Anywhere: anywhere})
}

// refuteAnywhere asks for a state, reachable or not, that an invariant allows and in which a formula is true.
func (c *checker) refuteAnywhere(meaning string, system *flat.System, inv *Invariant, formula *term.Term) {
	u := c.unroll(system, true)
	c.refute(meaning, inv.at(u, 0), u.At(0, formula))
}

func (c *checker) refute(meaning string, conjuncts ...*term.Term) {
	c.faults = append(c.faults, fault{meaning, c.terms.And(conjuncts...)})
}

// Recheck has a solver that knows nothing else confirm the proof.
func (p Proof) Recheck(ctx context.Context, pool *solver.Pool) error {
	session := pool.Open(ctx, solver.Config{Logic: solver.BitVectors, Share: solver.Urgent + 1})
	defer session.Close()
	for _, claim := range p.claims() {
		if claim.status().Load() {
			continue
		}
		c := &checker{terms: session.Terms, sink: session}
		claim.oblige(c)
		for _, f := range c.faults {
			possible, err := session.Check(f.formula)
			if err != nil {
				return err
			}
			if possible {
				return fmt.Errorf("self-check failed: a proof is wrong, since %s", f.meaning)
			}
		}
		claim.status().Store(true)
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
	query := "(assert (or false false"
	for _, f := range c.faults {
		script.Comment("It would be wrong if " + f.meaning + ".")
		query += " " + script.Name(f.formula)
	}
	script.Command(query + "))\n(check-sat)")
	return script.Take()
}

// Describe spells the proof out in the model's names.
func (p Proof) Describe() []string {
	var lines []string
	for _, claim := range p.claims() {
		lines = append(lines, claim.describe()...)
	}
	return lines
}
