package mdd

import (
	"slices"

	"bmc/system/term"
)

// Function gives a number for each state, or for each pair of states. A formula's is 1 where it is true, and 0 elsewhere.
type Function uint32

// operator is what decides the result of a term's Apply.
type operator struct {
	op                  term.Op
	first, last, result *term.Sort
	value               uint64
}

// The names of the logical operations in the cache.
const (
	opAnd = opUnion + iota
	opOr
	opEqual
)

// Function compiles a formula of the System whole.
func (s *Space) Function(formula *term.Term) Function { return s.compile(s.formula(formula)) }

func (s *Space) compile(t *term.Term) Function {
	f, known := s.compiled[t]
	if !known {
		f = s.translate(t)
		s.fixed.take(32)
		s.compiled[t] = f
	}
	return f
}

func (s *Space) translate(t *term.Term) Function {
	switch t.Op {
	case term.OpConst:
		return s.constant(t.Value)
	case term.OpVar:
		if t.Size() > mostValues {
			unfit("%s has more than %d values", s.System.Slots[s.roles[t].slot].Name, mostValues)
		}
		_, end := s.levelsOf(s.roles[t].slot)
		return s.variable(s.roles[t], end-1, 0)
	case term.OpNot:
		return s.not(s.compile(t.Args[0]))
	case term.OpAnd, term.OpOr:
		return s.junction(t)
	case term.OpEq:
		if t.Args[0].Op == term.OpVar && t.Args[1].IsConst() {
			return s.literal(s.roles[t.Args[0]], t.Args[1].Value)
		}
		return s.apply(opEqual, nil, s.compile(t.Args[0]), s.compile(t.Args[1]))
	case term.OpIte, term.OpCase:
		return s.choice(t)
	}
	first, last := t.Args[0], t.Args[len(t.Args)-1]
	key := operator{t.Op, first.Sort, last.Sort, t.Sort, t.Value}
	if s.operators[key] == 0 {
		s.operators[key] = s.fresh()
	}
	return s.apply(s.operators[key], t, s.compile(first), s.compile(last))
}

func (s *Space) constant(value uint64) Function {
	if value == 0 {
		return zero
	}
	return s.functions.intern(0, value, nil)
}

func (r role) place(level int) int {
	if r.after {
		return 2*level - 1
	}
	return 2 * level
}

// variable is a slot's value, given that its digits above a level come to high.
func (s *Space) variable(of role, level int, high uint64) Function {
	if level < s.first[of.slot] {
		return s.constant(high)
	}
	var row Row[Function]
	for value := range s.levels[level].size {
		row.Put(value, s.variable(of, level-1, high+uint64(value)*s.levels[level].weight))
	}
	return s.decide(of.place(level), &row)
}

func (s *Space) literal(of role, value uint64) Function {
	f := Function(one)
	for level, end := s.levelsOf(of.slot); level < end; level++ {
		var row Row[Function]
		row.Put(s.levels[level].of(value), f)
		f = s.decide(of.place(level), &row)
	}
	return f
}

// every is the mask of all values of a level.
func (s *Space) every(level int) uint64 { return ^uint64(0) >> (fanOut - s.levels[level].size) }

// decide makes a node of a Function, unless all values lead to the same child.
func (s *Space) decide(place int, row *Row[Function]) Function {
	level := (place + 1) / 2
	if row.mask == s.every(level) &&
		!slices.ContainsFunc(row.children[:s.levels[level].size], func(f Function) bool { return f != row.children[0] }) {
		return row.children[0]
	}
	return s.functions.node(place, row)
}

// given is a function once the variable at a place, which is its highest or above that, has a value.
func (s *Space) given(f Function, place, value int) Function {
	if s.functions.level(f) < place {
		return f
	}
	return s.functions.child(f, value)
}

// nonzero is the values at such a place for which a function is not 0 throughout.
func (s *Space) nonzero(f Function, place int) uint64 {
	if s.functions.level(f) < place {
		return s.every((place + 1) / 2)
	}
	return s.functions.mask(f)
}

func (s *Space) not(f Function) Function { return s.apply(opEqual, nil, f, zero) }

// junction joins operands from the bottom up, so that those on separate levels cost no more than their own size.
func (s *Space) junction(t *term.Term) Function {
	parts := make([]Function, len(t.Args))
	for i, arg := range t.Args {
		parts[i] = s.compile(arg)
	}
	slices.SortStableFunc(parts, func(f, g Function) int { return s.functions.level(f) - s.functions.level(g) })
	op, result := opAnd, parts[0]
	if t.Op == term.OpOr {
		op = opOr
	}
	for _, part := range parts[1:] {
		result = s.apply(op, nil, part, result)
	}
	return result
}

// choice joins the branches of an Ite or a Case, each made 0 where it is not taken.
func (s *Space) choice(t *term.Term) (result Function) {
	for i, branch := range t.Args[1:] {
		taken := s.terms.Selects(t.Args[0], i, len(t.Args)-1)
		if t.Op == term.OpIte {
			taken = s.terms.Not(taken)
		}
		if where := s.compile(taken); where != zero {
			result = s.apply(opOr, nil, result, s.apply(opAnd, nil, where, s.compile(branch)))
		}
	}
	return result
}

// apply combines two functions state by state, with a logical operation or else with that of a term. Under opAnd the
// second may have any values, and under opOr both may if one of them is 0 in each state.
func (s *Space) apply(op uint32, t *term.Term, f, g Function) Function {
	place := max(s.functions.level(f), s.functions.level(g))
	switch {
	case op == opAnd && (f == zero || g == zero):
		return zero
	case op == opAnd && f == one, op == opOr && (f == zero || f == g || g == one):
		return g
	case op == opAnd && g == one, op == opOr && (g == zero || f == one):
		return f
	case op == opEqual && f == g:
		return one
	case op == opEqual && place == 0:
		return zero
	case place == 0:
		return s.constant(t.Apply(s.functions.mask(f), s.functions.mask(g)))
	}
	if known, ok := s.logic.Get(uint32(f)+1, uint32(g), op); ok {
		return Function(known)
	}
	values := s.every((place + 1) / 2)
	if op == opAnd {
		values = s.nonzero(f, place) & s.nonzero(g, place)
	}
	var row Row[Function]
	for ; values != 0; values &= values - 1 {
		value := lowest(values)
		row.Put(value, s.apply(op, t, s.given(f, place, value), s.given(g, place, value)))
	}
	result := s.decide(place, &row)
	s.logic.Put(uint32(f)+1, uint32(g), op, uint32(result))
	return result
}
