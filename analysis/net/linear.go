package net

import (
	"fmt"
	"strconv"
	"strings"

	"bmc/system/term"
)

// state writes terms about one marking in linear arithmetic. A function of one slot is a weighted sum of its
// places, so that a sum over many slots is linear and needs no case analysis. An operation that is not linear gives
// any value of its sort, which can only let more formulas be true.
type state struct {
	*Equation
	tokens   []string
	formulas map[*term.Term]string
	numbers  map[*term.Term]number
	soles    map[*term.Term]int
	values   term.Evaluator
}

// number is a whole number, as text, with limits on its value.
type number struct {
	text      string
	low, high int64
}

// widest is the most bits of a number that is worked with, so that no limit overflows.
const widest = 30

func (e *Equation) newState(tokens []string) *state {
	return &state{Equation: e, tokens: tokens, formulas: map[*term.Term]string{}, numbers: map[*term.Term]number{}, soles: map[*term.Term]int{}}
}

// The results of sole that are no slot.
const (
	noSlot = -1 - iota
	mixed
)

// sole returns the slot with places that is a term's only variable.
func (s *state) sole(t *term.Term) int {
	slot, known := s.soles[t]
	if known {
		return slot
	}
	if slot = noSlot; t.Op == term.OpVar {
		if slot, known = s.System.SlotOf(t); !known || !HasPlaces(s.System, slot) {
			slot = mixed
		}
	}
	for _, arg := range t.Args {
		if other := s.sole(arg); slot == noSlot {
			slot = other
		} else if other != noSlot && other != slot {
			slot = mixed
		}
	}
	s.soles[t] = slot
	return slot
}

// table is a function of one slot as a weighted sum of its places.
func (s *state) table(t *term.Term, slot int) number {
	if l, ok := s.System.AsLiteral(t); ok && l.Equal && t.Sort == term.Bool {
		if i, marked := s.index[Place{slot, l.Value}]; marked {
			return number{s.tokens[i], 0, 1}
		}
		return constant(0)
	}
	var parts []string
	table := number{low: 1 << widest}
	for i, p := range s.placesOf(slot) {
		s.values.Set(s.System.Slots[slot].Var, p.Value)
		value := int64(s.values.Value(t))
		table.low, table.high = min(table.low, value), max(table.high, value)
		parts = append(parts, number{text: s.tokens[s.first[slot]+i]}.times(value).text)
	}
	table.text = sum(parts...)
	return table
}

func (s *state) formula(t *term.Term) string {
	switch {
	case t.IsConst():
		return strconv.FormatBool(t.IsTrue())
	case t.Op == term.OpNot:
		return "(not " + s.formula(t.Args[0]) + ")"
	case s.formulas[t] == "":
		s.formulas[t] = s.define(t)
	}
	return s.formulas[t]
}

func (s *state) define(t *term.Term) string {
	if slot := s.sole(t); slot >= 0 {
		return s.less(constant(0), s.table(t, slot))
	}
	switch {
	case t.Op == term.OpVar || t.Args[0].Sort.Width > widest:
		return s.declare("Bool")
	case t.Op == term.OpLess:
		return s.less(s.number(t.Args[0]), s.number(t.Args[1]))
	case t.Op == term.OpSignedLess:
		return s.less(s.signed(t.Args[0]), s.signed(t.Args[1]))
	case t.Op == term.OpEq && t.Args[0].Sort != term.Bool:
		x, y := s.number(t.Args[0]), s.number(t.Args[1])
		return s.name("Bool", "(not (or "+s.less(x, y)+" "+s.less(y, x)+"))")
	}
	parts := []string{map[term.Op]string{term.OpAnd: "and", term.OpOr: "or", term.OpEq: "=", term.OpIte: "ite"}[t.Op]}
	for _, arg := range t.Args {
		parts = append(parts, s.formula(arg))
	}
	return s.name("Bool", "("+strings.Join(parts, " ")+")")
}

func (s *state) name(sort, text string) string {
	name := s.declare(sort)
	s.state("(= %s %s)", name, text)
	return name
}

// less compares whole numbers, which differ by at least 1 if at all.
func (s *state) less(x, y number) string {
	if x.high < y.low || x.low >= y.high {
		return strconv.FormatBool(x.high < y.low)
	}
	less := s.name("Bool", fmt.Sprintf("(<= %s %s)", sum(x.text, "1"), y.text))
	s.state("(or %s (>= %s %s))", less, x.text, y.text)
	return less
}

