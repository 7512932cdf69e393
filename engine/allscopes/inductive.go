package allscopes

import (
	"context"
	"errors"
	"slices"

	"bmc/certify"
	"bmc/solver"
	"bmc/system/model"
)

// Inductive reports whether some invariants are shown to be inductive together in every scope, with no guess to help.
func Inductive(ctx context.Context, solvers solver.Solvers, theory *model.Theory, invariants []*model.Question) (bool, error) {
	if theory == nil {
		return false, nil
	}
	lemmas := make([]model.Statement, len(invariants))
	for i, q := range invariants {
		if lemmas[i].Term = theory.Safe(q); lemmas[i].Term == nil {
			return false, nil
		}
	}
	// What the language keeps true may be needed, but its quantifiers may also defeat the solver.
	for _, expected := range [][]model.Statement{theory.Expected, nil} {
		proof, err := certify.Induce(theory, invariants[0], slices.Concat(lemmas, expected))
		if err == nil {
			err = proof.Recheck(ctx, solvers, 4*Effort)
		}
		if !errors.Is(err, certify.ErrWrong) && !gaveUp(err) {
			return err == nil, err
		}
	}
	return false, nil
}
