package interp

import (
	"context"
	"slices"

	"bmc/system/model"
)

// CutMoves lists the moves that have a branch which is cut in a state, under a name that is sought.
func (m *Machine) CutMoves(ctx context.Context, s model.State, sought func(cut string) bool) (moves []int, err error) {
	err = m.in(ctx, s, func(r *run) {
		r.eachStep(func(move int, o outcome) {
			if isCut(o) && sought(o.bound()) && !slices.Contains(moves, move) {
				moves = append(moves, move)
			}
		})
	})
	return moves, err
}
