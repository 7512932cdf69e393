package randwrit

import (
	"fmt"
	"slices"
)

// root is what a chain may start at: an entity, a placeholder for one, a variable or a law's subject.
type root struct {
	name string
	of   *kind
	// isLiteral says that it may also stand alone as a value.
	isLiteral bool
}

// chain is a chain and its last arrow.
type chain struct {
	text string
	last *arrow
}

// chains lists the chains of one or two arrows from some roots, the short ones twice so as to favour them.
func chains(roots []root) []chain {
	var all []chain
	for _, r := range roots {
		for _, first := range r.of.arrows {
			short := chain{r.name + "." + first.name, first}
			all = append(all, short, short)
			for _, second := range first.target.arrows {
				if first.name != "self" && second.name != "self" {
					all = append(all, chain{short.text + "." + second.name, second})
				}
			}
		}
	}
	return all
}

func stateChains(roots []root) []chain {
	return slices.DeleteFunc(chains(roots), func(c chain) bool { return c.last.fixed })
}

// value picks a right side for a chain, or "" if the roots offer none.
func (g *generator) value(left chain, roots []root) string {
	var literals, others []string
	target := left.last.target
	if !target.isOpen {
		literals = target.members
	}
	for _, r := range roots {
		if r.isLiteral && r.of == target {
			literals = append(literals, r.name)
		}
	}
	for _, c := range chains(roots) {
		if c.last.target == target && c.text != left.text {
			others = append(others, c.text)
		}
	}
	switch {
	case len(literals) > 0 && (len(others) == 0 || g.chance(75)):
		return pick(g, literals)
	case len(others) > 0:
		return pick(g, others)
	}
	return ""
}

// atom tests a chain from the last root more often than not, since that is the variable bound last.
func (g *generator) atom(roots []root) string {
	var left chain
	switch {
	case g.chance(10):
		left = pick(g, chains(roots))
	case g.chance(50):
		left = pick(g, stateChains(roots[len(roots)-1:]))
	default:
		left = pick(g, stateChains(roots))
	}
	test := list("defined", left.text)
	if right := g.value(left, roots); right != "" && (!left.last.vacatable || g.chance(55)) {
		test = list("is", left.text, right)
	}
	if g.chance(45) {
		return list("not", test)
	}
	return test
}

func (g *generator) guard(roots []root, depth int) string {
	switch roll := g.IntN(100); {
	case depth == 0 || roll < 50:
		return g.atom(roots)
	case roll < 75:
		return list(pick(g, []string{"or", "or", "and"}), g.guard(roots, depth-1), g.guard(roots, depth-1))
	}
	return g.quantify(pick(g, []string{"some", "all"}), pick(g, g.open), func(v root) string {
		return g.guard(append(slices.Clone(roots), v), depth-1)
	})
}

func (g *generator) quantify(word string, over *kind, body func(root) string) string {
	g.variables++
	v := root{name: fmt.Sprint("x", g.variables), of: over}
	return list(word, list(v.name, over.name), body(v))
}

func (g *generator) effect(roots []root) string {
	target := pick(g, stateChains(roots))
	if value := g.value(target, roots); value != "" && (!target.last.vacatable || g.chance(75)) {
		return list("set", target.text, value)
	}
	return list("vacate", target.text) // only slots that name entities can lack a value, and those are vacatable
}

// isAt says that a member of a family is at a stage.
func isAt(member, stage string) string { return list("is", member+".at", stage) }
