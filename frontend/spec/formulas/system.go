package formulas

import (
	"context"
	"fmt"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/term"
)

// Step is what a firing stands for: a step of a thread, or a call of an action, each by its index in the program.
type Step struct {
	IsThread bool
	Index    int
	Args     []*value.Value
}

// System builds the slots, the initial condition and the moves. It leaves the Bridge to the caller.
//
// An initialisation that makes choices may still have one result, as when a loop fills a function in any order.
// Engines do much better if they know that, so System then asks sole for the one initial state, or nil.
func (e *Encoder) System(ctx context.Context, sole func() []*value.Value) (*model.System, error) {
	system := &model.System{Terms: e.Builder, IsGuess: e.isGuess, Likeness: e.likeness}
	err := e.run(ctx, func(x *executor) {
		x.start(system, sole)
		x.expectHeaps(system)
		for i, thread := range e.program.Threads {
			x.threadMoves(system, i, thread)
		}
		for i, action := range e.program.Actions {
			x.actionMove(system, i, action)
		}
	})
	return system, err
}

func (x *executor) initialise() outcomes {
	var blank state
	for _, v := range x.program.Globals {
		blank.globals = append(blank.globals, x.least(v.Type))
	}
	return x.execute(x.program.Init, blank)
}

func (x *executor) start(system *model.System, sole func() []*value.Value) {
	initial, globals := x.False, make([]*datum, len(x.program.Globals))
	for _, b := range x.initialise().branches {
		if b.kind == returning {
			initial, globals = b.cond, slices.Clone(b.globals)
		}
	}
	if len(x.inputs) > 0 {
		for i, v := range sole() {
			initial, globals[i] = x.True, x.lift(x.program.Globals[i].Type, v)
		}
	}
	x.storage = make([]storage, len(globals))
	x.spare(globals)
	x.allocateAll(system, globals)
	for i, v := range x.program.Globals {
		if globals[i] == nil || x.storage[i].constant != nil {
			continue
		}
		if v.Const && !x.fits(globals[i], v.Type, types.AllLimits).IsTrue() {
			x.refuse("the constant %s has no single value, and may be out of scope", v.Name)
		}
		initial = x.And(initial, x.stored(v, globals[i]))
	}
	system.Init = initial
	x.kept(initial)
	x.addStraying(system)
}

// expectHeaps says that no heap has a hole and no REF dangles. A module cannot say so itself, yet its invariants are seldom inductive
// without it.
func (x *executor) expectHeaps(system *model.System) {
	for _, heap := range x.program.Heaps {
		inOrder, earlier := x.True, x.True
		for _, cell := range x.domain(heap.Type.Key) {
			there := x.has(x.globals[heap.Index], x.lift(heap.Type.Key, cell))
			inOrder, earlier = x.And(inOrder, x.Implies(there, earlier)), there
		}
		if !inOrder.IsTrue() {
			system.Expected = append(system.Expected, model.Expectation{Text: "the cells of " + heap.Name + " are allocated in order", Holds: inOrder})
		}
	}
	for _, v := range x.program.Globals {
		if sound := x.allocated(x.globals[v.Index], v.Type, state{globals: x.globals}); !sound.IsTrue() {
			system.Expected = append(system.Expected, model.Expectation{Text: "every REF in " + v.Name + " is allocated", Holds: sound})
		}
	}
}

// anyCall chooses arguments for a routine, and says where they may be used.
func (x *executor) anyCall(r *tree.Routine) (args []*datum, allowed *term.Term) {
	x.pos, allowed = r.Pos, x.True
	for _, param := range r.Params {
		arg := x.fresh(param.Type, nil)
		args, allowed = append(args, arg), x.And(allowed, x.allocated(arg, param.Type, state{globals: x.globals}))
	}
	return args, allowed
}

// actionMove adds one move for all calls of an action. An ending that never changes the state is left out, since
// no question is the wiser for it.
func (x *executor) actionMove(system *model.System, index int, action *tree.Routine) {
	x.inputs = nil
	args, allowed := x.anyCall(action)
	arguments := len(x.inputs)
	var steps []branch
	branches := x.body(action, args, x.globals).branches
	for _, b := range branches {
		if (b.kind == returning || b.kind == raising) && !slices.Equal(b.globals, x.globals) {
			b.ending, b.values = ending{}, nil
			steps = x.join(b.cond, []branch{b}, steps)
		}
	}
	for _, b := range x.guarded(allowed, steps) {
		x.addMove(system, action.Name, b, x.globals, arguments)
		x.steps = append(x.steps, Step{Index: index})
	}
	if strays := x.And(allowed, x.strays(branches)); !strays.IsFalse() {
		x.addMove(system, action.Name, branch{cond: strays, state: state{globals: x.globals}}, x.globals, arguments)
		system.Moves[len(system.Moves)-1].Updates = []model.Update{{Slot: len(system.Slots) - 1, Value: x.True}}
		x.steps = append(x.steps, Step{Index: index})
	}
}

