package tree

import (
	"cmp"
	"strings"
)

// Mishap is how one binding of a quantifier or a comprehension fails to return: it is cut, it raises the exception
// with the Name, or with neither it loops.
type Mishap struct {
	Cut  bool
	Name string
}

// CompareMishaps puts first the one that happens. That must not depend on the order of the bindings, since the members
// of a set have none in a formula. A cut that a wider scope may lift goes first, because that binding may then decide.
func (p *Program) CompareMishaps(a, b Mishap) int {
	rank := func(m Mishap) int {
		switch {
		case !m.Cut:
			return 1
		case p.Unstated(m.Name):
			return 0
		}
		return 2
	}
	return cmp.Or(rank(a)-rank(b), strings.Compare(a.Name, b.Name))
}
