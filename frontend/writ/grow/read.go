package grow

import (
	"slices"
	"strconv"

	"bmc/frontend/writ/world"
)

// This file turns the world's moves, guards and entities into parts.

func (p *Plan) chain(c world.Chain, bound []string) *part {
	root, arrows := entity{c.Root, c.Member}, c.Arrows
	// Which end of an unordered link is which says nothing about the link, so the end is named outright.
	if k := p.things[root].kind; c.Variable == world.NoVariable && k != nil && k.unordered && len(arrows) > 0 && arrows[0].Fixed {
		if end := (entity{arrows[0].Target, arrows[0].Initial[c.Member]}); end.of.Open && p.things[end].kind != nil {
			root, arrows = end, arrows[1:]
		}
	}
	var result *part
	if c.Variable == world.NoVariable {
		result = p.constant(root)
	} else {
		result = atom(bound[c.Variable])
	}
	for _, arrow := range arrows {
		result.text += "." + arrow.Name
	}
	return result
}

func (p *Plan) constant(e entity) *part {
	if t, belongs := p.things[e]; belongs {
		return &part{thing: t}
	}
	if e.member == e.of.Vacant() {
		return atom("vacant")
	}
	return atom(e.name())
}

// guard names each variable after its depth, so that guards which differ only in such names have one key.
func (p *Plan) guard(g *world.Guard, bound []string) *part {
	switch g.Op {
	case world.Is:
		return list("is", p.chain(g.Left, bound), p.chain(g.Right, bound))
	case world.Defined:
		return list("defined", p.chain(g.Left, bound))
	case world.Not:
		return list("not", p.guard(g.Parts[0], bound))
	case world.Some:
		inner := make([]string, g.Variable+1)
		copy(inner, bound)
		inner[g.Variable] = p.variable(g.Variable)
		return list("some", list(inner[g.Variable], atom(g.Range.Name)), p.guard(g.Parts[0], inner))
	}
	junction := list("and")
	if g.Op == world.Or {
		junction.text = "or"
	}
	for _, part := range g.Parts {
		junction.add(p.guard(part, bound))
	}
	return junction
}

// add puts an item in a junction, or that item's own items if it is the same junction.
func (p *part) add(item *part) {
	if item.isList && item.text == p.text {
		p.items = append(p.items, item.items...)
	} else {
		p.items = append(p.items, item)
	}
}

// variable is a name that nothing in the model has.
func (p *Plan) variable(depth int) string {
	name := string("xyz"[depth%3])
	if depth >= 3 {
		name += "-" + strconv.Itoa(depth/3)
	}
	for p.taken[name] {
		name += "'"
	}
	return name
}

// move is a list of a guard and effects, and of a gap if the move has one.
func (p *Plan) move(m *world.Move) *part {
	guard, effects := list("and"), list("do")
	guard.add(p.guard(m.When, nil))
	slotOf := func(e world.Effect) (world.Slot, bool) {
		owner, left := e.Owner.Wired(nil)
		return world.Slot{Arrow: e.Arrow, Member: owner}, len(left) == 0
	}
	last := map[world.Slot]int{}
	for i, e := range m.Effects {
		if slot, static := slotOf(e); static {
			last[slot] = i
		}
	}
	earlier := map[*world.Arrow][]*part{}
	for i, e := range m.Effects {
		value := p.chain(e.Value, nil)
		slot, static := slotOf(e)
		if static && last[slot] != i {
			// A later effect overwrites this one, which leaves only its need for an answer.
			if len(e.Value.Arrows) > 0 {
				guard.add(list("defined", value))
			}
			continue
		}
		effect := list("set", p.chain(e.Target(), nil), value)
		if len(e.Value.Arrows) == 0 && e.Value.Member == e.Value.Root.Vacant() {
			effect = list("vacate", effect.items[0])
		}
		effect.strays, effect.reads = !static, len(e.Value.Arrows) > 0
		for _, other := range earlier[e.Arrow] {
			if (effect.strays || other.strays) && !slices.EqualFunc(effect.items[1:], other.items[1:], alike) {
				effect.stage = max(effect.stage, other.stage+1)
			}
		}
		earlier[e.Arrow], effects.items = append(earlier[e.Arrow], effect), append(effects.items, effect)
	}
	move := list("transition", list("when", guard), effects)
	if m.IsGap {
		move.items = append(move.items, atom("gap"))
	}
	return move
}

func alike(a, b *part) bool { return a.key(same) == b.key(same) }

// declaration is an entity's clause in the instance.
func (p *Plan) declaration(e entity) *part {
	clause := list(e.of.Name, p.constant(e))
	for _, arrow := range e.of.Arrows {
		clause.items = append(clause.items, list(arrow.Name, p.constant(entity{arrow.Target, arrow.Initial[e.member]})))
	}
	return clause
}
