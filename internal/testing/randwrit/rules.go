package randwrit

import (
	"fmt"
	"slices"
	"strings"
)

type move struct {
	name            string
	rule            int
	guards, effects []string
	// roots are the entities that the move is about.
	roots []root
}

type property struct {
	modality, goal string
	fairRules      map[int]bool
}

func (g *generator) hubRoot() root { return root{"hub", g.hub, true} }

// roots has the hub, and a placeholder for a member of each of some families.
func (g *generator) roots(families ...*kind) []root {
	roots := []root{g.hubRoot()}
	if len(families) == 2 && families[0] == families[1] && g.link != nil && families[0] == g.families[0] {
		roots = append(roots, root{"$0$1", g.link, true})
	}
	for i, family := range families {
		roots = append(roots, root{fmt.Sprint("$", i), family, true})
	}
	return roots
}

// addRule adds some random guards and effects to those given, and writes the result out for every choice
// of distinct members of the families.
func (g *generator) addRule(guards, effects []string, families ...*kind) {
	rule := &move{name: fmt.Sprint("r", g.rules), rule: g.rules, guards: guards, effects: effects, roots: g.roots(families...)}
	g.rules++
	// The first rule is the first step of the first ladder. Guarding it would often leave only one state.
	for len(rule.guards) == 0 || rule.rule > 0 && g.chance(28) {
		rule.guards = append(rule.guards, g.guard(rule.roots, 2))
	}
	for len(rule.effects) == 0 || len(rule.effects) < 4 && g.chance(50) {
		rule.effects = slices.Insert(rule.effects, g.IntN(max(len(rule.effects), 1)), g.effect(rule.roots))
	}
	g.writeOut(rule, families, nil)
}

func (g *generator) writeOut(rule *move, families []*kind, chosen []string) {
	if len(chosen) < len(families) {
		for _, member := range families[len(chosen)].members {
			if !slices.Contains(chosen, member) {
				g.writeOut(rule, families, append(chosen, member))
			}
		}
		return
	}
	var pairs []string
	for i, member := range chosen {
		pairs = append(pairs, fmt.Sprint("$", i), member)
	}
	fill := strings.NewReplacer(pairs...).Replace
	m := &move{name: strings.Join(append([]string{rule.name}, chosen...), "-"), rule: rule.rule}
	for _, guard := range rule.guards {
		m.guards = append(m.guards, fill(guard))
	}
	for _, effect := range rule.effects {
		m.effects = append(m.effects, fill(effect))
	}
	for _, r := range rule.roots {
		m.roots = append(m.roots, root{fill(r.name), r.of, true})
	}
	g.moves = append(g.moves, m)
}

// writeRules builds the moves around a ladder of stages for each family, since moves that are wholly
// random seldom lead anywhere.
func (g *generator) writeRules() {
	workers := g.families[0]
	goesBack := g.chance(60)
	for _, family := range g.families {
		stages := family.stages()
		step := func(from, to int) {
			about := []*kind{family}
			if from > 0 && g.chance(25) {
				about = append(about, pick(g, g.families))
			}
			g.addRule([]string{isAt("$0", stages[from])}, []string{list("set", "$0.at", stages[to])}, about...)
		}
		for from := range len(stages) - 1 {
			step(from, from+1)
		}
		if goesBack && g.chance(80) {
			from := 1 + g.IntN(len(stages)-1)
			step(from, g.IntN(from))
		}
		if g.chance(30) {
			step(0, 1+g.IntN(len(stages)-1))
		}
	}
	modes := g.hub.arrows[0].target.members
	for i := 1; i < len(modes); i++ {
		guards := []string{list("is", "hub.mode", modes[i-1]), g.progress()}
		g.addRule(guards, []string{list("set", "hub.mode", modes[i])})
	}
	if goesBack && g.chance(50) {
		g.addRule(nil, nil, []*kind{workers, pick(g, g.families)}[:g.IntN(3)]...)
	}
	if g.chance(15) {
		var resets []string
		for _, member := range workers.members {
			resets = append(resets, list("set", member+".at", workers.stages()[0]))
		}
		g.writeOut(&move{name: "reset", rule: g.rules, guards: []string{g.progress()}, effects: resets, roots: g.roots()}, nil, nil)
		g.rules++
	}
	if g.chance(40) {
		g.addRule([]string{g.progress()}, []string{`(gap "left open")`}, []*kind{workers}[:g.IntN(2)]...)
	}
}

