package syntax

// softKeywords has the words that are keywords only before a token of the right kind, so that a module may use
// them as names.
var softKeywords = map[string]func(next token) bool{
	"IMPLEMENTS": isName, "ABSTRACTION": isName, "EVENTUALLY": startsExpr, "LIVE": startsExpr, "FAIR": isName, "NEVER": isName,
	"AT": isName, "ASSERT": startsExpr, "IF": startsCommand, "FI": func(token) bool { return true },
	"ENUM": func(next token) bool { return next.is("[") },
}

func isName(t token) bool { return t.kind == nameToken }

func startsExpr(t token) bool {
	return t.kind == nameToken || t.kind == numberToken || t.kind == stringToken || t.is("(", "{", "~", "-") || t.isConstructor()
}

func startsCommand(t token) bool {
	return startsExpr(t) || t.is("SKIP", "RET", "RAISE", "<<", "BEGIN", "DO", "VAR")
}

// promote makes keywords of the soft ones among some tokens, except those that the tokens declare as names.
func promote(tokens []token) {
	var soft []int
	declared := map[string]bool{}
	for i, t := range tokens {
		if t.kind != nameToken || softKeywords[t.text] == nil || i > 0 && tokens[i-1].is(".") {
			continue
		}
		soft = append(soft, i)
		if tokens[i+1].is(":", ":=", "=", ",", "]") || i > 0 && tokens[i-1].is("MODULE", "VAR", "FUNC", "APROC", "PROC", "RAISE") {
			declared[t.text] = true
		}
	}
	for _, i := range soft {
		if word := tokens[i].text; !declared[word] && softKeywords[word](tokens[i+1]) {
			tokens[i].kind = symbolToken
		}
	}
}
