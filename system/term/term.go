package term

import (
	"slices"
	"sync"
)

// Op is the operator at the root of a term.
type Op uint8

// The operators. Those on bit-vectors mean what they mean in SMT-LIB.
const (
	OpConst Op = iota
	OpVar
	OpNot
	OpAnd
	OpOr
	OpEq
	OpIte
	OpCase
	OpAdd
	OpSub
	OpMul
	OpDiv // unsigned
	OpRem // unsigned
	OpBitAnd
	OpBitOr
	OpBitXor
	OpShiftLeft
	OpShiftRight // logical
	OpLess       // unsigned
	OpSignedLess
	OpConcat
	OpExtract
	OpSelect
	OpStore
)

// Term is a node of a formula. It never changes once built.
type Term struct {
	// ID numbers the terms of one Builder densely. An operand's is lower than its user's.
	ID   int
	Op   Op
	Sort *Sort
	Args []*Term
	// Value is a constant's value, the lowest bit of an extract, or the number of values of a variable.
	Value uint64

	owner *Builder
	chain *Term // the next term with the same hash
}

// IsConst reports whether the term is a constant.
func (t *Term) IsConst() bool { return t.Op == OpConst }

// IsTrue reports whether the term is the constant true.
func (t *Term) IsTrue() bool { return t == t.owner.True }

// IsFalse reports whether the term is the constant false.
func (t *Term) IsFalse() bool { return t == t.owner.False }

// Size is the number of values of a variable, or of each cell of an array variable.
func (t *Term) Size() int { return int(t.Value) }

// Builder makes terms. It is safe for concurrent use. Terms of two Builders do not mix.
type Builder struct {
	True, False *Term

	mu      sync.Mutex
	count   int
	table   map[uint64]*Term
	matches map[[2]*Term]*Term // the expansions of Eq(case, constant)
}

// NewBuilder returns a Builder that holds only true and false.
func NewBuilder() *Builder {
	b := &Builder{table: map[uint64]*Term{}, matches: map[[2]*Term]*Term{}}
	b.False, b.True = b.intern(OpConst, Bool, 0), b.intern(OpConst, Bool, 1)
	return b
}

// Len is the number of terms built so far, and one more than the highest ID.
func (b *Builder) Len() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.count
}

// Var makes a new variable with the values 0 to size-1; for an array, those are the values of each cell.
// Encodings assert that range and folding relies on it.
func (b *Builder) Var(sort *Sort, size int) *Term {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.count++
	return &Term{ID: b.count - 1, Op: OpVar, Sort: sort, Value: uint64(size), owner: b}
}

// BoolVar makes a new Boolean variable.
func (b *Builder) BoolVar() *Term { return b.Var(Bool, 2) }

// Const is a value of a scalar sort. Bits past the sort's width are dropped.
func (b *Builder) Const(sort *Sort, value uint64) *Term {
	if sort == Bool {
		return b.Truth(value&1 == 1)
	}
	return b.intern(OpConst, sort, value&sort.mask())
}

// Truth is the constant true or false.
func (b *Builder) Truth(value bool) *Term {
	if value {
		return b.True
	}
	return b.False
}

// intern finds or makes a term. It copies args.
func (b *Builder) intern(op Op, sort *Sort, value uint64, args ...*Term) *Term {
	const prime = 0x9E3779B97F4A7C15
	hash := (value*prime + uint64(op)<<40 + uint64(sort.Size)<<8 + uint64(sort.Width)) * prime
	for _, arg := range args {
		if arg.owner != b {
			panic("term: an operand from another Builder")
		}
		hash = (hash ^ hash>>29 + uint64(arg.ID)) * prime
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	first := b.table[hash]
	for t := first; t != nil; t = t.chain {
		if t.Op == op && t.Sort == sort && t.Value == value && slices.Equal(t.Args, args) {
			return t
		}
	}
	t := &Term{ID: b.count, Op: op, Sort: sort, Args: slices.Clone(args), Value: value, owner: b, chain: first}
	b.count++
	b.table[hash] = t
	return t
}

func mustAgree(x, y *Term) {
	if x.Sort != y.Sort {
		panic("term: operands of two sorts")
	}
}
