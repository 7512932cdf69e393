package formulas

import (
	"math/big"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/types"
	"bmc/system/term"
)

// An integer is its least possible value plus an unsigned bit-vector just wide enough for its greatest. So no
// operation overflows, and adding a constant costs nothing.

func widthOf(low, high int64) int { return term.WidthFor(uint64(high-low) + 1) }

func (x *executor) number(n int64) *datum {
	return &datum{typ: types.IntType, term: x.Const(term.Bits(1), 0), low: n, high: n}
}

// between makes an integer within bounds. Build gives the bit-vector, in a width, that is added to the low one.
func (x *executor) between(low, high int64, build func(width int) *term.Term) *datum {
	if low < -syntax.MaxInteger || high > syntax.MaxInteger {
		x.refuse("an integer here could pass the limit on integers, %d", syntax.MaxInteger)
	}
	if low >= high {
		return x.number(low)
	}
	x.spend(4)
	offset := build(widthOf(low, high))
	if offset.IsConst() {
		return x.number(min(low+int64(offset.Value), high))
	}
	return &datum{typ: types.IntType, term: offset, low: low, high: high}
}

// above is an integer less a base, modulo 2 to the power of a width.
func (x *executor) above(d *datum, base int64, width int) *term.Term {
	return x.Binary(term.OpAdd, x.Resize(d.term, width), x.Const(term.Bits(width), uint64(d.low-base)))
}

// clamp is an integer where it is known to be within bounds.
func (x *executor) clamp(d *datum, low, high int64) *datum {
	if low <= d.low && d.high <= high {
		return d
	}
	low, high = min(max(low, d.low), high), max(min(high, d.high), low)
	return x.between(low, high, func(width int) *term.Term { return x.above(d, low, width) })
}

func (x *executor) mergeNumbers(choose selector, ways []*datum) *datum {
	low, high := int64(syntax.MaxInteger), int64(-syntax.MaxInteger)
	for _, way := range ways {
		if way != nil {
			low, high = min(low, way.low), max(high, way.high)
		}
	}
	return x.between(low, high, func(width int) *term.Term {
		return x.pick(choose, gather(ways, func(way *datum) *term.Term { return x.above(way, low, width) }))
	})
}

func (x *executor) aligned(a, b *datum) (left, right *term.Term) {
	low := min(a.low, b.low)
	width := widthOf(low, max(a.high, b.high))
	return x.above(a, low, width), x.above(b, low, width)
}

func (x *executor) equalNumbers(a, b *datum) *term.Term {
	if a.low == a.high {
		a, b = b, a
	}
	switch {
	case a.high < b.low || b.high < a.low:
		return x.False
	case b.low == b.high && a.has != nil:
		return x.sizeIs(a, int(b.low))
	case b.low == b.high:
		return x.Is(a.term, uint64(b.low-a.low))
	}
	return x.Eq(x.aligned(a, b))
}

func (x *executor) less(a, b *datum) *term.Term {
	switch x.spend(1); {
	case a.high < b.low:
		return x.True
	case a.low >= b.high:
		return x.False
	case a.low == a.high && b.has != nil:
		return x.hasAt(b, int(a.low))
	case b.low == b.high && a.has != nil:
		return x.Not(x.hasAt(a, int(b.low)-1))
	case b.low == b.high && b.low == a.high:
		return x.Not(x.equalNumbers(a, b))
	case a.low == a.high && a.low == b.low:
		return x.Not(x.equalNumbers(a, b))
	}
	left, right := x.aligned(a, b)
	return x.Binary(term.OpLess, left, right)
}

func (x *executor) add(a, b *datum) *datum {
	return x.between(a.low+b.low, a.high+b.high, func(width int) *term.Term {
		return x.Binary(term.OpAdd, x.Resize(a.term, width), x.Resize(b.term, width))
	})
}

func (x *executor) subtract(a, b *datum) *datum {
	low := a.low - b.high
	return x.between(low, a.high-b.low, func(width int) *term.Term {
		return x.Binary(term.OpSub, x.above(a, low+b.low, width), x.Resize(b.term, width))
	})
}

func (x *executor) negate(d *datum) *datum { return x.subtract(x.number(0), d) }

func (x *executor) multiply(a, b *datum) *datum {
	const tooLarge = syntax.MaxInteger + 1
	low, high := int64(tooLarge), int64(-tooLarge)
	for _, corner := range [][2]int64{{a.low, b.low}, {a.low, b.high}, {a.high, b.low}, {a.high, b.high}} {
		product := new(big.Int).Mul(big.NewInt(corner[0]), big.NewInt(corner[1]))
		if !product.IsInt64() {
			product.SetInt64(int64(product.Sign()) * tooLarge)
		}
		low, high = min(low, product.Int64()), max(high, product.Int64())
	}
	return x.between(low, high, func(width int) *term.Term {
		product := x.Binary(term.OpMul, x.above(a, 0, width), x.above(b, 0, width))
		return x.Binary(term.OpAdd, product, x.Const(term.Bits(width), uint64(-low)))
	})
}

// divide is the quotient, rounded down, or the remainder, where the divisor is not 0.
func (x *executor) divide(a, b *datum, remainder bool) *datum {
	zero, minusOne := x.number(0), x.number(-1)
	flipped := x.less(b, zero)
	a, b = x.ite(flipped, x.negate(a), a), x.clamp(x.ite(flipped, x.negate(b), b), 1, syntax.MaxInteger)
	// For a negative a, a / b is -1 - (-1 - a) / b, and the remainders add up to b - 1.
	negative := x.less(a, zero)
	a = x.clamp(x.ite(negative, x.subtract(minusOne, a), a), 0, syntax.MaxInteger)
	unsigned := func(op term.Op, high int64) *datum {
		return x.between(0, high, func(width int) *term.Term {
			wide := widthOf(0, max(a.high, b.high))
			return x.Resize(x.Binary(op, x.above(a, 0, wide), x.above(b, 0, wide)), width)
		})
	}
	if !remainder {
		quotient := unsigned(term.OpDiv, a.high/b.low)
		return x.ite(negative, x.subtract(minusOne, quotient), quotient)
	}
	rest := unsigned(term.OpRem, min(a.high, b.high-1))
	rest = x.clamp(x.ite(negative, x.subtract(x.add(b, minusOne), rest), rest), 0, b.high-1)
	return x.ite(flipped, x.negate(rest), rest)
}

// count is how many of some formulas are true.
func (x *executor) count(conds []*term.Term) *datum {
	switch len(conds) {
	case 0:
		return x.number(0)
	case 1:
		return x.ite(conds[0], x.number(1), x.number(0))
	}
	return x.add(x.count(conds[:len(conds)/2]), x.count(conds[len(conds)/2:]))
}
