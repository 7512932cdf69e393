package unbounded

import (
	"fmt"
	"slices"
	"strings"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/logic"
	"bmc/system/model"
)

// mostGuesses is the most in one round.
const mostGuesses = 3000

// place is a part of the state, such as x, r.f or m(k), or else a condition on such parts.
type place struct {
	model.Statement
	of *types.Type
	// binders has the keys on the way to it, and guards what must hold for it to be there.
	binders []binder
	guards  []model.Statement
	// A condition may be that a thread rests at a point. Denied marks the negation of any condition.
	thread *tree.Thread
	point  int
	denied bool
}

// binder is a key. Collections whose keys have one type share it, so that a guess can relate them key by key.
type binder struct {
	name      string
	of        *types.Type
	key       datum
	variables []*logic.Term
}

// guesser fills templates with the parts of a state (Flanagan and Leino): small clauses over its conditions, and over
// comparisons of its scalars with each other and with the module's numbers.
type guesser struct {
	*translator
	keys map[string]binder
	// quantities are the parts that are no truth values, and conditions those that are, with whether a key is there, which
	// member a union holds and where a thread rests.
	quantities, conditions []place
	numbers                []int64
}

func (t *translator) newGuesser() *guesser {
	g := &guesser{translator: t, keys: map[string]binder{}, numbers: []int64{0, 1}}
	for _, v := range t.program.Globals {
		at := place{Statement: model.Statement{Text: v.Name}, of: v.Type}
		switch {
		case v.Heap:
		case v.Thread == nil:
			g.explore(at, *t.now[v], 0)
		case !slices.Contains(t.changing, v):
		case v == v.Thread.Counter:
			for i := range v.Thread.Points {
				g.conditions = append(g.conditions, place{Statement: g.rests(v.Thread, i), thread: v.Thread, point: i})
			}
		default:
			var points []int
			for i, point := range v.Thread.Points {
				if slices.Contains(point.Kept, v) {
					points = append(points, i)
				}
			}
			at.guards = []model.Statement{g.rests(v.Thread, points...)}
			g.explore(at, *t.now[v], 0)
		}
	}
	g.findLiterals()
	return g
}

func (g *guesser) rests(thread *tree.Thread, points ...int) model.Statement {
	texts, cases := make([]string, len(points)), make([]*logic.Term, len(points))
	for i, point := range points {
		texts[i], cases[i] = fmt.Sprint(point), g.is(*g.now[thread.Counter], point)
	}
	if len(points) == 1 {
		return model.Statement{Text: thread.Counter.Name + " = " + texts[0], Term: cases[0]}
	}
	return model.Statement{Text: thread.Counter.Name + " IN {" + strings.Join(texts, ", ") + "}", Term: g.Or(cases...)}
}

// findLiterals adds the first few numbers and strings that the module's commands have.
func (g *guesser) findLiterals() {
	const most = 6
	bodies := append(g.program.Bodies(tree.Site{Kind: tree.Steps}), g.program.Init)
	doubts, texts := map[*tree.Cmd]bool{}, map[string]bool{}
	tree.EachCommand(bodies, func(c *tree.Cmd) {
		if g.isDoubt(c) && c.Verb == tree.Sequence {
			doubts[c.Parts[0]] = true
		}
		if doubts[c] || c.Verb == tree.Assign && c.Var.Thread != nil {
			return
		}
		for _, operand := range c.Operands() {
			operand.Any(func(e *tree.Expr) bool {
				switch {
				case e.Op != tree.Literal:
				case e.Type.Kind == types.Int && len(g.numbers) < most && !slices.Contains(g.numbers, e.Value.Number):
					g.numbers = append(g.numbers, e.Value.Number)
				case e.Type.Kind == types.String && len(texts) < most:
					if text := g.program.Printer().Text(e.Type, e.Value); !texts[text] {
						texts[text], g.quantities = true, append(g.quantities, place{}.then(text, e.Type, g.literal(e.Type, e.Value).term))
					}
				}
				return false
			})
		}
	})
}

func (p place) then(text string, of *types.Type, term *logic.Term) place {
	p.Text, p.of, p.Term = text, of, term
	return p
}

func (p place) given(guard model.Statement) place {
	p.guards = append(slices.Clip(p.guards), guard)
	return p
}

