package term_test

import (
	"cmp"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/solver"
	"bmc/system/term"
)

// valued is a term with the value that it should have, worked out without it.
type valued struct {
	*term.Term
	value uint64
}

// grower builds random terms of three sorts over variables with known values.
type grower struct {
	*term.Builder
	random *rand.Rand
	pools  map[*term.Sort][]valued
}

var nibble, colour = term.Bits(4), term.NewEnum(3)

func (g *grower) add(t *term.Term, value uint64) {
	g.pools[t.Sort] = append(g.pools[t.Sort], valued{t, value})
}

func (g *grower) addTruth(t *term.Term, truth bool) { g.add(t, map[bool]uint64{true: 1}[truth]) }

func (g *grower) any(sort *term.Sort) valued { return g.pools[sort][g.random.IntN(len(g.pools[sort]))] }

func (g *grower) grow() {
	sort := []*term.Sort{term.Bool, nibble, colour}[g.random.IntN(3)]
	p, q, x, y, a, b, c := g.any(term.Bool), g.any(term.Bool), g.any(nibble), g.any(nibble), g.any(sort), g.any(sort), g.any(sort)
	signed := func(v valued) int8 { return int8(v.value << 4) }
	switch g.random.IntN(9) {
	case 0:
		g.add(g.And(p.Term, g.Not(q.Term)), p.value&^q.value)
	case 1:
		g.add(g.Or(p.Term, q.Term), p.value|q.value)
	case 2:
		g.addTruth(g.Eq(a.Term, b.Term), a.value == b.value)
	case 3:
		g.add(g.Ite(p.Term, a.Term, b.Term), []valued{b, a}[p.value].value)
	case 4:
		selector := []valued{g.any(colour), x}[g.random.IntN(2)]
		g.add(g.Case(selector.Term, a.Term, b.Term, c.Term), []valued{a, b, c}[min(selector.value, 2)].value)
	case 5:
		g.addTruth(g.Binary(term.OpLess, x.Term, y.Term), x.value < y.value)
		g.addTruth(g.Binary(term.OpSignedLess, x.Term, y.Term), signed(x) < signed(y))
	case 6:
		low := g.random.IntN(5)
		g.add(g.Extract(g.Concat(x.Term, y.Term), low, 4), (x.value<<4|y.value)>>low&15)
	default:
		quotient, rest := uint64(15), x.value
		if y.value != 0 {
			quotient, rest = x.value/y.value, x.value%y.value
		}
		results := []uint64{x.value + y.value, x.value - y.value, x.value * y.value, quotient, rest,
			x.value & y.value, x.value | y.value, x.value ^ y.value, x.value << y.value, x.value >> y.value}
		op := g.random.IntN(len(results))
		g.add(g.Binary(term.OpAdd+term.Op(op), x.Term, y.Term), results[op]&15)
	}
}

func TestFoldingTheEvaluatorAndTheSolverAgreeWithArithmetic(t *testing.T) {
	pool := solver.NewPool("")
	defer pool.Close()
	for seed := range uint64(60) {
		session := pool.Open(t.Context(), solver.Config{Logic: solver.BitVectors})
		g := &grower{session.Terms(), rand.New(rand.NewPCG(seed, 0)), map[*term.Sort][]valued{}}
		var evaluator term.Evaluator
		for _, sort := range []*term.Sort{term.Bool, nibble, colour} {
			size := uint64(cmp.Or(sort.Size, 12))
			for range 3 {
				variable, value, constant := g.Var(sort, int(size)), g.random.Uint64N(size), g.random.Uint64N(size)
				evaluator.Set(variable, value)
				session.Assert(g.Is(variable, value))
				g.add(variable, value)
				g.add(g.Const(sort, constant), constant)
			}
		}
		for range 150 {
			g.grow()
		}
		var faults []*term.Term
		for _, terms := range g.pools {
			for _, v := range terms {
				require.Equal(t, v.value, evaluator.Value(v.Term), "seed %d", seed)
				faults = append(faults, g.Not(g.Is(v.Term, v.value)))
			}
		}
		for want, assumption := range map[bool]*term.Term{true: g.True, false: g.Or(faults...)} {
			found, err := session.Check(assumption)
			require.NoError(t, err)
			require.Equal(t, want, found, "seed %d", seed)
		}
		session.Close()
	}
}

func TestEqualFormulasAreOnePointer(t *testing.T) {
	b := term.NewBuilder()
	p, q, r := b.BoolVar(), b.BoolVar(), b.BoolVar()
	assert.Same(t, b.And(p, b.And(q, r)), b.And(r, q, p, b.True))
	assert.Same(t, b.False, b.And(p, q, b.Not(p)))
	assert.NotSame(t, b.And(p, q), b.Or(p, q))
}
