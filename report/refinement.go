package report

import (
	"fmt"
	"slices"
	"strings"

	"bmc/system/model"
)

// refines reports whether a trace is about two modules: one, and the abstract module that it implements.
func refines(trace *model.Trace) bool {
	return len(trace.Evidence.Allowed) > 0 ||
		slices.ContainsFunc(trace.Initial, func(variable model.Binding) bool { return variable.Abstract }) ||
		slices.ContainsFunc(trace.Steps, func(step model.Step) bool { return step.Abstract != "" })
}

// sides splits a state into the variables of the module and those of the abstract one.
func sides(state []model.Binding) (own, abstract []model.Binding) {
	for _, variable := range state {
		if variable.Abstract {
			abstract = append(abstract, variable)
		} else {
			own = append(own, variable)
		}
	}
	return own, abstract
}

// widestSide is the most room that the left module gets. A longer line has nothing beside it.
const widestSide = 72

// sideBySide tells a run with the module on the left, and what the abstract one holds and does on the right.
func (p *printer) sideBySide(module string, trace *model.Trace) {
	type block struct{ left, right [][]span }
	var blocks []block
	add := func(left, right func(*printer)) { blocks = append(blocks, block{captured(left), captured(right)}) }
	addState := func(title string, state []model.Binding) {
		side := func(variables []model.Binding) func(*printer) {
			return func(p *printer) {
				if p.line(); len(variables) > 0 {
					p.line(faint.of(title))
					p.indented("  ", func() { p.variables(variables) })
				}
			}
		}
		own, abstract := sides(state)
		add(side(own), side(abstract))
	}

	add(func(p *printer) { p.line(bold.of(module)) }, func(p *printer) { p.line(bold.of("the abstract module")) })
	addState("initial state", trace.Initial)
	state := trace.Initial
	for i, step := range trace.Steps {
		if i == 0 {
			add(func(p *printer) { p.line() }, func(*printer) {})
		}
		ownBefore, abstractBefore := sides(state)
		state = after(state, step)
		own, abstract := sides(state)
		add(func(p *printer) {
			p.indented("  ", func() { p.call(numeral(i, trace), step, widestSide-12, ownBefore, own) })
		}, func(p *printer) {
			if step.Abstract != "" {
				p.line(cyan.of(step.Abstract))
			}
			p.changes(abstractBefore, abstract)
			if i == len(trace.Steps)-1 {
				p.allowed(trace.Evidence.Allowed)
			}
		})
	}
	if len(trace.Steps) > 0 {
		addState("final state", trace.Final)
	} else {
		add(func(*printer) {}, func(p *printer) { p.allowed(trace.Evidence.Allowed) })
	}

	width := 0
	for _, b := range blocks {
		for _, line := range b.left {
			if w := widthOfLine(line); w <= widestSide {
				width = max(width, w)
			}
		}
	}
	p.line()
	for _, b := range blocks {
		p.columns(b.left, b.right, width)
	}
}

func (p *printer) allowed(steps []string) {
	const most = 12
	if len(steps) > 0 {
		p.line(yellow.of("it could have done instead:"))
	}
	for _, step := range steps[:min(len(steps), most)] {
		p.line(bold.of("  " + step))
	}
	if len(steps) > most {
		p.line(faint.of(fmt.Sprintf("  and %d more, which --json lists", len(steps)-most)))
	}
}

// columns writes two lists of lines with a rule between them.
func (p *printer) columns(left, right [][]span, width int) {
	for len(left)+len(right) > 0 {
		var line []span
		if len(left) > 0 {
			line, left = left[0], left[1:]
		}
		if room := width - widthOfLine(line); room >= 0 {
			line = append(line, faint.of(strings.Repeat(" ", room)+" │"))
			if len(right) > 0 {
				if widthOfLine(right[0]) > 0 {
					line = append(append(line, plain.of(" ")), right[0]...)
				}
				right = right[1:]
			}
		}
		p.line(line...)
	}
}