// explore finds the places within a value. Twin tells the keys from those of another walk over the same value.
func (g *guesser) explore(at place, d datum, twin int) {
	of := at.of
	condition := func(text string, term *logic.Term) place {
		if _, settled := term.Number(); !settled {
			g.conditions = append(g.conditions, at.then(text, nil, term))
		}
		return at.given(model.Statement{Text: text, Term: term})
	}
	switch of.Kind {
	case types.Null, types.Ref:
	case types.Bool:
		condition(at.Text, d.term)
	case types.Record:
		for i, part := range of.Parts {
			g.explore(at.then(at.Text+"."+of.Fields[i], part, nil), d.parts[i], twin)
		}
	case types.Union:
		for i, part := range of.Parts {
			g.explore(condition(fmt.Sprintf("%s IS %v", at.Text, part), g.is(d, i)).then(at.Text, part, nil), d.parts[i], twin)
		}
	case types.Seq:
		g.explore(at.then(at.Text+".size", types.IntType, nil), datum{term: d.term}, twin)
		i := g.bind(&at, "i", types.IntType, twin)
		at = at.given(model.Statement{Text: fmt.Sprintf(`0 <= %s /\ %[1]s < %s.size`, i, at.Text), Term: g.indexes(d, at.key().term)})
		g.explore(at.then(at.Text+"("+i+")", of.Elem, nil), d.index(at.key().term), twin)
	case types.Set, types.Func:
		k := g.bind(&at, "k", of.Key, twin)
		entry, text := g.entry(of, d, at.key()), k+" IN "+at.Text
		if of.Kind == types.Func {
			text = at.Text + "!" + k
		}
		there := condition(text, entry.term)
		g.explore(there.then(k, of.Key, nil), at.key(), twin)
		if of.Kind == types.Func {
			g.explore(there.then(at.Text+"("+k+")", of.Elem, nil), entry.parts[0], twin)
		}
	default:
		if !of.IsEnum() {
			if _, settled := d.term.Number(); !settled {
				g.quantities = append(g.quantities, at.then(at.Text, of, d.term))
			}
			return
		}
		for i, name := range of.Fields {
			condition(at.Text+" = "+name, g.is(d, i))
		}
	}
}

// bind adds a key to the way to a place, and returns its name.
func (g *guesser) bind(at *place, letter string, of *types.Type, twin int) string {
	id := fmt.Sprint(letter, of, len(at.binders), twin)
	if _, known := g.keys[id]; !known {
		key, variables := g.variable(of, letter)
		g.keys[id] = binder{fmt.Sprint(letter, len(g.keys)+1), of, key, variables}
	}
	at.binders = append(slices.Clip(at.binders), g.keys[id])
	return g.keys[id].name
}

// key is the last on the way to a place.
func (p place) key() datum { return p.binders[len(p.binders)-1].key }

// joined is a condition that speaks of two places.
func joined(x, y place, text string, term *logic.Term) place {
	x = x.then(text, nil, term)
	for _, b := range y.binders {
		if !slices.ContainsFunc(x.binders, func(own binder) bool { return own.name == b.name }) {
			x.binders = append(slices.Clip(x.binders), b)
		}
	}
	for _, guard := range y.guards {
		if !slices.Contains(x.guards, guard) {
			x = x.given(guard)
		}
	}
	return x
}

// closed says that a condition holds wherever it has a meaning.
func (g *guesser) closed(p place) model.Statement {
	var guards, binders []string
	var variables []*logic.Term
	for _, guard := range p.guards {
		guards, p.Term = append(guards, guard.Text), g.Implies(guard.Term, p.Term)
	}
	if guards != nil {
		p.Text = strings.Join(guards, ` /\ `) + " ==> " + p.Text
	}
	for _, b := range p.binders {
		binders, variables = append(binders, fmt.Sprintf("%s: %v", b.name, b.of)), append(variables, b.variables...)
	}
	if binders != nil {
		p.Text = "(ALL " + strings.Join(binders, ", ") + " | " + p.Text + ")"
	}
	return model.Statement{Text: p.Text, Term: g.ForAll(variables, p.Term)}
}

// measures has the integers that are always there, and for each point of a thread whether it rests there.
func (g *guesser) measures() (measures []model.Statement) {
	for _, p := range g.quantities {
		if p.of.Kind == types.Int && p.guards == nil {
			measures = append(measures, p.Statement)
		}
	}
	for _, p := range g.conditions {
		if p.guards == nil && p.binders == nil {
			measures = append(measures, model.Statement{Text: "(" + p.Text + " => 1 [*] 0)", Term: g.If(p.Term, g.Number(1), g.Number(0))})
		}
	}
	return measures
}
