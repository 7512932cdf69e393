package formulas

import (
	"maps"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/term"
)

// A sequence has room for as many elements as it can ever have. If it is split anywhere and the pieces are joined
// again, each piece needs room for the whole, and a recursion that does so would double the room at each level.
// So lengths are also followed as sums, in which the pieces cancel, and room that can never be used is dropped.

// length is a number of elements, wherever its sequence is in use: a constant plus multiples of others' lengths.
type length struct {
	constant int
	times    map[*datum]int
}

// origin says what is known of a sequence's length: it is the first where the condition holds, and else the second.
// Without a condition there is only the first.
type origin struct {
	cond *term.Term
	ways [2]length
}

func (l length) plus(factor int, other length) length {
	sum := length{l.constant + factor*other.constant, map[*datum]int{}}
	maps.Copy(sum.times, l.times)
	for d, times := range other.times {
		if sum.times[d] += factor * times; sum.times[d] == 0 {
			delete(sum.times, d)
		}
	}
	return sum
}

func (x *executor) lengthOf(d *datum) length {
	const mostSummands = 8
	if o, known := x.origins[d]; known && o.cond == nil && len(o.ways[0].times) <= mostSummands {
		return o.ways[0]
	}
	return length{times: map[*datum]int{d: 1}}
}

// lengthIn is the length of an expression's value, which it has.
func (x *executor) lengthIn(e *tree.Expr, s state) length {
	switch e.Op {
	case tree.Concat:
		return x.lengthIn(e.Args[0], s).plus(1, x.lengthIn(e.Args[1], s))
	case tree.Drop, tree.After:
		return x.lengthIn(e.Args[0], s).plus(-1, x.lengthIn(e.Args[1], s))
	case tree.Tail, tree.WithoutLast:
		return x.lengthIn(e.Args[0], s).plus(-1, length{constant: 1})
	case tree.MakeSeq:
		return length{constant: len(e.Args)}
	}
	d, _ := x.evaluate(e, s)
	return x.lengthOf(d)
}

// most bounds a length. It looks at both ways of a condition on which several summands depend, so many times over.
func (x *executor) most(l length, splits int) int {
	bound, seen := l.constant, map[*term.Term]bool{}
	var shared *term.Term
	for d, times := range l.times {
		bound += max(times, 0) * len(d.items)
		if cond := x.origins[d].cond; cond != nil && seen[cond] && (shared == nil || cond.ID > shared.ID) {
			shared = cond
		} else {
			seen[cond] = true
		}
	}
	if shared == nil || splits == 0 {
		return bound
	}
	ways := [2]length{l, l}
	for d, times := range l.times {
		if o := x.origins[d]; o.cond == shared {
			for i := range ways {
				ways[i] = ways[i].plus(-times, x.lengthOf(d)).plus(times, o.ways[i])
			}
		}
	}
	return min(bound, max(x.most(ways[0], splits-1), x.most(ways[1], splits-1)))
}

// measured is an expression's value, with no more room than it needs if it is a sequence made of others.
func (x *executor) measured(e *tree.Expr, s state, d *datum) *datum {
	const splits = 4
	joinsOrSplits := e.Op == tree.Concat || e.Op == tree.Drop || e.Op == tree.After || e.Op == tree.Tail || e.Op == tree.WithoutLast
	if d == nil || !joinsOrSplits {
		return d
	}
	l := x.lengthIn(e, s)
	own := *truncated(d, max(0, x.most(l, splits)))
	x.origins[&own] = origin{ways: [2]length{l}}
	return &own
}

// measuredAll evaluates a list of expressions, and measures each.
func (x *executor) measuredAll(list []*tree.Expr, s state) ([]*datum, *term.Term) {
	values, defined := x.evaluateAll(list, s)
	for i, e := range list {
		values[i] = x.measured(e, s, values[i])
	}
	return values, defined
}

// measuredIte is ite that remembers the lengths of two sequences.
func (x *executor) measuredIte(cond *term.Term, then, otherwise *datum) *datum {
	d := x.ite(cond, then, otherwise)
	if d != then && d != otherwise && d.typ.Kind == types.Seq {
		x.origins[d] = origin{cond, [2]length{x.lengthOf(then), x.lengthOf(otherwise)}}
	}
	return d
}
