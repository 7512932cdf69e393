// Package solver decides formulas. Solver is what engines see, and a Pool of SMT-LIB 2 processes is behind it.
//
// A child process, unlike a linked library, can be stopped, resumed and killed at any moment, and its crash
// is an error like any other. Nothing that a solver says short of "sat" or "unsat" is ever taken for either.
package solver

import (
	"context"
	"errors"
	"time"

	"bmc/system/term"
)

// Solver is one incremental conversation about terms. It starts from nothing and ends with its context.
type Solver interface {
	// Terms must build every term that the Solver is given.
	Terms() *term.Builder
	Assert(formulas ...*term.Term)
	// Check reports whether the assertions and the assumptions can all be true.
	Check(assumptions ...*term.Term) (bool, error)
	// Values returns the values of scalar terms in the model that the last Check found.
	Values(terms ...*term.Term) ([]uint64, error)
	// Core returns assumptions of the last Check, which failed, that are enough to make it fail.
	Core() (map[*term.Term]bool, error)
	Close()
}

// Solvers opens conversations, which take turns on the cores of their context's account.
type Solvers interface {
	Open(context.Context, Config) Solver
	// Converse is for work that needs SMT-LIB itself.
	Converse(context.Context, Config) *Session
}

// Config describes a conversation.
type Config struct {
	Logic Logic
	// Cores allows questions about unsatisfiable cores.
	Cores bool
	// Patience is how long the solver may work on one query. Zero is no limit.
	Patience time.Duration
}

// ErrUnknown is returned where the solver answers "unknown", or ends for a time limit of its own.
var ErrUnknown = errors.New("the solver answered unknown")

// ErrImpatient ends a conversation in which a query has outlasted its Patience.
var ErrImpatient = errors.New("the query took too long")

// Logic is an SMT-LIB logic. Z3 is an order of magnitude slower on bit-vectors if none is named.
type Logic string

// The logics of terms.
const (
	BitVectors Logic = "QF_BV"
	Arrays     Logic = "QF_ABV"
)
