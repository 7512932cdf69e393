// Package engine is the seam behind which every method of checking lies, and what the methods share.
//
// Each folder below is one method, except portfolio, which schedules them. An Engine is never trusted with the
// last word: its witnesses are replayed and its proofs rechecked, by package certify. Only its cleared depths
// rest on it alone.
package engine

import (
	"context"
	"errors"
	"math/big"

	"bmc/certify"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/source"
	"bmc/system/term"
)

// Engine is one method. It never prints, sleeps or starts another.
type Engine interface {
	// Run works on a problem until its context ends or it can do no more. To withdraw, it returns nil or a Withdrawal.
	// Any other error is a fault, and ends the whole check.
	Run(context.Context, *Problem, Sink) error
}

// Func is an Engine that is one function.
type Func func(context.Context, *Problem, Sink) error

// Run calls the function.
func (f Func) Run(ctx context.Context, p *Problem, sink Sink) error { return f(ctx, p, sink) }

// Withdrawal says why an Engine gave up. It is the reason for an unknown verdict, if no other does better.
type Withdrawal string

func (w Withdrawal) Error() string { return string(w) }

// GaveUp reports whether an error says only that some work was given up: it is a Withdrawal, the solver's "unknown",
// a limit on size, or errors.ErrUnsupported.
func GaveUp(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.As(err, new(Withdrawal)) || errors.Is(err, solver.ErrUnknown) || errors.As(err, new(source.Diagnostics))
}

// Problem is some goals in one model.
type Problem struct {
	// Subject is the symbolic face, with what is known of it. It is nil for an Engine that searches the Machine.
	*Subject
	// Machine is nil in a problem that a reduction has made.
	Machine model.Machine
	// Symmetry is that of the Machine's model, or nil if it is not to be used.
	Symmetry func([]*model.Question) model.Symmetry
	// Moves is the length of the Machine's fixed list of moves, or 0 if it has none.
	Moves int
	// Goals has just one for an Engine that takes them one at a time.
	Goals []*Goal
	// Bound is the most moves in a witness, or model.Unbounded.
	Bound int
	// Count asks for a Census, however many states there are. Without it one is welcome if it costs little more.
	Count bool
	// Memory is the most bytes for an Engine's own tables, and Seed varies its random choices.
	Memory, Seed uint64
	// Oracle decides the safety problems that a reduction makes.
	Oracle Oracle
}

// Goal is a question as engines see it.
type Goal struct {
	Modality model.Modality
	// Formula and Sketch are a model.Question's Goal and Sketch over the flat System. Sketch may be nil.
	Formula, Sketch *term.Term
	Fair            []model.Fairness
	// Question is nil for a goal that a reduction has made.
	Question *model.Question
}

// Sink hears what an Engine finds. An Engine that yields makes one call at a time.
type Sink interface {
	// Standing tells what all engines have found so far.
	Standing(*Goal) Standing
	// Cleared says that no witness has so many moves or fewer. That alone makes a witness a shortest one.
	Cleared(g *Goal, depth int)
	// Found hands in a witness for a goal, or one proof for several, and returns once it has been checked.
	// A witness past the bound is never reported, but ends the wait for a proof.
	Found(Finding, ...*Goal)
	// Release hands back a goal that holds up the others. The Engine is run on it again, beside this run.
	Release(*Goal)
	// Lemmas hands in an invariant that may help other engines.
	Lemmas(*certify.Invariant)
	Counted(Census)
	// Progress tells how far the Engine has got, in a unit such as "moves" or "states".
	Progress(count int, unit string)
	// Yield waits while other work is due the core, and fails once the context has ended. An Engine that computes
	// in this process calls it every millisecond or so. One that talks to a solver must not call it at all.
	Yield() error
}

// Standing is what is known of a goal.
type Standing struct {
	// Open is false once this Engine can add nothing.
	Open bool
	// No witness has Clear moves or fewer. The best one in hand has Best moves, which is negative without one.
	Clear, Best int
}

// Finding is a witness or a proof. An Oracle's has neither if there is no witness within the bound.
type Finding struct {
	certify.Witness
	Proof certify.Proof
	// Method is the name to credit, if not the Engine's own.
	Method string
}

// Run is the Finding for a run that needs no loop and no proof.
func Run(run *flat.Run) Finding { return Finding{Witness: certify.Witness{Run: run}} }

// Census is a model.Census before its runs have been replayed.
type Census struct {
	States, Edges, DeadEnds *big.Int
	// Ends has runs to every dead end if there are at most ListedEnds, and otherwise to some.
	Ends []certify.Witness
	// Idle lists the moves, of a model that has a fixed list of them, that no reachable state offers.
	Idle []int
}

// ListedEnds is the most dead ends that a report lists in full.
const ListedEnds = 32

// Oracle decides whether a state can be reached, with all the engines that can. It fails with a Withdrawal if none does.
type Oracle func(context.Context, Reach) (Finding, error)

// Reach is a question to an Oracle.
type Reach struct {
	Subject *Subject
	Goal    *term.Term
	Bound   int
	// Cleared may be nil. With it the Oracle looks for a shortest witness, and tells which depths have none.
	Cleared func(depth int)
	// Brief spares all but a little of that effort.
	Brief bool
}
