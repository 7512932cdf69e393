package world

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bmc/frontend/writ/sexpr"
)

// setting is where a guard is written. It decides what becomes of a name that the model lacks.
type setting uint8

const (
	inMove     setting = iota // an error, except for a type, which then has no members
	inLaw                     // an error
	inProperty                // the property does not apply
	inQuery                   // as in a move, and an unknown entity equals nothing
	inFlag                    // an error
)

// scope checks the guards and chains of one move, law, property or query.
type scope struct {
	*Checker
	setting setting
	schema  *schema
	bound   []variable

	subject *Type  // a law's, once it is met
	lacking string // the first thing that a property names and the model lacks
	faulty  bool   // whether some part could not be checked
}

// variable is a bound variable. Its type is nil if unknown.
type variable struct {
	name string
	of   *Type
}

func (c *Checker) newScope(setting setting) *scope {
	return &scope{Checker: c, setting: setting, schema: c.used}
}

func (s *scope) bind(name string, of *Type) {
	s.bound = append(s.bound, variable{name, of})
	s.world.variables = max(s.world.variables, len(s.bound))
}

// variable finds the innermost variable of a name.
func (s *scope) variable(name string) int {
	for i, v := range slices.Backward(s.bound) {
		if v.name == name && name != "" {
			return i
		}
	}
	return NoVariable
}

// lacks reports something that the model does not have.
func (s *scope) lacks(at *sexpr.Datum, format string, args ...any) {
	if s.faulty = true; s.setting != inProperty {
		s.report.Errorf(at, format, args...)
	} else if s.lacking == "" {
		s.lacking = fmt.Sprintf(format, args...)
	}
}

// guard checks a guard. A part that is wrong becomes false.
func (s *scope) guard(d *sexpr.Datum) *Guard {
	switch head := d.Head(); head {
	case "and", "or":
		parts := make([]*Guard, len(d.Items)-1)
		for i := range parts {
			parts[i] = s.guard(&d.Items[i+1])
		}
		if head == "and" {
			return junction(And, parts...)
		}
		return junction(Or, parts...)
	case "not":
		if s.shaped(d, "(not GUARD)", "a?") {
			return not(s.guard(&d.Items[1]))
		}
	case "defined":
		if s.shaped(d, "(defined CHAIN)", "aa") {
			if chain, ok := s.chain(&d.Items[1]); ok {
				return defined(chain)
			}
		}
	case "is":
		if s.shaped(d, "(is CHAIN VALUE) or (is CHAIN CHAIN)", "aaa") {
			if left, right, ok := s.pair(&d.Items[1], &d.Items[2]); ok {
				return is(left, right)
			}
		}
	case "some":
		if s.shaped(d, "(some (VARIABLE TYPE) GUARD)", "al?") && s.binder(&d.Items[1]) {
			body, last := s.guard(&d.Items[2]), len(s.bound)-1
			over := s.bound[last].of
			if s.bound = s.bound[:last]; over != nil {
				return some(last, d.Items[1].Head(), over, body)
			}
		}
	default:
		s.unexpected(d, "a guard", "and", "or", "not", "is", "defined", "some")
	}
	s.faulty = true
	return junction(Or)
}

// binder binds the variable of a (VARIABLE TYPE), if it has that shape.
func (s *scope) binder(d *sexpr.Datum) bool {
	if !s.shaped(d, "(VARIABLE TYPE)", "aa") {
		return false
	}
	name, typeName := &d.Items[0], &d.Items[1]
	inModel := s.setting == inMove || s.setting == inLaw
	if first, taken := s.names[name.Text]; taken && (inModel || first.home == s.used || first.home == s.initial) {
		s.report.Redeclared(name, first.name, first.what+", so it cannot name a variable")
	}
	over := s.schema.byName[typeName.Text]
	if over == nil {
		hint := suggest(s.Checker, typeName.Text, s.schema.byName)
		if s.setting == inMove || s.setting == inQuery {
			s.report.Warnf(typeName, "there is no type %s, so %s ranges over nothing%s", typeName, name, hint)
		} else {
			s.lacks(typeName, "there is no type %s%s", typeName, hint)
		}
	}
	s.bind(name.Text, over)
	return true
}

