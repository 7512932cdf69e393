package mdd

import "math/big"

// Tally counts the states of one set.
type Tally struct {
	space *Space
	root  Set
	nodes [][]Set
	// above counts the paths from the root to each node.
	above map[Set]*big.Int
	below map[[2]uint32]*big.Int
}

// Tally prepares to count in a set.
func (s *Space) Tally(set Set) *Tally {
	return &Tally{space: s, root: set, below: map[[2]uint32]*big.Int{}}
}

// States counts all the states.
func (t *Tally) States() *big.Int { return new(big.Int).Set(t.count(t.root, one)) }

// Where counts the states in which a function is not 0. It looks only at the levels that the function spans.
func (t *Tally) Where(f Function) *big.Int {
	s := t.space
	if t.above == nil {
		t.nodes, t.above = s.Nodes(t.root), map[Set]*big.Int{t.root: big.NewInt(1)}
		for level := s.Height(); level > 0; level-- {
			for _, node := range t.nodes[level] {
				for _, child := range s.Children(node) {
					if t.above[child] == nil {
						t.above[child] = new(big.Int)
					}
					t.above[child].Add(t.above[child], t.above[node])
				}
			}
		}
	}
	var sum, product big.Int
	for _, node := range t.nodes[s.functions.level(f)/2] {
		if below := t.count(node, f); below.Sign() != 0 {
			sum.Add(&sum, product.Mul(t.above[node], below))
		}
	}
	return &sum
}

var none, single = big.NewInt(0), big.NewInt(1)

// count returns a number that must not be changed.
func (t *Tally) count(set Set, f Function) *big.Int {
	s := t.space
	if set == Empty || f == zero {
		return none
	} else if set == Full {
		return single
	}
	key := [2]uint32{uint32(set), uint32(f)}
	sum := t.below[key]
	if sum != nil {
		return sum
	}
	sum = none
	for value, child := range s.Children(set) {
		if part := t.count(child, s.given(f, 2*s.Level(set), value)); sum == none {
			sum = part
		} else if part != none {
			sum = new(big.Int).Add(sum, part)
		}
	}
	s.Meter.Spend(1)
	s.passing.take(80 + 8*len(sum.Bits()))
	t.below[key] = sum
	return sum
}

// Mark is a moment in the life of a Space.
type Mark int

// Mark is the present moment.
func (s *Space) Mark() Mark { return Mark(len(s.sets.words)) }

// Largest is about the number of states in the largest set made since a moment.
func (s *Space) Largest(since Mark) (largest float64) {
	sizes := make([]float64, len(s.sets.words)/header)
	sizes[Full/header] = 1
	for n := Full + header; int(n) < len(s.sets.words); {
		_, children := s.sets.open(n)
		for _, child := range children {
			sizes[n/header] += sizes[child/header]
		}
		if Mark(n) >= since {
			largest = max(largest, sizes[n/header])
		}
		n += Set(header + len(children))
	}
	return largest
}