// progress says that one, two or all members of a family have got somewhere.
func (g *generator) progress() string {
	family := g.families[0]
	if g.chance(25) {
		family = pick(g, g.families)
	}
	stages := family.stages()
	arrived := func(v root) string {
		test := isAt(v.name, stages[max(1+g.IntN(len(stages)-1), g.IntN(len(stages)))])
		if g.chance(25) {
			return list(pick(g, []string{"and", "and", "or"}), test, g.atom([]root{g.hubRoot(), v}))
		}
		return test
	}
	if g.chance(65) {
		return g.quantify(pick(g, []string{"some", "all"}), family, arrived)
	}
	return g.quantify("some", family, func(x root) string {
		return g.quantify("some", family, func(y root) string {
			return list("and", list("differ", x.name+".self", y.name+".self"), arrived(x), arrived(y))
		})
	})
}

func (g *generator) writeLaws() {
	for i := range g.IntN(3) {
		family := pick(g, g.families)
		subject := []root{{name: family.name, of: family}}
		body := list("or", list("not", isAt(family.name, pick(g, family.stages()[1:]))), g.guard(subject, 2))
		g.laws = append(g.laws, list("equation", fmt.Sprint("law", i), body))
	}
}

func (g *generator) writeProperties() {
	for i, modality := range []string{"never", "never", "possible", "live", "live", "inevitable", "inevitable"} {
		p := &property{modality: modality, goal: g.progress(), fairRules: map[int]bool{}}
		other, isSafety := g.guard([]root{g.hubRoot()}, 2), i < 3
		switch {
		case g.chance(45):
		case isSafety:
			p.goal = list("and", p.goal, pick(g, []string{other, g.progress()}))
		default:
			p.goal = list("or", p.goal, pick(g, []string{other, g.progress()}))
		}
		g.properties = append(g.properties, p)
	}
	// The last property is often the one before it under fairness, where it shows what fairness changes.
	last := g.properties[len(g.properties)-1]
	if g.chance(60) {
		last.goal = g.properties[len(g.properties)-2].goal
	}
	for rule := range g.rules {
		last.fairRules[rule] = g.chance(75)
	}
}

// breakSymmetry changes one detail for one member.
func (g *generator) breakSymmetry() {
	workers := g.families[0]
	member := root{pick(g, workers.members), workers, true}
	at := g.IntN(len(g.moves))
	for tries := 0; len(g.moves[at].roots) == 1 && tries < 10; tries++ {
		at = g.IntN(len(g.moves))
	}
	m := g.moves[at]
	switch g.IntN(8) {
	case 0:
		m.guards = append(m.guards, g.atom(m.roots))
	case 1:
		m.guards[g.IntN(len(m.guards))] = g.atom(m.roots)
	case 2:
		m.effects = append(m.effects, g.effect(m.roots))
	case 3:
		if len(g.moves) > 1 {
			g.moves = slices.Delete(g.moves, at, at+1)
		}
	case 4:
		stages := workers.stages()
		g.moves = append(g.moves, &move{
			name: fmt.Sprint("extra", g.rules), rule: g.rules, roots: []root{g.hubRoot(), member},
			guards: []string{isAt(member.name, stages[0])}, effects: []string{list("set", member.name+".at", pick(g, stages[1:]))},
		})
		g.rules++
	case 5, 6:
		g.changeValue(g.chance(50))
	default:
		p := pick(g, g.properties)
		p.goal = list(pick(g, []string{"and", "or"}), p.goal, isAt(member.name, pick(g, workers.stages())))
	}
}

// changeValue gives one slot of the instance another value, in the wiring or else in the state.
func (g *generator) changeValue(fixed bool) {
	for {
		owner := pick(g, g.open)
		a := pick(g, owner.arrows)
		slot, value := pick(g, owner.members)+"."+a.name, pick(g, a.target.members)
		if a.fixed == fixed && (owner != g.hub || a.target.isOpen) && value != g.values[slot] {
			g.values[slot] = value
			return
		}
	}
}
