package world

import (
	"math/bits"
	"slices"

	"bmc/frontend/writ/sexpr"
	"bmc/system/model"
	"bmc/system/source"
)

// Claims is a checked claims file.
type Claims struct {
	Properties        []*Property
	Queries           []*Query
	Unadmitted, Stale []model.Admission
}

// Property is a claim about a guard.
type Property struct {
	Name, Text string
	Pos        source.Pos
	// Keyword is the modality as it is written.
	Keyword  string
	Modality model.Modality
	Guard    *Guard
	Fair     []model.Fairness
	Show     []*Query
	// Lacking says why the property does not apply to the model, if it does not.
	Lacking string
}

// Query asks for the bindings of some variables that satisfy a guard.
type Query struct {
	Name    string
	Columns []string

	ranges []*Type
	// stages has the guard's conjuncts, the i-th those that can be tested once i variables are bound.
	stages []*Guard
}

var (
	claimsWords = []string{"property", "query", "accept"}
	modalities  = map[string]model.Modality{
		"never": model.Never, "possible": model.Possible, "live": model.Live, "inevitable": model.Inevitable,
	}
)

// Claims checks a claims file against the model.
func (c *Checker) Claims(entries []sexpr.Entry) *Claims {
	claims, queries := &Claims{}, map[string]*Query{}
	var properties, accepts []*sexpr.Datum
	for i := range entries {
		switch d := &entries[i].Datum; {
		case d.Head() == "property":
			properties = append(properties, d)
		case d.Head() == "accept":
			accepts = append(accepts, d)
		case d.Head() == "query":
			if q := c.query(d); q != nil {
				if claims.Queries = append(claims.Queries, q); queries[q.Name] != nil {
					c.report.Warnf(&d.Items[1], "an earlier query is also called %s, and (show ...) means that one", &d.Items[1])
				} else {
					queries[q.Name] = q
				}
			}
		case !slices.Contains(modelWords, d.Head()):
			c.unexpected(d, "a property, a query or an accept", append(claimsWords, "load", "form")...)
		case !entries[i].Loaded:
			c.report.Errorf(d, "(%s ...) belongs in a model, not in a claims file", d.Head())
		}
	}
	named := map[string]bool{}
	for _, d := range properties {
		if p := c.property(d, queries); p != nil {
			if named[p.Name] {
				c.report.Warnf(&d.Items[1], "an earlier property is also called %s", &d.Items[1])
			}
			claims.Properties, named[p.Name] = append(claims.Properties, p), true
		}
	}
	claims.Unadmitted, claims.Stale = c.admissions(accepts)
	return claims
}

// Flag checks a guard that was given on its own, as a property with the modality that a keyword names.
func (c *Checker) Flag(name, keyword, text string, d *sexpr.Datum) *Property {
	p := &Property{Name: name, Pos: d.Site(), Text: text, Keyword: keyword, Modality: modalities[keyword], Guard: c.newScope(inFlag).guard(d)}
	c.sized = append(c.sized, sized{text: d, guard: p.Guard})
	return p
}

// Chain checks a chain that was given on its own.
func (c *Checker) Chain(d *sexpr.Datum) Chain {
	chain, _ := c.newScope(inFlag).chain(d)
	return chain
}

func (c *Checker) property(d *sexpr.Datum, queries map[string]*Query) *Property {
	const usage = `(property NAME ["TEXT"] (MODALITY GUARD) [(show QUERY...)])`
	if !c.shaped(d, usage, "aa?*") {
		return nil
	}
	p, rest := &Property{Name: d.Items[1].Text, Pos: d.Site()}, d.Items[2:]
	if !rest[0].IsList {
		p.Text, rest = rest[0].Text, rest[1:]
	}
	if len(rest) == 0 || len(rest) > 2 {
		c.report.Errorf(d, "expected %s", usage)
		return nil
	}
	c.modality(p, &rest[0])
	if len(rest) == 2 {
		for _, name := range c.listed(&rest[1], "show", "(show QUERY...)") {
			p.Show = append(p.Show, lookUp(c, name, "query", queries))
		}
	}
	return p
}

func (c *Checker) modality(p *Property, d *sexpr.Datum) {
	var known bool
	p.Keyword = d.Head()
	if p.Modality, known = modalities[p.Keyword]; !known {
		c.unexpected(d, "never, possible, live or inevitable", "never", "possible", "live", "inevitable")
		return
	}
	hasFair := p.Modality == model.Inevitable && len(d.Items) > 2
	if !hasFair && !c.shaped(d, "("+p.Keyword+" GUARD); only inevitable takes a (fair MOVE...) after it", "a?") {
		return
	}
	s := c.newScope(inProperty)
	p.Guard = s.guard(&d.Items[1])
	p.Fair = s.fairness(d.Items[2:])
	if p.Lacking = s.lacking; p.Lacking == "" {
		c.sized = append(c.sized, sized{text: d, guard: p.Guard})
	}
}

