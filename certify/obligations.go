package certify

import (
	"context"
	"fmt"
	"slices"

	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/term"
)

// obligations collects the ways in which claims could be false.
type obligations struct {
	terms  *term.Builder
	script *solver.Script
	faults []fault
	// logic is that of the claim at hand.
	logic solver.Logic
	// computed are checked in this process, and so have no place in a certificate.
	computed []func(context.Context) error
}

// fault is a way in which a claim could be false: a setting and any one of some cases can be true together.
type fault struct {
	meaning string
	setting *term.Term
	cases   []*term.Term
}

// logicOf is the logic of a claim's formulas.
func logicOf(c claim) solver.Logic {
	if own, ok := c.(interface{ logic() solver.Logic }); ok {
		return own.logic()
	}
	return solver.BitVectors
}

func wrongSince(meaning string) error { return fmt.Errorf("%w, since %s", ErrWrong, meaning) }

func (o *obligations) unroll(system *flat.System, anywhere bool) *encode.Unrolling {
	return encode.New(system, o.terms, o.script, encode.Options{Style: encode.Plain, Anywhere: anywhere, Native: o.logic == solver.Arrays})
}

// refuteAnywhere asks for a state, reachable or not, that an invariant allows and in which some case is true.
func (o *obligations) refuteAnywhere(meaning string, system *flat.System, inv *Invariant, cases ...*term.Term) {
	u := o.unroll(system, true)
	f := fault{meaning: meaning, setting: at(u, 0, inv.Formulas())}
	for _, formula := range cases {
		if !formula.IsFalse() {
			f.cases = append(f.cases, u.At(0, formula))
		}
	}
	o.faults = append(o.faults, f)
}

func (o *obligations) refute(meaning string, conjuncts ...*term.Term) {
	o.faults = append(o.faults, fault{meaning, o.terms.True, []*term.Term{o.terms.And(conjuncts...)}})
}

// discharge has a solver that knows nothing else confirm a claim.
func discharge(ctx context.Context, solvers solver.Solvers, c claim) error {
	s := solvers.Converse(ctx, solver.Config{Logic: logicOf(c)})
	defer s.Close()
	o := &obligations{terms: s.Terms(), script: s.Script, logic: logicOf(c)}
	c.oblige(o)
	for i, f := range o.faults {
		if i == len(o.faults)-1 { // no later fault needs to do without it
			s.Assert(o.terms.Conjuncts(f.setting)...)
			f.setting = o.terms.True
		}
		// Z3 takes many times longer over all cases at once, since every decision touches all of them.
		const casesAtOnce = 12
		for cases := range slices.Chunk(append(f.cases, o.terms.False), casesAtOnce) {
			if possible, err := s.Check(f.setting, o.terms.Or(cases...)); err != nil {
				return err
			} else if possible {
				return wrongSince(f.meaning)
			}
		}
	}
	for _, check := range o.computed {
		if err := check(ctx); err != nil {
			return err
		}
	}
	return nil
}
