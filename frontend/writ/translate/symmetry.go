package translate

import (
	"fmt"
	"slices"
	"strconv"

	"bmc/frontend/writ/world"
	"bmc/system/model"
	"bmc/system/term"
)

// This file proposes which members may be interchangeable. The engine checks the proposal on the terms, so
// nothing here can make an answer wrong.
//
// A type's members form a family unless wiring ties each of them to members of other types. Such followers
// must be renamed along with their leaders, or no swap would map the model onto itself: a mailbox with the
// process that owns it, and a link with the two nodes that it joins.

const (
	mostLeaders = 8   // that one member is named by
	mostTies    = 256 // that are explored in search of a cycle
)

// tie is how a type follows others. One that does not has neither kind of arrow.
type tie struct {
	// inward has the fixed arrows of one other type that between them reach each member exactly once.
	inward []*world.Arrow
	// outward has the type's own fixed arrows, whose values tell its members apart.
	outward []*world.Arrow
}

func (t tie) follows() bool { return len(t.inward)+len(t.outward) > 0 }

type proposal struct {
	ties     []tie         // by type
	tags     [][]model.Tag // by type and member
	families [][]int
	numbered int
}

func (t *Translation) proposeSymmetry() {
	types := t.world.Types
	p := &proposal{ties: make([]tie, len(types)), tags: make([][]model.Tag, len(types))}
	for _, owner := range types {
		p.tieOwned(owner)
	}
	for _, of := range types {
		p.tieLinks(of)
	}
	t.tag(t.System, func(of *world.Type, member int) model.Tag { return p.tagsOf(of)[member] })
	t.System.Families = p.families
}

// WithFamily is the System with one family of members, numbered from 0, in place of what was proposed.
func (t *Translation) WithFamily(members int, tagOf func(*world.Type, int) model.Tag) *model.System {
	system := *t.System
	system.Slots, system.Families = slices.Clone(system.Slots), [][]int{nil}
	for member := range members {
		system.Families[0] = append(system.Families[0], member)
	}
	t.tag(&system, tagOf)
	return &system
}

func (t *Translation) tag(system *model.System, tagOf func(*world.Type, int) model.Tag) {
	system.ValueTags = map[*term.Sort][]model.Tag{}
	for i, of := range t.world.Types {
		var tags []model.Tag
		for member := range of.Members {
			tags = append(tags, tagOf(of, member))
		}
		system.ValueTags[t.sorts[i]] = append(tags, model.Tag{Kind: "vacant"})
	}
	for i, slot := range t.world.Slots {
		owner := tagOf(slot.Arrow.Owner, slot.Member)
		system.Slots[i].Tag = model.Tag{Kind: owner.Kind + "." + slot.Arrow.Name, Members: owner.Members}
	}
}

// tieOwned makes followers of the types whose members each belong to exactly one member of an owner type.
func (p *proposal) tieOwned(owner *world.Type) {
	if len(owner.Members) < 2 {
		return
	}
	var targets []*world.Type
	arrows := map[*world.Type][]*world.Arrow{}
	for _, arrow := range owner.Arrows {
		if arrow.Fixed {
			if arrows[arrow.Target] == nil {
				targets = append(targets, arrow.Target)
			}
			arrows[arrow.Target] = append(arrows[arrow.Target], arrow)
		}
	}
	for _, target := range targets {
		if !p.ties[target.Index].follows() && reachOnce(arrows[target], target) && !p.dependsOn(owner, target) {
			p.ties[target.Index].inward = arrows[target]
		}
	}
}

func reachOnce(arrows []*world.Arrow, target *world.Type) bool {
	reached := map[int]bool{}
	for _, arrow := range arrows {
		for _, value := range arrow.Initial {
			if reached[value] {
				return false
			}
			if value != target.Vacant() {
				reached[value] = true
			}
		}
	}
	return len(reached) == len(target.Members)
}

// tieLinks makes a follower of a type whose members are told apart by their wiring into other types.
func (p *proposal) tieLinks(of *world.Type) {
	if p.ties[of.Index].follows() {
		return
	}
	var arrows []*world.Arrow
	hasLeader := false
	for _, arrow := range of.Arrows {
		if arrow.Fixed && !p.dependsOn(arrow.Target, of) {
			arrows = append(arrows, arrow)
			varies := slices.ContainsFunc(arrow.Initial, func(value int) bool { return value != arrow.Initial[0] })
			hasLeader = hasLeader || varies && p.isRenamed(arrow.Target)
		}
	}
	if !hasLeader {
		return
	}
	seen := map[string]bool{}
	for member := range of.Members {
		var wiring []byte
		for _, arrow := range arrows {
			wiring = append(strconv.AppendInt(wiring, int64(arrow.Initial[member]), 10), ' ')
		}
		if seen[string(wiring)] {
			return
		}
		seen[string(wiring)] = true
	}
	p.ties[of.Index].outward = arrows
}

// isRenamed reports whether wiring into a type names a leader. Wiring into a plain enumeration says
// what kind of thing its owner is.
func (p *proposal) isRenamed(t *world.Type) bool { return t.Open || p.ties[t.Index].follows() }

// dependsOn reports whether a type is another, or may follow it by way of any others.
func (p *proposal) dependsOn(follower, leader *world.Type) bool {
	queue := []*world.Type{follower}
	for i := 0; i < len(queue); i++ {
		tie := p.ties[queue[i].Index]
		if queue[i] == leader || len(queue)+len(tie.outward) > mostTies {
			return true
		}
		if len(tie.inward) > 0 {
			queue = append(queue, tie.inward[0].Owner)
		}
		for _, arrow := range tie.outward {
			queue = append(queue, arrow.Target)
		}
	}
	return false
}

// tagsOf names each member of a type by its own number in a family, or by its leaders' numbers.
func (p *proposal) tagsOf(of *world.Type) []model.Tag {
	if p.tags[of.Index] != nil {
		return p.tags[of.Index]
	}
	tags, tie := make([]model.Tag, len(of.Members)), p.ties[of.Index]
	p.tags[of.Index] = tags
	name := strconv.Quote(of.Name)
	for i, arrow := range tie.inward {
		for owner, leader := range p.tagsOf(arrow.Owner) {
			if member := arrow.Initial[owner]; member != of.Vacant() {
				tags[member] = model.Tag{Kind: fmt.Sprint(i, leader.Kind), Members: leader.Members}
			}
		}
	}
	for _, arrow := range tie.outward {
		for member, value := range arrow.Initial {
			leader := model.Tag{Kind: strconv.Itoa(value)}
			if value != arrow.Target.Vacant() && p.isRenamed(arrow.Target) {
				leader = p.tagsOf(arrow.Target)[value]
			}
			tags[member] = model.Tag{Kind: tags[member].Kind + " " + leader.Kind, Members: append(tags[member].Members, leader.Members...)}
		}
	}
	if !tie.follows() && len(tags) > 1 {
		family := make([]int, len(tags))
		for member := range tags {
			family[member] = p.numbered + member
			tags[member].Members = []int{family[member]}
		}
		p.families, p.numbered = append(p.families, family), p.numbered+len(family)
	}
	// Kinds are numbered within the type, or they would grow with every type in a line of followers.
	kinds := map[string]string{"": name}
	for member := range tags {
		tag := &tags[member]
		if len(tag.Members) > mostLeaders {
			*tag = model.Tag{Kind: "member " + strconv.Itoa(member)}
		}
		if kinds[tag.Kind] == "" {
			kinds[tag.Kind] = name + strconv.Itoa(len(kinds))
		}
		tag.Kind = kinds[tag.Kind]
	}
	return tags
}
