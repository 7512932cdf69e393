package grow

import (
	"errors"
	"fmt"
	"slices"

	"bmc/frontend/writ/world"
)

// This file finds the orbits of the entities and the moves, and checks that the model has every copy of each.

func (p *Plan) readInstance() *refusal {
	pool, owned := upTo(len(p.order)), map[string]entity{}
	for _, e := range p.entities {
		if p.things[e].kind != nil {
			owned[p.constant(e).key(same)] = e
		}
	}
	for _, e := range p.entities {
		t, clause := p.things[e], p.declaration(e)
		o := &orbit{chosen: t.members, body: clause}
		strangers := without(clause.named(pool), t.members)
		if p.isRing && t.kind != nil && len(strangers) > 0 {
			if o.chosen, strangers = neighbourhood(t.members[0], strangers, len(pool)); strangers != nil || p.holdsAll(clause) {
				return p.refuse(p.site(e), 1, "the wiring of %s can be read in two ways: it reaches so far round the ring "+
					"that it is not clear which way; declare one more member", e.name())
			}
		}
		if len(strangers) > 0 {
			return p.refuse(p.site(e), 0, "%s starts with a slot that singles out %s, so the members are not interchangeable; "+
				"leave it vacant and let a move choose, or wire three or more members into a ring", e.name(), p.spell(strangers[:1]))
		}
		if t.kind == nil || t.kind.pattern != nil {
			continue
		}
		if t.kind.unordered {
			o.twins = [][]int{{1, 0}}
		}
		for choice := range p.choices(o, pool) {
			wanted := p.copyOf(o, choice, same, pool)
			twin, exists := owned[wanted.items[0].key(same)]
			if !exists {
				return p.refuse(p.site(e), 0, "%s belongs to %s, but there is no %s like it for %s; declare one, wired in the same way",
					e.name(), p.spell(t.members), e.of.Name, p.spell(wanted.items[0].members))
			}
			if !alike(wanted, p.declaration(twin)) {
				return p.refuse(p.site(twin), 0, "%s does not start as %s does, so the members are not interchangeable; "+
					"give the odd one a type of its own, or start them alike and let a move choose", twin.name(), e.name())
			}
		}
		t.kind.learn(p.declaredNames)
		p.belongings = append(p.belongings, &belonging{o, e.of, t.kind})
	}
	return nil
}

// holdsAll reports whether a clause is wired to belongings of all members. Being wired to all members themselves is
// less in doubt: in a ring of three those are the two neighbours.
func (p *Plan) holdsAll(clause *part) bool {
	others := slices.DeleteFunc(slices.Clone(clause.items[1:]), func(slot *part) bool {
		return slot.items[0].kind == p.things[entity{p.grown, 0}].kind
	})
	return len(list("and", others...).named(upTo(len(p.order)))) == len(p.order)
}

// neighbourhood is the stretch of a ring around a member that holds some others, each on the side where it is nearer.
// One that is opposite has no such side, and is returned.
func neighbourhood(centre int, others []int, size int) (stretch, opposite []int) {
	var behind, ahead int
	for _, other := range others {
		switch distance := (other - centre + size) % size; {
		case 2*distance == size:
			opposite = append(opposite, other)
		case 2*distance < size:
			ahead = max(ahead, distance)
		default:
			behind = max(behind, size-distance)
		}
	}
	for offset := -behind; offset <= ahead; offset++ {
		stretch = append(stretch, (centre+offset+size)%size)
	}
	return stretch, opposite
}

func (p *Plan) readMoves() *refusal {
	moves, pool := p.world.Moves, upTo(len(p.order))
	bodies, unread := make([]*part, len(moves)), map[string][]int{}
	keyOf := func(body *part, m *world.Move) string { return fmt.Sprint(m.Unnamed, body.key(same)) }
	for i, m := range moves {
		bodies[i] = p.move(m)
		key := keyOf(bodies[i], m)
		unread[key] = append(unread[key], i)
	}
	p.copies = make([]moveCopy, len(moves))
	progress := 1
	for i, m := range moves {
		if p.copies[i].of != nil {
			continue
		}
		o, err := p.orbitOf(bodies[i], pool)
		if err != nil {
			return p.refuseMove(i, progress, err)
		}
		family := &moveOrbit{orbit: o, first: m, kind: p.newKind()}
		for choice := range p.choices(o, pool) {
			key := keyOf(p.copyOf(o, choice, same, pool), m)
			if len(unread[key]) == 0 {
				return p.refuse(m.Text, progress, "move %s is for %s, but there is none like it for %s, so the members are not interchangeable; "+
					"add that move, or give the odd one a type of its own", p.title(i), p.spell(o.chosen), p.spell(choice))
			}
			twin := unread[key][0]
			unread[key], p.copies[twin], progress = unread[key][1:], moveCopy{family, choice}, progress+1
			family.kind.declared = append(family.kind.declared, declared{choice, moves[twin].Name})
			family.message.declared = append(family.message.declared, declared{choice, moves[twin].Message})
		}
		if p.namedForTheRest(family) {
			return p.refuseMove(i, progress, errTwoWays)
		}
		family.kind.learn(p.declaredNames)
		family.message.learn(p.declaredNames)
		p.moves = append(p.moves, family)
	}
	return nil
}

// namedForTheRest reports whether each copy of a move leaves out one member, and is named after it.
func (p *Plan) namedForTheRest(o *moveOrbit) bool {
	return len(o.chosen) > 1 && len(o.twins) > 0 && len(o.chosen)+1 == len(p.order) && !slices.ContainsFunc(o.kind.declared, func(d declared) bool {
		rest := without(upTo(len(p.order)), d.members)[0]
		_, named := blankOut(d.name, map[string]int{p.declaredNames.names[rest]: rest}, isAlphanumeric)
		return named == nil
	})
}

func (p *Plan) title(move int) string {
	if label := p.world.Label(move); label != "" {
		return p.world.Moves[move].Name + " (" + label + ")"
	}
	return p.world.Moves[move].Name
}

func (p *Plan) refuseMove(move, progress int, cause error) *refusal {
	at, title := p.world.Moves[move].Text, p.title(move)
	switch {
	case errors.Is(cause, errTooMany):
		return p.refuse(at, progress, "move %s singles out more members than the limit, %d", title, mostChosen)
	case p.isRing:
		return p.refuse(at, progress, "move %s can be read in two ways: it reaches so far round the ring that it is not clear which way; "+
			"declare one more member, or reach neighbours by their fixed arrows", title)
	}
	r := p.refuse(at, progress, "move %s can be read in two ways: what it says of other members may be meant for just so many, or for all of them; "+
		"declare one more member, with its moves, or say it with all or some", title)
	r.twoWays = true
	return r
}
