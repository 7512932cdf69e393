// Package solver holds SMT-LIB 2 conversations with child processes.
//
// A child process, unlike a linked library, can be stopped, resumed and killed at any moment, and its crash
// is an error like any other. Nothing that a solver says short of "sat" or "unsat" is ever taken for either.
package solver

import "errors"

// ErrUnknown is returned where the solver answers "unknown".
var ErrUnknown = errors.New("the solver answered unknown")

// ErrImpatient ends a conversation in which a query has outlasted the patience set for it.
var ErrImpatient = errors.New("the query took too long")

// Logic is an SMT-LIB logic. Z3 is an order of magnitude slower on bit-vectors if none is named.
type Logic string

// The logics in use.
const (
	BitVectors Logic = "QF_BV"
	Arrays     Logic = "QF_ABV"
)
