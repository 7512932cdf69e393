package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"bmc/analysis/mdd"
	"bmc/engine/diagrams"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// project draws a model by some variables: state by state if that is quick, and otherwise from a decision diagram.
// Where none fits, it goes through the states after all.
func project(ctx context.Context, m *model.Model, by []string, memory uint64) (*picture, error) {
	const quickEffort = 2_000_000
	p, err := drawStates(ctx, m, by, quickEffort)
	if errors.Is(err, errEffort) && m.System != nil {
		p, err = drawDiagram(ctx, m, by, memory)
	}
	if errors.Is(err, errEffort) || errors.Is(err, mdd.ErrUnfit) {
		return drawStates(ctx, m, by, 0)
	}
	return p, err
}

func drawDiagram(ctx context.Context, m *model.Model, by []string, memory uint64) (*picture, error) {
	source, err := m.System(ctx)
	if err != nil {
		return nil, err
	}
	system, questions := flat.New(source), marked(m)
	var goals []*term.Term
	for _, q := range questions {
		goal, err := q.Goal(ctx)
		if err != nil {
			return nil, err
		}
		goals = append(goals, system.Flatten(goal))
	}
	var slots []int
	for i, slot := range system.Slots {
		// The slots of a structured variable have its name and then the way to their part.
		if slices.ContainsFunc(by, func(name string) bool {
			part, found := strings.CutPrefix(slot.Name, name)
			return found && (part == "" || m.Structured && strings.ContainsAny(part[:1], ".([!+-"))
		}) {
			slots = append(slots, i)
		}
	}
	if len(slots) < len(by) {
		return nil, mdd.ErrUnfit
	}
	projection, err := diagrams.Project(ctx, system, slots, goals, mostNodes, int64(memory))
	if errors.Is(err, diagrams.ErrTooMany) {
		return nil, errUnreadable
	} else if err != nil {
		return nil, err
	}
	p := &picture{projected: true}
	for _, class := range projection.Nodes {
		var lines []string
		for i, slot := range slots {
			lines = append(lines, system.Slots[slot].Name+" = "+system.ValueName(slot, class.Values[i]))
		}
		n := p.add(lines)
		n.initial, n.deadEnd = class.Initial, class.DeadEnd
		for _, goal := range class.Goals {
			p.mark(n, questions[goal])
		}
	}
	for _, edge := range projection.Edges {
		for _, move := range edge.Moves {
			p.join(p.nodes[edge.From], p.nodes[edge.To], move, func() string { return system.Moves[move].Name })
		}
	}
	if !p.readable() {
		return nil, errUnreadable
	}
	return p, nil
}
