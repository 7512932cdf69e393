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

// leaves are the variables under a term, each list in order.
type leaves struct {
	free  []*term.Term // those that are no slots
	slots []int
}

func (r *Rules) freeIn(t *term.Term) []*term.Term { return r.under(t).free }

func (r *Rules) under(t *term.Term) *leaves {
	if missing := t.ID + 1 - len(r.leaves); missing > 0 {
		r.Meter.take(termBytes * missing)
		r.leaves = append(r.leaves, make([]*leaves, missing)...)
	}
	if known := r.leaves[t.ID]; known != nil {
		return known
	}
	found := &leaves{}
	if role, isSlot := r.roles[t]; isSlot {
		found.slots = []int{role.slot}
	} else if t.Op == term.OpVar {
		found.free = []*term.Term{t}
	}
	for _, arg := range t.Args {
		found.free, found.slots = append(found.free, r.under(arg).free...), append(found.slots, r.under(arg).slots...)
	}
	r.Meter.Spend(1 + len(found.slots)/16)
	slices.SortFunc(found.free, func(a, b *term.Term) int { return a.ID - b.ID })
	slices.Sort(found.slots)
	found.free, found.slots = slices.Compact(found.free), slices.Compact(found.slots)
	if same := slices.IndexFunc(t.Args, func(arg *term.Term) bool {
		return len(r.under(arg).free) == len(found.free) && len(r.under(arg).slots) == len(found.slots)
	}); same >= 0 {
		found = r.under(t.Args[same])
	} else {
		r.Meter.take(8 * (cap(found.free) + cap(found.slots)))
	}
	r.leaves[t.ID] = found
	return found
}
