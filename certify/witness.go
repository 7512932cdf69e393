package certify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
)

// ErrReplay is the error for a witness that the Machine does not confirm.
var ErrReplay = errors.New("self-check failed: a witness does not replay")

// Witness is a run that shows a question's answer: a Run of the System, or a Path of the Machine.
type Witness struct {
	Run *flat.Run
	// Loop is how many of the Run's last firings make up a loop.
	Loop int
	// Stuck shows, for a Live question, that the goal is out of reach at the end of the Run. It may be nil
	// where no move, or only a few states, can follow.
	Stuck *Stuck
	Path  *model.Path
}

// Stuck is the Proof that a goal is never reached in a System made by flat.System.From.
type Stuck struct {
	System *flat.System
	Proof  Proof
}

// Exists reports whether there is a run at all.
func (w Witness) Exists() bool { return w.Run != nil || w.Path != nil }

// Length is the number of moves, a loop's included.
func (w Witness) Length() int {
	if w.Path != nil {
		return len(w.Path.Edges)
	}
	return len(w.Run.Firings)
}

// Follow has the Machine take the witness's steps, and returns its own path. A Run is one of the given System.
func (w Witness) Follow(ctx context.Context, machine model.Machine, system *flat.System) (*model.Path, error) {
	if w.Path != nil {
		return w.Path, retrace(ctx, machine, w.Path)
	}
	walker, bridge := system.NewWalker(), system.Source.Bridge
	walker.Load(w.Run.Start)
	start, err := bridge.Start(ctx, w.Run.Start)
	if err != nil {
		return nil, err
	}
	path := &model.Path{Start: start, Loop: model.NoLoop}
	if w.Loop > 0 {
		path.Loop = len(w.Run.Firings) - w.Loop
	}
	for i, firing := range w.Run.Firings {
		if !walker.Fire(firing) {
			return nil, errors.New("it is no run of the system")
		}
		edge, err := bridge.Follow(ctx, path.StateAt(i), firing, walker.State)
		if err != nil {
			return nil, fmt.Errorf("at move %d: %w", i+1, err)
		}
		path.Edges = append(path.Edges, edge)
	}
	return path, nil
}

// Replay confirms that a witness shows the answer to a question, which put has in the System's terms.
func Replay(ctx context.Context, solvers solver.Solvers, machine model.Machine, q *model.Question, put Question, w Witness) (*model.Trace, error) {
	path, err := w.Follow(ctx, machine, put.System)
	if err == nil {
		err = Confirm(ctx, machine, q, path)
	}
	if err == nil && q.Modality == model.Live {
		var whole bool
		// Only a search of the Machine finds a Path, and it has seen all that follows.
		if whole, err = confirmStuck(ctx, machine, q, path.StateAt(len(path.Edges))); err == nil && !whole && w.Path == nil {
			if err := w.recheckStuck(ctx, solvers, put); err != nil {
				return nil, err
			}
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w for %q: %w", ErrReplay, q.Name, err)
	}
	last := path.StateAt(len(path.Edges))
	if q.Finish != nil {
		edge, err := q.Finish(ctx, last)
		if err != nil {
			return nil, err
		}
		path = &model.Path{Start: path.Start, Edges: append(slices.Clip(path.Edges), edge), Loop: path.Loop}
	}
	trace := machineTrace(machine, path)
	if q.Explain != nil {
		trace.Evidence, err = q.Explain(ctx, last)
	}
	return trace, err
}

// ReplayDeadEnd confirms that a run ends in a state that offers no move.
func ReplayDeadEnd(ctx context.Context, machine model.Machine, system *flat.System, w Witness) (*model.Trace, error) {
	var edges model.Edges
	path, err := w.Follow(ctx, machine, system)
	if err == nil {
		err = machine.Next(ctx, path.StateAt(len(path.Edges)), &edges)
	}
	if err == nil && len(edges.Moves)+len(edges.Gaps) > 0 {
		err = errors.New("it goes on")
	}
	if err != nil {
		return nil, fmt.Errorf("%w for a dead end: %w", ErrReplay, err)
	}
	return machineTrace(machine, path), nil
}

func (w Witness) recheckStuck(ctx context.Context, solvers solver.Solvers, q Question) error {
	states := q.System.States(w.Run)
	if w.Stuck == nil || !w.Stuck.System.IsFrom(q.System, states[len(states)-1]) {
		return errBeside
	}
	return Recheck(ctx, solvers, Question{System: w.Stuck.System, Goal: q.Goal}, w.Stuck.Proof)
}

// machineTrace puts a path in the model's own terms.
func machineTrace(machine model.Machine, path *model.Path) *model.Trace {
	trace := &model.Trace{Initial: machine.Describe(path.Start), Loop: path.Loop}
	trace.Final = trace.Initial
	for i, edge := range path.Edges {
		step, after := machine.Step(path.StateAt(i), edge), machine.Describe(edge.To)
		for index, binding := range after {
			if old := trace.Final[index].Value; old.Text != binding.Value.Text {
				step.Changes = append(step.Changes, model.Change{Index: index, Name: binding.Name, Old: old, New: binding.Value})
			}
		}
		trace.Steps, trace.Final = append(trace.Steps, step), after
	}
	return trace
}
