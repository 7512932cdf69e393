package term

// Binary applies an operator from OpAdd to OpSignedLess to two bit-vectors of one width.
func (b *Builder) Binary(op Op, x, y *Term) *Term {
	mustAgree(x, y)
	if x.Sort.Kind != KindBits || op < OpAdd || op > OpSignedLess {
		panic("term: not an operation on bit-vectors")
	}
	sort := x.Sort
	if op == OpLess || op == OpSignedLess {
		sort = Bool
	}
	commutes := op == OpAdd || op == OpMul || op == OpBitAnd || op == OpBitOr || op == OpBitXor
	if commutes && (x.IsConst() || !y.IsConst() && x.ID > y.ID) {
		x, y = y, x
	}
	switch {
	case x.IsConst() && y.IsConst():
		return b.Const(sort, compute(op, x.Sort, x.Value, y.Value))
	case x == y && sort == Bool:
		return b.False
	case y.IsConst() && y.Value == 0:
		switch op {
		case OpAdd, OpSub, OpBitOr, OpBitXor, OpShiftLeft, OpShiftRight:
			return x
		case OpMul, OpBitAnd, OpLess:
			return b.Const(sort, 0)
		}
	}
	return b.intern(op, sort, 0, x, y)
}

// compute is the value of a Binary term on operands of the given sort.
func compute(op Op, sort *Sort, x, y uint64) uint64 {
	var result uint64
	switch op {
	case OpAdd:
		result = x + y
	case OpSub:
		result = x - y
	case OpMul:
		result = x * y
	case OpDiv:
		if result = sort.mask(); y != 0 {
			result = x / y
		}
	case OpRem:
		if result = x; y != 0 {
			result = x % y
		}
	case OpBitAnd:
		result = x & y
	case OpBitOr:
		result = x | y
	case OpBitXor:
		result = x ^ y
	case OpShiftLeft:
		result = x << y
	case OpShiftRight:
		result = x >> y
	case OpLess:
		result = number(x < y)
	case OpSignedLess:
		result = number(sort.signed(x) < sort.signed(y))
	}
	return result & sort.mask()
}

func number(truth bool) uint64 {
	if truth {
		return 1
	}
	return 0
}

// Concat joins two bit-vectors.
func (b *Builder) Concat(high, low *Term) *Term {
	sort := Bits(high.Sort.Width + low.Sort.Width)
	if high.IsConst() && low.IsConst() {
		return b.Const(sort, high.Value<<low.Sort.Width|low.Value)
	}
	return b.intern(OpConcat, sort, 0, high, low)
}

// Extract takes width bits of a bit-vector, from bit low upward.
func (b *Builder) Extract(x *Term, low, width int) *Term {
	switch {
	case x.Sort.Kind != KindBits || low+width > x.Sort.Width:
		panic("term: an extract outside its bit-vector")
	case width == x.Sort.Width:
		return x
	case x.IsConst():
		return b.Const(Bits(width), x.Value>>low)
	case x.Op == OpConcat && low+width <= x.Args[1].Sort.Width:
		return b.Extract(x.Args[1], low, width)
	case x.Op == OpConcat && low >= x.Args[1].Sort.Width:
		return b.Extract(x.Args[0], low-x.Args[1].Sort.Width, width)
	}
	return b.intern(OpExtract, Bits(width), uint64(low), x)
}

// Resize cuts a bit-vector to a width, or widens it with zeros.
func (b *Builder) Resize(x *Term, width int) *Term {
	if width <= x.Sort.Width {
		return b.Extract(x, 0, width)
	}
	return b.Concat(b.Const(Bits(width-x.Sort.Width), 0), x)
}

// Select reads an array's cell.
func (b *Builder) Select(array, index *Term) *Term {
	if index.Sort != array.Sort.Index {
		panic("term: an index of the wrong sort")
	}
	for array.Op == OpStore {
		same := b.Eq(array.Args[1], index)
		if same == b.True {
			return array.Args[2]
		}
		if same != b.False {
			break
		}
		array = array.Args[0]
	}
	return b.intern(OpSelect, array.Sort.Elem, 0, array, index)
}

// Store is an array with one cell replaced.
func (b *Builder) Store(array, index, value *Term) *Term {
	if index.Sort != array.Sort.Index || value.Sort != array.Sort.Elem {
		panic("term: a store of the wrong sort")
	}
	return b.intern(OpStore, array.Sort, 0, array, index, value)
}
