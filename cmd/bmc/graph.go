package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bmc/report"
	"bmc/system/model"
	"bmc/system/source"
)

// The largest picture that is drawn.
const mostNodes, mostArrows = 500, 3000

var errUnreadable = errors.New("the picture is too large")

// graph writes the state graph, or its projection on some variables, for Graphviz.
func (s *session) graph(ctx context.Context) error {
	return s.bounded(ctx, func(ctx context.Context) error {
		m, err := s.loadSole(ctx)
		if err != nil {
			return err
		}
		var names []string
		if err := m.Machine.Initial(ctx, func(state model.State) bool {
			for _, variable := range m.Machine.Describe(state) {
				names = append(names, variable.Name)
			}
			return false
		}); err != nil {
			return err
		}
		var by []int
		for _, name := range s.by {
			if !slices.Contains(names, name) {
				return fmt.Errorf("--by: there is no slot or variable %s%s", name,
					cmp.Or(source.DidYouMean(name, names), "; choose from "+report.Abridged(names, 12)))
			}
			by = append(by, slices.Index(names, name))
		}
		p, err := drawStates(ctx, m, by)
		if errors.Is(err, errUnreadable) {
			advice := "draw its projection on a few slots, as with --by " + strings.Join(names[:min(len(names), 2)], ",")
			if by != nil {
				advice = "give --by fewer slots"
			}
			return fmt.Errorf("the graph has over %d nodes or %d arrows, more than anyone can read; %s", mostNodes, mostArrows, advice)
		} else if err != nil {
			return err
		}
		s.console.print(p.dot())
		return nil
	})
}

func keyOf(state model.State) string {
	key, _ := binary.Append(nil, binary.LittleEndian, []uint64(state)) // words have a fixed size
	return string(key)
}

// explore visits the reachable states in breadth-first order, each with its edges, while visit returns true.
func explore(ctx context.Context, machine model.Machine, visit func(initial bool, state model.State, edges *model.Edges) (bool, error)) error {
	var queue []model.State
	seen := map[string]bool{}
	meet := func(state model.State) bool {
		if key := keyOf(state); !seen[key] {
			seen[key], queue = true, append(queue, slices.Clone(state))
		}
		return true
	}
	if err := machine.Initial(ctx, meet); err != nil {
		return err
	}
	var edges model.Edges
	for initials := len(queue); len(queue) > 0; queue, initials = queue[1:], initials-1 {
		edges.Reset()
		if err := cmp.Or(ctx.Err(), machine.Next(ctx, queue[0], &edges)); err != nil {
			return err
		}
		if more, err := visit(initials > 0, queue[0], &edges); !more || err != nil {
			return err
		}
		for i := range edges.Moves {
			meet(edges.At(i).To)
		}
	}
	return nil
}

// violations lists the questions that one state can break.
func violations(m *model.Model) []*model.Question {
	return slices.DeleteFunc(slices.Clone(m.Questions), func(q *model.Question) bool {
		return q.Modality != model.Never || q.Role.Incidental() || q.Test == nil
	})
}

// drawStates goes through all states. Those that agree on the variables in by, if there are any, share a node.
func drawStates(ctx context.Context, m *model.Model, by []int) (*picture, error) {
	p, nodes, questions := &picture{projected: by != nil}, map[string]*node{}, violations(m)
	nodeOf := func(state model.State) *node {
		var lines []string
		variables := m.Machine.Describe(state)
		for i := range variables {
			if by == nil || slices.Contains(by, i) {
				lines = append(lines, variables[i].Name+" = "+cmp.Or(variables[i].Value.Text, "vacant"))
			}
		}
		key := strings.Join(lines, "\n")
		if by == nil {
			key = keyOf(state) // where a thread stands is no variable
		}
		if nodes[key] == nil {
			nodes[key] = p.add(lines)
		}
		return nodes[key]
	}
	return p, explore(ctx, m.Machine, func(initial bool, state model.State, edges *model.Edges) (bool, error) {
		from := nodeOf(state)
		from.initial, from.deadEnd = from.initial || initial, from.deadEnd || len(edges.Moves)+len(edges.Gaps) == 0
		for _, move := range edges.Gaps {
			from.gaps = including(from.gaps, m.Moves[move])
		}
		for _, q := range questions {
			if broken, err := q.Test(ctx, state); err != nil {
				return false, err
			} else if broken {
				from.breaks = including(from.breaks, q.Name)
			}
		}
		for i := range edges.Moves {
			if to := nodeOf(edges.At(i).To); to != from || by == nil {
				p.join(from, to, edges.Moves[i], func() string { return callOf(m.Machine.Step(state, edges.At(i))) })
			}
			if !p.readable() {
				return false, errUnreadable
			}
		}
		return true, nil
	})
}

func callOf(step model.Step) string {
	var args []string
	for _, arg := range step.Args {
		args = append(args, arg.Value.Text)
	}
	call := cmp.Or(step.Label, step.Move)
	if len(args) > 0 {
		call += "(" + strings.Join(args, ", ") + ")"
	}
	if step.Thread != "" && step.Thread != step.Move {
		call = step.Thread + ": " + call
	}
	return call
}
