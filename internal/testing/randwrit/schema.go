package randwrit

import "fmt"

// kind is a Writ type.
type kind struct {
	name    string
	members []string
	arrows  []*arrow
	isOpen  bool
}

type arrow struct {
	name             string
	target           *kind
	fixed, vacatable bool
}

func (a *arrow) String() string {
	parts := []string{a.name, list("to", a.target.name)}
	if a.fixed {
		parts = append(parts, "fixed")
	}
	if a.vacatable {
		parts = append(parts, "vacatable")
	}
	return list("arrow", parts...)
}

// stages is the type of a family's first arrow, which its members climb from the first value.
func (k *kind) stages() []string { return k.arrows[0].target.members }

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

func (g *generator) enumeration(name, prefix string, size int) *kind {
	k := &kind{name: name, members: numbered(prefix, size)}
	g.enumerations = append(g.enumerations, k)
	return k
}

func (g *generator) entities(name string, members []string) *kind {
	k := &kind{name: name, members: members, isOpen: true}
	g.open = append(g.open, k)
	return k
}

func (g *generator) add(owner *kind, a *arrow, value func(member int) string) {
	owner.arrows = append(owner.arrows, a)
	for i, member := range owner.members {
		g.values[member+"."+a.name] = value(i)
	}
}

// addState adds an arrow that starts out the same for every member, and names no entity.
func (g *generator) addState(owner *kind, name string, target *kind, vacatable bool) {
	value := "vacant"
	if !vacatable {
		value = target.members[0]
	}
	g.add(owner, &arrow{name: name, target: target, vacatable: vacatable}, func(int) string { return value })
}

func (g *generator) addWiring(owner *kind, name string, target *kind, values []string) {
	g.add(owner, &arrow{name: name, target: target, fixed: true}, func(i int) string { return values[i] })
}

func (g *generator) family(name, prefix string, size, stages int) *kind {
	k := g.entities(name, numbered(prefix, size))
	g.addState(k, "at", g.enumeration(name+"-stage", prefix+"s", stages), false)
	g.addWiring(k, "self", k, k.members)
	g.families = append(g.families, k)
	return k
}

// design chooses the types and the instance. Each optional part is taken only while the product of all
// slots' sizes leaves room for it, which keeps the reachable states few.
func (g *generator) design() {
	g.values = map[string]string{}
	size := pick(g, []int{2, 2, 3, 3, 3, 4})
	stages := 3 + g.IntN(2)
	if size == 2 {
		stages += g.IntN(2)
	}
	workers := g.family("worker", "p", size, stages)
	colour := g.enumeration("colour", "v", 2)
	g.hub = g.entities("centre", []string{"hub"})
	g.addState(g.hub, "mode", g.enumeration("phase", "m", 2+g.IntN(2)), false)

	room := 40_000.0
	fits := func(values, slots int) bool {
		left := room
		for range slots {
			left /= float64(values)
		}
		if left >= 1 {
			room = left
		}
		return left >= 1
	}
	fits(stages, size)
	fits(3, 1)
	for _, part := range g.Perm(8) {
		switch vacatable := g.chance(50); {
		case g.chance(45):
		case part <= 1 && len(g.hub.arrows) == 1 && fits(size+1, 1):
			g.addState(g.hub, "holder", workers, true)
		case part == 2 && fits(3, size):
			g.addState(workers, "mark", colour, vacatable)
		case part == 3 && fits(size+1, size):
			g.addState(workers, "peer", workers, true)
		case part == 4 && fits(3, size):
			g.addBoxes(workers, colour, vacatable)
		case part == 5 && fits(2, size*(size-1)):
			g.addLinks(workers, colour)
		case part == 6 && fits(2*(size+1), 2):
			g.addState(g.family("resource", "q", 2, 2), "user", workers, true)
		case part == 7:
			g.add(workers, &arrow{name: "sort", target: colour, fixed: true}, func(int) string { return colour.members[0] })
		}
	}
}

// addBoxes gives each worker an entity of its own.
func (g *generator) addBoxes(workers, colour *kind, vacatable bool) {
	g.box = g.entities("mailbox", numbered("b", len(workers.members)))
	g.addState(g.box, "mail", colour, vacatable)
	g.addWiring(workers, "box", g.box, g.box.members)
	if g.chance(30) {
		g.addWiring(g.box, "owner", workers, workers.members)
	}
}

// addLinks adds an entity for each ordered pair of workers.
func (g *generator) addLinks(workers, colour *kind) {
	var names, lefts, rights []string
	for _, left := range workers.members {
		for _, right := range workers.members {
			if left != right {
				names, lefts, rights = append(names, left+right), append(lefts, left), append(rights, right)
			}
		}
	}
	g.link = g.entities("link", names)
	g.addState(g.link, "wire", colour, false)
	g.addWiring(g.link, "left", workers, lefts)
	g.addWiring(g.link, "right", workers, rights)
}