// pair checks a chain and the right side that it is compared with or set to.
func (s *scope) pair(leftText, rightText *sexpr.Datum) (left, right Chain, ok bool) {
	left, ok = s.chain(leftText)
	if !strings.Contains(rightText.Text, ".") {
		if ok {
			right, ok = s.literal(rightText, left.Type(), leftText)
		}
		return left, right, ok
	}
	right, rightOK := s.chain(rightText)
	if ok = ok && rightOK; ok && left.Type() != right.Type() {
		s.lacks(rightText, "%s is of type %s, but %s is of type %s", leftText, left.Type().Name, rightText, right.Type().Name)
		ok = false
	}
	return left, right, ok
}

func (s *scope) literal(d *sexpr.Datum, of *Type, chain *sexpr.Datum) (Chain, bool) {
	member, known := of.members[d.Text]
	isVariable := s.variable(d.Text) != NoVariable
	if known && isVariable {
		s.report.Warnf(d, "%s here is the value of type %s, not the variable", d, of.Name)
	}
	if known || of.Open && s.schema != s.used { // only the used schema has entities to check against
		return constant(of, member), true
	}
	var problem string
	switch {
	case isVariable:
		problem = fmt.Sprintf("the variable %s cannot stand alone on the right; put it on the left, or compare two chains", d)
	case d.Text == "vacant":
		problem = fmt.Sprintf("vacant is no value here; use (not (defined %s)) or (vacate %s)", chain, chain)
	default:
		problem = fmt.Sprintf("%s is not a member of %s, the type of %s%s", d, of.Name, chain,
			s.report.Suggest(d.Text, func() []string { return of.Members }))
	}
	if s.setting == inQuery && of.Open {
		s.report.Warnf(d, "%s", problem)
	} else {
		s.lacks(d, "%s", problem)
	}
	return Chain{}, false
}

func (s *scope) chain(d *sexpr.Datum) (Chain, bool) {
	text := d.Text
	if text == "" || text[0] == '.' || text[len(text)-1] == '.' || strings.Contains(text, "..") {
		s.report.Errorf(d, "the chain %s has an empty segment", d)
		return Chain{}, false
	}
	root, rest, _ := strings.Cut(text, ".")
	chain := s.root(d, root)
	for chain.Root != nil && rest != "" {
		var name string
		name, rest, _ = strings.Cut(rest, ".")
		at := chain.Type()
		arrow := at.arrows[name]
		if arrow == nil {
			s.lacks(d, "type %s has no arrow %s%s", at.Name, name, suggest(s.Checker, name, at.arrows))
			return Chain{}, false
		}
		chain.Arrows = append(chain.Arrows, arrow)
	}
	return chain, chain.Root != nil
}

// root starts a chain. The chain has no Root if the name is wrong or its type is unknown.
func (s *scope) root(d *sexpr.Datum, name string) Chain {
	if v := s.variable(name); v != NoVariable {
		return Chain{Root: s.bound[v].of, Variable: v}
	}
	t, e := s.schema.byName[name], s.initial.byName[name]
	switch {
	case s.setting != inLaw && e != nil:
		return constant(e.of, e.member)
	case s.setting != inLaw && t != nil:
		s.lacks(d, "%s is a type, but a chain starts at an entity or a variable, as in (some (x %s) ...)", name, name)
	case s.setting != inLaw:
		s.lacks(d, "there is no entity or variable %s%s", name, s.report.Suggest(name, s.rootNames))
	case t == nil:
		s.lacks(d, "a law's chains start at its subject type or at a variable, and %s is neither%s", name, suggest(s.Checker, name, s.schema.byName))
	case s.subject != nil && s.subject != t:
		s.lacks(d, "a law has one subject, but this one has both %s and %s; bind one with (some (x %s) ...)", s.subject.Name, name, name)
	default:
		s.subject = t
		return Chain{Root: t, Variable: 0}
	}
	return Chain{}
}

func (s *scope) rootNames() []string {
	var names []string
	for _, v := range s.bound {
		names = append(names, v.name)
	}
	return append(names, slices.Sorted(maps.Keys(s.initial.byName))...)
}
