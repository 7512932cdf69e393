package syntax

// group is what the parser must know of a bracket before it enters: a parenthesis may hold a type or an expression,
// and braces a list or a comprehension.
type group struct {
	// length counts its tokens, with both brackets. It is 0 if the parenthesis is never closed.
	length int
	// isType says that an arrow or a range comes outside braces, and before any word that brings a type into an
	// expression. Decided says that one or the other has come.
	isType, decided bool
	// hasBar says that a | comes outside all inner brackets.
	hasBar bool
}

// groups describes the group that each "(" or "{" opens, in one pass.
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
		case t.is("|") || t.isDoubleBar():
			open[len(open)-1].hasBar = true
		case t.is("->", "..", "ALL", "EXISTS", "IS", `\`, "=>"):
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

// isDoubleBar reports whether a token is ||, which is a slip anywhere but in a comprehension.
func (t token) isDoubleBar() bool {
	return t.kind == badToken && t.text == respelt("||", foreignSymbols["||"])
}
