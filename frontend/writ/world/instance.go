package world

import "bmc/frontend/writ/sexpr"

// maxSlots is the most slots, fixed ones included, that the initial instance may have.
const maxSlots = 1_000_000

type instance struct {
	text, name *sexpr.Datum
	schema     *schema
	entities   []*entity
	byName     map[string]*entity
}

type entity struct {
	name   *sexpr.Datum
	of     *Type
	member int
	given  map[*Arrow]*sexpr.Datum
	// misspelt says that a value went to an unknown arrow, which explains any slot left unset.
	misspelt bool
}

func (c *Checker) instance(d *sexpr.Datum) {
	if !c.shaped(d, "(instance NAME SCHEMA CLAUSE...)", "aaa*") {
		return
	}
	in := &instance{text: d, name: &d.Items[1], schema: lookUp(c, &d.Items[2], "schema", c.schemas), byName: map[string]*entity{}}
	if first := c.instances[in.name.Text]; first != nil {
		c.report.Redeclared(in.name, first.name, "an instance")
		return
	}
	if c.instances[in.name.Text] = in; in.schema == nil {
		return
	}
	// Values come second, since one may name an entity that is declared later.
	var withValues []*sexpr.Datum
	for i := 3; i < len(d.Items); i++ {
		if clause := &d.Items[i]; c.roster(in, clause) {
			withValues = append(withValues, clause)
		}
	}
	for _, clause := range withValues {
		c.values(in, clause)
	}
}

// roster declares the entities of a clause, and reports whether the clause goes on to give values.
func (c *Checker) roster(in *instance, clause *sexpr.Datum) bool {
	if !c.shaped(clause, "(TYPE ENTITY...), (TYPE ENTITY (ARROW VALUE)...) or (ARROW (ENTITY VALUE)...)", "a*") {
		return false
	}
	head, names := &clause.Items[0], clause.Items[1:]
	if len(names) > 0 && names[0].IsList {
		return true
	}
	if len(names) == 0 && in.schema.arrowNames[head.Text] {
		return false
	}
	t := lookUp(c, head, "type", in.schema.byName)
	if t == nil {
		return false
	}
	if !t.Open && len(names) > 0 {
		c.report.Errorf(head, "type %s is enumerated, so an instance cannot give it members", head)
		return false
	}
	hasValues := len(names) > 1 && names[1].IsList
	if hasValues {
		names = names[:1]
	}
	for i := range names {
		name := &names[i]
		if !c.atom(name, "the name of an entity") {
			continue
		}
		if c.declare(name, "an entity", in); in.byName[name.Text] != nil {
			return false
		}
		e := &entity{name: name, of: t}
		in.entities, in.byName[name.Text] = append(in.entities, e), e
	}
	return hasValues
}

func (c *Checker) values(in *instance, clause *sexpr.Datum) {
	byArrow := clause.Items[1].IsList
	for i := 1; i < len(clause.Items); i++ {
		switch pair := &clause.Items[i]; {
		case byArrow && c.shaped(pair, "(ENTITY VALUE)", "aa"):
			c.give(in, &pair.Items[0], &clause.Items[0], &pair.Items[1])
		case !byArrow && i > 1 && c.shaped(pair, "(ARROW VALUE)", "aa"):
			c.give(in, &clause.Items[1], &pair.Items[0], &pair.Items[1])
		}
	}
}

func (c *Checker) give(in *instance, entityName, arrowName, value *sexpr.Datum) {
	e := lookUp(c, entityName, "entity", in.byName)
	if e == nil {
		return
	}
	arrow := e.of.arrows[arrowName.Text]
	if arrow == nil {
		c.report.Errorf(arrowName, "type %s has no arrow %s%s", e.of.Name, arrowName, suggest(c, arrowName.Text, e.of.arrows))
		e.misspelt = true
		return
	}
	if _, again := e.given[arrow]; again {
		c.report.Errorf(value, "%s.%s already has a value", entityName.Text, arrow.Name)
		return
	}
	target, vacant := arrow.Target, value.Text == "vacant"
	if e.given == nil {
		e.given = map[*Arrow]*sexpr.Datum{}
	}
	e.given[arrow] = value
	_, isValue := target.members[value.Text]
	switch other := in.byName[value.Text]; {
	case vacant && arrow.Vacatable, isValue, other != nil && other.of == target:
	case vacant && arrow.Fixed:
		c.report.Warnf(value, "%s.%s is left vacant, though arrow %s is not vacatable", entityName.Text, arrow.Name, arrow.Name)
	case vacant:
		c.report.Errorf(value, "%s.%s cannot be vacant, since arrow %s is not vacatable", entityName.Text, arrow.Name, arrow.Name)
	default:
		c.report.Errorf(value, "%s is not a member of %s, the type of %s.%s%s", value, target.Name, entityName.Text, arrow.Name,
			c.report.Suggest(value.Text, func() []string { return in.membersOf(target) }))
	}
}

func (in *instance) membersOf(t *Type) []string {
	if !t.Open {
		return t.Members
	}
	var names []string
	for _, e := range in.entities {
		if e.of == t {
			names = append(names, e.name.Text)
		}
	}
	return names
}

// populate fills the used schema's types from the initial instance, unless that is too large.
func (c *Checker) populate() bool {
	w, slots := c.world, 0
	w.Types, w.Schema, w.Instance = c.used.types, c.used.text, c.initial.text
	for _, e := range c.initial.entities {
		e.member = e.of.add(e.name)
		if slots += len(e.of.Arrows); slots > maxSlots {
			c.report.Errorf(e.name, "the instance has more slots than the limit on slots, %d", maxSlots)
			return false
		}
	}
	for _, e := range c.initial.entities {
		for _, arrow := range e.of.Arrows {
			arrow.Initial = append(arrow.Initial, c.initialValue(e, arrow))
			if !arrow.Fixed {
				arrow.Slots = append(arrow.Slots, len(w.Slots))
				w.Slots = append(w.Slots, Slot{arrow, e.member})
			}
		}
	}
	return true
}

func (c *Checker) initialValue(e *entity, arrow *Arrow) int {
	switch given := e.given[arrow]; {
	case given != nil && (given.Text != "vacant" || !arrow.Vacatable):
		if member, known := arrow.Target.members[given.Text]; known {
			return member
		}
	case given != nil || e.misspelt || c.report.Full():
	case arrow.Fixed:
		c.report.Errorf(e.name, "%s.%s is fixed, so the instance must give it a value", e.name.Text, arrow.Name)
	case !arrow.Vacatable:
		c.report.Errorf(e.name, "%s.%s has no value; give it one, or make arrow %s vacatable", e.name.Text, arrow.Name, arrow.Name)
	}
	return arrow.Target.Vacant()
}
