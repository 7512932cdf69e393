package world

import (
	"slices"

	"bmc/frontend/writ/sexpr"
)

type schema struct {
	text, name *sexpr.Datum
	types      []*Type
	byName     map[string]*Type
	arrowNames map[string]bool
	equations  []*sexpr.Datum
}

func (c *Checker) schema(d *sexpr.Datum) *schema {
	if !c.shaped(d, "(schema NAME TYPE-OR-EQUATION...)", "aa*") {
		return nil
	}
	s := &schema{text: d, name: &d.Items[1], byName: map[string]*Type{}, arrowNames: map[string]bool{}}
	if c.declare(s.name, "a schema", s) {
		c.schemas[s.name.Text] = s
	}
	var bodies [][]sexpr.Datum
	for i := 2; i < len(d.Items); i++ {
		switch item := &d.Items[i]; item.Head() {
		case "type":
			if c.shaped(item, "(type NAME (VALUE...)) or (type NAME ARROW...)", "aa*") {
				c.declare(&item.Items[1], "a type", s)
				t := &Type{Name: item.Items[1].Text, Index: len(s.types), members: map[string]int{}, arrows: map[string]*Arrow{}}
				s.types, s.byName[t.Name], bodies = append(s.types, t), t, append(bodies, item.Items[2:])
			}
		case "equation":
			if c.shaped(item, "(equation NAME GUARD)", "aa?") {
				c.declare(&item.Items[1], "a law", s)
				s.equations = append(s.equations, item)
			}
		default:
			c.unexpected(item, "a type or an equation", "type", "equation")
		}
	}
	// Bodies come second, since an arrow may name a type that is declared later.
	for i, body := range bodies {
		if len(body) == 1 && body[0].IsList && body[0].Head() != "arrow" {
			c.enumeration(s.types[i], body[0].Items)
			continue
		}
		s.types[i].Open = true
		for j := range body {
			c.arrow(s, s.types[i], &body[j])
		}
	}
	return s
}

func (t *Type) add(member *sexpr.Datum) int {
	t.members[member.Text] = len(t.Members)
	t.Members, t.Declarations = append(t.Members, member.Text), append(t.Declarations, member)
	return len(t.Members) - 1
}

func (c *Checker) enumeration(t *Type, values []sexpr.Datum) {
	for i := range values {
		value := &values[i]
		if _, repeated := t.members[value.Text]; repeated {
			c.report.Errorf(value, "type %s already has the value %s", t.Name, value)
		} else if c.atom(value, "the name of a value") {
			t.add(value)
		}
	}
}

func (c *Checker) arrow(s *schema, owner *Type, d *sexpr.Datum) {
	const usage = "(arrow NAME (to TYPE) [fixed] [vacatable])"
	if d.Head() != "arrow" {
		c.unexpected(d, "an arrow", "arrow")
		return
	}
	if !c.shaped(d, usage, "aa*") {
		return
	}
	arrow := &Arrow{Name: d.Items[1].Text, Owner: owner}
	var target *sexpr.Datum
	for i := 2; i < len(d.Items); i++ {
		switch flag := &d.Items[i]; {
		case flag.Text == "fixed":
			arrow.Fixed = true
		case flag.Text == "vacatable":
			arrow.Vacatable = true
		case flag.Head() == "to" && target == nil:
			target = flag
		default:
			c.report.Errorf(flag, "expected %s%s", usage, c.report.Suggest(flag.Text, func() []string { return []string{"fixed", "vacatable"} }))
		}
	}
	switch {
	case target == nil:
		c.report.Errorf(d, "arrow %s has no (to TYPE)", arrow.Name)
	case owner.arrows[arrow.Name] != nil:
		c.report.Errorf(&d.Items[1], "type %s already has an arrow %s", owner.Name, arrow.Name)
	case c.shaped(target, "(to TYPE)", "aa"):
		arrow.Target = lookUp(c, &target.Items[1], "type", s.byName)
		owner.Arrows, owner.arrows[arrow.Name] = append(owner.Arrows, arrow), arrow
		s.arrowNames[arrow.Name] = true
	}
}

// laws checks a schema's equations, and keeps those of the used schema.
func (c *Checker) laws(s *schema) {
	for _, d := range s.equations {
		law := &Law{Name: d.Items[1].Text, Body: &d.Items[2], arrows: map[string]bool{}}
		scope := c.newScope(inLaw)
		scope.schema = s
		scope.bind("", nil) // the subject's place
		body := scope.guard(law.Body)
		switch {
		case scope.faulty:
		case scope.subject == nil:
			c.report.Errorf(d, "law %s has no subject: its chains must start at one type, as in TYPE.ARROW", law.Name)
		case s == c.used:
			law.Violated = some(0, scope.subject.Name, scope.subject, not(body))
			body.chains(func(chain Chain) {
				for _, arrow := range chain.Arrows {
					law.arrows[arrow.Name] = true
				}
			})
			c.world.Laws, c.sized = append(c.world.Laws, law), append(c.sized, sized{text: d, guard: law.Violated})
		}
	}
}

// findBreakers pairs each law with the moves that write an arrow with a name that the law reads.
func (c *Checker) findBreakers() {
	const maxBreakers = 2_000_000
	readers := map[string][]*Law{}
	for _, law := range c.world.Laws {
		for name := range law.arrows {
			readers[name] = append(readers[name], law)
		}
	}
	pairs := 0
	for _, move := range c.world.Moves {
		var written []string
		for _, effect := range move.Effects {
			written = append(written, effect.Arrow.Name)
		}
		slices.Sort(written)
		for _, name := range slices.Compact(written) {
			if pairs += len(readers[name]); pairs > maxBreakers {
				c.report.Errorf(move.Text, "more moves can break more laws than the limit on such pairs, %d", maxBreakers)
				return
			}
			for _, law := range readers[name] {
				if n := len(law.Breakers); n == 0 || law.Breakers[n-1] != move {
					law.Breakers = append(law.Breakers, move)
				}
			}
		}
	}
}
