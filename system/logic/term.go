// Package logic has first-order terms over the integers and over sorts of any size, and writes them as SMT-LIB.
//
// Package term describes one finite model. These terms describe a model in all its sizes at once.
package logic

import (
	"fmt"
	"slices"
	"strconv"
)

// Sort is Bool, Int, or the name of a set of which nothing is known but that it has a member.
type Sort string

// The built-in sorts.
const (
	Bool Sort = "Bool"
	Int  Sort = "Int"
)

// Symbol is an unknown function. One without parameters is a variable.
type Symbol struct {
	Name   string
	Params []Sort
	Sort   Sort
	id     int
	bound  bool
}

// Term is immutable. Two terms of one Builder that are built alike are the same pointer.
type Term struct {
	Sort Sort
	// Quantified says that a quantifier is within it.
	Quantified bool

	op op
	// args has the operands. Those of a quantifier are its variables and then its body.
	args   []*Term
	symbol *Symbol
	number int64
	id     int
	// loose has the variables within it that a quantifier around it binds.
	loose []*Term
}

// op is an operator, as SMT-LIB spells it.
type op string

const (
	constant op = "constant"
	applied  op = "applied"
	not      op = "not"
	and      op = "and"
	ite      op = "ite"
	equal    op = "="
	atMost   op = "<="
	plus     op = "+"
	times    op = "*"
	quotient op = "div"
	forAll   op = "forall"
)

// Builder makes terms, and simplifies them a little. It is for one goroutine.
type Builder struct {
	True, False *Term

	terms   map[string]*Term
	symbols int
}

// NewBuilder returns a Builder with only the truth values.
func NewBuilder() *Builder {
	b := &Builder{terms: map[string]*Term{}}
	b.False, b.True = b.make(Term{op: constant, Sort: Bool}), b.make(Term{op: constant, Sort: Bool, number: 1})
	return b
}

// Size counts the terms so far.
func (b *Builder) Size() int { return len(b.terms) }

func (b *Builder) make(t Term) *Term {
	key := strconv.AppendInt([]byte(string(t.op)+string(t.Sort)), t.number, 10)
	if t.symbol != nil {
		key = strconv.AppendInt(append(key, '@'), int64(t.symbol.id), 10)
	}
	key = append(key, Key(t.args)...)
	if known := b.terms[string(key)]; known != nil {
		return known
	}
	t.id, t.args, t.Quantified = len(b.terms), slices.Clone(t.args), t.op == forAll
	for _, arg := range t.args {
		t.Quantified = t.Quantified || arg.Quantified
		for _, v := range arg.loose {
			if !slices.Contains(t.loose, v) && (t.op != forAll || !slices.Contains(t.args, v)) {
				t.loose = append(t.loose, v)
			}
		}
	}
	if t.symbol != nil && t.symbol.bound {
		t.loose = []*Term{&t}
	}
	b.terms[string(key)] = &t
	return &t
}

// Key is the same for two lists exactly when they have the same terms.
func Key(terms []*Term) string {
	var key []byte
	for _, t := range terms {
		key = strconv.AppendInt(append(key, ' '), int64(t.id), 10)
	}
	return string(key)
}

// Sorts lists those of some terms.
func Sorts(terms []*Term) []Sort {
	sorts := make([]Sort, len(terms))
	for i, t := range terms {
		sorts[i] = t.Sort
	}
	return sorts
}

// Symbol returns one that is like no other. Its name is only a hint to a reader.
func (b *Builder) Symbol(name string, sort Sort, params ...Sort) *Symbol {
	b.symbols++
	return &Symbol{Name: name, Params: params, Sort: sort, id: b.symbols}
}

// Apply applies a symbol.
func (b *Builder) Apply(f *Symbol, args ...*Term) *Term {
	if !slices.Equal(f.Params, Sorts(args)) {
		panic(fmt.Sprintf("%s takes %v, not %v", f.Name, f.Params, Sorts(args)))
	}
	return b.make(Term{op: applied, Sort: f.Sort, symbol: f, args: args})
}

// Var returns a new variable.
func (b *Builder) Var(name string, sort Sort) *Term { return b.Apply(b.Symbol(name, sort)) }

// Symbol is the one that a term applies, or nil.
func (t *Term) Symbol() *Symbol { return t.symbol }

// Number is a constant's value, which for a truth value is 0 or 1.
func (t *Term) Number() (n int64, isConstant bool) { return t.number, t.op == constant }
