package model

import "math/big"

// Census is what is known once every reachable state is.
type Census struct {
	// Edges counts gaps too. A dead end offers no move, not even a gap.
	States, Edges, DeadEnds *big.Int
	// Method names what counted them.
	Method string
	// Ends has a run to each dead end if they are few. Otherwise it has runs to a few, no two of which are renamings.
	Ends []*Trace
}