// addMove adds a move whose inputs start with so many of the executor's, whether it uses those or not.
func (x *executor) addMove(system *model.System, name string, b branch, before []*datum, arguments int) {
	move := model.Move{Name: name, Guard: b.cond, Updates: x.updates(before, b.globals)}
	move.Inputs = x.kept(append(move.Formulas(), x.inputs[:arguments]...)...)
	system.Moves = append(system.Moves, move)
}

// at says that a thread rests at a point.
func (x *executor) at(thread *tree.Thread, point int) *term.Term {
	return x.equal(x.globals[thread.Counter.Index], x.number(int64(point)))
}

// advance executes a thread's step from a point that it can reach.
func (x *executor) advance(index, point int) outcomes {
	x.thread, x.pos = x.program.Threads[index], x.program.Threads[index].Pos
	defer func() { x.thread = nil }()
	return x.execute(x.thread.Points[point].Step, state{globals: x.points[index][point]})
}

// threadMoves adds a move for each pair of points that a step can lead between. On the way it finds which points can
// be reached, and the locals that are the same constant whenever the thread is there.
func (x *executor) threadMoves(system *model.System, index int, thread *tree.Thread) {
	points := make([][]*datum, len(thread.Points))
	x.points = append(x.points, points)
	results, inputs := make([]outcomes, len(points)), make([][]*term.Term, len(points))
	stale := make([]bool, len(points))
	arrive := func(point int, local func(*tree.Var) *datum) {
		before := points[point]
		known := slices.Clone(x.globals)
		known[thread.Counter.Index] = x.lift(thread.Counter.Type, x.program.Number(int64(point)))
		for _, v := range thread.Points[point].Kept {
			if constant := x.constant(local(v)); constant != nil && (before == nil || x.constant(before[v.Index]) == constant) {
				known[v.Index] = x.lift(v.Type, constant)
			}
		}
		points[point], stale[point] = known, stale[point] || !slices.Equal(before, known)
	}
	arrive(0, func(v *tree.Var) *datum { return x.least(v.Type) })
	for point := 0; point >= 0; point = slices.Index(stale, true) {
		x.inputs, stale[point] = nil, false
		results[point] = x.advance(index, point)
		inputs[point] = x.inputs
		for _, b := range results[point].branches {
			if b.kind == returning {
				arrive(b.point, func(v *tree.Var) *datum { return b.get(v) })
			}
		}
	}
	for point, o := range results {
		x.inputs = inputs[point]
		for _, b := range x.guarded(x.at(thread, point), o.branches) {
			if b.kind == returning {
				x.addMove(system, fmt.Sprintf("%s.%d-%d", thread.Name, point, b.point), b, points[point], 0)
				x.steps = append(x.steps, Step{IsThread: true, Index: index})
			}
		}
	}
	x.expectLocals(system, thread, points)
}

// expectLocals says what a thread's moves take for granted at each point, which an arbitrary state need not have.
func (x *executor) expectLocals(system *model.System, thread *tree.Thread, points [][]*datum) {
	var truths []*term.Term
	for point, known := range points {
		if known == nil {
			truths = append(truths, x.Not(x.at(thread, point)))
			continue
		}
		for _, v := range thread.Points[point].Kept {
			truths = append(truths, x.Implies(x.at(thread, point), x.equal(x.globals[v.Index], known[v.Index])))
		}
	}
	if all := x.And(truths...); !all.IsTrue() {
		system.Expected = append(system.Expected, model.Expectation{Text: thread.Name + " has the locals that it always has where it rests", Holds: all})
	}
}

// Step is what a firing stands for.
func (e *Encoder) Step(firing model.Firing) Step {
	step := e.steps[firing.Move]
	if !step.IsThread {
		e.concretely(func(x *executor) {
			for _, param := range e.program.Actions[step.Index].Params {
				step.Args = append(step.Args, x.constant(x.concrete(&firing.Inputs).read(param.Type, "")))
			}
		})
	}
	return step
}
