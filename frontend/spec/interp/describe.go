package interp

import (
	"context"
	"slices"
	"sort"
	"strings"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/source"
)

// note is what is known of the step that a thread is taking.
type note struct {
	mark    *tree.Cmd
	args    []*value.Value
	outcome *outcome
}

// awaits reports whether the step is a call of a routine.
func (n note) awaits(callee *routine) bool {
	return n.mark != nil && n.mark.Tail && n.mark.Routine == callee.Routine
}

func (c *compiler) mark(cmd *tree.Cmd, next action) action {
	args := c.exprs(cmd.Args)
	return func(r *run) {
		if !r.describing {
			next(r)
			return
		}
		old := r.note
		r.note = note{mark: cmd}
		for _, arg := range args {
			r.note.args = append(r.note.args, arg(r))
		}
		next(r)
		r.note = old
	}
}

// Describe lists the variables, each cell of each heap, and the locals that threads keep.
func (m *Machine) Describe(s model.State) []model.Binding {
	var bindings []model.Binding
	vacant := &model.Value{Shape: model.Vacant}
	for _, v := range m.program.Globals {
		switch held := m.Value(s, v); {
		case v.Heap:
			for cell := range m.program.Scope.Refs {
				binding := model.Binding{Name: m.printer.Show(v.Type.Key, m.program.Number(int64(cell))).Name, Value: vacant}
				if 2*cell < len(held.Items) {
					binding.Value = m.printer.Show(v.Type.Elem, held.Items[2*cell+1])
				}
				bindings = append(bindings, binding)
			}
		case v.Thread != nil && v != v.Thread.Counter:
			binding := model.Binding{Name: v.Name, Owner: v.Thread.Name, Value: vacant}
			if slices.Contains(v.Thread.Points[m.Value(s, v.Thread.Counter).Number].Kept, v) {
				binding.Value = m.printer.Show(v.Type, held)
			}
			bindings = append(bindings, binding)
		case v.Thread == nil && !v.Const:
			bindings = append(bindings, model.Binding{Name: v.Name, Value: m.printer.Show(v.Type, held)})
		}
	}
	return bindings
}

// MoveOf is the Edge.Move of a call.
func (m *Machine) MoveOf(call Call) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unranked = append(m.unranked, call)
	return m.firstMoves[len(m.actions)] + len(m.unranked) - 1
}

// CallOf is the call that an Edge.Move stands for, unless it is a thread's.
func (m *Machine) CallOf(move int) Call {
	action := sort.SearchInts(m.firstMoves, move+1) - 1
	rank := move - m.firstMoves[action]
	if action == len(m.actions) {
		m.mu.Lock()
		defer m.mu.Unlock()
		return m.unranked[rank]
	}
	params := m.actions[action].Params
	call := Call{action, make([]*value.Value, len(params))}
	for i, param := range slices.Backward(params) {
		domain := m.program.Domain(param.Type)
		call.Args[i], rank = domain[rank%len(domain)], rank/len(domain)
	}
	return call
}

// Takes reports whether a move can lead from one state to another.
func (m *Machine) Takes(ctx context.Context, from model.State, edge model.Edge) (bool, error) {
	_, found, err := m.retrace(ctx, from, edge)
	return found, err
}

// Step describes an edge.
func (m *Machine) Step(from model.State, edge model.Edge) model.Step {
	step, _, _ := m.retrace(context.Background(), from, edge) // the edge has been found, so this cannot fail
	return step
}

func (m *Machine) retrace(ctx context.Context, from model.State, edge model.Edge) (step model.Step, found bool, err error) {
	err = m.in(ctx, from, func(r *run) {
		var call Call
		if edge.Move >= len(m.points) {
			call = m.CallOf(edge.Move)
		}
		r.describing, r.ended = true, func(o outcome) {
			if found = o.ending <= raised && slices.Equal(m.Pack(nil, r.globals), edge.To); !found {
				return
			}
			if edge.Move < len(m.points) {
				step = m.threadStep(m.program.Threads[edge.Move], r.note)
			} else {
				a := m.actions[call.Action].Routine
				step = model.Step{Move: a.Name, Args: m.bindings(a.Params, call.Args), Outcome: m.outcomeText(a, o), Pos: a.Pos}
			}
			step.Source = sourceLine(step.Pos)
			r.stop()
		}
		r.take(edge.Move, call)
	})
	return step, found, err
}

func (m *Machine) threadStep(thread *tree.Thread, n note) model.Step {
	step := model.Step{Move: thread.Name, Thread: thread.Name, Lane: thread.Name, Pos: n.mark.Pos}
	if in := n.mark.Routine; in != nil {
		if step.Move, step.Args = in.Name, m.bindings(in.Params, n.args); n.outcome != nil {
			step.Outcome = m.outcomeText(in, *n.outcome)
		}
	}
	return step
}

// bindings pairs variables with their values, leaving out those that have none.
func (m *Machine) bindings(vars []*tree.Var, values []*value.Value) []model.Binding {
	var bindings []model.Binding
	for i, v := range values {
		if v != nil {
			bindings = append(bindings, model.Binding{Name: vars[i].Name, Value: m.printer.Show(vars[i].Type, v)})
		}
	}
	return bindings
}

func (m *Machine) outcomeText(r *tree.Routine, o outcome) string {
	switch {
	case o.ending == raised:
		return "raises " + o.at.Names[0]
	case o.ending == loops:
		return "loops"
	case o.result == nil || isCut(o):
		return ""
	}
	return "returns " + m.printer.Text(r.Result, o.result)
}

func sourceLine(pos source.Pos) string {
	text := pos.File.Text
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:pos.Offset], '\n')+1:], "\n")
	return strings.TrimSpace(line)
}
