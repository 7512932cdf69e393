package certify

import (
	"context"
	"math/big"
	"math/bits"

	"bmc/analysis/mdd"
)

// modulus is the prime, 2^61-1, modulo which counts are taken again.
const modulus = 1<<61 - 1

// Counts are the numbers of states in a Diagram's set, of those that offer each move, and of those that offer none.
type Counts struct {
	States, DeadEnds *big.Int
	Offering         []*big.Int
}

// RecheckCounts confirms that the set has the reachable states and no other, and counts them again in another way.
func (d *Diagram) RecheckCounts(ctx context.Context, counts Counts) error {
	s := d.Space
	if !d.about(d.System) || s.Coarse || len(counts.Offering) != len(d.System.Moves) {
		return errBeside
	}
	return argumentOf(d.and("", func() error {
		if spread(s, s.Steps(s.Relations), d.initial(), mdd.Full) != d.Set {
			return wrongSince("the set has a state that cannot be reached")
		}
		r := newRecount(s, d.Set)
		right := congruent(counts.States, r.size(d.Set, mdd.Identity)) &&
			congruent(counts.DeadEnds, r.size(s.DeadEnds(d.Set), mdd.Identity))
		for move, count := range counts.Offering {
			right = right && congruent(count, r.pairs(s.Test(s.Offered(move))))
		}
		if !right {
			return wrongSince("a count is wrong")
		}
		return nil
	})...).compute(ctx)
}

// compute rechecks claims that need no solver.
func (a *Argument) compute(ctx context.Context) error {
	for _, c := range a.claims {
		if c.status().Load() {
			continue
		}
		o := &obligations{}
		c.oblige(o)
		if err := o.computed[0](ctx); err != nil {
			return err
		}
		c.status().Store(true)
	}
	return nil
}

func congruent(count *big.Int, residue uint64) bool {
	return new(big.Int).Mod(count, big.NewInt(modulus)).Uint64() == residue
}

// recount counts the pairs of a relation that start in a set.
type recount struct {
	space *mdd.Space
	nodes [][]mdd.Set
	paths map[mdd.Set]uint64 // from the root
	sizes map[[2]uint32]uint64
}

func newRecount(s *mdd.Space, set mdd.Set) *recount {
	r := &recount{s, s.Nodes(set), map[mdd.Set]uint64{set: 1}, map[[2]uint32]uint64{}}
	for level := s.Height(); level > 0; level-- {
		for _, node := range r.nodes[level] {
			for _, child := range s.Children(node) {
				r.paths[child] = (r.paths[child] + r.paths[node]) % modulus
			}
		}
	}
	return r
}

func (r *recount) pairs(relation mdd.Relation) (sum uint64) {
	for _, node := range r.nodes[r.space.Top(relation)] {
		high, low := bits.Mul64(r.paths[node], r.size(node, relation))
		sum = (sum + bits.Rem64(high, low, modulus)) % modulus
	}
	return sum
}

func (r *recount) size(set mdd.Set, relation mdd.Relation) uint64 {
	s, key := r.space, [2]uint32{uint32(set), uint32(relation)}
	if set == mdd.Full && relation == mdd.Identity {
		return 1
	} else if s.Level(set) == 0 {
		return 0
	}
	sum, known := r.sizes[key]
	if !known {
		for value, child := range s.Children(set) {
			for _, rest := range s.Arcs(relation, s.Level(set), value) {
				sum = (sum + r.size(child, rest)) % modulus
			}
		}
		s.Meter.Spend(1)
		r.sizes[key] = sum
	}
	return sum
}