// fairness checks lists of (fair MOVE...) and (weak-fair MOVE...). A move that is in both is strongly fair.
func (s *scope) fairness(lists []sexpr.Datum) (all []model.Fairness) {
	listed := map[string]int{}
	for i := range lists {
		word := "fair"
		if lists[i].Head() == "weak-fair" {
			word = "weak-fair"
		}
		for _, name := range s.listed(&lists[i], word, "("+word+" MOVE...)") {
			fair := model.Fairness{Name: name.Text, Weak: word != "fair"}
			if at, again := listed[name.Text]; again {
				all[at].Weak = all[at].Weak && fair.Weak
				continue
			}
			if index, exists := s.moves[name.Text]; exists {
				fair.Moves, fair.Edges = []int{index}, []int{index}
				if s.world.Moves[index].IsGap {
					s.report.Warnf(name, "%s has a gap, so no loop takes it, and fairness to it discards every loop that offers it", name)
				}
			} else {
				s.lacks(name, "there is no move named %s%s", name, suggest(s.Checker, name.Text, s.moves))
			}
			listed[name.Text], all = len(all), append(all, fair)
		}
	}
	return all
}

// listed returns the names in a (WORD NAME+).
func (c *Checker) listed(d *sexpr.Datum, word, usage string) (names []*sexpr.Datum) {
	if d.Head() != word {
		c.unexpected(d, usage, word)
	} else if c.shaped(d, usage, "aa*") {
		for i := 1; i < len(d.Items); i++ {
			if c.atom(&d.Items[i], "a name") {
				names = append(names, &d.Items[i])
			}
		}
	}
	return names
}

func (c *Checker) query(d *sexpr.Datum) *Query {
	if !c.shaped(d, "(query NAME (where (VARIABLE TYPE)...) GUARD)", "aal?") {
		return nil
	}
	q, where, s := &Query{Name: d.Items[1].Text}, &d.Items[2], c.newScope(inQuery)
	if where.Head() != "where" {
		c.unexpected(where, "(where (VARIABLE TYPE)...)", "where")
		return q
	}
	if len(where.Items) > sexpr.MaxNesting {
		c.report.Errorf(where, "the query has more variables than the limit on nesting, %d", sexpr.MaxNesting)
		return q
	}
	for i := 1; i < len(where.Items); i++ {
		s.binder(&where.Items[i])
	}
	for _, v := range s.bound {
		if v.of == nil {
			v.of = &Type{}
		}
		q.Columns, q.ranges = append(q.Columns, v.name), append(q.ranges, v.of)
	}
	stages := make([][]*Guard, len(q.ranges)+1)
	for _, part := range conjuncts(nil, s.guard(&d.Items[3])) {
		stage := bits.Len64(uint64(part.free))
		if stage > lastBit {
			stage = len(q.ranges)
		}
		stages[stage] = append(stages[stage], part)
	}
	for _, parts := range stages {
		q.stages = append(q.stages, junction(And, parts...))
	}
	c.sized = append(c.sized, sized{text: d, query: q})
	return q
}

// admissions holds the accepts against the moves that can break each law. In an accept, "" stands for
// every unnamed move.
func (c *Checker) admissions(accepts []*sexpr.Datum) (unadmitted, stale []model.Admission) {
	asAccepted := func(move *Move, law *Law) model.Admission {
		if move.Unnamed {
			return model.Admission{Law: law.Name}
		}
		return model.Admission{Move: move.Name, Law: law.Name}
	}
	laws, canBreak, accepted := map[string]bool{}, map[model.Admission]bool{}, map[model.Admission]bool{}
	for _, law := range c.world.Laws {
		laws[law.Name] = true
		for _, move := range law.Breakers {
			canBreak[asAccepted(move, law)] = true
		}
	}
	anyUnnamed := len(c.moves) < len(c.world.Moves)
	for _, d := range accepts {
		if !c.shaped(d, "(accept MOVE LAW...)", "aaa*") {
			continue
		}
		names := c.listed(d, "accept", "")
		move := names[0]
		if _, exists := c.moves[move.Text]; !exists && (move.Text != "" || !anyUnnamed) {
			c.report.Warnf(move, "there is no move named %s, so this accepts nothing%s", move, suggest(c, move.Text, c.moves))
			continue
		}
		for _, law := range names[1:] {
			pair := model.Admission{Move: move.Text, Law: law.Text}
			if !laws[law.Text] {
				c.report.Warnf(law, "there is no law %s, so this accepts nothing%s", law, suggest(c, law.Text, laws))
			} else if !canBreak[pair] && !accepted[pair] {
				stale = append(stale, pair)
			}
			accepted[pair] = true
		}
	}
	for _, law := range c.world.Laws {
		for _, move := range law.Breakers {
			if !accepted[asAccepted(move, law)] {
				unadmitted = append(unadmitted, model.Admission{Move: move.Name, Law: law.Name})
			}
		}
	}
	return unadmitted, stale
}
