package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"bmc/system/model"
)

// longTrace is the most moves that get a line for each changed slot. In a longer trace a move gets one line.
const longTrace = 40

// Trace tells a run of a model as a witness is told.
func (t Text) Trace(m *model.Model, trace *model.Trace) string {
	p := t.printer()
	p.trace(m, trace, "")
	return strings.TrimPrefix(p.String(), "\n")
}

// Steps tells the moves of a run from an index on, numbered as in the whole of it.
func (t Text) Steps(m *model.Model, trace *model.Trace, from int) string {
	p := t.printer()
	p.steps(m.Structured, trace, from)
	return p.String()
}

// State tells the whole of one state.
func (t Text) State(m *model.Model, state []model.Binding) string {
	p := t.printer()
	p.state(m.Structured, state, len(state))
	return p.String()
}

// Query tells all the rows of a query's answer.
func (t Text) Query(table model.Table) string {
	p := t.printer()
	p.line(bold.of("query "+table.Name), plain.of("  "+counted(len(table.Rows), "row")))
	for _, row := range table.Rows {
		p.line(plain.of("  " + rowText(table, row)))
	}
	return p.String()
}

// trace tells a run: its moves, how it ends, the last state and what that state shows.
func (p *printer) trace(m *model.Model, trace *model.Trace, ending string) {
	const mostLines = 30
	if refines(trace) && trace.Loop == model.NoLoop && ending == "" {
		p.sideBySide(m.Module, trace)
		p.evidence(trace.Evidence)
		return
	}
	structured := m.Structured
	titled := func(title string, state []model.Binding) {
		if len(state) > 0 {
			p.line()
			p.line(faint.of(title))
			p.indented("  ", func() { p.state(structured, state, mostLines) })
		}
	}
	last := "initial state"
	if len(trace.Steps) > 0 {
		if structured {
			titled(last, trace.Initial)
		}
		last = "final state"
		p.line()
		p.steps(structured, trace, 0)
	}
	if trace.Loop != model.NoLoop {
		p.line(plain.of("└── "), yellow.of(cmp.Or(ending, backAt(trace.Loop))))
	} else if ending != "" {
		p.line(yellow.of("  " + ending))
	}
	titled(last, trace.Final)
	p.evidence(trace.Evidence)
}

func (p *printer) steps(structured bool, trace *model.Trace, from int) {
	var write func(number string, step model.Step)
	if structured {
		write = p.calls(trace, from)
	} else {
		write = p.flatMoves(trace.Steps[from:])
	}
	for i := from; i < len(trace.Steps); i++ {
		margin := "  "
		if i == trace.Loop {
			p.line(plain.of("┌─▶ "), yellow.of("loop"))
		}
		if trace.Loop != model.NoLoop && i >= trace.Loop {
			margin = "│ "
		}
		p.indented(margin, func() { write(numeral(i, trace), trace.Steps[i]) })
	}
}

// numeral is the number of a trace's move, as wide as that of the last.
func numeral(index int, trace *model.Trace) string {
	return fmt.Sprintf("%*d  ", len(strconv.Itoa(len(trace.Steps))), index+1)
}

// state writes a state as trees, or as at most so many lines of entities.
func (p *printer) state(structured bool, state []model.Binding, most int) {
	if structured {
		p.variables(state)
	} else {
		p.entities(state, most)
	}
}

func (p *printer) evidence(evidence model.Evidence) {
	const most, longest = 8, 100
	if facts := Abridged(evidence.Because, most); len(facts) > longest && len(evidence.Because) <= most {
		lead := "because "
		for _, fact := range evidence.Because {
			p.line(faint.of(lead), bold.of(fact))
			lead = "    and "
		}
	} else if facts != "" {
		p.line(faint.of("because "), bold.of(facts))
	}
	if call := evidence.Call; call != nil {
		p.line(faint.of("the call "), bold.of(call.Name+arguments(call.Args)))
		for _, outcome := range call.Outcomes {
			p.line(plain.of("  " + outcome))
		}
	}
	for _, table := range evidence.Shown {
		p.line(faint.of("show "), bold.of(table.Name), plain.of("  "+counted(len(table.Rows), "row")))
		p.rows(table)
	}
}

