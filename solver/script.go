package solver

import (
	"fmt"
	"strconv"

	"bmc/system/source"
	"bmc/system/term"
)

// deepest is how far terms nest in one command, which keeps them within any solver's stack.
const deepest = 64

// Script writes terms of one Builder as SMT-LIB commands. A term that is used twice gets a name and is
// written once. Every symbol is made from a term's ID, so no text of a user's can become syntax.
type Script struct {
	text    []byte
	pending []*term.Term // asserted and not yet written: their shared parts are known only at the end
	uses    []uint8      // by term ID
}

// named marks, in Script.uses, a term that has a symbol.
const named = 255

// NewScript starts a script in a logic.
func NewScript(logic Logic) *Script {
	return &Script{text: fmt.Appendf(nil, "(set-logic %s)\n", logic)}
}

// Assert adds formulas.
func (s *Script) Assert(formulas ...*term.Term) {
	for _, formula := range formulas {
		if !formula.IsTrue() {
			s.pending = append(s.pending, formula)
		}
	}
}

// Comment adds a remark of one line.
func (s *Script) Comment(text string) { s.Command("; " + source.Printable(text)) }

// Command adds a line after all that has been asserted.
func (s *Script) Command(line string) {
	s.flush()
	s.text = append(append(s.text, line...), '\n')
}

// Name gives a term a symbol, or for a negation its operand, and returns the way to refer to it.
func (s *Script) Name(t *term.Term) string {
	s.flush()
	inner := t
	if t.Op == term.OpNot {
		inner = t.Args[0]
	}
	if !inner.IsConst() && *s.usesOf(inner) != named {
		s.count(inner)
		s.define(inner)
	}
	return string(s.appendTerm(nil, t))
}

// Take returns the text written since the last call.
func (s *Script) Take() []byte {
	s.flush()
	text := s.text
	s.text = nil
	return text
}

func (s *Script) flush() {
	for _, formula := range s.pending {
		s.count(formula)
	}
	for _, formula := range s.pending {
		s.prepare(formula, 0)
		s.text = append(s.appendTerm(append(s.text, "(assert "...), formula), ")\n"...)
	}
	s.pending = s.pending[:0]
}

func (s *Script) usesOf(t *term.Term) *uint8 {
	if missing := t.ID + 1 - len(s.uses); missing > 0 {
		s.uses = append(s.uses, make([]uint8, missing)...)
	}
	return &s.uses[t.ID]
}

// count notes a use of a term, up to two, and on its first use one of each operand.
func (s *Script) count(t *term.Term) {
	if t.Op == term.OpNot {
		t = t.Args[0]
	}
	uses := s.usesOf(t)
	if *uses >= 2 {
		return
	}
	if *uses++; *uses == 1 {
		for _, arg := range t.Args {
			s.count(arg)
		}
		if t.Op == term.OpCase { // its selector is written once for each branch
			s.count(t.Args[0])
		}
	}
}

// prepare names those parts of a term that need it.
func (s *Script) prepare(t *term.Term, depth int) {
	uses := *s.usesOf(t)
	switch {
	case t.IsConst() || uses == named:
	case t.Op == term.OpNot:
		s.prepare(t.Args[0], depth)
	case t.Op == term.OpVar || uses >= 2 || depth > deepest:
		s.define(t)
	default:
		for _, arg := range t.Args {
			s.prepare(arg, depth+1)
		}
	}
}

