package formulas_test

import (
	"encoding/binary"
	"errors"
	"slices"

	"bmc/system/term"
)

// errTooLarge ends a comparison that would take too long. What it had compared by then did agree.
var errTooLarge = errors.New("too large to compare")

// enumerator solves formulas without a solver: it tries each value of one variable after another, and lets the
// Builder fold what is left. Work is how many more terms it may visit.
type enumerator struct {
	*term.Builder
	work int
}

// substitute gives some variables values.
func (e *enumerator) substitute(values map[*term.Term]uint64) *term.Rewriter {
	return term.NewRewriter(e.Builder, func(t *term.Term) *term.Term {
		if e.work--; t.Op == term.OpConst {
			return t
		}
		if value, given := values[t]; given {
			return e.Const(t.Sort, value)
		}
		return nil
	})
}

// solutions lists the values that some terms can have together where a formula is true.
func (e *enumerator) solutions(formula *term.Term, shown ...*term.Term) ([][]uint64, error) {
	var found [][]uint64
	seen := map[string]bool{}
	var split func(formula *term.Term, shown []*term.Term)
	split = func(formula *term.Term, shown []*term.Term) {
		if formula.IsFalse() || e.work < 0 || seen[identity(formula, shown)] {
			return
		}
		seen[identity(formula, shown)] = true
		open := term.Vars(append([]*term.Term{formula}, shown...)...)
		if len(open) == 0 {
			values := make([]uint64, len(shown))
			for i, t := range shown {
				values[i] = t.Value
			}
			found = append(found, values)
			return
		}
		settled := !slices.ContainsFunc(shown, func(t *term.Term) bool { return !t.IsConst() })
		next := e.decisive(formula, open)
		for value := 0; value < next.Size() && e.work >= 0 && (!settled || !seen[identity(e.True, shown)]); value++ {
			instance := e.substitute(map[*term.Term]uint64{next: uint64(value)})
			if rest := instance.Rewrite(formula); !rest.IsFalse() {
				split(rest, rewriteAll(instance.Rewrite, shown))
			}
		}
	}
	if split(formula, shown); e.work < 0 {
		return nil, errTooLarge
	}
	return found, nil
}

// decisive is a variable that a formula fixes outright, or else the one that was made first.
func (e *enumerator) decisive(formula *term.Term, open []*term.Term) *term.Term {
	for _, part := range e.Conjuncts(formula) {
		if part.Op == term.OpNot || part.Op == term.OpEq && part.Args[1].IsConst() {
			part = part.Args[0]
		}
		if part.Op == term.OpVar {
			return part
		}
	}
	return slices.MinFunc(open, func(a, b *term.Term) int { return a.ID - b.ID })
}

func rewriteAll(rewrite view, terms []*term.Term) []*term.Term {
	rewritten := make([]*term.Term, len(terms))
	for i, t := range terms {
		rewritten[i] = rewrite(t)
	}
	return rewritten
}

func identity(formula *term.Term, shown []*term.Term) string {
	key := binary.AppendUvarint(nil, uint64(formula.ID))
	for _, t := range shown {
		key = binary.AppendUvarint(key, uint64(t.ID))
	}
	return string(key)
}
