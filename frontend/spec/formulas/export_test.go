package formulas

import (
	"testing"

	"bmc/frontend/spec/tree"
)

// LimitEffort lowers the effort for the first encoding of each module, until a test ends.
func LimitEffort(t *testing.T, operations int) {
	usual := efforts[0]
	t.Cleanup(func() { efforts[0] = usual })
	efforts[0].recursion, efforts[0].expansion, efforts[0].nestedExpansion = operations, operations/8, operations/32
}

// WasExact reports whether all that has been built since its last call is exact.
func (e *Encoder) WasExact() bool { return !e.coarse.Swap(false) }

// Arguments counts the inputs, first among those of its move, that hold an action's arguments.
func (e *Encoder) Arguments(action *tree.Routine) (count int) {
	e.concretely(func(x *executor) {
		x.anyCall(action)
		count = len(x.inputs)
	})
	return count
}

// TakeForLarge has a table of any size encoded as a large one is, until a test ends.
func TakeForLarge(t *testing.T) {
	wide, spared := wideKeys, fewestSpared
	t.Cleanup(func() { wideKeys, fewestSpared = wide, spared })
	wideKeys, fewestSpared = 1, 1
}
