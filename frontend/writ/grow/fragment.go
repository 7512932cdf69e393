package grow

import (
	"cmp"
	"fmt"
	"slices"

	"bmc/frontend/writ/world"
	"bmc/system/model"
)

// This file reads off the text what model.Dependence promises. A mistake here is a false proof.

// need is what it takes for a guard that is true to stay true among fewer members, or among more.
type need struct {
	// witnesses is how many members must be kept, besides those that it names and that shared slots point at.
	witnesses int
	// universal says that a further member can make it false. nested says that it wants a witness for each member.
	universal, nested bool
}

// arity is the most members that one member of a type belongs to.
func (p *Plan) arity(t *world.Type) (most int) {
	for _, b := range p.belongings {
		if b.of == t {
			most = max(most, len(b.chosen))
		}
	}
	return most
}

// need works out what a guard needs to keep a truth.
func (p *Plan) need(guard *part, truth bool) (n need) {
	switch guard.text {
	case "not":
		return p.need(guard.items[0], !truth)
	case "some":
		over := p.world.Types[slices.IndexFunc(p.world.Types, func(t *world.Type) bool { return t.Name == guard.items[0].items[0].text })]
		if n = p.need(guard.items[1], truth).quantified(p.arity(over), !truth); !truth {
			n.witnesses = min(n.witnesses*len(over.Members), maxSize)
		}
	case "and", "or":
		every := truth == (guard.text == "and")
		for _, item := range guard.items {
			n = n.with(p.need(item, truth), every)
		}
		for _, o := range guard.repeated {
			n = n.with(p.need(o.body, truth).quantified(len(o.chosen), every), every)
		}
	}
	return n
}

// quantified is the need of a guard that is to hold for some choice of so many members, or for every one.
func (n need) quantified(members int, every bool) need {
	if !every {
		n.witnesses += members
	} else if members > 0 {
		n.universal, n.nested = true, n.nested || n.witnesses > 0
	}
	return n
}

// with is the need of two guards, of which both are to hold or either.
func (n need) with(other need, both bool) need {
	if both {
		n.witnesses += other.witnesses
	}
	return need{max(n.witnesses, other.witnesses), n.universal || other.universal, n.nested || other.nested}
}

// offer is the need of a move's being on offer, with the members that it singles out.
func (p *Plan) offer(o *moveOrbit) need {
	n := p.need(o.body.items[0].items[0], true).quantified(len(o.chosen), false)
	n.universal = n.universal || slices.ContainsFunc(o.body.items[1].repeated, func(effect *orbit) bool { return effect.body.reads })
	return n
}

// dependence is what the instance and the moves contribute, with the need of a goal.
func (p *Plan) dependence(goal need) model.Dependence {
	d := model.Dependence{Goal: goal.witnesses, Monotone: !goal.universal}
	outside := func(format string, args ...any) { d.Outside = cmp.Or(d.Outside, fmt.Sprintf(format, args...)) }
	if p.isRing {
		return model.Dependence{Outside: "the members stand in a ring"}
	}
	for _, e := range p.entities {
		t := p.things[e]
		if t.kind != nil && t.kind.unordered {
			return model.Dependence{Outside: fmt.Sprintf("%s has no twin that runs the other way", e.name())}
		}
		for _, arrow := range e.of.Arrows {
			if members := p.arity(arrow.Target); arrow.Fixed || members == 0 {
				continue
			} else if d.Pointers += members; t.kind != nil {
				outside("%s.%s belongs to one member and can point at another", e.name(), arrow.Name)
			}
		}
	}
	for _, o := range p.moves {
		if o.first.IsGap {
			continue
		}
		n, title := p.offer(o), p.title(slices.Index(p.world.Moves, o.first))
		d.Step, d.Monotone = max(d.Step, n.witnesses), d.Monotone && !n.universal
		if n.nested {
			outside("move %s has a some under an all", title)
		}
		// Any other repeated effect writes a slot of the members that it is repeated for: were two of its copies to
		// write one slot, the first would have been dropped, and the rest would be no repetition.
		if slices.ContainsFunc(o.body.items[1].repeated, func(effect *orbit) bool { return effect.body.strays }) {
			d.Monotone = false
			outside("move %s writes, for every member, a slot that is found through state", title)
		}
	}
	if goal.nested {
		outside("its goal has a some under an all")
	}
	return d
}

// OfGuard is the dependence of the question whether a guard is reached.
func (p *Plan) OfGuard(guard *world.Guard) model.Dependence {
	goal := p.guard(guard, nil)
	return p.dependence(p.need(goal, true).quantified(len(goal.named(upTo(len(p.order)))), false))
}

// OfMove is the dependence of the question whether a declared move is ever on offer.
func (p *Plan) OfMove(move int) model.Dependence { return p.dependence(p.offer(p.copies[move].of)) }

// Tag says which members an entity or a value of the grown model belongs to.
func (g *Grown) Tag(of *world.Type, member int) model.Tag {
	if t, belongs := g.owners[[2]string{of.Name, of.Members[member]}]; belongs {
		return model.Tag{Kind: fmt.Sprint(t.kind.id), Members: t.members}
	}
	return model.Tag{Kind: fmt.Sprint(of.Index, " ", member)}
}
