package formulas

import (
	"fmt"
	"math"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/term"
)

// summary stands for a recursive call that changes nothing, and is too deep to write out. It allows every outcome
// that the call can have, and more. The call may raise, loop or be cut. Or it returns, and then the last of its
// tail calls returned without another; so the result is one that the body gives at once for some arguments.
func (x *executor) summary(r *tree.Routine, args, globals []*datum) outcomes {
	x.summarising, x.depth = true, len(x.active)
	defer func() { x.summarising = false }()
	reach := x.explore(r, x.extents(r, args), globals)
	x.depth++
	last := x.body(r, x.freshArgs(r, reach.args), globals)
	for _, b := range last.branches {
		if b.kind == returning {
			return x.anyOutcome(r, globals, &b)
		}
	}
	return x.anyOutcome(r, globals, nil)
}

// anyOutcome guesses among raising, looping, being cut and, if it is not nil, a branch that returns.
func (x *executor) anyOutcome(r *tree.Routine, globals []*datum, returns *branch) outcomes {
	branches := []branch{{ending: ending{kind: looping}, cond: x.True}}
	for _, name := range x.program.CutsIn(&tree.Cmd{Verb: tree.Call, Routine: r}) {
		branches = append(branches, cutBy(name, x.True))
	}
	for _, name := range r.Effects.Exceptions() {
		branches = append(branches, branch{ending: ending{kind: raising, exception: name}, cond: x.True, state: state{globals: globals}})
	}
	if returns != nil {
		branches = append(branches, *returns)
	}
	guess, which := x.guess(), x.input(x.enum(len(branches)), len(branches))
	for i := range branches {
		branches[i].cond = x.And(guess, x.Is(which, uint64(i)), branches[i].cond)
	}
	if r.Total {
		return outcomes{branches, x.True}
	}
	return outcomes{branches, guess}
}

// anyResult returns any value that is no larger than a call's result can be. It is nil if the call never returns.
func (x *executor) anyResult(r *tree.Routine, args, globals []*datum) *branch {
	reach := x.explore(r, x.extents(r, args), globals)
	if !reach.returns {
		return nil
	}
	b := &branch{ending: ending{kind: returning}, cond: x.True, state: state{globals: globals}}
	if r.Result != nil {
		b.values = []*datum{x.fresh(r.Result, &reach.result)}
	}
	return b
}

// extent bounds the length of every sequence and the value of every integer in a datum.
type extent struct {
	length    int
	low, high int64
}

// nothing is the extent of a datum without integers or elements.
var nothing = extent{0, syntax.MaxInteger, -syntax.MaxInteger}

func (e extent) plus(other extent) extent {
	return extent{max(e.length, other.length), min(e.low, other.low), max(e.high, other.high)}
}

// unbounded is the panic that says that a recursion has no summary.
type unbounded struct{}

// extent measures a datum that is given a type. No extent covers a key that is out of scope.
func (x *executor) extent(d *datum, t *types.Type) extent {
	if t.Kind == types.Int {
		return extent{0, d.low, d.high}
	}
	e := nothing
	if t.Kind == types.Seq {
		e.length = len(d.items)
	}
	x.everyPart(d, t, func(part *datum, t *types.Type) *term.Term {
		e = e.plus(x.extent(part, t))
		return x.True
	})
	for _, c := range d.entries() {
		if !x.Implies(c.present, x.fits(c.key, t.Key, types.AllLimits)).IsTrue() {
			panic(unbounded{})
		}
	}
	return e
}

func (x *executor) extents(r *tree.Routine, args []*datum) []extent {
	room := make([]extent, len(args))
	for i, param := range r.Params {
		room[i] = x.extent(args[i], param.Type)
	}
	return room
}

func (x *executor) freshArgs(r *tree.Routine, room []extent) []*datum {
	args := make([]*datum, len(room))
	for i, param := range r.Params {
		args[i] = x.fresh(param.Type, &room[i])
	}
	return args
}

// reach bounds the arguments of a call and of its tail calls, and its result.
type reach struct {
	args    []extent
	result  extent
	returns bool
}

// explore finds the reach of a call at the present depth, by executing the body once for each size of arguments.
func (x *executor) explore(r *tree.Routine, room []extent, globals []*datum) reach {
	found := reach{args: room, result: nothing}
	if x.depth >= x.program.Scope.Depth {
		return found
	}
	key := fmt.Sprintf("%p %p %d %v", r, globals, x.depth, room)
	if known, ok := x.reaches.Load(key); ok {
		return known.(explored).reach
	}
	inputs, deadline, work, exploring := len(x.inputs), x.deadline, x.work, x.exploring
	x.depth, x.deadline, x.exploring = x.depth+1, math.MaxInt, true
	for _, b := range x.body(r, x.freshArgs(r, room), globals).branches {
		part := reach{args: room, result: nothing, returns: b.kind == returning}
		if b.kind == recurring {
			part = x.explore(r, x.extents(r, b.values), globals)
		} else if part.returns && r.Result != nil {
			part.result = x.extent(b.values[0], r.Result)
		}
		args := make([]extent, len(room))
		for i := range args {
			args[i] = found.args[i].plus(part.args[i])
		}
		found = reach{args, found.result.plus(part.result), found.returns || part.returns}
	}
	// This work leaves nothing in the formula, so it does not count against an attempt.
	x.inputs, x.depth, x.deadline = x.inputs[:inputs], x.depth-1, deadline+min(x.work-work, math.MaxInt-deadline)
	x.exploring = exploring
	x.reaches.Store(key, explored{found, globals})
	return found
}

// explored keeps its globals alive, so that their address names them.
type explored struct {
	reach
	globals []*datum
}
