// Package tree is a Spec module with its names resolved and its types checked.
//
// Package check builds the tree. Package lower reduces it to a core, in which expressions are pure and every
// step is one atomic command. The interpreter and the symbolic translation each give that core its meaning.
package tree

import (
	"strings"

	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/source"
)

// Program is one module.
type Program struct {
	Name string
	Pos  source.Pos
	*value.Universe
	// Globals is the state: variables, constants, heaps and, in the core, what each thread keeps between steps.
	Globals  []*Var
	Heaps    []*Var
	Routines []*Routine
	// Initialisers has a command for each declared global, until lowering puts them in order at the start of Init.
	Initialisers map[*Var]*Cmd
	Init         *Cmd
	// Actions has, for each routine that may be called as a step, a routine that checks its WHERE and calls it.
	Actions []*Routine
	Threads []*Thread
	Claims  []*Claim
	// Listed has the types whose values in scope lowering has written out. A wider scope would have more of them.
	Listed []*types.Type
	// Windows has the types of the functions on all the integers, of which only the keys in scope are kept.
	Windows []*types.Type
	// Omitted says what the bounds that were not stated leave out.
	Omitted Omitted
	// Whereabouts has a function for each use of AT, which lowering defines.
	Whereabouts []Whereabouts
}

// Var is a variable. A heap is a global one: a function from the REFs allocated so far to their contents.
type Var struct {
	Name string
	Pos  source.Pos
	Type *types.Type
	// Global marks a part of the state, at Index in Program.Globals.
	Global bool
	Index  int
	// Const marks a CONST, which the scope does not bound, and Shared a global that some step writes.
	Const, Heap, Shared bool
	// Thread is the thread whose control point or local this global keeps.
	Thread *Thread
}

// AddGlobal makes a variable part of the state.
func (p *Program) AddGlobal(v *Var) *Var {
	v.Global, v.Index = true, len(p.Globals)
	p.Globals = append(p.Globals, v)
	return v
}

// HeapOf is the heap of a REF type, or nil if it has none yet.
func (p *Program) HeapOf(ref *types.Type) *Var {
	for _, heap := range p.Heaps {
		if types.Same(heap.Type.Key, ref) {
			return heap
		}
	}
	return nil
}

// Printer writes the program's values.
func (p *Program) Printer() value.Printer {
	return value.Printer{Strings: p.Scope.Strings, Heap: func(ref *types.Type) string { return p.HeapOf(ref).Name }}
}

// RoutineKind is the keyword that declares a routine.
type RoutineKind string

// The kinds of routine.
const (
	Func       RoutineKind = "FUNC"
	AtomicProc RoutineKind = "APROC"
	Proc       RoutineKind = "PROC"
)

// Routine is a FUNC, APROC or PROC. In the core its body never ends normally.
type Routine struct {
	Name   string
	Pos    source.Pos
	Kind   RoutineKind
	Params []*Var
	// Result is nil if it returns no value.
	Result *types.Type
	Body   *Cmd
	// Declared lists the exceptions after RAISES.
	Declared []string
	// Conduct is that of an action.
	Conduct

	// Effects is what a call can do, Recursive says that it can call itself, and Total that it has an outcome in
	// every state. Lowering fills them in.
	Effects   Effects
	Recursive bool
	Total     bool
}

// Fairness is how surely a step or a thread that can fire does so.
type Fairness uint8

// The degrees of fairness.
const (
	Unfair Fairness = iota
	Weak            // it fires if it stays able to
	Strong          // it fires if it is able to again and again
)

// Conduct is what FAIR and NEVER say of an action or a thread.
type Conduct struct {
	Fairness Fairness
	// Never says that it is meant never to fire.
	Never bool
}

// Thread is a THREAD. Lowering replaces one that has Params by one for each list of values, named as in Client(2).
type Thread struct {
	// Family is the name that it is declared under.
	Name, Family string
	Pos          source.Pos
	Params       []*Var
	Body         *Cmd
	Conduct

	// Counter is the global that numbers the thread's point, from 0 at its start. Lowering fills in both.
	Counter *Var
	Points  []*Point
}

// Whereabouts is the function that says whether the thread of a family, given its values, is at a label.
type Whereabouts struct {
	*Routine
	Family, Label string
}

// Point is a place where a thread rests between steps.
type Point struct {
	// Step returns when the thread has taken a step, and ends normally if it can finish without taking one.
	Step *Cmd
	// Kept lists the globals that hold a local which is in use here.
	Kept []*Var
	// Pos is the first atomic command that may come next, if any.
	Pos source.Pos
}

// ClaimKind is what a claim asks, as the keyword of its question.
type ClaimKind string

// The kinds of claim.
const (
	Invariant  ClaimKind = "invariant"
	Possible   ClaimKind = "possible"
	Never      ClaimKind = "never" // its body is true in no state
	Eventually ClaimKind = "eventually"
	Live       ClaimKind = "live"
	Trigger    ClaimKind = "trigger" // the p of p ~> q, which is no question by itself
	Handles    ClaimKind = "handles" // an invariant: no thread of a family has died of an exception
	Assert     ClaimKind = "assert"  // an invariant: an ASSERT has not been found false
)

// Claim is a condition on a state.
type Claim struct {
	Kind ClaimKind
	// Text is what an explanation speaks of, as in "Text is false", and Description what the question asks.
	Name, Text, Description string
	Pos                     source.Pos
	// Possible says that the states to find are those where the body is true, and not those where it is not.
	Possible bool
	// Trigger is that of an Eventually, if it has one. It is among the program's claims too.
	Trigger *Claim
	// Binders are quantified around the body: universally for an invariant, and otherwise existentially.
	Binders []Binder
	// Body returns the claim's truth. Lowering replaces that of an Assert.
	Body *Cmd
}

// Exception is what the ASSERT of a claim raises. No name in the source can be spelt so.
func (c *Claim) Exception() string { return assertion + c.Name }

// IsAssertion reports whether an exception is that of an ASSERT.
func IsAssertion(exception string) bool { return strings.HasPrefix(exception, assertion) }

const assertion = "ASSERT "

// Binder is a variable that ranges over the values of its type that are in scope. If Among is not nil, only
// those that a Pick from it would give can matter.
type Binder struct {
	Var   *Var
	Among *Expr
	// Drawn says that it ranges over all that a Pick from Among would give, in scope or not.
	Drawn bool
}