// flatMoves returns what writes one move of a trace of slots, in columns that fit them all.
func (p *printer) flatMoves(steps []model.Step) func(string, model.Step) {
	moveWidth, slotWidth := 0, 0
	for _, step := range steps {
		moveWidth = max(moveWidth, widthOf([]string{action(step)}))
		slotWidth = max(slotWidth, widthOf(each(step.Changes, func(change model.Change) string { return change.Name })))
	}
	return func(number string, step model.Step) {
		lead := []span{faint.of(number), cyan.of(padded(action(step), moveWidth) + "  ")}
		switch {
		case len(step.Changes) == 0:
			p.line(append(lead, faint.of("changes nothing"))...)
		case len(steps) > longTrace:
			for i, change := range step.Changes {
				if i > 0 {
					lead = append(lead, plain.of(", "))
				}
				lead = append(append(lead, plain.of(change.Name+" ")), transition(valueText(change.Old), valueText(change.New))...)
			}
			p.line(lead...)
		default:
			for _, change := range step.Changes {
				lead = append(lead, plain.of(padded(change.Name, slotWidth)+"  "))
				p.line(append(lead, transition(valueText(change.Old), valueText(change.New))...)...)
				lead = []span{plain.of(padded("", len(number)+moveWidth+2))}
			}
		}
	}
}

func transition(before, after string) []span {
	return []span{faint.of(before + " → "), bold.of(after)}
}

// entities writes a state of slots with a line for each group of entities that are alike.
func (p *printer) entities(state []model.Binding, most int) {
	var slots, alike groups
	for _, slot := range state {
		slots.add(slot.Owner, ownName(slot)+" = "+valueText(slot.Value))
	}
	for _, entity := range slots.inOrder {
		alike.add(strings.Join(entity.members, ", "), entity.key)
	}
	shown := alike.inOrder[:min(len(alike.inOrder), most)]
	names := each(shown, func(g *group) string { return Abridged(g.members, 4) })
	width := widthOf(names)
	for i, g := range shown {
		p.line(plain.of(padded(names[i], width) + "  " + g.key))
	}
	if rest := len(alike.inOrder) - len(shown); rest > 0 {
		p.line(faint.of(fmt.Sprintf("and %d more lines; --html shows every state whole", rest)))
	}
}

// ownName is a variable's name without that of its owner.
func ownName(variable model.Binding) string {
	if variable.Owner == "" {
		return variable.Name
	}
	return strings.TrimPrefix(variable.Name, variable.Owner+".")
}

// calls returns what writes the moves of a structured trace, which must be given to it in order.
func (p *printer) calls(trace *model.Trace, from int) func(string, model.Step) {
	state := trace.Initial
	for _, step := range trace.Steps[:from] {
		state = after(state, step)
	}
	return func(number string, step model.Step) {
		before := state
		state = after(state, step)
		p.call(number, step, longestExcerpt, before, state)
	}
}

// call writes one move with at most so much of its source, and what it changed.
func (p *printer) call(number string, step model.Step, most int, before, state []model.Binding) {
	heading := []span{faint.of(number)}
	if step.Thread != "" && step.Thread != step.Move {
		heading = append(heading, bold.of(step.Thread+": "))
	}
	heading = append(heading, cyan.of(action(step)))
	if place := placeOf(step); place != "" {
		heading = append(heading, faint.of("  at "+place))
	}
	p.line(heading...)
	p.indented(padded("", len(number)), func() {
		if step.Source != "" {
			p.line(faint.of(excerpt(step.Source, most)))
		}
		p.changes(before, state)
	})
}

func (p *printer) changes(before, state []model.Binding) {
	for _, tree := range outline(before, state) {
		if tree.touched() {
			p.tree(tree, "  ", true)
		}
	}
}

func placeOf(step model.Step) string {
	if step.Pos.File == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(step.Pos.File.Name), step.Pos.Line())
}

const longestExcerpt = 90

// excerpt is the start of some source text, on one line.
func excerpt(text string, most int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}

// variables writes a structured state as trees.
func (p *printer) variables(state []model.Binding) {
	for _, tree := range outline(state, state) {
		p.tree(tree, "", false)
	}
}

// tree writes a node and what is below it: all of that, or only the ways to what changed.
func (p *printer) tree(n *node, indent string, onlyChanges bool) {
	label, value := n.Label, []span{plain.of(n.Text)}
	if n.itemised {
		value = nil
	} else if n.Text != "" || n.Mark == changed {
		label += ": "
	}
	switch n.Mark {
	case added:
		p.line(plain.of(indent), green.of("+ "+label+n.Text))
	case removed:
		p.line(plain.of(indent), red.of("- "+label+n.Text))
	case changed:
		value = transition(n.Old, n.Text)
		fallthrough
	default:
		p.line(append([]span{plain.of(indent + label)}, value...)...)
	}
	if n.Mark == added {
		// What came with a new entry shows where a subtree has moved to.
		indent, onlyChanges = indent+"  ", false
	}
	for _, child := range n.Children {
		if !onlyChanges || child.touched() {
			p.tree(child, indent+"  ", onlyChanges)
		}
	}
}
