package flat

import (
	"slices"

	"bmc/system/term"
)

// mostInstances is how many instances of one lemma are written for one query.
const mostInstances = 200

// Applying returns a way to add to a formula the instances that bear on it of some lemmas, which hold for all values of
// their free variables. Those are the instances for the formula's own variables and for the places at which it uses
// arrays, which is what a proof about arrays usually needs (Bradley, Manna and Sipma's index set).
func (s *System) Applying(lemmas []*term.Term) func(*term.Term) *term.Term {
	general := slices.DeleteFunc(slices.Clone(lemmas), func(lemma *term.Term) bool { return len(s.Free(lemma)) == 0 })
	return func(formula *term.Term) *term.Term {
		if len(general) == 0 {
			return formula
		}
		all, places := []*term.Term{formula}, s.places(s.Original(formula))
		for _, lemma := range general {
			all = append(all, s.written(s.instances(s.Original(lemma), places)))
		}
		return s.Terms.And(all...)
	}
}

// instances says that a lemma holds with some places for its variables, where those are in range.
func (s *System) instances(lemma *term.Term, places []*term.Term) *term.Term {
	var instances []*term.Term
	values := map[*term.Term]*term.Term{}
	var choose func(free []*term.Term, inRange *term.Term)
	choose = func(free []*term.Term, inRange *term.Term) {
		if len(free) == 0 {
			instance := term.NewRewriter(s.Terms, func(t *term.Term) *term.Term { return values[t] }).Rewrite(lemma)
			instances = append(instances, s.Terms.Implies(inRange, instance))
			return
		}
		v := free[0]
		fitting := slices.DeleteFunc(slices.Clone(places), func(place *term.Term) bool { return place.Sort != v.Sort })
		if len(fitting) == 0 {
			fitting = []*term.Term{v}
		}
		for i := 0; i < len(fitting) && len(instances) < mostInstances; i++ {
			values[v] = fitting[i]
			choose(free[1:], s.Terms.And(inRange, s.below(fitting[i], v.Size())))
		}
	}
	choose(s.Free(lemma), s.Terms.True)
	return s.Terms.And(instances...)
}

// places lists the free variables of a formula, other than Boolean ones, and the indices that it computes.
func (s *System) places(formula *term.Term) []*term.Term {
	var places []*term.Term
	term.Walk(func(t *term.Term) bool {
		if t.Op == term.OpSelect || t.Op == term.OpStore {
			t = t.Args[1]
		} else if !s.isFree(t) {
			return true
		}
		if t.Sort != term.Bool && !t.IsConst() && !slices.Contains(places, t) {
			places = append(places, t)
		}
		return true
	}, formula)
	return places
}

// below is true where a scalar is one of the first so many values of its sort.
func (s *System) below(t *term.Term, size int) *term.Term {
	switch {
	case t.Op == term.OpVar && t.Size() <= size, size>>t.Sort.Width != 0, t.Sort.Kind == term.KindEnum && size == t.Sort.Size:
		return s.Terms.True
	case t.Sort.Kind == term.KindBits:
		return s.Terms.Binary(term.OpLess, t, s.Terms.Const(t.Sort, uint64(size)))
	}
	return s.Terms.False
}

// written is a formula over the source's slots as a solver is to get it.
func (s *System) written(formula *term.Term) *term.Term {
	if s.Native {
		return formula
	}
	return s.Flatten(formula)
}
