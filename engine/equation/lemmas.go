package equation

import (
	"slices"

	"bmc/analysis/net"
	"bmc/certify"
	"bmc/engine"
	"bmc/system/term"
)

// Limits on the places in one lemma and in all, past which they slow a search in bit-vectors more than they help it.
const mostPlaces, mostInAll = 200, 2000

// shareLemmas hands in some lemmas, with the refinements that they follow from, if a goal is still to be proved.
func (c *counter) shareLemmas(goals []*engine.Goal, find func() ([]certify.Lemma, []net.Refinement)) {
	if !slices.ContainsFunc(goals, c.unsettled) {
		return
	}
	if lemmas, refinements := find(); len(lemmas) > 0 {
		c.sink.Lemmas(c.proof.Refined(refinements, nil, 0).Implies(lemmas))
	}
}

func (c *counter) balances() (lemmas []certify.Lemma, _ []net.Refinement) {
	room := mostInAll
	for _, b := range c.Balances() {
		if len(b) <= min(room, mostPlaces) {
			lemmas, room = append(lemmas, certify.Lemma{Excluded: c.System.Terms.Not(c.Balanced(b)), Name: c.Spell(b)}), room-len(b)
		}
	}
	return lemmas, nil
}

func (c *counter) markedTraps() (lemmas []certify.Lemma, traps []net.Refinement) {
	terms, room := c.System.Terms, mostInAll
	for _, trap := range c.traps {
		empty := make([]*term.Term, len(trap))
		for i, p := range trap {
			empty[i] = terms.Not(c.Formula(p))
		}
		lemma := certify.Lemma{Excluded: terms.And(empty...), Name: c.SpellTrap(trap)}
		if len(trap) <= min(room, mostPlaces) && !slices.ContainsFunc(lemmas, func(l certify.Lemma) bool { return l.Excluded == lemma.Excluded }) {
			lemmas, traps, room = append(lemmas, lemma), append(traps, trap), room-len(trap)
		}
	}
	return lemmas, traps
}

// apart is the claim that a closure's pairs are never marked together, with some of them first, or nil without any.
func (c *counter) apart(closure *net.Closure, first map[net.Pair]bool) *certify.Invariant {
	if len(first) == 0 {
		return nil
	}
	inv := &certify.Invariant{System: c.System}
	for _, early := range []bool{true, false} {
		for _, pair := range closure.Pairs {
			if first[pair] == early {
				inv.Lemmas = append(inv.Lemmas, certify.Lemma{Excluded: c.Formula(pair[:]...), Cube: c.Cube(pair[:]...)})
			}
		}
	}
	return inv
}
