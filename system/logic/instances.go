package logic

import (
	"fmt"
	"slices"
)

// weakening returns a function that changes the universal quantifiers which a formula asserts, and which are within no
// other. Where each change is implied by what it replaces, so is the result.
func (b *Builder) weakening(change func(bound []*Term, body *Term) *Term) func(*Term) *Term {
	type place struct {
		*Term
		asserted bool
	}
	done := map[place]*Term{}
	var visit func(t *Term, asserted bool) *Term
	visit = func(t *Term, asserted bool) *Term {
		changed := done[place{t, asserted}]
		switch last := len(t.args) - 1; {
		case changed != nil:
		case !t.Quantified:
			changed = t
		case t.op == not:
			changed = b.Not(visit(t.args[0], !asserted))
		case t.op == and:
			parts := make([]*Term, len(t.args))
			for i, arg := range t.args {
				parts[i] = visit(arg, asserted)
			}
			changed = b.And(parts...)
		case t.op == forAll && asserted:
			if changed = change(t.args[:last], t.args[last]); changed != nil {
				changed = visit(changed, asserted)
				break
			}
			fallthrough
		default:
			changed = t
		}
		done[place{t, asserted}] = changed
		return changed
	}
	return func(t *Term) *Term { return visit(t, true) }
}

// Opener returns a function that puts variables in place of the universal quantifiers which a formula asserts (Skolem).
// The formula is false exactly where some values of those make the result false. All results use the same few.
func (b *Builder) Opener() func(*Term) *Term {
	variables, done := map[string]*Term{}, map[*Term]*Term{}
	return func(t *Term) *Term {
		if used := map[Sort]int{}; done[t] == nil {
			done[t] = b.weakening(func(bound []*Term, body *Term) *Term {
				free := make([]*Term, len(bound))
				for i, v := range bound {
					used[v.Sort]++
					name := fmt.Sprint("some ", v.Sort, " ", used[v.Sort])
					if variables[name] == nil {
						variables[name] = b.Var(name, v.Sort)
					}
					free[i] = variables[name]
				}
				return b.Giving(bound, free)(body)
			})(t)
		}
		return done[t]
	}
}

// Instances returns a function that weakens the universal quantifiers over integer keys which a formula asserts, to
// the keys that some terms use. A solver may search for ever for a model of such a quantifier.
func (b *Builder) Instances(terms ...*Term) func(*Term) *Term {
	const most = 400
	keys := map[Sort][]*Term{Bool: {b.False, b.True}}
	eachKey(terms, func(key *Term) {
		if key.loose == nil && !slices.Contains(keys[key.Sort], key) {
			keys[key.Sort] = append(keys[key.Sort], key)
		}
	})
	return b.weakening(func(bound []*Term, body *Term) *Term {
		keyed, count := false, 1
		eachKey([]*Term{body}, func(key *Term) { keyed = keyed || key.Sort == Int && key.loose != nil })
		for _, v := range bound {
			count = min(count*len(keys[v.Sort]), most)
		}
		if !keyed || count == most {
			return nil
		}
		instances := make([]*Term, count)
		for i := range instances {
			values, rest := make([]*Term, len(bound)), i
			for j, v := range bound {
				values[j], rest = keys[v.Sort][rest%len(keys[v.Sort])], rest/len(keys[v.Sort])
			}
			instances[i] = b.Giving(bound, values)(body)
		}
		return b.And(instances...)
	})
}

// Size counts the distinct terms under one, each with the variables that it would be defined in terms of.
func Size(t *Term) (size int) {
	walk([]*Term{t}, func(part *Term) { size += 1 + len(part.loose) })
	return size
}

// eachKey visits what symbols are applied to within some terms.
func eachKey(terms []*Term, visit func(*Term)) {
	walk(terms, func(t *Term) {
		for i := 0; t.op == applied && i < len(t.args); i++ {
			visit(t.args[i])
		}
	})
}

func walk(terms []*Term, visit func(*Term)) {
	seen := map[*Term]bool{}
	for work := slices.Clone(terms); len(work) > 0; work = work[1:] {
		if t := work[0]; !seen[t] {
			seen[t], work = true, append(work, t.args...)
			visit(t)
		}
	}
}
