package syntax

// group is what the parser must know of a parenthesis before it enters: it may hold a type or an expression.
type group struct {
	// length counts its tokens, with both brackets. It is 0 if the parenthesis is never closed.
	length int
	// isType says that an arrow or a range comes outside braces, and before any word that brings a type into an
	// expression. Decided says that one or the other has come.
	isType, decided bool
}

// groups describes the parenthesis that each "(" opens, in one pass.
func groups(tokens []token) map[int]group {
	type opened struct {
		group
		at int
	}
	found, open := map[int]group{}, []opened{{}}
	decide := func(isType bool) {
		if inner := &open[len(open)-1]; !inner.decided {
			inner.isType, inner.decided = isType, true
		}
	}
	for i, t := range tokens {
		switch {
		case t.is("(", "{"):
			open = append(open, opened{at: i})
		case t.is("->", "..", "ALL", "EXISTS", "IS"):
			decide(t.is("->", ".."))
		case t.is(")", "}") && len(open) > 1:
			closed := open[len(open)-1]
			open, closed.length = open[:len(open)-1], i-closed.at+1
			if found[closed.at] = closed.group; closed.decided && t.is(")") {
				decide(closed.isType)
			}
		}
	}
	return found
}
