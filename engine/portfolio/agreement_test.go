package portfolio_test

import (
	"context"
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bmc/engine/portfolio"
	"bmc/internal/testing/randwrit"
	"bmc/system/model"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the first random model to compare the engines on")
	seeds     = flag.Uint64("seeds", 1, "multiplies the number of random models")
)

// mostFair keeps the tests quick. A loop that must take dozens of fair moves can take the solver minutes.
const mostFair = 6

// provers are the methods that could settle a question before bounded search has had to.
var provers = []string{"state-equation", "invariants", "lemmas", "induction", "k-induction", "ic3", "run-length", "parallel-bmc"}

func check(t *testing.T, m *model.Model, questions []*model.Question, options portfolio.Options) []model.Answer {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	result, err := portfolio.Check(ctx, m, questions, options)
	require.NoError(t, err)
	return result.Answers
}

// agree compares the solver with explicit search on random models, for the questions that keep accepts.
func agree(t *testing.T, models uint64, options portfolio.Options, keep func(*model.Question) bool) {
	if options.Engine = portfolio.Symbolic; testing.Short() {
		models = 1 + models/15
	}
	for seed := *firstSeed; seed < *firstSeed+models**seeds; seed++ {
		shape := randwrit.Shapes[seed%uint64(len(randwrit.Shapes))]
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := randwrit.Load(t, seed, shape)
			var questions []*model.Question
			for _, q := range m.Questions {
				if keep(q) {
					// As a property, a gap or the dead end gets all the time that it needs.
					q.Role, questions = model.Property, append(questions, q)
					q.Fair = q.Fair[:min(len(q.Fair), mostFair)]
					for i := range q.Fair {
						q.Fair[i].Weak = (seed+uint64(i))%3 == 0
					}
				}
			}
			exact := check(t, m, questions, portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded})
			searched := check(t, m, questions, portfolio.Options{Engine: portfolio.Explicit, Bound: options.Bound})
			for i, got := range check(t, m, questions, options) {
				compare(t, got, searched[i], exact[i])
			}
		})
	}
}

// compare judges the solver's answer by explicit search's under the same bound, and under none.
func compare(t *testing.T, got, searched, exact model.Answer) {
	t.Helper()
	name := got.Question.Name
	require.NotEqual(t, model.Unknown, got.Verdict, "%s: %s", name, got.Reason)
	require.Equal(t, searched.Witness != nil, got.Witness != nil, "%s: whether there is a witness", name)
	if got.Verdict != model.Bounded {
		require.Equal(t, exact.Verdict, got.Verdict, name)
	}
	if got.Witness != nil && got.Shortest {
		require.LessOrEqual(t, got.Depth, searched.Depth, "%s: a shortest witness", name)
	}
	if got.Witness != nil && searched.Shortest {
		require.GreaterOrEqual(t, got.Depth, searched.Depth, name)
	}
}

func safety(q *model.Question) bool { return q.Modality == model.Never || q.Modality == model.Possible }

func liveness(q *model.Question) bool { return !safety(q) }

func all(*model.Question) bool { return true }

func TestEveryModalityIsDecidedAsExplicitSearchDecidesIt(t *testing.T) {
	agree(t, 45, portfolio.Options{Bound: model.Unbounded}, all)
}

func TestEveryModalityAgreesUnderABound(t *testing.T) {
	for _, bound := range []int{0, 2, 5} {
		t.Run(fmt.Sprint(bound), func(t *testing.T) { agree(t, 12, portfolio.Options{Bound: bound}, all) })
	}
}

func TestBoundedSearchLosesNoWitnessWithEachReductionOnAndOff(t *testing.T) {
	for name, off := range map[string][]string{
		"all on": nil, "no symmetry": {"symmetry"}, "no order": {"order"}, "no cone": {"cone"}, "bit-vectors": {"one-hot"},
		"all off": {"symmetry", "order", "cone", "one-hot", "landmarks"},
	} {
		models := uint64(18)
		if off == nil {
			models = 90
		}
		t.Run(name, func(t *testing.T) {
			agree(t, models, portfolio.Options{Bound: 7, Without: append(off, provers...)}, safety)
		})
	}
}

func TestTextbookUnrollingAgrees(t *testing.T) {
	agree(t, 12, portfolio.Options{Bound: 5, Textbook: true}, safety)
}

func TestIC3DecidesAlone(t *testing.T) {
	for name, off := range map[string][]string{
		"with help": nil, "plain": {"samples", "invariants", "symmetry", "cone"},
	} {
		t.Run(name, func(t *testing.T) {
			agree(t, 15, portfolio.Options{Bound: model.Unbounded, Without: append(off, "bmc", "state-equation", "lemmas", "induction", "k-induction", "parallel-bmc")}, safety)
		})
	}
}

func TestLivenessIsDecidedWithoutRanking(t *testing.T) {
	agree(t, 9, portfolio.Options{Bound: model.Unbounded, Without: []string{"ranking"}}, liveness)
}
