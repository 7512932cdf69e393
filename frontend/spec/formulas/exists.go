package formulas

import (
	"slices"

	"bmc/system/term"
)

// guess makes an input that marks a part of a formula as coarse. Whatever happens while every guess is false
// really can happen, and whatever really can happen does so for some guesses.
func (x *executor) guess() *term.Term {
	v := x.input(term.Bool, 2)
	x.guesses.Store(v, true)
	return v
}

// exists says that a formula is true for some values of the inputs made since a mark. It writes the values out.
// Where that is too much work, or a guess is involved, it is not exact: it then implies what it should mean, with
// any input that is left standing for one attempt.
func (x *executor) exists(formula *term.Term, mark int) (some *term.Term, exact bool) {
	if mark == len(x.inputs) {
		return formula, true
	} else if x.exploring && !formula.IsConst() {
		return x.BoolVar(), true
	}
	e := &eliminator{executor: x, bound: map[*term.Term]int{}, spans: map[*term.Term]span{}, done: map[*term.Term]*term.Term{}}
	e.variables = x.inputs[mark:]
	for i, v := range e.variables {
		e.bound[v] = i
	}
	ways, exact := e.disjuncts(formula), true
	for i, way := range ways {
		if e.effort = x.effort.expansion; len(x.active) > 0 {
			e.effort = x.effort.nestedExpansion
		}
		if e.span(way).guesses {
			ways[i], exact = x.False, false
		} else if eliminated := e.eliminate(way); eliminated != nil {
			ways[i] = eliminated
		} else {
			exact = false
		}
	}
	some = x.Or(ways...)
	return some, exact || some.IsTrue()
}

// eliminator removes existential variables by Shannon expansion, each within as small a part as it can.
type eliminator struct {
	*executor
	variables []*term.Term
	bound     map[*term.Term]int
	spans     map[*term.Term]span
	done      map[*term.Term]*term.Term
	effort    int
}

// span bounds the places, among the variables to eliminate, of those in a term. It is empty if end is 0.
type span struct {
	start, end int
	guesses    bool
}

func (e *eliminator) span(t *term.Term) span {
	if t.ID < e.variables[0].ID {
		return span{}
	}
	if i, isBound := e.bound[t]; isBound {
		return span{i, i + 1, e.isGuess(t)}
	}
	s, known := e.spans[t]
	if known {
		return s
	}
	for _, arg := range t.Args {
		if part := e.span(arg); s.end == 0 {
			s = part
		} else if part.end > 0 {
			s = span{min(s.start, part.start), max(s.end, part.end), s.guesses || part.guesses}
		}
	}
	e.spans[t] = s
	return s
}

func (e *eliminator) disjuncts(t *term.Term) []*term.Term {
	if e.span(t).end == 0 {
		return []*term.Term{t}
	}
	ways := e.Conjuncts(e.Not(t))
	for i, way := range ways {
		ways[i] = e.Not(way)
	}
	return ways
}

// eliminate returns nil once the effort is spent.
func (e *eliminator) eliminate(t *term.Term) *term.Term {
	if e.span(t).end == 0 {
		return t
	}
	if e.done[t] == nil && e.effort > 0 {
		if parts := e.disjuncts(t); len(parts) > 1 {
			e.done[t] = e.each(parts, e.Or)
		} else if parts = e.independent(t); len(parts) > 1 {
			e.done[t] = e.each(parts, e.And)
		} else {
			e.done[t] = e.expand(t)
		}
	}
	return e.done[t]
}

func (e *eliminator) each(parts []*term.Term, join func(...*term.Term) *term.Term) *term.Term {
	for i, part := range parts {
		if parts[i] = e.eliminate(part); parts[i] == nil {
			return nil
		}
	}
	return join(parts...)
}

// independent splits a formula into conjuncts that share no variable to eliminate.
func (e *eliminator) independent(t *term.Term) []*term.Term {
	conjuncts := e.Conjuncts(t)
	slices.SortStableFunc(conjuncts, func(a, b *term.Term) int {
		return e.span(a).start + min(e.span(a).end, 1) - e.span(b).start - min(e.span(b).end, 1)
	})
	var groups []*term.Term
	for len(conjuncts) > 0 {
		size, end := 1, e.span(conjuncts[0]).end
		for ; size < len(conjuncts) && e.span(conjuncts[size]).start < end; size++ {
			end = max(end, e.span(conjuncts[size]).end)
		}
		groups, conjuncts = append(groups, e.And(conjuncts[:size]...)), conjuncts[size:]
	}
	return groups
}

// expand tries each value of a formula's first variable.
func (e *eliminator) expand(t *term.Term) *term.Term {
	first := e.span(t).start
	v := e.variables[first]
	if v.Size() > e.effort {
		return nil
	}
	var ways []*term.Term
	for n := range v.Size() {
		constant, visited := e.Const(v.Sort, uint64(n)), 0
		instance := term.NewRewriter(e.Builder, func(part *term.Term) *term.Term {
			switch s := e.span(part); {
			case part == v:
				return constant
			case s.end == 0 || s.start > first:
				return part
			}
			visited++
			return nil
		}).Rewrite(t)
		e.effort -= visited + 1
		e.spend(visited)
		way := e.eliminate(instance)
		if way == nil || e.effort < 0 {
			return nil
		}
		if ways = append(ways, way); way.IsTrue() {
			break
		}
	}
	return e.Or(ways...)
}