func constant(value int64) number {
	if value < 0 {
		return number{fmt.Sprintf("(- %d)", -value), value, value}
	}
	return number{strconv.FormatInt(value, 10), value, value}
}

func (x number) plus(y number) number {
	return number{sum(x.text, y.text), x.low + y.low, x.high + y.high}
}

func (x number) times(factor int64) number {
	switch {
	case factor == 0 || x.text == "0":
		return constant(0)
	case factor == 1:
		return x
	}
	low, high := x.low*factor, x.high*factor
	return number{"(* " + constant(factor).text + " " + x.text + ")", min(low, high), max(low, high)}
}

// anyOf is an unknown whole number. Only a short range is held to whole values.
func (s *state) anyOf(low, high int64) number {
	const few = 32
	if low == high {
		return constant(low)
	}
	x := number{s.declare("Real"), low, high}
	s.state("(<= %s %s %s)", constant(low).text, x.text, constant(high).text)
	for value := low; value < high && high-low <= few; value++ {
		s.less(constant(value), x)
	}
	return x
}

// divided is the quotient, rounded down, and the remainder.
func (s *state) divided(x number, by int64) (quotient, remainder number) {
	floor := func(value int64) int64 { return (value - (value%by+by)%by) / by }
	quotient = s.anyOf(floor(x.low), floor(x.high))
	if remainder = x.plus(quotient.times(-by)); quotient.low < quotient.high {
		remainder.low, remainder.high = 0, by-1
		s.state("(<= 0 %s %d)", remainder.text, by-1)
	}
	return quotient, remainder
}

func (s *state) signed(t *term.Term) number {
	x, half := s.number(t), int64(1)<<(t.Sort.Width-1)
	_, shifted := s.divided(x.plus(constant(half)), 2*half)
	return shifted.plus(constant(-half))
}

// number is the value of a term that is no wider than widest.
func (s *state) number(t *term.Term) number {
	if t.IsConst() {
		return constant(int64(t.Value))
	}
	x, known := s.numbers[t]
	if !known {
		if _, x = s.divided(s.unwrapped(t), 1<<t.Sort.Width); x.low == x.high {
			x = constant(x.low)
		} else if strings.HasPrefix(x.text, "(") {
			x.text = s.name("Real", x.text)
		}
		s.numbers[t] = x
	}
	return x
}

// unwrapped is a term's value but for a multiple of 2 to the power of its width.
func (s *state) unwrapped(t *term.Term) number {
	if slot := s.sole(t); slot >= 0 {
		return s.table(t, slot)
	}
	if t.Op == term.OpVar {
		return s.anyOf(0, int64(t.Value)-1)
	}
	first, last := t.Args[0], t.Args[len(t.Args)-1]
	switch by := int64(last.Value); {
	case first.Sort.Width > widest:
	case t.Op == term.OpIte || t.Op == term.OpCase:
		return s.selected(t)
	case t.Op == term.OpAdd:
		return s.number(first).plus(s.number(last))
	case t.Op == term.OpSub:
		return s.number(first).plus(s.number(last).times(-1))
	case t.Op == term.OpConcat:
		return s.number(first).times(1 << last.Sort.Width).plus(s.number(last))
	case t.Op == term.OpExtract && t.Value == 0:
		return s.number(first)
	case t.Op == term.OpExtract:
		quotient, _ := s.divided(s.number(first), 1<<t.Value)
		return quotient
	case t.Op == term.OpMul && last.IsConst():
		return s.number(first).times(by)
	case (t.Op == term.OpDiv || t.Op == term.OpRem) && last.IsConst() && by > 0:
		quotient, remainder := s.divided(s.number(first), by)
		if t.Op == term.OpDiv {
			return quotient
		}
		return remainder
	}
	return s.anyOf(0, 1<<t.Sort.Width-1)
}

func (s *state) selected(t *term.Term) number {
	branches := len(t.Args) - 1
	x := number{s.declare("Real"), 1 << widest, 0}
	for i := range branches {
		branch := s.number(t.Branch(uint64(i)))
		x.low, x.high = min(x.low, branch.low), max(x.high, branch.high)
		s.state("(=> %s (= %s %s))", s.formula(s.System.Terms.Selects(t.Args[0], i, branches)), x.text, branch.text)
	}
	s.state("(<= %d %s %d)", x.low, x.text, x.high)
	return x
}