// define declares a symbol for a term. It is a constant tied by an equation, since Z3 expands a define-fun
// anew at each use.
func (s *Script) define(t *term.Term) {
	for _, arg := range t.Args {
		s.prepare(arg, 1)
	}
	s.text = append(appendSymbol(append(s.text, "(declare-const "...), t), ' ')
	s.text = append(appendSort(s.text, t.Sort), ")\n"...)
	switch {
	case t.Op != term.OpVar:
		s.text = append(appendSymbol(append(s.text, "(assert (= "...), t), ' ')
		s.text = append(s.appendTerm(s.text, t), "))\n"...)
	case t.Sort.Kind != term.KindArray && t.Value>>t.Sort.Width == 0:
		if t.Sort == term.Bool {
			s.text = append(appendSymbol(append(s.text, "(assert (not "...), t), "))\n"...)
			break
		}
		s.text = append(appendSymbol(append(s.text, "(assert (bvult "...), t), ' ')
		s.text = append(appendConst(s.text, t.Sort, t.Value), "))\n"...)
	}
	*s.usesOf(t) = named
}

var operators = [...]string{
	term.OpNot: "not", term.OpAnd: "and", term.OpOr: "or", term.OpEq: "=", term.OpIte: "ite",
	term.OpAdd: "bvadd", term.OpSub: "bvsub", term.OpMul: "bvmul", term.OpDiv: "bvudiv", term.OpRem: "bvurem",
	term.OpBitAnd: "bvand", term.OpBitOr: "bvor", term.OpBitXor: "bvxor", term.OpShiftLeft: "bvshl",
	term.OpShiftRight: "bvlshr", term.OpLess: "bvult", term.OpSignedLess: "bvslt", term.OpConcat: "concat",
	term.OpSelect: "select", term.OpStore: "store",
}

// appendTerm writes a term. A variable that was never declared is bound by nothing, and is written as 0.
func (s *Script) appendTerm(text []byte, t *term.Term) []byte {
	switch {
	case *s.usesOf(t) == named:
		return appendSymbol(text, t)
	case t.IsConst():
		return appendConst(text, t.Sort, t.Value)
	case t.Op == term.OpVar:
		return appendConst(text, t.Sort, 0)
	case t.Op == term.OpCase:
		return s.appendCase(text, t.Args[0], t.Args[1:], 0)
	case t.Op == term.OpExtract:
		text = fmt.Appendf(text, "((_ extract %d %d)", int(t.Value)+t.Sort.Width-1, t.Value)
	default:
		text = append(append(text, '('), operators[t.Op]...)
	}
	for _, arg := range t.Args {
		text = s.appendTerm(append(text, ' '), arg)
	}
	return append(text, ')')
}

// appendCase writes the branches for the selector's values from first upward as a binary search.
func (s *Script) appendCase(text []byte, selector *term.Term, branches []*term.Term, first int) []byte {
	half := len(branches) / 2
	if half == 0 {
		return s.appendTerm(text, branches[0])
	}
	if (first+half)>>selector.Sort.Width != 0 {
		return s.appendCase(text, selector, branches[:half], first)
	}
	text = append(s.appendTerm(append(text, "(ite (bvult "...), selector), ' ')
	text = append(appendConst(text, selector.Sort, uint64(first+half)), ") "...)
	text = append(s.appendCase(text, selector, branches[:half], first), ' ')
	return append(s.appendCase(text, selector, branches[half:], first+half), ')')
}

func appendSymbol(text []byte, t *term.Term) []byte {
	return strconv.AppendInt(append(text, 's'), int64(t.ID), 10)
}

func appendSort(text []byte, sort *term.Sort) []byte {
	switch sort.Kind {
	case term.KindBool:
		return append(text, "Bool"...)
	case term.KindArray:
		text = append(appendSort(append(text, "(Array "...), sort.Index), ' ')
		return append(appendSort(text, sort.Elem), ')')
	}
	return append(strconv.AppendInt(append(text, "(_ BitVec "...), int64(sort.Width), 10), ')')
}

func appendConst(text []byte, sort *term.Sort, value uint64) []byte {
	if sort == term.Bool {
		return strconv.AppendBool(text, value == 1)
	}
	text = append(text, "#b"...)
	for bit := sort.Width - 1; bit >= 0; bit-- {
		text = append(text, '0'+byte(value>>bit&1))
	}
	return text
}
