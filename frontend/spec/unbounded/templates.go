package unbounded

import (
	"fmt"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/logic"
	"bmc/system/model"
)

// round is Theory.Guesses. After the claims come comparisons and clauses of two conditions, and then comparisons under
// a condition.
func (g *guesser) round(number int) []model.Statement {
	var guesses []place
	switch number {
	case 0:
		return g.claimed()
	case 1:
		guesses = slices.Concat(g.comparisons(), g.distinctions(), g.clauses())
	case 2:
		literals := g.literals()
		for _, comparison := range g.comparisons() {
			for _, condition := range literals {
				if len(guesses) < mostGuesses && g.narrows(condition, comparison) {
					guesses = append(guesses, joined(condition.given(condition.Statement), comparison, comparison.Text, comparison.Term))
				}
			}
		}
	default:
		return nil
	}
	statements := []model.Statement{}
	for _, guess := range guesses[:min(len(guesses), mostGuesses)] {
		if len(guess.binders) <= 2 {
			statements = append(statements, g.closed(guess))
		}
	}
	return statements
}

// narrows reports whether a comparison says anything new under a condition.
func (g *guesser) narrows(condition, comparison place) bool {
	if condition.thread == nil {
		return !slices.Contains(comparison.guards, condition.Statement)
	}
	there := g.Giving([]*logic.Term{g.now[condition.thread.Counter].term}, []*logic.Term{g.Number(int64(condition.point))})
	return !condition.denied && !slices.ContainsFunc(comparison.guards, func(guard model.Statement) bool {
		return guard == condition.Statement || there(guard.Term) == g.False
	})
}

// claimed has the module's own claims.
func (g *guesser) claimed() []model.Statement {
	statements := []model.Statement{}
	for _, claim := range g.program.Claims {
		text := claim.Text
		switch {
		case claim.Possible:
			text = "~(" + text + ")"
		case claim.Kind != tree.Invariant:
			text = claim.Description
		}
		if g.claims[claim] != nil {
			statements = append(statements, model.Statement{Text: claim.Name + ": " + text, Term: g.claims[claim]})
		}
	}
	return statements
}

// literals has each condition, and then the negation of each.
func (g *guesser) literals() []place {
	literals := slices.Clone(g.conditions)
	for _, p := range g.conditions {
		p.denied = true
		literals = append(literals, p.then("~("+p.Text+")", nil, g.Not(p.Term)))
	}
	return literals
}

func (g *guesser) clauses() (clauses []place) {
	literals := g.literals()
	for i, x := range literals {
		clauses = append(clauses, x)
		for _, y := range literals[:i] {
			if (x.thread == nil || x.thread != y.thread) && len(clauses) < mostGuesses {
				clauses = append(clauses, joined(x, y, y.Text+` \/ `+x.Text, g.Or(y.Term, x.Term)))
			}
		}
	}
	return clauses
}

func (g *guesser) comparisons() (comparisons []place) {
	for i, x := range g.quantities {
		for _, n := range g.numbers {
			if x.of.Kind == types.Int {
				comparisons = append(comparisons,
					x.then(fmt.Sprint(x.Text, " >= ", n), nil, g.AtMost(g.Number(n), x.Term)),
					x.then(fmt.Sprint(x.Text, " <= ", n), nil, g.AtMost(x.Term, g.Number(n))))
			}
		}
		for _, y := range g.quantities[:i] {
			if types.Same(x.of, y.of) && x.Term != y.Term && len(comparisons) < mostGuesses {
				comparisons = append(comparisons, g.relations(y, x)...)
			}
		}
	}
	return comparisons
}

func (g *guesser) relations(x, y place) []place {
	related := func(operator string, term *logic.Term) place { return joined(x, y, x.Text+operator+y.Text, term) }
	differ := related(" # ", g.Not(g.Equal(x.Term, y.Term)))
	if x.of.Kind != types.Int {
		return []place{differ, related(" = ", g.Equal(x.Term, y.Term))}
	}
	return []place{
		differ, related(" <= ", g.AtMost(x.Term, y.Term)), related(" >= ", g.AtMost(y.Term, x.Term)),
		related(" < ", g.Less(x.Term, y.Term)), related(" > ", g.Less(y.Term, x.Term)),
	}
}

// distinctions say that no two keys of one collection have the same value, or both have a condition, and that a
// sequence is in order.
func (g *guesser) distinctions() (distinctions []place) {
	twins := &guesser{translator: g.translator, keys: g.keys}
	own := &guesser{translator: g.translator, keys: g.keys}
	for _, v := range g.changing {
		if v.Thread == nil && !v.Heap {
			at := place{Statement: model.Statement{Text: v.Name}, of: v.Type}
			own.explore(at, *g.now[v], 0)
			twins.explore(at, *g.now[v], 1)
		}
	}
	others := slices.Concat(twins.quantities, twins.conditions)
	for i, x := range slices.Concat(own.quantities, own.conditions) {
		if len(x.binders) != 1 {
			continue
		}
		y := others[i]
		first, second := x.binders[0], y.binders[0]
		apart := model.Statement{Text: first.name + " # " + second.name, Term: g.Not(g.equal(first.of, first.key, second.key))}
		if x.Term.Sort == logic.Bool {
			distinctions = append(distinctions, joined(x, y, "~("+x.Text+` /\ `+y.Text+")", g.Not(g.And(x.Term, y.Term))).given(apart))
			continue
		}
		if first.of.Kind == types.Int {
			apart = model.Statement{Text: first.name + " < " + second.name, Term: g.Less(first.key.term, second.key.term)}
		}
		for _, relation := range g.relations(x, y) {
			distinctions = append(distinctions, relation.given(apart))
		}
	}
	return distinctions
}
