package mdd

import (
	"slices"

	"bmc/system/term"
)

// exists removes the variables that are no slots from a formula, by trying their values. It first moves each quantifier
// as far in as it goes, so that choices which have nothing to do with each other add up and do not multiply.
func (r *Rules) exists(t *term.Term) *term.Term {
	if len(r.freeIn(t)) == 0 {
		return t
	}
	if known := r.closed[t]; known != nil {
		return known
	}
	var result *term.Term
	if ways := r.disjuncts(t); len(ways) > 1 {
		for i, way := range ways {
			ways[i] = r.exists(way)
		}
		result = r.terms.Or(ways...)
	} else if groups := r.independent(r.terms.Conjuncts(t)); len(groups) > 1 {
		parts := make([]*term.Term, len(groups))
		for i, group := range groups {
			parts[i] = r.exists(r.terms.And(group...))
		}
		result = r.terms.And(parts...)
	} else {
		result = r.expand(t, r.commonest(groups[0]))
	}
	r.closed[t] = result
	return result
}

func (r *Rules) expand(t, variable *term.Term) *term.Term {
	if variable.Size() < 1 || variable.Size() > mostValues {
		unfit("a choice has more than %d values", mostValues)
	}
	var ways []*term.Term
	for value := range uint64(variable.Size()) {
		way := r.exists(r.assign(variable, value).Rewrite(t))
		if way.IsTrue() {
			return way
		}
		ways = append(ways, way)
	}
	return r.terms.Or(ways...)
}

// disjuncts splits a formula into parts of which one is true exactly when it is.
func (r *Rules) disjuncts(t *term.Term) []*term.Term {
	parts := r.terms.Conjuncts(r.terms.Not(t))
	for i, part := range parts {
		parts[i] = r.terms.Not(part)
	}
	return parts
}

// independent sorts formulas into groups that share no free variable.
func (r *Rules) independent(parts []*term.Term) (groups [][]*term.Term) {
	users := map[*term.Term][]*term.Term{}
	for _, part := range parts {
		for _, variable := range r.freeIn(part) {
			users[variable] = append(users[variable], part)
		}
	}
	placed := map[*term.Term]bool{}
	for _, first := range parts {
		if placed[first] {
			continue
		}
		placed[first] = true
		group := []*term.Term{first}
		for i := 0; i < len(group); i++ {
			for _, variable := range r.freeIn(group[i]) {
				for _, user := range users[variable] {
					if !placed[user] {
						placed[user], group = true, append(group, user)
					}
				}
				delete(users, variable)
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// commonest is the free variable that is under the most of some terms, or nil if they have none.
func (r *Rules) commonest(terms []*term.Term) (best *term.Term) {
	uses := map[*term.Term]int{}
	for _, t := range terms {
		for _, variable := range r.freeIn(t) {
			if uses[variable]++; uses[variable] > uses[best] {
				best = variable
			}
		}
	}
	return best
}

// assign returns a Rewriter that gives a free variable a value.
func (r *Rules) assign(variable *term.Term, value uint64) *term.Rewriter {
	return term.NewRewriter(r.terms, func(t *term.Term) *term.Term {
		r.Meter.Spend(1)
		switch {
		case t == variable:
			return r.terms.Const(t.Sort, value)
		case !slices.Contains(r.freeIn(t), variable):
			return t
		}
		return nil
	})
}

// freeIn lists the variables under a term that are no slots.
func (r *Rules) freeIn(t *term.Term) []*term.Term {
	free, known := r.free[t]
	if known {
		return free
	}
	if t.ID >= r.paid {
		r.memory.take(termBytes * (t.ID + 1 - r.paid))
		r.paid = t.ID + 1
	}
	if _, isSlot := r.roles[t]; t.Op == term.OpVar && !isSlot {
		free = []*term.Term{t}
	}
	for _, arg := range t.Args {
		more := r.freeIn(arg)
		if len(more) > len(free) {
			free, more = more, free
		}
		if slices.ContainsFunc(more, func(v *term.Term) bool { _, has := slices.BinarySearchFunc(free, v, byID); return !has }) {
			free = slices.Concat(free, more)
			slices.SortFunc(free, byID)
			r.memory.take(8 * len(free))
			free = slices.Compact(free)
		}
	}
	r.free[t] = free
	return free
}

func byID(a, b *term.Term) int { return a.ID - b.ID }
