package grow

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"bmc/frontend/writ/world"
)

// This file proposes which entities belong to which members. The proposal stands only if the copies that it calls
// for are exactly those that the model declares.

// entity is a member of any type.
type entity struct {
	of     *world.Type
	member int
}

func (e entity) name() string { return e.of.Members[e.member] }

// wire is a fixed slot, seen from one of its ends.
type wire struct {
	arrow *world.Arrow
	end   entity
}

// owners is the search for what belongs to whom.
type owners struct {
	*Plan
	out, in map[entity][]wire
	kinds   map[string]*kind
	// claimed counts the entities that were alike in all but their order.
	claimed map[string]int
}

// findOwners fills in Plan.things. The members of the loose types may belong by their numbers.
func (p *Plan) findOwners(loose []*world.Type) {
	o := &owners{Plan: p, out: map[entity][]wire{}, in: map[entity][]wire{}, kinds: map[string]*kind{}, claimed: map[string]int{}}
	for _, e := range p.entities {
		for _, arrow := range e.of.Arrows {
			if end := (entity{arrow.Target, arrow.Initial[e.member]}); arrow.Fixed {
				o.out[e], o.in[end] = append(o.out[e], wire{arrow, end}), append(o.in[end], wire{arrow, e})
			}
		}
	}
	for place, member := range p.order {
		o.assign(entity{p.grown, member}, "", []int{place})
	}
	for found := true; found; {
		found = o.round(o.byOwnWiring) || o.round(o.byOthersWiring) || o.byNames(loose)
	}
	for _, k := range o.kinds {
		count := len(p.order)
		k.unordered = !p.isRing && len(k.declared) == count*(count-1)/2 &&
			!slices.ContainsFunc(k.declared, func(d declared) bool { return len(d.members) != 2 || d.members[0] > d.members[1] })
	}
}

func (o *owners) assign(e entity, signature string, members []int) {
	if o.isRing {
		members = members[:1]
	}
	signature = fmt.Sprintf("%d %d %s", e.of.Index, len(members), signature)
	o.claimed[fmt.Sprint(signature, members)]++
	signature = fmt.Sprintln(signature, o.claimed[fmt.Sprint(signature, members)])
	if o.kinds[signature] == nil {
		o.kinds[signature] = o.newKind()
	}
	k := o.kinds[signature]
	o.things[e], k.declared = thing{k, members}, append(k.declared, declared{members, e.name()})
}

// round gives owners to all that a rule finds them for, and reports whether there were any.
func (o *owners) round(rule func(entity) (signature string, members []int)) bool {
	var assignments []func()
	for _, e := range o.entities {
		if o.things[e].kind == nil && e.of.Open {
			if signature, members := rule(e); len(members) > 0 {
				assignments = append(assignments, func() { o.assign(e, signature, members) })
			}
		}
	}
	for _, assign := range assignments {
		assign()
	}
	return len(assignments) > 0
}

// byOwnWiring gives an entity to the members that its fixed slots lead to, as a link's do.
func (o *owners) byOwnWiring(e entity) (signature string, members []int) {
	for _, w := range o.out[e] {
		if end := o.things[w.end]; end.kind != nil {
			signature += fmt.Sprintf("%q %d ", w.arrow.Name, end.kind.id)
			members = append(members, without(end.members, members)...)
		} else if len(o.in[w.end]) > 1 {
			signature += fmt.Sprintf("%q=%d ", w.arrow.Name, w.end.member)
		}
	}
	return signature, members
}

// byOthersWiring gives an entity to the members whose fixed slots alone lead to it, as to a mailbox. In a ring, where
// neighbours share things, the first arrow that leads there only once decides.
func (o *owners) byOthersWiring(e entity) (signature string, members []int) {
	wires := slices.DeleteFunc(slices.Clone(o.in[e]), func(w wire) bool { return o.things[w.end].kind == nil })
	slices.SortStableFunc(wires, func(a, b wire) int { return strings.Compare(a.arrow.Name, b.arrow.Name) })
	for i, w := range wires {
		from := o.things[w.end]
		if i == 0 {
			signature, members = fmt.Sprintf("from %q %d", w.arrow.Name, from.kind.id), from.members
		} else if !o.isRing || w.arrow == wires[0].arrow {
			members = without(members, without(members, from.members))
		}
	}
	if len(members) == len(o.order) {
		return "", nil
	}
	return signature, members
}

// byNames gives an entity to the members that its name has as words, as p1-box has, if every member has one so named.
func (o *owners) byNames(loose []*world.Type) (found bool) {
	for _, t := range o.world.Types {
		if !t.Open && !slices.Contains(loose, t) {
			continue
		}
		for _, n := range o.namesakes(t, slices.Contains(loose, t)) {
			o.assign(n.entity, n.pattern, n.members)
			found = true
		}
	}
	return found
}

type namesake struct {
	entity
	pattern string
	members []int
}

// namesakes lists the members of a type that have no owner yet and are named after members, or after their numbers.
func (p *Plan) namesakes(t *world.Type, byNumber bool) (all []namesake) {
	names, numbers := map[string]int{}, map[string]int{}
	for place := range p.order {
		names[p.declaredNames.names[place]], numbers[p.declaredNames.numerals[place]] = place, place
	}
	served := map[string]map[int]bool{}
	for member, name := range t.Members {
		found := namesake{entity: entity{t, member}}
		if found.pattern, found.members = blankOut(name, names, isAlphanumeric); found.members == nil && byNumber {
			found.pattern, found.members = blankOut(name, numbers, unicode.IsDigit)
		}
		if found.members != nil && p.things[found.entity].kind == nil {
			if served[found.pattern] == nil {
				served[found.pattern] = map[int]bool{}
			}
			for _, place := range found.members {
				served[found.pattern][place] = true
			}
			all = append(all, found)
		}
	}
	return slices.DeleteFunc(all, func(found namesake) bool { return len(served[found.pattern]) < len(p.order) })
}
