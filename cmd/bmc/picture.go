package main

import (
	"fmt"
	"slices"
	"strings"

	"bmc/report"
	"bmc/system/model"
	"bmc/system/source"
)

// picture is a graph to draw. If it is projected, a node stands for many states, and has the marks of any of them.
type picture struct {
	projected bool
	nodes     []*node
	arrows    []*arrow
	// narrow names the unstated bounds that cut some step.
	narrow []string
}

type node struct {
	number int
	// lines has one for each variable, the same ones in every node.
	lines                 []string
	initial, deadEnd, cut bool
	breaks, gaps          []string
	out                   map[*node]*arrow
}

type arrow struct {
	from, to *node
	moves    map[int]bool
	labels   []string
}

func (p *picture) add(lines []string) *node {
	p.nodes = append(p.nodes, &node{number: len(p.nodes), lines: lines, out: map[*node]*arrow{}})
	return p.nodes[len(p.nodes)-1]
}

func (p *picture) join(from, to *node, move int, label func() string) {
	if from.out[to] == nil {
		from.out[to] = &arrow{from: from, to: to, moves: map[int]bool{}}
		p.arrows = append(p.arrows, from.out[to])
	}
	if a := from.out[to]; !a.moves[move] {
		a.moves[move], a.labels = true, including(a.labels, label())
	}
}

// mark notes that a state of a node has a question's goal.
func (p *picture) mark(n *node, q mark) {
	switch {
	case q.narrow != "":
		n.cut, p.narrow = true, including(p.narrow, q.narrow)
	case q.Role == model.Gap:
		n.gaps = including(n.gaps, q.Name)
	case q.Role == model.Cut:
		n.cut = true
	default:
		n.breaks = including(n.breaks, q.Name)
	}
}

func (p *picture) readable() bool { return len(p.nodes) <= mostNodes && len(p.arrows) <= mostArrows }

func including(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// dot writes the picture in Graphviz's language. A whole graph's nodes leave out what is the same in all of them.
func (p *picture) dot() string {
	var out strings.Builder
	out.WriteString("digraph states {\n  node [shape=box, fontname=\"Helvetica\", fontsize=10];\n  edge [fontname=\"Helvetica\", fontsize=9];\n")
	some := ""
	if p.projected {
		some = "some state here: "
	}
	var shown []int
	for i := 0; len(p.nodes) > 0 && i < len(p.nodes[0].lines); i++ {
		if p.projected || len(p.nodes) == 1 || slices.ContainsFunc(p.nodes, func(n *node) bool { return n.lines[i] != p.nodes[0].lines[i] }) {
			shown = append(shown, i)
		}
	}
	for _, n := range p.nodes {
		var lines []string
		for _, i := range shown {
			lines = append(lines, n.lines[i])
		}
		style := ""
		if n.initial {
			style += ", penwidth=3"
		}
		if len(n.gaps) > 0 {
			lines = append(lines, some+"gap "+report.Abridged(n.gaps, 4))
		}
		if n.cut {
			lines = append(lines, some+"a step leaves the scope")
		} else if n.deadEnd {
			lines, style = append(lines, some+"dead end"), style+", peripheries=2"
		}
		if len(n.breaks) > 0 {
			lines, style = append(lines, some+"breaks "+report.Abridged(n.breaks, 4)), style+", color=red, style=filled, fillcolor=mistyrose"
		}
		fmt.Fprintf(&out, "  s%d [label=%s%s];\n", n.number, dotLabel(lines...), style)
	}
	for _, a := range p.arrows {
		fmt.Fprintf(&out, "  s%d -> s%d [label=%s];\n", a.from.number, a.to.number, dotLabel(report.Abridged(a.labels, 4)))
	}
	return out.String() + "}\n"
}

// dotLabel quotes lines so that Graphviz shows them as they are, flush left. It reads entities even in quotes.
func dotLabel(lines ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)
	label := ""
	for _, line := range lines {
		label += escape.Replace(source.Printable(line)) + `\l`
	}
	return `"` + label + `"`
}
