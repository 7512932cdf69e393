package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bmc/report"
	"bmc/system/model"
	"bmc/system/source"
)

// The largest picture that is drawn.
const mostNodes, mostArrows = 500, 3000

var (
	errUnreadable = errors.New("the picture is too large")
	errEffort     = errors.New("the states are too many to visit")
)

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
		for _, name := range s.by {
			if !slices.Contains(names, name) {
				return fmt.Errorf("--by: there is no slot or variable %s%s", name,
					cmp.Or(source.DidYouMean(name, names), "; choose from "+report.Abridged(names, 12)))
			}
		}
		p, err := s.drawWhole(ctx, m)
		if errors.Is(err, errUnreadable) {
			advice := "draw its projection on a few slots, as with --by " + strings.Join(names[:min(len(names), 2)], ",")
			if s.by != nil {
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

// drawWhole draws a model. If a bound that nobody stated cuts a step, it looks briefly for a scope where none does.
func (s *session) drawWhole(ctx context.Context, m *model.Model) (*picture, error) {
	const mostWidenings = 4
	draw := func(ctx context.Context, m *model.Model) (*picture, error) {
		if s.by == nil {
			return drawStates(ctx, m, nil, 0)
		}
		return project(ctx, m, s.by, s.ceiling())
	}
	first, err := draw(ctx, m)
	if err != nil || len(first.narrow) == 0 {
		return first, err
	}
	brief, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for p, tries := first, 0; tries < mostWidenings && err == nil; tries++ {
		if m, _ = m.Widening.Wider(p.narrow); m == nil { // one that is past a limit is as good as none
			break
		}
		if p, err = draw(brief, m); err == nil && len(p.narrow) == 0 {
			return p, nil
		}
	}
	s.console.complain(fmt.Errorf("the graph ends at the module's unstated bound on %s; --scope sets it", strings.Join(first.narrow, ", ")))
	s.conclude(report.Open)
	return first, nil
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

// mark is a question whose goal is marked in a picture. That of a cut may be for an unstated bound.
type mark struct {
	*model.Question
	narrow string
}

func marked(m *model.Model) (marks []mark) {
	for _, q := range m.Questions {
		if q.Modality == model.Never && q.Test != nil && (!q.Role.Incidental() || q.Role == model.Gap || q.Role == model.Cut) {
			marks = append(marks, mark{Question: q})
		}
	}
	for _, limit := range cmp.Or(m.Widening, &model.Widening{}).Runs {
		if limit.Reached != nil && slices.ContainsFunc(m.Scope, func(s model.Setting) bool { return s.Name == limit.Bound && !s.Stated }) {
			marks = append(marks, mark{limit.Reached, limit.Bound})
		}
	}
	return marks
}

// drawStates goes through all states. Those that agree on the variables in by, if there are any, share a node.
// Past an effort, which counts the values that it has looked at, it gives up; 0 is no limit.
func drawStates(ctx context.Context, m *model.Model, by []string, effort int) (*picture, error) {
	p, nodes, questions := &picture{projected: by != nil}, map[string]*node{}, marked(m)
	spent := 0
	nodeOf := func(state model.State) *node {
		var lines []string
		variables := m.Machine.Describe(state)
		spent += len(variables)
		for _, variable := range variables {
			if by == nil || slices.Contains(by, variable.Name) {
				lines = append(lines, variable.Name+" = "+cmp.Or(variable.Value.Text, "vacant"))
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
		for _, q := range questions {
			if met, err := q.Test(ctx, state); err != nil {
				return false, err
			} else if met {
				p.mark(from, q)
			}
		}
		for i := range edges.Moves {
			if to := nodeOf(edges.At(i).To); to != from || by == nil {
				p.join(from, to, edges.Moves[i], func() string { return callOf(m.Machine.Step(state, edges.At(i))) })
			}
			if !p.readable() {
				return false, errUnreadable
			} else if effort > 0 && spent > effort {
				return false, errEffort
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
