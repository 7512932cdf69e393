package allscopes

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"bmc/system/logic"
	"bmc/system/model"
)

// equations are all the linear ones that some measures satisfy in each state seen so far.
type equations struct {
	*logic.Builder
	measures []model.Statement
	// rows has a factor for each measure and then a constant, which sum to zero.
	rows [][]*big.Int
}

// newEquations returns those of no state at all, which include 1 = 0.
func newEquations(b *logic.Builder, measures []model.Statement) *equations {
	const most = 100
	e := &equations{Builder: b, measures: measures[:min(len(measures), most)]}
	for i := 0; len(measures) > 0 && i <= len(e.measures); i++ {
		row := make([]*big.Int, len(e.measures)+1)
		for j := range row {
			row[j] = new(big.Int)
		}
		row[i].SetInt64(1)
		e.rows = append(e.rows, row)
	}
	return e
}

// admit weakens the equations to fit one more state, and reports whether it had to. One that the state breaks is spent
// to mend the others.
func (e *equations) admit(values []int64) bool {
	values = append(slices.Clip(values), 1)
	excess := func(row []*big.Int) *big.Int {
		sum := new(big.Int)
		for i, factor := range row {
			sum.Add(sum, new(big.Int).Mul(factor, big.NewInt(values[i])))
		}
		return sum
	}
	slices.SortStableFunc(e.rows, func(a, b []*big.Int) int { return cmp.Compare(weight(a), weight(b)) })
	spent := slices.IndexFunc(e.rows, func(row []*big.Int) bool { return excess(row).Sign() != 0 })
	if spent < 0 {
		return false
	}
	pivot, scale := e.rows[spent], excess(e.rows[spent])
	e.rows = slices.Delete(e.rows, spent, spent+1)
	for _, row := range e.rows {
		if own, common := excess(row), new(big.Int); own.Sign() != 0 {
			for i, factor := range row {
				common.GCD(nil, nil, common, factor.Sub(factor.Mul(factor, scale), new(big.Int).Mul(pivot[i], own)))
			}
			for _, factor := range row {
				factor.Quo(factor, common)
			}
		}
	}
	e.rows = slices.DeleteFunc(e.rows, func(row []*big.Int) bool {
		return slices.ContainsFunc(row, func(factor *big.Int) bool { return factor.BitLen() > 62 })
	})
	return true
}

// weight counts the measures in an equation.
func weight(row []*big.Int) (count int) {
	for _, factor := range row[:len(row)-1] {
		count += factor.Sign() * factor.Sign()
	}
	return count
}

// holdOf says that some terms, one for each measure, satisfy all the equations.
func (e *equations) holdOf(values []*logic.Term) *logic.Term {
	each := make([]*logic.Term, len(e.rows))
	for i, row := range e.rows {
		each[i] = e.formula(row, values)
	}
	return e.And(each...)
}

func (e *equations) formula(row []*big.Int, values []*logic.Term) *logic.Term {
	sum := e.Number(row[len(values)].Int64())
	for i, value := range values {
		if row[i].Sign() != 0 {
			sum = e.Plus(sum, e.Times(row[i].Int64(), value))
		}
	}
	return e.Equal(sum, e.Number(0))
}

// statements writes each equation with its positive parts on the left, and the others on the right.
func (e *equations) statements() (statements []model.Statement) {
	for _, row := range e.rows {
		sides := map[int][]string{}
		for i, factor := range row {
			text := fmt.Sprint(new(big.Int).Abs(factor))
			if i < len(e.measures) {
				text = strings.TrimPrefix(text+" * ", "1 * ") + e.measures[i].Text
			}
			sides[factor.Sign()] = append(sides[factor.Sign()], text)
		}
		text := cmp.Or(strings.Join(sides[1], " + "), "0") + " = " + cmp.Or(strings.Join(sides[-1], " + "), "0")
		statements = append(statements, model.Statement{Text: text, Term: e.formula(row, terms(e.measures))})
	}
	return statements
}
