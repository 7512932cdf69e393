package formulas

import (
	"context"
	"math"

	"bmc/frontend/spec/tree"
	"bmc/system/source"
	"bmc/system/term"
)

// Limits on the encoding of one module.
const (
	// MaxWork is the most operations, each of which makes a few terms at most, for the moves or for one goal.
	MaxWork = 8_000_000
	// MaxKeys is the most keys of a function or set, and values of a quantified variable.
	MaxKeys = 1 << 14
	// MaxLeaves is the most scalars in the state.
	MaxLeaves = 1 << 17
)

// effort says how many operations may go into being exact before a coarse encoding will do.
type effort struct {
	// recursion is for one recursive call. Expansion is for trying all choices of one alternative before a [*], and
	// nestedExpansion for that within a recursive call.
	recursion, expansion, nestedExpansion int
}

// executor executes commands on data made of terms. It builds the moves, or one goal.
type executor struct {
	*Encoder
	ctx    context.Context
	effort effort
	// work counts operations, and an attempt is given up when they pass the deadline.
	work, deadline int
	leaves         int // in the state so far
	lifted         map[typedValue]*datum
	origins        map[*datum]origin
	// localOrder numbers the locals as they are met, so that terms are made in the same order in every run.
	localOrder map[*tree.Var]int

	// inputs has the variables made for choices, in order.
	inputs []*term.Term
	// abridged says that a recursion has not been followed to its end.
	abridged bool

	tooLarge map[*tree.Routine]bool
	memos    map[*tree.Routine]*memo
	place
}

// place is where in the program an executor is.
type place struct {
	pos     source.Pos
	thread  *tree.Thread
	routine *tree.Routine
	// watched says that a [*] or a loop in this routine asks whether the present command has an outcome.
	watched bool
	// active has the recursive calls being written out, of which there may be as many as unfolding.
	active    []activation
	unfolding int
	// summarising says that recursive calls are not written out at all, and depth how many are then in progress.
	summarising bool
	depth       int
	// exploring says that only the extents of data are wanted, so that any formula will do that is not constant.
	exploring bool
}

// failure is the panic that ends an executor's work, and overspent the one that ends an attempt.
type (
	failure   struct{ err error }
	overspent struct{}
)

// run does some work with a new executor.
func (e *Encoder) run(ctx context.Context, work func(*executor)) (err error) {
	defer func() {
		cause := recover()
		if failed, expected := cause.(failure); expected {
			err = failed.err
		} else if cause != nil {
			panic(cause)
		}
	}()
	work(&executor{
		Encoder: e, ctx: ctx, effort: e.effort, deadline: math.MaxInt,
		lifted: map[typedValue]*datum{}, origins: map[*datum]origin{}, localOrder: map[*tree.Var]int{},
		tooLarge: map[*tree.Routine]bool{}, memos: map[*tree.Routine]*memo{},
		place: place{pos: e.program.Pos, unfolding: e.program.Scope.Depth},
	})
	return nil
}

func (x *executor) refuse(format string, args ...any) {
	panic(failure{source.Diagnostics{source.Errorf(x.pos, format, args...)}})
}

func (x *executor) spend(operations int) {
	const betweenLooks = 1 << 12
	before := x.work
	if x.work += operations; x.work > x.deadline {
		panic(overspent{})
	}
	if x.work/betweenLooks == before/betweenLooks {
		return
	}
	if err := x.ctx.Err(); err != nil {
		panic(failure{err})
	}
	if x.work > MaxWork {
		x.refuse("this is past the limit on encoded size, %d operations; narrow the scope, or use --engine explicit", MaxWork)
	}
}

// attempt does some work, and reports whether that took no more than a number of operations.
func (x *executor) attempt(operations int, work func()) bool {
	outer := x.deadline
	defer func() { x.deadline = outer }()
	return x.unless(func(cause any) bool { return cause == overspent{} && x.work <= outer }, func() {
		x.deadline = min(outer, x.work+operations)
		work()
	})
}

// unless does some work, and reports whether it got through. A panic that is expected undoes it.
func (x *executor) unless(expected func(cause any) bool, work func()) (done bool) {
	deadline, where, inputs := x.deadline, x.place, len(x.inputs)
	defer func() {
		cause := recover()
		if expected(cause) {
			x.deadline, x.place, x.inputs = deadline, where, x.inputs[:inputs]
		} else if cause != nil {
			panic(cause)
		}
	}()
	work()
	return true
}

// kept returns the inputs that some formulas use, and notes whether they are coarse.
func (x *executor) kept(formulas ...*term.Term) []*term.Term {
	used := map[*term.Term]bool{}
	for _, v := range term.Vars(formulas...) {
		used[v] = true
	}
	var inputs []*term.Term
	for _, v := range x.inputs {
		if used[v] {
			inputs = append(inputs, v)
			if x.isGuess(v) {
				x.coarse.Store(true)
			}
		}
	}
	return inputs
}
