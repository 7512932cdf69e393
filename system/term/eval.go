package term

// Evaluator computes the values of array-free terms of one Builder under an assignment to their
// variables. A variable that was never set is 0. It is not safe for concurrent use.
type Evaluator struct {
	cells []cell // by term ID
	epoch uint64
}

type cell struct{ value, epoch uint64 }

// Set assigns a variable.
func (e *Evaluator) Set(variable *Term, value uint64) {
	e.grow(variable)
	e.cells[variable.ID].value = value
	e.epoch++
}

// Holds is the truth of a formula.
func (e *Evaluator) Holds(t *Term) bool { return e.Value(t) == 1 }

// Value is the value of a scalar term.
func (e *Evaluator) Value(t *Term) uint64 {
	e.grow(t)
	return e.value(t)
}

func (e *Evaluator) grow(t *Term) {
	if missing := t.ID + 1 - len(e.cells); missing > 0 {
		e.cells = append(e.cells, make([]cell, missing)...)
	}
}

func (e *Evaluator) value(t *Term) uint64 {
	if t.Op == OpConst {
		return t.Value
	}
	known := &e.cells[t.ID]
	if t.Op != OpVar && known.epoch != e.epoch+1 {
		*known = cell{e.compute(t), e.epoch + 1}
	}
	return known.value
}

func (e *Evaluator) compute(t *Term) uint64 {
	first := e.value(t.Args[0])
	switch t.Op {
	case OpNot:
		return 1 - first
	case OpAnd, OpOr:
		decisive := number(t.Op == OpOr)
		for i := 1; first != decisive && i < len(t.Args); i++ {
			first = e.value(t.Args[i])
		}
		return first
	case OpEq:
		return number(first == e.value(t.Args[1]))
	case OpIte, OpCase:
		return e.value(t.Branch(first))
	case OpSelect, OpStore:
		panic("term: an array must be flattened before it is evaluated")
	}
	return t.Apply(first, e.value(t.Args[len(t.Args)-1]))
}

// Apply is the value of an operation on bit-vectors when its first and last operands have the given values.
func (t *Term) Apply(first, last uint64) uint64 {
	switch t.Op {
	case OpConcat:
		return first<<t.Args[1].Sort.Width | last
	case OpExtract:
		return first >> t.Value & t.Sort.mask()
	}
	return compute(t.Op, t.Args[0].Sort, first, last)
}

// Branch is the operand that an Ite or a Case stands for when its first operand has the given value.
func (t *Term) Branch(selector uint64) *Term {
	if t.Op == OpIte {
		return t.Args[2-selector]
	}
	return t.Args[1+min(selector, uint64(len(t.Args)-2))]
}
